package ruby

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A reader reads one file.
type reader struct {
	*syntax.Reader
	sides   map[string]sketch.Side // of the methods, by their full names
	classes map[tree.Node]string   // their full names
	lets    map[string]bool        // the helpers that a spec defines
}

func read(grammar *syntax.Grammar, s syntax.Source) *syntax.Document {
	r := &reader{grammar.Parse(s), map[string]sketch.Side{}, map[tree.Node]string{}, map[string]bool{}}
	r.Global = true
	r.Star = true
	for f := range r.Declarations() {
		r.declare(f)
	}
	for call := range r.Tree.Captured("macro") {
		r.declareBy(call)
	}
	for module := range r.Tree.Captured("module") {
		name, _ := r.Unquote(module.Span())
		r.Imported = append(r.Imported, strings.TrimSuffix(path.Base(name), ".rb"))
		r.Imports[name] = name
	}
	hasCases := slices.ContainsFunc(r.File.Symbols, func(s index.Symbol) bool { return s.Flags&index.TestCase != 0 })
	if s.Test && !hasCases && isTestFile(s.Path) && testBlock().MatchString(s.Text.Content) {
		r.File.Symbols[0].Flags |= index.TestCase
	}
	r.scan()
	r.countArgumentSpaces()
	r.ReadProgram(dialect)
	r.spellRoutes()
	if s.Sketched {
		r.sketch()
	}
	r.NoteFaults()
	return r.Document
}

func (r *reader) declare(f *syntax.Found) {
	n, name := f.Node, f.NameNode
	if name.Is("scope_resolution") { // class Admin::User
		f.SetName(name.Field("name"))
		if strings.HasPrefix(name.Text(), "::") {
			f.Qualifier = ""
		}
		f.Qualifier = strings.Trim(syntax.Join(f.Qualifier, dotted(name.Field("scope").Text())), ".")
	}
	object := cmp.Or(n.Field("object"), n.Within("singleton_class", "class", "module").Field("value"))
	if object.Exists() && f.Kind.Callable() {
		if owner := dotted(object.Text()); owner != "self" && owner != f.Outer.Name { // def Other.method
			f.Qualifier = owner
			f.Kind = index.KindMethod
		}
	}
	if name.Is("setter") { // it shares its reader's name
		f.SetName(name.Child(0))
	}
	if !n.Is("assignment") {
		f.BodyAt = cmp.Or(n.Field("parameters"), n.Field("superclass"), name).End()
	}
	for next := n.Next(); next.Is("heredoc_body", "comment"); next = next.Next() {
		if next.Is("heredoc_body") { // it stands after the statement that it is a part of
			f.End = next.End()
		}
	}
	switch {
	case f.Kind.IsType():
		f.Traits, r.classes[n] = syntax.Partial|syntax.If(onlyWraps(n), syntax.Wrapping), f.FullName()
		if r.Test && n.Is("class") && testBlock().MatchString(n.Text()) { // its tests are blocks, which belong to it
			f.Flags = index.TestCode | index.TestCase
		}
	case f.Kind == index.KindMethod:
		r.noteSide(f.FullName(), sideOf(n))
		if f.Name == "initialize" {
			f.Kind = index.KindConstructor
		}
	}
	isTest := r.Test && f.Kind == index.KindMethod && strings.HasPrefix(f.Name, "test_")
	f.Flags |= syntax.If(!isPrivate(n), index.Public) | syntax.If(isTest, index.TestCode|index.TestCase) |
		syntax.If(r.Test && (f.Name == "setup" || f.Name == "teardown"), index.SetUp) |
		syntax.If(name.Is("operator") || slices.Contains(calledByRuby, f.Name), index.Implicit)
	symbol := r.Declare(&f.Declaration)
	r.Expose(symbol, f.Heading())
	if f.Kind.IsType() {
		for statement := range n.Field("body").Children() {
			if statement.Field("method").Says("include", "prepend") {
				r.Expose(symbol, statement.Span())
			}
		}
	}
}

