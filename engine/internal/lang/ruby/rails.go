package ruby

// This file holds the rules of Rails, but for those of its routes.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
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
	{
		Names: "follow_redirect! click_on click_link click_button click_link_or_button", Does: wiring.Send, Sure: true,
		Path: "0", Amend: wiring.Anywhere,
	},
	{Names: helper, Does: wiring.Reverse, Name: "0"},
	{
		Names: `before_action after_action around_action prepend_before_action prepend_after_action
			prepend_around_action append_before_action append_after_action append_around_action rescue_from`,
		Does: wiring.Use, Sure: true, Guards: "0..", Amend: callbacks,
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
	if holdsRoutes(r.Path) {
		r.Program.Args = newScope(r.Path).spellAll(r.Program.Args)
		return
	}
	if path.Base(r.Path) == "application.rb" && apiOnly().MatchString(r.Text.Content) {
		r.Program.Args = append(r.Program.Args, wiring.SpellSetting(apiSetting(path.Dir(r.Path)), "true"))
	}
	controller := ""
	if m := controllerTest().FindStringSubmatch(r.Path); m != nil {
		controller = camelize(m[1]) + "Controller"
	}
	spellHelpers(r.Program, controller)
}

var apiOnly = lazy.Regexp(`(?m)^\s*config\.api_only\s*=\s*true\b`)

// apiSetting returns the name of the one that makes an application only an API, given its folder of settings.
func apiSetting(folder string) string { return folder + "/api_only" }

func holdsRoutes(file string) bool {
	return strings.HasSuffix("/"+file, "/config/routes.rb") || strings.Contains("/"+file, "/config/routes/")
}

// bearsOnRoutes reports whether it matters that a bare name in a file is a call.
func bearsOnRoutes(name, file string) bool {
	return routeOfHelper(name) != "" || name == "follow_redirect!" || holdsRoutes(file)
}

var controllerTest = lazy.Regexp(`(?:^|/)(?:controllers|functional)/(.+)_controller_(?:spec|test)\.rb$`)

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
	if name := routeOfHelper(e.Callee()); name != "" && e.Is(syntax.Call) && hasHelpers(e.Of.Of) {
		*e = *wiring.NewCall(helper, e.Span, append([]*syntax.Expr{wiring.String(name)}, e.Args...)...)
	}
}

// hasHelpers reports whether a receiver, which may be nil, has the helpers of routes.
func hasHelpers(receiver *syntax.Expr) bool {
	return receiver == nil || slices.Contains([]string{"helpers", "main_app", "url_helpers"}, receiver.Callee())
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
