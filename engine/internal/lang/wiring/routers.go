package wiring

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// parents returns the routers that the call adds to, and its own result.
func (a action) parents() (parents, result []Node) {
	switch {
	case a.rule.Fresh:
		fresh := a.addRouter(a.newNode(), nil)
		return []Node{fresh}, append(slices.Clip(a.call.receiver), fresh)
	case a.call.target != nil && a.class != 0 && (a.rule.Sure || !a.call.Of.Is(syntax.Select)):
		return []Node{a.class}, nil
	case a.call.target != nil && len(a.call.receiver) == 0:
		return []Node{a.addRouter(a.call.target.node, nil)}, nil
	case len(a.call.receiver) == 0 && a.rule.Sure:
		return []Node{a.own}, nil
	}
	return a.call.receiver, a.call.receiver
}

func (a action) addRouter(node Node, prefix Text) Node {
	a.Routers = append(a.Routers, Router{Node: node, Prefix: prefix, Matching: a.rule.of.Matching})
	return node
}

func (x *extractor) addMount(m Mount) {
	m.Turn = len(x.Mounts) + len(x.Routes)
	x.Mounts = append(x.Mounts, m)
}

func (x *extractor) addRoute(r Route) {
	r.Turn = len(x.Mounts) + len(x.Routes)
	x.Routes = append(x.Routes, r)
}

func (a action) mount(parents, children []Node, prefix Text) {
	for _, parent := range parents {
		for _, child := range children {
			replaces := a.rule.Replaces && prefix != nil
			a.addMount(Mount{
				Site: a.siteOfCall(a.call.Expr), Parent: parent, Child: child, Prefix: prefix, Replaces: replaces,
			})
		}
	}
}

// children returns the routers that the call is given. A string names a module.
func (a action) children() []Node {
	nodes := a.call.nodes(a.rule.Children)
	if file := a.arg("<file>"); file != nil {
		return []Node{ModuleNode(file.Text)}
	}
	if a.rule.Unwraps {
		nodes = append(nodes, a.wrapped(a.arg(a.rule.Children))...)
	}
	first := Elements(a.arg(a.rule.Children))
	if len(first) > 0 && a.rule.Children != a.rule.Path {
		nodes = append(nodes, a.modulesOf(first[0])...)
	}
	return nodes
}

// modulesOf returns the nodes of the module that an expression is, or that it names with dots.
func (x *extractor) modulesOf(e *syntax.Expr) []Node {
	if e.Is(syntax.Literal) && !strings.Contains(e.Text, "/") {
		name := strings.ReplaceAll(e.Text, ".", "/")
		return slices.Compact([]Node{ModuleNode(name), ModuleNode(path.Join(name, x.FolderFile))})
	}
	if !e.Is(syntax.Name, syntax.Select) || x.FolderFile == "" {
		return nil
	}
	line, col := x.Text.Position(e.At)
	for _, use := range x.File.Uses {
		if use.Line == line && use.Col == col && use.To.Space == index.Namespaces {
			return []Node{SymbolNode(index.Ref{Path: use.To.Name})}
		}
	}
	return nil
}

// wrapped returns the nodes of the names among a call's arguments, and among theirs.
func (a action) wrapped(call *syntax.Expr) (nodes []Node) {
	for _, arg := range call.Parts() {
		if arg.Is(syntax.Name, syntax.Select) {
			nodes = append(nodes, a.read(arg, nil)...)
		} else if arg.Is(syntax.Call) {
			nodes = append(nodes, a.wrapped(arg)...)
		}
	}
	return nodes
}

// onlyMethod returns the one method that the call gives a router's routes, or "".
func (a action) onlyMethod() string {
	if methods := a.args(a.rule.Methods); len(methods) == 1 && a.verbOf(methods[0]).hasLiteral() {
		return strings.ToUpper(a.verbOf(methods[0])[0].Literal)
	}
	return ""
}

// describeRouter returns what the call says of a router, but for its node.
func (a action) describeRouter() Router {
	router := Router{
		Prefix: a.path(), Method: cmp.Or(a.onlyMethod(), verbIn(a.call.Callee())),
		Module: a.arg("<module>").Spelling(),
		Role:   a.rule.Role, Matching: a.matching(), Tokens: a.tokens(),
	}
	if name := a.arg(a.rule.Name); name != nil {
		router.Name = a.textOf(name)
	}
	for _, spared := range a.arg(a.rule.Spares).Parts() {
		method := strings.TrimPrefix(Option(spared, "method").Callee(), "ALL")
		router.Spared = append(router.Spared, method+" "+cmp.Or(Option(spared, "path"), spared).Spelling())
	}
	return router
}

