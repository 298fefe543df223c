// Package keys is the side of the join that questions see. For every space alike, it says who may
// require what a symbol or a file provides, and which keys a change has lost.
//
// Source files have their keys in the graph. Other files are read here, when a question needs them.
package keys

import (
	"cmp"
	"fmt"
	"sync"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/index"
)

// A Table holds the keys of a view. It is safe for concurrent use.
type Table struct {
	view *indexed.View
	g    *index.Graph

	paths func() pathKeys
	names func() nameKeys

	mu      sync.Mutex
	readers map[index.Space][]*reader
	err     error
}

// Of returns the table of a view.
func Of(v *indexed.View) *Table {
	return indexed.Derive(v, func(v *indexed.View) *Table {
		return &Table{
			view: v, g: v.Graph, readers: map[index.Space][]*reader{},
			paths: sync.OnceValue(func() pathKeys { return newPathKeys(v.Graph) }),
			names: sync.OnceValue(func() nameKeys { return newNameKeys(v.Graph) }),
		}
	})
}

// Err returns the first failure to read a file. The question should then be asked again.
func (t *Table) Err() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.err
}

// A Place is where a file that is not source requires a key.
type Place struct {
	Path      string
	Line, Col int
}

// A need is a key as such a file spells it.
type need struct {
	Place
	name   string
	detail string // what else its space goes by
}

// A reader is one file that may require the keys of a space.
type reader struct {
	path  string
	hash  uint64
	words words.Filter
}

// Outside returns the places outside source that may require a key, which is one of some graph's.
func (t *Table) Outside(g *index.Graph, key index.Ref) (places []Place) {
	space := spaces[key.Space]
	if space.read == nil {
		return nil
	}
	word := space.word(key.Name)
	var fits func(need) bool
	for _, r := range t.readersOf(key.Space) {
		if word != "" && !r.words.MayHold(word) {
			continue
		}
		if fits == nil {
			fits = space.fits(g, key)
		}
		for _, n := range t.needsOf(r, key.Space) {
			if fits(n) {
				places = append(places, n.Place)
			}
		}
	}
	return places
}

func (t *Table) readersOf(s index.Space) []*reader {
	t.mu.Lock()
	defer t.mu.Unlock()
	readers, ok := t.readers[s]
	if ok {
		return readers
	}
	for _, e := range t.view.Snapshot.Entries {
		if !spaces[s].isIn(e.Path) {
			continue
		}
		filter := e.Words
		if id, isIndexed := t.g.Lookup(index.Ref{Path: e.Path}); isIndexed {
			filter = words.Filter(t.g.Info(id).Loose)
		}
		if filter != "" {
			readers = append(readers, &reader{path: e.Path, hash: e.Hash, words: filter})
		}
	}
	t.readers[s] = readers
	return readers
}

// A reading is one text of a file, as read for one space.
type reading struct {
	space index.Space
	path  string
	hash  uint64
}

// readings keeps their needs from one view to the next, as an edit leaves nearly all as they were.
var readings = struct {
	sync.Mutex
	needs map[reading][]need
}{needs: map[reading][]need{}}

func (t *Table) needsOf(r *reader, s index.Space) []need {
	const maxReadings = 20_000
	key := reading{s, r.path, r.hash}
	readings.Lock()
	needs, isRead := readings.needs[key]
	readings.Unlock()
	if isRead {
		return needs
	}
	text, ok := t.read(r.path, r.hash)
	if !ok {
		return nil
	}
	spaces[s].read(r.path, text.Content, func(offset int, name, detail string) {
		line, col := text.Position(offset)
		needs = append(needs, need{Place{r.path, line, col}, name, detail})
	})
	readings.Lock()
	defer readings.Unlock()
	if len(readings.needs) >= maxReadings {
		clear(readings.needs)
	}
	readings.needs[key] = needs
	return needs
}

// read returns a file's text, if that is as the view saw it.
func (t *Table) read(path string, hash uint64) (*source.Text, bool) {
	text, err := t.view.Snapshot.Read(path)
	if err != nil || text.Hash != hash {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.err = cmp.Or(t.err, fmt.Errorf("%s %w", path, indexed.ErrMoved))
		return nil, false
	}
	return text, true
}

// Lost returns the keys that one graph provides and another does not, by any spelling.
func Lost(from, to *index.Graph) (lost []index.ID) {
	for _, s := range named {
		shape := spaces[s].shape
		if shape == nil {
			continue
		}
		var kept map[string]bool
		for id := range from.Space(s) {
			if _, ok := to.Lookup(from.Ref(id)); ok {
				continue
			}
			if kept == nil {
				kept = map[string]bool{}
				for other := range to.Space(s) {
					kept[shape(to.Ref(other).Name)] = true
				}
			}
			if !kept[shape(from.Ref(id).Name)] {
				lost = append(lost, id)
			}
		}
	}
	return lost
}

// Unmatched returns the symbols with a requirement in a space that the join could not match.
func Unmatched(g *index.Graph, s index.Space) (users []index.ID) {
	if key, ok := g.Lookup(s.Unmatched()); ok {
		return Requirers(g, key)
	}
	return nil
}

// Requirers returns the symbols that only may require a key.
func Requirers(g *index.Graph, key index.ID) (users []index.ID) {
	for _, edge := range g.Users(key) {
		if edge.Kinds&(index.MayRequire|index.Indirect) == index.MayRequire {
			users = append(users, edge.Other)
		}
	}
	return users
}

// Provided returns the keys of a space that a symbol's facts provide.
func Provided(g *index.Graph, id index.ID, s index.Space) (keys []index.ID) {
	for _, edge := range g.Uses(id) {
		if edge.Kinds&index.Provide != 0 && g.SpaceOf(edge.Other) == s {
			keys = append(keys, edge.Other)
		}
	}
	return keys
}
