package c

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// scan adds the file's mentions. It goes by the tokens, as the tree lacks some of them.
func (r reader) scan() {
	parsed := map[int]tree.Node{}
	for n := range r.Names() {
		parsed[n.Start()] = n
	}
	whole := run{r.text, r.all}
	directives := r.directives
	for i := 0; i < len(r.all); i++ {
		switch t := r.all[i]; {
		case len(directives) > 0 && t.Start == directives[0].span().Start:
			r.mentionInDirective(directives[0])
			for i+1 < len(r.all) && r.all[i+1].Start < directives[0].span().End {
				i++
			}
			directives = directives[1:]
		case t.Kind == lexer.Punct:
			r.mentionSign(t)
		case t.Kind == lexer.Name && parsed[t.Start].Has("identifier"):
			r.mentionParsed(parsed[t.Start], whole, i)
		default:
			r.mentionToken(whole, i)
		}
		if whole.is(i, "TEST_CASE", "SCENARIO") && whole.is(whole.after(i+1), "{") {
			r.File.Symbols[0].Flags |= index.TestCode | index.TestCase
		}
	}
}

func (r reader) mentionInDirective(directive run) {
	if file, offset := directive.included(); file != "" {
		m := r.Add(file, offset, syntax.Module, index.Import)
		if !directive.is(2, "<") && !r.maySwitchOff(offset) {
			m.Fallback.Silence = syntax.Fatal
		}
		return
	}
	first := 2
	parameters := []string(nil)
	if directive.is(1, "define") {
		first = directive.macroBody()
		for i := 4; i < first; i++ {
			parameters = append(parameters, directive.word(i))
		}
	}
	for i := first; i < len(directive.tokens) && !directive.is(1, "pragma", "error", "warning"); i++ {
		if m := r.mentionToken(directive, i); m != nil {
			m.Scope.Local = slices.Contains(parameters, m.Name)
		}
	}
}

// mentionToken adds the mention at a token that has no node, by the signs next to it.
func (r reader) mentionToken(around run, i int) *syntax.Mention {
	switch t := around.tokens[i]; {
	case t.Kind == lexer.String:
		r.AddQuoted(syntax.Span{Start: t.Start, End: t.End})
	case t.Kind == lexer.Name && !isKeyword(around.word(i)) && !r.DeclaresAt(t.Start):
		m := r.AddLexed(t)
		if !around.followsAccessor(i) {
			m.Place = syntax.Bare
		}
		return m
	}
	return nil
}

// mentionSign mentions the operator or the constructor that a sign may run, or the body that a twin's brace opens.
func (r reader) mentionSign(t lexer.Token) {
	for _, twin := range r.twins {
		if twin.heading.span().End == t.End {
			r.Add(twin.other.Text(r.text), t.Start, syntax.Bare, index.Call|index.Unwritten)
		}
	}
	switch n := r.Tree.At(t.Start); {
	case n.Start() != t.Start:
	case n.Has("operator") && r.InBody(t.Start):
		r.Add("operator"+strings.Replace(n.Text(), "[", "[]", 1), t.Start, syntax.Key, index.Call|index.Unwritten)
	case n.Is("(", "{") && n.Parent().Parent().Is("field_initializer") && n.Parent().Start() == t.Start:
		// It stands for the member's constructor.
		r.Add("", t.Start, syntax.Bare, index.Call|index.Unwritten).Scope.InFile = true
	}
}

func (r reader) mentionParsed(n tree.Node, around run, i int) {
	if r.Declares(n) {
		return
	}
	m := r.Mention(n)
	m.Scope.Forget() // overloads differ
	m.Scope.Local = m.Scope.Local && !n.Is("field_identifier") && !n.Parent().Is("qualified_identifier") ||
		around.is(i-2, "TEST") && r.Owner(m.Offset).Flags&index.TestCase != 0 // such a suite is only a label
	if around.followsAccessor(i) && !n.Parent().Is("type_descriptor") {
		m.Place = syntax.Member
	}
	whole := syntax.Whole(n)
	switch statement := whole.Parent(); {
	case m.Kind == index.Extend:
		m.Implied.Constructor = true
	case n.Parent().Is("destructor_name") && !r.InBody(m.Offset):
		m.Place, m.Kind = syntax.Own, index.Read
		if around.is(i-2, ":") && around.is(i-4, m.Name) {
			m.Links.Same = syntax.LinkTo(r.Last() - 1)
		}
	case whole.Role() == "type" && holdsValue(statement.Field("declarator")) && statement.Is("field_declaration"):
		m.Implied.Constructor = true
	case whole.Role() == "type" && holdsValue(statement.Field("declarator")) &&
		statement.Is("declaration") && !says(statement, "extern"),
		around.is(i+1, "(") && !n.Parent().Is("function_declarator") && whole.Role() != "type":
		m.Kind = index.Call
	}
	m.Receiver.IsPassed = m.Kind == index.Call && around.is(i-1, ":") && around.is(i-2, ":")
}

// holdsValue reports whether a declarator declares a value of its type, and no pointer or function.
func holdsValue(declarator tree.Node) bool {
	isLocalCall := declarator.Is("function_declarator") && declarator.Within("compound_statement").Exists()
	if declarator.Is("init_declarator") || isLocalCall {
		declarator = declarator.Field("declarator")
	}
	return declarator.Is("identifier", "field_identifier", "qualified_identifier")
}
