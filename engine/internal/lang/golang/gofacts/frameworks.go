package gofacts

import (
	"go/types"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks: []wiring.Framework{netHTTP, serveMux, gorilla, ginAndEcho, gin, echo, chi, fiber, clients},
	Lookup:     lazy.Regexp(`MethodByName`),
	PlainCalls: strings.Fields(`BinarySearchFunc CompactFunc ContainsFunc DeleteFunc Do EqualFunc FieldsFunc IndexFunc Map
		MaxFunc MinFunc ReplaceAllStringFunc Slice SliceStable SortFunc SortStableFunc SortedFunc TrimFunc TrimLeftFunc
		TrimRightFunc Walk WalkDir len`),
}

// isWeb reports whether a type is named as routers and handlers are.
func isWeb(named *types.Named) bool {
	for _, ending := range []string{"App", "Mux", "Router", "Route", "Routes", "Engine", "Echo", "Group", "Handler"} {
		if strings.HasSuffix(named.Obj().Name(), ending) {
			return true
		}
	}
	return false
}

var netHTTP = wiring.Framework{Name: "net/http", Matching: wiring.Braced, Rules: []wiring.Rule{
	{Names: "NewServeMux", Does: wiring.NewRouter},
	{Names: "http.HandleFunc http.Handle", Does: wiring.Handle, Sure: true, Subtree: true, Path: "0", Handler: "1"},
	{Names: "Handle", Does: wiring.Attach, Children: "1", Unless: "2"},
	{Names: "StripPrefix", Does: wiring.NewRouter, Path: "0", Children: "1", Unwraps: true},
	{Names: "StripPrefix", Does: wiring.Handle, Fresh: true, Path: "0", Handler: "1", Unwraps: true, Amend: forSubtree},
	{Names: "http.HandlerFunc", Does: wiring.Pass, Children: "0"},
}}

// forSubtree gives a handler all that is below a call's path.
func forSubtree(call, _ *syntax.Expr) *syntax.Expr {
	if len(call.Args) != 2 {
		return nil
	}
	below := &syntax.Expr{Form: syntax.Concat, Args: []*syntax.Expr{call.Arg(0), wiring.String("/{...}")}}
	return wiring.With(call, below, call.Arg(1))
}

var serveMux = wiring.Framework{Rival: "gorilla/mux", Matching: wiring.Braced, Rules: []wiring.Rule{
	{Names: "HandleFunc Handle", Does: wiring.Handle, Subtree: true, Path: "0", Handler: "1", Unless: "2"},
}}

const matchers = "Headers HeadersRegexp Host MatcherFunc Queries Schemes"

// In gorilla's chains, the calls that say what a route matches may come in any order.
var gorilla = wiring.Framework{
	Name: "gorilla/mux", Needs: []string{"gorilla/mux"}, Matching: wiring.InOrder | wiring.Braced,
	Rules: []wiring.Rule{
		{Names: "NewRouter", Does: wiring.NewRouter},
		{
			Names: "HandleFunc Handle", Does: wiring.Handle, Path: "0", Handler: "1", Methods: ".Methods", Name: ".Name",
			Choosy: matchers, Amend: offRouter,
		},
		{
			Names: "HandlerFunc Handler", Does: wiring.Handle, Path: "1", Handler: "0", Methods: ".Methods", Name: ".Name",
			Choosy: matchers, Amend: afterPrefix,
		},
		{Names: "Path PathPrefix", Does: wiring.Group, Path: "0"},
		{Names: "Subrouter", Does: wiring.Group, Sure: true, Methods: ".Methods", Choosy: matchers},
		{
			Names: matchers + " Methods Name NewRoute StrictSlash SkipClean UseEncodedPath",
			Does:  wiring.Pass,
		},
	},
}

// offRouter leaves the functions of net/http to its own rules.
func offRouter(call, _ *syntax.Expr) *syntax.Expr {
	if call.Of.Of.Callee() == "http" {
		return nil
	}
	return call
}

