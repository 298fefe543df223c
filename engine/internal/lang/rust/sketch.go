package rust

// This file holds what resolves names where there is no server.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

type sketcher struct{ *syntax.Sketcher }

func (r reader) sketch() {
	s := sketcher{r.StartSketch()}
	for module := range r.Tree.Captured("namespace") {
		prefix := syntax.Join(s.ScopeAt(module.Start()).Prefix, module.Field("name").Text())
		s.Enclose(module.Field("body").Span(), &sketch.Scope{Prefix: prefix})
	}
	s.Special = s.special
	for statement := range r.Tree.Captured("import") {
		if block := statement.Parent(); block.Is("block") && block.Part("use_declaration") == statement {
			s.Enclose(block.Span(), &sketch.Scope{IsBlock: true})
		}
		if name := statement.Field("name"); name.Exists() { // extern crate
			s.Top.Import(cmp.Or(statement.Field("alias"), name).Text(), &sketch.Term{
				Op:   sketch.Module,
				Name: name.Text(),
			})
		}
		s.use(statement.Field("argument"), nil)
	}
	for module := range r.Tree.Captured("module") {
		s.Terms[module.Start()] = s.module(module, "self").Dot(module.Text())
	}
	for _, m := range r.Mentions {
		if m.Place == syntax.Inherited {
			s.Terms[m.Offset] = s.Type(r.Tree.At(m.Offset).Within("impl_item").Field("trait")).Dot(m.Name)
		}
	}
	s.Finish()
	r.noteRivals()
	for offset, t := range s.Terms {
		n := r.Tree.At(offset)
		if t != nil && t.Op == sketch.Member && (n.Has("module") || syntax.Whole(n).Next().Is("::")) {
			t.IsType = true // a function of the same name is something else
		}
	}
}

// special returns the term for the start of a path, or for a name among a macro's tokens.
func (s sketcher) special(n tree.Node) *sketch.Term {
	before := n.Previous()
	switch inTokens := n.Parent().Is("token_tree"); {
	case !n.IsLeaf() || n.Says("Self"):
	case n.Within("attribute").Exists(), n.Next().Is("!") && !before.Is("::") && !s.hasMacro(n.Text()):
		return syntax.Unknown(n.Text())
	case inTokens && before.Is(".", "::"):
		if holder := before.Previous(); holder.IsLeaf() {
			return s.Term(holder).Dot(n.Text())
		}
		return syntax.Unknown(n.Text())
	case inTokens && (before.Is("$") || n.Next().Is(":") || before.Is("{", ",") && n.Parent().Text()[0] == '{'):
		return syntax.Unknown(n.Text())
	case n.Next().Is("::") && !before.Is("::") && !n.Has("typename") && !n.Is("primitive_type"):
		return s.start(n)
	}
	return nil
}

// hasMacro reports whether the file defines a macro, or imports what may be one.
func (s sketcher) hasMacro(name string) bool {
	return s.Top.Imports[name] != nil || strings.Contains(s.Text.Content, "macro_rules! "+name+" ")
}

// start returns the term for the first name of a path.
func (s sketcher) start(n tree.Node) *sketch.Term {
	if n.Says("crate", "self", "super") {
		return s.module(n, n.Text())
	}
	t := s.Free(n.Text(), n.Start())
	t.IsType = true
	return t
}

// module returns the term for what a keyword means at a node.
func (s sketcher) module(at tree.Node, keyword string) *sketch.Term {
	scope := s.ScopeAt(at.Start())
	for scope.IsBlock {
		scope = scope.Outer
	}
	if keyword == "super" && scope.Outer != nil {
		scope, keyword = scope.Outer, "self"
	}
	t := &sketch.Term{Op: sketch.Module, Name: keyword}
	if keyword == "self" && scope.Prefix != "" {
		return t.Dot(strings.Split(scope.Prefix, ".")...)
	}
	return t
}

// use binds the names of a use declaration, given the path that leads to a part of it.
func (s sketcher) use(n tree.Node, from *sketch.Term) {
	scope := s.ScopeAt(n.Start())
	switch n.Kind() {
	case "":
	case "use_wildcard":
		scope.Stars = append(scope.Stars, s.path(n.Child(0), from))
	case "scoped_use_list":
		s.use(n.Field("list"), s.path(n.Field("path"), from))
	case "use_list":
		for item := range n.Children() {
			s.use(item, from)
		}
	case "use_as_clause":
		t := s.path(n.Field("path"), from)
		s.Terms[n.Field("alias").Start()] = t
		scope.Import(n.Field("alias").Text(), t)
	default:
		if t := s.path(n, from); t != nil && t.Op == sketch.Member {
			scope.Import(t.Name, t)
		}
	}
}

