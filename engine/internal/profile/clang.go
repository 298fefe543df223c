package profile

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/language"
	"ripple/engine/internal/lexer"
	"ripple/index"
	"ripple/lsp/protocol"
)

var clang = &Profile{
	Language:          language.C,
	IDs:               map[string]string{".cc": "cpp", ".cpp": "cpp", ".cxx": "cpp", ".hh": "cpp", ".hpp": "cpp", ".hxx": "cpp"},
	Probe:             struct{ Path, Text string }{clangProbe, "int a;\nint *b = &a;\n"},
	Setup:             setUpClang,
	Dependencies:      databases,
	Adapt:             withStandIns,
	Included:          isHeader,
	Locate:            locateClang,
	Linkage:           clangLinkage,
	Outline:           outlineClang,
	Scan:              scanClang,
	NamesConstructors: true,
	Direct:            true,
	Spelled:           true,
	PassesOver:        true,
	InFlight:          2, // clangd keeps three syntax trees, and one is the probe's
	Unfound:           "an included file was not found, so uses may be missing; a compile_commands.json from a finished build would help",
}

var clangDialect = &dialect{
	keywords: setOf(`alignas alignof auto bool break case catch char co_await co_return co_yield const const_cast consteval constexpr continue
		decltype default delete do double dynamic_cast else enum explicit extern false float for friend goto if inline int long mutable
		namespace new noexcept nullptr operator private protected public register reinterpret_cast return short signed sizeof static
		static_assert static_cast struct switch template this throw true try typedef typename union unsigned using virtual void volatile while
		class defined`),
	accessors: []string{".", "->"},
}

func isHeader(file string) bool { return strings.HasPrefix(path.Ext(file), ".h") }

// A clangSymbol is clangd's answer to textDocument/symbolInfo.
type clangSymbol struct {
	Name, USR   string
	Declaration *lsp.Location `json:"declarationRange"`
	Definition  *lsp.Location `json:"definitionRange"`
}

// locateClang asks the file's own syntax tree. textDocument/definition would also ask the
// index, whose answers depend on which files were open, and match dependent names by spelling.
// It is used only for macros, which are not in the tree.
func locateClang(ctx context.Context, call Call, params lsp.TextDocumentPositionParams) (places protocol.Locations, err error) {
	var symbols []clangSymbol
	if err := call(ctx, "textDocument/symbolInfo", params, &symbols); err != nil {
		return nil, err
	}
	for _, symbol := range symbols {
		switch {
		case strings.Contains(symbol.USR, "@macro@"):
			err := call(ctx, "textDocument/definition", params, &places)
			return places, err
		case symbol.Definition != nil && strings.HasSuffix(symbol.USR, "@"+symbol.Name):
			places = append(places, *symbol.Definition) // where a type's members are; a method's key goes on to its parameters
		case symbol.Declaration != nil:
			places = append(places, *symbol.Declaration)
		}
	}
	return places, nil
}

func clangLinkage(ctx context.Context, call Call, params lsp.TextDocumentPositionParams, declared *index.Symbol) (string, index.UseKind, error) {
	var symbols []clangSymbol
	if err := call(ctx, "textDocument/symbolInfo", params, &symbols); err != nil || len(symbols) == 0 {
		return "", 0, err
	}
	symbol := symbols[0]
	tentative := declared.Kind == index.KindValue && !strings.HasPrefix(declared.Signature, "extern") && !isHeader(string(params.TextDocument.URI))
	if at := symbol.Definition; tentative || at != nil && at.Range.Start == params.Position {
		return symbol.USR, index.Define, nil
	}
	return symbol.USR, index.Declare, nil
}

func outlineClang(d *Document, outline []protocol.DocumentSymbol) {
	homes, reading := namespacesOfNames(outline), *clangDialect
	reading.amend = func(d *Document, e *entry) {
		if e.outer.listed.Kind == lsp.SKNamespace && !e.group && len(homes[firstPart(e.listed.Name)]) > 1 {
			e.qualifier = namespaceOf(e.outer)
			e.scope = join(e.qualifier, e.member)
		}
		amendClang(d, e)
	}
	reading.outline(d, outline)
	for _, directive := range d.directives() {
		switch name := directive.First + 2; {
		case d.is(name-1, "define") && d.isName(name) && !d.isGuard(directive):
			at, kind := declaration{Span: directive, name: name, body: directive.End}, index.KindValue
			if d.is(name+1, "(") && d.touches(name+1) {
				at.body, kind = d.next(name+1), index.KindFunction
			}
			d.expose(d.declare(d.word(name), kind, flagIf(isHeader(d.File.Path), index.Public), at), directive)
		default:
			if file, _ := d.included(directive); file != "" {
				stem, _, _ := strings.Cut(path.Base(file), ".")
				d.Imported = append(d.Imported, stem)
			}
			d.expose(0, directive)
		}
	}
	for i := range d.tokens {
		if open := d.next(i + 1); d.isTestMacro(i) {
			d.declare(d.word(i+2)+"."+d.word(i+4), index.KindFunction, index.TestCode|index.TestCase,
				declaration{Span: Span{i, d.next(open)}, name: i + 4, body: open + 1})
		} else if d.is(i, "TEST_CASE", "SCENARIO", "BOOST_AUTO_TEST_CASE") && d.is(open, "{") {
			d.File.Symbols[0].Flags |= index.TestCode | index.TestCase
		}
	}
}