// onlyWraps reports whether a module holds classes or modules, and nothing else.
func onlyWraps(module tree.Node) bool {
	body := slices.Collect(module.Field("body").Children())
	return module.Is("module") && len(body) > 0 && !slices.ContainsFunc(body, func(n tree.Node) bool {
		return !n.Is("class", "module")
	})
}

var calledByRuby = strings.Fields(`initialize initialize_copy method_missing respond_to_missing? to_s to_str to_a to_h to_proc
	inspect hash eql? each coerce included extended inherited prepended`)

func dotted(constant string) string {
	return strings.ReplaceAll(strings.TrimPrefix(constant, "::"), "::", ".")
}

func (r *reader) noteSide(method string, side sketch.Side) {
	if old, ok := r.sides[method]; ok && old != side {
		side = sketch.OnBoth
	}
	r.sides[method] = side
}

// sideOf returns what a member is called on. A module may give its methods to either.
func sideOf(member tree.Node) sketch.Side {
	switch holder := member.Within("class", "module", "singleton_class"); {
	case member.Is("singleton_method") || holder.Is("singleton_class"):
		return sketch.OnType
	case holder.Is("module"):
		return sketch.OnBoth
	}
	return sketch.OnValue
}

// isPrivate reports whether "private" stands before a method, on its line or on one of its own.
func isPrivate(method tree.Node) bool {
	if !method.Is("method") || method.Parent().Is("argument_list") {
		return method.Parent().Parent().Field("method").Says("private")
	}
	before := method
	for before.Exists() && !before.Says("private", "protected", "public") {
		before = before.Previous()
	}
	return before.Says("private")
}

// A macro is a call in a class that declares a member for its first symbol, or for each.
type macro struct {
	kind  index.Kind
	side  sketch.Side
	isAll bool
}

var macros = map[string]macro{
	"attr_reader": {index.KindField, sketch.OnValue, true}, "attr_writer": {index.KindField, sketch.OnValue, true},
	"attr_accessor": {index.KindField, sketch.OnValue, true}, "class_attribute": {index.KindField, sketch.OnBoth, true},
	"cattr_accessor": {index.KindField, sketch.OnBoth, true}, "mattr_accessor": {index.KindField, sketch.OnBoth, true},
	"belongs_to": {index.KindField, sketch.OnValue, false}, "has_one": {index.KindField, sketch.OnValue, false},
	"has_many": {index.KindField, sketch.OnValue, false}, "has_and_belongs_to_many": {index.KindField, sketch.OnValue, false},
	"scope": {index.KindMethod, sketch.OnType, false}, "define_method": {index.KindMethod, sketch.OnValue, false},
	"alias_method": {index.KindMethod, sketch.OnValue, false},
}

// declareBy declares what a call does, if it is a macro.
func (r *reader) declareBy(call tree.Node) {
	callee := call.Field("method").Text()
	if r.Test && slices.Contains([]string{"let", "let!", "subject"}, callee) {
		r.lets[call.Field("arguments").Child(0).Text()[1:]] = true
	}
	m, isMacro := macros[callee]
	class := r.classes[call.Within("class", "module", "method", "singleton_method")]
	if !isMacro || class == "" {
		return
	}
	if side := sideOf(call); side != sketch.OnValue {
		m.side = side
	}
	for symbol := range call.Field("arguments").Children() {
		if !symbol.Is("simple_symbol") || !m.isAll && symbol != symbol.Parent().Child(0) {
			break
		}
		d := &syntax.Declaration{
			Span:      call.Span(),
			NameAt:    symbol.Start() + 1,
			BodyAt:    symbol.End(),
			Qualifier: class,
			Name:      symbol.Text()[1:],
			Kind:      m.kind, Flags: index.Public,
		}
		r.noteSide(d.FullName(), m.side)
		r.Expose(r.Declare(d), d.Heading())
	}
}
