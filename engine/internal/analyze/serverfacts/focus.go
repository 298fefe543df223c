package serverfacts

// This file resolves only the mentions on which one question rests.

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"

	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/analyze/resolve"
	"ripple/engine/internal/base/parallel"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// fewFiles is the number of stale files up to which to resolve them whole is as quick.
const fewFiles = 3

// A focus is an [analysis.Focus], with what only syntax knows of it.
type focus struct {
	names     words.Set // the words and their aliases
	members   words.Set // the nameless members of what those declare, as of a literal that is returned
	callees   words.Set // whose declarations must be tied to their definitions
	bodies    map[index.Ref]bool
	hierarchy bool
	forms     bool // an interface requires one of the names, so signatures decide what implements it
}

// resolveFocus emits pending facts for the stale files. It reports false, having done
// nothing, if some use may not spell any name that it could look for.
func (u *update) resolveFocus(ctx context.Context, stale []string) (done bool, err error) {
	if !u.hasParser() || u.job.Focus == nil || len(stale) <= fewFiles {
		return false, nil
	}
	f, err := u.widen(ctx, *u.job.Focus)
	if f == nil || err != nil {
		return false, err
	}
	isDone := func(string) bool { return false }
	if known := u.job.Known; known != nil && !known.IsEmpty() && known.Hierarchy == f.hierarchy {
		old, err := u.widen(ctx, *known)
		if err != nil {
			return false, err
		}
		isDone = u.unaffectedBy(f, old)
	}
	isInFocus := make([]bool, len(stale))
	if err := parallel.Each(ctx, len(stale), runtime.GOMAXPROCS(0), func(ctx context.Context, i int) (err error) {
		if isDone(stale[i]) {
			return nil
		}
		if isInFocus[i], err = u.isInFocus(ctx, f, stale[i]); err == nil && !isInFocus[i] {
			u.job.Emit(u.bare(stale[i]))
		}
		return err
	}); err != nil {
		return false, err
	}
	var paths []string
	for i, path := range stale {
		if isInFocus[i] {
			paths = append(paths, path)
		}
	}
	u.focus = f
	u.resolver.Limits = &resolve.Limits{
		Shapes: f.forms,
		Links:  func(name string) bool { return f.hierarchy || f.names[name] || f.callees[name] },
	}
	return true, u.resolveFiles(ctx, paths)
}

// widen adds to a focus the other words by which its symbols can be used. It returns nil if
// they can be with none.
func (u *update) widen(ctx context.Context, given analysis.Focus) (*focus, error) {
	f := &focus{
		names:     words.Set{},
		members:   words.Set{},
		callees:   words.Set{},
		bodies:    map[index.Ref]bool{},
		hierarchy: given.Hierarchy,
	}
	for _, word := range given.Words {
		f.names[word] = true
	}
	for _, ref := range given.Bodies {
		f.bodies[ref] = true
	}
	for _, ref := range given.Bodies {
		if unit := u.units[ref.Path]; unit != nil {
			d, err := u.read(ctx, ref.Path)
			if err != nil {
				return nil, err
			}
			if s, ok := unit.Lookup(ref.Name); ok {
				u.addInner(f, d, s)
			}
		}
	}
	aliases := map[string][]string{}
	for _, unit := range u.units {
		for _, binding := range unit.Memo.Bindings {
			aliases[binding.Original] = append(aliases[binding.Original], binding.Name)
		}
		for _, offer := range unit.Memo.Offers {
			if name := unit.SymbolAt(offer.Symbol).Name(); offer.Auto {
				aliases[name] = append(aliases[name], syntax.Default)
			} else {
				aliases[name] = append(aliases[name], offer.Name)
			}
		}
	}
	for queue := slices.Collect(maps.Keys(f.names)); len(queue) > 0; queue = queue[1:] {
		for _, alias := range aliases[queue[0]] {
			if !f.names[alias] {
				f.names[alias] = true
				queue = append(queue, alias)
			}
		}
	}
	if f.names[syntax.Default] {
		return nil, nil
	}
	f.forms = f.hierarchy && u.Language.Info().Types.Structural && u.isRequired(f.names)
	return f, nil
}

// addInner adds the words that come with one symbol's code.
func (u *update) addInner(f *focus, d *syntax.Document, s outline.Symbol) {
	links := u.servers.Quirks.Linkage != nil
	isPlain := map[int]bool{}
	locals := words.Set{}
	for _, m := range d.Mentions {
		if m.From != s.Index {
			continue
		}
		if links && m.Kind&(index.Call|index.ExactCall) != 0 {
			f.callees[m.Name] = true
		}
		declaresMember := m.Place == syntax.Key || m.Place == syntax.Member && m.Kind&index.Write != 0
		isPlain[m.Offset] = m.Callee != 0 || !declaresMember
		if m.Place == syntax.Key && m.Callee == 0 && f.names[s.Name()] && d.Details[s.Index].Infers(m.Offset) {
			f.members[m.Name] = true
		}
		locals[m.Name] = locals[m.Name] || m.Local
	}
	if s.IsFile() || !f.names[s.Name()] {
		return
	}
	for _, twin := range s.Twins() {
		f.names[twin.Name()] = true
	}
	for _, span := range slices.Concat(d.Details[s.Index].Surface, d.Details[s.Index].Body) {
		for _, t := range d.TokensIn(span) {
			word := t.Text(d.Text.Content)
			if t.Kind == lexer.Name && !isPlain[t.Start] && !locals[word] && u.resolver.Vocabulary[word] != 0 {
				f.members[word] = true
			}
		}
	}
}

