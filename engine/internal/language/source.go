package language

import (
	"path"
	"slices"
	"strings"
)

// unindexed holds the extensions of source in the languages that ripple only shows.
var unindexed = []string{
	".clj", ".cs", ".dart", ".erl", ".ex", ".exs", ".hs", ".kt",
	".lua", ".m", ".ml", ".php", ".pl", ".rb", ".scala", ".svelte", ".swift", ".vue", ".zig",
}

// IsSource reports whether a file is source in any language, indexed or not.
func IsSource(file string) bool { return Of(file) != nil || slices.Contains(unindexed, path.Ext(file)) }

// Strays returns the languages that are not worth starting a server for, given a
// project's source and configuration files. They have at most 20 files, under a
// tenth of all, and no configuration at the top of the project.
func Strays(files []string) []*Language {
	const maxFiles, maxShare = 20, 10
	counts, configured, total := map[*Language]int{}, map[*Language]bool{}, 0
	for _, file := range files {
		if l := Of(file); l != nil {
			counts[l]++
			total++
		} else if !strings.Contains(file, "/") {
			configured[ConfiguredBy(file)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(All()), func(l *Language) bool {
		n := counts[l]
		return !l.MayStray || configured[l] || n == 0 || n > maxFiles || n*maxShare >= total
	})
}
