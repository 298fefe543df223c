package php

// This file reads Laravel's routes, whose groups nest as closures do.

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

// A group is what the routes inside it share.
type group struct {
	prefix, name string
	namespace    string // of the classes that strings name, with slashes
	controller   *syntax.Expr
	isChoosy     bool // see [wiring.Choosy]
	guards       []*syntax.Expr
	patterns     map[string]string // that parameters must fit, by name
	folder       string            // of the file
}

// spellRoutes replaces each call of the Route facade by the routes that it makes.
func (r *reader) spellRoutes() {
	if !lang.HoldsAny(r.Text.Content, "Route::", "withRouting", "$router->") {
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

// spellInside spells the routes in the functions that a statement holds. It returns the inclusions that withRouting
// makes, if any.
func (g group) spellInside(e *syntax.Expr) (inclusions []*syntax.Expr) {
	if e.Is(syntax.Class, syntax.Function) {
		g.spellAll(e)
		return nil
	}
	if e.Is(syntax.Call) && e.Callee() == "withRouting" {
		prefix := wiring.PathOf(cmp.Or(wiring.Option(e, "apiPrefix"), wiring.String("api")))
		inclusions = append(g.includeKind(e, "web", ""), g.includeKind(e, "api", prefix)...)
	}
	for _, part := range append([]*syntax.Expr{e.Of}, e.Args...) {
		if part != nil {
			inclusions = append(inclusions, g.spellInside(part)...)
		}
	}
	return inclusions
}

// includeKind returns the inclusions of the files that withRouting is given for a group of middleware.
func (g group) includeKind(call *syntax.Expr, kind, prefix string) (inclusions []*syntax.Expr) {
	g.prefix, g.guards = prefix, []*syntax.Expr{wiring.Aliased(syntax.Span{}, kind)}
	for _, e := range wiring.Elements(wiring.Option(call, kind)) {
		inclusions = append(inclusions, g.include(call.Span, g.fileIn(e)))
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
	return wiring.Inclusion{File: file, Prefix: g.prefix, Name: g.name, Module: g.namespace, Guards: g.guards}.Spell(at)
}

// A chain is the calls of one statement, from the first. The keys of its arrays of options count as calls too.
type chain []*syntax.Expr

var (
	verbs         = []string{"get", "post", "put", "patch", "delete", "options", "any"}
	resourceKinds = []string{"resource", "apiResource", "singleton", "apiSingleton"}
	resourceLists = []string{"resources", "apiResources", "softDeletableResources", "singletons", "apiSingletons"}
)

// chainOf returns that of a statement which starts with Route::, or nil.
func chainOf(e *syntax.Expr) (calls chain) {
	for ; e.Is(syntax.Call) && e.Of.Is(syntax.Select); e = e.Of.Of {
		calls = append(calls, e)
	}
	if !e.Is(syntax.Name) || e.Text != "Route" && e.Text != "$router" {
		return nil
	}
	slices.Reverse(calls)
	for _, options := range []*syntax.Expr{
		calls.find("group").Arg(0), calls.find(verbs...).Arg(1), calls.find("match").Arg(2),
		calls.find(resourceKinds...).Arg(2),
	} {
		if options.Is(syntax.List) {
			calls = append(calls, options.Args...)
		}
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
	g.patterns = maps.Clone(g.patterns)
	for _, call := range calls {
		switch nameOf(call) {
		case "prefix":
			g.prefix = path.Join(g.prefix, wiring.PathOf(call.Arg(0)))
		case "name", "as":
			if len(call.Args) == 1 { // with two, it names one action of a resource
				g.name += call.Arg(0).Spelling()
			}
		case "controller":
			g.controller = call.Arg(0)
		case "namespace":
			g.namespace = path.Join(g.namespace, strings.ReplaceAll(naming.TextOf(call.Arg(0)), `\`, "/"))
		case "domain", "fallback":
			g.isChoosy = true
		case "middleware":
			g.guards = slices.Concat(g.guards, middleware(at, call.Args))
		default:
			maps.Copy(g.patterns, patternsIn(call))
		}
	}
	return g
}

var namedRules = map[string]string{
	"whereNumber": "int", "whereUuid": "uuid", "whereAlpha": "alpha", "whereAlphaNumeric": "[a-zA-Z0-9]+",
	"whereUlid": "[0-7][0-9a-zA-Z]{25}",
}

// patternsIn returns the rules that a call gives parameters.
func patternsIn(call *syntax.Expr) map[string]string {
	patterns := map[string]string{}
	rule := namedRules[nameOf(call)]
	switch nameOf(call) {
	case "where", "pattern", "patterns":
		for _, pair := range call.Arg(0).Parts() {
			patterns[pair.Text] = ruleOf(pair.Arg(0))
		}
		if call.Arg(0).Is(syntax.Literal) {
			rule = ruleOf(call.Arg(1))
		}
	case "whereIn":
		rule = urlpath.Limited
		if values := call.Arg(1); values.Is(syntax.List) && len(values.Words()) == len(values.Args) {
			rule = urlpath.Rule(strings.ReplaceAll(regexp.QuoteMeta(strings.Join(values.Words(), " ")), " ", "|"))
		}
	}
	for _, name := range call.Arg(0).Words() {
		if rule != "" {
			patterns[name] = rule
		}
	}
	return patterns
}

func ruleOf(expression *syntax.Expr) string {
	if !expression.Is(syntax.Literal) {
		return urlpath.Limited
	}
	return urlpath.Rule(expression.Text)
}

func (g group) spell(statement *syntax.Expr, calls chain) (routes []*syntax.Expr) {
	at := statement.Span
	g = g.with(syntax.Span{Start: at.Start, End: at.Start}, calls)
	if parts := calls.find("group").Parts(); len(parts) > 0 {
		return g.spellGroup(at, parts[len(parts)-1])
	}
	if call := calls.find("pattern", "patterns"); call != nil {
		for name, rule := range patternsIn(call) {
			routes = append(routes, wiring.SpellToken(urlpath.Parameter(name, ""), urlpath.Parameter(name, rule)))
		}
		slices.SortFunc(routes, func(a, b *syntax.Expr) int { return strings.Compare(a.Arg(0).Text, b.Arg(0).Text) })
		return routes
	}
	if call := calls.find("resourceVerbs"); call != nil {
		return append(spellVerbs(call.Arg(0)), statement)
	}
	if call := calls.find(resourceKinds...); call.Arg(1) != nil {
		return g.resource(at, call.Callee(), wiring.PathOf(call.Arg(0)), call.Arg(1), calls)
	}
	if call := calls.find(resourceLists...); call != nil {
		for _, pair := range call.Arg(0).Parts() {
			if pair.Is(syntax.Pair) {
				kind := strings.TrimSuffix(call.Callee(), "s")
				routes = append(routes, g.resource(at, kind, pair.Text, pair.Arg(0), calls)...)
			}
		}
		return routes
	}
	return g.spellSingle(statement, cmp.Or(calls.find(verbs...), calls.find("match", "fallback", "view")))
}

// spellSingle returns the route that a call of a statement adds, or else the statement.
func (g group) spellSingle(statement, call *syntax.Expr) []*syntax.Expr {
	args, verbs := slices.Clone(call.Parts()), []string{strings.ToUpper(call.Callee())}
	for i, arg := range args {
		if arg.Is(syntax.Pair) { // it is given by its name
			args[i] = arg.Arg(0)
		}
	}
	switch {
	case call.Callee() == "match" && len(args) > 0:
		verbs, args = args[0].Words(), args[1:]
	case call.Callee() == "any":
		verbs = nil
	case call.Callee() == "fallback":
		verbs, args = []string{"GET"}, append([]*syntax.Expr{wiring.String("{fallback...}")}, args...)
	case call.Callee() == "view" && len(args) > 1:
		rendering := wiring.With(call, args[1:]...)
		page := &syntax.Expr{Form: syntax.Function, Span: call.Span, Args: []*syntax.Expr{rendering}}
		verbs, args = []string{"GET"}, []*syntax.Expr{args[0], page}
	}
	if len(args) != 2 {
		return []*syntax.Expr{statement}
	}
	return []*syntax.Expr{g.route(statement.Span, verbs, wiring.PathOf(args[0]), g.name, g.handler(args[1]))}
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
	more := g.guards
	if g.isChoosy {
		more = append(slices.Clip(more), wiring.Keyword("<choosy>", ""))
	}
	return wiring.SpellRoute(at, verbs, strings.Join(segments, "/"), name, handler, more...)
}

// handler returns what an action stands for: a callable, "Class@method", a method of the
// group's controller, or a class that can be invoked.
func (g group) handler(action *syntax.Expr) *syntax.Expr {
	switch {
	case action.Is(syntax.List):
		if uses := wiring.Option(action, "uses"); uses != nil {
			return g.handler(uses)
		}
		if last := action.Arg(len(action.Args) - 1); last.Is(syntax.Function) {
			return last
		}
	case action.Is(syntax.Literal) && strings.Contains(action.Text, "@"):
		class, method, _ := strings.Cut(action.Text, "@")
		return g.memberOf(wiring.String(class), method)
	case action.Is(syntax.Literal) && g.controller != nil:
		return g.memberOf(g.controller, action.Text)
	case action.Is(syntax.Literal), action.Is(syntax.Name) && syntax.IsCapitalized(action.Text):
		return g.memberOf(action, "__invoke")
	}
	return action
}

// memberOf returns a method of a class. A string names that by its namespace, which is its folder too.
func (g group) memberOf(class *syntax.Expr, method string) *syntax.Expr {
	if class.Is(syntax.Literal) {
		class = wiring.String(path.Join("/", g.namespace, strings.ReplaceAll(class.Text, `\`, "/")))
	}
	return wiring.MemberOf(class, method)
}
