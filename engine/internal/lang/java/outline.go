package java

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A reader reads one file.
type reader struct {
	*syntax.Reader
	methods map[tree.Node]map[string]bool // see hasMethod
}

func read(grammar *syntax.Grammar, s syntax.Source) *syntax.Document {
	r := reader{grammar.Parse(s), map[tree.Node]map[string]bool{}}
	// A package's own classes need no import.
	r.Global = true
	r.Star = true
	if usesLombok(s.Text.Content) {
		r.Generated = map[int]string{}
	}
	for f := range r.Declarations() {
		r.declare(f)
		if r.Generated != nil && f.Node.Is("class_declaration", "enum_declaration") {
			r.generateMembers(f)
		}
	}
	for statement := range r.Tree.Captured("import") {
		if statement.Is("package_declaration") || statement.Part("asterisk").Exists() {
			r.Expose(0, statement.Span())
		} else {
			name := syntax.Head(statement.Child(0)).Text()
			r.Import(name, name, statement.Child(0).Text())
		}
	}
	r.scan()
	r.ReadProgram(dialect)
	if s.Sketched {
		r.sketch()
	}
	r.NoteFaults()
	return r.Document
}

func (r reader) declare(f *syntax.Found) {
	whole := f.Node
	if whole.Is("variable_declarator") {
		whole = whole.Parent()
		f.Span = whole.Span()
		f.BodyAt = whole.End()
		if r.hasMethod(whole.Parent(), f.Name) && f.Outer.Kind.IsType() {
			f.Qualifier = syntax.Join(f.Qualifier, sketch.FieldQualifier)
		}
	}
	if whole.Is("constructor_declaration", "compact_constructor_declaration") {
		f.Kind = index.KindConstructor
	}
	if f.Kind == index.KindMethod || f.Kind == index.KindField {
		f.Slots = []string{slotOf(f)}
	}
	isPublicVoid := says(whole, "public") && whole.Field("type").Is("void_type")
	isOldTest := r.Test && strings.HasPrefix(f.Name, "test") && isPublicVoid
	isMarkedSetUp := isAnnotated(whole, jvm.SetUpAnnotations...) && !isAnnotated(whole, jvm.TestAnnotations...)
	isOldSetUp := f.Kind == index.KindMethod && (f.Name == "setUp" || f.Name == "tearDown") &&
		f.Outer.Node.Field("superclass").Exists() && !says(whole, "private")
	isSetUp := (r.Test || isAnnotated(f.Outer.Node, "Test")) && (isMarkedSetUp || isOldSetUp)
	isByClass := isAnnotated(f.Outer.Node, "Test") && isPublicVoid // as TestNG has it
	isMarkedTest := isAnnotated(whole, jvm.TestAnnotations...)
	isTest := f.Kind == index.KindMethod && !isSetUp && (isOldTest || isByClass || isMarkedTest)
	isPublic := says(whole, "public", "protected") || f.Outer.Kind == index.KindInterface || whole.Is("enum_constant")
	isImplicit := f.Name == "main" || f.Kind == index.KindConstructor || slices.Contains(calledBySerialization, f.Name)
	f.Flags = syntax.If(isPublic, index.Public) |
		syntax.If(isTest, index.TestCode|index.TestCase) |
		syntax.If(isSetUp, index.SetUp) |
		syntax.If(isImplicit, index.Implicit)
	r.Expose(r.Declare(&f.Declaration), f.Heading())
}

// hasMethod reports whether the body of a type declares a method of some name.
func (r reader) hasMethod(body tree.Node, name string) bool {
	if r.methods[body] == nil {
		r.methods[body] = map[string]bool{}
		for member := range body.Children() {
			if member.Is("method_declaration") {
				r.methods[body][member.Field("name").Text()] = true
			}
		}
	}
	return r.methods[body][name]
}

// says reports whether a declaration has any of some modifiers.
func says(declaration tree.Node, modifiers ...string) bool {
	return declaration.Part("modifiers").Part(modifiers...).Exists()
}

func isAnnotated(declaration tree.Node, names ...string) bool {
	for modifier := range declaration.Part("modifiers").Children() {
		if syntax.Head(modifier.Field("name")).Says(names...) {
			return true
		}
	}
	return false
}

// slotOf returns what tells a member's overloads apart; see index.Symbol.Slots.
func slotOf(f *syntax.Found) string {
	switch {
	case f.Node.Parent().Is("formal_parameters"): // a record's component is also a method
		return ""
	case f.Kind != index.KindMethod || says(f.Node, "private", "static"):
		return index.NoSlot
	}
	var types []string
	for parameter := range f.Node.Field("parameters").Children() {
		if parameter.Is("receiver_parameter") || parameter.Field("name").Says("this") {
			continue
		}
		typ := cmp.Or(parameter.Field("type"), parameter.Part("...").Previous())
		for typ.Is("array_type") {
			typ = typ.Field("element")
		}
		name := cmp.Or(syntax.Head(typ), typ).Text()
		if isTypeVariable(name, f.Node) {
			name = index.AnyType
		}
		types = append(types, name)
	}
	return strings.Join(types, ",")
}

// isTypeVariable reports whether a method, or a type around it, declares a name as one.
func isTypeVariable(name string, method tree.Node) bool {
	for n := method; n.Exists(); n = n.Parent() {
		if n.Has("function") || n.Has("type") || n.Has("interface") {
			for parameter := range n.Field("type_parameters").Children() {
				if parameter.Part("type_identifier").Says(name) {
					return true
				}
			}
		}
	}
	return false
}

// calledBySerialization names the methods that object streams find by reflection, even if they are private.
var calledBySerialization = []string{"readObject", "readObjectNoData", "readResolve", "writeObject", "writeReplace"}
