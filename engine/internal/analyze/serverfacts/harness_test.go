package serverfacts

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ripple/engine/internal/analyze/checker/compiler"
	"ripple/engine/internal/analyze/checker/langserver"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/builtin"
	"ripple/engine/internal/lang/servers/servertest"
	"ripple/index"
)

var languages = builtin.Languages()

// A testTree is a tree in memory. Its root may hold other files, or none.
type testTree struct {
	root     string
	files    map[string]*source.Text
	overlaid []string
}

func (t *testTree) Root() string       { return t.root }
func (t *testTree) Paths() []string    { return slices.Sorted(maps.Keys(t.files)) }
func (t *testTree) Overlaid() []string { return t.overlaid }
func (t *testTree) Skipped() []string  { return nil }

func (t *testTree) Hash(path string) (uint64, bool) {
	text, ok := t.files[path]
	if !ok {
		return 0, false
	}
	return text.Hash, true
}

func (t *testTree) Read(path string) (*source.Text, error) {
	if text, ok := t.files[path]; ok {
		return text, nil
	}
	return nil, fs.ErrNotExist
}

func newTree(t *testing.T, files map[string]string) *testTree {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	tree := &testTree{root: root, files: map[string]*source.Text{}}
	for path, content := range files {
		tree.files[path] = source.New(content)
	}
	return tree
}

// loadTree reads the source and configuration files of a folder.
func loadTree(t *testing.T, root string) *testTree {
	tree := &testTree{root: root, files: map[string]*source.Text{}}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.Type().IsRegular() || languages.Of(path) == nil && languages.ConfiguredBy(path) == nil:
			return nil
		}
		data, err := os.ReadFile(filepath.Join(root, path))
		tree.files[path] = source.New(strings.ReplaceAll(strings.ToValidUTF8(string(data), "?"), "\r\n", "\n"))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// A harness plays the indexer's part.
type harness struct {
	analyzer analysis.Analyzer
	language lang.Language
	tree     *testTree
	wanted   []string
	random   *rand.Rand // see shuffle

	onResolved func() // called after each file, unless it is nil

	facts    map[string]*index.File
	memo     []byte
	resolved []string // in the last update, in order
}

// newHarness analyses a tree with the server of that name.
func newHarness(t *testing.T, l lang.Language, server string, tree *testTree) *harness {
	servertest.Need(t, l.Info().Name, server)
	return harnessFor(t, New(Options{Language: l, Guests: languages.GuestsOf(l), Root: tree.root, Server: server}), l, tree)
}

func harnessFor(t *testing.T, a analysis.Analyzer, l lang.Language, tree *testTree) *harness {
	t.Cleanup(func() {
		if err := a.Close(); err != nil {
			t.Error(err)
		}
	})
	return &harness{analyzer: a, language: l, tree: tree, facts: map[string]*index.File{}}
}

// languageServer returns the running session, which must be one over LSP.
func (h *harness) languageServer(t *testing.T) *langserver.Session {
	session, ok := h.analyzer.(*analyzer).connection.session.(*langserver.Session)
	if !ok {
		t.Fatal("no language server is running: choose one that is asked over LSP")
	}
	return session
}

// expectBatches fails unless the running session is, or is not, one with a compiler's own interface.
func (h *harness) expectBatches(t *testing.T, want bool) {
	t.Helper()
	session := h.analyzer.(*analyzer).connection.session
	if _, got := session.(*compiler.Session); got != want {
		t.Errorf("the session is a %T", session)
	}
}

// shuffle has the files resolved in batches of one, and in a random order.
func (h *harness) shuffle(random *rand.Rand) {
	h.analyzer.(*analyzer).connection.batch, h.random = 1, random
}

// nextWanted returns the names that queries wait for. A random piece of a file puts that first.
func (h *harness) nextWanted() []string {
	if h.random == nil {
		return h.wanted
	}
	paths := h.tree.Paths()
	text, _, _ := strings.Cut(h.tree.files[paths[h.random.IntN(len(paths))]].Content, ".")
	return []string{text}
}

