// Package survey shows a project's files as they are: their tree, their text, their
// declarations and their changes. It needs an index only where it says so.
package survey

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/symbolid"
)

// A Project is the files that a request is about.
type Project struct {
	Workspace *workspace.Workspace
	Snapshot  *workspace.Snapshot
	View      *indexed.View // nil if the request needs no index
	Trusted   bool

	// From is the absolute folder in which a relative name is looked for first, if any.
	From string
}

var errWithheld = errors.New("withheld: it is a credential file")

// Read returns a file's text, masked. Its errors are reasons to skip the file.
func (p *Project) Read(file string) (*indexed.Code, error) {
	if p.Workspace.Credential(file) {
		return nil, errWithheld
	}
	if _, watched := p.Snapshot.Hash(file); watched && p.View != nil {
		return p.View.Code(file)
	}
	text, err := p.Snapshot.Read(file)
	if err != nil {
		return nil, err
	}
	return indexed.Mask(p.Snapshot, file, text), nil
}

// Withhold names the credential files among some changed ones, and returns the others.
func (p *Project) Withhold(d *document.Document, changed []string) (others []string) {
	for _, file := range changed {
		if p.Workspace.Credential(file) {
			d.Skip(file, "changed; "+errWithheld.Error())
		} else {
			others = append(others, file)
		}
	}
	return others
}

// NewDocument returns an empty answer about the project.
func (p *Project) NewDocument() *document.Document {
	return &document.Document{Root: p.Workspace.Root()}
}

// NoteCoverage says in a document what the index could see.
func NoteCoverage(d *document.Document, cov coverage.Coverage) {
	d.Notes = append(d.Notes, cov.Line())
	d.Partial = !cov.Complete
	for _, gap := range cov.Gaps {
		d.Note("Gap: %s", gap)
	}
}

// locate returns the path in the project that a name stands for. The error wraps
// [fs.ErrNotExist] if there is none.
func (p *Project) locate(name, folder string) (file string, info fs.FileInfo, err error) {
	root := p.Workspace.Root()
	names := []string{name}
	name = strings.ReplaceAll(name, `\`, "/")
	if !filepath.IsAbs(name) && !path.IsAbs(name) {
		names = []string{name, path.Join(folder, name)}
		if p.From != "" && workspace.Within(root, p.From) {
			names = slices.Insert(names, 0, filepath.Join(p.From, name))
		}
	}
	var refusal error
	for _, candidate := range names {
		isAbs := filepath.IsAbs(candidate)
		if resolved, err := filepath.EvalSymlinks(candidate); err == nil && isAbs && resolved == root {
			candidate = root
		}
		file = symbolid.Path(root, candidate)
		if path.IsAbs(file) || !filepath.IsLocal(filepath.FromSlash(file)) {
			refusal = fmt.Errorf("%s is outside the project %s: name another project with --repo DIR or repo_path, and allow it with --allow DIR", name, root)
		} else if info, err = p.Workspace.Stat(file); err == nil {
			return file, info, nil
		} else if errors.Is(err, workspace.ErrEscapes) {
			return "", nil, fmt.Errorf("%s is refused: %w; allow the folder that it leads to with --allow DIR, and name that", name, err)
		}
	}
	if refusal != nil {
		return "", nil, refusal
	}
	return "", nil, fmt.Errorf("%s: %w in %s; `ripple tree` lists the files", name, fs.ErrNotExist, root)
}

// Folder returns the path of the folder, or the file, that a request is confined to.
func (p *Project) Folder(name string) (string, error) {
	if strings.TrimSpace(name) == "" {
		return ".", nil
	}
	folder, _, err := p.locate(name, ".")
	if err != nil {
		return "", err
	}
	root := p.Workspace.Root()
	if resolved, err := filepath.EvalSymlinks(filepath.Join(root, folder)); err == nil && len(p.files(folder)) == 0 {
		folder = symbolid.Path(root, resolved)
	}
	return folder, nil
}

// Under reports whether a path is a folder or lies in it.
func Under(folder, file string) bool {
	rest, ok := strings.CutPrefix(file, folder)
	return folder == "." || ok && (rest == "" || rest[0] == '/')
}

// files returns the files in a folder that are not ignored, in order.
func (p *Project) files(folder string) []string {
	return slices.DeleteFunc(slices.Clone(p.Snapshot.Paths()), func(file string) bool { return !Under(folder, file) })
}

// noteOmissions names the folders that are not listed, though git does not ignore them.
func (p *Project) noteOmissions(d *document.Document, folder string) {
	for _, o := range p.Snapshot.Omissions {
		if Under(folder, o.Path) || Under(o.Path, folder) {
			d.Skip(o.Path+"/", o.Reason)
		}
	}
}
