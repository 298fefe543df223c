package engine

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/annotate"
	"ripple/engine/internal/query/impact"
	"ripple/index"
)

// Buffers holds the texts that an editor has open, by absolute path. They are never
// analysed, and only say where the saved code now stands.
type Buffers map[string]string

// A Span is a word in an editor's buffer. Lines and columns count from 0, and
// columns count UTF-16 code units.
type Span struct{ Line, Start, End int }

// LensOptions ask for the impact of each function, method and type of a file.
// The file decides the project, so Repo is not used.
type LensOptions struct {
	Request
	File    string // an absolute path
	Buffers Buffers
}

// Lenses are the summaries of one file.
type Lenses struct {
	// Root is the file's project, spelled as the file was. It is empty if the file
	// is not source in any project that the engine may read.
	Root     string
	List     []Lens // in source order
	Indexing bool   // the wait ended first, so asking again will give more
}

// A Lens sums up the impact of one declaration.
type Lens struct {
	Span            // of the declared name
	LastLine int    // of the declaration
	Symbol   string // its ID; empty for a notice about the whole file
	Title    string // such as "3 callers · 41 impacted · 5 tests"
}

// Lenses answers [Engine.Impact], in totals only, for all that a file declares.
func (e *Engine) Lenses(ctx context.Context, options LensOptions) (Lenses, error) {
	if e.languages.Of(filepath.ToSlash(options.File)) == nil {
		return Lenses{}, nil
	}
	var lenses Lenses
	file, roots := e.projectsOf(options.File)
	for _, options.Repo = range roots {
		path, _ := filepath.Rel(options.Repo, file) // both are absolute
		_, err := e.ask(ctx, options.Request, nil, func(q *query) (_ Answer, err error) {
			lenses, err = q.lenses(ctx, filepath.ToSlash(path), options)
			return Answer{}, err
		})
		if err != nil {
			return Lenses{}, err
		} else if lenses.Root != "" {
			break
		}
	}
	return lenses, nil
}

// projectsOf returns a file's path without links, and the projects that may index it.
// The outer one comes first, as it sees who uses a submodule.
func (e *Engine) projectsOf(path string) (file string, roots []string) {
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", nil
	}
	inner, err := e.fence.Root(dir)
	if err != nil {
		return "", nil
	}
	outer, err := e.fence.Root("")
	if err == nil && outer != inner && workspace.Within(outer, inner) && git.CommonDir(outer) != "" {
		roots = append(roots, outer)
	}
	return filepath.Join(dir, filepath.Base(path)), append(roots, inner)
}

func (q *query) lenses(ctx context.Context, path string, options LensOptions) (Lenses, error) {
	v := q.view
	entry, _ := v.Snapshot.Entry(path)
	if entry.Role != workspace.Source {
		return Lenses{}, nil
	}
	spelled := spelledAs(strings.TrimSuffix(options.File, filepath.FromSlash("/"+path)), v.Snapshot.Root())
	lenses := Lenses{Root: spelled, Indexing: v.Indexing}
	file, ok := v.Graph.Lookup(index.Ref{Path: path})
	if !ok {
		return lenses.orNotice(entry.Problem), nil
	}
	code, ok, err := v.CodeOf(file)
	if !ok {
		return lenses.orNotice("the analysis did not finish"), err
	}
	marks, whole, err := annotate.Marks(ctx, q.Indexer, v, q.wait)
	if err != nil {
		return Lenses{}, err
	}
	lenses.Indexing = !whole

	labels, err := annotate.Labels(v, file)
	if err != nil {
		return Lenses{}, err
	}
	buffer := options.Buffers.open(options.File, code)
	lenses.List = make([]Lens, 0, len(labels))
	for _, label := range labels {
		if mark, ok := marks[label.ID]; ok {
			label.Title = mark + annotate.Separator + label.Title
		}
		for _, decl := range v.Graph.Symbol(label.ID).Decls {
			if span, ok := buffer.Find(code.Plain.Position(decl.Name)); ok {
				last, _ := buffer.Line(decl.EndLine)
				lenses.List = append(lenses.List, Lens{Span(span), max(last, span.Line), label.Symbol, label.Title})
			}
		}
	}
	var causes []string
	for _, gap := range v.Graph.Info(file).Gaps {
		causes = append(causes, gap.Cause)
	}
	return lenses.orNotice(strings.Join(causes, "; ")), nil
}

// orNotice says why a file has no lenses, if there is a reason besides its content.
func (l Lenses) orNotice(reason string) Lenses {
	switch {
	case len(l.List) > 0:
	case l.Indexing:
		l.List = []Lens{{Title: "ripple: indexing…"}}
	case reason != "":
		l.List = []Lens{{Title: masked(Answer{Text: "ripple: not analysed: " + reason}).Text}}
	}
	return l
}

// spelledAs returns the root by another name, if that leads to it too. An editor that
// has opened a project through a link must not be sent to a second copy of a file.
func spelledAs(name, root string) string {
	if name == root {
		return root
	}
	a, _ := os.Stat(name) // nil on failure, which is the same as no folder
	b, _ := os.Stat(root)
	if !os.SameFile(a, b) || !filepath.IsAbs(name) {
		return root
	}
	return filepath.Clean(name)
}

func (b Buffers) open(file string, code *indexed.Code) *annotate.Buffer {
	if text, ok := b[file]; ok {
		return annotate.Edited(code.Plain, text)
	}
	return annotate.Saved(code.Plain)
}

// PlacesOptions ask where a change to one symbol would be felt.
type PlacesOptions struct {
	Request
	Symbol  string
	Limit   int // on the impacted symbols, each of which may have several places
	Buffers Buffers
}

// Places are the sites of an impact, ranked as [Engine.Impact] ranks them.
type Places struct {
	List     []Place
	Omitted  int    // the impacted symbols past the limit
	Coverage string // what could not be seen; empty if all could
}

// A Place is one site of an impacted symbol.
type Place struct {
	Span
	File  string // an absolute path, which begins with Repo if that is the project's root
	Label string // the symbol and its role
	Code  string // the line, with secrets masked
}

// Places answers [Engine.Impact] as places for an editor to jump through.
func (e *Engine) Places(ctx context.Context, options PlacesOptions) (Places, error) {
	if options.Limit < 1 {
		return Places{}, usage("the limit must be at least 1, and is %d", options.Limit)
	}
	symbols := []string{options.Symbol}
	names, err := e.checkChange(symbols, "")
	if err != nil {
		return Places{}, err
	}
	var places Places
	_, err = e.ask(ctx, options.Request, names, func(q *query) (Answer, error) {
		set, err := q.change(ctx, symbols, "")
		if err != nil {
			return Answer{}, err
		}
		root := spelledAs(options.Repo, q.view.Snapshot.Root())
		open := func(path string, code *indexed.Code) *annotate.Buffer {
			return options.Buffers.open(filepath.Join(root, path), code)
		}
		found, omitted, err := annotate.Places(q.view, set, options.Limit, open)
		places = Places{Omitted: omitted}
		for _, p := range found {
			label, _ := redact.Mask(p.Label)
			places.List = append(places.List, Place{Span(p.Span), filepath.Join(root, p.Path), label, p.Code})
		}
		if cov := impact.Of(q.view.Graph, e.languages, set).Coverage(q.view); !cov.Complete {
			places.Coverage, _ = redact.Mask(cov.String())
		}
		return Answer{}, err
	})
	if err != nil {
		return Places{}, err
	}
	return places, nil
}
