// Package stale decides whose facts an edit may have changed.
//
// A symbol's surface is the part of it that can change what a name means
// elsewhere. If that changed, the symbol is tainted. So, in turn, is each symbol
// whose surface mentions a tainted one, as "def make() -> Cart" does Cart. Every
// file that mentions a tainted symbol is stale.
//
// A body is part of the surface only if the checker infers a result from it. If not,
// it matters only to the few uses that ripple itself traces through that result.
//
// Mentions are followed by what they resolved to. A name that appears or goes
// has no such edges to follow, so it taints by its spelling. All of this needs
// only the old memos and the new outlines, and no question to the checker.
package stale

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/servers"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// An Edit is the difference between two states of a project.
type Edit struct {
	Before, After outline.Units
	Changed       []string // the files of After that are new, or have another text
	Unfinished    []string // those whose last update did not end

	OldWords func() outline.Vocabulary
	NewWords outline.Vocabulary

	Language lang.Language
	Answers  servers.Answers
	Configs  map[string]string // the files of the checker's setup, by path

	InfersResults bool // the checker infers the results of functions from their bodies
	UsesScopes    bool // the scope rules answer some mentions
}

type finder struct {
	Edit
	found   map[string]bool
	tainted map[outline.Key]bool
	touched map[outline.Key]bool // their mentions are stale, but the taint goes no further
	seen    map[index.Ref]bool

	// These are made on first use.
	surfaceUsers map[outline.Key][]outline.Symbol // those whose surfaces mention a key
	bodyUsers    map[outline.Key][]outline.Symbol // those whose bodies do
	importers    map[string][]*outline.Unit
	aliases      map[string][]index.Ref // by the name that the binding renames
}

// Find returns the files to resolve after an edit.
func Find(edit Edit) map[string]bool {
	f := &finder{
		Edit: edit, found: map[string]bool{}, seen: map[index.Ref]bool{},
		tainted: map[outline.Key]bool{}, touched: map[outline.Key]bool{},
	}
	for _, path := range slices.Concat(f.Changed, f.Unfinished) {
		f.found[path] = true
	}
	if len(f.found) == len(f.After) {
		return f.found
	}
	for _, path := range f.Changed {
		f.compare(path, f.Before[path], f.After[path])
	}
	for path, old := range f.Before {
		if f.After[path] == nil {
			f.compare(path, old, nil)
		}
	}
	if len(f.tainted)+len(f.seen) > 0 {
		f.compareVocabularies()
		for path, old := range f.Before {
			if old.File.Pending { // what its surfaces depend on is not known
				f.taintFile(path)
			}
		}
	}

	maps.Copy(f.touched, f.tainted)
	isTouched := func(k outline.Key) bool { return f.touched[k] }
	for path, old := range f.Before {
		if len(f.touched) > 0 && slices.ContainsFunc(old.Memo.Mentions, isTouched) {
			f.found[path] = true
		}
	}
	maps.DeleteFunc(f.found, func(path string, _ bool) bool { return f.After[path] == nil })
	return f.found
}

// compare taints what differs between two states of a file. One may be nil.
func (f *finder) compare(path string, old, now *outline.Unit) {
	if old == nil || now == nil {
		f.addOrRemove(path)
		absent := outline.NewUnit(&index.File{
			Path:    path,
			Symbols: []index.Symbol{{}},
		}, &outline.Memo{Symbols: []outline.SymbolMemo{{}}})
		if old == nil {
			old = absent
		} else {
			now = absent
		}
	} else if old.Memo.Symbols[0].Surface.Hash != now.Memo.Symbols[0].Surface.Hash {
		f.taintFile(path)
		if now.Memo.Global && f.UsesScopes { // its symbols may have moved to another namespace
			for i := range now.File.Symbols[1:] {
				f.taintWord(now.SymbolAt(i + 1).Name())
			}
		}
	}
	for _, pair := range [][2]*outline.Unit{{old, now}, {now, old}} {
		f.compareSymbols(pair[0], pair[1])
		f.compareBindings(path, pair[0], pair[1])
	}
	if offersHash(old) != offersHash(now) {
		f.taint(outline.MembersKey(index.Ref{Path: path}))
		for _, offer := range slices.Concat(old.Memo.Offers, now.Memo.Offers) {
			f.touched[outline.WordKey(offer.Name)] = true
		}
	}
}

