package resolve

// This file holds the steps that only compiled languages need: for method references,
// overrides, and constructors that have their class's name.

import (
	"context"
	"slices"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// answerMethodReferences finds the methods of those method references that the server has not.
// jdtls finds one only where it initializes a variable, or is an argument of a method.
func (r *resolver) answerMethodReferences(ctx context.Context) error {
	for i := range r.doc.Mentions {
		m := &r.doc.Mentions[i]
		if m.Receiver.Offset == 0 || r.answers[i].found || !r.Vocabulary.WorthAsking(m, r.doc) {
			continue
		}
		word := lexer.WordAt(r.doc.Text.Content, m.Receiver.Offset)
		holder, err := r.typeOfHolder(ctx, m, word)
		if err != nil {
			return err
		}
		r.answers[i].found = holder.found
		r.answers[i].leadsOutside = holder.leadsOutside
		for _, t := range slices.DeleteFunc(holder.targets, func(t target) bool { return !isType(t) }) {
			ancestry, err := r.ancestry(ctx, t.Symbol, m.Offset)
			if err != nil {
				return err
			}
			if word == "super" {
				ancestry = ancestry[1:]
			}
			if member, ok := firstMember(ancestry, m.Name); ok {
				r.answers[i].targets = []target{{Symbol: member}}
			}
		}
	}
	return nil
}

func (r *resolver) typeOfHolder(ctx context.Context, m *syntax.Mention, word string) (answer, error) {
	if class := r.unit.SymbolAt(m.From); word == "this" || word == "super" {
		if !class.Kind().IsType() {
			class, _ = class.Parent()
		}
		return answer{targets: []target{{Symbol: class}}}, nil
	}
	defer r.refused.Store(r.refused.Load()) // a refusal is no gap, as the name is then counted as not resolved
	return r.oracle.ask(ctx, checker.Type, r.doc.File.Path, m.Receiver.Offset, &syntax.Mention{Name: word}, maxHops)
}

// addUnwrittenConstructors records that a class runs its base's constructor, and a field
// that of its type, if no code says so.
func (r *resolver) addUnwrittenConstructors() {
	for i, m := range r.doc.Mentions {
		if !m.Implied.Constructor || len(r.answers[i].targets) == 0 {
			continue
		}
		user := r.unit.SymbolAt(m.From)
		made := r.answers[i].targets[0]
		if own, ok := user.Member(user.Name()); ok {
			m.From = own.Index
		}
		constructor, ok := made.Member(made.Name())
		isWritten := func(use index.Use) bool { return use.From == m.From && use.To == constructor.Ref() }
		if ok && !slices.ContainsFunc(r.uses, isWritten) {
			r.use(&m, constructor.Ref(), index.ExactCall|index.Unwritten)
		}
	}
}

// addCallsThroughLibraries records the calls of a library's method, which may run one of the
// project's that overrides it.
func (r *resolver) addCallsThroughLibraries() {
	if !r.Language.Info().Types.NamesConstructors {
		return
	}
	isOpen := func(place checker.Place) bool { return place.IsOutside() && !place.IsFinal }
	for _, i := range r.mentionsWhere(func(m *syntax.Mention, a answer) bool {
		return m.Place == syntax.Member && m.Kind == index.Call && slices.ContainsFunc(a.places, isOpen)
	}) {
		m := &r.doc.Mentions[i]
		r.doubt(m, index.Library.Ref(m.Name), outline.AsMember)
	}
}

// answerInherited finds what methods say they override, what anonymous classes extend,
// and the class around a mention whose place is Own.
func (r *resolver) answerInherited(ctx context.Context) (err error) {
	for i := 0; i < len(r.doc.Mentions) && err == nil; i++ {
		switch m := &r.doc.Mentions[i]; {
		case m.Place == syntax.Typed:
			r.answers[i], err = r.oracle.ask(ctx, checker.Type, r.doc.File.Path, m.Offset+1, m, maxHops)
		case m.Place == syntax.Own && r.Language.Info().Types.NamesConstructors && !m.Links.Same.Exists():
			if class, ok := r.unit.SymbolAt(m.From).Parent(); ok {
				r.answers[i].targets = []target{{Symbol: class}}
			}
		case m.Place != syntax.Inherited:
		case r.Servers.Answers.Overridden != "":
			r.answers[i], err = r.oracle.ask(ctx, checker.Overridden, r.doc.File.Path, m.Offset, m, maxHops)
		default:
			var ancestry []outline.Symbol
			user := r.unit.SymbolAt(m.From)
			class, _ := user.Parent()
			if ancestry, err = r.ancestry(ctx, class, m.Offset); err == nil && user.Kind().Callable() {
				ancestry = ancestry[1:] // but an enum's constant extends the enum itself
			}
			if member, ok := firstMember(ancestry, m.Name); ok {
				r.answers[i].targets = []target{{Symbol: member}}
			}
		}
	}
	return err
}

// constructNamed records the making of a value, given its type or its constructor.
func (r *resolver) constructNamed(m *syntax.Mention, found outline.Symbol, kind index.UseKind) {
	class, hasClass := found, true
	if found.Kind() == index.KindConstructor {
		class, hasClass = found.Parent()
		r.use(m, found.Ref(), kind)
	} else if constructor, ok := class.Member(class.Name()); ok {
		r.use(m, constructor.Ref(), kind)
	}
	if hasClass && m.Name == class.Name() {
		r.use(m, class.Ref(), index.Construct)
	}
}