func (h *harness) tryUpdate(t *testing.T) error {
	var mu sync.Mutex
	stale := map[string]bool{}
	job := &analysis.Job{
		Tree: h.tree, Previous: maps.Clone(h.facts), Memo: h.memo,
		Paths: slices.DeleteFunc(h.tree.Paths(), func(path string) bool {
			return languages.Of(path) != h.language && languages.HostOf(languages.Of(path)) != h.language
		}),
		Wanted: h.nextWanted,
		Stale: func(paths ...string) {
			mu.Lock()
			defer mu.Unlock()
			for _, path := range paths {
				if stale[path] = true; h.facts[path] != nil {
					pending := *h.facts[path]
					pending.Pending = true
					h.facts[path] = &pending
				}
			}
		},
		Emit: func(file *index.File) {
			mu.Lock()
			defer mu.Unlock()
			if !stale[file.Path] {
				t.Errorf("%s was emitted, but never announced as stale", file.Path)
			}
			if h.facts[file.Path] = file; !file.Pending {
				h.resolved = append(h.resolved, file.Path)
			}
			if !file.Pending && h.onResolved != nil {
				h.onResolved()
			}
		},
	}
	h.resolved = nil
	err := h.analyzer.Update(t.Context(), job)
	h.memo = job.Memo
	if err == nil {
		maps.DeleteFunc(h.facts, func(path string, _ *index.File) bool { return h.tree.files[path] == nil })
	}
	return err
}

func (h *harness) update(t *testing.T) {
	t.Helper()
	if err := h.tryUpdate(t); err != nil {
		t.Fatal(err)
	}
	for path, file := range h.facts {
		if file.Pending {
			t.Fatalf("%s is still pending", path)
		}
	}
}

// describe lists the facts, one to a line.
func (h *harness) describe() string {
	var b strings.Builder
	for _, path := range slices.Sorted(maps.Keys(h.facts)) {
		file := h.facts[path]
		fmt.Fprint(&b, path, bitNames(file.Symbols[0].Flags, flagNames))
		for _, gap := range file.Gaps {
			parts := []string{gap.Cause, gap.Detail, strings.Join(gap.Names, " ")}
			fmt.Fprint(&b, " GAP ", strings.TrimRight(strings.Join(parts, "\t"), "\t"))
		}
		fmt.Fprintln(&b)
		for _, symbol := range file.Symbols[1:] {
			fmt.Fprintf(&b, "  %s %s", symbol.Kind, symbol.Name)
			for _, decl := range symbol.Decls {
				fmt.Fprintf(&b, " %d-%d", decl.StartLine, decl.EndLine)
			}
			fmt.Fprintln(&b, bitNames(symbol.Flags, flagNames))
		}
		for _, use := range file.Uses {
			if use.To.IsOutside() {
				use.To.Path = "/" + use.To.Space.String()
			}
			fmt.Fprintf(&b, "  %d:%d %s ->%s %s:%s\n", use.Line, use.Col, file.Symbols[use.From].Name, bitNames(use.Kind, useNames), use.To.Path, use.To.Name)
		}
		for _, shape := range file.Shapes {
			fmt.Fprintf(&b, "  shape %s:", shape.Type.Name)
			for _, method := range shape.Methods {
				fmt.Fprint(&b, " ", method.Decl.Name)
			}
			fmt.Fprintln(&b)
		}
	}
	return b.String()
}

const (
	flagNames = "testcode testcase public implicit generated"
	useNames  = "call exact read write construct copy import extend override unwritten decorate convert define" +
		" indirect enclosed routed provide require mayrequire"
)

func bitNames[T ~uint16 | ~uint32](bits T, names string) (s string) {
	for i, name := range strings.Fields(names) {
		if bits&(1<<i) != 0 {
			s += " " + name
		}
	}
	return s
}
