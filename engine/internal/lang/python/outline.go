package python

import (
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
	functions  map[string]tree.Node // the last definition of each, by its symbol's name
	classes    map[string]tree.Node
	holdsTests map[string]bool // by scope: its functions named test* are tests
	fields     []field

	imports     []importStatement
	imported    sketch.Scope         // the names that they bind
	importTerms map[int]*sketch.Term // of their mentions, by offset
}

// A field is a method's assignment to an attribute of its receiver.
type field struct {
	syntax.Declaration
	context []syntax.Span // the rest of the method, which may decide the value's type
}

func read(grammar *syntax.Grammar, s syntax.Source) *syntax.Document {
	r := &reader{
		Reader: grammar.Parse(s), functions: map[string]tree.Node{}, classes: map[string]tree.Node{},
		holdsTests: map[string]bool{"": s.Test && holdsTests(s.Path)}, importTerms: map[int]*sketch.Term{},
	}
	r.imports = readImports(r.Tree)
	for f := range r.Declarations() {
		switch f.Node.Kind() {
		case "function_definition":
			r.declareFunction(f)
		case "class_definition":
			r.declareClass(f)
		case "type_alias_statement":
			r.declare(f)
		default:
			r.declareTargets(f)
		}
	}
	r.declareFields()
	if first := r.Tree.Root().Child(0); first.Has("comment") {
		r.File.Doc = index.Span(first.Span())
	}
	r.MarkExamples(">>>")
	r.countComments()
	r.orderStarImports()
	for _, statement := range r.imports {
		r.bindImport(statement)
	}
	r.bindNameLists()
	r.bindRelations()
	r.scan()
	r.ReadProgram(dialect)
	if s.Sketched {
		r.sketch()
	}
	r.NoteFaults()
	return r.Document
}

// describers holds the decorators that publish a docstring: as a command's help, or to a model.
var describers = strings.Fields("command group callback tool function_tool prompt resource")

// countComments makes code of a script's metadata, of the docstrings that a decorator publishes, and
// of all those of a file that reads any, as for docopt.
func (r *reader) countComments() {
	readsAny := strings.Contains(r.Text.Content, "__doc__")
	var words []syntax.Word
	inMetadata := false
	for n := range r.Tree.Captured("comment") {
		text := strings.TrimSpace(n.Text())
		inMetadata = text == "# /// script" || inMetadata && n.Is("comment") && text != "# ///"
		if inMetadata || !n.Is("comment") && (readsAny || isPublished(n)) {
			text = strings.Trim(strings.TrimLeft(text, "rRuU"), `"'`)
			words = append(words, syntax.NewDirective(strings.Join(strings.Fields(text), " "), n.Start()))
		}
	}
	r.Insert(words)
}

func isPublished(docstring tree.Node) bool {
	definition := docstring.Parent().Parent().Parent()
	if !definition.Is("decorated_definition") {
		return false
	}
	for part := range definition.Children() {
		if !part.Is("decorator") {
			continue
		}
		called, _, _ := strings.Cut(part.Child(0).Text(), "(")
		if slices.Contains(describers, called[strings.LastIndexByte(called, '.')+1:]) {
			return true
		}
	}
	return false
}

// declare adds a declaration, with its decorators and any docstring after it.
func (r *reader) declare(f *syntax.Found) int {
	if outer := f.Node.Parent(); outer.Is("decorated_definition") {
		f.Start = outer.Start()
	}
	next := f.Node.Next()
	for next.Is("comment", ";") {
		next = next.Next()
	}
	if next.Has("comment") && !f.Body.Exists() {
		f.End = next.End()
		f.BodyAt = next.End()
	}
	f.Flags |= r.flagsOf(&f.Declaration)
	i := r.Declare(&f.Declaration)
	for outer := f.Node.Parent(); outer.Exists() && outer != f.Outer.Node; outer = outer.Parent() {
		if outer.Is("block") && outer.Parent() != f.Outer.Node { // a condition decides whether it is declared
			r.Expose(i, syntax.Span{Start: outer.Parent().Start(), End: outer.Start()})
		}
	}
	r.Expose(i, f.Heading())
	return i
}

func (r *reader) flagsOf(d *syntax.Declaration) index.Flags {
	public := !strings.Contains(strings.ReplaceAll("/"+r.Path, "/__init__.", "/"), "/_")
	for part := range strings.SplitSeq(d.FullName(), ".") {
		public = public && (!strings.HasPrefix(part, "_") || isDunder(part))
	}
	return syntax.If(public, index.Public) | syntax.If(isDunder(d.Name) && d.Kind.Callable(), index.Implicit)
}

