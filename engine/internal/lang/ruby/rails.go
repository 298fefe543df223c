package ruby

// This file reads the routes of Rails, which nest as their blocks do.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks:  []wiring.Framework{wiring.Spelled(rails)},
	Lookup:      lazy.Regexp(`send\b|\bmethod\(|const_get|constantize|\btry\(`),
	OwnLookup:   lazy.Regexp(`(?:[^.\w]|self\.)(?:public_)?send[( ][a-z_]`),
	OtherLookup: lazy.Regexp(`\.(?:public_)?send[( ][A-Za-z_@]`),
	Receivers:   []string{"self"},
	Invokers:    []string{"call"},
	PlainBases:  []string{"ArgumentError", "Comparable", "Enumerable", "RuntimeError", "StandardError"},
}

// helper is the name of the call that stands for books_path and its kin. No code can spell it.
const helper = "<helper>"

var rails = wiring.Framework{Name: "Rails", Matching: wiring.InOrder | wiring.Suffixed, Rules: []wiring.Rule{
	{Names: "get post put patch delete head", Does: wiring.Send, Path: "0"},
	{Names: "visit", Does: wiring.Send, Path: "0", Method: "GET"},
	{Names: helper, Does: wiring.Reverse, Name: "0"},
	{
		Names: "before_action after_action around_action prepend_before_action append_before_action rescue_from",
		Does:  wiring.Use, Sure: true, Guards: "0..", Amend: callbacks,
	},
}}

// callbacks spells out the methods that a controller runs around its actions, and for which of those.
func callbacks(call, _ *syntax.Expr) *syntax.Expr {
	var args []*syntax.Expr
	for _, arg := range call.Args {
		switch {
		case arg.Is(syntax.Literal):
			args = append(args, wiring.MemberOf(arg, arg.Text))
		case arg.Is(syntax.Function):
			args = append(args, arg)
		case arg.Text == "only":
			args = append(args, wiring.Keyed("<for>", arg.Arg(0)))
		case arg.Text == "except":
			args = append(args, wiring.Keyed("<except>", arg.Arg(0)))
		case arg.Arg(0).Is(syntax.Literal): // if, unless and with name methods too
			args = append(args, wiring.MemberOf(arg.Arg(0), arg.Arg(0).Text))
		}
	}
	return wiring.With(call, args...)
}

// routeOfHelper returns the name of the route whose URL a method gives, or "".
func routeOfHelper(method string) string {
	for _, suffix := range []string{"_path", "_url"} {
		if name, ok := strings.CutSuffix(method, suffix); ok {
			return name
		}
	}
	return ""
}

// spellRoutes replaces the program of a file of routes by the routes that it makes. In any
// other, it spells out the route that each helper names.
func (r *reader) spellRoutes() {
	if file := "/" + r.Path; strings.HasSuffix(file, "/config/routes.rb") || strings.Contains(file, "/config/routes/") {
		r.Program.Args = scope{concerns: map[string]*syntax.Expr{}}.spellAll(r.Program)
		return
	}
	controller := ""
	if m := controllerTest().FindStringSubmatch(r.Path); m != nil {
		controller = camelize(m[1]) + "Controller"
	}
	spellHelpers(r.Program, controller)
}

var controllerTest = lazy.Regexp(`(?:^|/)controllers/(.+)_controller_(?:spec|test)\.rb$`)

// spellHelpers also takes the controller that the file tests, if any, whose actions it may request by their names.
func spellHelpers(e *syntax.Expr, controller string) {
	if e == nil {
		return
	}
	spellHelpers(e.Of, controller)
	for _, arg := range e.Args {
		spellHelpers(arg, controller)
	}
	isRequest := e.Is(syntax.Call) && e.Of.Is(syntax.Name) && slices.Contains(wiring.Verbs, strings.ToUpper(e.Callee()))
	if action := e.Arg(0); controller != "" && isRequest && action.Is(syntax.Literal) && lexer.IsName(action.Text) {
		e.Args[0] = wiring.NewCall(helper, action.Span, wiring.String(controller+"#"+action.Text))
	}
	if name := routeOfHelper(e.Callee()); name != "" && e.Is(syntax.Call) && e.Of.Is(syntax.Name) {
		*e = *wiring.NewCall(helper, e.Span, append([]*syntax.Expr{wiring.String(name)}, e.Args...)...)
	}
}

// A scope is what the routes inside a block share.
type scope struct {
	path, name         string
	module, controller string

	// The members of a shallow resource keep only the path and the name of the namespaces around it.
	isShallow                bool
	shallowPath, shallowName string

	// In a resource: the scopes of the routes of one member, of a new one and of them all. A route's own
	// name then comes before the scope's.
	member, fresh, collection *scope
	isOfResource              bool

	concerns map[string]*syntax.Expr // the blocks of those that the file has declared so far
}