func (a action) newRouter() []Node {
	router := a.describeRouter()
	shared := SharedNode(a.rule.Under)
	if outer, _, isNested := strings.Cut(a.rule.Under, "/"); isNested {
		a.addMount(Mount{Parent: SharedNode(outer), Child: shared, IsDefault: true})
	}
	switch {
	case a.call.target.isClass():
		router.Node, router.Method = a.call.target.node, ""
		if a.rule.Under != "" {
			at := a.siteOfCall(a.call.Expr)
			a.addMount(Mount{Site: at, Parent: shared, Child: router.Node, IsDefault: true})
		}
	case a.call.target != nil:
		return nil
	case a.rule.Sure:
		router.Node = a.own
	case a.rule.Under != "":
		router.Node, router.AtStart = shared, true
	default:
		router.Node = a.newNode()
		a.built[router.Node] = true
	}
	a.Routers = append(a.Routers, router)
	a.guard([]Node{router.Node}, nil, Site{})
	a.mount([]Node{router.Node}, a.children(), nil)
	a.mountTree(router.Node, a.arg(a.rule.Nested))
	return []Node{router.Node}
}

// mountTree mounts the routers that a list of literals names, each with those below it.
func (a action) mountTree(parent Node, list *syntax.Expr) {
	for _, item := range list.Parts() {
		if !item.Is(syntax.List) {
			a.mount([]Node{parent}, a.call.values[item], nil)
			continue
		}
		group := a.addRouter(a.newNode(), a.textOf(Option(item, "path")))
		a.mount([]Node{parent}, []Node{group}, nil)
		a.mount([]Node{group}, a.call.values[Option(item, "module")], nil)
		a.mountTree(group, Option(item, "children"))
	}
}

func (d *decorated) isClass() bool { return d != nil && d.Is(syntax.Class) }

func (a action) group() []Node {
	parents, _ := a.parents()
	router := a.describeRouter()
	users := a.call.nodes(a.rule.Handler)
	if len(parents) == 0 || router.Prefix == nil && len(users) == 0 && a.rule.Guards == "" && !a.rule.Sure {
		return nil
	}
	router.Node, router.Method = a.newNode(), a.onlyMethod()
	a.built[router.Node] = true
	a.Routers = append(a.Routers, router)
	group := []Node{router.Node}
	a.mount(group, a.children(), Text{})
	if folder := a.arg("<folder>"); folder != nil {
		below := path.Join(path.Dir(a.File.Path), folder.Text)
		a.addMount(Mount{Site: a.siteOfCall(a.call.Expr), Parent: router.Node, Folder: below})
	}
	a.mount(parents, group, nil)
	a.guard(group, nil, Site{})
	for _, user := range users {
		a.flow([]Node{a.derived(user, user.parameter(0))}, group, a.call.Start)
	}
	if a.rule.GivesReceiver {
		return parents
	}
	return group
}

func (a action) unscope() []Node {
	functions := a.call.nodes(a.rule.Children)
	for _, function := range functions {
		a.Unscoped = append(a.Unscoped, a.derived(function, function.parameter(0)))
	}
	return functions
}

func (a action) attach() []Node {
	children := a.children()
	if len(children) == 0 {
		return nil
	}
	parents, result := a.parents()
	if a.arg(a.rule.Guards) != nil {
		between := []Node{a.addRouter(a.newNode(), nil)}
		a.guard(between, nil, Site{})
		a.mount(parents, between, nil)
		parents = between
	}
	var prefix Text
	if a.arg(a.rule.Path) != a.arg(a.rule.Children) {
		prefix = a.path()
	}
	a.mount(parents, children, prefix)
	return result
}

// guard records the call's middleware, for some routers or for one registration.
func (a action) guard(routers []Node, path Text, only Site) {
	for _, e := range Elements(a.args(a.rule.Guards)...) {
		g := Guard{
			Site: a.site(e), Nodes: a.call.values[e], Path: path, Ordered: a.rule.Ordered, Only: only,
			For: a.arg("<for>").Words(), Except: a.arg("<except>").Words(),
		}
		switch {
		case e.Is(syntax.Select) && isMadeUp(e):
			g.Member = strings.Trim(e.Text, "<>")
		case e.Is(syntax.Name) && isMadeUp(e):
			g.Nodes = []Node{SharedNode(strings.Trim(e.Text, "<>"))}
		case e.Is(syntax.Literal, syntax.Concat) || e.Is(syntax.List) && len(g.Nodes) == 0:
			continue
		}
		for _, g.Router = range routers {
			a.Guards = append(a.Guards, g)
		}
	}
}

func (a action) use() []Node {
	parents, result := a.parents()
	var only Site
	switch {
	case a.call.target.isClass() && (a.rule.Guards == "" || a.rule.Under != ""):
		// The class is itself middleware, or gives it.
		parents = []Node{0}
	case a.call.target.isClass():
		parents = []Node{a.call.target.node}
	case a.call.target != nil && a.rule.Under == "":
		only.From = a.OwnerAt(a.call.target.At)
	case a.rule.Under != "":
		parents = []Node{0}
	case a.rule.Sure && a.class != 0 && len(a.call.receiver) == 0:
		parents = []Node{a.class}
	}
	if a.call.target == nil || a.rule.Guards != "" {
		var path Text
		if len(a.call.Args) > 1 { // a lone argument is the middleware
			path = a.path()
		}
		a.guard(parents, path, only)
		return result
	}
	for _, router := range parents {
		at := a.site(&syntax.Expr{Span: syntax.Span{Start: a.call.target.At, End: a.call.target.At}})
		a.Guards = append(a.Guards, Guard{Site: at, Router: router, Nodes: []Node{a.call.target.node}})
	}
	return nil
}
