package impact

// This file leads from an open end to all that could run it, and says which open ends an impact has.

import (
	"cmp"
	"slices"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/openend"
	"ripple/index"
)

func (f *linkFinder) addOpenEnds() {
	g := f.g
	if endpoints := f.ends.Served(f.id); len(endpoints) > 0 && !g.Is(f.id, index.TestCode) {
		for _, endpoint := range endpoints {
			f.addRequirers(endpoint)
		}
		// A test that requests no known endpoint may do so in a way that was not recognised.
		byAnyTest := f.toLoaders(f.id)
		byAnyTest.needs = noRequest
		f.links = append(f.links, byAnyTest)
	}
	for _, end := range f.ends.Of(f.id) {
		f.addOpenEnd(end)
	}
	for _, r := range f.ends.Keys.Computing(f.id) {
		f.add(r.User, byComputedName)
	}
	if f.isForOtherLanguages() {
		f.links = append(f.links, f.guessed(hostsOf{g.FileOf(f.id)}, byOtherLanguage))
	}
	_, isOnDemand := f.demandOf(f.id)
	isExported := g.Is(f.id, index.Public) && g.Parent(f.id) == g.FileOf(f.id)
	isDemanded := isOnDemand || f.isRunByTemplates(f.id)
	if isExported && !isDemanded && !g.Is(f.id, index.TestCode) && !f.ends.IsImported(g.FileOf(f.id), false) {
		f.links = append(f.links, f.startersOf(g.FileOf(f.id))...)
	}
}

// isForOtherLanguages reports whether the symbol is native code that a binding may call: it is registered
// by an attribute, or has no user in the product.
func (f *linkFinder) isForOtherLanguages() bool {
	g, modules := f.g, f.modulesOf(f.id)
	if modules.Loading != lang.ByLinking || modules.ImportsFolders || !g.Kind(f.id).Callable() ||
		g.Is(f.id, index.TestCode) {
		return false
	}
	isUser := func(edge index.Edge) bool { return edge.Kinds&reaching != 0 && !g.Is(edge.Other, index.TestCode) }
	return g.Is(f.id, index.Registered) || !openend.IsMain(g, f.id) && !slices.ContainsFunc(g.Users(f.id), isUser)
}

// addOpenEnd adds what may run the symbol for one cause.
func (f *linkFinder) addOpenEnd(end openend.End) {
	g := f.g
	if end.NeedsNoMention() && (end.Cause != openend.Registered || !f.isRunByTemplates(f.id)) {
		f.links = append(f.links, f.toLoaders(f.id))
	}
	for _, file := range end.Files {
		f.links = append(f.links, f.guessed(readersOf{file}, byTemplate))
	}
	switch end.Cause {
	case openend.InSettings:
		for _, user := range end.Users {
			f.links = append(f.links, f.toLoaders(user))
		}
	case openend.Handed: // top-level code hands it over as soon as its file is loaded
		for _, edge := range g.Users(f.id) {
			if edge.Kinds&index.Read != 0 && !g.Kind(edge.Other).Callable() {
				f.links = append(f.links, f.toLoaders(edge.Other))
			}
		}
	case openend.Globbed:
		for _, user := range end.Users {
			f.add(user, byPath)
		}
	default:
	}
}

// toLoaders returns the link to whatever loads the file of an open end.
func (f *linkFinder) toLoaders(id index.ID) link {
	return f.guessed(loadersOf{f.g.FileOf(id), true}, byOpenEnd)
}

// isHook reports whether a library may call the symbol on a value of its type.
func (f *linkFinder) isHook() bool {
	return slices.ContainsFunc(f.ends.Of(f.id), openend.End.IsHook)
}

// addOpenGaps adds a gap for the changed symbols that are open ends, or were so.
func (r *Result) addOpenGaps(v *indexed.View, cov *coverage.Coverage) {
	const maxNamed = 2
	var sentences []string
	for _, seed := range r.Change.Symbols {
		g, id := r.Change.Latest(r.Graph, seed)
		if sentence, isOpen := r.endsOf(v, g).Describe(id); isOpen {
			sentences = append(sentences, sentence)
		}
	}
	if len(sentences) > 0 {
		cov.AddIn("not all users can be known, as "+prose.SomeClauses(sentences, maxNamed), nil)
	}
}

// endsOf returns the open ends of the present graph, or of that from before the change.
func (r *Result) endsOf(v *indexed.View, g *index.Graph) *openend.Ends {
	if g == v.Graph {
		return openend.In(v)
	}
	return openend.In(r.PastView(v))
}

// PastView returns the view from before the change.
func (r *Result) PastView(v *indexed.View) *indexed.View {
	if r.past == nil {
		r.past = &indexed.View{Graph: r.Change.Before, Snapshot: cmp.Or(r.Change.Past, v.Snapshot)}
	}
	return r.past
}

// OpenEnds returns up to some number of the nearest hits that are open ends, and whether there may be more.
func (r *Result) OpenEnds(v *indexed.View, limit int) (found []index.ID, hasMore bool) {
	const maxAsked = 2000
	ends := openend.In(v)
	for i := range r.Hits {
		hit := &r.Hits[i]
		if i == max(maxAsked, limit) {
			return found, true
		}
		if hit.spreads && !hit.Changed && len(ends.Of(hit.ID)) > 0 {
			if len(found) == limit {
				return found, true
			}
			found = append(found, hit.ID)
		}
	}
	return found, false
}