// namespacesOfNames returns the innermost namespaces in which a file declares each name.
// If there are several, they are kept in the IDs, or else those would be one symbol.
func namespacesOfNames(outline []protocol.DocumentSymbol) map[string]set {
	homes := map[string]set{}
	var visit func([]protocol.DocumentSymbol, *entry)
	visit = func(outline []protocol.DocumentSymbol, outer *entry) {
		for _, listed := range outline {
			name := firstPart(listed.Name)
			if listed.Kind == lsp.SKNamespace {
				visit(listed.Children, &entry{listed: listed, outer: outer})
			} else if homes[name] == nil {
				homes[name] = set{namespaceOf(outer): true}
			} else {
				homes[name][namespaceOf(outer)] = true
			}
		}
	}
	visit(outline, nil)
	return homes
}

// namespaceOf returns the name of the innermost namespace that has one, from an entry outwards.
func namespaceOf(e *entry) string {
	for ; e != nil; e = e.outer {
		if e.listed.Kind == lsp.SKNamespace && isName(e.listed.Name) {
			return e.listed.Name
		}
	}
	return ""
}

func firstPart(name string) string { return name[:strings.IndexAny(name+":", ":<")] }

// isTestMacro reports whether a GoogleTest case starts at a token.
func (d *Document) isTestMacro(i int) bool {
	return d.is(i, "TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P") && d.is(i+1, "(") && d.is(i+3, ",") && d.reads(i+5, ")", "{")
}

func amendClang(d *Document, e *entry) {
	switch name := e.listed.Name; {
	case e.listed.Kind == lsp.SKNull || e.listed.Kind == lsp.SKString: // a macro, with what it expands to
		e.group, e.scope, e.kind, e.flags = true, e.qualifier, e.outer.kind, e.outer.flags
		if d.isTestMacro(e.name) {
			e.kind = index.KindFunction
		}
		return
	case d.isTestMacro(e.name), d.reads(e.First, "using", "namespace"), strings.HasPrefix(name, standIn):
		e.member = ""
		return
	case strings.HasPrefix(name, "("): // it is anonymous, unless a typedef names it
		e.group, e.scope, e.kind = true, e.qualifier, e.outer.kind
		if d.is(e.First-1, "typedef") && d.isName(e.End) {
			e.scope, e.kind = join(e.qualifier, d.word(e.End)), index.KindType
		}
		return
	case e.group:
		return
	case d.is(e.name, "~"):
		e.member, e.kind, e.flags = "~"+d.word(e.name+1), index.KindMethod, e.flags|index.Implicit
	case d.is(e.name, "operator") && strings.Contains(name, "operator"):
		_, operator, _ := strings.Cut(name, "operator")
		e.member, e.flags = "operator"+strings.ReplaceAll(operator, "::", ""), e.flags|index.Implicit
	case !strings.Contains(name, e.member) || e.member == "": // a macro has made its name
		e.member, e.scope = "", e.qualifier
		return
	}
	if strings.Contains(e.listed.Name, "::") && e.listed.Kind != lsp.SKFunction {
		e.qualifier = join(e.qualifier, qualifierOf(e.listed.Name))
		e.scope = join(e.qualifier, e.member)
		e.makeMember()
	}
	if d.is(e.First, "typedef") && d.is(e.name-1, "}") {
		e.body = d.partner(e.name-1) + 1
	}
	if e.kind.Callable() || e.kind.IsType() && !d.is(e.First, "typedef", "using") || e.listed.Kind == lsp.SKVariable || e.listed.Kind == lsp.SKProperty {
		e.traits |= Linked
	}
	if e.kind == index.KindField || e.kind == index.KindMethod && d.isNeverVirtual(e) {
		e.slots = []string{index.NoSlot}
	} else if e.kind == index.KindMethod {
		e.slots = []string{""} // all fit, as aliases keep the tokens from telling overloads apart
	}
	isMain := e.scope == "main"
	e.flags |= flagIf(isHeader(d.File.Path), index.Public) | flagIf(isMain || e.kind == index.KindConstructor, index.Implicit) |
		flagIf(isMain && d.test, index.TestCase)
}

// isNeverVirtual reports whether a method is static, or is not virtual in a class without
// bases, from which it could have that unsaid. A word in capitals may be a macro that says it.
func (d *Document) isNeverVirtual(e *entry) bool {
	if !e.outer.kind.IsType() || e.outer.group || d.says(e, "virtual") {
		return false
	}
	for word := range d.Words(Span{e.First, e.name}, lexer.Name) {
		if len(word) > 1 && word == strings.ToUpper(word) {
			return false
		}
	}
	return d.says(e, "static") || d.find(Span{e.outer.name, e.outer.body}, ":") == e.outer.body
}

