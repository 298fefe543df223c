package csharp

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A reader reads one file.
type reader struct {
	*syntax.Reader
	extensions []extension
}

func read(grammar *syntax.Grammar, s syntax.Source) *syntax.Document {
	r := reader{grammar.Parse(s), extensionsIn(s.Text.Content)}
	for _, e := range r.extensions {
		r.Govern(e.body, r.Hash(0, e.heading))
		r.Expose(0, e.heading)
	}
	r.Global = true
	r.Star = true
	for f := range r.Declarations() {
		r.declare(f)
	}
	for name := range r.Tree.Captured("space") {
		r.Expose(0, name.Span())
	}
	for using := range r.Tree.Captured("import") {
		r.Expose(0, using.Span())
		if alias := using.Field("name"); alias.Exists() {
			r.Import(alias.Text(), syntax.Head(using.Child(1)).Text(), using.Text())
		}
		if using.Part("global").Exists() {
			r.Bind(syntax.Everywhere, syntax.Everywhere, using.Text())
		}
	}
	r.scan()
	r.ReadProgram(dialect)
	r.routeControllers(r.Program)
	if s.Sketched {
		r.sketch()
	}
	r.NoteFaults()
	return r.Document
}

// unnamed holds the names of the members that code runs without naming them.
var unnamed = map[string]string{"indexer_declaration": "Item", "destructor_declaration": "Finalize"}

func (r reader) declare(f *syntax.Found) {
	whole := f.Node
	switch {
	case whole.Is("variable_declarator"):
		whole = whole.Parent().Parent()
		f.Span = whole.Span()
		f.BodyAt = whole.End()
	case whole.Is("constructor_declaration"):
		f.Kind = index.KindConstructor
	case unnamed[whole.Kind()] != "":
		f.Name = unnamed[whole.Kind()]
	}
	f.Name = strings.TrimPrefix(f.Name, "@")
	if f.Kind == index.KindMethod || f.Kind == index.KindField {
		f.Slots = []string{slotOf(whole)}
	}
	f.Traits = syntax.If(f.Kind.IsType() && says(whole, "partial"), syntax.Partial) |
		syntax.If(receiverOf(whole).Exists() || r.isExtension(whole), syntax.Attached)

	isPublic := says(whole, "public", "protected") ||
		f.Outer.Kind == index.KindInterface || whole.Is("enum_member_declaration", "parameter")
	isTest := f.Kind == index.KindMethod && hasAttribute(whole, testAttributes...)
	isLifeCycle := slices.Contains([]string{"InitializeAsync", "Dispose", "DisposeAsync"}, f.Name)
	isSetUp := r.Test && (isLifeCycle || hasAttribute(whole, setUpAttributes...))
	isOrdinary := whole.Is("method_declaration", "local_function_statement")
	isOfHeir := f.Outer.Node.Part("base_list").Exists() && !says(whole, "static")
	isMessage := isOfHeir && !isPublic && message().MatchString(f.Name)
	isOfSequence := slices.Contains(calledOnSequences, f.Name) && strings.Contains(f.Outer.Node.Text(), "GetEnumerator")
	compares := isOfHeir && (f.Name == "CompareTo" || f.Name == "Equals") && !says(whole, "override")
	isByPattern := slices.Contains(calledByPattern, f.Name) || isOfSequence || compares
	isImplicit := f.Kind.Callable() && (!isOrdinary || isByPattern || isMessage)
	f.Flags = syntax.If(isPublic, index.Public) | syntax.If(isTest, index.TestCode|index.TestCase) |
		syntax.If(isSetUp, index.SetUp) | syntax.If(isImplicit, index.Implicit)
	r.Expose(r.Declare(&f.Declaration), f.Heading())
}

// calledByPattern lists the methods that the compiler, the runtime or a binder calls by their names.
var calledByPattern = strings.Fields(`Main Dispose DisposeAsync Deconstruct GetEnumerator GetAsyncEnumerator MoveNext
	MoveNextAsync GetAwaiter BindAsync TryParse`)

// calledOnSequences lists those that an initializer or a query calls, of a class that can be enumerated.
var calledOnSequences = strings.Fields("Add Cast GroupBy GroupJoin Join OrderBy OrderByDescending Select SelectMany Where")

// message matches the private methods that Unity and Web Forms call by name on the heirs of their classes.
var message = lazy.Regexp(`^(?:Awake|Start|Reset|(?:Fixed|Late)?Update|(?:Page|Application|Session)_\w+|` +
	`On(?:Enable|Disable|Destroy|Validate|GUI|(?:Application|Collision|Trigger|Mouse|Draw|Became|Animator)\w+))$`)

// says reports whether a declaration has any of some modifiers.
func says(declaration tree.Node, modifiers ...string) bool {
	for part := range declaration.Children() {
		if part.Is("modifier") && part.Says(modifiers...) {
			return true
		}
	}
	return false
}

func attributesOf(declaration tree.Node) (found []tree.Node) {
	for list := range declaration.Children() {
		if list.Is("attribute_list") {
			found = slices.AppendSeq(found, list.Children())
		}
	}
	return found
}

func hasAttribute(declaration tree.Node, names ...string) bool {
	return slices.ContainsFunc(attributesOf(declaration), func(a tree.Node) bool {
		return slices.Contains(names, strings.TrimSuffix(syntax.Head(a.Field("name")).Text(), "Attribute"))
	})
}

// receiverOf returns the type that an extension method extends.
func receiverOf(method tree.Node) tree.Node {
	if first := method.Field("parameters").Child(0); says(first, "this") {
		return first.Field("type")
	}
	return tree.Node{}
}

// slotOf tells a member's overloads apart by their numbers of parameters; see index.Symbol.Slots.
func slotOf(member tree.Node) string {
	if says(member, "private", "static", "const", "new") || member.Is("field_declaration") {
		return index.NoSlot
	}
	var types []string
	for part := range member.Field("parameters").Children() {
		if part.Role() != "type" { // that of "params" stands beside its name
			types = append(types, index.AnyType)
		}
	}
	return strings.Join(types, ",")
}
