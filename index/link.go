package index

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"path"
	"slices"
	"strings"
	"sync/atomic"
)

// Link joins files into a graph. Equal facts give an equal graph, in whatever
// order they come. A use of a symbol that no file declares makes no edge.
func Link(files []*File) *Graph {
	l := linker{
		Graph: &Graph{facts: make([]atomic.Pointer[File], len(files))},
		input: slices.SortedFunc(slices.Values(files), func(a, b *File) int { return strings.Compare(a.Path, b.Path) }),
		ids:   make(map[Ref]map[string]ID, len(files)),
	}
	uses := 0
	for i, file := range l.input {
		l.facts[i].Store(file)
		l.addFile(Project, file)
		uses += len(file.Uses)
	}
	l.arcs = make([]arc, 0, uses+uses/8) // with room for the overrides
	l.totals.Files = uint64(len(files))
	l.addOutside()
	l.strings = l.builder.String()
	l.adoptMembers()

	for i, file := range l.input {
		l.addUses(l.files[i].first, file)
	}
	l.pairDefinitions()
	l.addInheritance()
	l.addShapes()
	forward, backward := l.redirect()
	l.useStarts, l.uses = l.adjacency(forward, arc.forward)
	l.userStarts, l.users = l.adjacency(backward, arc.backward)
	l.countWords()
	return l.Graph
}

type linker struct {
	*Graph
	input   []*File
	ids     map[Ref]map[string]ID // by file or space, then by name
	builder strings.Builder
	arcs    []arc
	bases   map[ID][]ID // of each type that has any, in the order written
	linkage
}

// An arc is one use, or one derived override, before equal ones are merged.
type arc struct {
	from, to ID
	kind     UseKind
	count    uint16
}

func (a arc) forward() (ID, ID)  { return a.from, a.to }
func (a arc) backward() (ID, ID) { return a.to, a.from }

func (l *linker) intern(s string) text {
	offset := l.builder.Len()
	l.builder.WriteString(s)
	return text{uint32(offset), uint32(len(s))}
}

func (l *linker) find(ref Ref) (ID, bool) {
	id, ok := l.ids[Ref{Path: ref.Path, Space: ref.Space}][ref.Name]
	return id, ok
}

// addFile adds the rows of a file of the project, or of a whole space outside it.
func (l *linker) addFile(space Space, file *File) {
	first := ID(len(l.symbols))
	ids := make(map[string]ID, len(file.Symbols))
	for i := range file.Symbols {
		s := &file.Symbols[i]
		ids[s.Name] = first + ID(i)
		l.symbols = append(l.symbols, symbolRow{
			name: l.intern(s.Name), file: uint32(len(l.files)), parent: first, kind: s.Kind, flags: s.Flags,
		})
	}
	l.ids[Ref{Path: file.Path, Space: space}] = ids
	l.files = append(l.files, fileRow{
		space: space, path: l.intern(file.Path), language: l.intern(file.Language),
		hash: file.Hash, loose: l.intern(file.Loose), gaps: l.intern(packGaps(file.Gaps)), pending: file.Pending,
		first: first, end: ID(len(l.symbols)),
	})
}

// addOutside gives a symbol to each outside name in use.
func (l *linker) addOutside() {
	spaces := map[Space]map[string]bool{}
	for _, file := range l.input {
		for i := range file.Uses {
			if to := file.Uses[i].To; to.IsOutside() && to.Space != Linkage {
				if spaces[to.Space] == nil {
					spaces[to.Space] = map[string]bool{}
				}
				spaces[to.Space][to.Name] = true
			}
		}
	}
	for _, space := range slices.Sorted(maps.Keys(spaces)) {
		var names File
		for _, name := range slices.Sorted(maps.Keys(spaces[space])) {
			names.Symbols = append(names.Symbols, Symbol{Name: name, Kind: KindOutside})
		}
		l.addFile(space, &names)
	}
}

