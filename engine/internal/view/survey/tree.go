package survey

import (
	"slices"
	"strings"

	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/base/prose"
)

// Tree returns the tree of a folder, in about size bytes unless that is zero.
func (p *Project) Tree(folder string, size int) *document.Document {
	d := p.NewDocument()
	files := p.files(folder)
	d.Note("%s, without those that git ignores.", prose.Count(len(files), "file"))
	p.noteOmissions(d, folder)
	d.Blocks = []document.Block{{Kind: "tree", Text: drawTree(files, size*3/4)}}
	return d
}

// drawTree indents each name under its folder. If that is too long, it counts the files
// of the deepest folders instead.
func drawTree(files []string, size int) string {
	var paths [][]string
	depth := 0
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		parts := strings.Split(file, "/")
		paths = append(paths, parts)
		depth = max(depth, len(parts))
	}
	for ; ; depth-- {
		text := strings.Join(treeLines(nil, paths, 0, depth), "\n")
		if size == 0 || len(text) <= size {
			return text
		} else if depth <= 1 {
			return strings.Join(document.Some(strings.Split(text, "\n"), size), "\n")
		}
	}
}

// treeLines adds the lines of some paths that share their first level parts.
func treeLines(lines []string, paths [][]string, level, depth int) []string {
	for len(paths) > 0 {
		name, n := paths[0][level], 1
		line := strings.Repeat("  ", level) + prose.Printable(name)
		for n < len(paths) && paths[n][level] == name {
			n++
		}
		switch {
		case len(paths[0]) == level+1:
			lines = append(lines, line)
			n = 1
		case level+1 == depth:
			lines = append(lines, line+"/ ("+prose.Count(n, "file")+")")
		default:
			lines = treeLines(append(lines, line+"/"), paths[:n], level+1, depth)
		}
		paths = paths[n:]
	}
	return lines
}
