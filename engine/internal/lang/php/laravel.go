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
	Name: "Laravel", Matching: wiring.InOrder,
	Hooks: strings.Fields(`authorize rules messages attributes after withValidator prepareForValidation passedValidation
		failedValidation failedAuthorization validationData`), // those of a form request
	Rules: []wiring.Rule{
		{Names: "route to_route", Does: wiring.Reverse, Name: "0"},
		{Names: "get post put patch delete options head", Does: wiring.Send, Path: "0", Amend: onTest},
		{
			Names: "getJson postJson putJson patchJson deleteJson", Does: wiring.Send, Sure: true, Path: "0",
			Amend: wiring.Rooted(0),
		},
		{Names: "call json", Does: wiring.Send, Methods: "0", Path: "1", Amend: onTest},
		{Names: "$this.middleware", Does: wiring.Use, Sure: true, Guards: "0..", Amend: ofController},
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
