package index

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"sync/atomic"
)

// An ID numbers a symbol within one [Graph]. IDs follow the order of paths, and
// within a file the order of the source, so they make a stable tie-break.
type ID uint32

// An Optional is an ID or none, which is its zero value. It cannot be used as an ID unchecked.
type Optional struct{ successor ID }

// Some returns the Optional that holds an ID.
func Some(id ID) Optional { return Optional{id + 1} }

// Get returns the ID, if there is one.
func (o Optional) Get() (ID, bool) {
	if o.successor == 0 {
		return 0, false
	}
	return o.successor - 1, true
}

// IsNone reports whether there is no ID.
func (o Optional) IsNone() bool { return o.successor == 0 }

// An Edge sums up the uses between two symbols, as seen from one of them.
type Edge struct {
	Other ID
	Kinds UseKind
	Count uint16 // of places, up to its type's limit; zero for a derived override
}

// A Graph is the linked facts of a whole project. It is immutable, and safe for
// concurrent use.
//
// Its tables are flat, so that loading one is a single read. The detail that few
// queries need stays with each file's facts, which are read on demand.
type Graph struct {
	tables
	facts []atomic.Pointer[File] // by row of files; nil until read
	store *store                 // nil unless it was loaded, or relinked from one that was

	rewritten map[int]bool // the rows of files whose facts are not those in the store
}

type tables struct {
	strings string
	files   []fileRow   // the project's files by path, then the outside spaces
	symbols []symbolRow // by ID

	// The edges of symbol i are edges[starts[i]:starts[i+1]], ordered by ID.
	useStarts, userStarts []uint32
	uses, users           []Edge

	// wordCounts holds how many symbols have each word, by the word's low bits.
	wordCounts []uint16
	totals     totals
}

type totals struct {
	Files   uint64 // the rows of files that are not outside spaces
	Symbols uint64 // those with a text
	Words   uint64 // in those texts
}

type text struct{ offset, length uint32 } // a part of tables.strings

type fileRow struct {
	hash                 uint64
	path, language, gaps text
	loose                text
	first, end           ID
	pending              bool
	space                Space
	_                    [6]byte
}

type symbolRow struct {
	name   text
	file   uint32
	parent ID
	flags  Flags
	kind   Kind
	_      uint8
}

func (t *tables) text(s text) string { return t.strings[s.offset : s.offset+s.length] }

// Len returns the number of IDs, which run from zero.
func (g *Graph) Len() int { return len(g.symbols) }

// Ref returns the path and name of a symbol.
func (g *Graph) Ref(id ID) Ref {
	row := &g.symbols[id]
	file := &g.files[row.file]
	return Ref{Path: g.text(file.path), Name: g.text(row.name), Space: file.space}
}

// Kind returns what a symbol is.
func (g *Graph) Kind(id ID) Kind { return g.symbols[id].kind }

// Is reports whether a symbol has any of the flags.
func (g *Graph) Is(id ID, flags Flags) bool { return g.symbols[id].flags&flags != 0 }

// Parent returns the type that a symbol is a member of, or else its file.
func (g *Graph) Parent(id ID) ID { return g.symbols[id].parent }

// FileOf returns the symbol that stands for a symbol's file.
func (g *Graph) FileOf(id ID) ID { return g.files[g.symbols[id].file].first }

// Siblings yields the symbols of a symbol's file, from the file's own.
func (g *Graph) Siblings(id ID) iter.Seq[ID] {
	row := &g.files[g.symbols[id].file]
	return ids(row.first, row.end)
}

// Uses returns the edges to the symbols that a symbol uses, extends or overrides.
func (g *Graph) Uses(id ID) []Edge { return g.uses[g.useStarts[id]:g.useStarts[id+1]] }

// Users returns the edges to the symbols that use, extend or override a symbol.
func (g *Graph) Users(id ID) []Edge { return g.users[g.userStarts[id]:g.userStarts[id+1]] }

