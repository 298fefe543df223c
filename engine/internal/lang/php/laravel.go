package php

// This file reads Laravel's routes, whose groups nest as closures do.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks:  []wiring.Framework{wiring.Spelled, laravel},
	Lookup:      lang.Pattern(`(?:->|::)[${]|call_user_func|method_exists|\$\w+\(`),
	OwnLookup:   lang.Pattern(`(?:\$this->|static::|self::)\{?\$\w+\}?\(`),
	OtherLookup: lang.Pattern(`(?:->|::)\{?\$\w+\}?\(|call_user_func\w*\(\[\$\w+, *\$`),
	Receivers:   []string{"$this"},
	PlainBases:  []string{"Exception", "InvalidArgumentException", "LogicException", "RuntimeException"},
}

var laravel = wiring.Framework{Name: "Laravel", Rules: []wiring.Rule{
	{Names: "route to_route", Does: wiring.Reverse, Name: "0"},
	{Names: "get post put patch delete options head", Does: wiring.Send, Path: "0", Amend: onTest},
	{Names: "getJson postJson putJson patchJson deleteJson", Does: wiring.Send, Sure: true, Path: "0", Amend: wiring.Rooted(0)},
	{Names: "call json", Does: wiring.Send, Methods: "0", Path: "1", Amend: onTest},
}}

// onTest lets a chain that starts with $this count as a client, as $this->actingAs($user) does.
func onTest(call, _ *syntax.Expr) *syntax.Expr {
	start := call.Of.Of
	for start.Is(syntax.Call) {
		start = start.Of.Of
	}
	if start.Callee() != "$this" {
		return call
	}
	amended := *call
	amended.Of = &syntax.Expr{Form: syntax.Name, Span: call.Of.Span, Text: call.Of.Text, At: call.Of.At}
	return &amended
}

// A group is what the routes inside it share.
type group struct {
	prefix, name string
	controller   string
}

// spellRoutes replaces each call of the Route facade by the routes that it makes.
func (r *reader) spellRoutes() {
	if !strings.Contains(r.Text.Content, "Route::") {
		return
	}
	var top group
	if strings.HasSuffix("/"+r.Path, "/routes/api.php") {
		top.prefix = "api"
	}
	top.spellAll(r.Program)
}

func (g group) spellAll(block *syntax.Expr) {
	var statements []*syntax.Expr
	for _, e := range block.Args {
		if chain := chainOf(e); chain != nil {
			statements = append(statements, g.spell(e, chain)...)
			continue
		}
		if e.Is(syntax.Class, syntax.Function) {
			g.spellAll(e)
		}
		statements = append(statements, e)
	}
	block.Args = statements
}

// chainOf returns the calls of a statement that starts with Route::, by their names.
func chainOf(e *syntax.Expr) map[string]*syntax.Expr {
	chain := map[string]*syntax.Expr{}
	for ; e.Is(syntax.Call) && e.Of.Is(syntax.Select); e = e.Of.Of {
		chain[e.Callee()] = e
	}
	if !e.Is(syntax.Name) || e.Text != "Route" {
		return nil
	}
	return chain
}

func (g group) spell(statement *syntax.Expr, chain map[string]*syntax.Expr) []*syntax.Expr {
	for _, pair := range chain["group"].Arg(0).Parts() {
		if pair.Is(syntax.Pair) {
			chain[pair.Text] = pair
		}
	}
	g.prefix = path.Join(g.prefix, chain["prefix"].Arg(0).Spelling())
	g.name += cmp.Or(chain["name"], chain["as"]).Arg(0).Spelling()
	g.controller = cmp.Or(chain["controller"].Arg(0).Callee(), g.controller)

	if parts := chain["group"].Parts(); len(parts) > 0 && parts[len(parts)-1].Is(syntax.Function) {
		body := parts[len(parts)-1]
		if body.Arg(0).Is(syntax.Return) { // of an arrow function
			body = body.Arg(0)
		}
		g.spellAll(body)
		return body.Args
	}
	if call := cmp.Or(chain["resource"], chain["apiResource"]); call.Arg(1) != nil {
		return g.resource(statement.Span, call, chain)
	}
	for _, name := range []string{"get", "post", "put", "patch", "delete", "options", "any", "match"} {
		args := chain[name].Parts()
		verbs := []string{strings.ToUpper(name)}
		switch {
		case name == "match" && len(args) > 0:
			verbs = args[0].Words()
			args = args[1:]
		case name == "any":
			verbs = nil
		}
		if len(args) == 2 {
			whole := path.Join("/", g.prefix, args[0].Spelling())
			return []*syntax.Expr{wiring.SpellRoute(statement.Span, verbs, whole, g.name, g.handler(args[1]))}
		}
	}
	return []*syntax.Expr{statement}
}

// handler returns what an action stands for: a callable, "Class@method", a method of the
// group's controller, or a class that can be invoked.
func (g group) handler(action *syntax.Expr) *syntax.Expr {
	switch {
	case action.Is(syntax.List):
		i := slices.IndexFunc(action.Args, func(e *syntax.Expr) bool { return e.Text == "uses" })
		if i >= 0 && action.Args[i].Arg(0) != nil {
			return g.handler(action.Args[i].Arg(0))
		}
	case action.Is(syntax.Literal) && strings.Contains(action.Text, "@"):
		return wiring.String(strings.Replace(action.Text[strings.LastIndexByte(action.Text, '\\')+1:], "@", ".", 1))
	case action.Is(syntax.Literal) && g.controller != "":
		return wiring.String(g.controller + "." + action.Text)
	case action.Is(syntax.Name) && syntax.IsCapitalized(action.Text):
		return wiring.MemberOf(action, "__invoke")
	}
	return action
}

var resourceRoutes = []wiring.ResourceRoute{
	{Method: "GET", Member: "index"},
	{Method: "GET", Path: "create", Member: "create"},
	{Method: "POST", Member: "store"},
	{Method: "GET", Path: "{id}", Member: "show"},
	{Method: "GET", Path: "{id}/edit", Member: "edit"},
	{Method: "PUT PATCH", Path: "{id}", Member: "update"},
	{Method: "DELETE", Path: "{id}", Member: "destroy"},
}

// resource returns the routes of one. Its name has a dot after each that it is nested in.
func (g group) resource(at syntax.Span, call *syntax.Expr, chain map[string]*syntax.Expr) (routes []*syntax.Expr) {
	name := call.Arg(0).Spelling()
	only := chain["only"].Words()
	except := chain["except"].Words()
	if call.Callee() == "apiResource" {
		except = append(except, "create", "edit")
	}
	parts := strings.Split(name, ".")
	for i, part := range parts[:len(parts)-1] {
		parts[i] += "/{" + wiring.Singular(path.Base(part)) + "}"
	}
	for _, route := range resourceRoutes {
		if slices.Contains(except, route.Member) || len(only) > 0 && !slices.Contains(only, route.Member) {
			continue
		}
		handler := wiring.MemberOf(call.Arg(1), route.Member)
		if call.Arg(1).Is(syntax.Literal) {
			handler = g.handler(wiring.String(call.Arg(1).Text + "@" + route.Member))
		}
		rest := strings.Replace(route.Path, "{id}", "{"+wiring.Singular(path.Base(parts[len(parts)-1]))+"}", 1)
		whole := path.Join("/", g.prefix, path.Join(parts...), rest)
		routeName := g.name + path.Base(name) + "." + route.Member
		routes = append(routes, wiring.SpellRoute(at, strings.Fields(route.Method), whole, routeName, handler))
	}
	return routes
}
