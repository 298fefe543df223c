package php

// This file reads the routes that Laravel gives a resource.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var resourceActions = []struct {
	name, verbs, suffix string
	isOfMember          bool
}{
	{"index", "GET", "", false}, {"create", "GET", "create", false}, {"store", "POST", "", false},
	{"show", "GET", "", true}, {"edit", "GET", "edit", true}, {"update", "PUT PATCH", "", true},
	{"destroy", "DELETE", "", true},
}

// lacking returns the actions that a kind of resource does not have.
func lacking(kind string, calls chain) (actions []string) {
	actions = calls.find("except").Words()
	if strings.HasPrefix(kind, "api") {
		actions = append(actions, "create", "edit")
	}
	switch {
	case !strings.HasSuffix(kind, "ingleton"):
		return actions
	case calls.find("creatable") != nil:
		return append(actions, "index")
	case calls.find("destroyable") != nil:
		return append(actions, "index", "create", "store")
	}
	return append(actions, "index", "create", "store", "destroy")
}

// resource returns the routes of one. Its name has a dot after each that it is nested in.
func (g group) resource(at syntax.Span, kind, name string, class *syntax.Expr, calls chain) (routes []*syntax.Expr) {
	folder, name := path.Split(name)
	parameter := func(part string) string {
		own := cmp.Or(calls.settingFor("parameter", part), words.Singular(part))
		return "{" + strings.ReplaceAll(own, "-", "_") + "}"
	}
	parts := strings.Split(name, ".")
	last := parts[len(parts)-1]
	nested := folder
	for _, part := range parts[:len(parts)-1] {
		nested = path.Join(nested, part, parameter(part))
	}
	only, except := calls.find("only").Words(), lacking(kind, calls)
	for _, action := range resourceActions {
		if slices.Contains(except, action.name) || len(only) > 0 && !slices.Contains(only, action.name) {
			continue
		}
		place, base := path.Join(nested, last), name
		if action.isOfMember && calls.find("shallow") != nil {
			place, base = path.Join(folder, last), last
		}
		if action.isOfMember && !strings.HasSuffix(kind, "ingleton") {
			place = path.Join(place, parameter(last))
		}
		if names := calls.find("names").Arg(0); names.Is(syntax.Literal) {
			base = names.Text
		}
		own := g.name + cmp.Or(calls.settingFor("name", action.name), base+"."+action.name)
		place = path.Join(place, action.suffix)
		in, site := g.forAction(at, action.name, calls)
		handler := g.memberOf(class, action.name)
		route := in.route(site, strings.Fields(action.verbs), place, own, handler)
		if action.suffix != "" {
			route.Args = append(route.Args, wiring.Keyword("<renamed>", verbSetting+action.name))
		}
		routes = append(routes, route)
	}
	return routes
}

// verbSetting starts the names of the settings that hold the segments of "create" and "edit".
const verbSetting = "resourceVerbs."

// spellVerbs returns the settings that resourceVerbs makes of its argument.
func spellVerbs(verbs *syntax.Expr) (settings []*syntax.Expr) {
	for _, action := range []string{"create", "edit"} {
		segment := verbs
		if verbs.Is(syntax.List) {
			segment = wiring.Option(verbs, action)
		}
		if segment != nil {
			settings = append(settings, wiring.SpellSetting(verbSetting+action, wiring.PathOf(segment)))
		}
	}
	return settings
}

// settingFor returns what a chain says for one key, as in name("a", "b") or names(["a" => "b"]), or "".
func (c chain) settingFor(setting, key string) string {
	for _, call := range c {
		if nameOf(call) == setting && len(call.Args) == 2 && call.Arg(0).Spelling() == key {
			return call.Arg(1).Spelling()
		}
	}
	return wiring.Option(c.find(setting+"s"), key).Spelling()
}

// forAction adds the middleware that a chain has for one action. That action's route then stands at the call, since
// the routes of one site share their middleware.
func (g group) forAction(at syntax.Span, action string, calls chain) (group, syntax.Span) {
	for _, call := range calls {
		if call.Callee() == "middlewareFor" && slices.Contains(call.Arg(0).Words(), action) {
			at.Start = call.Of.At
			g.guards = slices.Concat(g.guards, middleware(at, call.Args[1:]))
		}
	}
	return g, at
}
