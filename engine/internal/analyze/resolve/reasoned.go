package resolve

// This file is the oracle that goes by the language's scope rules.

import (
	"context"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/infer"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// reasoned is the oracle that has no checker.
type reasoned struct {
	*resolver
	reasoner *infer.Reasoner
}

func newReasoned(r *resolver) oracle { return reasoned{r, r.Scopes().Reasoner()} }

func (reasoned) source() string                      { return "" }
func (reasoned) inFlight() int                       { return 1 }
func (reasoned) beside(other *resolver) oracle       { return newReasoned(other) }
func (reasoned) origin(*syntax.Mention) index.Origin { return index.BySyntax }

func (r reasoned) answerAll(ctx context.Context) error {
	err := r.answerBases(ctx)
	r.noteOwnBases()
	return err
}

func (r reasoned) answerBases(context.Context) error {
	for i := range r.doc.Mentions {
		r.answers[i].bySyntax = true
		if m := &r.doc.Mentions[i]; r.Vocabulary.WorthAsking(m, r.doc) {
			r.answers[i] = r.meaningOf(m)
		}
	}
	return nil
}

func (r reasoned) answerSome(ctx context.Context, mentions []int) (err error) {
	for _, i := range mentions {
		m := &r.doc.Mentions[i]
		if r.answers[i], err = r.ask(ctx, checker.Definition, r.doc.Path, m.Offset, m, 0); err != nil {
			return err
		}
	}
	return nil
}

func (r reasoned) ask(
	ctx context.Context, kind checker.Kind, path string, offset int, _ *syntax.Mention, _ int,
) (a answer, err error) {
	d := r.doc
	if path != d.Path {
		if d, err = r.Read(ctx, path); err != nil {
			return a, err
		}
	}
	for offset > 0 && d.Terms[offset] == nil && lexer.InWord(rune(d.Text.Content[offset-1])) {
		offset--
	}
	if kind != checker.Type {
		return r.answerOf(r.reasoner.Meaning(path, d.Terms[offset])), nil
	}
	meaning, _ := r.reasoner.TypeOf(path, d.Terms[offset])
	return r.answerOf(meaning), nil
}

func (r reasoned) meaningOf(m *syntax.Mention) answer {
	return r.answerOf(r.reasoner.Meaning(r.doc.Path, r.doc.Terms[m.Offset]))
}

func (r reasoned) answerOf(meaning infer.Meaning) answer {
	found := meaning.IsOther || len(meaning.Refs) > 0
	return answer{targets: r.targetsOf(meaning), asked: true, bySyntax: true, found: found, leadsOutside: found}
}

func (p *Project) targetsOf(meaning infer.Meaning) (targets []target) {
	for _, ref := range meaning.Refs {
		symbol, _ := p.Units.Lookup(ref)
		targets = append(targets, target{Symbol: symbol})
	}
	return targets
}

func (r reasoned) holdsClass(_ context.Context, m *syntax.Mention) (bool, error) {
	_, isInstance := r.reasoner.TypeOf(r.doc.Path, r.doc.Terms[m.Offset])
	return !isInstance, nil
}

// addRelations ties declarations to definitions, with each symbol's name as its key.
func (r reasoned) addRelations(context.Context) error {
	for i := 1; i < len(r.doc.File.Symbols); i++ {
		symbol := &r.doc.File.Symbols[i]
		if role := r.doc.Sketch.Symbols[symbol.Name].Linkage; role != 0 {
			r.use(&syntax.Mention{Offset: symbol.Decls[0].Name, From: i}, index.Linkage.Ref(symbol.Name), role)
		}
	}
	return nil
}
