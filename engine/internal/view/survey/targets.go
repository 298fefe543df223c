package survey

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// A Target is a file, or a part of one, that was asked for.
type Target struct {
	Path   string
	Symbol string         // if it was named as one
	Spans  []excerpt.Span // nil for the whole file
}

// Resolve reads names of files, folders, ranges such as a.go:40-80, and symbols.
// Only a symbol needs the index; see [Project.NamesSymbol].
func (p *Project) Resolve(names []string, folder string) ([]Target, error) {
	var all []Target
	seen := map[string]bool{}
	for _, name := range names {
		targets, err := p.target(name, folder)
		if err != nil {
			return nil, err
		}
		for _, t := range targets {
			if key := fmt.Sprint(t.Path, "\x00", t.Spans); !seen[key] {
				all = append(all, t)
				seen[key] = true
			}
		}
	}
	return all, nil
}

// NamesSymbol reports whether any of some names can only be that of a symbol.
func (p *Project) NamesSymbol(names []string, folder string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, _, err := p.locate(name, folder)
		_, after := cutLast(name)
		_, isRange := parseRange(after)
		return errors.Is(err, fs.ErrNotExist) && !isRange
	})
}

func (p *Project) target(name, folder string) ([]Target, error) {
	file, info, missing := p.locate(name, folder)
	if missing == nil {
		return p.filesOf(file, info.IsDir())
	} else if !errors.Is(missing, fs.ErrNotExist) {
		return nil, missing
	}
	before, after := cutLast(name)
	if before != "" {
		file, info, err := p.locate(before, folder)
		if span, isRange := parseRange(after); isRange && err == nil && !info.IsDir() {
			return p.rangeOf(file, span)
		} else if err == nil {
			name = "./" + file + ":" + after
		} else if isRange || !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if p.View == nil { // It was a file when NamesSymbol looked.
		return nil, missing
	}
	g := p.View.Graph
	id, err := symbolid.Resolve(g, p.Snapshot.Languages, p.Workspace.Root(), name)
	failure, ok := errors.AsType[*symbolid.Error](err)
	if ok && !failure.Ambiguous && before == "" && strings.ContainsAny(name, `/\`) {
		return nil, missing
	} else if err != nil {
		return nil, err
	}
	t := Target{Path: g.Ref(id).Path, Symbol: g.Ref(id).Name}
	if g.Kind(id) != index.KindFile {
		t.Spans = excerpt.Spans(g.Symbol(id))
	}
	return []Target{t}, nil
}

func cutLast(name string) (before, after string) {
	if i := strings.LastIndexByte(name, ':'); i > 0 {
		return name[:i], name[i+1:]
	}
	return "", name
}

func parseRange(text string) (excerpt.Span, bool) {
	from, to, ok := strings.Cut(text, "-")
	first, err := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	return excerpt.Span{First: first, Last: last}, ok && err == nil && lastErr == nil
}

func (p *Project) filesOf(name string, isFolder bool) ([]Target, error) {
	var targets []Target
	for _, file := range p.files(name) {
		targets = append(targets, Target{Path: file})
	}
	switch {
	case len(targets) > 0:
		return targets, nil
	case isFolder:
		return nil, fmt.Errorf("%s has no files, or git ignores them all: name another folder", name)
	case p.Workspace.Credential(name): // it is named as withheld
		return []Target{{Path: name}}, nil
	}
	return nil, fmt.Errorf("%s is not among the project's files, as git ignores it or it is behind a link: `ripple tree` lists those", name)
}

func (p *Project) rangeOf(file string, span excerpt.Span) ([]Target, error) {
	targets, err := p.filesOf(file, false)
	if err != nil {
		return nil, err
	}
	if code, err := p.Read(file); err == nil { // otherwise it is named as skipped
		if span.First < 1 || span.First > span.Last || span.First > code.LineCount() {
			return nil, fmt.Errorf("%s has no lines %d-%d: give a range within 1-%d", file, span.First, span.Last, code.LineCount())
		}
		targets[0].Spans = []excerpt.Span{{First: span.First, Last: min(span.Last, code.LineCount())}}
	}
	return targets, nil
}

// Imports returns the project's files that a file imports. Where a package's files need no
// import of each other, those are the files whose symbols it uses, and then the rest of
// each folder that it imports.
func Imports(g *index.Graph, languages *lang.Set, importer string) []string {
	file, ok := g.Lookup(index.Ref{Path: importer})
	if !ok {
		return nil
	}
	l := languages.OfSource(importer)
	modules := l.Info().Modules
	var imports, packages []string
	add := func(imported string) {
		if imported != importer && !slices.Contains(imports, imported) {
			imports = append(imports, imported)
		}
	}
	for _, use := range g.Facts(file).Uses {
		switch isImport := use.Kind&index.Import != 0; {
		case use.To.IsOutside():
		case isImport && modules.ImportsFolders:
			packages = append(packages, path.Dir(use.To.Path))
		case isImport || modules.SharedInPackage:
			add(use.To.Path)
		}
	}
	if len(packages) > 0 {
		for other := range g.Files() {
			isProduct := other.Language == l.Info().Name && !l.Info().IsTest(other.Path)
			if isProduct && slices.Contains(packages, path.Dir(other.Path)) {
				add(other.Path)
			}
		}
	}
	return imports
}
