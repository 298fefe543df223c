package php

// This file holds Laravel's rules, but for those of its routes.

import (
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks:  []wiring.Framework{wiring.Spelled(laravel), kernel},
	Lookup:      lazy.Regexp(`(?:->|::)[${]|call_user_func|method_exists|\$\w+\(`),
	OwnLookup:   lazy.Regexp(`(?:\$this->|static::|self::)\{?\$\w+\}?\(`),
	OtherLookup: lazy.Regexp(`(?:->|::)\{?\$\w+\}?\(|call_user_func\w*\(\[\$\w+, *\$`),
	Receivers:   []string{"$this"},
	PlainBases:  []string{"Exception", "InvalidArgumentException", "LogicException", "RuntimeException"},
}

var laravel = wiring.Framework{
	Name: "Laravel", Matching: wiring.InOrder | wiring.Braced,
	Hooks: strings.Fields(`authorize rules messages attributes after withValidator prepareForValidation passedValidation
		failedValidation failedAuthorization validationData`), // those of a form request
	Rules: []wiring.Rule{
		{
			Names: "route to_route signedRoute temporarySignedRoute redirectToRoute", Does: wiring.Reverse,
			Name: "0|name",
		},
		{Names: "followingRedirects followRedirects", Does: wiring.Send, Sure: true, Path: "0", Amend: wiring.Anywhere},
		{Names: "get post put patch delete options head", Does: wiring.Send, Path: "0", Amend: onTest},
		{
			Names: "getJson postJson putJson patchJson deleteJson optionsJson", Does: wiring.Send, Sure: true,
			Path: "0", Amend: wiring.Rooted(0),
		},
		{Names: "call json", Does: wiring.Send, Methods: "0", Path: "1", Amend: onTest},
		{Names: "$this.middleware", Does: wiring.Use, Sure: true, Guards: "0..", Amend: ofController},
		{Names: listedMiddleware, Does: wiring.Use, Sure: true, Guards: "0.."},
	},
}

// kernel holds what names middleware, and what runs it for all routes.
var kernel = wiring.Framework{Needs: []string{`Http\Kernel`, "withMiddleware"}, Rules: []wiring.Rule{
	{
		Names: "$middlewareAliases $routeMiddleware $middlewareGroups $middleware.alias", Does: wiring.Alias,
		Children: "0",
	},
	{Names: "$middleware", Does: wiring.Define, Guards: "value"},
	{Names: "$middleware.append $middleware.prepend $middleware.use", Does: wiring.Use, Guards: "0", Under: "Laravel"},
	{Names: "$middleware.web $middleware.api", Does: wiring.Alias, Children: "0", Amend: asGroup},
	{
		Names: "$middleware.appendToGroup $middleware.prependToGroup $middleware.group", Does: wiring.Alias,
		Children: "0", Amend: asGroup,
	},
}}

// asGroup spells a call that adds middleware to a group as a list of aliases.
func asGroup(call, _ *syntax.Expr) *syntax.Expr {
	name := call.Callee()
	if call.Arg(0).Is(syntax.Literal) {
		name = call.Arg(0).Text
	}
	all := &syntax.Expr{Form: syntax.List, Args: call.Args}
	return wiring.With(call, &syntax.Expr{Form: syntax.List, Args: []*syntax.Expr{wiring.Keyed(name, all)}})
}

func ofController(call, _ *syntax.Expr) *syntax.Expr {
	return wiring.With(call, middleware(call.Span, call.Args)...)
}

// listedMiddleware is the name of the call that stands for what a controller lists. No code can spell it.
const listedMiddleware = "<middleware>"

// spellMiddleware spells out the middleware that controllers list in a method of that name, or in attributes.
func spellMiddleware(program *syntax.Expr) {
	for _, class := range program.Parts() {
		if !class.Is(syntax.Class) {
			continue
		}
		calls := listings(class.Decorators)
		for _, method := range class.Args {
			only := wiring.Keyword("<for>", method.Text)
			for _, call := range listings(method.Decorators) {
				calls = append(calls, wiring.With(call, append(call.Args, only)...))
			}
			if method.Is(syntax.Function) && method.Text == "middleware" &&
				strings.HasSuffix(class.Text, "Controller") {
				for _, item := range method.Arg(len(method.Args) - 1).Arg(0).Parts() {
					calls = append(calls, listing(item))
				}
			}
		}
		class.Args = append(class.Args, calls...)
	}
}

func listings(attributes []*syntax.Expr) (calls []*syntax.Expr) {
	for _, attribute := range attributes {
		if attribute.Callee() == "Middleware" {
			calls = append(calls, listing(attribute))
		}
	}
	return calls
}

// listing returns the call for one piece of middleware, which may be described with the actions that it is for.
func listing(item *syntax.Expr) *syntax.Expr {
	if item.Callee() != "Middleware" || len(item.Args) == 0 {
		return wiring.NewCall(listedMiddleware, item.Span, middleware(item.Span, []*syntax.Expr{item})...)
	}
	limits := []*syntax.Expr{
		wiring.Keyed("<for>", wiring.Strings(wiring.Option(item, "only").Words()...)),
		wiring.Keyed("<except>", wiring.Strings(wiring.Option(item, "except").Words()...)),
	}
	return wiring.NewCall(listedMiddleware, item.Span, append(middleware(item.Span, item.Args[:1]), limits...)...)
}

// middleware returns the classes, closures and aliases that some arguments list. An alias may have parameters after a
// colon.
func middleware(at syntax.Span, args []*syntax.Expr) (guards []*syntax.Expr) {
	for _, arg := range args {
		switch {
		case arg.Is(syntax.List):
			guards = append(guards, middleware(at, arg.Args)...)
		case arg.Is(syntax.Literal):
			alias, _, _ := strings.Cut(arg.Text, ":")
			guards = append(guards, wiring.Aliased(at, alias))
		default:
			guards = append(guards, arg)
		}
	}
	return guards
}

// onTest lets a chain that starts with $this count as a client, as $this->actingAs($user) does.
func onTest(call, _ *syntax.Expr) *syntax.Expr {
	start := call.Of.Of
	for start.Is(syntax.Call) {
		start = start.Of.Of
	}
	if start.Callee() != "$this" {
		return call
	}
	amended := *wiring.Rooted(0)(call, nil)
	if call.Callee() == "call" || call.Callee() == "json" {
		amended = *wiring.Rooted(1)(call, nil)
	}
	amended.Of = &syntax.Expr{Form: syntax.Name, Span: call.Of.Span, Text: call.Of.Text, At: call.Of.At}
	return &amended
}
