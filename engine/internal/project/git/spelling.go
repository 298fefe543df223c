package git

// With core.ignoreCase or core.precomposeUnicode, git spells a file as its index does, and
// not as the disk does. Answers use the disk's spelling.

import (
	"cmp"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Fold returns what all the spellings of a path have in common.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// spellings yields each of some sorted paths with its spelling on the disk. A path keeps its
// own if the other is among them too, or is tracked, as git then tells the two apart.
func (r Repo) spellings(paths []string, tracked map[string]string) iter.Seq2[string, string] {
	folders := map[string]map[string]string{} // each name on the disk, by itself and folded
	var onDisk func(name string) string
	onDisk = func(name string) string {
		if name == "." {
			return name
		}
		dir := onDisk(path.Dir(name))
		if folders[dir] == nil {
			folders[dir] = namesIn(filepath.Join(r.Dir, dir))
		}
		base := path.Base(name)
		return path.Join(dir, cmp.Or(folders[dir][base], folders[dir][Fold(base)], base))
	}
	return func(yield func(string, string) bool) {
		for _, name := range paths {
			spelled := onDisk(path.Clean(name))
			_, isListed := slices.BinarySearch(paths, spelled)
			if isListed || tracked[spelled] != "" || spelled == path.Clean(name) {
				spelled = name
			}
			if !yield(name, spelled) {
				return
			}
		}
	}
}

func namesIn(dir string) map[string]string {
	entries, _ := os.ReadDir(dir) // one that is gone has none
	names := map[string]string{}
	for _, entry := range entries {
		names[Fold(entry.Name())] = entry.Name()
	}
	for _, entry := range entries {
		names[entry.Name()] = entry.Name()
	}
	return names
}
