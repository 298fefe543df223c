package ruby

// This file reads the routes of Rails, which nest as their blocks do.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

// A scope is what the routes inside a block share.
type scope struct {
	path, name, module string
	isChoosy           bool // see [wiring.Choosy]
	isForm             bool // its route is one that a resource lacks in an application that is only an API

	options   map[string]*syntax.Expr // the keywords that hold unless a route has its own, such as "via"
	patterns  map[string]string       // that parameters must fit
	pathNames map[string]string       // the segments that actions have in place of their names

	// The members of a shallow resource keep only the path and the name of the namespaces around it.
	shallowPath, shallowName string

	resource *resource // the nearest around it, or nil
	level    level

	*declarations
}

// declarations are what a file of routes has named so far.
type declarations struct {
	folder    string                  // of the application's settings
	blocks    map[string]*syntax.Expr // its concerns and its methods
	variables map[string]*syntax.Expr
}

func newScope(file string) scope {
	folder := file[:strings.LastIndex(file, "config/routes")] + "config"
	return scope{
		options: map[string]*syntax.Expr{}, patterns: map[string]string{}, pathNames: map[string]string{},
		declarations: &declarations{folder, map[string]*syntax.Expr{}, map[string]*syntax.Expr{}},
	}
}

func (s scope) spellAll(statements []*syntax.Expr) (routes []*syntax.Expr) {
	for _, e := range statements {
		switch {
		case e.Is(syntax.Call):
			routes = append(routes, s.spell(route{wiring.Substitute(e, s.variables)})...)
		case e.Is(syntax.Function):
			s.blocks[e.Text] = e
		case e.Is(syntax.Assign) && e.Of.Is(syntax.Name) && e.Arg(0).Is(syntax.Function):
			s.blocks[e.Of.Text] = e.Arg(0)
		case e.Is(syntax.Assign) && e.Of.Is(syntax.Name):
			s.variables[e.Of.Text] = e.Arg(0)
		default:
			routes = append(routes, s.spellAll(e.Parts())...)
		}
	}
	return routes
}

// A route is a call in a file of routes.
type route struct{ *syntax.Expr }

func (r route) option(key string) *syntax.Expr {
	i := slices.IndexFunc(r.options(), func(pair *syntax.Expr) bool { return pair.Text == key })
	if i < 0 {
		return nil
	}
	return r.options()[i].Arg(0)
}

// options returns the keyword arguments, which may be in braces.
func (r route) options() (pairs []*syntax.Expr) {
	for _, arg := range r.Args {
		if arg.Is(syntax.Pair) {
			pairs = append(pairs, arg)
		} else if arg.Is(syntax.List) && arg.Arg(0).Is(syntax.Pair) {
			pairs = append(pairs, arg.Args...)
		}
	}
	return pairs
}

// subjects returns the other arguments, less the block and those that are spread.
func (r route) subjects() []*syntax.Expr {
	return slices.DeleteFunc(slices.Clone(r.Args), func(arg *syntax.Expr) bool {
		return arg.Is(syntax.Pair, syntax.Function) || arg.Is(syntax.Other) && arg != r.Arg(0) ||
			arg.Is(syntax.List) && arg.Arg(0).Is(syntax.Pair)
	})
}

// first returns the string of the first of those.
func (r route) first() string { return textOf(append(r.subjects(), nil)[0]) }

// text returns the string of a keyword argument, or else a default.
func (r route) text(key, fallback string) string {
	if value := r.option(key); value != nil {
		return textOf(value)
	}
	return fallback
}

// textOf returns a string with a hole for each part that is not known. It is empty for nil and false.
func textOf(e *syntax.Expr) string {
	if e.Is(syntax.Other) && len(e.Args) == 0 {
		return ""
	}
	return wiring.PathOf(e)
}

// block returns the call's own, or nil.
func (r route) block() *syntax.Expr {
	if last := r.Arg(len(r.Args) - 1); last.Is(syntax.Function) {
		return last
	}
	return nil
}

