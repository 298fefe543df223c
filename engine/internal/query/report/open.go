package report

// This file names the open ends that lie further out. They leave the answer complete, and widen its tests.

import (
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/openend"
)

// An OpenEnd is an impacted symbol that something unseen may run.
type OpenEnd struct {
	ID  string `json:"id"`
	Why string `json:"why"`
}

func (b *builder) addOpenEnds() {
	if b.options.Depth > 0 || b.Coverage.Indexing {
		return
	}
	ids, hasMore := b.result.OpenEnds(b.view, b.limit())
	for _, id := range ids {
		b.OpenEnds = append(b.OpenEnds, OpenEnd{b.view.Graph.Ref(id).String(), openend.In(b.view).Of(id)[0].String()})
	}
	b.hasMoreEnds = hasMore
}

// openEnds returns a line that names the first few, or "".
func (r *Impact) openEnds() string {
	const maxNamed = 2
	var clauses []string
	for _, end := range r.OpenEnds[:min(len(r.OpenEnds), maxNamed)] {
		clauses = append(clauses, tellingName(end.ID)+" "+end.Why)
	}
	switch {
	case len(clauses) == 0:
		return ""
	case len(r.OpenEnds) > maxNamed || r.hasMoreEnds:
		clauses = append(clauses, "and more")
	}
	return "Open ends further out: " + prose.Printable(strings.Join(clauses, "; ")) + "."
}
