package impact

// This file says what must be compiled to know that a change still builds.

import (
	"slices"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/openend"
	"ripple/index"
)

// Compiled returns the edited source files, and all that depend on those whose declarations have changed.
func (r *Result) Compiled(v *indexed.View) (files []string) {
	g, ends := r.Graph, openend.In(v)
	var queue []index.ID
	seen := map[index.ID]bool{}
	push := func(file index.ID) {
		if !seen[file] {
			seen[file] = true
			queue = append(queue, file)
		}
	}
	for _, seed := range r.Change.Symbols {
		file, exists := g.Lookup(index.Ref{Path: seed.Ref.Path})
		latest, id := r.Change.Latest(g, seed)
		switch {
		case !exists || seed.Kind == change.Named:
		case seed.Kind == change.Body && latest.Kind(id).Callable():
			files = append(files, seed.Ref.Path)
		default:
			push(file)
		}
	}
	for i := range r.Hits {
		if hit := &r.Hits[i]; hit.Broken {
			push(g.FileOf(hit.ID))
		}
	}
	for _, alarm := range r.Change.Alarms {
		if id, isIndexed := g.Lookup(alarm.Owner); isIndexed && alarm.MayNotLoad {
			files = append(files, g.Ref(id).Path)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := g.Ref(queue[0]).Path; r.languages.OfSource(name).Tests().Build != nil {
			files = append(files, name)
			for _, importer := range ends.Importers(queue[0]) {
				push(importer)
			}
		}
	}
	files = append(files, r.Change.Reimported...)
	slices.Sort(files)
	return slices.Compact(files)
}
