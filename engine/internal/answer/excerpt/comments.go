package excerpt

import (
	"maps"
	"slices"
	"sort"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/index"
)

// Comments are those of an excerpt's file.
type Comments struct {
	Spans  []index.Span
	Syntax *lexer.Syntax
}

// CommentsOf returns the comments of a symbol's file.
func CommentsOf(languages *lang.Set, g *index.Graph, id index.ID) Comments {
	return Comments{g.Facts(id).Comments, languages.OfSource(g.Ref(id).Path).Info().Syntax}
}

// A remark is a run of whole lines that hold nothing but comment.
type remark struct {
	Span
	opener, closer string // what a shorter form must start and end with
	isDoc          bool
}

// Brief returns the excerpt with its doc comments cut to their first sentence.
func (e Excerpt) Brief(symbol *index.Symbol, comments Comments) Excerpt {
	e.edits = map[int]string{}
	for _, r := range e.remarks(symbol, comments) {
		if r.isDoc {
			e.keepFirstSentence(r)
		}
	}
	return e
}

// Bare returns the excerpt without its long comments.
func (e Excerpt) Bare(symbol *index.Symbol, comments Comments) Excerpt {
	return e.without(e.remarks(symbol, comments))
}

// BareInside is like Bare, but leaves the doc comments as they are.
func (e Excerpt) BareInside(symbol *index.Symbol, comments Comments) Excerpt {
	return e.without(slices.DeleteFunc(e.remarks(symbol, comments), func(r remark) bool { return r.isDoc }))
}

func (e Excerpt) without(remarks []remark) Excerpt {
	earlier := e.edits
	e.edits = map[int]string{}
	for _, r := range remarks {
		line := e.Code.Line(r.First)
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		e.replace(r.Span, indent+strings.TrimSpace(r.opener+" … "+r.closer))
	}
	maps.Copy(e.edits, earlier)
	return e
}

// WithoutStubs returns the excerpt without the declarations, before its last, that have
// no body: the signatures of overloads.
func (e Excerpt) WithoutStubs(symbol *index.Symbol) Excerpt {
	e.edits = map[int]string{}
	stubs := Span{symbol.Decls[0].StartLine, 0}
	for _, decl := range symbol.Decls[:len(symbol.Decls)-1] {
		if strings.Trim(e.Code.Plain.Content[decl.Body:decl.End], ":;. \t\n") != "" || !symbol.Kind.Callable() {
			break
		}
		stubs.Last = decl.EndLine
	}
	if stubs.Last > 0 && stubs.Last < symbol.Decls[len(symbol.Decls)-1].StartLine {
		e.replace(stubs, "… overloads")
	}
	return e
}

func (e Excerpt) replace(span Span, text string) {
	for line := span.First; line <= span.Last; line++ {
		e.edits[line] = ""
	}
	e.edits[span.First] = text
}

func (e Excerpt) keepFirstSentence(r remark) {
	const maxLines = 3
	for line := r.First; line < r.Last; line++ {
		text := e.Code.Line(line)
		words := strings.Trim(text, " \t/*#\"'")
		end := strings.Index(text+" ", ". ")
		if end >= 0 {
			text = text[:end+1]
		}
		if end >= 0 || line-r.First+1 >= maxLines || words == "" && line > r.First {
			e.replace(Span{line, r.Last}, strings.TrimRight(text+" … "+r.closer, " "))
			return
		}
	}
}

// maxShort is the length in bytes of the longest comment that is not long.
const maxShort = 50

// remarks returns the long comments. A compiler's directives are code.
func (e Excerpt) remarks(symbol *index.Symbol, comments Comments) []remark {
	var found []remark
	text := e.Code.Plain
	for _, span := range e.Spans {
		start := text.LineStart(span.First)
		limit := text.LineStart(span.Last + 1)
		from := sort.Search(len(comments.Spans), func(i int) bool { return comments.Spans[i].Start >= start })
		for _, c := range comments.Spans[from:] {
			if c.End > limit {
				break
			}
			comment := text.Content[c.Start:c.End]
			first, col := text.Position(c.Start)
			last, end := text.Position(c.End)
			isDirective := first == last && comments.Syntax.DirectiveIn(comment).Says != ""
			if isDirective || !isBlank(text.Line(first)[:col-1]) || !isBlank(text.Line(last)[end-1:]) {
				continue
			}
			r := remark{Span: Span{first, last}}
			r.opener, r.closer, r.isDoc = delimiters(comment, comments.Syntax)
			r.isDoc = r.isDoc || slices.ContainsFunc(symbol.Decls, func(d index.Decl) bool {
				return d.StartLine <= first && last < d.NameLine
			})
			if n := len(found) - 1; n >= 0 && r.closer == "" && found[n].closer == "" && found[n].Last+1 == first {
				found[n].Last = last
			} else {
				found = append(found, r)
			}
		}
	}
	return slices.DeleteFunc(found, func(r remark) bool {
		return r.First == r.Last && len(strings.TrimSpace(e.Code.Line(r.First))) <= maxShort
	})
}

func delimiters(comment string, syntax *lexer.Syntax) (opener, closer string, docstring bool) {
	switch {
	case syntax.LineComment != "" && strings.HasPrefix(comment, syntax.LineComment):
		return syntax.LineComment, "", false
	case syntax.BlockComment[0] != "" && strings.HasPrefix(comment, syntax.BlockComment[0]):
		return syntax.BlockComment[0], syntax.BlockComment[1], false
	}
	quotes := comment[max(len(comment)-3, 0):]
	return quotes, quotes, true
}
