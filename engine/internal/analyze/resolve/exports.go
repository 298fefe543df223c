package resolve

// This file finds symbols by what a module exports, where no mention names them. The scope
// rules follow what it passes on from other modules.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// exported returns the symbols that a file gives under a name, which may be a member's.
// The facts at an offset come to depend on them.
func (r *resolver) exported(u *outline.Unit, name string, offset int) (symbols []target) {
	r.depend(offset, outline.MembersKey(index.Ref{Path: u.File.Path}))
	r.modules = append(r.modules, u.File.Path)
	if own, ok := u.Lookup(name); ok {
		return []target{{Symbol: own}}
	}
	if parent, member := syntax.Split(name); parent != "" {
		return membersOf(r.exported(u, parent, offset), member)
	}
	r.depend(offset, outline.WordKey(name))
	isBound := slices.ContainsFunc(u.Memo.Bindings, func(b syntax.Binding) bool { return b.Name == name })
	if !isBound && !u.Memo.Star || r.Scopes == nil {
		return nil
	}
	return r.targetsOf(r.Scopes().Reasoner().Export(u.File.Path, name))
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
func (r *resolver) addDefaults(context.Context) error {
	for i := range r.doc.Mentions {
		m := &r.doc.Mentions[i]
		if !m.Implied.Default {
			continue
		}
		for _, module := range r.answers[i].targets {
			for _, t := range r.exported(module.Unit, syntax.Default, m.Offset) {
				r.use(m, t.Ref(), index.Read|index.Unwritten)
			}
		}
	}
	return nil
}

// answerHeld answers the members of objects that the parser has followed, and the server has not.
func (r *resolver) answerHeld(context.Context) error {
	meanings := map[string][]target{}
	for i, m := range r.doc.Mentions {
		if m.Place == syntax.Bare && m.Scope.InFile && len(meanings[m.Name]) == 0 {
			meanings[m.Name] = r.answers[i].targets
		}
		if m.Place == syntax.Module {
			meanings[syntax.ModuleKey(m.Name)] = r.answers[i].targets
		}
	}
	for i, m := range r.doc.Mentions {
		a := &r.answers[i]
		member := cmp.Or(m.Receiver.Member, m.Name)
		for _, name := range m.Receiver.Holders {
			if len(a.targets) > 0 || r.Vocabulary[member]&outline.AsSymbol == 0 {
				break
			}
			holders := meanings[name]
			if own, ok := r.unit.Lookup(name); ok {
				holders = []target{{Symbol: own}}
			}
			for _, holder := range holders {
				if holder.IsFile() {
					holders = slices.Concat(holders, r.exported(holder.Unit, syntax.Default, m.Offset))
				}
			}
			a.targets = membersOf(holders, member)
		}
	}
	return nil
}

// answerVariants adds to each answer the same symbol in the other files of its module.
func (r *resolver) answerVariants(context.Context) error {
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
				a.targets = slices.Concat(a.targets, r.sameIn(r.Units[path], t.Symbol, m.Offset))
			}
		}
	}
	return nil
}

// sameIn returns what a file exports in the place of another's symbol. The members of a
// default export may be the file's own.
func (r *resolver) sameIn(u *outline.Unit, s outline.Symbol, offset int) []target {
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
		if same := r.exported(u, name, offset); len(same) > 0 {
			return same
		}
	}
	return nil
}
