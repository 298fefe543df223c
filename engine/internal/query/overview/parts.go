package overview

// This file describes the parts: what each holds, and which others it uses.

import (
	"maps"
	"path"
	"slices"

	"ripple/engine/internal/lang"
)

// A Part is the source in a folder, less that of any part below it.
type Part struct {
	Path      string   `json:"path"`
	Files     int      `json:"files"`
	Holds     []string `json:"holds"` // its largest folders, with a slash, and files, without an extension
	Uses      []string `json:"uses"`  // the parts, or folders outside the map, that it uses most
	UsesTotal int      `json:"uses_total"`

	more int // folders and files
}

// parts returns up to n parts by path, with about some number of names and of dependencies for each.
func (s *Survey) parts(n, names, dependencies int) []Part {
	divided := divide(s.product, s.folder, n)
	partOf := map[string]string{}
	for folder, members := range divided {
		for _, member := range members {
			partOf[member.folder] = folder
		}
	}
	uses := map[string]map[string]int{}
	for folder := range divided {
		uses[folder] = map[string]int{}
	}
	for l, count := range s.links {
		to, isInside := partOf[l.to]
		if !isInside {
			to = s.beside(l.to)
		}
		if from := partOf[l.from]; from != to {
			uses[from][to] += count
		}
	}
	parts := []Part{}
	for _, folder := range slices.Sorted(maps.Keys(divided)) {
		folders, files := contents(folder, divided[folder])
		shown := first(folders, 3*names).Shown // which say more than files do
		shown = append(shown, first(files, max(names-len(shown)/2, names/2)).Shown...)
		parts = append(parts, Part{
			Path: folder, Files: len(divided[folder]), Holds: shown, more: len(folders) + len(files) - len(shown),
			Uses: first(heaviest(uses[folder]), dependencies).Shown, UsesTotal: len(uses[folder]),
		})
	}
	return parts
}

// contents names what is directly in a folder, the heaviest first.
func contents(folder string, members []item) (folderNames, fileNames []string) {
	folders, files := map[string]int{}, map[string]int{}
	for _, member := range members {
		if member.folder != folder {
			folders[step(folder, member.folder)+"/"] += member.weight
		} else if member.name != "" {
			files[member.name] += member.weight
		}
	}
	return heaviest(folders), heaviest(files)
}

// beside returns the widest folder that holds one outside the map, and nothing inside it.
func (s *Survey) beside(folder string) string {
	for folder != "." && !lang.Within(path.Dir(folder), s.folder) {
		folder = path.Dir(folder)
	}
	return folder
}
