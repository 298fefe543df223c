// Package record keeps what tests ran when they were last recorded, and says how the code has moved on since.
//
// A record names symbols and hashes of their code, and no lines. It is made from the files alone, so it
// needs no index, and it means the same in any checkout of the project.
package record

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"time"

	"ripple/index"
)

// A Record is the runs that still have the latest word on some test.
type Record struct {
	Runs []Run // the oldest first

	files []file // each version that some run has, once
}

// A Run is one recorded run of some tests of one language.
type Run struct {
	Time       time.Time
	Language   string
	Tests      []Test
	IsReported bool // another tool recorded it

	traces     []Trace     // in the order of their symbols
	files      []int       // the project as it was, in the order of paths, as indexes of the record's
	watched    []string    // in order: the source files whose functions it would have seen being entered
	unmeasured []index.Ref // in order: their functions of which that is not so
}

// A Test is one test of a run.
type Test struct {
	index.Ref
	Proven   bool // it passed whole, and all that it ran was seen
	Isolated bool // it shared no modules with others
	Renewed  bool // a later run speaks for it
}

// A Trace says for whom a symbol ran. That of a file is for any of its code.
type Trace struct {
	index.Ref
	Loading []string // the files whose top-level code it ran for
	ForAll  bool     // it ran outside all tests and files

	tests []byte // the steps from one index of the run's tests to the next, as varints
}

// A file is one version of a file.
type file struct {
	path    string
	hash    uint64
	stamp   uint64   // of a file that snapshots do not hash, to spare reading it
	symbols []symbol // the file's own first; nil unless it is source of a recorded language
}

type symbol struct {
	name          string
	heading, code uint64
	isCallable    bool
	caching       Caching
}

// A Caching is a [lang.Caching] in a form that holds while a symbol moves.
type Caching struct {
	IsWrapped bool
	IsGeneric bool
	IsSetUp   bool
	Fills     []int // the lines that make a cached value, counted from the one with the symbol's name
}

// Tests yields the indexes of the tests that ran the symbol, themselves or in set-up that they share.
func (t *Trace) Tests() iter.Seq[int] {
	return func(yield func(int) bool) {
		n := 0
		for steps := t.tests; len(steps) > 0; {
			step, size := binary.Uvarint(steps)
			n += int(step)
			if size <= 0 || !yield(n) {
				return
			}
			steps = steps[size:]
		}
	}
}

// Trace returns that of a symbol, or nil if it did not run.
func (r *Run) Trace(ref index.Ref) *Trace {
	i, ok := slices.BinarySearchFunc(r.traces, ref, func(t Trace, ref index.Ref) int { return t.Compare(ref) })
	if !ok {
		return nil
	}
	return &r.traces[i]
}

// Along returns a function that reports whether a symbol ran for any of the same tests or files as a trace's.
func (r *Run) Along(trace *Trace) func(index.Ref) bool {
	has := make([]bool, len(r.Tests))
	for n := range trace.Tests() {
		if 0 <= n && n < len(has) {
			has[n] = true
		}
	}
	isLoading := func(file string) bool { return slices.Contains(trace.Loading, file) }
	return func(ref index.Ref) bool {
		other := r.Trace(ref)
		if other == nil {
			return false
		}
		for n := range other.Tests() {
			if 0 <= n && n < len(has) && has[n] {
				return true
			}
		}
		return slices.ContainsFunc(other.Loading, isLoading)
	}
}

// find returns a file as it was in a run, or nil.
func (r *Record) find(run *Run, path string) *file {
	i, ok := slices.BinarySearchFunc(run.files, path, func(n int, path string) int {
		return strings.Compare(r.files[n].path, path)
	})
	if !ok {
		return nil
	}
	return &r.files[run.files[i]]
}

// symbol returns one as it was in a run. If it was not there, it is no function and no cache.
func (r *Record) symbol(run *Run, ref index.Ref) symbol {
	if f := r.find(run, ref.Path); f != nil {
		if i := slices.IndexFunc(f.symbols, func(s symbol) bool { return s.name == ref.Name }); i >= 0 {
			return f.symbols[i]
		}
	}
	return symbol{}
}

// Watched reports whether a symbol was a function in a run, which would have seen it being entered.
func (r *Record) Watched(run *Run, ref index.Ref) bool {
	if _, isWatched := slices.BinarySearch(run.watched, ref.Path); !isWatched {
		return false
	}
	_, isUnmeasured := slices.BinarySearchFunc(run.unmeasured, ref, index.Ref.Compare)
	return r.symbol(run, ref).isCallable && !isUnmeasured
}

// Caching says whether a symbol kept results for later callers, as it was in a run.
func (r *Record) Caching(run *Run, ref index.Ref) Caching {
	return r.symbol(run, ref).caching
}

// Count returns how many tests the record knows, and how many of those it may drop.
func (r *Record) Count() (all, proven int) {
	isProven := map[index.Ref]bool{}
	for _, run := range r.Runs {
		for _, test := range run.Tests {
			if !test.Renewed {
				isProven[test.Ref] = test.Proven
			}
		}
	}
	for _, ok := range isProven {
		if ok {
			proven++
		}
	}
	return len(isProven), proven
}
