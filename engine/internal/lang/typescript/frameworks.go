package typescript

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks: []wiring.Framework{
		routers, express, hono, honoApps, honoOpenAPI, fastify, nest, nitro, clients, xhr,
	},
	Lookup:      lazy.Regexp(`\]\(|\]\?\.\(|this\[|Reflect\.get`),
	OwnLookup:   lazy.Regexp(`this\[[a-z_][\w.]*(?:\(\))?\](?:\?\.)?\(`),
	OtherLookup: lazy.Regexp(`\[[a-z_][\w.]*(?:\[\w+\]|\(\))?\](?:\?\.)?\(`),
	Receivers:   []string{"this"},
	PlainBases:  strings.Fields("Array Controller Error Injectable Map Object Omit Partial Pick Record Set TypeError"),
	PlainCalls: strings.Fields(`assign call apply catch finally findIndex flatMap forwardRef freeze from has includes indexOf isArray
		keys log memo replace sort stringify then toSorted useCallback useMemo
		Array Boolean Date Map Number Set String WeakMap WeakRef WeakSet`),
	Exports:    []string{"module.exports", syntax.Default},
	FileRoutes: fileRoutes,
}

const verbs = "get post put patch delete head options"

// routers holds what Express, Fastify, Hono and Koa's router share.
var routers = wiring.Framework{Matching: wiring.Onward, Rules: []wiring.Rule{
	{Names: verbs + " all", Does: wiring.Handle, Path: "0", Handler: "last", Guards: "0..-1", Amend: plainRoute},
	{Names: wiring.Computed, Does: wiring.Handle, Path: "0", Handler: "last", Guards: "1..-1", Amend: withPath},
	{Names: "use", Does: wiring.Use, Path: "0", Guards: "0..", Ordered: true, Amend: handlingErrors(false)},
	{Names: "use", Does: wiring.Use, Path: "0", Guards: "0..", Amend: handlingErrors(true)},
	{Names: "use", Does: wiring.Attach, Path: "0", Children: "1..|0", Amend: plainPrefix},
	{Names: "param", Does: wiring.Use, Guards: "1", Amend: forParameter},
	{Names: "onError setErrorHandler", Does: wiring.Use, Guards: "0"},
	{Names: "listen callback routes withTypeProvider", Does: wiring.Pass},
	{Names: "createServer", Does: wiring.Pass, Children: "0"},
}}

// plainRoute spells out a path that is a regular expression or has optional parts in braces, and
// moves the handler of get(path, {handler}) to the end.
func plainRoute(call, _ *syntax.Expr) *syntax.Expr {
	args := plainPaths(call.Args, false)
	if path := chainedPath(call); path != nil {
		args = slices.Insert(args, 0, path)
	}
	if handler := wiring.Option(call, "handler"); handler != nil {
		args = append(args, handler)
	}
	return wiring.With(call, args...)
}

func plainPrefix(call, _ *syntax.Expr) *syntax.Expr {
	return wiring.With(call, plainPaths(call.Args, true)...)
}

// plainPaths returns a copy of some arguments, with the paths that the first stands for.
func plainPaths(args []*syntax.Expr, isPrefix bool) []*syntax.Expr {
	args = slices.Clone(args)
	switch {
	case len(args) == 0:
	case args[0].Is(syntax.Other) && args[0].Text != "":
		args[0] = wiring.Strings(urlpath.Expand("^"+strings.TrimPrefix(args[0].Text, "^"), isPrefix)...)
	case args[0].Is(syntax.Literal) && optionalPart().MatchString(args[0].Text):
		args[0] = wiring.Strings(urlpath.Optional(args[0].Text, '{', '}')...)
	}
	return args
}

// chainedPath returns the path that a route with none has from the one before it in its chain, or nil.
func chainedPath(call *syntax.Expr) *syntax.Expr {
	for hasNone := len(call.Args) == 1 || call.Arg(0).Is(syntax.Function, syntax.Call); hasNone; {
		if call = call.Of.Of; !call.Is(syntax.Call) || !sketch.Lists(verbs, call.Callee()) {
			return nil
		}
		if len(call.Args) > 1 && strings.HasPrefix(call.Arg(0).Spelling(), "/") {
			return call.Arg(0)
		}
	}
	return nil
}

// withPath picks the calls that are given a path and more.
func withPath(call, _ *syntax.Expr) *syntax.Expr {
	path := call.Arg(0)
	if len(call.Args) < 2 || !strings.HasPrefix(path.Spelling(), "/") || !call.Of.Of.Is(syntax.Name, syntax.Select) ||
		!routerName().MatchString(call.Of.Of.Text) {
		return nil
	}
	return call
}

var routerName = lazy.Regexp(`(?i)(?:app|router|server|fastify)$`)

