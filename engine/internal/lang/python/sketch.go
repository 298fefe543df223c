package python

// This file holds what resolves names where there is no server.

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

func (r *reader) sketch() {
	s := r.StartSketch()
	s.Special = func(n tree.Node) *sketch.Term {
		if !n.Is("as_pattern") {
			return foundBy(s, n)
		}
		if n.Within("with_statement").Part("async").Exists() {
			return &sketch.Term{Op: sketch.Unwrapped, Of: s.Term(n.Child(0)), Name: "__aenter__"}
		}
		return &sketch.Term{Op: sketch.Unwrapped, Of: s.Term(n.Child(0)), Name: "__enter__"}
	}
	s.Top.Imports = r.imported.Imports
	s.Top.Stars = r.imported.Stars
	maps.Copy(s.Terms, r.importTerms)
	for _, m := range r.Mentions {
		n := r.Tree.At(m.Offset)
		mayBeMember := m.Place == syntax.Bare && m.Scope.InFile && !m.Scope.TopLevel
		if mayBeMember && s.Terms[m.Offset] == nil && r.isClassMember(n) {
			s.Terms[m.Offset] = (&sketch.Term{Op: sketch.OwnType, Scope: s.Top, In: r.Owner(m.Offset).Name}).Dot(m.Name)
		}
	}
	s.Finish()
	r.sketchRelations(s)
}

func scopeRules(tree analysis.Tree, project program.Project) *sketch.Rules {
	l := newLayout(tree, project)
	m := &modules{paths: tree.Paths(), layout: l, environments: l.environments(), tops: map[string]bool{}}
	for dir, names := range l.modules {
		for _, name := range names {
			m.tops[name] = m.tops[name] || !m.has(path.Join(dir, "__init__.py"))
		}
	}
	return &sketch.Rules{
		Module: m.find,
		Inside: func(module, name string) string {
			if !strings.HasPrefix(path.Base(module), "__init__.") {
				return ""
			}
			return m.at(path.Join(path.Dir(module), name))
		},
		Wrappers: []string{"Optional", "Union", "ClassVar", "Final", "Required", "NotRequired", "Mapped"},
		Collections: strings.Fields(`list List set Set frozenset deque Sequence MutableSequence Collection
			Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator ContextManager AbstractContextManager`),
		TypesOf: []string{"type", "Type"},
		Queries: querySets,
	}
}

// modules finds the files behind imports.
type modules struct {
	paths        []string
	layout       *layout
	environments []environment
	tops         map[string]bool // the names that any folder could give, if it were a root
}

func (m *modules) has(file string) bool {
	_, ok := slices.BinarySearch(m.paths, file)
	return ok
}

// at returns the file of the module at a path, which a namespace package only seems to have.
func (m *modules) at(place string) string {
	files := []string{path.Join(place, "__init__.py"), place + ".py", path.Join(place, "__init__.pyi"), place + ".pyi"}
	for _, file := range files {
		if m.has(file) {
			return file
		}
	}
	if m.layout.modules[place] != nil {
		return path.Join(place, "__init__.py")
	}
	return ""
}

func (m *modules) find(from, name string) (file string, isOutside bool) {
	dotted := strings.TrimLeft(name, ".")
	place := strings.ReplaceAll(dotted, ".", "/")
	if dots := len(name) - len(dotted); dots > 0 {
		return m.at(path.Join(path.Dir(from), strings.Repeat("../", dots-1), place)), false
	}
	var roots []string
	i := slices.IndexFunc(m.environments, func(e environment) bool { return isInside(path.Dir(from), e.Root) })
	if i >= 0 {
		roots = m.environments[i].Paths
	}
	if !m.has(path.Join(path.Dir(from), "__init__.py")) { // a script sees its neighbours
		roots = append(slices.Clip(roots), path.Dir(from))
	}
	for _, root := range roots {
		if found := m.at(path.Join(root, place)); m.has(found) {
			return found, false
		} else if file == "" {
			file = found
		}
	}
	first, _, _ := strings.Cut(dotted, ".")
	return file, file == "" && !m.tops[first]
}
