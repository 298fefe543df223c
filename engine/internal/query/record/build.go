package record

// This file makes a record of the lines that ran, by finding their symbols.

import (
	"context"
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
)

// A builder gathers the runs that some logs or a report tell of, one for each language.
type builder struct {
	Tree
	time   time.Time
	moved  func(path string) bool // it may not have been as it is now while the tests ran
	drafts map[lang.Language]*draft
	parsed map[string]*parsed
}

// A draft is a run that is being gathered.
type draft struct {
	tests    []Test
	numbers  map[index.Ref]int
	traces   map[index.Ref]*purpose
	watched  map[string]bool
	measured map[index.Ref]bool // nil unless another tool recorded it
}

func newBuilder(t Tree, when time.Time, moved func(string) bool) *builder {
	return &builder{Tree: t, time: when, moved: moved, drafts: map[lang.Language]*draft{}}
}

// addTest returns the draft that has a test, and its index there. The draft is nil if its file is no source.
func (b *builder) addTest(ref index.Ref) (*draft, int) {
	language := b.languageOf(ref.Path)
	if language == nil {
		return nil, 0
	}
	d := b.drafts[language]
	if d == nil {
		d = &draft{numbers: map[index.Ref]int{}, traces: map[index.Ref]*purpose{}, watched: map[string]bool{}}
		b.drafts[language] = d
	}
	if _, ok := d.numbers[ref]; !ok {
		d.numbers[ref] = len(d.tests)
		d.tests = append(d.tests, Test{Ref: ref})
	}
	return d, d.numbers[ref]
}

// languageOf returns nil unless a path is that of one of the project's source files.
func (b *builder) languageOf(path string) lang.Language {
	if entry, _ := b.Snapshot.Entry(path); entry.Role != workspace.Source {
		return nil
	}
	return b.Snapshot.Languages.OfSource(path)
}

// parseAll reads the source of the languages that have tests.
func (b *builder) parseAll(ctx context.Context) (err error) {
	paths := slices.DeleteFunc(slices.Clone(b.Snapshot.Paths()), func(path string) bool {
		return b.drafts[b.languageOf(path)] == nil || b.moved(path)
	})
	b.parsed, err = b.parseEach(ctx, paths, true)
	return err
}

func (d *draft) trace(ref index.Ref) *purpose {
	if d.traces[ref] == nil {
		d.traces[ref] = new(purpose)
	}
	return d.traces[ref]
}

// A purpose is whom some code ran for.
type purpose struct {
	tests   []int
	loading []string
	forAll  bool
}

// add notes that some symbols of a file ran, by their indexes. The file is nil if it has moved on.
func (d *draft) add(path string, file *parsed, symbols []int, p purpose) {
	refs := []index.Ref{{Path: path}}
	slices.Sort(symbols)
	for _, i := range slices.Compact(symbols) {
		refs = append(refs, index.Ref{Path: path, Name: file.symbols[i].name})
	}
	for _, ref := range refs {
		t := d.trace(ref)
		t.tests = append(t.tests, p.tests...)
		t.loading = append(t.loading, p.loading...)
		t.forAll = t.forAll || p.forAll
	}
}

// finish returns the record of the drafts.
func (b *builder) finish() *Record {
	r := new(Record)
	for _, entry := range b.Snapshot.Entries {
		if !b.moved(entry.Path) { // it then counts as new
			f := b.version(entry, nil)
			if p := b.parsed[entry.Path]; p != nil {
				f.symbols = p.symbols
			}
			r.files = append(r.files, f)
		}
	}
	for _, language := range b.Snapshot.Languages.All() {
		if d := b.drafts[language]; d != nil {
			run := b.finishRun(d)
			run.Language = language.Info().Name
			for i := range r.files {
				run.files = append(run.files, i)
			}
			r.Runs = append(r.Runs, run)
		}
	}
	return r
}

func (b *builder) finishRun(d *draft) Run {
	run := Run{Time: b.time, Tests: d.tests, IsReported: d.measured != nil}
	run.watched = slices.Sorted(maps.Keys(d.watched))
	for _, ref := range slices.SortedFunc(maps.Keys(d.traces), index.Ref.Compare) {
		draft := d.traces[ref]
		slices.Sort(draft.tests)
		slices.Sort(draft.loading)
		trace := Trace{Ref: ref, Loading: slices.Compact(draft.loading), ForAll: draft.forAll}
		last := 0
		for _, n := range slices.Compact(draft.tests) {
			trace.tests = binary.AppendUvarint(trace.tests, uint64(n-last))
			last = n
		}
		run.traces = append(run.traces, trace)
	}
	for _, path := range run.watched {
		for _, s := range b.parsed[path].symbols {
			if ref := (index.Ref{Path: path, Name: s.name}); run.IsReported && s.isCallable && !d.measured[ref] {
				run.unmeasured = append(run.unmeasured, ref)
			}
		}
	}
	slices.SortFunc(run.unmeasured, index.Ref.Compare)
	return run
}
