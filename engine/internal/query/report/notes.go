package report

import (
	"fmt"
	"slices"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/openend"
	"ripple/engine/internal/query/routes"
	"ripple/index"
)

// addNotes says who else may use the change, beyond what the graph shows.
func (b *builder) addNotes() {
	r := b.result
	var entries, implicit, public []string
	for _, s := range r.Change.Symbols {
		g, id := r.Change.Latest(b.view.Graph, s)
		isOffered := g.Is(id, index.Public) && openend.In(b.view).MayBeImported(s.Ref.Path)
		switch {
		case s.ID.IsNone() && isOffered:
			public = append(public, s.Ref.Name)
		case s.ID.IsNone() || s.Kind == change.Added || s.Ref.Name == "":
		case routes.IsEntryPoint(g, id):
			entries = append(entries, s.Ref.Name)
		case g.Is(id, index.Implicit) && (g.Kind(id) != index.KindConstructor || b.Roles["caller"] == 0):
			implicit = append(implicit, s.Ref.Name)
		case isOffered && (s.Breaking() || b.Roles["caller"] == 0):
			public = append(public, s.Ref.Name)
		case g.OverridesForeign(id):
			implicit = append(implicit, s.Ref.Name) // as Rust's operators and Display are
		}
	}
	b.hasEntryPoint = len(entries) > 0
	if b.hasEntryPoint {
		b.Notes = append(b.Notes, "Entry point, handed by a route, a decorator or an annotation to code that calls it: "+
			prose.Some(entries, 5)+".")
	}
	if len(implicit) > 0 {
		b.Notes = append(b.Notes, "Called implicitly, by the language, its runtime or a library, "+
			"so not every caller can be listed: "+prose.Some(implicit, 5)+".")
	}
	if len(public) > 0 {
		b.Notes = append(b.Notes, "Public API, which code outside this project may use: "+prose.Some(public, 5)+".")
	}
}

// noteAlterations says where the lines that are shown differ from their files.
func (b *builder) noteAlterations() {
	distinct := func(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
	if masked := distinct(b.masked); len(masked) > 0 {
		b.Notes = append(b.Notes, "A secret is masked in "+prose.Some(masked, len(masked))+": do not write the mask back.")
	}
	if lossy := distinct(b.lossy); len(lossy) > 0 {
		b.Notes = append(b.Notes, fmt.Sprintf("The text of %s is %s.", prose.Some(lossy, 5), source.LossyNote))
	}
}
