package ruby

// This file reads the routes of Rails, which nest as their blocks do.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks:  []wiring.Framework{wiring.Spelled, rails},
	Lookup:      lang.Pattern(`send\b|\bmethod\(|const_get|constantize|\btry\(`),
	OwnLookup:   lang.Pattern(`(?:[^.\w]|self\.)(?:public_)?send[( ][a-z_]`),
	OtherLookup: lang.Pattern(`\.(?:public_)?send[( ][A-Za-z_@]`),
	Receivers:   []string{"self"},
	Invokers:    []string{"call"},
	PlainBases:  []string{"ArgumentError", "Comparable", "Enumerable", "RuntimeError", "StandardError"},
}

// helper is the name of the call that stands for books_path and its kin. No code can spell it.
const helper = "<helper>"

var rails = wiring.Framework{Name: "Rails", Rules: []wiring.Rule{
	{Names: "get post put patch delete head", Does: wiring.Send, Path: "0"},
	{Names: "visit", Does: wiring.Send, Path: "0", Method: "GET"},
	{Names: helper, Does: wiring.Reverse, Name: "0"},
}}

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
		r.Program.Args = scope{}.spellAll(r.Program)
	} else {
		spellHelpers(r.Program)
	}
}

func spellHelpers(e *syntax.Expr) {
	if e == nil {
		return
	}
	spellHelpers(e.Of)
	for _, arg := range e.Args {
		spellHelpers(arg)
	}
	if name := routeOfHelper(e.Callee()); name != "" && e.Is(syntax.Call) && e.Of.Is(syntax.Name) {
		*e = *wiring.NewCall(helper, e.Span, append([]*syntax.Expr{wiring.String(name)}, e.Args...)...)
	}
}

// A scope is what the routes inside a block share.
type scope struct {
	path, name         string
	module, controller string

	// In a resource: the scopes of the routes of one member and of them all. A route's own
	// name then comes before the scope's.
	member, collection *scope
	isOfResource       bool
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
		return value.Spelling()
	}
	return fallback
}

// first returns the first argument, if that is a string.
func (r route) first() string {
	if r.Arg(0).Is(syntax.Literal, syntax.Concat) {
		return r.Arg(0).Spelling()
	}
	return ""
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
		s = scope{
			path:   path.Join(s.path, r.text("path", name)),
			name:   join(s.name, r.text("as", name)),
			module: path.Join(s.module, r.text("module", name)),
		}
	case "scope":
		s.path = path.Join(s.path, r.text("path", r.first()))
		s.name = join(s.name, r.text("as", ""))
		s.module = path.Join(s.module, r.text("module", ""))
		s.controller = r.text("controller", s.controller)
	case "controller":
		s.controller = r.first()
	case "member", "collection":
		s = s.on(callee)
	case "concern": // its routes are those of the resources that name it
		return nil
	}
	return s.spellAll(r.block())
}

// on returns a resource's scope for "member" or "collection".
func (s scope) on(which string) scope {
	return *cmp.Or(map[string]*scope{"member": s.member, "collection": s.collection}[which], &s)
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
	if controller == "" || action == "" {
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
	before, _, _ := strings.Cut(whole, "(")
	short := before + whole[max(strings.LastIndexByte(whole, ')')+1, len(before)):]
	for _, spelled := range slices.Compact([]string{strings.NewReplacer("(", "", ")", "").Replace(whole), short}) {
		handler := wiring.String(camelize(controller) + "Controller." + action)
		routes = append(routes, wiring.SpellRoute(span, verbs, spelled, name, handler))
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

var actions = []struct {
	name, verbs, suffix string
	isOfMember          bool
}{
	{"index", "GET", "", false}, {"create", "POST", "", false}, {"new", "GET", "new", false},
	{"show", "GET", "", true}, {"edit", "GET", "edit", true}, {"update", "PATCH PUT", "", true}, {"destroy", "DELETE", "", true},
}

// resource returns the routes of one, and those in its block. A singular one has no index and no ID.
func (s scope) resource(r route, name string) (routes []*syntax.Expr) {
	isPlural := r.Callee() == "resources"
	many := r.text("as", name)
	base := path.Join(s.path, r.text("path", name))
	one := many
	id := ""
	controller := wiring.Plural(name)
	if isPlural {
		one = wiring.Singular(many)
		id = r.text("param", "id")
		controller = name
	}
	all := scope{
		path:         base,
		name:         join(s.name, many),
		module:       path.Join(s.module, r.text("module", "")),
		isOfResource: true,
	}
	all.controller = r.text("controller", controller)
	member := all
	inner := scope{
		path:       base,
		name:       join(s.name, one),
		module:     all.module,
		controller: all.controller,
		member:     &member,
		collection: &all,
	}
	member.name = inner.name
	if isPlural {
		member.path = path.Join(base, ":"+id)
		inner.path = path.Join(base, ":"+one+"_"+id)
	}
	for _, action := range actions {
		isUnlisted := r.option("only") != nil && !slices.Contains(r.option("only").Words(), action.name)
		isLeftOut := isUnlisted || slices.Contains(r.option("except").Words(), action.name)
		if isLeftOut || !isPlural && action.name == "index" {
			continue
		}
		in, helper := all, all.name
		if action.isOfMember {
			in = member
		}
		if action.isOfMember || action.suffix != "" {
			helper = join(action.suffix, member.name)
		}
		routes = append(routes, in.make(r, strings.Fields(action.verbs), action.suffix, helper, action.name)...)
	}
	return append(routes, inner.spellAll(r.block())...)
}
