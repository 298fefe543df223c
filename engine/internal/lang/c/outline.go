package c

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A reader reads one file.
type reader struct {
	*syntax.Reader
	*preprocessed
	homes map[string][]string // the innermost namespaces in which the file declares each name
}

func read(grammar *syntax.Grammar, s syntax.Source) *syntax.Document {
	p := preprocess(s.Text.Content)
	code := run{p.text, p.code.withoutMacros()}
	r := reader{grammar.ParseOnly(s, p.all, code.tokens), p, map[string][]string{}}
	r.countQuotedSpaces(code)
	r.Global, r.Star = true, true // whatever is included is seen
	for f := range r.Declarations() {
		first := firstPart(declaredName(f.NameNode))
		if f.Outer.Node.Is("namespace_definition") && !f.Node.Is("namespace_definition") {
			r.homes[first] = append(r.homes[first], namespaceOf(f.Outer))
		}
	}
	for f := range r.Declarations() {
		r.declare(f)
	}
	for i, directive := range p.directives {
		r.readDirective(directive, p.isGuard(i))
	}
	r.declareExpanded()
	r.declareTwins()
	r.addGovernors()
	r.scan()
	r.ReadProgram(dialect)
	_, r.StandIns = p.standIns()
	if s.Sketched {
		r.sketch()
	}
	r.NoteFaults()
	return r.Document
}

// declareTwins gives each twin its heading. It runs the other's body; see mentionSign.
func (r reader) declareTwins() {
	for _, t := range r.twins {
		span := t.heading.span()
		r.Declare(&syntax.Declaration{
			Span: span, Name: t.name.Text(r.text), NameAt: t.name.Start, BodyAt: span.End - 1,
			Kind: index.KindFunction, Flags: syntax.If(isHeader(r.Path), index.Public),
		})
	}
}

func (r reader) readDirective(directive run, isGuard bool) {
	if file, _ := directive.included(); file != "" {
		stem, _, _ := strings.Cut(path.Base(file), ".")
		r.Imported = append(r.Imported, stem)
	}
	if !directive.is(1, "define") || !directive.isName(2) || isGuard {
		r.Expose(0, directive.span())
		return
	}
	macro := syntax.Declaration{
		Span:   directive.span(),
		Name:   directive.word(2),
		NameAt: directive.tokens[2].Start,
		BodyAt: directive.span().End,
		Kind:   index.KindValue, Flags: syntax.If(isHeader(r.Path), index.Public),
	}
	if body := directive.macroBody(); body > 3 {
		macro.Kind = index.KindFunction
		macro.BodyAt = directive.tokens[body-1].End
	}
	r.Expose(r.Declare(&macro), macro.Span)
}

func (r reader) declare(f *syntax.Found) {
	declarator, statement := f.NameNode, f.Node
	if f.Node == declarator {
		statement = f.Node.Parent()
	}
	name := declaredName(declarator)
	typ := statement.Field("type")
	f.SetName(lastPart(name))
	if f.Node.Is("namespace_definition") || f.Name == "" {
		r.passMembersOn(f)
		return
	}
	r.spread(f, statement)
	if f.Node == declarator && f.Kind != index.KindType && declaresFunction(name) {
		f.Kind = index.KindFunction
		if f.Outer.Kind.IsType() {
			f.MakeMember()
		}
	}
	homes := r.homes[firstPart(name)]
	hasSeveralHomes := slices.ContainsFunc(homes, func(home string) bool { return home != homes[0] })
	if f.Outer.Node.Is("namespace_definition") && hasSeveralHomes {
		f.Qualifier = namespaceOf(f.Outer) // or else they would be one symbol
	}
	if owner := qualifierOf(name); owner != "" && !r.isNamespace(owner) {
		f.Qualifier = syntax.Join(f.Qualifier, owner)
		f.MakeMember()
	}
	r.nameSpecial(f)
	switch isFriend := statement.Within("friend_declaration").Exists(); {
	case isFriend && f.Body.Exists():
		f.Qualifier, f.Kind = "", index.KindFunction
	case isFriend, strings.HasSuffix(statement.Kind(), "_specifier") && !f.Body.Exists() && !statement.Next().Is(";"):
		return // it only names what is declared elsewhere
	case !typ.Exists() && f.Kind.Callable() && f.Kind != index.KindConstructor && f.Flags&index.Implicit == 0:
		r.declareByMacro(f, name)
		return
	}
	r.describe(f, statement)
	r.Expose(r.Declare(&f.Declaration), f.Heading())
}

