package resolve

// This file finds symbols by what a module exports, where the server does not lead to them.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// exported returns the symbols that a file gives under a name, which may be a member's.
// The facts at an offset come to depend on them.
func (r *resolver) exported(ctx context.Context, u *outline.Unit, name string, offset, hops int) ([]target, error) {
	r.depend(offset, outline.MembersKey(index.Ref{Path: u.File.Path}))
	r.modules = append(r.modules, u.File.Path)
	if own, ok := u.Lookup(name); ok {
		return []target{{Symbol: own}}, nil
	}
	if parent, member := syntax.Split(name); parent != "" {
		holders, err := r.exported(ctx, u, parent, offset, hops)
		return membersOf(holders, member), err
	}
	r.depend(offset, outline.WordKey(name))
	var originals []string
	for _, binding := range u.Memo.Bindings {
		if binding.Name != name {
			continue
		}
		if own, ok := u.Lookup(binding.Original); ok {
			return []target{{Symbol: own}}, nil
		}
		originals = append(originals, binding.Original)
	}
	if hops == maxHops || len(originals) == 0 && !u.Memo.Star {
		return nil, nil
	}
	return r.passedOn(ctx, u, name, originals, offset, hops)
}

// passedOn returns the symbols of other files that a file gives under a name: those that it
// binds it to, or else those of the modules that it takes all names from.
func (r *resolver) passedOn(
	ctx context.Context, u *outline.Unit, name string, originals []string, offset, hops int,
) ([]target, error) {
	d, err := r.Read(ctx, u.File.Path)
	if err != nil {
		return nil, err
	}
	for _, m := range d.Mentions {
		isStar := len(originals) == 0 && m.Place == syntax.Module
		if m.From != 0 || !isStar && (m.Place == syntax.Module || !slices.Contains(originals, m.Name)) {
			continue
		}
		a, err := r.oracle.ask(ctx, checker.Definition, u.File.Path, m.Offset, &m, hops)
		if isStar && len(a.targets) > 0 {
			a.targets, err = r.exported(ctx, a.targets[0].Unit, name, offset, hops+1)
		}
		if err != nil || len(a.targets) > 0 {
			return a.targets, err
		}
	}
	return nil, nil
}

// defaultExport returns the symbol that a file declares and exports by default, if there is one.
func defaultExport(u *outline.Unit) []target {
	for _, binding := range u.Memo.Bindings {
		if own, ok := u.Lookup(binding.Original); ok && binding.Name == syntax.Default {
			return []target{{Symbol: own}}
		}
	}
	return nil
}

func membersOf(holders []target, name string) (members []target) {
	for _, holder := range holders {
		if member, ok := holder.Lookup(syntax.Join(holder.Facts().Name, name)); ok && !holder.within {
			members = append(members, target{Symbol: member})
		}
	}
	return members
}

// addDefaults records the uses of the default exports that are loaded and never named.
func (r *resolver) addDefaults(ctx context.Context) error {
	for i := range r.doc.Mentions {
		m, modules := &r.doc.Mentions[i], r.answers[i].targets
		if !m.TakesDefault {
			continue
		}
		for _, module := range modules {
			defaults, err := r.exported(ctx, module.Unit, syntax.Default, m.Offset, 0)
			if err != nil {
				return err
			}
			for _, t := range defaults {
				r.use(m, t.Ref(), index.Read|index.Unwritten)
			}
		}
	}
	return nil
}

// answerHeld answers the members of objects that the parser has followed, and the server has not.
func (r *resolver) answerHeld(ctx context.Context) error {
	meanings := map[string][]target{}
	for i, m := range r.doc.Mentions {
		if m.Place == syntax.Bare && m.Scoped && len(meanings[m.Name]) == 0 {
			meanings[m.Name] = r.answers[i].targets
		}
		if m.Place == syntax.Module {
			meanings[syntax.ModuleKey(m.Name)] = r.answers[i].targets
		}
	}
	for i, m := range r.doc.Mentions {
		a := &r.answers[i]
		member := cmp.Or(m.Original, m.Name)
		for _, name := range m.Of {
			if len(a.targets) > 0 || r.Vocabulary[member]&outline.AsSymbol == 0 {
				break
			}
			holders := meanings[name]
			if own, ok := r.unit.Lookup(name); ok {
				holders = []target{{Symbol: own}}
			}
			for _, holder := range holders {
				if !holder.IsFile() {
					continue
				}
				defaults, err := r.exported(ctx, holder.Unit, syntax.Default, m.Offset, 0)
				if err != nil {
					return err
				}
				holders = slices.Concat(holders, defaults)
			}
			a.targets = membersOf(holders, member)
		}
	}
	return nil
}

// answerVariants adds to each answer the same symbol in the other files of its module.
func (r *resolver) answerVariants(ctx context.Context) error {
	variantsOf := r.Language.Resolving().Variants
	if variantsOf == nil {
		return nil
	}
	variants := map[*outline.Unit][]string{}
	for i, m := range r.doc.Mentions {
		a := &r.answers[i]
		for _, t := range a.targets {
			if _, known := variants[t.Unit]; !known {
				paths := slices.Concat(variantsOf(t.File.Path, r.doc.Imported), r.Setup.Variants[t.File.Path])
				variants[t.Unit] = slices.DeleteFunc(paths, func(path string) bool { return r.Units[path] == nil })
			}
			if t.Unit == r.unit || t.within || slices.Contains(variants[t.Unit], r.doc.Path) {
				continue
			}
			for _, path := range variants[t.Unit] {
				same, err := r.sameIn(ctx, r.Units[path], t.Symbol, m.Offset)
				if err != nil {
					return err
				}
				a.targets = slices.Concat(a.targets, same)
			}
		}
	}
	return nil
}

// sameIn returns what a file exports in the place of another's symbol. The members of a
// default export may be the file's own.
func (r *resolver) sameIn(ctx context.Context, u *outline.Unit, s outline.Symbol, offset int) ([]target, error) {
	names := []string{s.Facts().Name}
	outermost, member, _ := strings.Cut(names[0], ".")
	exportsByDefault := func(b syntax.Binding) bool { return b.Name == syntax.Default && b.Original == outermost }
	if slices.ContainsFunc(s.Memo.Bindings, exportsByDefault) {
		names = append(names, syntax.Default+strings.TrimPrefix(names[0], outermost), member)
	}
	for _, name := range names {
		if name == "" && !s.IsFile() {
			break
		}
		if same, err := r.exported(ctx, u, name, offset, 0); len(same) > 0 || err != nil {
			return same, err
		}
	}
	return nil, nil
}