// compareBindings taints the names that one state binds and the other does not.
func (f *finder) compareBindings(path string, one, other *outline.Unit) {
	for _, binding := range one.Memo.Bindings {
		if slices.Contains(other.Memo.Bindings, binding) {
			continue
		}
		f.rebind(path, binding.Name)
		if member, ok := strings.CutPrefix(binding.Name, syntax.Backward); ok {
			f.taintWord(member)
		}
		if binding.Name == syntax.Everywhere {
			for file := range f.After {
				f.found[file] = true
			}
		}
	}
}

func offersHash(u *outline.Unit) (hash uint64) {
	for _, offer := range u.Memo.Offers {
		hash = checksum.String(checksum.String(hash, offer.Name), u.File.Symbols[offer.Symbol].Name)
		if offer.Auto {
			hash++
		}
	}
	for _, word := range u.Memo.Imported {
		hash = checksum.String(hash, word)
	}
	return hash
}

// compareSymbols taints the symbols of one state that the other lacks, or has otherwise.
func (f *finder) compareSymbols(one, other *outline.Unit) {
	for i := 1; i < len(one.File.Symbols); i++ {
		s := one.SymbolAt(i)
		twin, kept := other.Lookup(s.Facts().Name)
		const derived = syntax.Inferred
		kept = kept && twin.Kind() == s.Kind() && one.Memo.Global == other.Memo.Global &&
			twin.Memo.Symbols[twin.Index].Traits&^derived == s.Memo.Symbols[i].Traits&^derived
		if kept && twin.Memo.Symbols[twin.Index].Surface.Hash == s.Memo.Symbols[i].Surface.Hash {
			if twin.Memo.Symbols[twin.Index].Body.Hash != s.Memo.Symbols[i].Body.Hash {
				f.taintResult(s)
			}
			continue
		}
		f.taintSymbol(s)
		parent, _ := syntax.Split(s.Facts().Name)
		switch {
		case !kept || one.Memo.Global && !f.Answers.Implementations:
			f.taintWord(s.Name())
			f.taint(outline.MembersKey(index.Ref{Path: one.File.Path, Name: parent}))
		case parent == "":
			f.rebind(one.File.Path, s.Name()) // it may only now be exported
		}
		if f.Answers.Implementations {
			f.touched[outline.WordKey(parent)] = true
			for _, member := range s.Members() {
				f.touched[outline.WordKey(member.Name())] = true
			}
		}
	}
}

// compareVocabularies finds the files in which other mentions are now worth asking about.
func (f *finder) compareVocabularies() {
	old := f.OldWords()
	for _, words := range []outline.Vocabulary{old, f.NewWords} {
		for word := range words {
			if old[word] != f.NewWords[word] {
				f.touched[outline.WordKey(word)] = true
			}
		}
	}
}

// addOrRemove taints the files whose imports may now lead elsewhere.
func (f *finder) addOrRemove(file string) {
	f.taintFile(file)
	stem, _, _ := strings.Cut(path.Base(file), ".")
	name := lang.ModuleName(f.Language, file)
	if f.Answers.Implementations { // a package is imported by its folder
		name = path.Base(path.Dir(file))
	}
	aliased := false
	place := path.Join(path.Base(path.Dir(file)), stem)
	for _, config := range f.Configs {
		aliased = aliased || strings.Contains(config, place+".") || strings.Contains(config, place+`"`)
	}
	for importer, old := range f.Before {
		nearby := stem == name || strings.HasPrefix("/"+importer, path.Join("/", path.Dir(file)))
		if aliased || slices.Contains(old.Memo.Imported, name) || nearby && slices.Contains(old.Memo.Imported, stem) {
			f.taintFile(importer)
		}
	}
}