// optionalPart tells Express's braces from those around the pattern of one of Hono's parameters.
var optionalPart = lazy.Regexp(`\{[/:*]|\{\.:`)

// handlingErrors picks the middleware that takes errors, or the rest. The former runs for the routes before it.
func handlingErrors(wanted bool) func(call, _ *syntax.Expr) *syntax.Expr {
	const withError = 4
	return func(call, _ *syntax.Expr) *syntax.Expr {
		last := call.Arg(len(call.Args) - 1)
		takesError := last.Is(syntax.Function) && len(last.Params) == withError ||
			strings.Contains(strings.ToLower(last.Callee()), "err")
		if takesError != wanted {
			return nil
		}
		return call
	}
}

// forParameter limits a callback to the routes that have its parameter.
func forParameter(call, _ *syntax.Expr) *syntax.Expr {
	names := wiring.Strings()
	for _, name := range call.Arg(0).Words() {
		names.Args = append(names.Args, wiring.String("{"+name+"}"))
	}
	return wiring.With(call, append(slices.Clip(call.Args), wiring.Keyed("<for>", names))...)
}

var express = wiring.Framework{
	Name: "Express", Needs: []string{"express", "koa"}, Matching: wiring.InOrder | wiring.AnyCase,
	Rules: []wiring.Rule{
		{Names: "express Koa", Does: wiring.NewRouter, Role: wiring.Application},
		{Names: "Router", Does: wiring.NewRouter, Role: wiring.Section, Path: "prefix"},
		{Names: "route", Does: wiring.Group, Path: "0", Unless: "1", Amend: plainRoute},
	},
}

var hono = wiring.Framework{Name: "Hono", Rules: []wiring.Rule{
	{Names: "basePath", Does: wiring.Group, Path: "0", Amend: onNewApp(false)},
	{Names: "openapi", Does: wiring.Attach, Children: "0"},
	{Names: "openapi", Does: wiring.Handle, Into: "0", Handler: "1"},
	{Names: "createHandlers createMiddleware", Does: wiring.Pass, Children: "0.."},
	{Names: "route", Does: wiring.Attach, Path: "0", Children: "1"},
	{
		Names: "on", Does: wiring.Handle, Methods: "0", Path: "1", Handler: "last", Guards: "2..-1",
		Amend: withPathAndHandler,
	},
	{Names: "request", Does: wiring.Send, App: "receiver", Path: "0", Methods: "method", Method: "GET"},
}}

var honoApps = wiring.Framework{Matching: wiring.InOrder | wiring.Onward, Rules: []wiring.Rule{
	{Names: "Hono OpenAPIHono", Does: wiring.NewRouter},
	{Names: "basePath", Does: wiring.NewRouter, Path: "0", Amend: onNewApp(true)},
}}

var honoOpenAPI = wiring.Framework{Needs: []string{"zod-openapi"}, Rules: []wiring.Rule{
	{Names: "createRoute", Does: wiring.NewRouter, Path: "path", Methods: "method", Guards: "middleware"},
}}

// onNewApp picks the calls on an application that has just been made, and so has no routes of its own, or the rest.
func onNewApp(wanted bool) func(call, _ *syntax.Expr) *syntax.Expr {
	return func(call, _ *syntax.Expr) *syntax.Expr {
		if (call.Of.Of.Is(syntax.Call) && strings.HasSuffix(call.Of.Of.Callee(), "Hono")) != wanted {
			return nil
		}
		return call
	}
}

// withPathAndHandler tells a route from a listener, which has no path.
func withPathAndHandler(call, _ *syntax.Expr) *syntax.Expr {
	if len(call.Args) < 3 {
		return nil
	}
	return call
}

var fastify = wiring.Framework{Name: "Fastify", Rules: []wiring.Rule{
	{Names: "fastify Fastify", Does: wiring.NewRouter, Role: wiring.Application},
	{Names: "register", Does: wiring.Group, Handler: "0", Path: "prefix", Amend: autoloaded},
	{Names: "fp fastifyPlugin", Does: wiring.Pass, Children: "0", Amend: encapsulating(true)},
	{Names: "fp fastifyPlugin", Does: wiring.Unscope, Children: "0", Amend: encapsulating(false)},
	{
		Names: "route", Does: wiring.Handle, Path: "url|path", Methods: "method", Handler: "handler",
		Guards: "onRequest preParsing preValidation preHandler preSerialization onSend onResponse onError errorHandler",
	},
	{Names: "addHook", Does: wiring.Use, Guards: "1"},
	{Names: "inject", Does: wiring.Send, App: "receiver", Path: "url|0", Methods: "method", Method: "GET"},
}}

