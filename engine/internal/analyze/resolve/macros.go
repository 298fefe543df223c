package resolve

// This file gives the calls that a macro makes to the code that uses the macro.

import (
	"context"

	"ripple/engine/internal/analyze/infer"
	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

func (r *resolver) addExpansions(context.Context) error {
	if r.Servers.Quirks.IsIncluded == nil || !r.UsesScopes {
		return nil
	}
	type use struct {
		symbol   outline.Symbol
		isCalled bool
	}
	rules := r.Scopes().Reasoner()
	expansions := map[use]infer.Expansion{}
	for i := range r.doc.Mentions {
		m := &r.doc.Mentions[i]
		user := r.doc.File.Symbols[m.From]
		if m.Place != syntax.Bare || !user.Kind.Callable() || r.doc.Sketch.Symbols[user.Name].Macro != nil {
			continue
		}
		for _, t := range r.answers[i].targets {
			u := use{t.Symbol, m.Kind&calls != 0}
			expansion, isKnown := expansions[u]
			if !isKnown && !t.IsFile() {
				expansion = rules.Expand(r.doc.Path, t.Ref(), u.isCalled)
				expansions[u] = expansion
				r.dependOnText(expansion)
			}
			for _, callee := range expansion.Calls {
				r.infer(m, callee, index.Call|index.Unwritten, index.BySyntax)
			}
		}
	}
	return nil
}

func (r *resolver) dependOnText(expansion infer.Expansion) {
	for _, macro := range expansion.Macros {
		r.depend(nowhere, outline.RefKey(macro))
	}
	for _, word := range expansion.Words {
		r.depend(nowhere, outline.WordKey(word))
	}
}