func (f *finder) index() {
	if f.surfaceUsers != nil {
		return
	}
	f.surfaceUsers = map[outline.Key][]outline.Symbol{}
	f.bodyUsers = map[outline.Key][]outline.Symbol{}
	f.importers = map[string][]*outline.Unit{}
	f.aliases = map[string][]index.Ref{}
	for path, old := range f.Before {
		for i, s := range old.Memo.Symbols {
			for _, k := range s.Surface.Needs {
				f.surfaceUsers[k] = append(f.surfaceUsers[k], old.SymbolAt(i))
			}
			for _, k := range s.Body.Needs {
				f.bodyUsers[k] = append(f.bodyUsers[k], old.SymbolAt(i))
			}
		}
		for _, module := range old.Memo.Modules {
			f.importers[module] = append(f.importers[module], old)
		}
		for _, binding := range old.Memo.Bindings {
			f.aliases[binding.Original] = append(f.aliases[binding.Original], index.Ref{Path: path, Name: binding.Name})
		}
	}
}

func (f *finder) taint(k outline.Key) {
	if f.tainted[k] {
		return
	}
	f.tainted[k] = true
	f.index()
	for _, s := range f.surfaceUsers[k] {
		f.taintSymbol(s)
	}
	for _, s := range f.bodyUsers[k] {
		f.taintResult(s)
	}
}

func (f *finder) taintResult(s outline.Symbol) {
	if f.InfersResults {
		f.taintSymbol(s)
	} else {
		f.taint(outline.ResultKey(s.Ref()))
	}
}

func (f *finder) taintSymbol(s outline.Symbol) {
	if s.IsFile() {
		f.taintFile(s.File.Path)
		return
	}
	f.taint(outline.RefKey(s.Ref()))
	if parent, ok := s.Parent(); ok && s.Is(syntax.Operator) {
		f.taint(outline.RefKey(parent.Ref()))
	}
}

// taintWord taints whatever is spelled so, or imported under another name.
func (f *finder) taintWord(word string) {
	f.taint(outline.WordKey(word))
	for _, binding := range f.aliases[word] {
		f.rebind(binding.Path, binding.Name)
	}
}

// once reports whether this is the first time that it is given a name.
func (f *finder) once(path, name string) bool {
	ref := index.Ref{Path: path, Name: name}
	first := !f.seen[ref]
	f.seen[ref] = true
	f.index()
	return first
}

// rebind taints what a name means in a file, and wherever it is taken from there.
func (f *finder) rebind(path, name string) {
	old := f.Before[path]
	if old == nil || !f.once(path, name) {
		return
	}
	f.taintMentions(old, name)
	for _, importer := range f.importers[path] {
		f.taintMentions(importer, name)
		if importer.Memo.Star {
			f.rebind(importer.File.Path, name)
		}
	}
}

func (f *finder) taintMentions(u *outline.Unit, name string) {
	word := outline.WordKey(name)
	if !u.Memo.Mentions.Has(word) {
		return
	}
	f.found[u.File.Path] = true
	for i, s := range u.Memo.Symbols {
		if s.Surface.Needs.Has(word) {
			f.taintSymbol(u.SymbolAt(i))
		} else if s.Body.Needs.Has(word) {
			f.taintResult(u.SymbolAt(i))
		}
	}
	for _, binding := range u.Memo.Bindings {
		if binding.Original == name {
			f.rebind(u.File.Path, binding.Name)
		}
	}
}

// taintFile taints all of a file, and of each that imports it.
func (f *finder) taintFile(path string) {
	old := f.Before[path]
	if !f.once(path, "") || old == nil {
		return
	}
	f.found[path] = true
	for i := 1; i < len(old.File.Symbols); i++ {
		f.taintSymbol(old.SymbolAt(i))
	}
	for _, importer := range f.importers[path] {
		f.taintFile(importer.File.Path)
	}
}
