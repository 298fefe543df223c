package lang

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/analysis"
	"ripple/index"
)

// A Project is a tree and its graph, as a language sees them when it is asked about tests.
// It is safe for concurrent use.
type Project struct {
	analysis.Tree
	Graph *index.Graph

	known sync.Map
}

// Once returns what find gives, and calls it about once for each question and type of answer.
func Once[T any](p *Project, question string, find func() T) T {
	key := struct {
		question string
		answer   *T
	}{question: question}
	answer, ok := p.known.Load(key)
	if !ok {
		answer, _ = p.known.LoadOrStore(key, find())
	}
	return answer.(T)
}

// Has reports whether the project has a file.
func (p *Project) Has(file string) bool {
	_, ok := slices.BinarySearch(p.Paths(), file)
	return ok
}

// Below yields the files in a folder and below it.
func (p *Project) Below(folder string) iter.Seq[string] {
	prefix := strings.TrimPrefix(folder+"/", "./")
	return func(yield func(string) bool) {
		paths := p.Paths()
		i, _ := slices.BinarySearch(paths, prefix)
		for i < len(paths) && strings.HasPrefix(paths[i], prefix) && yield(paths[i]) {
			i++
		}
	}
}

// Named returns the files whose names match any of some patterns.
func (p *Project) Named(patterns ...string) []string {
	return Once(p, "named "+strings.Join(patterns, "/"), func() (files []string) {
		for _, file := range p.Paths() {
			if matchesName(patterns, file) {
				files = append(files, file)
			}
		}
		return files
	})
}

// Text returns a file's text, or "" if it has none.
func (p *Project) Text(file string) string {
	if !p.Has(file) {
		return ""
	} else if text, err := p.Read(file); err == nil {
		return text.Content
	}
	return ""
}

// Config is like [Project.Text], for a file that is asked for again and again.
func (p *Project) Config(file string) string {
	return Once(p, "text of "+file, func() string { return p.Text(file) })
}

// Above returns the nearest folder above a file that has a file of some name. If any
// parts are given, its text must hold one of them.
func (p *Project) Above(file, name string, parts ...string) (string, bool) {
	for folder := range Upward(path.Dir(file)) {
		candidate := path.Join(folder, name)
		if p.Has(candidate) && (len(parts) == 0 || HoldsAny(p.Config(candidate), parts...)) {
			return folder, true
		}
	}
	return ".", false
}

// AboveAny is like [Project.Above], for a file of any of some names.
func (p *Project) AboveAny(file string, names ...string) (string, bool) {
	for folder := range Upward(path.Dir(file)) {
		if slices.ContainsFunc(names, func(name string) bool { return p.Has(path.Join(folder, name)) }) {
			return folder, true
		}
	}
	return ".", false
}

// FolderOf returns the nearest folder above a file that has a manifest of any of some languages, or else the root.
func (p *Project) FolderOf(file string, languages ...Language) string {
	for folder := range Upward(path.Dir(file)) {
		if slices.ContainsFunc(languages, func(l Language) bool { return p.HasManifest(folder, l) }) {
			return folder
		}
	}
	return "."
}

// HasManifest reports whether a folder is that of a project in a language.
func (p *Project) HasManifest(folder string, l Language) bool {
	return Once(p, "projects of "+l.Info().Name, func() map[string]bool {
		folders := map[string]bool{}
		for _, manifest := range p.Named(l.Manifests().Names...) {
			folders[path.Dir(manifest)] = true
		}
		return folders
	})[folder]
}

// PurposeOf says what the project of a source file is for.
func (p *Project) PurposeOf(file string, l Language) Purpose {
	purpose := l.Manifests().Purpose
	if purpose == nil {
		return Unstated
	}
	return Once(p, path.Dir(file)+"\x00"+l.Info().Name, func() Purpose { return purpose(p, p.FolderOf(file, l), file) })
}

// HasAny reports whether a folder has any of some files.
func (p *Project) HasAny(folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.Has(path.Join(folder, name)) })
}

// Spells reports whether a source file has any of some words, other than as the name of one of the project's symbols.
func (p *Project) Spells(file index.FileInfo, names ...string) bool {
	for _, name := range names {
		if words.Filter(file.Loose).MayHold(name) {
			for range (words.Set{name: true}).In(p.Text(file.Path)) {
				return true
			}
		}
	}
	return false
}

// Code returns the text of a symbol's first declaration.
func (p *Project) Code(id index.ID) string {
	text := p.Text(p.Graph.Ref(id).Path)
	decl := p.Graph.Symbol(id).Decls[0]
	return text[min(decl.Start, len(text)):min(decl.End, len(text))]
}

// Ancestry returns a class and all that it inherits from; see [index.Ancestry].
func (p *Project) Ancestry(class index.ID) []index.ID { return index.Ancestry(class, p.Graph.Bases) }

// Inside returns the members that a type declares itself.
func (p *Project) Inside(typ index.ID) []index.ID {
	return Once(p, "members", func() map[index.ID][]index.ID {
		members := map[index.ID][]index.ID{}
		for id := range index.ID(p.Graph.Len()) {
			kind := p.Graph.Kind(id)
			isDeclared := kind != index.KindOutside && kind != index.KindFile
			if isDeclared && p.Graph.Kind(p.Graph.Parent(id)) != index.KindFile {
				members[p.Graph.Parent(id)] = append(members[p.Graph.Parent(id)], id)
			}
		}
		return members
	})[typ]
}

// Members yields the members that a class declares, and those that it inherits and does not hide.
func (p *Project) Members(class index.ID) iter.Seq[index.ID] {
	return func(yield func(index.ID) bool) {
		g := p.Graph
		seen := map[string]bool{}
		for _, ancestor := range p.Ancestry(class) {
			for _, id := range p.Inside(ancestor) {
				if seen[g.Ref(id).Member()] {
					continue
				}
				seen[g.Ref(id).Member()] = true
				if !yield(id) {
					return
				}
			}
		}
	}
}

// IsConcrete reports whether a symbol is a class that is not declared abstract.
func (p *Project) IsConcrete(class index.ID) bool {
	isAbstract := slices.Contains(strings.Fields(p.Graph.Symbol(class).Signature), "abstract")
	return p.Graph.Kind(class) == index.KindType && !isAbstract
}
