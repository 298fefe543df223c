package change

import (
	"ripple/engine/internal/git"
	"ripple/engine/internal/workspace"
)

// Texts returns both texts of a difference, and whether they differ in more than
// their line ends and encoding. It needs no index.
func Texts(w *workspace.Workspace, snapshot *workspace.Snapshot, d git.Difference) (File, bool) {
	return compareFile(w, snapshot, d)
}