// prefixCall returns the call of PathPrefix that a chain has before a call, or nil.
func prefixCall(call *syntax.Expr) *syntax.Expr {
	for call = call.Of.Of; call.Is(syntax.Call) && call.Callee() != "Subrouter"; call = call.Of.Of {
		if call.Callee() == "PathPrefix" {
			return call
		}
	}
	return nil
}

// afterPrefix gives a handler all that is below the prefix in its chain.
func afterPrefix(call, _ *syntax.Expr) *syntax.Expr {
	if len(call.Args) == 1 && prefixCall(call) != nil {
		return wiring.With(call, call.Arg(0), wiring.String("{...}"))
	}
	return offRouter(call, nil)
}

var ginAndEcho = wiring.Framework{Name: "gin and echo", Rules: []wiring.Rule{
	{Names: "gin.New gin.Default echo.New", Does: wiring.NewRouter},
	{Names: "Group", Does: wiring.Group, Path: "0", Guards: "1..", Handler: "0"},
	{Names: "Use", Does: wiring.Use, Guards: "0..", Ordered: true},
}}

const verbs = "GET POST PUT PATCH DELETE HEAD OPTIONS Any"

var gin = wiring.Framework{Name: "gin", Rival: "labstack/echo", Rules: []wiring.Rule{
	{Names: verbs, Does: wiring.Handle, Path: "0", Handler: "last", Guards: "1..-1"},
	{Names: "Handle Match", Does: wiring.Handle, Methods: "0", Path: "1", Handler: "2.."},
}}

var echo = wiring.Framework{Name: "echo", Needs: []string{"labstack/echo"}, Rules: []wiring.Rule{
	{Names: verbs, Does: wiring.Handle, Path: "0", Handler: "1", Guards: "2.."},
	{Names: "Host", Does: wiring.Group, Guards: "1.."},
	{Names: "Pre", Does: wiring.Use, Guards: "0.."},
	{Names: "Add Match", Does: wiring.Handle, Methods: "0", Path: "1", Handler: "2", Guards: "3.."},
}}

var chi = wiring.Framework{Name: "chi", Needs: []string{"chi"}, Rules: []wiring.Rule{
	{Names: "NewRouter NewMux", Does: wiring.NewRouter},
	{Names: "Get Post Put Patch Delete Head Options", Does: wiring.Handle, Path: "0", Handler: "1"},
	{Names: "Method MethodFunc", Does: wiring.Handle, Methods: "0", Path: "1", Handler: "2"},
	{Names: "Route", Does: wiring.Group, Path: "0", Handler: "1"},
	{Names: "With", Does: wiring.Group, Guards: "0.."},
	{Names: "Mount", Does: wiring.Attach, Path: "0", Children: "1", Amend: unlessStripped},
}}

// unlessStripped leaves out the path of a mount whose router has that from StripPrefix.
func unlessStripped(call, _ *syntax.Expr) *syntax.Expr {
	if call.Arg(1).Callee() == "StripPrefix" {
		return wiring.With(call, wiring.String(""), call.Arg(1))
	}
	return call
}

var fiber = wiring.Framework{Name: "Fiber", Needs: []string{"gofiber"}, Matching: wiring.AnyCase, Rules: []wiring.Rule{
	{Names: "fiber.New", Does: wiring.NewRouter},
	{
		Names: "Get Post Put Patch Delete Head Options All", Does: wiring.Handle, Path: "0", Handler: "last",
		Guards: "1..-1",
	},
	{Names: "Route", Does: wiring.Group, Path: "0", Handler: "1"},
	{Names: "Mount", Does: wiring.Attach, Path: "0", Children: "1"},
}}

var clients = wiring.Framework{Rules: []wiring.Rule{
	{Names: "Get Head Post PostForm", Does: wiring.Send, Path: "0"},
	{Names: "NewRequest", Does: wiring.Send, Sure: true, Methods: "0", Path: "1"},
	{Names: "NewRequestWithContext", Does: wiring.Send, Sure: true, Methods: "1", Path: "2"},
}}
