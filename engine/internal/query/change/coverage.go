package change

import (
	"fmt"
	"iter"
	"slices"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
)

// Coverage returns that of an answer about the change, which also holds the users of some
// other symbols. Those may be nil.
func (s *Set) Coverage(v *indexed.View, others iter.Seq[index.Ref]) coverage.Coverage {
	var subjects []index.Ref
	for _, symbol := range s.Symbols {
		subjects = append(subjects, symbol.Ref)
	}
	for _, file := range s.Files {
		if v.Snapshot.RoleOf(file.Path) == workspace.Source {
			subjects = append(subjects, index.Ref{Path: file.Path})
		}
	}
	if others == nil {
		others = slices.Values([]index.Ref{})
	}
	cov := coverage.For(v, subjects, others)
	if len(s.Prose) > 0 {
		skipped := "the changes to " + prose.Some(s.Prose, 3) + " (prose or pictures)"
		cov.Skipped = slices.Insert(slices.Clone(cov.Skipped), 0, skipped)
	}
	if n := len(s.Unanalysed); n > 0 {
		gap := fmt.Sprintf("%s not analysed: %s", prose.Count(n, "changed file"), prose.Some(s.Unanalysed, 20))
		cov.AddIn(gap, s.Unanalysed)
	}
	if len(s.Words) > 0 {
		cov.Add(fmt.Sprintf("no symbol or key is called %s, so there are only possible uses", prose.Some(s.Words, 3)))
	}
	if len(s.lost) > 0 {
		cov.AddIn(fmt.Sprintf("the old text of %s is too large or not in this clone, so what was removed or renamed there is not known: "+
			"in a partial clone, `git diff` against the same commit fetches it", prose.Some(s.lost, 2)), s.lost)
	}
	var lossy []string
	for _, file := range s.Files {
		if file.Lossy() {
			lossy = append(lossy, file.Path)
		}
	}
	if len(lossy) > 0 {
		cov.AddIn(fmt.Sprintf("a change may be missed in %s: %s", prose.Some(lossy, 2), source.LossyNote), lossy)
	}
	if s.Indexing && !cov.Indexing {
		cov.Indexing = true
		cov.Add("still indexing the code as it was before the change; ask again for the whole answer")
	}
	return cov
}