// encapsulating picks the calls of fastify-plugin that leave a plug-in its own scope, or the rest.
func encapsulating(wanted bool) func(call, _ *syntax.Expr) *syntax.Expr {
	return func(call, _ *syntax.Expr) *syntax.Expr {
		if option := wiring.Option(call, "encapsulate"); (option != nil && !wiring.IsFalse(option)) != wanted {
			return nil
		}
		return call
	}
}

// autoloaded names the folder whose files @fastify/autoload registers.
func autoloaded(call, _ *syntax.Expr) *syntax.Expr {
	words := wiring.Option(call, "dir").Words()
	if !strings.EqualFold(call.Arg(0).Callee(), "autoload") &&
		!strings.HasSuffix(call.Arg(0).Callee(), "Autoload") || len(words) == 0 {
		return call
	}
	prefix := cmp.Or(wiring.Option(wiring.Option(call, "options"), "prefix"), wiring.String(""))
	return wiring.With(call, wiring.Keyword("<folder>", strings.Join(words, "/")), wiring.Keyed("prefix", prefix))
}

var nitro = wiring.Framework{Name: "Nuxt", Rules: []wiring.Rule{
	{
		Names: "defineEventHandler defineCachedEventHandler eventHandler cachedEventHandler", Does: wiring.Pass,
		Children: "0",
	},
}}

// clients holds fetch, axios, supertest and the clients that are generated from OpenAPI.
var clients = wiring.Framework{Rules: []wiring.Rule{
	{
		Names: "fetch $fetch useFetch useLazyFetch ofetch axios ky got", Does: wiring.Send, Sure: true, Path: "url|0",
		Methods: "method", Method: "GET", Amend: computedURL,
	},
	{
		Names: "api apiClient axiosInstance client http httpClient instance service $api", Does: wiring.Send,
		IsClient: true, Path: "url|0", Methods: "method", Method: "GET",
	},
	{
		Names: "useSWR useSWRImmutable EventSource", Does: wiring.Send, Sure: true, Path: "0", Method: "GET",
		Amend: computedURL,
	},
	{Names: "sendBeacon", Does: wiring.Send, Sure: true, Path: "0", Method: "POST"},
	{Names: "cy.request", Does: wiring.Send, Sure: true, Path: "1", Methods: "0", Amend: withMethodFirst},
	{
		Names: "request __request ajax", Does: wiring.Send, Path: "url|path", Methods: "method|type", Method: "GET",
		Amend: offCypress,
	},
	{Names: verbs + " GET POST PUT PATCH DELETE", Does: wiring.Send, Path: "url|0", Amend: lessBody},
	{
		Names: "axios.create ky.create ky.extend $fetch.create ofetch.create createClient", Does: wiring.NewClient,
		Path: "baseURL|baseUrl|prefixUrl",
	},
	{Names: "request supertest agent", Does: wiring.NewClient, App: "0", Unless: "url"},
}}

var xhr = wiring.Framework{Needs: []string{"XMLHttpRequest"}, Rules: []wiring.Rule{
	{Names: "open", Does: wiring.Send, Sure: true, Methods: "0", Path: "1", Amend: offWindow},
}}

func offWindow(call, _ *syntax.Expr) *syntax.Expr {
	if receiver := call.Of.Of.Callee(); receiver == "" || receiver == "window" {
		return nil
	}
	return call
}

// computedURL puts what a function returns in the place of that function. If it does more, the URL is unknown.
func computedURL(call, _ *syntax.Expr) *syntax.Expr {
	function := call.Arg(0)
	if !function.Is(syntax.Function) {
		return call
	}
	if result := function.Arg(0); len(function.Args) == 1 && result.Is(syntax.Return) && result.Arg(0) != nil {
		return wiring.With(call, slices.Concat(result.Args[:1], call.Args[1:])...)
	}
	return wiring.Anywhere(call, nil)
}

// lessBody leaves out the data that follows a request's URL, if that has a key "url" of its own.
func lessBody(call, _ *syntax.Expr) *syntax.Expr {
	if !call.Arg(0).Is(syntax.List) && wiring.Option(call, "url") != nil {
		return wiring.With(call, call.Arg(0))
	}
	return call
}

// withMethodFirst gives each form of Cypress's request its method before its URL.
func withMethodFirst(call, _ *syntax.Expr) *syntax.Expr {
	first := call.Arg(0)
	if first.Is(syntax.List) {
		method := cmp.Or(wiring.Option(first, "method"), wiring.String("GET"))
		return wiring.With(call, method, cmp.Or(wiring.Option(first, "url"), first))
	}
	if slices.Contains(wiring.Verbs, first.Spelling()) {
		return call
	}
	return wiring.With(call, append([]*syntax.Expr{wiring.String("GET")}, call.Args...)...)
}

func offCypress(call, _ *syntax.Expr) *syntax.Expr {
	if call.Of.Of.Callee() == "cy" {
		return nil
	}
	return call
}
