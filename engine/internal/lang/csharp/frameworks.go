package csharp

import (
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks:  []wiring.Framework{wiring.Spelled(aspNet), httpClient},
	Lookup:      lazy.Regexp(`GetMethod\(|GetType\(\w|InvokeMember`),
	OtherLookup: lazy.Regexp(`GetMethod(?:s\(|\(\w+[,)])`),
	Receivers:   []string{"this"},
	Extension:   "this ",
	Invokers:    []string{"Invoke"},
	PlainBases: []string{"ApiController", "Attribute", "EventArgs", "Flags", "Obsolete", "Serializable",
		"Exception", "IDisposable", "IEquatable", "IComparable"},
}

var aspNet = wiring.Framework{Name: "ASP.NET Core", Matching: wiring.AnyCase | wiring.Braced, Rules: []wiring.Rule{
	{
		Names: "MapGet MapPost MapPut MapPatch MapDelete Map", Does: wiring.Handle, Sure: true, Path: "0|pattern",
		Handler: "1|handler",
	},
	{
		Names: "MapMethods", Does: wiring.Handle, Sure: true, Path: "0|pattern", Methods: "1|httpMethods",
		Handler: "2|handler",
	},
	{Names: "MapGroup", Does: wiring.Group, Path: "0|prefix"},
	{
		Names: `WithTags WithOpenApi WithGroupName WithMetadata WithName WithSummary WithDescription WithApiVersionSet
			RequireAuthorization RequireCors RequireHost RequireRateLimiting AllowAnonymous HasApiVersion
			MapToApiVersion NewVersionedApi DisableAntiforgery ProducesProblem`,
		Does: wiring.Pass,
	},
	{Names: "AddEndpointFilter AddEndpointFilterFactory", Does: wiring.Use, Guards: "0", Amend: withTypes},
	{Names: "Use", Does: wiring.Use, Guards: "0", Under: "ASP.NET Core", Amend: onApplication},
	{Names: "UseMiddleware Filters.Add", Does: wiring.Use, Guards: "0", Under: "ASP.NET Core", Amend: withTypes},
	{Names: "MapControllerRoute", Does: wiring.Keep, Path: "0", Under: plainRoutes, Amend: conventional(false)},
	{
		Names: "MapControllerRoute MapAreaControllerRoute", Does: wiring.Keep, Path: "0", Under: areaRoutes,
		Amend: conventional(true),
	},
	{Names: "MapControllerRoute", Does: wiring.Handle, Sure: true, Path: "0", Handler: "1", Amend: dedicated},
	{Names: "MapDefaultControllerRoute", Does: wiring.Keep, Path: "0", Under: plainRoutes, Amend: conventional(false)},
	{Names: "ServiceFilter TypeFilter", Does: wiring.Use, Decorates: true, Guards: "0"},
	{Names: base, Does: wiring.NewRouter, Decorates: true, Path: "0", Guards: "1.."},
	{
		Names: controller, Does: wiring.NewRouter, Decorates: true, Role: wiring.Controller, Path: "0", Guards: "1..",
		Fills: "[controller] [area]",
	},
	{Names: action, Does: wiring.Handle, Decorates: true, Sure: true, Path: "0", Methods: "1", Fills: "[action]"},
}}

// withTypes gives a call that has no arguments its types in their place.
func withTypes(call, _ *syntax.Expr) *syntax.Expr {
	if len(call.Args) > 0 {
		return call
	}
	return wiring.With(call, &syntax.Expr{Span: syntax.Span{Start: call.Of.At, End: call.End}})
}

// onApplication tells the pipeline's Use from other methods of that name.
func onApplication(call, _ *syntax.Expr) *syntax.Expr {
	if !strings.EqualFold(call.Of.Of.Callee(), "app") {
		return nil
	}
	return call
}

var httpClient = wiring.Framework{Rules: []wiring.Rule{
	{
		Names: "GetAsync GetStringAsync GetStreamAsync GetByteArrayAsync GetFromJsonAsync PostAsync PostAsJsonAsync " +
			"PutAsync PutAsJsonAsync PatchAsync PatchAsJsonAsync DeleteAsync DeleteFromJsonAsync",
		Does: wiring.Send, Path: "0|requestUri", Amend: wiring.Rooted(0),
	},
	{Names: "HttpRequestMessage", Does: wiring.Send, Sure: true, Methods: "0", Path: "1", Amend: wiring.Rooted(1)},
}}
