package index

// This file links again after an edit, at a cost that follows the edit but for copying flat tables.

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
)

// Relink returns what [Link] does. It is far quicker if the files are the graph's own, in order,
// but for a few whose declarations and bases are as they were. The graph may be nil.
func (g *Graph) Relink(files []*File) *Graph {
	if g != nil && uint64(len(files)) == g.totals.Files && g.Err() == nil {
		if p := newPatch(g); p.take(files) && p.splice() {
			return p.Graph
		}
	}
	return Link(files)
}

// A patch is a new graph that starts as a copy of an old one.
type patch struct {
	*Graph
	old *Graph

	newUses map[ID][]Edge    // of each symbol in the files that differ
	words   map[uint32]int32 // how each of wordCounts changes
	names   map[string]map[string]ID
}

func newPatch(old *Graph) *patch {
	g := &Graph{
		tables:    old.tables,
		facts:     make([]atomic.Pointer[File], len(old.facts)),
		store:     old.store,
		rewritten: maps.Clone(old.rewritten),
	}
	g.files = slices.Clone(old.files)
	if g.rewritten == nil {
		g.rewritten = map[int]bool{}
	}
	return &patch{
		Graph:   g,
		old:     old,
		newUses: map[ID][]Edge{},
		words:   map[uint32]int32{},
		names:   map[string]map[string]ID{},
	}
}

// take reads the files that differ, and reports whether a patch can hold them.
func (p *patch) take(files []*File) bool {
	const maxChanged = 64
	var texts strings.Builder
	intern := func(s string) text {
		texts.WriteString(s)
		return text{uint32(len(p.strings) + texts.Len() - len(s)), uint32(len(s))}
	}
	changed := 0
	for i, file := range files {
		row := &p.files[i]
		old := p.old.facts[i].Load()
		p.facts[i].Store(file)
		if file == old {
			continue
		}
		changed++
		if changed > maxChanged || old == nil || !linksAlike(old, file) || !p.takeUses(row.first, old, file) {
			return false
		}
		p.countWords(old, -1)
		p.countWords(file, 1)
		row.hash, row.pending = file.Hash, file.Pending
		row.loose, row.gaps = intern(file.Loose), intern(packGaps(file.Gaps))
		p.rewritten[i] = true
	}
	p.strings += texts.String()
	return true
}

// linksAlike reports whether two states of a file have the same part in every edge that is derived.
func linksAlike(a, b *File) bool {
	structure := func(f *File) (uses []Use) {
		for _, use := range f.Uses {
			if use.Kind&(Extend|Override) != 0 || use.To.Space == Linkage {
				uses = append(uses, Use{From: use.From, To: use.To, Kind: use.Kind})
			}
		}
		return uses
	}
	return a.Path == b.Path && a.Language == b.Language &&
		reflect.DeepEqual(a.Shapes, b.Shapes) && slices.Equal(structure(a), structure(b)) &&
		slices.EqualFunc(a.Symbols, b.Symbols, func(a, b Symbol) bool {
			return a.Name == b.Name && a.Kind == b.Kind && a.Flags == b.Flags && slices.Equal(a.Slots, b.Slots)
		})
}

// takeUses notes a file's new edges. It reports false if one end is declared apart from its
// definition, or is an outside name that had no symbol.
func (p *patch) takeUses(first ID, old, file *File) bool {
	for i := range file.Symbols {
		id := first + ID(i)
		p.newUses[id] = nil
		for _, edge := range p.old.Uses(id) {
			if edge.Kinds&Override != 0 {
				p.newUses[id] = append(p.newUses[id], Edge{edge.Other, Override, 0})
			}
		}
	}
	isSplit := map[ID]bool{}
	for _, f := range []*File{old, file} {
		for i := range f.Uses {
			use := &f.Uses[i]
			to, ok := p.find(use.To)
			if !ok && use.To.IsOutside() {
				return false
			} else if !ok {
				continue
			}
			if _, known := isSplit[to]; !known {
				isSplit[to] = p.old.Declarations(to) != nil || p.old.Definitions(to) != nil
			}
			if isSplit[to] {
				return false
			} else if from := first + ID(use.From); f == file {
				p.newUses[from] = append(p.newUses[from], Edge{to, use.Kind, use.Kind.places()})
			}
		}
	}
	return true
}

func (p *patch) find(ref Ref) (ID, bool) {
	if ref.IsOutside() {
		return p.old.Lookup(ref)
	}
	names, known := p.names[ref.Path]
	if !known {
		names = map[string]ID{}
		if file, ok := p.old.Lookup(Ref{Path: ref.Path}); ok {
			for id := range p.old.Siblings(file) {
				names[p.old.Ref(id).Name] = id
			}
		}
		p.names[ref.Path] = names
	}
	id, ok := names[ref.Name]
	return id, ok
}

func (p *patch) countWords(file *File, sign int32) {
	for _, symbol := range file.Symbols[1:] {
		for _, term := range symbol.Terms {
			p.totals.Words += uint64(int64(sign) * int64(term.Count()))
			p.words[term.Word()&uint32(len(p.wordCounts)-1)] += sign
		}
	}
}

// splice makes the new tables. It reports false if an outside name has lost its last user, or a count is not known.
func (p *patch) splice() bool {
	p.wordCounts = slices.Clone(p.wordCounts)
	for slot, change := range p.words {
		if p.wordCounts[slot] == math.MaxUint16 && change < 0 {
			return false
		}
		p.wordCounts[slot] = uint16(min(int32(p.wordCounts[slot])+change, math.MaxUint16))
	}
	users := map[ID][]Edge{}
	for from, edges := range p.newUses {
		p.newUses[from] = merge(edges[:0], edges)
		for _, edge := range slices.Concat(p.old.Uses(from), p.newUses[from]) {
			if _, known := users[edge.Other]; !known {
				users[edge.Other] = slices.DeleteFunc(slices.Clone(p.old.Users(edge.Other)), func(user Edge) bool {
					_, isReplaced := p.newUses[user.Other]
					return isReplaced
				})
			}
		}
		for _, edge := range p.newUses[from] {
			users[edge.Other] = append(users[edge.Other], Edge{from, edge.Kinds, edge.Count})
		}
	}
	for id, edges := range users {
		slices.SortFunc(edges, func(a, b Edge) int { return cmp.Compare(a.Other, b.Other) })
		if len(edges) == 0 && p.Kind(id) == KindOutside {
			return false
		}
	}
	p.useStarts, p.uses = replace(p.useStarts, p.uses, p.newUses)
	p.userStarts, p.users = replace(p.userStarts, p.users, users)
	return true
}

// replace returns a table of edges in which some symbols have others.
func replace(starts []uint32, edges []Edge, others map[ID][]Edge) ([]uint32, []Edge) {
	size := len(edges)
	for id, own := range others {
		size += len(own) - int(starts[id+1]-starts[id])
	}
	newStarts := make([]uint32, len(starts))
	newEdges := make([]Edge, 0, size)
	next := ID(0)
	copyUpTo := func(end ID) {
		shift := uint32(len(newEdges)) - starts[next]
		for id := next; id <= end; id++ {
			newStarts[id] = starts[id] + shift
		}
		newEdges = append(newEdges, edges[starts[next]:starts[end]]...)
	}
	for _, id := range slices.Sorted(maps.Keys(others)) {
		copyUpTo(id)
		newEdges = append(newEdges, others[id]...)
		next = id + 1
	}
	copyUpTo(ID(len(starts) - 1))
	return newStarts, newEdges
}
