package typescript

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

var conventions = &wiring.Conventions{
	Frameworks:  []wiring.Framework{routers, express, hono, fastify, nest, clients},
	Lookup:      lang.Pattern(`\]\(|\]\?\.\(|this\[|Reflect\.get`),
	OwnLookup:   lang.Pattern(`this\[[a-z_][\w.]*\](?:\?\.)?\(`),
	OtherLookup: lang.Pattern(`\[[a-z_][\w.]*(?:\[\w+\])?\](?:\?\.)?\(`),
	Receivers:   []string{"this"},
	PlainBases:  strings.Fields("Array Controller Error Injectable Map Object Omit Partial Pick Record Set TypeError"),
	PlainCalls: strings.Fields(`assign call apply catch finally findIndex flatMap forwardRef freeze from has includes indexOf isArray
		keys log memo replace sort stringify then toSorted useCallback useMemo`),
	Exports:    []string{"module.exports", syntax.Default},
	FileRoutes: nextRoutes,
}

const verbs = "get post put patch delete head options"

// routers holds what Express, Fastify, Hono and Koa's router share.
var routers = wiring.Framework{Rules: []wiring.Rule{
	{Names: verbs + " all", Does: wiring.Handle, Path: "0", Handler: "last", Guards: "0..-1", Amend: handlerInOptions},
	{Names: "use", Does: wiring.Use, Path: "0", Guards: "0..", Ordered: true},
	{Names: "use", Does: wiring.Attach, Path: "0", Children: "last"},
	{Names: "listen callback routes", Does: wiring.Pass},
	{Names: "createServer", Does: wiring.Pass, Children: "0"},
}}

// handlerInOptions moves the handler of get(path, {handler}) to the end.
func handlerInOptions(call, _ *syntax.Expr) *syntax.Expr {
	for _, pair := range call.Arg(1).Parts() {
		if pair.Text == "handler" && pair.Is(syntax.Pair) {
			amended := *call
			amended.Args = append(slices.Clip(call.Args), pair.Arg(0))
			return &amended
		}
	}
	return call
}

var express = wiring.Framework{Name: "Express", Needs: []string{"express", "koa"}, Rules: []wiring.Rule{
	{Names: "express Router Koa", Does: wiring.NewRouter, Path: "prefix"},
	{Names: "route", Does: wiring.Group, Path: "0", Unless: "1"},
}}

var hono = wiring.Framework{Name: "Hono", Rules: []wiring.Rule{
	{Names: "Hono OpenAPIHono", Does: wiring.NewRouter},
	{Names: "basePath", Does: wiring.Group, Path: "0"},
	{Names: "route", Does: wiring.Attach, Path: "0", Children: "1"},
	{Names: "on", Does: wiring.Handle, Methods: "0", Path: "1", Handler: "last", Guards: "2..-1", Amend: withPathAndHandler},
	{Names: "request", Does: wiring.Send, App: "receiver", Path: "0", Methods: "method", Method: "GET"},
}}

// withPathAndHandler tells a route from a listener, which has no path.
func withPathAndHandler(call, _ *syntax.Expr) *syntax.Expr {
	if len(call.Args) < 3 {
		return nil
	}
	return call
}

var fastify = wiring.Framework{Name: "Fastify", Rules: []wiring.Rule{
	{Names: "fastify Fastify", Does: wiring.NewRouter},
	{Names: "register", Does: wiring.Group, Handler: "0", Path: "prefix"},
	{Names: "fp fastifyPlugin", Does: wiring.Pass, Children: "0"},
	{Names: "route", Does: wiring.Handle, Path: "url|path", Methods: "method", Handler: "handler", Guards: "preHandler|onRequest|preValidation"},
	{Names: "addHook", Does: wiring.Use, Guards: "1"},
	{Names: "inject", Does: wiring.Send, App: "receiver", Path: "url|0", Methods: "method", Method: "GET"},
}}

var nest = wiring.Framework{Name: "NestJS", Needs: []string{"@nestjs"}, Rules: []wiring.Rule{
	{Names: "Controller", Does: wiring.NewRouter, Decorates: true, Path: "path|0", Under: "NestJS"},
	{Names: "setGlobalPrefix", Does: wiring.NewRouter, Path: "0", Under: "NestJS"},
	{Names: "useGlobalGuards useGlobalInterceptors useGlobalPipes useGlobalFilters", Does: wiring.NewRouter, Guards: "0..", Under: "NestJS"},
	{Names: "Get Post Put Patch Delete Head Options All", Does: wiring.Handle, Decorates: true, Sure: true, Path: "0"},
	{Names: "UseGuards UseInterceptors UsePipes UseFilters", Does: wiring.Use, Decorates: true, Guards: "0.."},
}}

// clients holds fetch, axios, supertest and the clients that are generated from OpenAPI.
var clients = wiring.Framework{Rules: []wiring.Rule{
	{Names: "fetch $fetch useFetch ofetch axios ky got", Does: wiring.Send, Sure: true, Path: "url|0", Methods: "method", Method: "GET"},
	{Names: "useSWR EventSource", Does: wiring.Send, Sure: true, Path: "0", Method: "GET"},
	{Names: "request __request ajax", Does: wiring.Send, Path: "url|path", Methods: "method|type", Method: "GET"},
	{Names: verbs + " GET POST PUT PATCH DELETE", Does: wiring.Send, Path: "0", Unless: "url"},
	{Names: verbs, Does: wiring.Send, Path: "url"},
	{Names: "axios.create ky.create ky.extend createClient", Does: wiring.NewClient, Path: "baseURL|baseUrl|prefixUrl"},
	{Names: "request supertest agent", Does: wiring.NewClient, App: "0", Unless: "url"},
}}

// nextRoutes returns the routes that Next.js makes of a file: one for each method that a
// route.ts exports, or one for the default export of a file under pages/api. It also
// finds the middleware.
func nextRoutes(file *index.File) (routes []wiring.FileRoute) {
	stem := "/" + strings.TrimSuffix(file.Path, path.Ext(file.Path))
	_, folder, inApp := strings.Cut(stem, "/app/")
	_, page, inPages := strings.Cut(stem, "/pages/api/")
	for i, symbol := range file.Symbols {
		isMiddleware := path.Base(stem) == "middleware" && symbol.Name == "middleware"
		isDefault := symbol.Name == syntax.Default || strings.HasPrefix(symbol.Signature, "export default")
		switch {
		case symbol.Flags&index.Public == 0:
		case isMiddleware && strings.Contains(symbol.Signature, "NextRequest"):
			routes = append(routes, wiring.FileRoute{Symbol: i, IsGuard: true})
		case inApp && path.Base(folder) == "route" && slices.Contains(wiring.Verbs, symbol.Name):
			parts := slices.DeleteFunc(strings.Split(path.Dir(folder), "/"), func(name string) bool {
				return strings.ContainsAny(name[:1], "(@.")
			})
			routes = append(routes, wiring.FileRoute{
				Method: symbol.Name,
				Path:   "/" + strings.Join(parts, "/"),
				Symbol: i,
			})
		case inPages && len(routes) == 0 && (isDefault || symbol.Name == "handler"):
			routes = append(routes, wiring.FileRoute{Path: strings.TrimSuffix("/api/"+page, "/index"), Symbol: i})
		}
	}
	return routes
}
