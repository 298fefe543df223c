package csharp

// This file spells out the routes of ASP.NET Core's controllers and Razor Pages.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// The names of the calls that stand for what attributes say together. No code can spell them.
const (
	base       = "<base>"
	controller = "<controller>"
	action     = "<action>"
)

// The names under which the patterns of conventional routes are kept, and those that hold if there are none.
const (
	plainRoutes  = "controller routes"
	areaRoutes   = "area routes"
	defaultRoute = "{controller=Home}/{action=Index}/{id?}"
	defaultArea  = "{area}/" + defaultRoute
)

// conventional leaves a call the pattern that it gives all controllers, or all those in areas.
func conventional(forAreas bool) func(call, _ *syntax.Expr) *syntax.Expr {
	return func(call, _ *syntax.Expr) *syntax.Expr {
		pattern := cmp.Or(wiring.Option(call, "pattern"), call.Arg(1), wiring.String(defaultRoute)).Spelling()
		if call.Callee() == "MapAreaControllerRoute" {
			area := cmp.Or(wiring.Option(call, "areaName"), call.Arg(1)).Spelling()
			pattern = strings.Replace(cmp.Or(wiring.Option(call, "pattern"), call.Arg(2)).Spelling(), area, "{area}", 1)
		}
		if !strings.Contains(pattern, "{controller") || strings.Contains(pattern, "{area") != forAreas {
			return nil
		}
		return wiring.With(call, wiring.String(pattern))
	}
}

// dedicated leaves a call its pattern and its action, if its defaults name the only one that it leads to.
func dedicated(call, _ *syntax.Expr) *syntax.Expr {
	pattern := cmp.Or(wiring.Option(call, "pattern"), call.Arg(1))
	defaults := cmp.Or(wiring.Option(call, "defaults"), call.Arg(2))
	class, member := wiring.Option(defaults, "controller"), wiring.Option(defaults, "action")
	if class == nil || member == nil || lang.HoldsAny(pattern.Spelling(), "{controller", "{action") {
		return nil
	}
	return wiring.With(call, pattern, wiring.MemberOf(wiring.String(class.Text+"Controller"), member.Text))
}

// routeControllers spells out the routes of the controllers and the pages in a program.
func (r reader) routeControllers(program *syntax.Expr) {
	for _, class := range program.Parts() {
		if !class.Is(syntax.Class) || count(class.Decorators, "NonController") > 0 {
			continue
		}
		prefixes := &syntax.Expr{Form: syntax.List, Args: templates(class, "Route")}
		parent := ""
		if len(class.Params) > 0 {
			parent = class.Params[0].Callee()
		}
		isHeir := parent == "Controller" || parent == "ControllerBase" ||
			strings.HasSuffix(parent, "Controller") && mentionsMVC().MatchString(r.Text.Content)
		for _, method := range class.Args {
			if owner := r.Owner(method.At); method.Is(syntax.Function) && owner.Kind == index.KindMethod &&
				owner.Flags&index.Public != 0 {
				declaration := r.Tree.At(method.At).Parent()
				routeAction(class, method, isHeir && says(declaration, "public") && !says(declaration, "override", "static"))
				r.routeHandler(class, method)
			}
		}
		hasActions := slices.ContainsFunc(class.Args, func(method *syntax.Expr) bool {
			return count(method.Decorators, action) > 0
		})
		if isHeir || hasActions && parent != "" || len(prefixes.Args) > 0 ||
			strings.HasSuffix(class.Text, "Controller") {
			r.markController(class, prefixes)
		}
	}
}

var mentionsMVC = lazy.Regexp(`AspNetCore|ActionResult|\[Http[A-Z]`)

// markController gives a class the decorator that makes it a router. An abstract one only hands its routes down.
func (r reader) markController(class, prefixes *syntax.Expr) {
	name := controller
	if says(r.Tree.At(class.At).Parent(), "abstract") {
		name = base
	}
	at := syntax.Span{Start: class.At, End: class.At}
	args := []*syntax.Expr{prefixes, wiring.Keyword("[controller]", strings.TrimSuffix(class.Text, "Controller"))}
	if areas := templates(class, "Area"); len(areas) > 0 {
		args = append(args, wiring.Keyed("[area]", areas[0]))
	}
	for _, hook := range []string{"OnActionExecuting", "OnActionExecuted", "OnActionExecutionAsync"} {
		args = append(args, wiring.MemberOf(&syntax.Expr{Span: at}, hook))
	}
	class.Decorators = append(class.Decorators, wiring.NewCall(name, at, args...))
}

