package php

// This file reads Laravel's routes, whose groups nest as closures do.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

// A group is what the routes inside it share.
type group struct {
	prefix, name string
	controller   string
	guards       []*syntax.Expr
	patterns     map[string]string // that parameters must fit, by name
	folder       string            // of the file
}

// spellRoutes replaces each call of the Route facade by the routes that it makes.
func (r *reader) spellRoutes() {
	if !strings.Contains(r.Text.Content, "Route::") && !strings.Contains(r.Text.Content, "withRouting") {
		return
	}
	group{folder: path.Dir(r.Path), patterns: map[string]string{}}.spellAll(r.Program)
	switch file := "/" + r.Path; {
	case strings.HasSuffix(file, "/routes/api.php"):
		r.Program.Args = append(r.Program.Args, wiring.SpellOwn("api", wiring.Aliased(syntax.Span{}, "api")))
	case strings.HasSuffix(file, "/routes/web.php"):
		r.Program.Args = append(r.Program.Args, wiring.SpellOwn("", wiring.Aliased(syntax.Span{}, "web")))
	}
}

func (g group) spellAll(block *syntax.Expr) {
	var statements []*syntax.Expr
	for _, e := range block.Args {
		if calls := chainOf(e); calls != nil {
			statements = append(statements, g.spell(e, calls)...)
			continue
		}
		statements = append(statements, e)
		if file := g.fileIn(e); file != "" {
			statements = append(statements, g.include(e.Span, file))
		}
		statements = append(statements, g.spellInside(e)...)
	}
	block.Args = statements
}

// spellInside spells the routes in the functions that a statement holds. It returns the inclusion that withRouting
// makes, if any.
func (g group) spellInside(e *syntax.Expr) (inclusions []*syntax.Expr) {
	if e.Is(syntax.Class, syntax.Function) {
		g.spellAll(e)
		return nil
	}
	if prefix := wiring.Option(e, "apiPrefix"); e.Callee() == "withRouting" && prefix != nil {
		api := group{prefix: wiring.PathOf(prefix)}
		inclusions = append(inclusions, api.include(e.Span, g.fileIn(wiring.Option(e, "api"))))
	}
	for _, part := range append([]*syntax.Expr{e.Of}, e.Args...) {
		if part != nil {
			inclusions = append(inclusions, g.spellInside(part)...)
		}
	}
	return inclusions
}

// fileIn returns the file whose path an expression spells, less its extension, or "".
func (g group) fileIn(e *syntax.Expr) string {
	file, isCode := strings.CutSuffix(strings.Join(e.Words(), ""), ".php")
	switch {
	case !isCode:
	case e.Callee() == "base_path":
		return strings.TrimPrefix(file, "/")
	case e.Is(syntax.Concat):
		return path.Join(g.folder, file)
	}
	return ""
}

func (g group) include(at syntax.Span, file string) *syntax.Expr {
	return wiring.Inclusion{File: file, Prefix: g.prefix, Name: g.name, Guards: g.guards}.Spell(at)
}

// A chain is the calls of one statement, from the first. The attributes of a group count as calls too.
type chain []*syntax.Expr

// chainOf returns that of a statement which starts with Route::, or nil.
func chainOf(e *syntax.Expr) (calls chain) {
	for ; e.Is(syntax.Call) && e.Of.Is(syntax.Select); e = e.Of.Of {
		calls = append(calls, e)
	}
	if !e.Is(syntax.Name) || e.Text != "Route" {
		return nil
	}
	slices.Reverse(calls)
	if attributes := calls.find("group").Arg(0); attributes.Is(syntax.List) {
		calls = append(calls, attributes.Args...)
	}
	return calls
}

func nameOf(call *syntax.Expr) string {
	if call.Is(syntax.Pair) {
		return call.Text
	}
	return call.Callee()
}

// find returns the first call that has any of some names, or nil.
func (c chain) find(names ...string) *syntax.Expr {
	if i := slices.IndexFunc(c, func(call *syntax.Expr) bool { return slices.Contains(names, nameOf(call)) }); i >= 0 {
		return c[i]
	}
	return nil
}