// passMembersOn gives the members of a namespace, or of a type without a name, to the
// typedef that names it, or else to what is around it.
func (r reader) passMembersOn(f *syntax.Found) {
	f.Name, f.Kind = "", f.Outer.Kind
	if alias := f.Node.Parent(); alias.Is("type_definition") {
		f.Name = declaredName(alias.Field("declarator")).Text()
		f.Kind = index.KindType
	}
}

// spread makes a declaration cover its whole statement, with any template heading.
func (r reader) spread(f *syntax.Found, statement tree.Node) {
	whole := statement
	for whole.Parent().Is("template_declaration") {
		whole = whole.Parent()
	}
	f.Span = r.SpanOf(whole)
	if body := statement.Field("type").Field("body"); statement.Is("type_definition") && body.Exists() {
		f.BodyAt = body.Start() + 1
	} else if initializers := statement.Part("field_initializer_list"); !initializers.Exists() {
		r.SetBody(f, f.Body)
	}
}

// nameSpecial names the members that the language calls by itself.
func (r reader) nameSpecial(f *syntax.Found) {
	_, class := syntax.Split(f.Qualifier)
	switch {
	case f.NameNode.Is("destructor_name"):
		f.Name = "~" + f.NameNode.Child(0).Text()
		f.Kind = index.KindMethod
	case f.NameNode.Is("operator_name"):
		f.Name = "operator" + strings.TrimSpace(strings.TrimPrefix(f.Name, "operator"))
	case f.NameNode.Is("operator_cast"):
		f.Name = "operator " + strings.ReplaceAll(f.NameNode.Field("type").Text(), "::", "")
		f.Kind = index.KindMethod
	case f.Kind == index.KindMethod && f.Name == class:
		f.Kind = index.KindConstructor
	case !isEntryPoint(f.FullName()):
		return
	}
	f.Flags |= index.Implicit
}

// isEntryPoint reports whether a system, or the linker in the place of another, calls a function by its name.
func isEntryPoint(name string) bool {
	starts := []string{"main", "wmain", "WinMain", "wWinMain", "DllMain", "_start", "LLVMFuzzerTestOneInput"}
	return slices.Contains(starts, name) || strings.HasPrefix(name, "__wrap_")
}

// declareByMacro reads what looks like a function without a type. Unless it is a test case,
// a macro makes its name, and its code stays that of the file.
func (r reader) declareByMacro(f *syntax.Found, macro tree.Node) {
	arguments := macro.Parent().Field("parameters")
	switch {
	case isTestMacro(macro.Text()) && arguments.Child(1).Exists() && f.Body.Exists():
		f.SetName(arguments.Child(1))
		f.Qualifier = arguments.Child(0).Text()
		f.Kind = index.KindFunction
		f.Flags = index.TestCode | index.TestCase
		r.Declare(&f.Declaration)
	case macro.Says("BOOST_AUTO_TEST_CASE"):
		r.File.Symbols[0].Flags |= index.TestCode | index.TestCase
	}
}