func (s sketcher) path(n tree.Node, t *sketch.Term) *sketch.Term {
	for name := range n.All() {
		switch {
		case !name.IsLeaf() || !name.IsNamed() || name.Has("comment") || t != nil && name.Says("self"):
		case t == nil:
			s.Terms[name.Start()], t = s.start(name), s.start(name) // one is looked up on the way to the other
		default:
			t.IsType = true
			t = t.Dot(name.Text())
			s.Terms[name.Start()] = t
		}
	}
	return t
}

// noteAttached marks a member of an impl block for a type that the file does not declare.
func (r reader) noteAttached(f *syntax.Found) {
	i, isDeclared := r.Symbol(f.Qualifier)
	isOwn := isDeclared && r.File.Symbols[i].Kind != index.KindFunction
	f.Traits |= syntax.If(f.Outer.Node.Is("impl_item") && !isOwn, syntax.Attached)
}

func scopeRules(tree analysis.Tree, _ program.Project) *sketch.Rules {
	g := newCrateGraph(tree.Paths(), info.ConfigFiles(tree), nil)
	m := &modules{crateGraph: g, roots: map[string]*crate{}, homes: map[string]*crate{}}
	for _, c := range g.crates {
		m.roots[c.Root] = c
		m.homes[path.Dir(c.Root)] = cmp.Or(m.homes[path.Dir(c.Root)], c)
	}
	return &sketch.Rules{
		Module: m.find, Inside: m.inside, NamesModules: true,
		Wrappers:    []string{"Box", "Rc", "Arc", "Pin", "Cow"},
		Collections: []string{"Option", "Result", "Vec", "VecDeque", "HashSet", "BTreeSet"},
	}
}

// modules finds the files of modules by their places, as no #[path] says otherwise.
type modules struct {
	*crateGraph
	roots map[string]*crate // by file
	homes map[string]*crate // the first in each folder
}

// folderOf returns the folder that holds a module's submodules.
func (m *modules) folderOf(file string) string {
	if m.roots[file] != nil || path.Base(file) == "mod.rs" {
		return path.Dir(file)
	}
	return strings.TrimSuffix(file, ".rs")
}

// at returns the module whose submodules a folder holds.
func (m *modules) at(folder string) string {
	candidates := []string{folder + ".rs", path.Join(folder, "mod.rs")}
	if i := slices.IndexFunc(candidates, m.has); i >= 0 {
		return candidates[i]
	}
	return ""
}

func (m *modules) inside(module, name string) string {
	if name == "super" {
		return m.parentOf(module)
	}
	if file := m.at(path.Join(m.folderOf(module), name)); m.roots[file] == nil {
		return file
	}
	return ""
}

func (m *modules) parentOf(file string) string {
	parent := path.Dir(m.folderOf(file))
	if c := m.homes[parent]; c != nil {
		return c.Root
	}
	return m.at(parent)
}

func (m *modules) find(from, name string) (string, bool) {
	own := m.roots[from]
	for dir := range lang.Upward(path.Dir(from)) {
		own = cmp.Or(own, m.homes[dir])
	}
	switch {
	case name == "self":
		return from, false
	case own == nil:
	case name == "crate":
		return own.Root, false
	default:
		if i := slices.IndexFunc(own.Deps, func(id crateID) bool { return id.Name == name }); i >= 0 {
			return m.crates[own.Deps[i].Index].Root, false
		}
	}
	return m.inside(from, name), false
}

// noteRivals marks the items of a trait's implementation, of which a type may have several, those
// that only one instance of a generic type has, and those under a cfg, which another may stand in for.
func (r reader) noteRivals() {
	for _, symbol := range r.File.Symbols[1:] {
		for _, decl := range symbol.Decls {
			implementation := r.Tree.At(decl.Name).Parent().Within("impl_item")
			isConditional := strings.Contains(r.Text.Content[decl.Start:max(decl.Start, decl.Name)], "#[cfg")
			isMember := implementation.Field("body").Holds(r.Tree.At(decl.Name))
			isGeneric := implementation.Field("type_parameters").Exists()
			isForOneInstance := implementation.Field("type").Is("generic_type") && !isGeneric
			if isConditional || isMember && (implementation.Field("trait").Exists() || isForOneInstance) {
				r.Sketch.Symbols[symbol.Name].HasRivals = true
			}
		}
	}
}