// qualifierOf returns "A.B" for "n::A<T>::B::c". A name in small letters is taken for a
// namespace, unless it is the last.
func qualifierOf(name string) string {
	name, _, _ = strings.Cut(name, "operator")
	var plain strings.Builder
	depth := 0
	for _, r := range name {
		switch {
		case r == '<':
			depth++
		case r == '>':
			depth--
		case depth == 0:
			plain.WriteRune(r)
		}
	}
	qualifier, _ := Split(strings.ReplaceAll(plain.String(), "::", "."))
	for {
		first, rest, more := strings.Cut(qualifier, ".")
		if !more || isCapitalized(first) {
			return qualifier
		}
		qualifier = rest
	}
}

func scanClang(d *Document) {
	bases, directives, conditionals := d.baseNames(":"), d.directives(), d.conditionals()
	_, d.StandIns = d.standIns()
	var parameters set // of the macro that is being defined
	for i, end := 0, 0; d.has(i); i++ {
		if i >= end {
			parameters = nil
		}
		if len(directives) > 0 && directives[0].First == i {
			directive := directives[0]
			directives, parameters, end = directives[1:], d.parameters(directive), directive.End
			if file, offset := d.included(directive); file != "" {
				m := d.mention(i, Module, index.Import)
				m.Offset, m.Name, m.Required = offset, file, d.isString(i+2) && !slices.ContainsFunc(conditionals, func(s Span) bool { return s.First <= i && i < s.End })
				i = end - 1
			} else if i++; d.is(i, "pragma", "error", "warning") {
				i = end - 1
			}
			continue
		}
		if operator := d.operatorAt(i); operator != "" {
			m := d.mention(i, Key, index.Call|index.Unwritten)
			m.Name = "operator" + operator
		} else if m := clangDialect.mentionName(d, i); m != nil {
			m.Local = parameters[m.Name]
			d.amendClangMention(i, m, bases[i])
		}
	}
}

func (d *Document) amendClangMention(i int, m *Mention, isBase bool) {
	after := d.angled(i + 1)
	switch declaresValue := d.isName(after) && d.is(after+1, "(", "{", ";", "=") && !clangDialect.keywords[d.word(after)]; {
	case isBase:
		m.Kind = index.Extend
	case d.is(i-1, "~") && d.is(i+1, "(") && d.is(i+2, ")") && !d.inBody(i):
		m.Place, m.Kind = Own, index.Read // the rest of a destructor's name
		if d.follows(i-1, "::") && d.is(i-4, m.Name) {
			m.Same = len(d.Mentions) - 2
		}
	case d.owner(i).Kind == index.KindConstructor && !d.inBody(i) && d.is(i-1, ":", ",") && !d.follows(i, "::") && d.is(i+1, "(", "{"):
		m.Kind = index.Call
		m = d.mention(i+1, Bare, index.Call|index.Unwritten) // the bracket stands for the constructor of a member
		m.Name, m.Scoped = "", true
	case d.is(after, ">") && d.is(after+1, "(") && d.isMade(i),
		declaresValue && d.declares(after) && d.owner(i).Kind == index.KindValue && !d.is(d.at(d.owner(i).Decls[0].Start), "extern"):
		m.Kind = index.Call
	case d.is(after, "("), m.Place == Bare && d.inBody(i) && (declaresValue || d.is(after, "{") || d.is(i-1, "new") && !d.spells(after, "::")):
		m.Kind, m.Self = index.Call, d.follows(i, "::")
	}
}

// isMade reports whether a type's name is the argument of a function that constructs one.
func (d *Document) isMade(name int) bool {
	for d.follows(name, "::") && d.isName(name-3) {
		name -= 3
	}
	if d.is(name-1, "const") {
		name--
	}
	return d.is(name-1, "<") && d.is(name-2, "make_unique", "make_shared", "allocate_shared", "make_optional")
}

// operators lists those that a class can define and a token can stand for, longest first.
var operators = strings.Fields("<=> <<= >>= == != <= >= << >> += -= *= /= |= &= ^= ++ -- -> && || + - * / % < > = ! [ | & ^")

// operatorAt returns the operator that starts at a token of a C++ function's body, if any.
func (d *Document) operatorAt(i int) string {
	if d.tokens[i].Kind != lexer.Punct || path.Ext(d.File.Path) == ".c" || d.touches(i) && strings.ContainsAny(d.word(i-1), "<>=!+-|&") && d.tokens[i-1].Kind == lexer.Punct {
		return ""
	}
	for _, operator := range operators {
		if d.spells(i, operator) && d.inBody(i) {
			return strings.Replace(operator, "[", "[]", 1)
		}
	}
	return ""
}
