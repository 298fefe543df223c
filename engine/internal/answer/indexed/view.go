// Package indexed is what a question is answered from: a graph, with the files that it was
// made from as they may be shown.
package indexed

import (
	"sync"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
)

// A View is a graph together with the files that it was made from.
type View struct {
	Graph    *index.Graph
	Snapshot *workspace.Snapshot
	Trusted  bool

	// Indexing is set if the wait ended before the update did. The files that
	// it had not reached are pending in the graph.
	Indexing bool

	derived sync.Map
}

// Project returns the view as languages see it.
func (v *View) Project() *lang.Project {
	return Derive(v, func(v *View) *lang.Project { return &lang.Project{Tree: v.Snapshot, Graph: v.Graph} })
}

// Derive returns the value that compute gives for a view, calling it about once
// for each type of value.
func Derive[T any](v *View, compute func(*View) T) T {
	key := (*T)(nil)
	value, ok := v.derived.Load(key)
	if !ok {
		value, _ = v.derived.LoadOrStore(key, compute(v))
	}
	return value.(T)
}