func (s scope) spell(r route) []*syntax.Expr {
	switch callee := r.Callee(); callee {
	case "get", "post", "put", "patch", "delete", "options", "match":
		return s.match(r)
	case "root":
		return s.root(r)
	case "resources", "resource":
		return s.spellResources(r)
	case "namespace":
		name := r.first()
		s = s.nested().within(r, r.text("path", name), r.text("as", name), r.text("module", name))
	case "scope":
		var parts []string
		for _, subject := range r.subjects() {
			parts = append(parts, textOf(subject))
		}
		s = s.within(r, r.text("path", path.Join(parts...)), r.text("as", ""), r.text("module", ""))
	case "defaults", "with_options":
		s = s.with(r)
	case "constraints", "authenticate", "authenticated", "unauthenticated":
		s = s.with(route{new(syntax.Expr)})
		s.constrain(r.options())
		s.isChoosy = s.isChoosy || len(r.options()) == 0
	case "controller":
		s = s.withOption(callee, r.Arg(0))
	case "shallow":
		s = s.withOption(callee, r.Of)
	case "member", "collection", "new", "nested":
		s = s.on(callee)
	case "concern":
		s.blocks[r.first()] = r.block()
		return nil
	case "concerns":
		return s.spellConcerns(r.subjects())
	case "draw":
		return s.draw(r)
	case "mount":
		return s.mount(r)
	case "each", "each_pair":
		if r.Of.Is(syntax.Select) && r.Of.Of.Is(syntax.List) {
			return s.spellRows(r.Of.Of, r.block())
		}
	case "call":
		return s.spellDeclared(r.Of.Of.Callee(), r.Args)
	case "direct", "resolve": // their blocks make URLs
		return nil
	default:
		return append(s.spellDeclared(callee, r.Args), s.spellAll(r.block().Parts())...)
	}
	return s.spellAll(r.block().Parts())
}

// with returns a scope that has a call's keywords too.
func (s scope) with(r route) scope {
	s.options, s.patterns, s.pathNames = maps.Clone(s.options), maps.Clone(s.patterns), maps.Clone(s.pathNames)
	if r.option("only") != nil || r.option("except") != nil {
		delete(s.options, "only")
		delete(s.options, "except")
	}
	for _, pair := range r.options() {
		switch value := pair.Arg(0); {
		case pair.Text == "constraints" && value.Arg(0).Is(syntax.Pair):
			s.constrain(value.Args)
		case pair.Text == "constraints" || patternOf(value) != "":
			s.constrain([]*syntax.Expr{pair})
		case pair.Text == "path_names":
			for _, name := range value.Parts() {
				s.pathNames[name.Text] = textOf(name.Arg(0))
			}
		case pair.Text == "defaults":
			s = s.with(route{value})
		case slices.Contains([]string{"action", "controller", "except", "only", "shallow", "to", "via"}, pair.Text):
			s.options[pair.Text] = value
		}
	}
	return s
}

func (s scope) withOption(key string, value *syntax.Expr) scope {
	return s.with(route{&syntax.Expr{Args: []*syntax.Expr{wiring.Keyed(key, value)}}})
}

// constrain notes the patterns of parameters. Any other constraint is on the rest of a request.
func (s *scope) constrain(pairs []*syntax.Expr) {
	for _, pair := range pairs {
		pattern := patternOf(pair.Arg(0))
		if pattern != "" {
			s.patterns[pair.Text] = pattern
		}
		s.isChoosy = s.isChoosy || pattern == "" || slices.Contains([]string{"format", "host", "subdomain"}, pair.Text)
	}
}

var regexpLiteral = lazy.Regexp(`(?s)^(?:/|%r.)(.*)[^a-z]([a-z]*)$`)

// patternOf returns a regular expression as a parameter's rule, or "" for anything else.
func patternOf(e *syntax.Expr) string {
	if !e.Is(syntax.Other) {
		return ""
	}
	switch m := regexpLiteral().FindStringSubmatch(e.Text); {
	case m == nil:
		return ""
	case m[2] != "" || strings.Contains(m[1], "#{"):
		return urlpath.Limited
	default:
		return urlpath.Rule(m[1])
	}
}

// within returns the scope inside a block that adds a path, a name or a module.
func (s scope) within(r route, place, name, module string) scope {
	s = s.with(r)
	s.path, s.name, s.module = path.Join(s.path, place), join(s.name, name), path.Join(s.module, module)
	if s.level == inMembers && r.Callee() != "namespace" {
		place, name = "", ""
	}
	s.shallowPath = path.Join(s.shallowPath, r.text("shallow_path", place))
	s.shallowName = join(s.shallowName, r.text("shallow_prefix", name))
	return s
}

