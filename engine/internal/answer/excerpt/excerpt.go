// Package excerpt cuts a symbol's code from its file: whole, without its long
// comments, as a declaration, or around the lines that matter.
//
// A line that is shown has its own text and indentation. Whatever is left out leaves
// an ellipsis in its place.
package excerpt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/answer/tokens"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/base/source"
	"ripple/index"
)

// A Span is a run of lines, counted from 1, that includes both ends.
type Span struct{ First, Last int }

// An Excerpt is some lines of a file.
type Excerpt struct {
	Code  *indexed.Code
	Spans []Span // in order, and apart

	// edits holds what stands for some lines, by line. An empty one drops it.
	edits map[int]string
}

// Spans returns the lines of a symbol's declarations.
func Spans(symbol *index.Symbol) (spans []Span) {
	for _, decl := range symbol.Decls {
		spans = append(spans, Span{decl.StartLine, decl.EndLine})
	}
	return spans
}

// Whole returns all the declarations of a symbol.
func Whole(code *indexed.Code, symbol *index.Symbol) Excerpt { return Lines(code, Spans(symbol)...) }

// Own returns a symbol's code, less the functions and types declared inside it.
func Own(g *index.Graph, id index.ID, code *indexed.Code) Excerpt {
	whole := Whole(code, g.Symbol(id))
	if g.Kind(id).Callable() || g.Kind(id) == index.KindInterface {
		return whole
	}
	var holes []Span
	for inner := range g.Siblings(id) {
		decls := g.Symbol(inner).Decls
		isMember := g.Parent(inner) == id && g.Kind(inner) != index.KindField
		nested := isMember && decls[0].StartLine > g.Symbol(id).Decls[0].NameLine
		if inner != id && (nested || g.Kind(id) == index.KindFile) {
			for _, decl := range decls {
				holes = append(holes, Span{First: decl.StartLine, Last: decl.EndLine})
			}
		}
	}
	return whole.Without(holes)
}

// Of returns all of a text that is no file, and that is masked already.
func Of(text *source.Text) Excerpt {
	return Lines(&indexed.Code{Text: text, Plain: text}, Span{1, text.LineCount()})
}

// Lines returns some lines, in any order. It joins those that only blank lines part.
func Lines(code *indexed.Code, spans ...Span) Excerpt {
	e := Excerpt{Code: code}
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return a.First - b.First }) {
		n := len(e.Spans) - 1
		if n >= 0 && (span.First <= e.Spans[n].Last+1 || isBlank(code.Lines(e.Spans[n].Last+1, span.First-1))) {
			e.Spans[n].Last = max(e.Spans[n].Last, span.Last)
		} else if span.First <= span.Last {
			e.Spans = append(e.Spans, span)
		}
	}
	return e
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// Without returns the excerpt less some lines, and less the blank ones around those.
func (e Excerpt) Without(holes []Span) Excerpt {
	var spans []Span
	keep := func(span Span) {
		for span.First <= span.Last && isBlank(e.Code.Line(span.First)) {
			span.First++
		}
		for span.First <= span.Last && isBlank(e.Code.Line(span.Last)) {
			span.Last--
		}
		if span.First <= span.Last {
			spans = append(spans, span)
		}
	}
	holes = slices.SortedFunc(slices.Values(holes), func(a, b Span) int { return a.First - b.First })
	for _, span := range e.Spans {
		for _, hole := range holes {
			if hole.First <= span.Last && hole.Last >= span.First {
				keep(Span{span.First, hole.First - 1})
				span.First = hole.Last + 1
			}
		}
		keep(span)
	}
	e.Spans = spans
	return e
}

// Range returns the first and last line.
func (e Excerpt) Range() Span {
	if len(e.Spans) == 0 {
		return Span{}
	}
	return Span{e.Spans[0].First, e.Spans[len(e.Spans)-1].Last}
}

// Has reports whether a line is in the excerpt.
func (e Excerpt) Has(line int) bool {
	return slices.ContainsFunc(e.Spans, func(s Span) bool { return s.First <= line && line <= s.Last })
}

// Shortened reports whether any of its lines is dropped or cut.
func (e Excerpt) Shortened() bool { return len(e.edits) > 0 }

// Masked returns its lines in which a secret is masked.
func (e Excerpt) Masked() []int {
	return slices.DeleteFunc(slices.Clone(e.Code.Masked), func(line int) bool { return !e.Has(line) })
}

// String returns the lines, each with its newline.
func (e Excerpt) String() string {
	var b strings.Builder
	for i, span := range e.Spans {
		if i > 0 {
			fmt.Fprintf(&b, "… lines %d-%d\n", e.Spans[i-1].Last+1, span.First-1)
		}
		if len(e.edits) == 0 {
			b.WriteString(e.Code.Lines(span.First, span.Last) + "\n")
			continue
		}
		for line := span.First; line <= span.Last; line++ {
			if text, edited := e.edits[line]; !edited {
				b.WriteString(e.Code.Line(line))
				b.WriteByte('\n')
			} else if text != "" {
				b.WriteString(text + "\n")
			}
		}
	}
	return b.String()
}

// byDistance returns the excerpt's lines, the nearest to some first. The first of
// those leads.
func (e Excerpt) byDistance(focus []int) []int {
	sorted := slices.Sorted(slices.Values(focus))
	distance := func(line int) int {
		if line == focus[0] {
			return -1
		}
		i, exact := slices.BinarySearch(sorted, line)
		switch {
		case exact:
			return 0
		case i == 0:
			return sorted[i] - line + 1 // what follows says more than what comes before
		case i == len(sorted):
			return line - sorted[i-1]
		}
		return min(line-sorted[i-1], sorted[i]-line+1)
	}
	var lines []int
	for _, span := range e.Spans {
		for line := span.First; line <= span.Last; line++ {
			lines = append(lines, line)
		}
	}
	slices.SortStableFunc(lines, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	return lines
}

// Cut returns the part of the excerpt that is nearest to some lines, within a budget.
// The first of them is kept if anything is, though it may be clipped.
func (e Excerpt) Cut(focus []int, budget int) Excerpt {
	const gapCost = 9 // of the line that stands for what is left out
	kept := map[int]bool{}
	edits := map[int]string{}
	maps.Copy(edits, e.edits)
	var spans []Span
	for _, line := range e.byDistance(focus) {
		text, edited := e.edits[line]
		if !edited {
			text = e.Code.Line(line)
		}
		if !kept[line-1] && !kept[line+1] && len(kept) > 0 {
			budget -= gapCost
		}
		cost := len(text) // if it is far too long, there is no need to count it
		if len(text) < 100*max(budget, 1) {
			cost = tokens.Count(text + "\n")
		}
		if edited && text == "" {
			cost = 0
		}
		if cost > budget && len(kept) > 0 {
			break
		} else if cost > budget {
			edits[line] = clip(text, budget)
		}
		budget -= cost
		kept[line] = true
		spans = append(spans, Span{line, line})
	}
	cut := Excerpt{Code: e.Code, edits: edits}
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return a.First - b.First }) {
		if n := len(cut.Spans) - 1; n >= 0 && cut.Spans[n].Last+1 == span.First {
			cut.Spans[n].Last++
		} else {
			cut.Spans = append(cut.Spans, span)
		}
	}
	return cut
}

// clip returns the start of a line, within a budget.
func clip(line string, budget int) string {
	for size := min(len(line), 4*max(budget, 0)); ; size = size * 4 / 5 {
		if text := prose.Clip(line, size); size == 0 || tokens.Count(text+"\n") <= budget {
			return text
		}
	}
}