func (r reader) describe(f *syntax.Found, statement tree.Node) {
	f.Flags |= syntax.If(isHeader(r.Path), index.Public) | syntax.If(f.FullName() == "main" && r.Test, index.TestCase)
	f.Flags |= syntax.If(r.Test && f.Kind == index.KindMethod && slices.Contains(setUpNames, f.Name), index.SetUp)
	isAlias := statement.Is("type_definition", "alias_declaration", "concept_definition", "enumerator")
	isData := statement.Is("field_declaration") && !f.Kind.Callable() && !says(statement, "static")
	f.Traits |= syntax.If(!isAlias && !isData, syntax.Linked)
	if f.Kind == index.KindField || f.Kind == index.KindMethod && r.isNeverVirtual(f, statement) {
		f.Slots = []string{index.NoSlot}
	} else if f.Kind == index.KindMethod {
		f.Slots = []string{""} // all fit, as aliases keep the text from telling overloads apart
	}
}

// isNeverVirtual reports whether a method is static, or is not virtual in a class without
// bases, from which it could have that unsaid. A macro before it may say it.
func (r reader) isNeverVirtual(f *syntax.Found, statement tree.Node) bool {
	before := r.Text.Content[statement.Previous().End():f.NameAt]
	followsMacro := slices.ContainsFunc(strings.Fields(before), looksLikeMacro)
	if !f.Outer.Kind.IsType() || says(statement, "virtual") || followsMacro {
		return false
	}
	return says(statement, "static") || !f.Outer.Node.Part("base_class_clause").Exists()
}

// isNamespace reports whether the qualifier of a definition is a namespace, and no class.
// Where the file does not show it, one in small letters is, unless the file is named after it.
func (r reader) isNamespace(name string) bool {
	for namespace := range r.Tree.Captured("namespace") {
		if namespace.Field("name").Says(name) {
			return true
		}
	}
	_, isType := r.Symbol(name)
	if isType || syntax.IsCapitalized(name) || strings.Contains(path.Base(r.Path), name) {
		return false
	}
	return !strings.Contains(r.Text.Content, name+"::"+name) && !strings.Contains(r.Text.Content, name+"::~")
}

func says(statement tree.Node, keyword string) bool {
	for part := range statement.Parts() {
		if part.Says(keyword) {
			return true
		}
	}
	return false
}

// declaredName returns the name inside a declarator, with its qualifiers.
func declaredName(declarator tree.Node) tree.Node {
	for strings.HasSuffix(declarator.Kind(), "_declarator") {
		declarator = cmp.Or(declarator.Field("declarator"), declarator.Child(0))
	}
	return declarator
}

// declaresFunction reports whether a declared name is a function's, and not a pointer to one.
func declaresFunction(name tree.Node) bool {
	for name.Parent().Is("parenthesized_declarator") {
		name = name.Parent()
	}
	return name.Parent().Is("function_declarator") || lastPart(name).Is("operator_cast")
}

// lastPart returns the c of "a::b<T>::c<U>".
func lastPart(name tree.Node) tree.Node {
	for name.Field("name").Exists() {
		name = name.Field("name")
	}
	return name
}

func firstPart(name tree.Node) string { return lastPart(cmp.Or(name.Field("scope"), name)).Text() }

// qualifierOf returns "A.B" for "n::A<T>::B::c". A name in small letters is taken for a
// namespace, unless it is the last.
func qualifierOf(name tree.Node) (qualifier string) {
	for ; name.Is("qualified_identifier"); name = name.Field("name") {
		if !syntax.IsCapitalized(qualifier) {
			qualifier = ""
		}
		qualifier = syntax.Join(qualifier, lastPart(name.Field("scope")).Text())
	}
	return qualifier
}

// namespaceOf returns the name of the innermost namespace that has one, from a declaration outwards.
func namespaceOf(f *syntax.Found) string {
	for ; f != nil; f = f.Outer {
		if name := f.Node.Field("name").Text(); f.Node.Is("namespace_definition") && name != "" {
			return name[strings.LastIndexByte(name, ':')+1:]
		}
	}
	return ""
}
