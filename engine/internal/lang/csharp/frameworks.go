package csharp

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

var conventions = &wiring.Conventions{
	Frameworks:  []wiring.Framework{wiring.Spelled, aspNet, httpClient},
	Lookup:      lang.Pattern(`GetMethod\(|GetType\(\w|InvokeMember`),
	OtherLookup: lang.Pattern(`GetMethod(?:s\(|\(\w+[,)])`),
	Receivers:   []string{"this"},
	Invokers:    []string{"Invoke"},
	PlainBases: []string{"ApiController", "Attribute", "EventArgs", "Flags", "Obsolete", "Serializable",
		"Exception", "IDisposable", "IEquatable", "IComparable"},
}

var aspNet = wiring.Framework{Name: "ASP.NET Core", Rules: []wiring.Rule{
	{Names: "MapGet MapPost MapPut MapPatch MapDelete Map", Does: wiring.Handle, Sure: true, Path: "0|pattern", Handler: "1|handler"},
	{Names: "MapMethods", Does: wiring.Handle, Sure: true, Path: "0|pattern", Methods: "1|httpMethods", Handler: "2|handler"},
	{Names: "MapGroup", Does: wiring.Group, Path: "0|prefix"},
	{
		Names: "WithTags WithOpenApi WithGroupName WithMetadata RequireAuthorization RequireCors RequireRateLimiting AllowAnonymous HasApiVersion",
		Does:  wiring.Pass,
	},
	{Names: "AddEndpointFilter", Does: wiring.Use, Guards: "0"},
	{Names: "Route", Does: wiring.NewRouter, Decorates: true, Path: "0|template"},
	{Names: action, Does: wiring.Handle, Decorates: true, Sure: true, Path: "0", Methods: "1", Fills: "[controller] [action]"},
	{Names: heir, Does: wiring.Attach, Children: "0"},
}}

var httpClient = wiring.Framework{Rules: []wiring.Rule{
	{
		Names: "GetAsync GetStringAsync GetStreamAsync GetByteArrayAsync GetFromJsonAsync PostAsync PostAsJsonAsync " +
			"PutAsync PutAsJsonAsync PatchAsync PatchAsJsonAsync DeleteAsync DeleteFromJsonAsync",
		Does: wiring.Send, Path: "0|requestUri", Amend: wiring.Rooted(0),
	},
	{Names: "HttpRequestMessage", Does: wiring.Send, Sure: true, Methods: "0", Path: "1", Amend: wiring.Rooted(1)},
}}

// The names of the calls that stand for what a controller's attributes say together. No code can spell them.
const (
	action = "<action>"
	heir   = "<heir>"
)

// routeControllers spells out the routes of the controllers in a program.
func (r reader) routeControllers(program *syntax.Expr) {
	for _, class := range program.Parts() {
		if !class.Is(syntax.Class) {
			continue
		}
		hasPrefix := len(templates(class, "Route")) > 0
		isConventional := !hasPrefix && len(class.Params) > 0 && class.Params[0].Callee() == "Controller"
		isController := strings.HasSuffix(class.Text, "Controller") || hasPrefix
		for _, method := range class.Args {
			owner := r.Owner(method.At)
			if method.Is(syntax.Function) && owner.Kind == index.KindMethod && owner.Flags&index.Public != 0 {
				declaration := r.Tree.At(method.At).Parent()
				isAction := says(declaration, "public") && !says(declaration, "override", "static")
				routeAction(class, method, isConventional, isAction && isController && isConventional)
			}
		}
		if isController && !hasPrefix && len(class.Params) > 0 { // its base may have a prefix
			name := &syntax.Expr{Form: syntax.Name, Span: class.Span, Text: class.Text, At: class.At}
			mount := &syntax.Expr{Form: syntax.Select, Span: class.Params[0].Span, Of: class.Params[0], Text: heir}
			class.Args = append(class.Args, &syntax.Expr{
				Form: syntax.Call,
				Span: mount.Span,
				Of:   mount,
				Args: []*syntax.Expr{name},
			})
		}
	}
}

// templates returns the paths that a declaration's attributes of some name give.
func templates(declaration *syntax.Expr, name string) (paths []*syntax.Expr) {
	for _, attribute := range declaration.Decorators {
		if path := attribute.Arg(0); attribute.Callee() != name || path == nil {
			continue
		} else if !path.Is(syntax.Pair) {
			paths = append(paths, path)
		} else if path.Text == "template" {
			paths = append(paths, path.Arg(0))
		}
	}
	return paths
}

// routeAction gives a method a decorator for each of its routes. An attribute with a verb and
// no path only limits the method's other routes, or else the one that its class gives it.
func routeAction(class, method *syntax.Expr, isConventional, isAlways bool) {
	at := syntax.Span{Start: method.At, End: method.At}
	add := func(path *syntax.Expr, verbs ...string) {
		call := wiring.NewCall(action, at, path, wiring.Strings(verbs...),
			wiring.Keyword("[controller]", strings.TrimSuffix(class.Text, "Controller")),
			wiring.Keyword("[action]", strings.TrimSuffix(method.Text, "Async")))
		rest, isAbsolute := strings.CutPrefix(strings.TrimPrefix(path.Text, "~"), "/")
		if isAbsolute && path.Is(syntax.Literal) {
			handler := &syntax.Expr{Form: syntax.Name, Span: method.Span, Text: method.Text, At: method.At}
			controller := strings.TrimSuffix(class.Text, "Controller")
			rest = strings.NewReplacer("[controller]", controller, "[action]", method.Text).Replace(rest)
			class.Args = append(class.Args, wiring.SpellRoute(at, verbs, "/"+rest, "", handler))
			return
		}
		method.Decorators = append(method.Decorators, call)
	}
	var limits []string
	hasOwn := false
	for _, verb := range wiring.Verbs {
		name := "Http" + verb[:1] + strings.ToLower(verb[1:])
		paths := templates(method, name)
		for _, path := range paths {
			add(path, verb)
		}
		hasOwn = hasOwn || len(paths) > 0
		if len(paths) < count(method.Decorators, name) {
			limits = append(limits, verb)
		}
	}
	paths := templates(method, "Route")
	for _, path := range paths {
		add(path, limits...)
	}
	isAlways = isAlways && !hasOwn && count(method.Decorators, "NonAction") == 0
	switch {
	case len(paths) > 0 || len(limits) == 0 && !isAlways:
	case isConventional:
		add(wiring.String("[controller]/[action]/{id?}"), limits...)
	default:
		add(wiring.String(""), limits...)
	}
}

func count(attributes []*syntax.Expr, name string) int {
	return len(slices.DeleteFunc(slices.Clone(attributes), func(e *syntax.Expr) bool { return e.Callee() != name }))
}