// Lookup finds a symbol.
func (g *Graph) Lookup(ref Ref) (ID, bool) {
	if ref.IsOutside() {
		first, end := g.spaceRange(ref.Space)
		i, ok := sort.Find(int(end-first), func(i int) int {
			return strings.Compare(ref.Name, g.text(g.symbols[first+ID(i)].name))
		})
		return first + ID(i), ok
	}
	rows := g.files[:g.totals.Files]
	i, ok := sort.Find(len(rows), func(i int) int { return strings.Compare(ref.Path, g.text(rows[i].path)) })
	if !ok {
		return 0, false
	}
	for id := rows[i].first; id < rows[i].end; id++ {
		if g.text(g.symbols[id].name) == ref.Name {
			return id, true
		}
	}
	return 0, false
}

// A FileInfo is what is known of a file without reading its facts.
type FileInfo struct {
	ID             ID
	Path, Language string
	Hash           uint64
	Gaps           []Gap
	Pending        bool
	Loose          string
}

// Files yields the project's files, by path.
func (g *Graph) Files() iter.Seq[FileInfo] {
	return func(yield func(FileInfo) bool) {
		for i := range g.files[:g.totals.Files] {
			if !yield(g.Info(g.files[i].first)) {
				return
			}
		}
	}
}

// Info describes a symbol's file.
func (g *Graph) Info(id ID) FileInfo {
	row := &g.files[g.symbols[id].file]
	return FileInfo{
		ID: row.first, Path: g.text(row.path), Language: g.text(row.language), Hash: row.hash,
		Gaps: unpackGaps(g.text(row.gaps)), Pending: row.pending, Loose: g.text(row.loose),
	}
}

// Facts returns the facts of the file of a symbol that the project declares.
// If they cannot be read, it returns blank ones, and [Graph.Err] reports that.
func (g *Graph) Facts(id ID) *File {
	i := g.symbols[id].file
	if file := g.facts[i].Load(); file != nil {
		return file
	}
	row := &g.files[i]
	file := g.store.read(int(i))
	if file == nil || len(file.Symbols) != int(row.end-row.first) {
		g.store.damaged.Store(true)
		file = &File{Path: g.text(row.path), Pending: true, Symbols: make([]Symbol, row.end-row.first)}
		for i := range file.Symbols {
			file.Symbols[i].Decls = []Decl{{}}
		}
	}
	g.facts[i].CompareAndSwap(nil, file)
	return g.facts[i].Load()
}

// Symbol returns the detail of a symbol that the project declares.
func (g *Graph) Symbol(id ID) *Symbol { return &g.Facts(id).Symbols[id-g.FileOf(id)] }

// Places yields the uses that a symbol makes, in source order.
func (g *Graph) Places(id ID) iter.Seq[Use] {
	return func(yield func(Use) bool) {
		uses := g.Facts(id).Uses
		from := int(id - g.FileOf(id))
		if from > 0 { // skip to its lines, for a file may be very long
			decls := g.Symbol(id).Decls
			first, last := decls[0].StartLine, decls[0].EndLine
			for _, decl := range decls[1:] {
				first = min(first, decl.StartLine)
				last = max(last, decl.EndLine)
			}
			uses = uses[sort.Search(len(uses), func(i int) bool { return uses[i].Line >= first }):]
			uses = uses[:sort.Search(len(uses), func(i int) bool { return uses[i].Line > last })]
		}
		for _, use := range uses {
			if use.From == from && !yield(use) {
				return
			}
		}
	}
}

// Space yields the names in use in one of the spaces outside the project, in order.
func (g *Graph) Space(space Space) iter.Seq[ID] { return ids(g.spaceRange(space)) }

// SpaceOf returns the space of a symbol.
func (g *Graph) SpaceOf(id ID) Space { return g.files[g.symbols[id].file].space }

func (g *Graph) spaceRange(space Space) (first, end ID) {
	for _, row := range g.files[g.totals.Files:] {
		if row.space == space {
			return row.first, row.end
		}
	}
	return 0, 0
}

func ids(first, end ID) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for id := first; id < end; id++ {
			if !yield(id) {
				return
			}
		}
	}
}

// OverridesForeign reports whether a method implements or overrides one that is declared outside the project.
func (g *Graph) OverridesForeign(id ID) bool {
	return slices.ContainsFunc(g.Uses(id), func(edge Edge) bool {
		return edge.Kinds&Override != 0 && g.SpaceOf(edge.Other) == Foreign
	})
}