func (s scope) spellAll(block *syntax.Expr) (routes []*syntax.Expr) {
	for _, e := range block.Parts() {
		if e.Is(syntax.Call) {
			routes = append(routes, s.spell(route{e})...)
		}
	}
	return routes
}

// A route is a call in a file of routes.
type route struct{ *syntax.Expr }

// option returns the value of a keyword argument, or nil.
func (r route) option(key string) *syntax.Expr {
	for _, arg := range r.Args {
		if arg.Is(syntax.Pair) && arg.Text == key {
			return arg.Arg(0)
		}
	}
	return nil
}

// text returns the string of a keyword argument, or else a default.
func (r route) text(key, fallback string) string {
	if value := r.option(key); value.Is(syntax.Literal, syntax.Concat) {
		return wiring.PathOf(value)
	}
	return fallback
}

// first returns the first argument, if that is a string.
func (r route) first() string {
	if r.Arg(0).Is(syntax.Literal, syntax.Concat) {
		return wiring.PathOf(r.Arg(0))
	}
	return ""
}

// flag returns the value of a keyword argument that is true or false, or else a default.
func (r route) flag(key string, fallback bool) bool {
	if value := r.option(key); value != nil {
		return !wiring.IsFalse(value)
	}
	return fallback
}

func (r route) block() *syntax.Expr {
	if last := r.Arg(len(r.Args) - 1); last.Is(syntax.Function) {
		return last
	}
	return nil
}

func (s scope) spell(r route) []*syntax.Expr {
	switch callee := r.Callee(); callee {
	case "get", "post", "put", "patch", "delete", "options":
		return s.single(r, []string{strings.ToUpper(callee)})
	case "match":
		return s.single(r, r.option("via").Words()) // "all" is no verb, and so means any
	case "root":
		return s.make(r, []string{"GET"}, "", join(s.name, "root"), r.text("to", r.first()))
	case "resources", "resource":
		var routes []*syntax.Expr
		for _, name := range r.Args {
			if name.Is(syntax.Literal) {
				routes = append(routes, s.resource(r, name.Text)...)
			}
		}
		return routes
	case "namespace":
		name := r.first()
		s = s.within(r, r.text("path", name), r.text("as", name), r.text("module", name))
		s.controller, s.isOfResource = "", false
	case "scope":
		s = s.within(r, r.text("path", r.first()), r.text("as", ""), r.text("module", ""))
		s.controller = r.text("controller", s.controller)
	case "controller":
		s.controller = r.first()
	case "shallow":
		s.isShallow = true
	case "member", "collection", "new":
		s = s.on(callee)
	case "concern":
		s.concerns[r.first()] = r.block()
		return nil
	case "concerns":
		return s.spellConcerns(r.Words())
	case "draw":
		if r.block() == nil {
			file := wiring.Inclusion{
				File: "config/routes/" + r.first(), Prefix: s.path, Name: s.name, Module: camelize(s.module),
			}
			return []*syntax.Expr{file.Spell(r.Span)}
		}
	}
	return s.spellAll(r.block())
}

// within returns the scope inside a namespace, or inside another block that adds a path, a name or a module.
func (s scope) within(r route, place, name, module string) scope {
	s.path, s.name, s.module = path.Join(s.path, place), join(s.name, name), path.Join(s.module, module)
	s.isShallow = r.flag("shallow", s.isShallow)
	s.shallowPath = path.Join(s.shallowPath, r.text("shallow_path", place))
	s.shallowName = join(s.shallowName, r.text("shallow_prefix", name))
	return s
}

func (s scope) spellConcerns(names []string) (routes []*syntax.Expr) {
	for _, name := range names {
		block := s.concerns[name]
		delete(s.concerns, name) // so that one which names itself ends
		routes = append(routes, s.spellAll(block)...)
		s.concerns[name] = block
	}
	return routes
}

// on returns a resource's scope for "member", "new" or "collection".
func (s scope) on(which string) scope {
	return *cmp.Or(map[string]*scope{"member": s.member, "new": s.fresh, "collection": s.collection}[which], &s)
}

func join(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), "_")
}

