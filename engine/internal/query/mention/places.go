package mention

// This file reads the places in a stack trace or a compiler's output.

import (
	"path"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/index"
)

// Parted returns a path with slashes for its spaces. Output seldom quotes a path, so
// [lang.Set.Locations] may give only what follows the last space.
func Parted(file string) string { return strings.ReplaceAll(file, " ", "/") }

// files returns the files that a printed path may mean. It may be absolute, on any
// machine, or relative to any folder, so those that share its longest end are taken.
func files(g *index.Graph, languages *lang.Set, printed string) []index.ID {
	var best []index.ID
	parts := strings.Split(strings.TrimLeft(Parted(printed), "./"), "/")
	longest := 1
	for file := range g.Files() {
		if path.Base(Parted(file.Path)) != parts[len(parts)-1] {
			continue
		}
		own := strings.Split(Parted(file.Path), "/")
		shared := 0
		for shared < min(len(own), len(parts)) && own[len(own)-1-shared] == parts[len(parts)-1-shared] {
			shared++
		}
		// A name alone is not enough where it may be that of another package's file.
		if shared == 1 && (len(own) > 1 && len(parts) > 1 || languages.InLibrary(printed)) {
			continue
		}
		shared *= 2
		if shared == 2*len(own) {
			shared++
		}
		if shared > longest {
			best, longest = nil, shared
		}
		if shared == longest {
			best = append(best, file.ID)
		}
	}
	return best
}

// withoutLibraries parts a text from its frames in other people's code, whose files and
// functions may be named like the project's. An installed copy of the project is no such code.
func withoutLibraries(g *index.Graph, languages *lang.Set, text string) (own, libraries string) {
	lines := strings.SplitAfter(text, "\n")
	foreign := map[string]bool{} // by path
	var frames strings.Builder
	for i, line := range lines {
		places := languages.Locations(line)
		if len(places) != 1 || !languages.InLibrary(places[0].Path) {
			continue
		}
		printed := places[0].Path
		if _, known := foreign[printed]; !known {
			foreign[printed] = len(files(g, languages, printed)) == 0
		}
		if !foreign[printed] {
			continue
		}
		first, last := i, i
		for _, l := range languages.All() {
			frameLines := l.Output().FrameLines
			if frameLines == nil {
				continue
			}
			before, after := frameLines(lines, i, printed)
			first = min(first, i-before)
			last = max(last, i+after)
		}
		for n := first; n <= last; n++ {
			frames.WriteString(lines[n])
			lines[n] = ""
		}
	}
	return strings.Join(lines, ""), frames.String()
}