func join(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), "_")
}

func (s scope) spellConcerns(names []*syntax.Expr) (routes []*syntax.Expr) {
	for _, name := range (&syntax.Expr{Args: names}).Words() {
		routes = append(routes, s.spellDeclared(name, nil)...)
	}
	return routes
}

// spellDeclared returns the routes of a concern or of a method, if the file has one of a name.
func (s scope) spellDeclared(name string, args []*syntax.Expr) []*syntax.Expr {
	block := s.blocks[name]
	if block == nil {
		return nil
	}
	delete(s.blocks, name) // so that one which names itself ends
	defer func() { s.blocks[name] = block }()
	values := map[string]*syntax.Expr{}
	for i, arg := range args[:min(len(args), len(block.Params))] {
		values[block.Params[i].Text] = arg
	}
	return s.spellAll(wiring.Substitute(block, values).Args)
}

// spellRows returns the routes of a loop over a literal.
func (s scope) spellRows(rows, block *syntax.Expr) (routes []*syntax.Expr) {
	if block == nil {
		return nil
	}
	for _, row := range rows.Args {
		routes = append(routes, s.spellAll(wiring.Substitute(block, wiring.FieldsOf(row, block.Params)).Args)...)
	}
	return routes
}

// draw returns the inclusion of a file, or the routes of an application or an engine. The path of an engine's is not
// known until it is mounted.
func (s scope) draw(r route) []*syntax.Expr {
	if r.block() == nil {
		return s.include(r, s.folder+"/routes/"+r.first(), "")
	}
	if routes := r.Of.Of; routes.Is(syntax.Call) && routes.Of.Is(syntax.Select) {
		if s.module = engineOf(routes.Of.Of); s.module != "" {
			return append(s.spellAll(r.block().Args), wiring.SpellOwn(urlpath.Hole))
		}
	}
	return s.spellAll(r.block().Args)
}

// engineOf returns the folder that is named after an engine's module, or "" if a class is none.
func engineOf(class *syntax.Expr) string {
	if !class.Is(syntax.Select) || class.Text != "Engine" {
		return ""
	}
	return words.Snake(class.Of.Callee())
}

func (s scope) include(r route, file, place string) []*syntax.Expr {
	inclusion := wiring.Inclusion{
		File: file, Prefix: path.Join(s.path, place), Name: s.name, Module: camelize(s.module),
	}
	return []*syntax.Expr{inclusion.Spell(r.Span)}
}

// mount reads the forms mount A, at: "b"; and mount A => "b".
func (s scope) mount(r route) []*syntax.Expr {
	app, place := r.Arg(0), r.text("at", "")
	if app.Is(syntax.Pair) {
		app, place = app.Of, textOf(app.Arg(0))
	}
	if engine := engineOf(app); engine != "" {
		s.module = ""
		return s.include(r, engine+"/config/routes", place)
	}
	return s.make(r, nil, path.Join(place, "{...}"), "", rackHandler(app))
}

// rackHandler returns what a Rack application runs. A redirect runs nothing.
func rackHandler(app *syntax.Expr) *syntax.Expr {
	if app.Is(syntax.Call) && app.Callee() == "new" {
		app = app.Of.Of
	}
	switch {
	case app.Is(syntax.Function):
		return app
	case app.Is(syntax.Call):
		return route{app}.block()
	case syntax.IsCapitalized(app.Callee()):
		return wiring.MemberOf(app, "call")
	}
	return nil
}

func (s scope) root(r route) []*syntax.Expr {
	s = s.with(r)
	if to := r.subjects(); len(to) > 0 {
		s.options["to"] = to[0]
	}
	name := s.nameOf(r.text("as", "root"))
	if s.level == inResources {
		s.path, name = path.Join(s.path, s.resource.path), join(s.name, s.resource.many, r.text("as", "root"))
	}
	return s.make(r, []string{"GET"}, "", name, s.handler(""))
}

