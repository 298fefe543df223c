package typescript

// This file reads the routes of NestJS. A path is the global prefix, the version, the module's path,
// the controller's and the method's, in that order.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

const (
	nestApp       = "NestJS"
	nestVersioned = nestApp + "/versioned"
	nestVersion   = "[version]"
	nestMark      = "[mark]" // that stands before one
)

var nest = wiring.Framework{
	Name: "NestJS", Needs: []string{"@nestjs"}, Matching: wiring.InOrder | wiring.AnyCase,
	Rules: []wiring.Rule{
		{
			Names: "Controller", Does: wiring.NewRouter, Decorates: true, Role: wiring.Controller, Path: "path|0",
			Under: nestVersioned, Fills: nestVersion, Amend: withVersion,
		},
		{
			Names: "Get Post Put Patch Delete Head Options All", Does: wiring.Handle, Decorates: true, Sure: true,
			Path: "0", Fills: nestVersion, Amend: withVersion,
		},
		{
			Names: "Sse", Does: wiring.Handle, Decorates: true, Sure: true, Path: "0", Method: "GET",
			Fills: nestVersion, Amend: withVersion,
		},
		{Names: "Module", Does: wiring.NewRouter, Decorates: true, Children: "controllers", Under: nestVersioned},
		{Names: "Module", Does: wiring.Use, Decorates: true, Guards: "0..", Under: nestApp, Amend: globalProviders},
		{
			Names: "RouterModule.register RouterModule.forRoutes", Does: wiring.NewRouter, Under: nestVersioned,
			Nested: "0",
		},
		{Names: "setGlobalPrefix", Does: wiring.NewRouter, Path: "0", Under: nestApp, Spares: "exclude"},
		{
			Names: "enableVersioning", Does: wiring.NewRouter, Path: "0", Under: nestVersioned,
			Fills: nestVersion + " " + nestMark, Amend: inURI,
		},
		{
			Names: "useGlobalGuards useGlobalInterceptors useGlobalPipes useGlobalFilters",
			Does:  wiring.NewRouter, Guards: "0..", Under: nestApp,
		},
		{Names: "UseGuards UseInterceptors UsePipes UseFilters", Does: wiring.Use, Decorates: true, Guards: "0.."},
		{Names: "forRoutes", Does: wiring.NewRouter, Guards: "0..", Under: nestVersioned, Amend: appliedMiddleware},
	},
}

// versions returns the keyword that gives the segments of some versions. A neutral one has none.
func versions(given *syntax.Expr) *syntax.Expr {
	list := []*syntax.Expr{given}
	if given.Is(syntax.List) {
		list = given.Args
	}
	segments := wiring.Strings()
	for _, version := range list {
		segment := wiring.String("")
		if version != nil && version.Callee() != "VERSION_NEUTRAL" {
			segment = &syntax.Expr{Form: syntax.Concat, Args: []*syntax.Expr{wiring.String(nestMark), version}}
		}
		segments.Args = append(segments.Args, segment)
	}
	return wiring.Keyed(nestVersion, segments)
}

func withVersion(call, decorated *syntax.Expr) *syntax.Expr {
	version := wiring.Option(call, "version")
	for _, other := range decorated.Decorators {
		if other.Callee() == "Version" {
			version = other.Arg(0)
		}
	}
	call = plainPrefix(call, nil)
	if wiring.Option(call, "host") != nil {
		call = wiring.Marked(call, "<choosy>")
	}
	if version == nil {
		return call
	}
	return wiring.With(call, append(slices.Clip(call.Args), versions(version))...)
}

// inURI makes the version a segment, unless a header gives it.
func inURI(call, _ *syntax.Expr) *syntax.Expr {
	if kind := wiring.Option(call, "type"); kind != nil && kind.Callee() != "URI" {
		return nil
	}
	mark := cmp.Or(wiring.Option(call, "prefix"), wiring.String("v"))
	if wiring.IsFalse(mark) {
		mark = wiring.String("")
	}
	fallback := versions(wiring.Option(call, "defaultVersion"))
	return wiring.With(call, wiring.String(nestVersion), fallback, wiring.Keyed(nestMark, mark))
}

// globalProviders leaves the classes that a module provides as APP_GUARD and its kin.
func globalProviders(call, _ *syntax.Expr) *syntax.Expr {
	var classes []*syntax.Expr
	for _, provider := range wiring.Option(call, "providers").Parts() {
		class := cmp.Or(wiring.Option(provider, "useClass"), wiring.Option(provider, "useExisting"))
		if class != nil && strings.HasPrefix(wiring.Option(provider, "provide").Callee(), "APP_") {
			classes = append(classes, class)
		}
	}
	return wiring.With(call, classes...)
}

// appliedMiddleware gives consumer.apply(a).forRoutes(b) the middleware as its arguments, and the paths if they are
// written.
func appliedMiddleware(call, _ *syntax.Expr) *syntax.Expr {
	apply := call.Of.Of
	for apply.Is(syntax.Call) && apply.Callee() != "apply" {
		apply = apply.Of.Of
	}
	paths := wiring.Strings()
	for _, route := range call.Args {
		if route = cmp.Or(wiring.Option(route, "path"), route); !route.Is(syntax.Literal) {
			return wiring.With(call, apply.Parts()...)
		}
		paths.Args = append(paths.Args, wiring.String(path.Join("/", route.Text)))
	}
	return wiring.With(call, append(slices.Clip(apply.Parts()), wiring.Keyed("<for>", paths))...)
}