// isRequired reports whether any interface has a member with one of some names.
func (u *update) isRequired(names words.Set) bool {
	for _, unit := range u.units {
		for i := range unit.File.Symbols {
			if s := unit.SymbolAt(i); names[s.Name()] && s.IsInInterface() {
				return true
			}
		}
	}
	return false
}

// unaffectedBy returns a function that tells the files to which a focus adds nothing, beyond an older one.
func (u *update) unaffectedBy(f, old *focus) func(path string) bool {
	if old == nil || old.forms != f.forms {
		return func(string) bool { return false }
	}
	added := words.Set{}
	files := map[string]bool{}
	for _, sets := range [][2]words.Set{{f.names, old.names}, {f.members, old.members}, {f.callees, old.callees}} {
		for word := range sets[0] {
			if !sets[1][word] {
				added[word] = true
			}
		}
	}
	for ref := range f.bodies {
		files[ref.Path] = files[ref.Path] || !old.bodies[ref]
	}
	return func(path string) bool { return !files[path] && !u.holdsAny(path, added) }
}

func (u *update) holdsAny(path string, names words.Set) bool {
	text, err := u.texts.Script(path)
	for name := range names {
		if err != nil || strings.Contains(text.Content, name) {
			return true
		}
	}
	return false
}

func (u *update) isInFocus(ctx context.Context, f *focus, path string) (bool, error) {
	if u.job.Focus.IsEmpty() {
		return false, nil
	}
	d, err := u.read(ctx, path)
	if err != nil {
		return false, err
	}
	for range f.names.In(d.Text.Content) {
		return true, nil
	}
	for _, s := range d.File.Symbols {
		_, name := syntax.Split(s.Name)
		if f.callees[name] || f.forms && s.Kind.IsType() || f.bodies[index.Ref{Path: path, Name: s.Name}] {
			return true, nil
		}
	}
	declaresNothing := len(d.File.Symbols) == 1 && d.File.Symbols[0].Flags&index.TestCode == 0
	isBarrel := declaresNothing && u.Language.Info().Types.ModulesAreValues
	return isBarrel || slices.ContainsFunc(d.Mentions, func(m syntax.Mention) bool { return u.wants(f, d, &m) }), nil
}

// wants reports whether a mention is in focus for its own sake.
func (u *update) wants(f *focus, d *syntax.Document, m *syntax.Mention) bool {
	owner := &d.File.Symbols[m.From]
	switch {
	case f.names[m.Name], f.names[m.Original], f.bodies[index.Ref{Path: d.Path, Name: owner.Name}]:
		return true
	case m.Place == syntax.Member && f.members[m.Name], f.hierarchy && m.Kind == index.Extend:
		return true
	case f.forms && owner.Kind.Callable() && m.Offset < owner.Decls[0].Body:
		return true
	}
	isModulesName := u.resolver.Vocabulary[m.Name]&outline.AsOther != 0
	mayBeModule := isModulesName && m.Kind == index.Read && !m.Local && (m.Scoped || m.OnName)
	return mayBeModule && u.Language.Info().Types.ModulesAreValues && resolve.IsUsedAsValue(d, m)
}

// narrow returns a document in which each mention is blank, unless it is in focus or one that is rests on it.
func (u *update) narrow(f *focus, whole *syntax.Document) *syntax.Document {
	d := new(*whole)
	kept := make([]bool, len(d.Mentions))
	names := words.Set{}
	var keep func(i int)
	keep = func(i int) {
		if kept[i] {
			return
		}
		m := &d.Mentions[i]
		kept[i] = true
		names[m.Name] = true
		names[m.Qualifier] = true
		for _, holder := range m.Of {
			names[holder] = true
		}
		for _, other := range []int{m.Same, m.Receiver, m.Callee} {
			if other != 0 {
				keep(other)
			}
		}
		if (m.OnName || m.Self) && i > 0 {
			keep(i - 1)
		}
	}
	for i := range d.Mentions {
		if m := &d.Mentions[i]; m.Place == syntax.Module || m.Kind == index.Extend || u.wants(f, d, m) {
			keep(i)
		}
	}
	d.Mentions = slices.Clone(d.Mentions)
	isSeen := words.Set{}
	for i, m := range d.Mentions {
		isBinding := m.Place == syntax.Bare && names[m.Name] && (m.Kind == index.Import || m.Scoped && !isSeen[m.Name])
		if isBinding {
			isSeen[m.Name] = true
			keep(i)
		}
	}
	for i, m := range d.Mentions {
		if !kept[i] {
			d.Mentions[i] = syntax.Mention{
				Offset: m.Offset,
				From:   m.From,
				Place:  syntax.Quoted,
				Kind:   m.Kind & index.Import,
			}
		}
	}
	return d
}

// bare returns a file's declarations as pending facts.
func (u *update) bare(path string) *index.File {
	unit := u.units[path]
	file := *unit.File
	file.Uses = nil
	file.Shapes = nil
	file.Wiring = nil
	file.Loose = ""
	file.Pending = true
	file.Memo = unit.Memo.Encode()
	return &file
}