// match reads the forms get "a", to: "b#c"; get "a" => "b#c"; get :c; and get "b/c".
func (s scope) match(r route) (routes []*syntax.Expr) {
	s = s.with(r).on(r.text("on", ""))
	switch s.level {
	case inResources:
		s = s.nested()
	case inSingular:
		s = s.on("member")
	}
	s.module = path.Join(s.module, r.text("module", ""))
	subjects := r.subjects()
	if pairs := r.options(); len(subjects) == 0 && len(pairs) > 0 {
		subjects, s.options["to"] = []*syntax.Expr{pairs[0].Of}, pairs[0].Arg(0)
	}
	verbs := []string{r.Callee()}
	if r.Callee() == "match" {
		verbs = s.options["via"].Words() // "all" is no verb, and so means any
	}
	for _, subject := range subjects {
		routes = append(routes, s.single(r, verbs, subject)...)
	}
	return routes
}

var (
	plainPath = lazy.Regexp(`^[\w/-]+$`)
	shorthand = lazy.Regexp(`^/?([\w-]+(?:/[\w-]+)*)/([\w-]+)$`)
)

// single returns the route of a path, or of an action that a symbol names.
func (s scope) single(r route, verbs []string, subject *syntax.Expr) []*syntax.Expr {
	place := strings.TrimSuffix(textOf(subject), "(.:format)")
	word := ""
	if plainPath().MatchString(place) {
		word = strings.ReplaceAll(place, "-", "_")
	}
	handler := s.handler(word)
	if m := shorthand().FindStringSubmatch(word); m != nil && s.options["to"] == nil && s.options["action"] == nil {
		handler = s.actionOf(m[1], m[2])
	}
	name := strings.ReplaceAll(strings.Trim(word, "/"), "/", "_")
	if s.isImplied(word) {
		name = ""
	}
	if isSymbol(subject) {
		place = r.text("path", s.segmentOf(place))
	}
	if as := r.option("as"); as.Is(syntax.Other) || as == nil && word == "" && s.resource != nil {
		name = ""
	} else {
		name = s.nameOf(r.text("as", name))
	}
	return s.make(r, verbs, place, name, handler)
}

// isSymbol tells one from a string, which has a closing quote.
func isSymbol(e *syntax.Expr) bool { return e.Is(syntax.Literal) && e.End == e.At+len(e.Text) }

// handler returns what a route of the scope runs, given the action that its path names. It may be nil.
func (s scope) handler(action string) *syntax.Expr {
	to := s.options["to"]
	if to != nil && !to.Is(syntax.Literal, syntax.Concat) {
		return rackHandler(to)
	}
	if controller, action, ok := strings.Cut(textOf(to), "#"); ok {
		return s.actionOf(cmp.Or(controller, textOf(s.options["controller"])), action)
	}
	return s.actionOf(textOf(s.options["controller"]), cmp.Or(textOf(to), textOf(s.options["action"]), action))
}

func (s scope) actionOf(controller, action string) *syntax.Expr {
	if !plainPath().MatchString(controller) || !plainPath().MatchString(action) {
		return nil
	}
	if !strings.HasPrefix(controller, "/") {
		controller = path.Join(s.module, controller)
	}
	return wiring.MemberOf(wiring.String(camelize(controller)+"Controller"), action)
}

var parameter = lazy.Regexp(`:\w+`)

// make returns a route. Of a part of the path in round brackets, which may be left out, one route is made with it and
// one without.
func (s scope) make(r route, verbs []string, place, name string, handler *syntax.Expr) (routes []*syntax.Expr) {
	if handler == nil {
		return nil
	}
	span := r.Span
	if r.block() != nil {
		span.End = r.block().Start
	}
	var more []*syntax.Expr
	if s.isChoosy {
		more = append(more, wiring.Keyword("<choosy>", ""))
	}
	if s.isForm {
		more = append(more, wiring.Keyword("<unless>", apiSetting(s.folder)))
	}
	whole := strings.Replace(path.Join("/", s.path, place), "(.:format)", "", 1)
	for _, spelled := range urlpath.Optional(whole, '(', ')') {
		spelled = parameter().ReplaceAllStringFunc(path.Clean("/"+spelled), func(name string) string {
			return urlpath.Parameter(name[1:], s.patterns[name[1:]])
		})
		routes = append(routes, wiring.SpellRoute(span, verbs, spelled, name, handler, more...))
	}
	return routes
}
