package resolve

import (
	"context"
	"slices"

	"ripple/engine/internal/lang/syntax"
)

// This file answers the mentions that wait for the answer of an earlier one.

// answerSame gives mentions the answers of the earlier ones that they repeat.
func (r *resolver) answerSame(ctx context.Context) error {
	var unsure []int
	for i, m := range r.doc.Mentions {
		same, isRepeat := m.Links.Same.Get()
		if !isRepeat {
			continue
		}
		r.answers[i] = r.answers[same]
		first := &r.doc.Mentions[same]
		if m.Place == syntax.Member && !r.answers[i].found && r.Vocabulary.WorthAsking(first, r.doc) {
			unsure = append(unsure, i) // the first may be in code that the server takes for dead
		}
	}
	return r.oracle.answerSome(ctx, unsure)
}

// answerArguments answers the names of arguments. Most are a function's parameters, which
// are locals, but those of a class or of an unpacked type are fields.
func (r *resolver) answerArguments(ctx context.Context) error {
	takesFields := func(t target) bool {
		return t.within || !t.Kind().Callable() || t.Is(syntax.Accessor|syntax.KeywordFields)
	}
	var unsure []int
	for i := range r.doc.Mentions {
		m := &r.doc.Mentions[i]
		if callee, isArgument := m.Links.Callee.Get(); isArgument && r.Vocabulary.WorthAsking(m, r.doc) {
			if callees := r.answers[callee].targets; len(callees) == 0 || slices.ContainsFunc(callees, takesFields) {
				unsure = append(unsure, i)
			}
		}
	}
	return r.oracle.answerSome(ctx, unsure)
}
