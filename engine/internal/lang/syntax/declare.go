package syntax

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/lexer"
	"ripple/index"
)

// A Declaration is one declaration, on its way to becoming a symbol.
type Declaration struct {
	Span               // without the comments above it
	NameAt, BodyAt int // as index.Decl's Name and Body

	Qualifier, Name string // the two parts of the symbol's name
	Kind            index.Kind
	Flags           index.Flags
	Traits          Traits
	Slots           []string

	// Count stands for a value that other code decides, as for a member that is numbered by its place.
	Count uint64
}

// FullName returns the name of the symbol.
func (d *Declaration) FullName() string { return Join(d.Qualifier, d.Name) }

// Heading returns the declaration up to its body.
func (d *Declaration) Heading() Span { return Span{Start: d.Start, End: d.BodyAt} }

// MakeMember turns a function into a method, and a value into a field.
func (d *Declaration) MakeMember() {
	switch d.Kind {
	case index.KindFunction:
		d.Kind = index.KindMethod
	case index.KindValue:
		d.Kind = index.KindField
	}
}

// Declare adds a declaration to the symbol of its name, and returns the index of that,
// which holds until [Document.EndOutline].
func (d *Document) Declare(decl *Declaration) int {
	if decl.FullName() == "" { // the grammar has made up a name that is missing
		return 0
	}
	i, ok := d.symbols[decl.FullName()]
	if !ok {
		i = len(d.File.Symbols)
		d.symbols[decl.FullName()] = i
		d.File.Symbols = append(d.File.Symbols, index.Symbol{Name: decl.FullName(), Kind: decl.Kind})
		d.Details = append(d.Details, Detail{})
	}
	symbol := &d.File.Symbols[i]
	if symbol.Kind == index.KindValue || symbol.Kind == index.KindField {
		symbol.Kind = decl.Kind
	}
	symbol.Flags |= decl.Flags
	symbol.CodeHash += decl.Count
	symbol.Slots = append(symbol.Slots, decl.Slots...)
	d.Details[i].Traits |= decl.Traits

	nameEnd := decl.NameAt + len(lexer.WordAt(d.Text.Content, decl.NameAt))
	end := max(decl.End, nameEnd)
	symbol.Decls = append(symbol.Decls, index.Decl{
		Start: d.CommentStart(min(decl.Start, decl.NameAt)),
		Name:  decl.NameAt,
		Body:  min(max(decl.BodyAt, nameEnd), end),
		End:   end,
	})
	return i
}

// Symbol returns the index of the symbol of a name.
func (d *Document) Symbol(name string) (int, bool) {
	i, ok := d.symbols[name]
	return i, ok
}

// Expose adds code to a symbol's surface.
func (d *Document) Expose(symbol int, spans ...Span) {
	d.Details[symbol].Surface = append(d.Details[symbol].Surface, spans...)
}

// CommentStart returns the start of the comments right above an offset, or else the offset.
func (d *Document) CommentStart(start int) int {
	text := d.Text.Content
	for i, above := range slices.Backward(d.TokensIn(Span{End: start})) {
		isDocstring := strings.ContainsAny(text[above.Start:above.Start+1], `"'rRuUbB`)
		if above.Kind != lexer.Comment || isDocstring || !lexer.StartsLine(text, d.Tokens, i) {
			break
		}
		if above.End > start || strings.Count(text[above.End:start], "\n") > 1 {
			break
		}
		start = above.Start
	}
	return start
}

// EndOutline puts the symbols in source order, after which mentions can be added.
func (d *Document) EndOutline() {
	d.sortSymbols()
	d.findOwners()
	if d.Test {
		for i := range d.File.Symbols {
			d.File.Symbols[i].Flags = d.File.Symbols[i].Flags&^index.Public | index.TestCode
		}
	}
}

func (d *Document) sortSymbols() {
	symbols := d.File.Symbols
	order := make([]int, len(symbols))
	for i := range symbols {
		order[i] = i
		slices.SortFunc(symbols[i].Decls, func(a, b index.Decl) int { return a.Name - b.Name })
	}
	slices.SortStableFunc(order[1:], func(a, b int) int { return symbols[a].Decls[0].Name - symbols[b].Decls[0].Name })
	sorted := make([]index.Symbol, len(order))
	details := make([]Detail, len(order))
	for to, from := range order {
		sorted[to] = symbols[from]
		details[to] = d.Details[from]
		d.symbols[sorted[to].Name] = to
	}
	delete(d.symbols, "")
	for i, offer := range d.Offers {
		d.Offers[i].Symbol = d.symbols[symbols[offer.Symbol].Name]
	}
	d.File.Symbols = sorted
	d.Details = details
}

