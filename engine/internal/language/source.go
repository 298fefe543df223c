package language

import (
	"path"
	"slices"
)

// unindexed holds the extensions of source in the languages that ripple only shows.
var unindexed = []string{
	".c", ".cc", ".clj", ".cpp", ".cs", ".cxx", ".dart", ".erl", ".ex", ".exs", ".h", ".hpp", ".hs", ".java", ".kt",
	".lua", ".m", ".ml", ".php", ".pl", ".rb", ".rs", ".scala", ".svelte", ".swift", ".vue", ".zig",
}

// IsSource reports whether a file is source in any language, indexed or not.
func IsSource(file string) bool { return Of(file) != nil || slices.Contains(unindexed, path.Ext(file)) }
