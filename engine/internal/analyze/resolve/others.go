package resolve

// This file tells the mentions that are shown to mean no symbol. It is the evidence that an audit
// holds the doubts against, so it must not be drawn from the lack of one.

import (
	"slices"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/lang/syntax"
)

// isOther reports whether the answer for a declared word leads outside the project, or
// to a module, a local or a member that is no symbol.
func (r *resolver) isOther(m *syntax.Mention, a answer) bool {
	isSymbol := func(t target) bool { return !t.within && !t.IsFile() }
	callee, isArgument := m.Links.Callee.Get()
	switch {
	case r.Vocabulary[m.Name]&outline.AsSymbol == 0 || slices.ContainsFunc(a.targets, isSymbol):
		return false
	case slices.ContainsFunc(a.targets, target.IsFile) && m.Place != syntax.Key:
		return true
	case isArgument && !a.asked: // it is a parameter
		return len(r.answers[callee].targets) > 0 && !r.isOpenKey(m, a)
	case a.bySyntax:
		return a.found && !r.mayHoldNamesake(m, a)
	case m.Place == syntax.Bare: // an import that did not resolve is its own definition
		return slices.ContainsFunc(a.places, func(p checker.Place) bool { return p.IsOutside() || r.isLocal(p) })
	case m.Place == syntax.Key:
		return !r.isOpenKey(m, a)
	}
	return a.found
}
