package resolve

// This file describes a method's signature, so that a class which only has the names of an
// interface's methods is not taken to implement it. No server can be asked whether it does.

import (
	"context"
	"math"
	"slices"
	"sort"
	"strings"

	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// formOf returns what is certain of a method's signature. Of one with overloads, nothing is.
func (r *resolver) formOf(ctx context.Context, method outline.Symbol, required bool) (*index.Form, error) {
	decls := method.Facts().Decls
	info := r.Language.Info()
	r.depend(nowhere, outline.RefKey(method.Ref()))
	if method.Is(syntax.Accessor) || len(decls) > 1 {
		return nil, nil
	}
	text, err := r.Texts.Script(method.File.Path)
	if err != nil {
		return nil, err
	}
	heading := syntax.ReadHeading(text.Content, syntax.Span{
		Start: decls[0].Name,
		End:   decls[0].Body,
	}, decls[0].Name, info.Syntax)
	if heading == nil || !method.Kind().Callable() && !heading.IsFunctionType() {
		return nil, nil
	}
	types := []syntax.Phrase{heading.Result()}
	isOpen := info.Types.IgnoresExtra && !required
	if required && info.Types.Plain[types[0].String()] == lang.Nothing {
		types[0] = nil
	}
	form := new(index.Form)
	inOrder := true
	for i, p := range heading.Parameters {
		switch {
		case i == 0 && len(p.Declared) > 0 && slices.Contains(info.Types.Receivers, p.Declared[0].Text):
		case p.IsSign() || p.IsRest():
			isOpen = isOpen || p.IsRest()
			inOrder = inOrder && p.Declared.String() == "/"
		default:
			form.Most++
			if !p.IsOptional() {
				form.Least++
			}
			if inOrder {
				types = append(types, p.Type())
			}
		}
	}
	if isOpen {
		form.Most = math.MaxInt16
	}
	for _, phrase := range types {
		members, err := r.membersOfType(ctx, phrase, method.Unit == r.unit)
		if err != nil {
			return nil, err
		}
		form.Types = append(form.Types, members)
	}
	return form, nil
}

// membersOfType returns the hashes of what a type is certain to have. A built-in one has its
// family's name, and what its one type argument has. A type of the project is known only
// where it is named in this file.
func (r *resolver) membersOfType(ctx context.Context, phrase syntax.Phrase, isHere bool) ([]uint32, error) {
	if len(phrase) == 0 || phrase.Index("|", "&", "?", "=>", ".") < len(phrase) {
		return nil, nil
	}
	family, isPlain := r.Language.Info().Types.Plain[phrase[0].Text]
	element := phrase[min(2, len(phrase)-1) : len(phrase)-1]
	if strings.HasSuffix(phrase.String(), "[ ]") {
		family = lang.List
		isPlain = true
		element = phrase[:len(phrase)-2]
	}
	if isPlain {
		if element.Index(",") < len(element) || r.Language.Info().Types.Plain[element.String()] == lang.Nothing {
			element = nil
		}
		members, err := r.membersOfType(ctx, element, isHere)
		members = append(members, uint32(outline.WordKey(" "+family)))
		for i := range members[1:] {
			members[i] += members[len(members)-1]
		}
		slices.Sort(members)
		return members, err
	}
	i := sort.Search(len(r.doc.Mentions), func(i int) bool { return r.doc.Mentions[i].Offset >= phrase[0].Offset })
	if !isHere || len(phrase) > 1 || i == len(r.answers) || r.doc.Mentions[i].Offset != phrase[0].Offset {
		return nil, nil
	}
	named := r.answers[i].targets
	if len(named) != 1 || !isType(named[0]) {
		return nil, nil
	}
	ancestry, err := r.ancestry(ctx, named[0].Symbol, nowhere)
	var members []uint32
	for _, ancestor := range ancestry {
		r.depend(nowhere, outline.MembersKey(ancestor.Ref()))
		for _, member := range ancestor.Members() {
			if !member.Is(syntax.Optional|syntax.Static|syntax.Operator) && member.Kind() != index.KindConstructor {
				members = append(members, uint32(outline.WordKey(member.Name())))
			}
		}
	}
	slices.Sort(members)
	return slices.Compact(members), err
}
