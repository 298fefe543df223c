package words

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A Filter is a Bloom filter of words. It holds every word that it was given, and about one
// in 200 of the others. The empty filter holds none.
type Filter string

const (
	blockSize     = 8 // bytes; all of a word's bits are in one block
	wordsPerBlock = 4
)

// NewFilter returns the filter of some words.
func NewFilter(words iter.Seq2[int, string]) Filter {
	var hashes []uint64
	var recent [1024]uint64 // spares the sort most of the repeats
	for _, word := range words {
		hash := xxhash.Sum64String(word)
		if slot := &recent[hash%uint64(len(recent))]; *slot != hash {
			*slot = hash
			hashes = append(hashes, hash)
		}
	}
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	data := make([]byte, (len(hashes)+wordsPerBlock-1)/wordsPerBlock*blockSize)
	for _, hash := range hashes {
		at, bits := place(hash, len(data))
		binary.LittleEndian.PutUint64(data[at:], binary.LittleEndian.Uint64(data[at:])|bits)
	}
	return Filter(data)
}

// place returns the offset of a word's block, and its bits there.
func place(hash uint64, size int) (offset int, bits uint64) {
	for shift := 0; shift < 30; shift += 6 {
		bits |= 1 << (hash >> shift & 63)
	}
	return int(hash>>32%uint64(size/blockSize)) * blockSize, bits
}

// MayHold reports whether the filter may have been given a word.
func (f Filter) MayHold(word string) bool { return f.mayHold(xxhash.Sum64String(word)) }

// A Query is some words, made ready to be looked for in many filters. The zero value has none.
type Query struct{ hashes []uint64 }

// Add adds a word.
func (q *Query) Add(word string) { q.hashes = append(q.hashes, xxhash.Sum64String(word)) }

// MayBeIn reports whether a filter may have been given any of the words.
func (q *Query) MayBeIn(f Filter) bool { return slices.ContainsFunc(q.hashes, f.mayHold) }

func (f Filter) mayHold(hash uint64) bool {
	if f == "" {
		return false
	}
	at, bits := place(hash, len(f))
	return binary.LittleEndian.Uint64([]byte(f[at:at+blockSize]))&bits == bits
}

// MayHoldAny is like [Filter.MayHold], for any of a set.
func (f Filter) MayHoldAny(s Set) bool {
	if f == "" {
		return false
	}
	for word := range s {
		if f.MayHold(word) {
			return true
		}
	}
	return false
}
