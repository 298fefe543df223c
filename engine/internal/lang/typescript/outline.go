package typescript

import (
	"cmp"
	"slices"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

func (r *reader) outline() {
	r.noteObjects()
	for f := range r.Declarations() {
		switch f.Node.Kind() {
		case "internal_module", "module":
			r.declareNamespace(f)
		case "variable_declarator":
			r.declareVariables(f)
		case "export_statement":
			r.declareDefault(f)
		case "expression_statement":
			r.declareAssigned(f)
		case "function_expression": // an argument, which in a test file is a part of the test
			if _, isTaken := r.Symbol(f.Name); !isTaken && !r.Test {
				r.declare(f)
			}
		default:
			r.declare(f)
		}
	}
	r.declareAssignedFields()
	for statement := range r.Tree.Root().Children() {
		r.exposeExports(statement)
	}
	for _, binding := range r.Bindings {
		if i, ok := r.Symbol(binding.Original); ok {
			r.File.Symbols[i].Flags |= index.Public
		}
	}
}

// holderOf returns the declaration that another is a direct part of, or nil at the top of a
// module. It reports false for a member of something that has no name.
func (r *reader) holderOf(f *syntax.Found) (*syntax.Found, bool) {
	if braces := f.Node.Parent(); braces.Is("object", "class_body", "interface_body", "object_type", "enum_body") {
		return r.holders[braces], r.holders[braces] != nil
	}
	return r.holders[f.Node.Within("internal_module", "module").Field("body")], true
}

var hoisted = []string{
	"function_declaration", "generator_function_declaration", "function_signature",
	"interface_declaration", "type_alias_declaration",
}

// declare declares a member or a statement, unless that is no symbol.
func (r *reader) declare(f *syntax.Found) {
	holder, ok := r.holderOf(f)
	if !ok || !lexer.IsName(f.Name) {
		return
	}
	isMember := holder != nil && !holder.Node.Has("namespace")
	statement := r.widen(f)
	isDefault := statement.Part("default").Exists()
	isAmbient := statement.Within("ambient_declaration").Part("global", "module").Exists()
	isPublic := isAmbient || statement.Is("export_statement")
	f.Qualifier = ""
	if holder != nil {
		f.Qualifier = holder.FullName()
	}
	if isMember {
		isPrivate := f.Node.Part("accessibility_modifier").Says("private") || f.Name[0] == '#'
		isPublic = holder.Flags&index.Public != 0 && !isPrivate
		f.Flags |= syntax.If(f.Kind.Callable() && slices.Contains(calledByRuntime, f.Name), index.Implicit)
	}
	f.Flags |= syntax.If(isPublic, index.Public)
	f.Traits |= syntax.If(f.Node.Part("get", "set").Exists(), syntax.Accessor) |
		syntax.If(f.Node.Part("static").Exists(), syntax.Static) | syntax.If(f.Node.Part("?").Exists(), syntax.Optional)
	f.Traits |= syntax.If(f.Node.Is(hoisted...) || isMember && holder.Traits&syntax.Hoisted != 0, syntax.Hoisted)
	function := r.classify(f, valueOf(f.Node))
	if isMember {
		f.MakeMember()
	}
	if f.Name == "constructor" && f.Node.Parent().Is("class_body") {
		f.Kind = index.KindConstructor
		f.Traits |= syntax.Operator
	}
	r.expose(r.Declare(&f.Declaration), f, function)
	if isDefault {
		r.Bind(syntax.Default, f.Name, "")
	}
	if f.Node.Parent().Is("class_body") {
		r.declareFields(f, holder)
	}
}

// widen adds to a declaration its keywords, its decorators and a final separator. It returns
// the outermost node that it then starts with.
func (r *reader) widen(f *syntax.Found) tree.Node {
	n := f.Node
	wrappers := []string{
		"lexical_declaration", "variable_declaration", "export_statement", "ambient_declaration",
		"expression_statement",
	}
	for n.Parent().Is(wrappers...) {
		if !n.Previous().Is(",") && f.Start == n.Start() {
			f.Start = n.Parent().Start()
		}
		n = n.Parent()
	}
	for before := n.Previous(); before.Is("decorator", "comment"); before = before.Previous() {
		if before.Is("decorator") {
			f.Start = before.Start()
		}
	}
	next := r.TokensIn(syntax.Span{Start: f.End, End: f.End + 2})
	inType := f.Node.Parent().Is("interface_body", "object_type")
	if len(next) > 0 && (next[0].Is(r.Text.Content, ';') || inType && next[0].Is(r.Text.Content, ',')) {
		f.End = next[0].End
		if !f.Body.Exists() {
			f.BodyAt = f.End
		}
	}
	return n
}

// valueOf returns what a declaration is set to, less any assertion of its type.
func valueOf(n tree.Node) tree.Node {
	value := n.Field("value")
	for value.Is("as_expression", "satisfies_expression", "parenthesized_expression") {
		value = value.Child(0)
	}
	return value
}

func isFunction(n tree.Node) bool {
	return n.Is("arrow_function", "function_expression", "generator_function")
}

// classify amends a declaration's kind and body by its value, and notes the braces that hold
// its members. It returns the function that it is or holds, if any.
func (r *reader) classify(f *syntax.Found, value tree.Node) (function tree.Node) {
	switch {
	case f.Kind.Callable():
		return f.Node
	case f.Node.Is("type_alias_declaration"):
		r.classifyAlias(f, value)
		return tree.Node{}
	case isFunction(value):
		f.Kind = index.KindFunction
		r.SetBody(f, value.Field("body"))
		return value
	case value.Is("class"):
		f.Kind = index.KindType
		r.SetBody(f, value.Field("body"))
	case value.Is("object"):
		r.SetBody(f, value)
	case value.Is("call_expression", "new_expression") && value.Field("arguments").Part("object").Exists():
		r.SetBody(f, value.Field("arguments").Part("object")) // as a router, a store or a schema is made
	}
	if f.Body.Exists() {
		r.holders[f.Body] = f
	}
	for part := range f.Body.Children() {
		if part.Is("spread_element") { // it may replace the members before it
			r.Govern(syntax.Span{Start: f.Body.Start(), End: part.Start()}, r.Hash(0, part.Span()))
		}
	}
	return tree.Node{}
}

// classifyAlias makes the object types of an alias its members. One that starts with an
// object type is an interface.
func (r *reader) classifyAlias(f *syntax.Found, value tree.Node) {
	value.Walk(func(n tree.Node) bool {
		if n.Is("object_type") {
			r.holders[n] = f
		}
		if n.Is("object_type") && n.Start() == value.Start() {
			f.Kind = index.KindInterface
			r.SetBody(f, n)
		}
		return n.Is("union_type", "intersection_type")
	})
}

// declareNamespace declares a namespace. "declare module 'name'" only holds others.
func (r *reader) declareNamespace(f *syntax.Found) {
	if !f.NameNode.Is("string") {
		r.declare(f)
	}
}

func (r *reader) declareVariables(f *syntax.Found) {
	pattern := f.NameNode
	var taken uint64 // what decides the values that a pattern takes
	if pattern.Is("object_pattern") {
		taken = r.Hash(0, f.Node.Field("value").Span())
	} else if pattern.Is("array_pattern") {
		taken = r.Hash(0, f.Node.Span())
	}
	for _, name := range syntax.Heads(pattern) {
		if r.clauses[name] {
			continue
		}
		if name == pattern {
			if targets, _ := chain(f.Node.Field("value")); slices.ContainsFunc(targets, isExports) {
				r.Bind(syntax.Default, f.Name, "")
			}
			r.declare(f)
			return
		}
		element := name
		for element.Parent().Is("pair_pattern", "assignment_pattern", "object_assignment_pattern", "rest_pattern") {
			element = element.Parent()
		}
		part := &syntax.Found{Node: element, Declaration: f.Declaration}
		part.SetName(name)
		part.Span = element.Span()
		part.BodyAt = element.End()
		part.Flags = syntax.If(f.Node.Parent().Parent().Is("export_statement"), index.Public)
		part.Qualifier = ""
		part.Count = taken
		if holder, _ := r.holderOf(f); holder != nil {
			part.Qualifier = holder.FullName()
		}
		i := r.Declare(&part.Declaration)
		r.Details[i].Traits |= syntax.Inferred
		r.Expose(i, f.Span)
	}
}

// declareDefault declares what a module exports by default, unless that is only another name.
func (r *reader) declareDefault(f *syntax.Found) {
	value := valueOf(f.Node)
	if isDotted(value) {
		return
	}
	f.SetName(cmp.Or(value.Field("name"), f.Node.Part("default")))
	r.declare(f)
}

// isDotted reports whether a node is a name, or a chain of them such as this.b.c.
func isDotted(n tree.Node) bool {
	for n.Is("member_expression") {
		n = n.Field("object")
	}
	return n.Is("identifier", "this")
}

// declareFields declares the fields that a member of a class declares in passing: a
// constructor's parameters, and in JavaScript whatever is assigned to this.
func (r *reader) declareFields(member, class *syntax.Found) {
	newField := func(n, name tree.Node) *syntax.Declaration {
		isPublic := class.Flags&index.Public != 0 && !n.Part("accessibility_modifier").Says("private")
		return &syntax.Declaration{
			Span: n.Span(), NameAt: name.Start(), BodyAt: n.End(), Qualifier: class.FullName(), Name: name.Text(),
			Kind: index.KindField, Flags: syntax.If(isPublic, index.Public), Traits: syntax.Inferred,
		}
	}
	for parameter := range member.Node.Field("parameters").Children() {
		name := parameter.Field("pattern")
		if parameter.Part("accessibility_modifier", "readonly").Exists() && name.Is("identifier") {
			field := newField(parameter, name)
			field.Traits |= syntax.If(parameter.Is("optional_parameter"), syntax.Optional)
			r.Expose(r.Declare(field), parameter.Span())
			name.Mark("imported") // its uses in the constructor are the field's
		}
	}
	if r.hasTypes {
		return
	}
	for n := range member.Body.All() {
		target := n.Field("left")
		if !n.Is("assignment_expression") || !target.Is("member_expression") || !target.Field("object").Is("this") {
			continue
		}
		field := newField(cmp.Or(n.Within("expression_statement"), n), target.Field("property"))
		r.assigned = append(r.assigned, assignedField{field, member})
	}
}

// An assignedField is an assignment to this in a method.
type assignedField struct {
	*syntax.Declaration
	method *syntax.Found
}

// declareAssignedFields declares the fields that a JavaScript class only assigns to.
func (r *reader) declareAssignedFields() {
	exposed := map[[2]int]bool{}
	for _, field := range r.assigned {
		i, ok := r.Symbol(field.FullName())
		if !ok {
			field.Traits |= syntax.Assigned
			i = r.Declare(field.Declaration)
		}
		if key := [2]int{i, field.method.Start}; r.File.Symbols[i].Kind == index.KindField && !exposed[key] {
			exposed[key] = true
			r.Expose(i, field.method.Heading())
			r.Expose(i, tellingCode(field.method.Body)...)
		}
	}
}

// calledByRuntime names the methods that conversions, awaiting and events call on any object that has them.
var calledByRuntime = []string{"handleEvent", "then", "toJSON", "toLocaleString", "toString", "valueOf"}
