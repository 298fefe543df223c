package syntax

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/lexer"
	"ripple/index"
)

// NewFile returns facts that hold only the file's own symbol.
func NewFile(path, language string, text *source.Text) *index.File {
	end := len(text.Content)
	return &index.File{
		Path:     path,
		Language: language,
		Hash:     text.Hash,
		Symbols:  []index.Symbol{{Kind: index.KindFile, Decls: []index.Decl{{End: end}}}},
	}
}

// Describe completes symbols that have a name, a kind and the offsets of their
// declarations: it fills in their lines, signatures, hashes and terms, and the file's
// comments and strings. It leaves a file that is already described as it is.
//
// The hashes ignore layout, and the comments that are no directives. For the file's own symbol,
// SignatureHash covers the imports, and CodeHash the other top-level code.
func Describe(file *index.File, text *source.Text, code Code) {
	if file.Symbols[0].Decls[0].StartLine > 0 {
		return
	}
	d := describer{Code: code, text: cmp.Or(code.Only, text.Content)}
	for _, symbol := range file.Symbols[1:] {
		for _, decl := range symbol.Decls {
			d.decls = append(d.decls, Span{Start: decl.Start, End: decl.End})
		}
	}
	slices.SortFunc(d.decls, func(a, b Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })

	for i := range file.Symbols {
		symbol := &file.Symbols[i]
		for j := range symbol.Decls {
			decl := &symbol.Decls[j]
			decl.StartLine, _ = text.Position(decl.Start)
			decl.NameLine, _ = text.Position(decl.Name)
			decl.EndLine, _ = text.Position(max(decl.End-1, decl.Start))
		}
		d.describe(symbol)
	}
	for _, t := range code.Tokens {
		switch span := (index.Span{Start: t.Start, End: t.End}); t.Kind {
		case lexer.Comment:
			file.Comments = append(file.Comments, span)
		case lexer.String:
			file.Strings = append(file.Strings, span)
		}
	}
}

type describer struct {
	Code
	text  string
	decls []Span // outer ones first
}

func (d *describer) describe(symbol *index.Symbol) {
	var texts []string
	for _, decl := range symbol.Decls {
		own := d.ownSpans(symbol.Kind, decl)
		size := 0
		for _, span := range own {
			texts = append(texts, d.text[span.Start:span.End])
			size += sizeOf(d.text, d.TokensIn(span))
		}
		symbol.Size = max(symbol.Size, size/sizeScale)
		if symbol.Kind == index.KindFile {
			d.hashTopLevel(symbol, own)
			return
		}
		symbol.CodeHash = d.Hash(symbol.CodeHash, own...)
		symbol.SignatureHash = d.hashTree(symbol.SignatureHash, Span{Start: decl.Start, End: decl.Body})
	}
	// The name counts twice, and brings a method its type's name.
	symbol.Terms = index.Terms(append(texts, symbol.Name)...)
	symbol.Signature = d.oneLine(d.TokensIn(Span{Start: symbol.Decls[0].Start, End: symbol.Decls[0].Body}))
}

func (d *describer) hashTopLevel(file *index.Symbol, own []Span) {
	for _, span := range own {
		for _, w := range d.WordsIn(span) {
			if w.Role == InImport {
				file.SignatureHash = w.mixInto(file.SignatureHash, 0)
			} else {
				file.CodeHash = w.mixInto(file.CodeHash, 0)
			}
		}
	}
}

// ownSpans returns a declaration less the members declared inside it. What a
// function's body declares, such as self.x, is still that function's code.
func (d *describer) ownSpans(kind index.Kind, decl index.Decl) []Span {
	whole := Span{Start: decl.Start, End: decl.End}
	if kind.Callable() {
		return []Span{whole}
	}
	var own []Span
	pos := whole.Start
	first := sort.Search(len(d.decls), func(i int) bool { return d.decls[i].Start >= whole.Start })
	for _, inner := range d.decls[first:] {
		if inner.Start >= whole.End {
			break
		}
		if inner.End > whole.End || inner.End <= pos || inner == whole && kind != index.KindFile {
			continue
		}
		if inner.Start > pos {
			own = append(own, Span{Start: pos, End: inner.Start})
		}
		pos = inner.End
	}
	return append(own, Span{Start: pos, End: whole.End})
}

// maxSignature bounds a signature, which for a table of data can be all of it.
const maxSignature = 400

// oneLine joins tokens as the source spaces them, less comments and line breaks.
func (d *describer) oneLine(tokens []lexer.Token) string {
	var b strings.Builder
	var previous lexer.Token
	for i, t := range tokens {
		if t.Kind == lexer.Comment || isTrailingComma(d.text, tokens, i) {
			continue
		}
		if b.Len() > 0 && t.Start > previous.End && previous.Nesting(d.text) <= 0 && t.Nesting(d.text) >= 0 {
			b.WriteByte(' ')
		}
		text := t.Text(d.text)
		if b.Len()+len(text) > maxSignature || strings.Contains(text, "\n") {
			b.WriteString("…")
			break
		}
		b.WriteString(text)
		previous = t
	}
	return strings.TrimRight(b.String(), " {:;")
}

const sizeScale = 20

// sizeOf estimates what some code costs a model, in tokens times sizeScale. Counting truly
// would take longer than type checking, so that is left for the code that an answer shows.
func sizeOf(text string, tokens []lexer.Token) (size int) {
	for i, t := range tokens {
		switch length := t.End - t.Start; {
		case t.Kind == lexer.Comment, t.Is(text, ';'), t.Is(text, '\\'), isTrailingComma(text, tokens, i):
		case t.Kind == lexer.Punct:
			size += 10 * length
		case t.Kind == lexer.Name:
			size += 14 + 2*length
		default:
			size += 20 + 5*length
		}
	}
	return size
}

// isTrailingComma reports whether token i is a comma that a formatter put at
// the end of a list which it spread over lines. The comma of (x,) is not.
func isTrailingComma(text string, tokens []lexer.Token, i int) bool {
	if !tokens[i].Is(text, ',') {
		return false
	}
	for _, next := range tokens[i+1:] {
		if next.Kind != lexer.Comment {
			return next.Nesting(text) < 0 && strings.Contains(text[tokens[i].End:next.Start], "\n")
		}
	}
	return false
}
