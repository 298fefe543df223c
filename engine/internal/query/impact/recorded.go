package impact

// This file revises the tests that the graph has found, by a record of what each ran. A test is dropped
// only if it passed in a run that watched all of the change, did not run any of it, and would do the same today.

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/record"
	"ripple/index"
)

// A Revision says what a record has done to a list of tests.
type Revision struct {
	Dropped, Added int
	Stale          int       // those that were kept because their code has changed since they were recorded
	Oldest         time.Time // of the runs that dropped or added any, or else the latest run
}

// A verdict is what all the runs of a record say of one test.
type verdict struct {
	finding
	time time.Time // of its latest run; zero if it has none

	isUnproven bool
	isStale    bool
	byGraph    bool // a part of the change that its run could not see may reach it
}

// goesByGraph reports whether the runs can say nothing of the test.
func (v verdict) goesByGraph() bool { return v.time.IsZero() || v.isUnproven || v.byGraph }

// A reviser applies a record to one list.
type reviser struct {
	*Tests
	view     *indexed.View
	gaps     coverage.Reach
	record   *record.Record
	numbers  map[index.Ref]int // of the suite's tests
	verdicts []verdict
	byGraph  map[string][]Test // by the changed symbols that were left to the graph
}

// Revise drops the tests that a record shows cannot run the change, and adds those that it shows can.
func (t *Tests) Revise(v *indexed.View, gaps coverage.Reach, rec *record.Record, drifts []record.Drift) Revision {
	r := &reviser{
		Tests: t, view: v, gaps: gaps, record: rec, numbers: make(map[index.Ref]int, len(t.Tests)),
		verdicts: make([]verdict, len(t.Tests)), byGraph: map[string][]Test{},
	}
	for n, test := range t.Tests {
		if !test.Example {
			r.numbers[test.Ref] = n
		}
	}
	for i := range rec.Runs {
		r.hear(r.newRun(&rec.Runs[i]), drifts[i])
	}
	return r.relist()
}

func (r *reviser) newRun(run *record.Run) *recordedRun {
	recorded := &recordedRun{Run: run, record: r.record, numbers: make(map[int]int, len(run.Tests))}
	for i, test := range run.Tests {
		if n, exists := r.numbers[test.Ref]; exists && !test.Renewed {
			recorded.numbers[i] = n
		}
		recorded.shares = recorded.shares || !test.Isolated
	}
	return recorded
}

// hear adds what one run says of its tests.
func (r *reviser) hear(run *recordedRun, drift record.Drift) {
	if len(run.numbers) == 0 {
		return
	}
	changed, unseen := r.replayChange(run)
	drifted := r.replayDrift(run, drift)
	detours := r.replayDetours(run, drift)
	isByGraph := make([]bool, len(r.verdicts))
	for _, test := range r.testsByGraph(unseen) {
		isByGraph[test.Number] = true
	}
	for i, n := range run.numbers {
		v := &r.verdicts[n]
		if changed.found[n].tie > v.tie {
			v.finding = changed.found[n]
		}
		if r.isMissed(n) && detours.found[n].tie > v.tie {
			v.finding = detours.found[n]
		}
		v.time = run.Time
		v.isUnproven = v.isUnproven || !run.Tests[i].Proven
		v.isStale = v.isStale || drifted.found[n].tie != untied
		v.byGraph = v.byGraph || isByGraph[n]
	}
}

// isMissed reports whether the graph has no way to a test at all, as opposed to one that the test cannot go.
func (r *reviser) isMissed(test int) bool { return r.likely[r.g.Len()+test].depth == 0 }

// replayChange ties a run's tests to the change, and returns the changed symbols that it must leave to the graph.
func (r *reviser) replayChange(run *recordedRun) (p *replay, unseen []int) {
	p = newReplay(r.linker, run)
	for i, seed := range r.result.Change.Symbols {
		p.origin = seed.Ref
		id, exists := seed.ID.Get()
		p.addRunners(seed.Ref, byRunning)
		switch {
		case exists && r.isSeen(run, seed, id):
		case exists && r.isNewFunction(run, seed, id):
			p.addUnseen(id)
			p.addGapUsers(r.gaps.Files)
		case exists:
			p.addUnseen(id)
			unseen = append(unseen, i)
		default:
			unseen = append(unseen, i)
		}
	}
	return p, unseen
}

// isSeen reports whether a change can matter only to a test that runs the symbol, and a run would have seen that.
func (r *reviser) isSeen(run *recordedRun, seed change.Symbol, id index.ID) bool {
	isInside := seed.Inside || seed.Kind == change.Named && r.g.Kind(id).Callable()
	if !isInside || r.g.Is(id, index.TestCode) || !run.watched(seed.Ref) {
		return false
	}
	// A decorator may compile a function, or send it elsewhere, so that it is never entered here.
	return r.hasRun(seed.Ref) || !r.isDecorated(id)
}

func (r *reviser) hasRun(ref index.Ref) bool {
	return slices.ContainsFunc(r.record.Runs, func(run record.Run) bool { return run.Trace(ref) != nil })
}

