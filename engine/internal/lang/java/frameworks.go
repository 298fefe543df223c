package java

import (
	"cmp"
	"slices"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks:  []wiring.Framework{wiring.Spring, functional},
	Lookup:      lazy.Regexp(`get(?:Declared)?Method\(|forName\(`),
	OtherLookup: lazy.Regexp(`get(?:Declared)?Method(?:s\(|\(\w)`),
	Receivers:   []string{"this"},
	PlainBases:  jvm.PlainBases,
	Invokers:    []string{"accept", "apply", "call", "get", "run", "test"},
}

// functional holds the routes that Spring makes of functions.
var functional = wiring.Framework{
	Needs: []string{"RouterFunction"}, Matching: wiring.InOrder | wiring.Braced,
	Rules: []wiring.Rule{
		{Names: "route", Does: wiring.NewRouter, Unless: "0"},
		{Names: "GET POST PUT PATCH DELETE HEAD OPTIONS", Does: wiring.Handle, Path: "0", Handler: "last"},
		{Names: "path nest andNest", Does: wiring.NewRouter, Path: "0", Children: "1", Amend: nesting(false)},
		{Names: "path nest", Does: wiring.Group, GivesReceiver: true, Path: "0", Handler: "1", Amend: nesting(true)},
		{
			Names: "route andRoute", Does: wiring.Handle, Fresh: true, Path: "0", Methods: "1", Handler: "2",
			Amend: byPredicate,
		},
		{Names: "and andOther andNest build", Does: wiring.Pass},
		{Names: "and andOther", Does: wiring.Pass, Children: "0"},
		{Names: "add", Does: wiring.Attach, Children: "0"},
		{Names: "filter before after onError", Does: wiring.Use, Guards: "last"},
	},
}

// predicateIn returns the call that gives a predicate its path, or nil.
func predicateIn(e *syntax.Expr) *syntax.Expr {
	for ; e.Is(syntax.Call); e = e.Of.Of {
		if e.Callee() == "path" || slices.Contains(wiring.Verbs, e.Callee()) {
			return e
		}
	}
	return nil
}

// byPredicate spells out the path and the method of a predicate.
func byPredicate(call, _ *syntax.Expr) *syntax.Expr {
	predicate := predicateIn(call.Arg(0))
	if len(call.Args) != 2 || predicate.Arg(0) == nil {
		return nil
	}
	return wiring.With(call, predicate.Arg(0), wiring.String(predicate.Callee()), call.Arg(1))
}

// nesting picks the calls that nest what a function builds, or else those that nest routes, and spells out their
// prefix.
func nesting(takesFunction bool) func(call, _ *syntax.Expr) *syntax.Expr {
	return func(call, _ *syntax.Expr) *syntax.Expr {
		switch {
		case len(call.Args) != 2 || call.Arg(1).Is(syntax.Function) != takesFunction:
			return nil
		case call.Callee() == "path":
			return call
		}
		return wiring.With(call, cmp.Or(predicateIn(call.Arg(0)).Arg(0), wiring.String("")), call.Arg(1))
	}
}
