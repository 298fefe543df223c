// Package annotate words the impact of a file's symbols for an editor, and finds
// their places in a buffer with unsaved edits.
//
// It analyses no buffer. Every number is that of the saved files.
package annotate

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"ripple/engine/internal/analyze/indexer"
	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/query/openend"
	"ripple/engine/internal/query/possible"
	"ripple/engine/internal/query/routes"
	"ripple/index"
)

// A Label is the summary of one function, method or type.
type Label struct {
	ID     index.ID
	Symbol string
	Title  string
}

// memo is what has been worked out for one view.
type memo struct {
	labels  sync.Map // from a file's ID to its []Label
	changes atomic.Pointer[changes]
}

func memoOf(v *indexed.View) *memo {
	return indexed.Derive(v, func(*indexed.View) *memo { return new(memo) })
}

// Labels returns the labels of a file, in source order. The caller must not change them.
func Labels(v *indexed.View, file index.ID) ([]Label, error) {
	if labels, ok := memoOf(v).labels.Load(file); ok {
		return labels.([]Label), nil
	}
	g := v.Graph
	var ids []index.ID
	for id := range g.Siblings(file) {
		if kind := g.Kind(id); kind.Callable() || kind.IsType() {
			ids = append(ids, id)
		}
	}
	guessed, err := possible.CountEach(v, ids)
	if err != nil {
		return nil, err
	}
	labels := make([]Label, len(ids))
	complete := isComplete(v, file)
	for i, counts := range impact.CountEach(g, v.Snapshot.Languages, ids) {
		labels[i] = Label{ids[i], g.Ref(ids[i]).String(), title(v, ids[i], counts, guessed[ids[i]], complete)}
	}
	memoOf(v).labels.Store(file, labels)
	return labels, nil
}

// isComplete reports whether no gap in the analysis could change the impact of any of a file's symbols.
func isComplete(v *indexed.View, file index.ID) bool {
	if coverage.Of(v).Complete {
		return true
	}
	all := new(change.Set)
	all.Name(v.Graph, file)
	return impact.Of(v.Graph, v.Snapshot.Languages, all).Coverage(v).Reach.IsEmpty()
}

// Separator parts the pieces of a title.
const Separator = " · "

const indexing = "indexing…"

// title words a symbol's counts. Where some code could not be seen, they are only
// lower bounds, and a zero says nothing.
func title(v *indexed.View, id index.ID, counts impact.Counts, possibleUses int, isAnalysed bool) string {
	if v.Indexing {
		return indexing
	}
	isOpen := len(openend.In(v).Of(id)) > 0
	complete := isAnalysed && !isOpen
	count := func(n int, one, many string) string {
		switch {
		case !complete && n == 0:
			return "? " + many
		case !complete:
			return strconv.Itoa(n) + "+ " + many
		case n == 1:
			return "1 " + one
		}
		return strconv.Itoa(n) + " " + many
	}
	parts := []string{
		count(counts.Callers, "caller", "callers"),
		count(counts.Total, "impacted", "impacted"),
		count(counts.TestCases, "test", "tests"),
	}
	if possibleUses > 0 || counts.Total == 0 && complete {
		parts = append(parts, prose.Count(possibleUses, "possible use"))
	}
	switch {
	case routes.IsEntryPoint(v.Graph, id):
		parts = append(parts, "entry point")
	case v.Graph.Is(id, index.Implicit):
		parts = append(parts, "called implicitly")
	case isOpen:
		parts = append(parts, "open end")
	}
	if !isAnalysed {
		parts = append(parts, "partial coverage")
	}
	return strings.Join(parts, Separator)
}

// changes are the marks of a view's symbols against one HEAD.
type changes struct {
	head  string
	marks map[index.ID]string
}

// Marks returns a word for each symbol that differs from HEAD. It reports false if
// the wait ended before the code at HEAD was analysed.
func Marks(
	ctx context.Context, ix *indexer.Indexer, v *indexed.View, wait indexer.Wait,
) (_ map[index.ID]string, whole bool, err error) {
	head := git.HeadMark(v.Snapshot.Root())
	if head == "" || v.Indexing {
		return nil, !v.Indexing, nil
	}
	if known := memoOf(v).changes.Load(); known != nil && known.head == head {
		return known.marks, true, nil
	}
	set, err := change.Since(ctx, ix, v, "HEAD", wait)
	if err != nil || set.Indexing {
		return nil, false, err
	}
	marks := map[index.ID]string{}
	for _, s := range set.Symbols {
		id, exists := s.ID.Get()
		if !exists {
			continue
		}
		switch s.Kind {
		case change.Added:
			marks[id] = "● new"
		case change.Signature:
			marks[id] = "● signature changed"
		default:
			marks[id] = "● changed"
		}
	}
	memoOf(v).changes.Store(&changes{head, marks})
	return marks, true, nil
}
