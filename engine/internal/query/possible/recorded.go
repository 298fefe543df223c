package possible

// This file gathers the mentions that the analyzers could not resolve.

import (
	"path"
	"slices"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// spaces returns the names in the graph's outside spaces that may stand for a target.
func (t *target) spaces() map[index.Ref]Reason {
	g, id := t.g, t.id
	spaces := map[index.Ref]Reason{{Path: index.Unresolved, Name: t.name}: Unresolved, {Path: index.Unimported, Name: t.name}: Unimported}
	types := t.language.Info().Types
	if t.isMember || types.ModulesAreValues || types.HasExtensions {
		spaces[index.Ref{Path: index.Untyped, Name: t.name}] = Untyped
	}
	if t.isMember {
		spaces[index.Ref{Path: index.Keys, Name: t.name}] = Key
	}
	if slices.ContainsFunc(g.Uses(id), func(e index.Edge) bool { return e.Kinds&index.Override != 0 && g.Ref(e.Other).Path == index.Foreign }) {
		spaces[index.Ref{Path: index.Library, Name: t.name}] = Library
	}
	switch {
	case !types.ModulesAreValues:
	case t.isMember: // a bare name is none of these
		delete(spaces, index.Ref{Path: index.Unimported, Name: t.name})
	case g.Is(id, index.Public):
		for _, file := range exporters(g, id) {
			spaces[index.Ref{Path: index.Namespaces, Name: g.Ref(file).Path}] = Namespace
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
				seen[edge.Other], files = true, append(files, edge.Other)
			}
		}
	}
	return files
}

func (f *finder) addRecorded() {
	for _, t := range f.targets {
		if t.seed.ID.IsNone() {
			continue
		}
		if f.addJoined(t); t.kind == index.KindOutside {
			continue
		}
		var near map[index.ID]bool
		for ref, why := range t.spaces() {
			name, ok := f.g.Lookup(ref)
			if !ok {
				continue
			}
			if near == nil {
				near = f.filesNear(t.id)
			}
			for _, edge := range f.g.Users(name) {
				f.addPlaces(t, edge.Other, ref, why, near[f.g.FileOf(edge.Other)])
			}
		}
	}
}

// addJoined adds the requests that only may be for a target, and the calls of the hubs that hold it.
func (f *finder) addJoined(t *target) {
	for _, edge := range append([]index.Edge{{Other: t.id, Kinds: index.Write}}, f.g.Uses(t.id)...) {
		place := f.g.Ref(edge.Other)
		why, isJoined := map[string]Reason{index.Routes: Request, index.Hubs: Hub}[place.Path]
		if !isJoined || edge.Kinds&index.Write == 0 {
			continue
		}
		for _, user := range f.g.Users(edge.Other) {
			if user.Kinds&index.Read == 0 {
				continue
			}
			for use := range f.g.Places(user.Other) {
				if use.To == place && use.Kind&index.Read != 0 {
					f.add(t, Site{f.g.Ref(user.Other).Path, use.Line, use.Col, why, index.Some(user.Other), reasons[why].chance})
				}
			}
		}
	}
}

// filesNear returns the files that know of a symbol, of its type or of its file.
func (f *finder) filesNear(id index.ID) map[index.ID]bool {
	near := map[index.ID]bool{f.g.FileOf(id): true}
	for _, known := range []index.ID{id, f.g.Parent(id), f.g.FileOf(id)} {
		for _, edge := range f.g.Users(known) {
			near[f.g.FileOf(edge.Other)] = true
		}
	}
	return near
}

func (f *finder) addPlaces(t *target, user index.ID, name index.Ref, why Reason, isNear bool) {
	info := f.g.Info(user)
	l := f.view.Snapshot.Languages.Named(info.Language)
	if hash, _ := f.view.Snapshot.Hash(info.Path); hash != info.Hash { // its facts are pending, so it is searched
		return
	}
	if l != t.language && !t.language.Info().IsUsedBy(path.Ext(info.Path)) || l == t.language && t.textOnly {
		return
	}
	chance := reasons[why].chance
	if why == Untyped || why == Key {
		chance /= float32(indexed.Derive(f.view, countNames)[t.name])
	}
	if !isNear && why != Unimported || !t.isMember && why == Untyped {
		chance /= 2
	}
	for use := range f.g.Places(user) {
		if use.To != name {
			continue
		}
		site := Site{info.Path, use.Line, use.Col, why, index.Some(user), chance}
		if isCall := use.Kind&index.Call != 0; why != Namespace && why != Unimported && t.isMember && isCall != t.kind.Callable() {
			site.Chance /= 2
		}
		f.add(t, site)
	}
}

func (f *finder) add(t *target, site Site) {
	if owner, ok := site.Owner.Get(); ok && f.g.Is(owner, index.TestCode|index.Generated) {
		site.Chance *= 0.7
	}
	t.sites = append(t.sites, site)
}

// nameCounts holds how many symbols end in each name.
type nameCounts map[string]int

func countNames(v *indexed.View) nameCounts {
	g, counts := v.Graph, nameCounts{}
	for _, space := range []string{index.Untyped, index.Keys} {
		for id := range g.Space(space) {
			counts[g.Ref(id).Name] = 0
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
