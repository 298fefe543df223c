package kotlin

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A reader reads one file.
type reader struct{ *syntax.Reader }

func read(grammar *syntax.Grammar, s syntax.Source) *syntax.Document {
	r := reader{grammar.Parse(s)}
	// A package's own declarations need no import.
	r.Global = true
	r.Star = true
	r.countLineBreaks()
	for f := range r.Declarations() {
		r.declare(f)
	}
	for statement := range r.Tree.Captured("import") {
		name, alias := lastName(statement.Child(0)), statement.Child(1)
		switch {
		case statement.Is("package_header") || statement.Part("*").Exists():
			r.Expose(0, statement.Span())
		case alias.Exists():
			r.Import(alias.Text(), name.Text(), statement.Child(0).Text())
		default:
			r.Import(name.Text(), name.Text(), statement.Child(0).Text())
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

// countLineBreaks adds a word for each that ends a statement, though the grammar reads on past it.
func (r reader) countLineBreaks() {
	var words []syntax.Word
	for sign := range r.Tree.Captured("opener") {
		before := r.Text.Content[sign.Parent().Child(0).End():sign.Start()]
		around := sign.Within("block", "lambda_literal", "parenthesized_expression", "value_arguments", "if_expression")
		if strings.Contains(before, "\n") && (!around.Exists() || around.Is("block", "lambda_literal")) {
			words = append(words, syntax.NewWord("\n", sign.Start(), 0))
		}
	}
	r.Insert(words)
}

// lastName returns the last of the names that a node holds directly.
func lastName(dotted tree.Node) (last tree.Node) {
	for part := range dotted.Children() {
		if part.Is("identifier") {
			last = part
		}
	}
	return last
}

func (r reader) declare(f *syntax.Found) {
	n := f.Node
	if strings.HasPrefix(f.Name, "`") {
		f.Name = strings.Trim(f.Name, "`")
		f.NameAt++
	}
	if block := f.Body.Part("block"); block.Exists() {
		r.SetBody(f, block)
	}
	if n.Is("secondary_constructor", "anonymous_initializer") {
		f.Kind = index.KindConstructor
		f.Name = f.Outer.Name
	}
	if says(n, "private") || n.Parent().Parent().Is("companion_object") {
		f.Slots = []string{index.NoSlot}
	}
	f.Traits = syntax.If(receiverOf(n).Exists(), syntax.Attached) |
		syntax.If(n.Is("anonymous_initializer"), syntax.Initializer)
	isTest := f.Kind == index.KindMethod && isAnnotated(n, jvm.TestAnnotations...)
	isSetUp := r.Test && !isTest && (isAnnotated(n, jvm.SetUpAnnotations...) || f.Kind == index.KindConstructor)
	f.Flags = syntax.If(!says(n, "private", "internal"), index.Public) |
		syntax.If(isTest, index.TestCode|index.TestCase) |
		syntax.If(isSetUp, index.SetUp) |
		syntax.If(f.Name == "main" || f.Kind == index.KindConstructor || says(n, "operator"), index.Implicit)

	surface := f.Heading()
	if f.Body.Part("=").Exists() && !f.Body.Previous().Is("user_type", "nullable_type") {
		// Its result's type is that of its body.
		surface = f.Span
	}
	r.Expose(r.Declare(&f.Declaration), surface)
	if n.Is("property_declaration", "class_parameter") && !says(n, "private") {
		r.bindAccessors(f)
	}
}

// bindAccessors notes the methods by which Java uses a property.
func (r reader) bindAccessors(property *syntax.Found) {
	getter, setter := jvm.Accessors(property.Name)
	r.Bindings = append(r.Bindings, syntax.Binding{Name: getter, Original: property.FullName(), Access: index.Read})
	if property.Node.Part("var").Exists() {
		r.Bindings = append(r.Bindings, syntax.Binding{
			Name:     setter,
			Original: property.FullName(),
			Access:   index.Write,
		})
	}
}

// says reports whether a declaration has any of some modifiers.
func says(declaration tree.Node, modifiers ...string) bool {
	for modifier := range declaration.Part("modifiers").Children() {
		if modifier.Says(modifiers...) {
			return true
		}
	}
	return false
}

// annotationsOf returns a declaration's annotations, each as a type or as a call of one.
func annotationsOf(declaration tree.Node) (found []tree.Node) {
	for modifier := range declaration.Part("modifiers").Children() {
		if annotation := modifier.Part("user_type", "constructor_invocation"); annotation.Exists() {
			found = append(found, annotation)
		}
	}
	return found
}

func isAnnotated(declaration tree.Node, names ...string) bool {
	return slices.ContainsFunc(annotationsOf(declaration), func(a tree.Node) bool {
		return slices.Contains(names, annotationName(a))
	})
}

func annotationName(annotation tree.Node) string {
	if annotation.Is("constructor_invocation") {
		annotation = annotation.Child(0)
	}
	return lastName(annotation).Text()
}

// receiverOf returns the type that a function or a property extends.
func receiverOf(declaration tree.Node) tree.Node {
	if !declaration.Is("function_declaration", "property_declaration") {
		return tree.Node{}
	}
	return declaration.Part(".").Previous()
}