// An owner is the symbol that the text belongs to, from an offset up to the next owner's.
type owner struct{ start, symbol int }

// findOwners gives each place to the innermost symbol around it, except that all of a
// function's text is its own. Of symbols with the same text, the first is the innermost.
func (d *Document) findOwners() {
	type owned struct {
		Span
		symbol int
	}
	var spans []owned
	for i, symbol := range d.File.Symbols[1:] {
		for _, decl := range symbol.Decls {
			spans = append(spans, owned{Span{Start: decl.Start, End: decl.End}, i + 1})
		}
	}
	slices.SortFunc(spans, func(a, b owned) int { return cmp.Or(a.Start-b.Start, b.End-a.End, b.symbol-a.symbol) })

	open := []owned{{Span{End: math.MaxInt}, 0}}
	d.owners = []owner{{0, 0}}
	closeUpTo := func(offset int) {
		for top := len(open) - 1; open[top].End <= offset; top-- {
			d.owners = append(d.owners, owner{max(open[top].End, d.owners[len(d.owners)-1].start), open[top-1].symbol})
			open = open[:top]
		}
	}
	for _, span := range spans {
		closeUpTo(span.Start)
		if !d.File.Symbols[open[len(open)-1].symbol].Kind.Callable() {
			open = append(open, span)
			d.owners = append(d.owners, owner{span.Start, span.symbol})
		}
	}
	closeUpTo(math.MaxInt - 1)
}

// OwnerAt returns the index of the symbol that the code at an offset belongs to.
func (d *Document) OwnerAt(offset int) int {
	next := sort.Search(len(d.owners), func(i int) bool { return d.owners[i].start > offset })
	return d.owners[next-1].symbol
}

// Owner is like [Document.OwnerAt], but returns the symbol.
func (d *Document) Owner(offset int) *index.Symbol { return &d.File.Symbols[d.OwnerAt(offset)] }

// InBody reports whether an offset is in the body of a function.
func (d *Document) InBody(offset int) bool {
	owner := d.Owner(offset)
	return owner.Kind.Callable() && slices.ContainsFunc(owner.Decls, func(decl index.Decl) bool {
		return decl.Body <= offset && offset < decl.End
	})
}

// DeclaredNames returns the offsets of the names in declarations. An assignment that
// declares a field is still a use of it, and is left out.
func (d *Document) DeclaredNames() map[int]bool {
	names := map[int]bool{}
	for i, symbol := range d.File.Symbols[1:] {
		for _, decl := range symbol.Decls {
			names[decl.Name] = d.Details[i+1].Traits&Assigned == 0
		}
	}
	return names
}

// Split returns the name of a symbol's parent, if any, and its own last part.
func Split(name string) (parent, member string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// Join is the inverse of [Split].
func Join(parent, member string) string {
	if parent == "" {
		return member
	}
	return parent + "." + member
}

// If returns a flag or a trait if a condition holds, and else none.
func If[T index.Flags | Traits](condition bool, flag T) T {
	if condition {
		return flag
	}
	return 0
}

// MarkExamples marks the file if its comments hold any of the signs of an example that is run.
func (d *Document) MarkExamples(signs ...string) {
	for _, t := range d.Tokens {
		holds := func(sign string) bool { return strings.Contains(t.Text(d.Text.Content), sign) }
		if t.Kind == lexer.Comment && slices.ContainsFunc(signs, holds) {
			d.File.Symbols[0].Flags |= index.Exemplified
			return
		}
	}
}

var generatedMark = lazy.Regexp(`@generated\b|<auto-generated|(?is:generated.{0,120}do not (?:edit|modify))`)

// MarkGenerated marks all the symbols, if the comments that start the file say that a program wrote it.
func (d *Document) MarkGenerated() {
	const maxHeader = 2000
	end := 0
	for _, t := range d.Tokens {
		if t.Kind != lexer.Comment || t.End > maxHeader {
			break
		}
		end = t.End
	}
	if generatedMark().MatchString(d.Text.Content[:min(end, len(d.Text.Content))]) {
		for i := range d.File.Symbols {
			d.File.Symbols[i].Flags |= index.Generated
		}
	}
}
