// Package tscapi asks TypeScript's compiler through its own API, `tsc --api --async`.
//
// That API knows symbols, types and signatures, but has no request for a definition. So this package
// puts one together as the language server does, for all the names of a file at once.
package tscapi

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/lang/servers"
)

// A client implements [servers.Compiler].
//
// The compiler answers about a *snapshot*, which never changes. To open a file, or to take in an edit, makes a new one.
type client struct {
	call  servers.Call
	trees trees

	mu       sync.Mutex
	wanted   []string // the files that the next snapshot opens in place of those that are open; nil to keep those
	changed  []string // since the last snapshot
	live     []int    // the snapshots that are not released, the last one last
	projects map[string]int
	open     map[string]*program // by file
}

// Connect greets the compiler.
func Connect(ctx context.Context, call servers.Call) (servers.Compiler, error) {
	c := &client{call: call, projects: map[string]int{}, open: map[string]*program{}}
	return c, call(ctx, "initialize", nil, nil)
}

func (c *client) Load(files []string) { c.wanted = files }

func (c *client) Changed(files []string) { c.changed = append(c.changed, files...) }

// Types is not needed, since no operator or value of the language calls a method by a fixed name.
func (*client) Types(context.Context, string, []lsp.Position) ([][]servers.Location, error) {
	return nil, errors.ErrUnsupported
}

// parsed returns the program that a file belongs to, and the file's syntax.
func (c *client) parsed(ctx context.Context, file string) (*program, *tree, error) {
	p, err := c.programOf(ctx, file)
	if err != nil {
		return nil, nil, err
	}
	t, err := p.treeOf(ctx, filepath.ToSlash(file))
	return p, t, err
}

// programOf returns the program that a file belongs to, and opens the file if need be.
func (c *client) programOf(ctx context.Context, file string) (*program, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A request that is cut short may yet take effect, and then nobody would know which files are open.
	ctx = context.WithoutCancel(ctx)
	if len(c.wanted) > 0 || len(c.changed) > 0 {
		if err := c.replaceOpen(ctx); err != nil {
			return nil, err
		}
	}
	if c.open[file] == nil {
		if err := c.update(ctx, snapshotChanges{OpenFiles: []string{file}}); err != nil {
			return nil, err
		}
	}
	return c.open[file], nil
}

// replaceOpen opens the wanted files, and closes the others so that their projects can be dropped.
// It releases all earlier snapshots, as no question is in flight when files are wanted or changed.
func (c *client) replaceOpen(ctx context.Context) error {
	changes := snapshotChanges{OpenFiles: c.wanted}
	changes.FileNotifications.Changed = c.changed
	for _, file := range slices.Sorted(maps.Keys(c.open)) {
		if !slices.Contains(c.wanted, file) {
			changes.CloseFiles = append(changes.CloseFiles, file)
		}
	}
	c.wanted, c.changed = nil, nil
	clear(c.open)
	if err := c.update(ctx, changes); err != nil {
		return err
	}
	for ; len(c.live) > 1; c.live = c.live[1:] {
		if err := c.call(ctx, "release", map[string]int{"snapshot": c.live[0]}, nil); err != nil {
			return err
		}
	}
	return nil
}

type snapshotChanges struct {
	OpenFiles         []string `json:"openFiles,omitempty"`
	CloseFiles        []string `json:"closeFiles,omitempty"`
	EnsurePrograms    bool     `json:"ensurePrograms"`
	FileNotifications struct {
		Changed []string `json:"changed,omitempty"`
	} `json:"fileNotifications,omitzero"`
}

// update makes a new snapshot, and notes the program of each file that it opens.
func (c *client) update(ctx context.Context, changes snapshotChanges) (err error) {
	var made struct {
		Snapshot int
		Projects []struct { // those that differ from the last snapshot's
			ID     string
			Handle int
		}
		Operation struct{ OpenedFiles []struct{ Project string } }
	}
	changes.EnsurePrograms = true
	if len(c.live) == 0 {
		err = c.call(ctx, "createSnapshot", changes, &made)
	} else {
		params := map[string]any{"snapshot": c.live[len(c.live)-1], "changes": changes}
		err = c.call(ctx, "updateSnapshot", params, &made)
	}
	if err != nil {
		return err
	}
	c.live = append(c.live, made.Snapshot)
	for _, project := range made.Projects {
		c.projects[project.ID] = project.Handle
	}
	if opened := len(made.Operation.OpenedFiles); opened != len(changes.OpenFiles) {
		return fmt.Errorf("opened %d files of %d", opened, len(changes.OpenFiles))
	}
	programs := map[string]*program{}
	for i, opened := range made.Operation.OpenedFiles {
		if programs[opened.Project] == nil {
			programs[opened.Project] = &program{client: c, snapshot: made.Snapshot, project: c.projects[opened.Project]}
		}
		c.open[changes.OpenFiles[i]] = programs[opened.Project]
	}
	return nil
}

// errorCategory is that of a diagnostic which is no warning or hint.
const errorCategory = 1

func (c *client) Errors(ctx context.Context, file string) ([]servers.Diagnostic, error) {
	p, t, err := c.parsed(ctx, file)
	if err != nil {
		return nil, err
	}
	var found []servers.Diagnostic
	for _, method := range []string{"getSyntacticDiagnostics", "getSemanticDiagnostics"} {
		diagnostics, err := ask[[]diagnostic](ctx, p, method, params{Files: []string{file}})
		if err != nil {
			return nil, err
		}
		for _, d := range diagnostics {
			if d.Category == errorCategory {
				span := lsp.Range{Start: t.position(d.Pos), End: t.position(d.End)}
				found = append(found, servers.Diagnostic{Range: span, Code: fmt.Sprint(d.Code), Message: d.message("")})
			}
		}
	}
	return found, nil
}

type diagnostic struct {
	Pos, End, Code, Category int
	Text                     string
	MessageChain             []diagnostic
}

// message returns the text, with each of its reasons on a line of its own.
func (d diagnostic) message(indent string) string {
	lines := []string{indent + d.Text}
	for _, reason := range d.MessageChain {
		lines = append(lines, reason.message(indent+"  "))
	}
	return strings.Join(lines, "\n")
}
