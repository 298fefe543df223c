package keys

// This file matches the patterns that source spells against the files and the names that provide them.

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"ripple/engine/internal/base/filepattern"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// A Requirer is a symbol that may require a key.
type Requirer struct{ User, Key index.ID }

type pathKeys struct {
	*filepattern.Index
	ids []index.ID
}

func newPathKeys(g *index.Graph) pathKeys {
	ids := slices.Collect(g.Space(index.Files))
	patterns := make([]string, len(ids))
	for i, id := range ids {
		patterns[i] = g.Ref(id).Name
	}
	return pathKeys{filepattern.NewIndex(patterns), ids}
}

// OfFile returns the patterns that fit a file.
func (t *Table) OfFile(file string) (keys []index.ID) {
	for _, name := range namesOfFile(file) {
		for _, i := range t.paths().Fitting(name) {
			keys = append(keys, t.paths().ids[i])
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Loading returns the code of other files whose strings may name a file. An extension alone names no source.
func (t *Table) Loading(file string) (found []Requirer) {
	isSource := t.view.Snapshot.Languages.IsSource(file)
	for _, key := range t.OfFile(file) {
		if isSource && filepattern.IsVague(t.g.Ref(key).Name) {
			continue
		}
		for _, user := range Requirers(t.g, key) {
			if t.g.Ref(user).Path != file {
				found = append(found, Requirer{user, key})
			}
		}
	}
	return found
}

// Listing returns the code with a string that is, or ends in, the name of a file's folder.
func (t *Table) Listing(file string) (users []index.ID) {
	folder := path.Base(path.Dir(file))
	word := lastWordOfStem(folder)
	if word == "" {
		return nil
	}
	for info := range t.g.Files() {
		if hash, _ := t.view.Snapshot.Hash(info.Path); !words.Filter(info.Loose).MayHold(word) || hash != info.Hash {
			continue
		}
		text, ok := t.read(info.Path, info.Hash)
		if !ok {
			return nil
		}
		owner := symbolid.Owners(t.g, info.ID)
		for offset := range (words.Set{word: true}).In(text.Content) {
			literal, inString := syntax.SpanAt(t.g.Facts(info.ID).Strings, offset)
			spelled := "/" + strings.Trim(text.Content[literal.Start:literal.End], "\"'`/")
			if inString && strings.HasSuffix(spelled, "/"+folder) && !strings.Contains(spelled, "//") {
				line, _ := text.Position(offset)
				users = append(users, owner(line))
			}
		}
	}
	return slices.Compact(users)
}

// nameKeys holds the keys of [index.Computed] by what is written before their star, or else after it.
type nameKeys struct{ whole, byStart, byEnd map[string][]index.ID }

func newNameKeys(g *index.Graph) nameKeys {
	k := nameKeys{map[string][]index.ID{}, map[string][]index.ID{}, map[string][]index.ID{}}
	for id := range g.Space(index.Computed) {
		switch start, end, hasStar := strings.Cut(g.Ref(id).Name, "*"); {
		case !hasStar:
			k.whole[start] = append(k.whole[start], id)
		case end == "" || len(start) > 1:
			k.byStart[start] = append(k.byStart[start], id)
		default:
			k.byEnd[end] = append(k.byEnd[end], id)
		}
	}
	return k
}

// fitting returns the keys that fit a name. The part that is put in is one or more whole words of it.
func (k nameKeys) fitting(g *index.Graph, name string) []index.ID {
	found := slices.Concat(k.whole[name], k.byStart[""])
	for i, r := range name {
		if i > 0 && (name[i-1] == '_' || r == '_' || unicode.IsUpper(r)) {
			found = append(append(found, k.byStart[name[:i]]...), k.byEnd[name[i:]]...)
		}
	}
	return slices.DeleteFunc(found, func(key index.ID) bool {
		start, end, _ := strings.Cut(g.Ref(key).Name, "*")
		return !strings.HasPrefix(name, start) || !strings.HasSuffix(name, end)
	})
}

// Computing returns the code whose strings may make up a symbol's name, or hold it in a template.
func (t *Table) Computing(id index.ID) (found []Requirer) {
	g := t.g
	isMember := g.Kind(g.Parent(id)).IsType()
	for _, key := range t.names().fitting(g, g.Ref(id).Member()) {
		pattern := g.Ref(key).Name
		for _, user := range Requirers(g, key) {
			var fits bool
			switch {
			case user == id || g.Info(user).Language != g.Info(id).Language:
			case !strings.Contains(pattern, "*"):
				fits = isMember
			case strings.Trim(pattern, "_") == index.AnyMember:
				fits = g.Kind(id).Callable() && g.Kind(id) != index.KindConstructor &&
					areKin(g, g.Parent(user), g.Parent(id))
			default:
				fits = (g.Kind(id).Callable() || g.Kind(id).IsType()) && knowsOf(g, user, id)
			}
			if fits {
				found = append(found, Requirer{user, key})
			}
		}
	}
	if key, ok := g.Lookup(index.Computed.Ref(index.AnyMethodAtHand)); ok && g.Kind(id) == index.KindMethod {
		for _, user := range Requirers(g, key) {
			if user != id && hasAtHand(g, user, g.Parent(id)) {
				found = append(found, Requirer{user, key})
			}
		}
	}
	return found
}

// Dispatchers returns the code that takes a method by a name in a variable, and has no type at hand to say whose.
func (t *Table) Dispatchers() []index.ID {
	key, ok := t.g.Lookup(index.Computed.Ref(index.AnyMethodAtHand))
	if !ok {
		return nil
	}
	return slices.DeleteFunc(Requirers(t.g, key), func(user index.ID) bool { return len(typesAtHand(t.g, user)) > 0 })
}

// hasAtHand reports whether some code has a type at hand, or an heir of it.
func hasAtHand(g *index.Graph, user, typ index.ID) bool {
	return slices.ContainsFunc(typesAtHand(g, user), func(named index.ID) bool {
		return slices.Contains(index.Ancestry(named, g.Bases), typ)
	})
}

// typesAtHand returns the types that some code names, itself or through a variable or a field.
func typesAtHand(g *index.Graph, user index.ID) (types []index.ID) {
	add := func(edge index.Edge) {
		if edge.Kinds != index.Import && g.Kind(edge.Other).IsType() {
			types = append(types, edge.Other)
		}
	}
	for _, edge := range g.Uses(user) {
		add(edge)
		if kind := g.Kind(edge.Other); kind == index.KindValue || kind == index.KindField {
			for _, further := range g.Uses(edge.Other) {
				add(further)
			}
		}
	}
	return types
}

// areKin reports whether two holders are the same, or one inherits from the other.
func areKin(g *index.Graph, a, b index.ID) bool {
	return slices.Contains(index.Ancestry(a, g.Bases), b) || slices.Contains(index.Ancestry(b, g.Bases), a)
}

// knowsOf reports whether some code can have at hand the class or the module that holds a symbol.
func knowsOf(g *index.Graph, user, id index.ID) bool {
	isInItsFile := func(edge index.Edge) bool { return g.FileOf(edge.Other) == g.FileOf(user) }
	isInSymbolsFile := func(edge index.Edge) bool { return g.FileOf(edge.Other) == g.FileOf(id) }
	isExpandedThere := g.Kind(g.Parent(id)) == index.KindFile && slices.ContainsFunc(g.Users(user), isInSymbolsFile)
	return g.FileOf(user) == g.FileOf(id) || areKin(g, g.Parent(user), g.Parent(id)) || isExpandedThere ||
		slices.ContainsFunc(g.Users(g.Parent(id)), isInItsFile)
}

// Naming returns the places in templates and settings that may name a symbol.
func (t *Table) Naming(id index.ID) []Place {
	ref := t.g.Ref(id)
	holder := t.g.Ref(t.g.Parent(id)).Member()
	if holder == "" {
		holder = lang.ModuleName(t.view.Snapshot.Languages.OfSource(ref.Path), ref.Path)
	}
	if words.Of(ref.Member()) == "" {
		return nil
	}
	places := t.Outside(t.g, index.Computed.Ref(holder+"."+ref.Member()))
	language := t.view.Snapshot.Languages.OfSource(ref.Path)
	if isClass := t.g.Kind(id).IsType(); isClass && language.Info().Modules.Loading == lang.ByName {
		inPackage := path.Base(path.Dir(ref.Path)) + "." + ref.Member()
		places = append(places, t.Outside(t.g, index.Computed.Ref(inPackage))...)
	}
	others := Aliases(t.g, t.view.Snapshot.Languages, id)
	if property := language.Names().PropertyOf(ref.Member()); property != "" {
		others = append(others, property)
	}
	for _, other := range others {
		places = append(places, t.Outside(t.g, index.Computed.Ref(holder+"."+other))...)
	}
	return places
}

// Aliases returns the other names under which a framework lets any code use a symbol.
func Aliases(g *index.Graph, languages *lang.Set, id index.ID) (names []string) {
	ref := g.Ref(id)
	for _, key := range Provided(g, id, index.Aliases) {
		if alias, ok := strings.CutPrefix(g.Ref(key).Name, ref.Path+":"+ref.Name+" "); ok {
			names = append(names, alias)
		}
	}
	if !g.Kind(g.Parent(id)).IsType() {
		return names
	}
	if derived := languages.OfSource(ref.Path).Names().Derived; derived != nil && g.Kind(id) == index.KindMethod {
		names = append(names, derived(ref.Member(), g.Symbol(id).Signature)...)
	}
	for key := range g.Space(index.Aliases) {
		if alias, ok := strings.CutPrefix(g.Ref(key).Name, ref.Member()+" "); ok {
			names = append(names, alias)
		}
	}
	return names
}
