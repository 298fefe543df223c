package join

// This file leads from the code that saves or deletes a model's rows to what listens for that.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/naming"
	"ripple/index"
)

// addStages joins those by the name of the model and of the stage, as "Loan.save".
func (j *joiner) addStages() {
	listeners := map[string][]listener{}
	for _, f := range j.files {
		for _, e := range f.naming.Events {
			_, isDeclared := j.symbols[e.Handler]
			if e.Stage != 0 && e.IsHeard && (isDeclared || e.Handler == 0) && !f.at(e.Place).owner().isTest() {
				e.Text += "." + e.Stage.String()
				listeners[strings.ToLower(e.Text)] = append(listeners[strings.ToLower(e.Text)], listener{&e, f})
				j.addListener(listener{&e, f})
			}
		}
	}
	if len(listeners) == 0 {
		return
	}
	for _, f := range j.files {
		for _, e := range f.naming.Events {
			if e.Stage != 0 && !e.IsHeard {
				j.write(f.at(e.Place), e, listeners)
			}
		}
	}
}

// write runs the listeners of a known model. Any other may be one that its rows are named after, or that
// its code names.
func (j *joiner) write(at site, e naming.Event, listeners map[string][]listener) {
	hearing := func(model string) []listener { return listeners[strings.ToLower(model)+"."+e.Stage.String()] }
	if model, isKnown := j.symbols[e.Symbol]; isKnown {
		for _, l := range hearing(model.ref().Member()) {
			j.run(at, l)
			at.infer(index.Events.Ref(l.Text), index.Require, index.ByEvent)
		}
		return
	}
	models := append(words.Parts(e.Text), words.Folded(e.Text))
	if decl := at.owner().facts().Decls[0]; at.From > 0 {
		for _, ref := range at.owner().usedOn(decl.StartLine, decl.EndLine) {
			models = append(models, ref.Member())
		}
	}
	slices.Sort(models)
	for _, model := range slices.Compact(models) {
		for _, l := range hearing(model) {
			at.infer(index.Events.Ref(l.Text), index.MayRequire, index.ByEvent)
		}
	}
}