// with returns a group with the attributes that a chain adds.
func (g group) with(at syntax.Span, calls chain) group {
	if calls.find("pattern") == nil { // which holds for all the routes after it
		g.patterns = maps.Clone(g.patterns)
	}
	for _, call := range calls {
		switch nameOf(call) {
		case "prefix":
			g.prefix = path.Join(g.prefix, wiring.PathOf(call.Arg(0)))
		case "name", "as":
			if len(call.Args) == 1 { // with two, it names one action of a resource
				g.name += call.Arg(0).Spelling()
			}
		case "controller":
			g.controller = cmp.Or(call.Arg(0).Callee(), g.controller)
		case "middleware":
			g.guards = slices.Concat(g.guards, middleware(at, call.Args))
		case "where", "pattern":
			if call.Arg(1).Is(syntax.Literal) {
				g.patterns[call.Arg(0).Text] = call.Arg(1).Text
			}
			for _, pair := range call.Arg(0).Parts() {
				g.patterns[pair.Text] = wiring.PathOf(pair.Arg(0))
			}
		case "whereNumber", "whereUuid", "whereAlpha", "whereAlphaNumeric", "whereUlid", "whereIn":
			rules := map[string]string{"whereNumber": "int", "whereUuid": "uuid", "whereAlpha": "alpha"}
			for _, name := range call.Arg(0).Words() {
				g.patterns[name] = cmp.Or(rules[nameOf(call)], "limited")
			}
		}
	}
	return g
}

func (g group) spell(statement *syntax.Expr, calls chain) (routes []*syntax.Expr) {
	at := statement.Span
	g = g.with(syntax.Span{Start: at.Start, End: at.Start}, calls)
	if parts := calls.find("group").Parts(); len(parts) > 0 {
		return g.spellGroup(at, parts[len(parts)-1])
	}
	if call := calls.find("resource", "apiResource", "singleton", "apiSingleton"); call.Arg(1) != nil {
		return g.resource(at, call.Callee(), call.Arg(0).Spelling(), call.Arg(1), calls)
	}
	if call := calls.find("resources", "apiResources", "singletons", "apiSingletons"); call != nil {
		for _, pair := range call.Arg(0).Parts() {
			if pair.Is(syntax.Pair) {
				kind := strings.TrimSuffix(call.Callee(), "s")
				routes = append(routes, g.resource(at, kind, pair.Text, pair.Arg(0), calls)...)
			}
		}
		return routes
	}
	call := calls.find("get", "post", "put", "patch", "delete", "options", "any", "match", "fallback")
	args, verbs := call.Parts(), []string{strings.ToUpper(call.Callee())}
	switch {
	case call.Callee() == "match" && len(args) > 0:
		verbs, args = args[0].Words(), args[1:]
	case call.Callee() == "any":
		verbs = nil
	case call.Callee() == "fallback":
		verbs, args = []string{"GET"}, append([]*syntax.Expr{wiring.String("{fallback...}")}, args...)
	}
	if len(args) != 2 {
		return []*syntax.Expr{statement}
	}
	return []*syntax.Expr{g.route(at, verbs, wiring.PathOf(args[0]), g.name, g.handler(args[1]))}
}

// spellGroup returns the routes of a closure, or the inclusion of a file.
func (g group) spellGroup(at syntax.Span, body *syntax.Expr) []*syntax.Expr {
	if !body.Is(syntax.Function) {
		return []*syntax.Expr{body, g.include(at, g.fileIn(body))}
	}
	if body.Arg(0).Is(syntax.Return) { // of an arrow function
		body = body.Arg(0)
	}
	g.spellAll(body)
	return body.Args
}

