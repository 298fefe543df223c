package resolve

// This file turns answers into uses.

import (
	"context"
	"slices"

	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

func (r *resolver) library(name string) index.Ref {
	return index.Modules.Ref(r.Language.Info().Name + ":" + name)
}

func (r *resolver) addMentions(ctx context.Context) error {
	outside := map[string]bool{} // the dependencies that are no part of the project
	for i := range r.doc.Mentions {
		m, a := &r.doc.Mentions[i], r.answers[i]
		isOther := func(t target) bool { return t.Symbol != r.unit.SymbolAt(m.From) }
		isImported := m.Place == syntax.Bare && !m.Scope.Local && m.Kind != index.Import
		overrides := m.Place == syntax.Inherited
		switch {
		case a.isMissing:
			r.gaps = append(r.gaps, index.Gap{Cause: r.Servers.Gaps.RequiredMissing, Detail: m.Name})
		case overrides && m.Fallback.Outside != "" && !slices.ContainsFunc(a.targets, isOther):
			r.use(m, index.Foreign.Ref(m.Fallback.Outside), index.Override|index.Unwritten)
			continue
		case !overrides && m.Fallback.Outside != "" && len(a.targets) == 0:
			outside[m.Fallback.Outside] = true
			r.use(m, r.library(m.Fallback.Outside), index.Import)
		case isImported && len(a.targets) == 0 && outside[r.doc.Libraries[m.Name]]:
			r.use(m, r.library(r.doc.Libraries[m.Name]), index.Read)
		}
		kind := m.Kind
		passesReceiver := m.Receiver.IsPassed && kind == index.Call && i > 0
		if passesReceiver && slices.ContainsFunc(r.answers[i-1].targets, isType) {
			kind = index.ExactCall
		}
		for _, t := range a.targets {
			if err := r.addTarget(ctx, m, t, kind); err != nil {
				return err
			}
		}
	}
	return nil
}

const calls = index.Call | index.ExactCall

// addTarget records the uses that follow from one thing that a mention means.
func (r *resolver) addTarget(ctx context.Context, m *syntax.Mention, t target, kind index.UseKind) error {
	user := r.unit.SymbolAt(m.From)
	types := &r.Language.Info().Types
	isCall := kind&calls != 0
	switch {
	case t.access != 0:
		r.infer(m, t.Ref(), t.access|index.Unwritten, index.ByConvention)
	case t.IsFile():
		r.modules = append(r.modules, t.File.Path)
		if kind == index.Import {
			r.use(m, t.Ref(), kind)
		}
	case t.Symbol == user && (t.within || m.Place == syntax.Key && t.Facts().Decls[0].Name == m.Offset):
	case t.within:
		if kind&calls == 0 || !t.Kind().Callable() {
			kind = index.Read
		}
		r.use(m, t.Ref(), kind|index.Unwritten)
	case isCall && t.Kind() == index.KindField && user.Kind() == index.KindConstructor && !r.doc.InBody(m.Offset):
		r.use(m, t.Ref(), index.Write) // its initializer
	case isCall && types.NamesConstructors && (isType(t) || t.Kind() == index.KindConstructor):
		r.constructNamed(m, t.Symbol, kind)
	case isCall && isType(t) && len(types.Constructors) > 0:
		if kind&index.Call != 0 {
			r.use(m, t.Ref(), index.Construct)
		}
		return r.construct(ctx, m, t.Symbol, kind)
	case t.Is(syntax.Operator) && t.Name() != m.Name && kind != index.Import:
		// Some servers add the method that a call runs, and others do not. It
		// is found in the same way for all.
	case t.Is(syntax.Assigned):
		return r.addField(ctx, m, t.Symbol, kind)
	default:
		r.use(m, t.Ref(), kindOfUse(m, user, t.Symbol, kind))
		for _, twin := range t.Twins() {
			r.use(m, twin.Ref(), kindOfUse(m, user, twin, kind)|index.Unwritten)
		}
	}
	return nil
}

// kindOfUse amends what a mention looks like by what it turned out to mean.
func kindOfUse(m *syntax.Mention, user, used outline.Symbol, kind index.UseKind) index.UseKind {
	switch {
	case kind == index.Import:
	case kind == index.Override && user.Kind().Callable():
	case kind == index.Override || kind == index.Write && m.Place == syntax.Key:
		if used.Kind() == index.KindField {
			return index.Write
		}
		return index.Read
	case kind == index.Extend && (!user.Kind().IsType() || !used.Kind().IsType()),
		kind == index.Construct && !used.Kind().IsType(),
		kind&(calls|index.Write) != 0 && used.Kind().IsType():
		return index.Read
	case used.Is(syntax.Accessor) && m.Place != syntax.Bare && kind&calls == 0:
		return kind&index.Write | index.Call
	}
	return kind
}

// construct records the constructors that making a value of a type runs.
func (r *resolver) construct(ctx context.Context, m *syntax.Mention, class outline.Symbol, kind index.UseKind) error {
	return r.callMembers(ctx, m, class, r.Language.Info().Types.Constructors, kind)
}

// callMembers records calls of those methods that a type has.
func (r *resolver) callMembers(
	ctx context.Context, m *syntax.Mention, class outline.Symbol, names []string, kind index.UseKind,
) error {
	ancestry, err := r.ancestry(ctx, class, m.Offset)
	for _, name := range names {
		r.depend(m.Offset, outline.WordKey(name))
		if method, ok := firstMember(ancestry, name); ok {
			r.use(m, method.Ref(), kind|index.Unwritten)
		}
	}
	return err
}

// addField records a use of a field that a method assigns to. If the class
// inherits a member of that name, the assignment declares nothing new.
func (r *resolver) addField(ctx context.Context, m *syntax.Mention, field outline.Symbol, kind index.UseKind) error {
	class, _ := field.Parent()
	ancestry, err := r.ancestry(ctx, class, m.Offset)
	for _, ancestor := range ancestry {
		if member, ok := ancestor.Member(field.Name()); ok {
			r.use(m, member.Ref(), kindOfUse(m, r.unit.SymbolAt(m.From), member, kind))
		}
	}
	return err
}
