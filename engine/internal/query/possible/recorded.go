package possible

// This file gathers the mentions that the analyzers could not resolve.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/query/keys"
	"ripple/engine/internal/query/openend"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// spaces returns the names in the graph's outside spaces that may stand for a target.
func (t *target) spaces() map[index.Ref]Reason {
	g, id := t.g, t.id
	spaces := map[index.Ref]Reason{index.Unresolved.Ref(t.name): Unresolved, index.Unimported.Ref(t.name): Unimported}
	types := t.language.Info().Types
	if t.isMember || types.ModulesAreValues || types.HasExtensions {
		spaces[index.Untyped.Ref(t.name)] = Untyped
	}
	if types.IgnoresCase && (t.kind.Callable() || t.kind.IsType()) {
		spaces[index.Folded.Ref(strings.ToLower(t.name))] = OtherCase
	}
	if t.isMember {
		spaces[index.Keywords.Ref(t.name)] = Key
		for _, holder := range openend.WithHeirs(g, g.Parent(id)) {
			spaces[index.Keywords.Ref(g.Ref(holder).Member()+"."+t.name)] = Key
		}
	}
	if t.kind == index.KindValue && !t.isMember { // as a setting that a test overrides
		spaces[index.Keywords.Ref(t.name)] = Key
	}
	extendsLibrary := func(class index.ID) bool { return len(keys.Provided(g, class, index.Bases)) > 0 }
	if g.OverridesForeign(id) ||
		t.kind == index.KindMethod && slices.ContainsFunc(index.Ancestry(g.Parent(id), g.Bases), extendsLibrary) {
		spaces[index.Library.Ref(t.name)] = Library
	}
	switch {
	case !types.ModulesAreValues:
	case t.isMember: // a bare name is none of these
		delete(spaces, index.Unimported.Ref(t.name))
	case g.Is(id, index.Public):
		for _, file := range exporters(g, id) {
			spaces[index.Namespaces.Ref(g.Ref(file).Path)] = Namespace
		}
	}
	return spaces
}

// exporters returns a symbol's file, and those that declare nothing and may pass it on.
func exporters(g *index.Graph, id index.ID) []index.ID {
	files := []index.ID{g.FileOf(id)}
	seen := map[index.ID]bool{files[0]: true}
	for i := 0; i < len(files); i++ {
		for _, edge := range g.Users(files[i]) {
			isBare := int(edge.Other)+1 == g.Len() || g.FileOf(edge.Other+1) != edge.Other
			if g.Kind(edge.Other) == index.KindFile && isBare && !seen[edge.Other] {
				seen[edge.Other] = true
				files = append(files, edge.Other)
			}
		}
	}
	return files
}

func (f *finder) addRecorded() {
	reasonOf := map[*pool]Reason{}
	for _, t := range f.targets {
		if t.isGone || t.isWord {
			continue
		}
		f.addJoined(t)
		if t.kind == index.KindOutside || t.reach > inText {
			continue
		}
		for ref, why := range t.spaces() {
			if _, isUsed := f.g.Lookup(ref); isUsed {
				key := poolKey{t.spelling, ref}
				key.name = "" // the source has it, or else is a module that serves every name alike
				p, _ := f.join(t, key)
				reasonOf[p] = why
			}
		}
	}
	for p, why := range reasonOf {
		name, _ := f.g.Lookup(p.source)
		near := f.filesNear(p.targets)
		for _, edge := range f.g.Users(name) {
			f.addPlaces(p, edge.Other, why, near[f.g.FileOf(edge.Other)])
		}
	}
}

// joined gives the reason for those that may require a key in each space.
var joined = map[index.Space]Reason{
	index.Routes: Request, index.Hubs: Hub, index.Columns: Keyed, index.Events: Keyed, index.Components: Template,
}

// addJoined adds the requests that only may be for a target, and the calls of the hubs that hold it.
func (f *finder) addJoined(t *target) {
	for _, edge := range append([]index.Edge{{Other: t.id, Kinds: index.Provide}}, f.g.Uses(t.id)...) {
		place := f.g.Ref(edge.Other)
		if _, isJoined := joined[place.Space]; !isJoined || edge.Kinds&index.Provide == 0 {
			continue
		}
		if p, isNew := f.join(t, poolKey{source: place}); isNew {
			f.addMayRequire(p, edge.Other)
		}
	}
}

func (f *finder) addMayRequire(p *pool, place index.ID) {
	why := joined[p.source.Space]
	for _, user := range f.g.Users(place) {
		if user.Kinds&index.MayRequire == 0 {
			continue
		}
		path := f.g.Ref(user.Other).Path
		for use := range f.g.Places(user.Other) {
			if use.To == p.source && use.Kind&(index.MayRequire|index.Indirect) == index.MayRequire {
				f.add(p, Site{path, use.Line, use.Col, why, index.Some(user.Other), reasons[why].chance})
			}
		}
	}
}

