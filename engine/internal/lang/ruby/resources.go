package ruby

// This file reads the routes that Rails gives a resource, and how those in its block are placed and named.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

// A resource is a set of things, or a singular one, which has no index and no ID.
type resource struct {
	path      string
	one, many string // in the names of routes
	id        string // the parameter, if it has one
	isShallow bool
}

// A level says for which part of its resource a scope is.
type level uint8

const (
	atTop       level = iota
	inResources       // in the resource's block itself
	inSingular
	inMembers // below the path of a member, as other resources are
	onMember
	onCollection
	onNew
)

// actions are in the order in which Rails adds them.
var actions = []struct{ name, verbs, on string }{
	{"index", "GET", "collection"}, {"create", "POST", "collection"}, {"new", "GET", "new"}, {"edit", "GET", "member"},
	{"show", "GET", "member"}, {"update", "PATCH PUT", "member"}, {"destroy", "DELETE", "member"},
}

// spellResources returns the routes in the block of each resource, and then its own.
func (s scope) spellResources(r route) (routes []*syntax.Expr) {
	for _, name := range r.subjects() {
		inner := s.inResource(r, textOf(name))
		routes = slices.Concat(routes, inner.spellAll(r.block().Parts()),
			inner.spellConcerns([]*syntax.Expr{r.option("concerns")}))
		limits := s.with(r).options
		for _, action := range actions {
			isUnlisted := isList(limits["only"]) && !slices.Contains(limits["only"].Words(), action.name)
			isLeftOut := isUnlisted || slices.Contains(limits["except"].Words(), action.name)
			if isLeftOut || inner.level == inSingular && action.name == "index" {
				continue
			}
			in, word := inner.on(action.on), action.name
			if in.isImplied(word) {
				word = ""
			}
			in.isForm = !isList(limits["only"]) && (action.name == "new" || action.name == "edit")
			routes = append(routes, in.make(
				r, strings.Fields(action.verbs), in.segmentOf(action.name), in.nameOf(word), in.handler(action.name),
			)...)
		}
	}
	return routes
}

func isList(e *syntax.Expr) bool { return e.Is(syntax.Literal, syntax.List) }

// inResource returns the scope of a resource's block.
func (s scope) inResource(r route, name string) scope {
	if shallow := r.option("shallow"); shallow != nil {
		s = s.withOption("shallow", shallow)
	}
	outer := s.nested()
	s = outer.within(r, "", "", r.text("module", ""))
	// A resource's list of actions is not for those inside it.
	for _, key := range []string{"only", "except"} {
		s.options[key] = outer.options[key]
	}
	own := &resource{path: r.text("path", name), one: r.text("as", name), many: r.text("as", name)}
	controller := words.Plural(name)
	s.level = inSingular
	if r.Callee() == "resources" {
		own.one, own.id = words.Singular(own.many), r.text("param", "id")
		own.isShallow = s.options["shallow"] != nil && !wiring.IsFalse(s.options["shallow"])
		s.level, controller = inResources, name
	}
	if own.id != "" && own.one == own.many {
		own.many += "_index"
	}
	s.resource = own
	return s.withOption("controller", wiring.String(r.text("controller", controller)))
}

// on returns a resource's scope for "member", "new", "collection" or "nested".
func (s scope) on(part string) scope {
	if s.level != inResources && s.level != inSingular {
		return s
	}
	switch part {
	case "member":
		s = s.belowMember(s.resource.id)
		s.level = onMember
	case "collection":
		s.path, s.level = path.Join(s.path, s.resource.path), onCollection
	case "new":
		s.path, s.level = path.Join(s.path, s.resource.path, cmp.Or(s.pathNames["new"], "new")), onNew
	case "nested":
		return s.nested()
	}
	return s
}

// nested returns the scope of what is right inside a resource's block. Any other stays as it is.
func (s scope) nested() scope {
	if s.level != inResources && s.level != inSingular {
		return s
	}
	id := s.resource.one + "_" + s.resource.id
	s = s.belowMember(id)
	s.name, s.level = join(s.name, s.resource.one), inMembers
	s.patterns = maps.Clone(s.patterns)
	s.patterns[id] = cmp.Or(s.patterns[s.resource.id], s.patterns[id])
	return s
}

// belowMember returns a scope with the path of a member, given its parameter.
func (s scope) belowMember(id string) scope {
	if s.resource.isShallow {
		s.path, s.name = s.shallowPath, s.shallowName
	}
	s.path = path.Join(s.path, s.resource.path)
	if s.resource.id != "" {
		s.path = path.Join(s.path, ":"+id)
	}
	return s
}

// isImplied reports whether an action adds no word to the path and the name of its route.
func (s scope) isImplied(action string) bool {
	return s.level >= onMember &&
		slices.Contains([]string{"index", "create", "new", "show", "update", "destroy"}, action)
}

func (s scope) segmentOf(action string) string {
	if s.isImplied(action) {
		return ""
	}
	return cmp.Or(s.pathNames[action], action)
}

// nameOf returns the name of a route of the scope, given its own word.
func (s scope) nameOf(word string) string {
	switch {
	case s.resource == nil || s.level == inMembers:
		return join(s.name, word)
	case s.level == onCollection:
		return join(word, s.name, s.resource.many)
	case s.level == onNew:
		return join(word, "new", s.name, s.resource.one)
	case s.level == onMember:
		return join(word, s.name, s.resource.one)
	}
	return join(s.name, s.resource.one, word)
}
