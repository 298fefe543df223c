package outline

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
	"ripple/internal/codec"
)

// A Memo is what a file's facts offer to those of other files, and what they
// depend on. It is stored in index.File.Memo.
type Memo struct {
	Basis   uint64 // a hash of all else that the facts depend on
	Symbols []SymbolMemo

	Bindings     []syntax.Binding
	Offers       []syntax.Offer
	Imported     []string
	Star, Global bool

	// These are whole only once the file's uses are resolved.
	Mentions  Keys     // of everything that the facts depend on
	Modules   []string // the files that it names as modules
	Others    []int    // the mentions of declared words that are shown to mean no symbol, by their indexes
	TokenHash uint64   // of all but its comments and layout; zero if its uses cannot be moved
	Anchors   []Anchor // of each use
}

// A SymbolMemo is the part of a memo for one symbol.
type SymbolMemo struct {
	Traits syntax.Traits
	Result int

	Surface, Body Part
}

// A Part is some of a symbol's code; see syntax.Detail.
type Part struct {
	Hash  uint64
	Needs Keys // what it mentions
}

// An Anchor is the place of a use: so many bytes into one of the file's tokens, not counting comments.
type Anchor struct{ Token, Offset int }

// A Key stands for a word, a symbol or some other thing that facts depend on. If
// two collide, a file is analysed needlessly.
type Key uint32

// Keys is a sorted set.
type Keys []Key

// WordKey stands for whatever is spelled so.
func WordKey(word string) Key { return Key(xxhash.Sum64String(word)) }

// RefKey stands for a symbol's surface.
func RefKey(ref index.Ref) Key {
	return Key(checksum.String(checksum.String(1, ref.Path), ref.Name))
}

// MembersKey stands for the names of a type's members or, of a file, its offers.
func MembersKey(ref index.Ref) Key { return Key(checksum.Mix(2, uint64(RefKey(ref)))) }

// ResultKey stands for what a function's body says that it returns.
func ResultKey(ref index.Ref) Key { return Key(checksum.Mix(3, uint64(RefKey(ref)))) }

// Has reports whether the set holds a key.
func (ks Keys) Has(k Key) bool {
	_, ok := slices.BinarySearch(ks, k)
	return ok
}

func sortedKeys(ks []Key) Keys {
	slices.Sort(ks)
	return slices.Clone(slices.Compact(ks))
}

// NewMemo returns as much of a memo as can be known without asking.
func NewMemo(d *syntax.Document, basis uint64) *Memo {
	m := &Memo{Basis: basis, Bindings: d.Bindings, Offers: d.Offers, Star: d.Star, Global: d.Global}
	m.Imported = slices.Compact(slices.Sorted(slices.Values(d.Imported)))
	for _, detail := range d.Details {
		m.Symbols = append(m.Symbols, SymbolMemo{
			Traits: detail.Traits, Result: detail.Result,
			Surface: Part{Hash: d.Hash(checksum.String(0, detail.Comment), detail.Surface...)},
			Body:    Part{Hash: d.Hash(0, detail.Body...)},
		})
	}
	return m
}

// A Dependency says that the code at an offset depends on something.
type Dependency struct {
	Offset int
	Key    Key
}

// Complete adds what a file's resolved facts depend on.
func (m *Memo) Complete(d *syntax.Document, dependencies []Dependency) {
	for _, mention := range d.Mentions {
		dependencies = append(dependencies, Dependency{mention.Offset, WordKey(mention.Name)})
		for _, method := range mention.Implied.Methods {
			dependencies = append(dependencies, Dependency{mention.Offset, WordKey(method)})
		}
	}
	slices.SortFunc(dependencies, func(a, b Dependency) int { return a.Offset - b.Offset })

	var all []Key
	for _, t := range d.Tokens {
		if t.Kind == lexer.Name {
			all = append(all, WordKey(t.Text(d.Text.Content)))
		}
	}
	for _, binding := range d.Bindings {
		all = append(all, WordKey(binding.Original))
	}
	for _, dependency := range dependencies {
		all = append(all, dependency.Key)
	}
	m.Mentions = sortedKeys(all)

	for i, detail := range d.Details {
		surface := keysIn(dependencies, detail.Surface)
		body := keysIn(dependencies, detail.Body)
		if parent, _ := syntax.Split(d.File.Symbols[i].Name); parent != "" {
			class := RefKey(index.Ref{Path: d.File.Path, Name: parent})
			if detail.Traits&syntax.Inferred != 0 {
				surface = append(surface, class)
			}
			if len(detail.Body) > 0 {
				body = append(body, class)
			}
		}
		m.Symbols[i].Surface.Needs = sortedKeys(surface)
		m.Symbols[i].Body.Needs = sortedKeys(body)
	}
}

// keysIn returns the keys of those sorted dependencies that are in some spans.
func keysIn(sorted []Dependency, spans []syntax.Span) (found []Key) {
	for _, span := range spans {
		n, _ := slices.BinarySearchFunc(sorted, span.Start, func(d Dependency, at int) int { return d.Offset - at })
		for ; n < len(sorted) && sorted[n].Offset < span.End; n++ {
			found = append(found, sorted[n].Key)
		}
	}
	return found
}

// Encode returns the memo's stored form.
func (m *Memo) Encode() []byte { return codec.Encode(m, codeMemo) }

// DecodeMemo returns a file's memo, or nil if it has none for this basis.
func DecodeMemo(file *index.File, basis uint64) *Memo {
	m := codec.Decode(file.Memo, codeMemo)
	if m == nil || m.Basis != basis || len(m.Symbols) != len(file.Symbols) {
		return nil
	}
	return m
}

// OthersIn returns the [Memo.Others] of a file, whatever its basis.
func OthersIn(file *index.File) []int {
	if m := codec.Decode(file.Memo, codeMemo); m != nil {
		return m.Others
	}
	return nil
}

func codeMemo(c *codec.Codec, m *Memo) {
	codec.Number(c, &m.Basis)
	codec.List(c, &m.Symbols, func(c *codec.Codec, s *SymbolMemo) {
		codec.Number(c, &s.Traits)
		codec.Number(c, &s.Result)
		for _, p := range []*Part{&s.Surface, &s.Body} {
			codec.Number(c, &p.Hash)
			codec.List(c, &p.Needs, codec.Number)
		}
	})
	codec.List(c, &m.Bindings, func(c *codec.Codec, b *syntax.Binding) {
		codec.String(c, &b.Name)
		codec.String(c, &b.Original)
		codec.Number(c, &b.Source)
		codec.Number(c, &b.Access)
	})
	codec.List(c, &m.Offers, func(c *codec.Codec, o *syntax.Offer) {
		codec.String(c, &o.Name)
		codec.Number(c, &o.Symbol)
		codec.Bool(c, &o.Auto)
	})
	codec.List(c, &m.Imported, codec.String)
	codec.Bool(c, &m.Star)
	codec.Bool(c, &m.Global)
	codec.List(c, &m.Mentions, codec.Number)
	codec.List(c, &m.Modules, codec.String)
	codec.List(c, &m.Others, codec.Number)
	codec.Number(c, &m.TokenHash)
	codec.List(c, &m.Anchors, func(c *codec.Codec, a *Anchor) {
		codec.Number(c, &a.Token)
		codec.Number(c, &a.Offset)
	})
}
