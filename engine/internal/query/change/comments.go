package change

// This file finds the comments that are no mere prose: those that are run as tests, or that code may read.

import (
	"ripple/engine/internal/query/suite"
	"ripple/index"
)

// documentation holds that of each symbol of a file, before and after the change.
type documentation struct{ old, now [][]byte }

// isRedocumented reports whether a symbol's comments have changed in a way that a run can tell.
func (c *comparison) isRedocumented(id, before index.ID) bool {
	file, _ := c.File(c.after.Ref(id).Path)
	tests := c.languages.OfSource(file.Path).Tests()
	if tests.Examples == nil && tests.ReadsComments == nil || file.Old == nil || file.New == nil {
		return false
	}
	docs, ok := c.documented[file.Path]
	if !ok {
		docs.old = suite.Documentation(c.Before.Facts(before), file.Old.Content)
		docs.now = suite.Documentation(c.after.Facts(id), file.New.Content)
		c.documented[file.Path] = docs
	}
	old := string(docs.old[before-c.Before.FileOf(before)])
	now := string(docs.now[id-c.after.FileOf(id)])
	if old == now {
		return false
	}
	p := c.view.Project()
	if tests.ReadsComments != nil && tests.ReadsComments(p, id, old, now) {
		return true
	}
	return tests.Examples != nil && tests.Examples(p, file.Path, old) != tests.Examples(p, file.Path, now)
}
