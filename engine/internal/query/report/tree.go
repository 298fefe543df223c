package report

import (
	"fmt"
	"strings"

	"ripple/engine/internal/base/prose"
)

// Tree writes the report for a person, each symbol under the one it is reached through.
func (r *Impact) Tree(color bool) string {
	paint := palette(plain)
	if color {
		paint = ansi
	}
	return r.write(paint, func(b *strings.Builder) {
		roots, children := r.forest()
		var draw func(entries []Entry, indent string)
		draw = func(entries []Entry, indent string) {
			for i, e := range entries {
				branch, below := "├─ ", "│  "
				if i == len(entries)-1 {
					branch, below = "└─ ", "   "
				}
				role := paint(e.color(), e.label())
				fmt.Fprintf(b, "%s%s %s\n", paint(dim, indent+branch), role, prose.Printable(e.ID))
				under := children[e.ID]
				delete(children, e.ID)
				if detail := e.detail(false); detail != "" {
					stem := " "
					if len(under) > 0 {
						stem = "│"
					}
					b.WriteString(paint(dim, indent+below+stem+detail) + "\n")
				}
				draw(under, indent+below)
			}
		}
		for _, root := range roots {
			b.WriteString(paint(bold, prose.Printable(root.id)) + "\n")
			draw(root.entries, "")
		}
	})
}

type root struct {
	id      string
	entries []Entry
}

// forest groups entries by the symbol that they are reached through. A root is a
// changed symbol, or one that is on the way but not itself shown.
func (r *Impact) forest() (roots []root, children map[string][]Entry) {
	depths := map[string]int{}
	for _, e := range r.Impacted {
		depths[e.ID] = e.Depth
	}
	children = map[string][]Entry{}
	position := map[string]int{}
	for _, e := range r.eachLink() {
		if depth, shown := depths[e.Via]; shown && depth < e.Depth {
			children[e.Via] = append(children[e.Via], e)
			continue
		}
		if _, ok := position[e.Via]; !ok {
			position[e.Via] = len(roots)
			roots = append(roots, root{id: e.Via})
		}
		roots[position[e.Via]].entries = append(roots[position[e.Via]].entries, e)
	}
	return roots, children
}

func (e Entry) color() string {
	switch {
	case e.Broken:
		return red
	case e.Test:
		return green
	case e.Role == "callee" || e.Role == "transitive" || e.Foreign:
		return cyan
	}
	return yellow
}
