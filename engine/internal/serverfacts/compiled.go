package serverfacts

// This file holds the steps that only compiled languages and the user's own need: for
// headers and macros, constructors that have their class's name, and files in no build.

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/lexer"
	"ripple/engine/internal/profile"
	"ripple/index"
	"ripple/lsp/client"
)

// askInViews answers each mention that is worth asking about, in the view that holds it.
func (r *resolver) askInViews(ctx context.Context) error {
	next := 0
	for _, view := range r.profile.Views(r.doc) {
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

// answerIncludes finds the files that are included, which Profile.Locate does not.
func (r *resolver) answerIncludes(ctx context.Context) error {
	for i := range r.doc.Mentions {
		if m := &r.doc.Mentions[i]; m.Place == profile.Module && r.profile.Included != nil {
			if err := r.answerWith(ctx, &r.answers[i], m, r.session.client.Call, positionIn(r.uri, r.doc.Text, m.Offset)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *resolver) answerWith(ctx context.Context, a *answer, m *profile.Mention, call profile.Call, params lsp.TextDocumentPositionParams) error {
	*a = answer{}
	if err := r.tolerate(call(ctx, definition, params, &a.places)); err != nil {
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

// answerStandIns resolves the names that the compiler passed over, in a macro's body or
// a branch that is switched off, by asking what they mean at the end of the file.
func (r *resolver) answerStandIns(ctx context.Context) error {
	if len(r.doc.StandIns) == 0 {
		return nil
	}
	known := map[string]answer{}
	for i := range r.doc.Mentions {
		m := &r.doc.Mentions[i]
		position, ok := r.doc.StandIns[m.Name]
		if !ok || m.Place != profile.Bare || len(r.answers[i].places) > 0 || !r.vocabulary.worthAsking(m, r.doc) {
			continue
		}
		a, asked := known[m.Name]
		if !asked {
			params := lsp.TextDocumentPositionParams{TextDocument: lsp.TextDocumentIdentifier{URI: r.uri}, Position: position}
			if err := r.answerWith(ctx, &a, m, r.session.call, params); err != nil {
				return err
			}
			known[m.Name] = a
		}
		r.answers[i] = a
	}
	return nil
}

// wasPassedOver reports whether a mention without an answer may still be a use of a symbol.
// It is not if it is qualified by a type that the project does not have, as in Regex::new, or
// is imported from a library that is not there.
func (r *resolver) wasPassedOver(m *profile.Mention, absent map[string]bool) bool {
	if !r.profile.PassesOver || m.Place != profile.Bare || m.Kind&(index.Import|index.Unwritten) != 0 || !r.vocabulary.worthAsking(m, r.doc) {
		return false
	}
	qualifier, could := r.doc.Qualifier(m)
	if qualifier != "" && r.vocabulary[qualifier] == 0 { // crates and namespaces are no symbols
		could = could && qualifier != "std" && qualifier == strings.ToLower(qualifier) && r.vocabulary[m.Name]&asGlobal != 0
	}
	return could && !absent[cmp.Or(qualifier, m.Name)]
}

// absentImports returns the names that the file imports, and the server does not find.
// An import inside a macro shows nothing, as the server may have passed over that too.
func (r *resolver) absentImports() map[string]bool {
	names := map[string]bool{}
	for i := range r.doc.Mentions {
		if m := &r.doc.Mentions[i]; m.Kind == index.Import && m.Place == profile.Bare && len(r.answers[i].places) == 0 && !r.doc.InMacro(m) {
			names[m.Name] = true
		}
	}
	return names
}

// answerHeld finds the methods of those method references that the server has not.
// jdtls finds one only where it initializes a variable, or is an argument of a method.
func (r *resolver) answerHeld(ctx context.Context) error {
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

func (r *resolver) typeOfHolder(ctx context.Context, m *profile.Mention, word string) (answer, error) {
	if class := (symbol{r.unit, m.From}); word == "this" || word == "super" {
		if !class.kind().IsType() {
			class, _ = class.parent()
		}
		return answer{targets: []target{{symbol: class}}}, nil
	}
	defer r.refused.Store(r.refused.Load()) // a refusal is no gap, as the name is then counted as not resolved
	return r.resolveAt(ctx, typeDefinition, r.doc.File.Path, m.Holder, &profile.Mention{Name: word}, maxHops)
}

// addBaseConstructors records that a class runs its base's constructor, if no code in it says so.
func (r *resolver) addBaseConstructors(context.Context) error {
	for i, m := range r.doc.Mentions {
		if !m.Constructs || len(r.answers[i].targets) == 0 {
			continue
		}
		class, base := symbol{r.unit, m.From}, r.answers[i].targets[0]
		if own, ok := class.member(class.name()); ok {
			m.From = own.i
		}
		constructor, ok := base.member(base.name())
		if ok && !slices.ContainsFunc(r.uses, func(use index.Use) bool { return use.From == m.From && use.To == constructor.ref() }) {
			r.use(&m, constructor.ref(), index.ExactCall|index.Unwritten)
		}
	}
	return nil
}

// tolerate turns a refusal into a gap.
func (r *resolver) tolerate(err error) error {
	if _, ok := errors.AsType[*client.RefusalError](err); ok {
		r.refused.Store(true)
		return nil
	}
	return err
}

// checkSight notes a gap if the server resolves nothing in the file, not even a
// declaration to itself, as it does for a file that no build takes in.
func (r *resolver) checkSight(ctx context.Context) error {
	if r.profile.Unseen == "" || slices.ContainsFunc(r.answers, func(a answer) bool { return len(a.places) > 0 }) ||
		!slices.ContainsFunc(r.doc.Mentions, func(m profile.Mention) bool { return r.vocabulary.worthAsking(&m, r.doc) }) {
		return nil
	}
	var own answer
	if symbols := r.doc.File.Symbols; len(symbols) > 1 {
		if err := r.ask(ctx, definition, r.doc.File.Path, symbols[1].Decls[0].Name, &own.places); err != nil {
			return err
		}
	}
	if len(own.places) == 0 {
		r.gaps = append(r.gaps, r.profile.Unseen)
	}
	return nil
}

// answerInherited finds what methods say they override, what anonymous classes extend,
// and the classes that destructors name.
func (r *resolver) answerInherited(ctx context.Context) (err error) {
	for i := 0; i < len(r.doc.Mentions) && err == nil; i++ {
		switch m := &r.doc.Mentions[i]; {
		case m.Place == profile.Typed:
			r.answers[i], err = r.resolveAt(ctx, typeDefinition, r.doc.File.Path, m.Offset+1, m, maxHops)
		case m.Place == profile.Own && r.profile.NamesConstructors && m.Same == 0:
			if class, ok := (symbol{r.unit, m.From}).parent(); ok {
				r.answers[i].targets = []target{{symbol: class}}
			}
		case m.Place != profile.Inherited:
		case r.profile.Overridden != "":
			r.answers[i], err = r.resolveAt(ctx, r.profile.Overridden, r.doc.File.Path, m.Offset, m, maxHops)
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
func (r *resolver) constructNamed(m *profile.Mention, found symbol, kind index.UseKind) {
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
	if r.profile.Linkage == nil {
		return nil
	}
	symbols := r.doc.File.Symbols
	return each(ctx, len(symbols), questionsInFlight, func(ctx context.Context, i int) error {
		for _, decl := range symbols[i].Decls {
			if r.doc.Details[i].Traits&profile.Linked == 0 {
				break
			}
			key, kind, err := r.profile.Linkage(ctx, r.session.client.Call, positionIn(r.uri, r.doc.Text, decl.Name), &symbols[i])
			if err := r.tolerate(err); err != nil {
				return err
			}
			if key != "" {
				r.use(&profile.Mention{Offset: decl.Name, From: i}, index.Ref{Path: index.Linkage, Name: key}, kind)
			}
		}
		return nil
	})
}
