package overview

// This file divides a tree of paths into a few groups of like weight.

import (
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"ripple/engine/internal/lang"
)

// An item is a file or a route.
type item struct {
	folder, name string
	kind         string // see [Group.Most]
	weight       int
}

// favour is how many times lighter than others a folder just below the top may be, and still be a group.
const favour = 4

// divide puts items, which are all under a top folder, into at most n groups. Each item belongs to
// the nearest chosen folder above it, and a group is named by the deepest folder that holds all of it.
func divide(items []item, top string, n int) map[string][]item {
	weights := map[string]int{}
	total := 0
	for _, it := range items {
		weights[it.folder] += it.weight
		total += it.weight
	}
	tree := newTree(weights, top)
	least := 1 + sort.Search(favour*total, func(i int) bool { return len(tree.choose(i+1)) <= n })
	chosen := tree.choose(max(least, total/(2*n))) // room to spare is no reason for groups of next to nothing

	byChosen := map[string][]item{}
	for _, it := range items {
		owner := it.folder
		for !chosen[owner] {
			owner = path.Dir(owner)
		}
		byChosen[owner] = append(byChosen[owner], it)
	}
	named := map[string][]item{}
	for _, members := range byChosen {
		named[commonFolder(members)] = members
	}
	return named
}

// A tree is folders with the weights of their own items. Each comes before its parent, and so the top is last.
type tree []branch

type branch struct {
	folder           string
	weight, total    int // of its own items, and with those below it
	parent, children int
}

func newTree(weights map[string]int, top string) (t tree) {
	below := map[string]bool{}
	for folder := range weights {
		for ; folder != top && !below[folder]; folder = path.Dir(folder) {
			below[folder] = true
		}
	}
	folders := slices.Sorted(maps.Keys(below))
	slices.Reverse(folders)
	folders = append(folders, top)
	places := map[string]int{}
	for i, folder := range folders {
		places[folder] = i
	}
	for _, folder := range folders {
		t = append(t, branch{folder: folder, weight: weights[folder], parent: places[path.Dir(folder)]})
	}
	for i := range len(t) - 1 {
		t[i].total += t[i].weight
		t[t[i].parent].total += t[i].total
		t[t[i].parent].children++
	}
	return t
}

// choose returns the folders that have about some least weight without the chosen ones below them, and
// the top if anything is left for it.
func (t tree) choose(least int) map[string]bool {
	const crowd = 20 // so many folders side by side are things of one kind, and are better listed than described
	chosen := map[string]bool{}
	passed := make([]int, len(t))
	top := len(t) - 1
	for i, b := range t {
		needed := least
		switch {
		case i == top:
			needed = 1
		case b.parent == top:
			needed = 1 + least/favour
		case t[b.parent].children >= crowd:
			needed = max(least, t[b.parent].total/crowd)
		}
		if weight := b.weight + passed[i]; weight >= needed {
			chosen[b.folder] = true
		} else {
			passed[b.parent] += weight
		}
	}
	return chosen
}

func commonFolder(items []item) string {
	common := items[0].folder
	for _, it := range items {
		for common != it.folder && !lang.Within(common, it.folder) {
			common = path.Dir(common)
		}
	}
	return common
}

// step returns the first name on the way from a folder down to another.
func step(from, to string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(to, from+"/"), "/")
	return name
}
