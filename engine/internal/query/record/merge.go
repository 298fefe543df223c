package record

// This file adds the runs of one record to those of another.

import (
	"slices"

	"ripple/index"
)

// maxRuns bounds the work of an answer, which compares the project with each.
const maxRuns = 32

// Merge adds the runs of another record, which it takes over. For each test, the later run holds.
func (r *Record) Merge(other *Record) {
	offset := len(r.files)
	r.files = append(r.files, other.files...)
	for _, run := range other.Runs {
		isKnown := func(old Run) bool { return old.Time.Equal(run.Time) && old.Language == run.Language }
		if slices.ContainsFunc(r.Runs, isKnown) {
			continue
		}
		for i := range run.files {
			run.files[i] += offset
		}
		r.inheritWatched(&run)
		r.Runs = append(r.Runs, run)
	}
	slices.SortStableFunc(r.Runs, func(a, b Run) int { return a.Time.Compare(b.Time) })
	r.markRenewed()
	r.dropRuns()
	r.dropFiles()
}

// inheritWatched lets a run of a few tests speak of the files that none of them loaded, where the same
// recorder has seen those before. If one of them used to run such a file, it may now run an installed copy.
func (r *Record) inheritWatched(run *Run) {
	isRenewed := map[index.Ref]bool{}
	for _, test := range run.Tests {
		isRenewed[test.Ref] = true
	}
	isLost := map[string]bool{}
	for _, old := range r.Runs {
		if old.Language != run.Language || old.IsReported || run.IsReported {
			continue
		}
		for _, path := range old.watched {
			isLost[path] = isLost[path] || old.ranFor(path, isRenewed)
		}
	}
	for path, lost := range isLost {
		if !lost && r.find(run, path) != nil {
			run.watched = append(run.watched, path)
		}
	}
	slices.Sort(run.watched)
	run.watched = slices.Compact(run.watched)
}

// ranFor reports whether any of some tests ran code of a file.
func (r *Run) ranFor(path string, tests map[index.Ref]bool) bool {
	if trace := r.Trace(index.Ref{Path: path}); trace != nil {
		for n := range trace.Tests() {
			if 0 <= n && n < len(r.Tests) && tests[r.Tests[n].Ref] {
				return true
			}
		}
	}
	return false
}

// markRenewed leaves each test its last run and, if that proves nothing, its last that does: what it
// was seen to run then, it may well run again.
func (r *Record) markRenewed() {
	hasProof := map[index.Ref]bool{} // of the tests in later runs
	for _, run := range slices.Backward(r.Runs) {
		for i, test := range run.Tests {
			isProven, isLater := hasProof[test.Ref]
			run.Tests[i].Renewed = test.Renewed || isProven || isLater && !test.Proven
			hasProof[test.Ref] = isProven || test.Proven
		}
	}
}

// dropRuns drops those that speak for no test, and then those that speak for the fewest.
func (r *Record) dropRuns() {
	r.Runs = slices.DeleteFunc(r.Runs, func(run Run) bool { return run.countCurrent() == 0 })
	for len(r.Runs) > maxRuns {
		least := 0
		for i := range r.Runs[:len(r.Runs)-1] {
			if r.Runs[i].countCurrent() < r.Runs[least].countCurrent() {
				least = i
			}
		}
		withdrawProofs(r.Runs[:least], &r.Runs[least])
		r.Runs = slices.Delete(r.Runs, least, least+1)
	}
}

// withdrawProofs keeps the loss of a run from making an earlier word on its tests the last.
func withdrawProofs(earlier []Run, lost *Run) {
	isLost := map[index.Ref]bool{}
	for _, test := range lost.Tests {
		isLost[test.Ref] = !test.Renewed
	}
	for _, run := range earlier {
		for i, test := range run.Tests {
			run.Tests[i].Proven = test.Proven && !isLost[test.Ref]
		}
	}
}

func (r *Run) countCurrent() (n int) {
	for _, test := range r.Tests {
		if !test.Renewed {
			n++
		}
	}
	return n
}

// dropFiles keeps each version that some run has, once, as the latest run has it.
func (r *Record) dropFiles() {
	type version struct {
		path       string
		hash       uint64
		hasSymbols bool
	}
	var kept []file
	numbers := map[version]int{}
	for _, run := range slices.Backward(r.Runs) {
		for i, n := range run.files {
			f := r.files[n]
			v := version{f.path, f.hash, f.symbols != nil}
			if _, ok := numbers[v]; !ok {
				numbers[v] = len(kept)
				kept = append(kept, f)
			}
			run.files[i] = numbers[v]
		}
	}
	r.files = kept
}
