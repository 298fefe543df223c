package resolve

// This file spares the checker the questions that the language's scope rules leave no doubt about.

import (
	"slices"
	"strings"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/lang/syntax"
)

// settle answers those of some mentions that it can, just as the checker would, and returns the others.
func (c *checked) settle(mentions []int) []int {
	importsAll := c.doc.Star && !c.doc.Global // and the order of its statements decides which name counts
	if c.SyntaxFirst == nil || !c.SyntaxFirst(c.doc.Path) || importsAll {
		return mentions
	}
	return slices.DeleteFunc(slices.Clone(mentions), func(i int) bool {
		a, ok := c.certainAnswer(&c.doc.Mentions[i])
		if ok {
			a.isSettled = true
			c.answers[i] = a
		}
		return ok
	})
}

func (c *checked) certainAnswer(m *syntax.Mention) (answer, bool) {
	if m.Place != syntax.Bare && m.Place != syntax.Member && m.Place != syntax.Module {
		return answer{}, false
	}
	if m.Place == syntax.Bare && m.Offset > 0 && strings.ContainsAny(c.doc.Text.Content[m.Offset-1:m.Offset], `"'`) {
		return answer{}, false // it only may be a type, written as a string
	}
	term := c.doc.Terms[m.Offset]
	if m.Place == syntax.Bare && !m.Scope.InFile && c.rules().IsCertainLocal(c.doc.Path, term, m.Name) {
		here := checker.Place{Path: c.doc.Path, Span: syntax.Span{Start: m.Offset, End: m.Offset + len(m.Name)}}
		return answer{asked: true, found: true, places: []checker.Place{here}}, true
	}
	ref, ok := c.rules().Certain(c.doc.Path, term)
	if !ok {
		return answer{}, false
	}
	symbol, _ := c.Units.Lookup(ref)
	if _, isAlsoOwn := c.unit.Lookup(m.Name); isAlsoOwn && m.Place == syntax.Bare && symbol.Unit != c.unit {
		return answer{}, false
	}
	place := checker.Place{Path: ref.Path}
	if !symbol.IsFile() {
		name := symbol.Facts().Decls[0].Name
		place.Span = syntax.Span{Start: name, End: name + len(symbol.Name())}
	}
	return answer{asked: true, found: true, targets: []target{{Symbol: symbol}}, places: []checker.Place{place}}, true
}