func (g group) route(at syntax.Span, verbs []string, place, name string, handler *syntax.Expr) *syntax.Expr {
	segments := strings.Split(path.Join("/", g.prefix, place), "/")
	for i, segment := range segments {
		// What follows a colon is the column by which a model is found.
		parameter, _, _ := strings.Cut(strings.Trim(segment, "{}?"), ":")
		if strings.Count(segment, "{") == 1 && segment[0] == '{' && strings.HasSuffix(segment, "}") {
			rule := strings.TrimSuffix(":"+g.patterns[parameter], ":")
			segments[i] = "{" + parameter + rule + segment[len(strings.TrimRight(segment, "?}")):]
		}
	}
	return wiring.SpellRoute(at, verbs, strings.Join(segments, "/"), name, handler, g.guards...)
}

// handler returns what an action stands for: a callable, "Class@method", a method of the
// group's controller, or a class that can be invoked.
func (g group) handler(action *syntax.Expr) *syntax.Expr {
	switch {
	case action.Is(syntax.List):
		if uses := wiring.Option(action, "uses"); uses != nil {
			return g.handler(uses)
		}
	case action.Is(syntax.Literal) && strings.Contains(action.Text, "@"):
		class, method, _ := strings.Cut(action.Text, "@")
		return memberOf(wiring.String(class), method)
	case action.Is(syntax.Literal) && g.controller != "":
		return memberOf(wiring.String(g.controller), action.Text)
	case action.Is(syntax.Literal), action.Is(syntax.Name) && syntax.IsCapitalized(action.Text):
		return memberOf(action, "__invoke")
	}
	return action
}

func memberOf(class *syntax.Expr, method string) *syntax.Expr {
	if class.Is(syntax.Literal) {
		class = wiring.String(class.Text[strings.LastIndexByte(class.Text, '\\')+1:])
	}
	return wiring.MemberOf(class, method)
}

var resourceActions = []struct {
	name, verbs, suffix string
	isOfMember          bool
}{
	{"index", "GET", "", false}, {"create", "GET", "create", false}, {"store", "POST", "", false},
	{"show", "GET", "", true}, {"edit", "GET", "edit", true}, {"update", "PUT PATCH", "", true},
	{"destroy", "DELETE", "", true},
}

// lacking returns the actions that a kind of resource does not have.
func lacking(kind string, calls chain) (actions []string) {
	actions = calls.find("except").Words()
	if strings.HasPrefix(kind, "api") {
		actions = append(actions, "create", "edit")
	}
	switch {
	case !strings.HasSuffix(kind, "ingleton"):
		return actions
	case calls.find("creatable") != nil:
		return append(actions, "index")
	case calls.find("destroyable") != nil:
		return append(actions, "index", "create", "store")
	}
	return append(actions, "index", "create", "store", "destroy")
}

// resource returns the routes of one. Its name has a dot after each that it is nested in.
func (g group) resource(at syntax.Span, kind, name string, class *syntax.Expr, calls chain) (routes []*syntax.Expr) {
	folder, name := path.Split(name)
	parameter := func(part string) string {
		own := cmp.Or(wiring.Option(calls.find("parameters"), part).Spelling(), wiring.Singular(part))
		return "{" + strings.ReplaceAll(own, "-", "_") + "}"
	}
	parts := strings.Split(name, ".")
	last := parts[len(parts)-1]
	nested := folder
	for _, part := range parts[:len(parts)-1] {
		nested = path.Join(nested, part, parameter(part))
	}
	only, except := calls.find("only").Words(), lacking(kind, calls)
	for _, action := range resourceActions {
		if slices.Contains(except, action.name) || len(only) > 0 && !slices.Contains(only, action.name) {
			continue
		}
		place, base := path.Join(nested, last), name
		if action.isOfMember && calls.find("shallow") != nil {
			place, base = path.Join(folder, last), last
		}
		if action.isOfMember && !strings.HasSuffix(kind, "ingleton") {
			place = path.Join(place, parameter(last))
		}
		if names := calls.find("names").Arg(0); names.Is(syntax.Literal) {
			base = names.Text
		}
		own := g.name + cmp.Or(wiring.Option(calls.find("names"), action.name).Spelling(), base+"."+action.name)
		place = path.Join(place, action.suffix)
		routes = append(routes, g.route(at, strings.Fields(action.verbs), place, own, memberOf(class, action.name)))
	}
	return routes
}
