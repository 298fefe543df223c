package serverfacts

// This file holds the steps that only compiled languages and the user's own need: for
// headers, constructors that have their class's name, and files in no build.

import (
	"context"
	"errors"
	"slices"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
	"ripple/lsp/client"
)

// askInViews answers each mention that is worth asking about, in the view that holds it.
func (r *resolver) askInViews(ctx context.Context, viewer lang.Viewer) error {
	next := 0
	for _, view := range viewer.Views(r.doc) {
		var now []int
		for ; next < len(r.doc.Mentions) && r.doc.Mentions[next].Offset < view.End; next++ {
			if r.vocabulary.worthAsking(&r.doc.Mentions[next], r.doc) {
				now = append(now, next)
			}
		}
		if len(now) == 0 {
			continue
		}
		if err := r.session.showing(r.doc.File.Path, view.Text, func() error {
			if err := r.askAbout(ctx, now[:1]); err != nil { // alone, or else each would build the tree
				return err
			}
			return r.askAbout(ctx, now[1:])
		}); err != nil {
			return err
		}
	}
	return nil
}

// answerIncludes finds the files that are included, which a lang.Locator does not.
func (r *resolver) answerIncludes(ctx context.Context) error {
	if _, ok := r.language.(lang.Includer); !ok || r.session == nil {
		return nil
	}
	for i := range r.doc.Mentions {
		if m := &r.doc.Mentions[i]; m.Place == syntax.Module {
			if err := r.answerWith(ctx, &r.answers[i], m, r.session.client.Call, positionIn(r.uri, r.doc.Text, m.Offset)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *resolver) answerWith(ctx context.Context, a *answer, m *syntax.Mention, call lang.Call, params lsp.TextDocumentPositionParams) error {
	*a = answer{}
	if err := r.refusalAsGap(call(ctx, definition, params, &a.places)); err != nil {
		return err
	}
	for _, place := range a.places {
		targets, err := r.locate(ctx, place, m, maxHops)
		if err != nil {
			return err
		}
		a.targets = append(a.targets, targets...)
	}
	return nil
}

// answerMethodReferences finds the methods of those method references that the server has not.
// jdtls finds one only where it initializes a variable, or is an argument of a method.
func (r *resolver) answerMethodReferences(ctx context.Context) error {
	for i := range r.doc.Mentions {
		m := &r.doc.Mentions[i]
		if m.Holder == 0 || len(r.answers[i].places) > 0 || !r.vocabulary.worthAsking(m, r.doc) {
			continue
		}
		word := lexer.WordAt(r.doc.Text.Content, m.Holder)
		holder, err := r.typeOfHolder(ctx, m, word)
		if err != nil {
			return err
		}
		r.answers[i].places = holder.places
		for _, t := range slices.DeleteFunc(holder.targets, func(t target) bool { return !isType(t) }) {
			ancestry, err := r.ancestry(ctx, t.symbol, m.Offset)
			if err != nil {
				return err
			}
			if word == "super" {
				ancestry = ancestry[1:]
			}
			if member, ok := firstMember(ancestry, m.Name); ok {
				r.answers[i].targets = []target{{symbol: member}}
			}
		}
	}
	return nil
}

func (r *resolver) typeOfHolder(ctx context.Context, m *syntax.Mention, word string) (answer, error) {
	if class := (symbol{r.unit, m.From}); word == "this" || word == "super" {
		if !class.kind().IsType() {
			class, _ = class.parent()
		}
		return answer{targets: []target{{symbol: class}}}, nil
	}
	defer r.refused.Store(r.refused.Load()) // a refusal is no gap, as the name is then counted as not resolved
	return r.resolveAt(ctx, typeDefinition, r.doc.File.Path, m.Holder, &syntax.Mention{Name: word}, maxHops)
}

// addUnwrittenConstructors records that a class runs its base's constructor, and a field
// that of its type, if no code says so.
func (r *resolver) addUnwrittenConstructors(context.Context) error {
	for i, m := range r.doc.Mentions {
		if !m.Constructs || len(r.answers[i].targets) == 0 {
			continue
		}
		user, made := symbol{r.unit, m.From}, r.answers[i].targets[0]
		if own, ok := user.member(user.name()); ok {
			m.From = own.i
		}
		constructor, ok := made.member(made.name())
		if ok && !slices.ContainsFunc(r.uses, func(use index.Use) bool { return use.From == m.From && use.To == constructor.ref() }) {
			r.use(&m, constructor.ref(), index.ExactCall|index.Unwritten)
		}
	}
	return nil
}

// refusalAsGap turns a refusal into a gap.
func (r *resolver) refusalAsGap(err error) error {
	if _, ok := errors.AsType[*client.RefusalError](err); ok {
		r.refused.Store(true)
		return nil
	}
	return err
}

// noteIfNothingResolves notes a gap if the server resolves nothing in the file, not even a
// declaration to itself, as it does for a file that no build takes in.
func (r *resolver) noteIfNothingResolves(ctx context.Context) error {
	if r.session == nil || r.servers.Gaps.NothingResolved == "" || slices.ContainsFunc(r.answers, func(a answer) bool { return len(a.places) > 0 }) ||
		!slices.ContainsFunc(r.doc.Mentions, func(m syntax.Mention) bool { return r.vocabulary.worthAsking(&m, r.doc) }) {
		return nil
	}
	var own answer
	if symbols := r.doc.File.Symbols; len(symbols) > 1 {
		if err := r.ask(ctx, definition, r.doc.File.Path, symbols[1].Decls[0].Name, &own.places); err != nil {
			return err
		}
	}
	if len(own.places) == 0 {
		r.gaps = append(r.gaps, index.Gap{Cause: r.servers.Gaps.NothingResolved})
	}
	return nil
}

// answerInherited finds what methods say they override, what anonymous classes extend,
// and the class around a mention whose place is Own.
func (r *resolver) answerInherited(ctx context.Context) (err error) {
	for i := 0; i < len(r.doc.Mentions) && err == nil; i++ {
		switch m := &r.doc.Mentions[i]; {
		case m.Place == syntax.Typed:
			r.answers[i], err = r.resolveAt(ctx, typeDefinition, r.doc.File.Path, m.Offset+1, m, maxHops)
		case m.Place == syntax.Own && r.language.Info().Types.NamesConstructors && m.Same == 0:
			if class, ok := (symbol{r.unit, m.From}).parent(); ok {
				r.answers[i].targets = []target{{symbol: class}}
			}
		case m.Place != syntax.Inherited:
		case r.servers.Answers.Overridden != "":
			r.answers[i], err = r.resolveAt(ctx, r.servers.Answers.Overridden, r.doc.File.Path, m.Offset, m, maxHops)
		default:
			var ancestry []symbol
			user := symbol{r.unit, m.From}
			class, _ := user.parent()
			if ancestry, err = r.ancestry(ctx, class, m.Offset); err == nil && user.kind().Callable() {
				ancestry = ancestry[1:] // but an enum's constant extends the enum itself
			}
			if member, ok := firstMember(ancestry, m.Name); ok {
				r.answers[i].targets = []target{{symbol: member}}
			}
		}
	}
	return err
}

// constructNamed records the making of a value, given its type or its constructor.
func (r *resolver) constructNamed(m *syntax.Mention, found symbol, kind index.UseKind) {
	class, hasClass := found, true
	if found.kind() == index.KindConstructor {
		class, hasClass = found.parent()
		r.use(m, found.ref(), kind)
	} else if constructor, ok := class.member(class.name()); ok {
		r.use(m, constructor.ref(), kind)
	}
	if hasClass && m.Name == class.name() {
		r.use(m, class.ref(), index.Construct)
	}
}

// addLinkage records what each declaration declares or defines, by the compiler's key for it.
func (r *resolver) addLinkage(ctx context.Context) error {
	if r.session == nil {
		r.linkByName()
		return nil
	}
	linker, ok := r.language.(lang.Linker)
	if !ok {
		return nil
	}
	symbols := r.doc.File.Symbols
	return each(ctx, len(symbols), questionsInFlight, func(ctx context.Context, i int) error {
		for _, decl := range symbols[i].Decls {
			name := symbol{r.unit, i}.name()
			if r.doc.Details[i].Traits&syntax.Linked == 0 || r.focus != nil && !r.focus.names[name] && !r.focus.callees[name] && !r.focus.hierarchy {
				break
			}
			key, kind, err := linker.Linkage(ctx, r.session.client.Call, positionIn(r.uri, r.doc.Text, decl.Name), &symbols[i])
			if err := r.refusalAsGap(err); err != nil {
				return err
			}
			if key != "" {
				r.use(&syntax.Mention{Offset: decl.Name, From: i}, index.Linkage.Ref(key), kind)
			}
		}
		return nil
	})
}
