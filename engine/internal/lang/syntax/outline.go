package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/lexer"
	"ripple/index"
	"ripple/lsp/protocol"
)

// This file reads a language that has no grammar: one that the user defines, or any in a
// build without cgo. Its server gives the declarations, and the lexer the rest.

// Lexed returns the code of a text as the lexer sees it. Spaces are layout, unless they
// make blocks, and so is a comma at the end of a list that is spread over lines.
func Lexed(text *source.Text, rules *lexer.Syntax) Code {
	code := Code{Tokens: lexer.Tokens(text.Content, rules)}
	depth := 0
	for i, t := range code.Tokens {
		if t.Kind == lexer.Comment || isTrailingComma(text.Content, code.Tokens, i) {
			continue
		}
		if rules.Indented && lexer.StartsLine(text.Content, code.Tokens, i) {
			_, depth = text.Position(t.Start)
		}
		code.Words = append(code.Words, NewWord(t.Text(text.Content), t.Start, depth))
	}
	return code
}

// FromOutline reads a file, given its server's outline, which may be nil. No import is
// needed to see its symbols.
func FromOutline(s Source, rules *lexer.Syntax, outline []protocol.DocumentSymbol) *Document {
	d := NewDocument(s, Lexed(s.Text, rules))
	d.Global = true
	d.Star = true
	d.declareListed(nest(outline), &Declaration{})
	if d.Test && len(outline) > 0 { // nothing is known of how its tests are named
		d.File.Symbols[0].Flags |= index.TestCase
	}
	d.EndOutline()
	declared := d.DeclaredNames()
	for _, t := range d.Tokens {
		if t.Kind == lexer.String {
			d.AddQuoted(Span{Start: t.Start, End: t.End})
		} else if t.Kind == lexer.Name && !declared[t.Start] {
			d.AddLexed(t)
		}
	}
	return d
}

var listedKinds = map[lsp.SymbolKind]index.Kind{
	lsp.SKFunction: index.KindFunction, lsp.SKOperator: index.KindFunction,
	lsp.SKMethod: index.KindMethod, lsp.SKConstructor: index.KindConstructor,
	lsp.SKClass: index.KindType, lsp.SKStruct: index.KindType,
	lsp.SKEnum: index.KindType, lsp.SKTypeParameter: index.KindType,
	lsp.SKInterface: index.KindInterface,
}

func (d *Document) declareListed(outline []protocol.DocumentSymbol, outer *Declaration) {
	for _, listed := range outline {
		decl, ok := d.newListed(listed, outer)
		if !ok { // it only holds others, as a namespace does
			decl = outer
		} else {
			d.Expose(d.Declare(decl), decl.Heading())
		}
		if !listedKinds[listed.Kind].Callable() {
			d.declareListed(listed.Children, decl)
		}
	}
}

// newListed takes an entry's name from the server, which may qualify it, as in
// "Cart:total(self)", and may point at more than the name.
func (d *Document) newListed(listed protocol.DocumentSymbol, outer *Declaration) (*Declaration, bool) {
	name, _, _ := strings.Cut(listed.Name, "(")
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' })
	groups := []lsp.SymbolKind{lsp.SKFile, lsp.SKModule, lsp.SKNamespace, lsp.SKPackage}
	if len(parts) == 0 || slices.Contains(groups, listed.Kind) {
		return nil, false
	}
	last := len(parts) - 1
	text := d.Text.Content
	decl := &Declaration{
		Span:      Span{Start: Offset(d.Text, listed.Range.Start), End: Offset(d.Text, listed.Range.End)},
		Qualifier: cmp.Or(strings.Join(parts[:last], "."), outer.FullName()), Name: parts[last],
		Kind: cmp.Or(listedKinds[listed.Kind], index.KindValue), Flags: index.Public,
	}
	tokens := d.TokensIn(Span{Start: Offset(d.Text, listed.SelectionRange.Start), End: decl.End})
	at := slices.IndexFunc(tokens, func(t lexer.Token) bool {
		return t.Kind == lexer.Name && t.Text(text) == decl.Name
	})
	if at < 0 || outer.Name == "" && isImport(d.Text, tokens[at].Start) {
		return nil, false
	}
	decl.NameAt = tokens[at].Start
	decl.BodyAt = decl.End
	if decl.Qualifier != "" {
		decl.MakeMember()
	}
	if decl.Kind.Callable() || decl.Kind.IsType() {
		decl.BodyAt = headingEnd(text, tokens[at:])
	}
	isTest := d.Test && decl.Kind.Callable() && strings.HasPrefix(strings.ToLower(decl.Name), "test")
	decl.Flags |= If(isTest, index.TestCase)
	return decl, true
}

// isImport reports whether a place is in a line of imports, which some servers list.
func isImport(text *source.Text, offset int) bool {
	line, _ := text.Position(offset)
	return strings.HasPrefix(text.Line(line), "import ")
}

// headingEnd returns the end of the first brace outside brackets, or else of the first line.
func headingEnd(text string, tokens []lexer.Token) int {
	depth := 0
	for i, t := range tokens {
		if depth == 0 && t.Is(text, '{') {
			return t.End
		}
		if depth == 0 && i > 0 && lexer.StartsLine(text, tokens, i) {
			return tokens[i-1].End
		}
		depth += t.Nesting(text)
	}
	return tokens[len(tokens)-1].End
}

// AddLexed adds the mention at a name, by the signs next to it.
func (d *Document) AddLexed(name lexer.Token) *Mention {
	before := strings.TrimRight(d.Text.Content[:name.Start], " \t\n")
	after := strings.TrimLeft(d.Text.Content[name.End:], " \t")
	place, kind := Bare, index.Read
	followsDot := strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..")
	if followsDot || strings.HasSuffix(before, "->") || strings.HasSuffix(before, "::") {
		place = Member
	}
	rest, hasEquals := strings.CutPrefix(strings.TrimLeft(after, "+-*/%&|^"), "=")
	if strings.HasPrefix(after, "(") {
		kind = index.Call
	} else if hasEquals && !strings.HasPrefix(rest, "=") {
		kind = index.Write
	}
	return d.Add(name.Text(d.Text.Content), name.Start, place, kind)
}

// nest makes a tree of a flat outline, and leaves any other as it is.
func nest(outline []protocol.DocumentSymbol) []protocol.DocumentSymbol {
	if len(outline) == 0 || outline[0].Location == nil {
		return outline
	}
	compare := func(a, b lsp.Position) int { return cmp.Or(a.Line-b.Line, a.Character-b.Character) }
	flat := slices.DeleteFunc(slices.Clone(outline), func(s protocol.DocumentSymbol) bool { return s.Location == nil })
	slices.SortStableFunc(flat, func(a, b protocol.DocumentSymbol) int {
		first, second := a.Location.Range, b.Location.Range
		return cmp.Or(compare(first.Start, second.Start), compare(second.End, first.End))
	})
	var tree []protocol.DocumentSymbol
	for len(flat) > 0 {
		s, end := flat[0], 1
		for end < len(flat) && compare(flat[end].Location.Range.End, s.Location.Range.End) <= 0 {
			end++
		}
		s.Range = s.Location.Range
		s.SelectionRange = s.Location.Range
		s.Children = nest(flat[1:end])
		s.Location = nil
		tree = append(tree, s)
		flat = flat[end:]
	}
	return tree
}
