package document

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/prose"
)

// Fit drops blocks until the document is at most size bytes long, and lists them. Each
// block is kept if there is still room for it. Zero means any size.
func (d *Document) Fit(format Format, size int) {
	if size == 0 || len(d.LeftOut) == 0 && len(d.Write(format)) <= size {
		return
	}
	blocks, dropped := d.Blocks, d.LeftOut
	d.Note("This answer is limited to %s. Ask for less at a time to see the rest.", prose.Size(int64(size)))
	d.Blocks = nil
	d.LeftOut = nil
	d.Skipped = Some(d.Skipped, size/16)
	room := size - len(d.Write(format)) - size/8 - 200
	for _, block := range blocks {
		if cost := len(block.Write(format)); cost <= room {
			d.Blocks = append(d.Blocks, block)
			room -= cost
		} else {
			dropped = append(dropped, cmp.Or(block.Path, block.Command, block.Kind))
		}
	}
	slices.Sort(dropped)
	d.LeftOut = Some(byFolder(dropped, size/8), size/8)
}

// byFolder counts the paths of each folder in their stead, if their list is too long.
func byFolder(paths []string, size int) []string {
	list := paths
	for depth := 8; depth > 0 && length(list) > size; depth-- {
		groups := map[string][]string{}
		for _, p := range paths {
			parts := strings.Split(path.Dir(p), "/")
			folder := path.Join(parts[:min(len(parts), depth)]...)
			groups[folder] = append(groups[folder], p)
		}
		list = nil
		for _, folder := range slices.Sorted(maps.Keys(groups)) {
			if group := groups[folder]; len(group) == 1 {
				list = append(list, group[0])
			} else {
				list = append(list, fmt.Sprintf("%s/ (%d files)", folder, len(group)))
			}
		}
	}
	return list
}

func length(items []string) (n int) {
	for _, item := range items {
		n += len(prose.Printable(item)) + len("  \n")
	}
	return n
}

// Some returns the items that fit into size bytes, and a last one that counts the rest.
func Some(items []string, size int) []string {
	for i := range items {
		size -= length(items[i : i+1])
		if size < 0 {
			return append(items[:i:i], fmt.Sprintf("and %d more", len(items)-i))
		}
	}
	return items
}