// adoptMembers gives each "Type.member" its type as parent. The type is in the
// same file or, where methods may be declared apart from it, in the same folder.
func (l *linker) adoptMembers() {
	types := map[Ref]ID{} // by folder
	for i, file := range l.input {
		folder := path.Dir(file.Path)
		for j := range file.Symbols {
			if s := &file.Symbols[j]; s.Kind.IsType() {
				types[Ref{Path: folder, Name: s.Name}] = l.files[i].first + ID(j)
			}
		}
	}
	for i, file := range l.input {
		folder := path.Dir(file.Path)
		for j := range file.Symbols {
			name := file.Symbols[j].Name
			dot := strings.LastIndexByte(name, '.')
			if dot <= 0 {
				continue
			}
			parent, ok := l.find(Ref{Path: file.Path, Name: name[:dot]})
			if !ok {
				parent, ok = types[Ref{Path: folder, Name: name[:dot]}]
			}
			if ok {
				l.symbols[l.files[i].first+ID(j)].parent = parent
			}
		}
	}
}

func (l *linker) addUses(first ID, file *File) {
	for i := range file.Uses {
		use := &file.Uses[i]
		from := first + ID(use.From)
		to, ok := l.find(use.To)
		if !ok {
			l.noteLinkage(from, use)
			continue
		}
		l.arcs = append(l.arcs, arc{from, to, use.Kind, use.Kind.places()})
		if use.Kind&Extend != 0 {
			if l.bases == nil {
				l.bases = map[ID][]ID{}
			}
			l.bases[from] = append(l.bases[from], to)
		}
	}
}

// places returns what a use adds to its edge's count: nothing, if it is made from afar.
func (k UseKind) places() uint16 {
	if k&(Indirect|Routed) != 0 || k&(Enclosed|Decorate) == Enclosed {
		return 0
	}
	return 1
}

// adjacency groups arcs by one of their ends, and merges those with equal ends.
func (l *linker) adjacency(lists [][]arc, ends func(arc) (ID, ID)) (starts []uint32, edges []Edge) {
	next := make([]uint32, len(l.symbols)+1)
	for _, arcs := range lists {
		for _, a := range arcs {
			near, _ := ends(a)
			next[near+1]++
		}
	}
	for i := range l.symbols {
		next[i+1] += next[i]
	}
	grouped := make([]Edge, next[len(l.symbols)])
	for _, arcs := range lists {
		for _, a := range arcs {
			near, far := ends(a)
			grouped[next[near]] = Edge{far, a.kind, a.count}
			next[near]++
		}
	}

	starts = make([]uint32, len(l.symbols)+1)
	edges = grouped[:0]
	begin := uint32(0)
	for i := range l.symbols {
		edges = merge(edges, grouped[begin:next[i]])
		begin = next[i]
		starts[i+1] = uint32(len(edges))
	}
	return starts, slices.Clone(edges)
}

// merge appends one symbol's edges, in order and with one for each other end. The two slices may overlap.
func merge(edges, own []Edge) []Edge {
	slices.SortFunc(own, func(a, b Edge) int { return cmp.Compare(a.Other, b.Other) })
	first := len(edges)
	for _, e := range own {
		if n := len(edges) - 1; n >= first && edges[n].Other == e.Other {
			edges[n].Kinds |= e.Kinds
			edges[n].Count = uint16(min(int(edges[n].Count)+int(e.Count), math.MaxUint16))
		} else {
			edges = append(edges, e)
		}
	}
	for i := first; i < len(edges); i++ {
		if edges[i].Count == 0 && edges[i].Kinds.places() == 0 {
			edges[i].Count = 1
		}
	}
	return edges
}

func (l *linker) countWords() {
	// Sparse enough that few words share a slot, and small enough to load at once.
	const slotsPerSymbol, maxBits = 16, 21
	declared := 0
	for _, file := range l.input {
		declared += len(file.Symbols)
	}
	l.wordCounts = make([]uint16, 1<<min(bits.Len(uint(max(declared, 256)*slotsPerSymbol)), maxBits))
	for _, file := range l.input {
		for i := 1; i < len(file.Symbols); i++ {
			l.totals.Symbols++
			for _, term := range file.Symbols[i].Terms {
				l.totals.Words += uint64(term.Count())
				if count := l.wordCount(term); *count < math.MaxUint16 {
					*count++
				}
			}
		}
	}
}

func (t *tables) wordCount(term Term) *uint16 {
	return &t.wordCounts[int(term.Word())&(len(t.wordCounts)-1)]
}