// templates returns the paths that a declaration's attributes of some name give.
func templates(declaration *syntax.Expr, name string) (paths []*syntax.Expr) {
	for _, attribute := range declaration.Decorators {
		if path := attribute.Arg(0); !isCalled(attribute, name) || path == nil {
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
// no path only limits the method's other routes, or else the one that its class or a convention gives it.
func routeAction(class, method *syntax.Expr, isAlways bool) {
	at := syntax.Span{Start: method.At, End: method.At}
	name := strings.TrimSuffix(method.Text, "Async")
	if names := templates(method, "ActionName"); len(names) > 0 {
		name = names[0].Spelling()
	}
	add := func(path *syntax.Expr, verbs []string, more ...*syntax.Expr) {
		rest, isAbsolute := strings.CutPrefix(strings.TrimPrefix(path.Text, "~"), "/")
		if isAbsolute && path.Is(syntax.Literal) {
			handler := &syntax.Expr{Form: syntax.Name, Span: method.Span, Text: method.Text, At: method.At}
			stem := strings.TrimSuffix(class.Text, "Controller")
			rest = strings.NewReplacer("[controller]", stem, "[action]", name).Replace(rest)
			class.Args = append(class.Args, wiring.SpellRoute(at, verbs, "/"+rest, "", handler))
			return
		}
		args := append([]*syntax.Expr{path, wiring.Strings(verbs...), wiring.Keyword("[action]", name)}, more...)
		method.Decorators = append(method.Decorators, wiring.NewCall(action, at, args...))
	}
	var limits []string
	hasOwn := false
	for _, attribute := range method.Decorators {
		switch path := wiring.Option(attribute, "Route"); {
		case !isCalled(attribute, "AcceptVerbs"):
		case path == nil:
			limits = append(limits, attribute.Words()...)
		default:
			add(path, slices.DeleteFunc(attribute.Words(), func(word string) bool { return word == path.Text }))
			hasOwn = true
		}
	}
	for _, verb := range wiring.Verbs {
		attribute := "Http" + verb[:1] + strings.ToLower(verb[1:])
		paths := templates(method, attribute)
		for _, path := range paths {
			add(path, []string{verb})
		}
		hasOwn = hasOwn || len(paths) > 0
		if len(paths) < count(method.Decorators, attribute) {
			limits = append(limits, verb)
		}
	}
	paths := templates(method, "Route")
	for _, path := range paths {
		add(path, limits)
	}
	isAlways = isAlways && !hasOwn && count(method.Decorators, "NonAction") == 0
	switch {
	case len(paths) > 0 || len(limits) == 0 && !isAlways:
	case len(templates(class, "Area")) > 0:
		add(wiring.String(defaultArea), limits, wiring.Keyword("<kept>", areaRoutes))
	default:
		add(wiring.String(defaultRoute), limits, wiring.Keyword("<kept>", plainRoutes))
	}
}

func isCalled(attribute *syntax.Expr, name string) bool {
	return strings.TrimSuffix(attribute.Callee(), "Attribute") == name
}

func count(attributes []*syntax.Expr, name string) int {
	return len(slices.DeleteFunc(slices.Clone(attributes), func(e *syntax.Expr) bool { return !isCalled(e, name) }))
}

var (
	pageFile    = lazy.Regexp(`^(?:.*?/Areas(/[^/]+)|.*?)/Pages(/.+)\.cshtml\.cs$`)
	pageHandler = lazy.Regexp(`^On(Get|Post|Put|Patch|Delete|Head|Options)([A-Z]\w*?)??(?:Async)?$`)
)

// routeHandler spells the routes of a method of a Razor Page's model. The page's markup may add its
// parameters to the path, so the end of that is not known if there are any.
func (r reader) routeHandler(class, method *syntax.Expr) {
	name := pageHandler().FindStringSubmatch(method.Text)
	if name == nil || !pageFile().MatchString("/"+r.Path) {
		return
	}
	file := pageFile().FindStringSubmatch("/" + r.Path)
	paths := []string{file[1] + file[2]}
	if path.Base(paths[0]) == "Index" {
		paths = append(paths, path.Dir(paths[0]))
	}
	var query []*syntax.Expr
	if name[2] != "" {
		query = append(query, wiring.Keyword("<query>", "handler="+name[2]))
	}
	at := syntax.Span{Start: method.At, End: method.At}
	for _, own := range paths {
		if len(method.Params) > 0 {
			own = urlpath.Join(own, urlpath.Hole)
		}
		handler := &syntax.Expr{Form: syntax.Name, Span: method.Span, Text: method.Text, At: method.At}
		class.Args = append(class.Args, wiring.SpellRoute(at, []string{strings.ToUpper(name[1])}, own, "", handler, query...))
	}
}