// witnesses returns the numbers of the tests that must stay to compile the edited files: the likeliest one for each
// file of which no test ran a changed symbol. An edit to a function that nothing enters can still stop its file
// loading.
func (r *reviser) witnesses() map[int]bool {
	seedsOf, hasRun := map[string][]int{}, map[string]bool{}
	for i, seed := range r.result.Change.Symbols {
		if seed.Kind != change.Named && !seed.Ref.IsOutside() {
			seedsOf[seed.Ref.Path] = append(seedsOf[seed.Ref.Path], i)
			hasRun[seed.Ref.Path] = hasRun[seed.Ref.Path] || r.hasRun(seed.Ref)
		}
	}
	mayBeDropped := func(test Test) bool {
		return !r.verdicts[test.Number].goesByGraph() && !r.verdicts[test.Number].isStale
	}
	numbers := map[int]bool{}
	if !slices.ContainsFunc(r.List, mayBeDropped) {
		return numbers
	}
	for path, seeds := range seedsOf {
		if hasRun[path] {
			continue
		}
		if tests := r.testsByGraph(seeds); len(tests) > 0 {
			numbers[tests[0].Number] = true
		}
	}
	return numbers
}

// isNewFunction reports whether a symbol is one that nothing runs but by calling it.
func (r *reviser) isNewFunction(run *recordedRun, seed change.Symbol, id index.ID) bool {
	isOwn := r.g.Kind(id).Callable() && r.g.Info(id).Language == run.Language && !r.g.Is(id, index.TestCode)
	return seed.Kind == change.Added && isOwn && !r.isDecorated(id) && !r.mayFailToLoad(seed, id)
}

var decorator = lazy.Regexp(`(?m)^\s*@\w`)

func (l *linker) isDecorated(id index.ID) bool { return decorator().MatchString(l.heading(id)) }

// addGapUsers marks the tests that ran any code in some files, whose uses are not all known.
func (p *replay) addGapUsers(files []string) {
	for _, path := range files {
		if trace := p.run.Trace(index.Ref{Path: path}); trace != nil {
			p.addTrace(trace, byLink)
		}
	}
}

// testsByGraph returns the tests for the part of the change that is some of its symbols, and all that is none.
func (r *reviser) testsByGraph(seeds []int) []Test {
	whole := r.result.Change
	if len(seeds) == len(whole.Symbols) {
		return r.List
	}
	key := fmt.Sprint(seeds)
	if _, isKnown := r.byGraph[key]; !isKnown {
		part, gaps := *whole, r.gaps
		part.Symbols = nil
		for _, i := range seeds {
			part.Symbols = append(part.Symbols, whole.Symbols[i])
		}
		if len(seeds) == 0 { // what may hide a use is nothing to a run, which saw them all
			isSettled := func(path string) bool { return !r.hidesChange(path) }
			gaps.Files = slices.DeleteFunc(slices.Clone(gaps.Files), isSettled)
		}
		r.byGraph[key] = Of(r.g, r.Languages, &part).Tests(r.view, gaps).List
	}
	return r.byGraph[key]
}

// hidesChange reports whether a file has changed in a way that its symbols may not tell.
func (r *reviser) hidesChange(path string) bool {
	c := r.result.Change
	file, isChanged := c.File(path)
	if !isChanged {
		return false
	}
	entry, _ := r.view.Snapshot.Entry(path)
	isSound := entry.Role == workspace.Source && !entry.Malformed && file.New != nil && !file.Lossy()
	return !isSound || slices.Contains(c.Unanalysed, path) || len(r.Languages.Read(path, file.New).Faults) > 0
}

// relist makes the new list of the graph's and the verdicts.
func (r *reviser) relist() (revision Revision) {
	listed := make([]*Test, len(r.verdicts))
	for i := range r.List {
		listed[r.List[i].Number] = &r.List[i]
	}
	revision.Oldest = r.record.Runs[len(r.record.Runs)-1].Time
	witnesses := r.witnesses()
	var list []Test
	for n, v := range r.verdicts {
		isKept := v.goesByGraph() || v.tie != untied || witnesses[n]
		switch {
		case listed[n] == nil && (v.tie <= byLink || v.tie == byCache && !r.isMissed(n)):
			continue
		case listed[n] == nil:
			revision.Added++
			list = append(list, r.withFinding(Test{Test: r.Suite.Tests[n], Number: n}, v.finding))
		case isKept:
			list = append(list, r.withFinding(*listed[n], v.finding))
			continue
		case v.isStale:
			revision.Stale++
			list = append(list, r.withFinding(*listed[n], v.finding))
			continue
		default:
			revision.Dropped++
		}
		if v.time.Before(revision.Oldest) {
			revision.Oldest = v.time
		}
	}
	slices.SortStableFunc(list, func(a, b Test) int {
		return cmp.Or(a.tier()-b.tier(), cmp.Compare(b.Chance, a.Chance))
	})
	r.List = list
	return revision
}

// withFinding returns a test with what a run says of it. One that has run the change is certain.
func (r *reviser) withFinding(test Test, f finding) Test {
	const unlisted = 1e-3 // the chance of a test that the graph has missed
	isListed := test.Chance > 0
	if !isListed {
		test.Chance = unlisted * r.subjects.likeness(r.g, test.Test, f.origin)
	}
	if f.tie == byRunning && !test.Certain || !isListed {
		test.shortcut = []Step{{Ref: test.Ref, Guess: tieGuesses[f.tie]}, {Ref: f.origin}}
		test.Depth = 1
	}
	if f.tie == byRunning {
		test.Ran, test.Certain = true, true
	}
	return test
}

var tieGuesses = map[tie]string{
	byCache:   "through a value that was cached in a recorded run",
	byUser:    "through code that it ran in a recorded run",
	bySharing: "through code that ran once for many tests in a recorded run",
}

// tier puts the tests that are themselves changed first, and then those that have run the change.
func (t Test) tier() int {
	switch {
	case t.Depth == 0:
		return 0
	case t.Ran:
		return 1
	}
	return 2
}