func isDunder(name string) bool {
	return len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

func (r *reader) declareClass(f *syntax.Found) {
	if slices.Contains(baseNames(f.Node), "Protocol") {
		f.Kind = index.KindInterface
	}
	r.holdsTests[f.FullName()] = r.Test // a class that inherits them may run them, if this one does not
	r.classes[f.FullName()] = f.Node
	r.declare(f)
}

// baseNames returns the last name of each of a class's bases.
func baseNames(class tree.Node) (names []string) {
	for base := range class.Field("superclasses").Children() {
		if base.Is("subscript") {
			base = base.Field("value")
		}
		names = append(names, syntax.Head(base).Text())
	}
	return names
}

// calleeOf returns the last name of a dotted name, or of the one that is called.
func calleeOf(n tree.Node) tree.Node {
	if n.Is("call") {
		n = n.Field("function")
	}
	return syntax.Head(n)
}

// isDotted reports whether a node is a name, or a chain of them such as a.b.c.
func isDotted(n tree.Node) bool {
	for n.Is("attribute") {
		n = n.Field("object")
	}
	return n.Is("identifier")
}

// firstParameter returns the name of a function's first parameter.
func firstParameter(function tree.Node) tree.Node {
	if first := function.Field("parameters").Child(0); !strings.HasPrefix(first.Text(), "*") {
		return syntax.Head(first)
	}
	return tree.Node{}
}

func (r *reader) declareFunction(f *syntax.Found) {
	if f.Kind == index.KindMethod && (f.Name == "__init__" || f.Name == "__new__") {
		f.Kind = index.KindConstructor
	}
	f.Traits = syntax.If(isDunder(f.Name), syntax.Operator)
	if _, rest, ok := strings.Cut(f.Node.Field("parameters").Text(), "**"); ok {
		f.Traits |= syntax.AnyKeyword | syntax.If(strings.Contains(rest, "Unpack"), syntax.KeywordFields)
	}
	for _, decorator := range decorators(f.Node) {
		name := calleeOf(decorator)
		isAccessor := strings.HasSuffix(strings.ToLower(name.Text()), "property") || name.Says("setter", "deleter")
		f.Traits |= syntax.If(isAccessor, syntax.Accessor) | syntax.If(name.Says("staticmethod"), syntax.Static)
	}
	offer, isFixture := r.fixtureOf(f)
	isHook := f.Kind == index.KindFunction && strings.HasPrefix(f.Name, "pytest_") || r.Test && f.Name == "load_tests"
	f.Flags |= syntax.If(isFixture || isHook, index.Implicit) | syntax.If(offer.Auto || isHook, index.SetUp) |
		syntax.If(!isFixture && r.holdsTests[f.Qualifier] && strings.HasPrefix(f.Name, "test"), index.TestCase) |
		syntax.If(f.Kind == index.KindFunction && calls(f.Body, firstParameter(f.Node).Text()), index.Wraps) |
		syntax.If(f.Kind == index.KindFunction && onlyWraps(f.Node), index.OnlyWraps)
	i := r.declare(f)
	r.functions[f.FullName()] = f.Node
	if isFixture {
		offer.Symbol = i
		r.Offers = append(r.Offers, offer)
	}

	telling := tellingCode(f.Body)
	if result := f.Node.Field("return_type"); result.Exists() {
		r.Details[i].Result = typeName(result, isFixture).Start()
	} else {
		noteResult(&r.Details[i], f.Body, telling)
	}
	if f.Kind != index.KindFunction && f.Traits&syntax.Static == 0 {
		r.findFields(f, telling)
	}
}

// typeName returns the name of a type, or with yielded that of the type which it yields.
func typeName(annotation tree.Node, yielded bool) tree.Node {
	n := annotation
	for n.Is("type", "binary_operator", "union_type", "generic_type", "subscript") {
		n = n.Child(0)
	}
	name := syntax.Head(n)
	if !yielded || !name.Says("Iterator", "Generator", "AsyncIterator", "AsyncGenerator") {
		return name
	}
	return typeName(firstArgument(n.Parent()), false)
}

// firstArgument returns the B of A[B, C].
func firstArgument(generic tree.Node) tree.Node {
	if generic.Is("subscript") {
		return generic.Field("subscript")
	}
	return generic.Part("type_parameter").Child(0)
}

// noteResult notes the code that decides the result of a function which declares none. If it
// only ever gives one name's value, or the result of calling one name, it notes that name.
func noteResult(detail *syntax.Detail, body tree.Node, telling []syntax.Span) {
	var gives []tree.Node
	infers := false
	for n := range body.All() {
		if n.IsNamed() && n.Is("return_statement", "yield", "function_definition") {
			gives = append(gives, n)
			infers = infers || n.Is("yield") || n.Is("return_statement") && n.Child(0).Exists()
		}
		if n.Parent() == body && n.Is("raise_statement") { // it may never return, which makes code after its calls dead
			infers = true
		}
	}
	if !infers {
		return
	}
	detail.Body = append(detail.Body, telling...)
	if len(gives) != 1 || gives[0].Is("function_definition") || gives[0].Part("from").Exists() {
		return
	}
	if value := gives[0].Child(0); isDotted(value) {
		detail.Result = syntax.Head(value).Start()
		detail.Traits |= syntax.ResultIsValue
	} else if value.Is("call") && isDotted(value.Field("function")) {
		detail.Result = calleeOf(value).Start()
	}
}

// tellingCode returns a body less its statements that are mere calls, which cannot bear on a type.
func tellingCode(body tree.Node) (spans []syntax.Span) {
	rest := body.Span()
	body.Walk(func(n tree.Node) bool {
		if !n.Is("expression_statement") {
			return true
		}
		call := n.Child(0)
		if call.Is("await") {
			call = call.Child(0)
		}
		isMere := call.Is("call") && isDotted(call.Field("function")) && !calleeOf(call).Says("exit", "abort")
		if isMere && !strings.Contains(n.Text(), "yield") && !strings.Contains(n.Text(), ":=") {
			spans = append(spans, syntax.Span{Start: rest.Start, End: n.Start()})
			rest.Start = n.End()
		}
		return false
	})
	return append(spans, rest)
}

// targets returns the last names of what a statement assigns to, or annotates.
func targets(statement tree.Node) (names []tree.Node) {
	for n := statement.Child(0); n.Is("assignment"); n = n.Field("right") {
		names = append(names, syntax.Heads(n.Field("left"))...)
	}
	return names
}

// findFields notes a method's assignments to the attributes of its receiver.
func (r *reader) findFields(method *syntax.Found, telling []syntax.Span) {
	receiver := firstParameter(method.Node)
	first := len(r.fields)
	var own []syntax.Span // the statements that set one field, and so decide no other
	method.Body.Walk(func(n tree.Node) bool {
		if !n.Is("expression_statement") {
			return !n.Is("class_definition")
		}
		names := targets(n)
		for _, name := range names {
			if !receiver.Exists() || !name.Has("member") || !name.Parent().Field("object").Says(receiver.Text()) {
				continue
			}
			r.fields = append(r.fields, field{Declaration: syntax.Declaration{
				Span: n.Span(), NameAt: name.Start(), BodyAt: n.End(),
				Qualifier: method.Qualifier, Name: name.Text(), Kind: index.KindField, Traits: syntax.Assigned,
			}})
			if len(names) == 1 {
				own = append(own, n.Span())
			}
		}
		return false
	})
	context := append([]syntax.Span{method.Heading()}, syntax.Without(telling, own)...)
	for i := first; i < len(r.fields); i++ {
		if !r.Tree.At(r.fields[i].NameAt).Within("assignment").Field("type").Exists() {
			r.fields[i].context = context
		}
	}
}

func (r *reader) declareFields() {
	for _, f := range r.fields {
		i, ok := r.Symbol(f.FullName())
		if !ok {
			f.Flags = r.flagsOf(&f.Declaration)
			i = r.Declare(&f.Declaration)
		}
		if r.File.Symbols[i].Kind == index.KindField {
			r.Details[i].Traits |= syntax.Inferred
			r.Expose(i, f.Span)
			r.Expose(i, f.context...)
		}
	}
}

// declareTargets declares the names that a statement of a module or a class assigns to.
func (r *reader) declareTargets(f *syntax.Found) {
	assignment := f.Node.Child(0)
	if f.Qualifier == "" && assignment.Field("left").Says("__all__", "pytest_plugins") {
		return
	}
	for _, name := range targets(f.Node) {
		if name.Has("member") {
			continue
		}
		target := *f
		target.SetName(name)
		i := r.declare(&target)
		if class := classHeld(assignment); class.Exists() && r.File.Symbols[i].Kind == f.Kind {
			r.Details[i].Result = class.Start()
		}
	}
}

// classHeld returns the name in "x = Name" or "x: type[Name]". If it is a class, then
// calling x gives one of its values.
func classHeld(assignment tree.Node) tree.Node {
	annotation := assignment.Field("type")
	value := assignment.Field("right")
	switch {
	case !assignment.Field("left").Is("identifier"):
	case !annotation.Exists() && isDotted(value):
		return syntax.Head(value)
	case typeName(annotation, false).Says("type", "Type"):
		return typeName(firstArgument(syntax.Whole(typeName(annotation, false)).Parent()), false)
	}
	return tree.Node{}
}