// single reads the forms get "a", to: "b#c"; get "a" => "b#c"; get :c; and get "b/c".
func (s scope) single(r route, verbs []string) []*syntax.Expr {
	s = s.on(r.text("on", ""))
	place := r.first()
	to := r.text("to", "")
	if first := r.Arg(0); first.Is(syntax.Pair) {
		place = first.Text
		to = r.text(first.Text, "")
	} else if to == "" && r.option("to") == nil {
		controller, action := path.Split(strings.Trim(place, "/"))
		to = r.text("controller", cmp.Or(s.controller, controller)) + "#" + r.text("action", action)
	}
	name := ""
	if !strings.ContainsAny(place, ":*(") {
		name = strings.NewReplacer("/", "_", "-", "_").Replace(strings.Trim(place, "/"))
	}
	name = r.text("as", name)
	switch {
	case name == "":
	case s.isOfResource:
		name = join(name, s.name)
	default:
		name = join(s.name, name)
	}
	return s.make(r, verbs, place, name, to)
}

// make returns the route to "controller#action". Of a part of the path in round brackets,
// which may be left out, one route is made with it and one without.
func (s scope) make(r route, verbs []string, place, name, to string) (routes []*syntax.Expr) {
	controller, action, ok := strings.Cut(to, "#")
	if !ok {
		controller, action = s.controller, to
	}
	if controller == "" || action == "" || strings.ContainsAny(action, ":*") {
		return nil
	}
	if !strings.HasPrefix(controller, "/") {
		controller = path.Join(s.module, controller)
	}
	span := r.Span
	if r.block() != nil {
		span.End = r.block().Start
	}
	whole := strings.Replace(path.Join("/", s.path, place), "(.:format)", "", 1)
	for _, spelled := range urlpath.Optional(whole, '(', ')') {
		handler := wiring.MemberOf(wiring.String(camelize(controller)+"Controller"), action)
		routes = append(routes, wiring.SpellRoute(span, verbs, path.Clean("/"+spelled), name, handler))
	}
	return routes
}

// camelize returns the class that Rails loads from a path: Admin.UserNotes from admin/user_notes.
func camelize(file string) string {
	var b strings.Builder
	for part := range strings.SplitSeq(strings.Trim(file, "/"), "/") {
		b.WriteString(".")
		for word := range strings.FieldsSeq(strings.ReplaceAll(part, "_", " ")) {
			b.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return b.String()[1:]
}

// actions are in the order in which Rails adds them.
var actions = []struct{ name, verbs, suffix, on string }{
	{"index", "GET", "", "collection"}, {"create", "POST", "", "collection"}, {"new", "GET", "", "new"},
	{"edit", "GET", "edit", "member"}, {"show", "GET", "", "member"}, {"update", "PATCH PUT", "", "member"},
	{"destroy", "DELETE", "", "member"},
}

// resource returns the routes in its block, and then its own. A singular one has no index and no ID.
func (s scope) resource(r route, name string) []*syntax.Expr {
	inner := s.inResource(r, name)
	routes := slices.Concat(inner.spellAll(r.block()), inner.spellConcerns(r.option("concerns").Words()))
	for _, action := range actions {
		isUnlisted := r.option("only") != nil && !slices.Contains(r.option("only").Words(), action.name)
		isLeftOut := isUnlisted || slices.Contains(r.option("except").Words(), action.name)
		if isLeftOut || r.Callee() == "resource" && action.name == "index" {
			continue
		}
		in := inner.on(action.on)
		helper := join(action.suffix, in.name)
		routes = append(routes, in.make(r, strings.Fields(action.verbs), action.suffix, helper, action.name)...)
	}
	return routes
}

// inResource returns the scope of a resource's block.
func (s scope) inResource(r route, name string) scope {
	isPlural := r.Callee() == "resources"
	place, many := r.text("path", name), r.text("as", name)
	one, id, controller := many, r.text("param", "id"), wiring.Plural(name)
	if isPlural {
		one, controller = wiring.Singular(many), name
	}
	if isPlural && one == many {
		many += "_index"
	}
	inner := s
	inner.module = path.Join(s.module, r.text("module", ""))
	inner.controller = r.text("controller", controller)
	inner.isShallow = r.flag("shallow", s.isShallow)
	inner.isOfResource = true

	all, fresh, member := inner, inner, inner
	all.path, all.name = path.Join(s.path, place), join(s.name, many)
	fresh.path, fresh.name = path.Join(all.path, "new"), join("new", s.name, one)
	member.path, member.name = all.path, join(s.name, one)
	if inner.isShallow && isPlural {
		member.path, member.name = path.Join(s.shallowPath, place), join(s.shallowName, one)
	}
	inner.path, inner.name, inner.isOfResource = member.path, member.name, false
	if isPlural {
		inner.path = path.Join(member.path, ":"+one+"_"+id)
		member.path = path.Join(member.path, ":"+id)
	}
	inner.member, inner.fresh, inner.collection = &member, &fresh, &all
	return inner
}