// filesNear returns the files that know of any of some symbols, of its type or of its file.
func (f *finder) filesNear(targets []*target) map[index.ID]bool {
	near := map[index.ID]bool{}
	known := map[index.ID]bool{}
	for _, t := range targets {
		file := f.g.FileOf(t.id)
		near[file] = true
		for _, id := range []index.ID{t.id, f.g.Parent(t.id), file} {
			known[id] = true
		}
	}
	for id := range known {
		for _, edge := range f.g.Users(id) {
			near[f.g.FileOf(edge.Other)] = true
		}
	}
	return near
}

func (f *finder) addPlaces(p *pool, user index.ID, why Reason, isNear bool) {
	info := f.g.Info(user)
	l := f.view.Snapshot.Languages.Named(info.Language)
	if hash, _ := f.view.Snapshot.Hash(info.Path); hash != info.Hash { // its facts are pending, so it is searched
		return
	}
	if l != p.language && !p.language.Info().IsUsedBy(path.Ext(info.Path)) || l == p.language && p.reach == inText {
		return
	}
	chance := reasons[why].chance
	if why == Untyped || why == Key {
		chance /= float32(indexed.Derive(f.view, countNames)[p.source.Member()])
	}
	if !isNear && why != Unimported || !p.isMember && why == Untyped {
		chance /= 2
	}
	for use := range f.g.Places(user) {
		if use.To != p.source || use.Kind&index.ExactCall != 0 && !f.mayInherit(user, p.targets) {
			continue
		}
		if f.isJoinedAt(user, use) {
			continue
		}
		if why == OtherCase && f.spells(info.Path, use, p.targets[0].name) {
			continue // another space has it, if it may be a use
		}
		site := Site{info.Path, use.Line, use.Col, why, index.Some(user), chance}
		isMisfit := p.isMember && (use.Kind&index.Call != 0) != p.kind.Callable()
		if isMisfit && why != Namespace && why != Unimported {
			site.Chance /= 2
		}
		f.add(p, site)
	}
}

// isJoinedAt reports whether a schema has shown what a doubt means.
func (f *finder) isJoinedAt(user index.ID, doubt index.Use) bool {
	uses := f.g.Facts(user).Uses
	i, _ := slices.BinarySearchFunc(uses, doubt, func(a, b index.Use) int { return cmp.Or(a.Line-b.Line, a.Col-b.Col) })
	for ; i < len(uses) && uses[i].Line == doubt.Line && uses[i].Col == doubt.Col; i++ {
		if uses[i].Origin == index.BySchema && uses[i].Kind&index.Unwritten == 0 {
			return true
		}
	}
	return false
}

// spells reports whether a use has a name in just those letters.
func (f *finder) spells(file string, use index.Use, name string) bool {
	code, err := f.view.Code(file)
	if err != nil {
		return false // whoever quotes it fails
	}
	line := code.Plain.Line(use.Line)
	return strings.HasPrefix(line[min(use.Col-1, len(line)):], name)
}

// mayInherit reports whether a method's call of a base's could be of any target.
func (f *finder) mayInherit(user index.ID, targets []*target) bool {
	const many = 16
	return len(targets) > many || slices.ContainsFunc(targets, func(t *target) bool {
		return openend.MayInherit(f.g, user, f.g.Parent(t.id))
	})
}

// ownKey returns the site at which a target is declared, if it is a key. That may
// use a field of the same name, but not the target itself.
func (t *target) ownKey() (Site, bool) {
	isKey := func(edge index.Edge) bool { return t.g.SpaceOf(edge.Other) == index.Keywords }
	if t.isGone || !t.isMember || t.reach != asDeclared || !slices.ContainsFunc(t.g.Uses(t.id), isKey) {
		return Site{}, false
	}
	for use := range t.g.Places(t.id) { // its name comes first
		isOwn := use.To == index.Keywords.Ref(t.name) && use.Line == t.g.Symbol(t.id).Decls[0].NameLine
		return Site{Path: t.g.Ref(t.id).Path, Line: use.Line, Col: use.Col}, isOwn
	}
	return Site{}, false
}

// pastUses returns the places at which a schema tied code to a target that is gone. Those are among the impacted.
func (t *target) pastUses() (sites []Site) {
	if !t.isGone || t.reach != anywhere {
		return nil
	}
	for _, edge := range t.g.Users(t.id) {
		for use := range t.g.Places(edge.Other) {
			if use.To == t.g.Ref(t.id) && use.Origin == index.BySchema {
				sites = append(sites, Site{Path: t.g.Ref(edge.Other).Path, Line: use.Line, Col: use.Col})
			}
		}
	}
	return sites
}

// nameCounts holds how many symbols end in each name.
type nameCounts map[string]int

func countNames(v *indexed.View) nameCounts {
	g := v.Graph
	counts := nameCounts{}
	for _, space := range []index.Space{index.Untyped, index.Keywords} {
		for id := range g.Space(space) {
			counts[g.Ref(id).Member()] = 0
		}
	}
	for id := range symbolid.All(g) {
		name := g.Ref(id).Member()
		if _, wanted := counts[name]; wanted {
			counts[name]++
		}
	}
	return counts
}
