package record

// This file makes a record of the logs that ripple's own recorders have kept.

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"ripple/engine/internal/lang/runlog"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
)

// A Tally counts the tests of a new record that prove nothing, by the reason.
type Tally struct {
	Unfinished int // they failed, or were skipped or cut short, in whole or in part
	Unseen     int // they ran more than was recorded
	Unknown    int // they have a name that fits no test, or several
}

// A testLog is all that some logs say of one test.
type testLog struct {
	draft  *draft
	number int

	passed     map[string]bool // its cases
	cases      int
	groups     []string
	unfinished bool
	unseen     bool
}

// A logReader gathers the entries of one run.
type logReader struct {
	*builder
	paths   map[string]string // by the absolute one; empty outside the project
	tests   map[index.Ref]*testLog
	members map[string][]*testLog // by group
	ended   map[string]bool       // the groups that were undone
}

// FromLogs returns the record of a run that began with the project as an earlier snapshot has it.
func FromLogs(ctx context.Context, t Tree, start *workspace.Snapshot, entries []runlog.Entry) (*Record, Tally, error) {
	moved := func(path string) bool {
		then, existed := start.Entry(path)
		now, _ := t.Snapshot.Entry(path)
		return !existed || then.Hash != now.Hash
	}
	r := logReader{
		builder: newBuilder(t, time.Now(), moved), paths: map[string]string{},
		tests: map[index.Ref]*testLog{}, members: map[string][]*testLog{}, ended: map[string]bool{},
	}
	for _, entry := range entries {
		r.noteTest(entry.Test)
	}
	if err := r.parseAll(ctx); err != nil {
		return nil, Tally{}, err
	}
	for _, entry := range entries {
		r.addCode(entry)
	}
	tally := r.judge()
	return r.finish(), tally, nil
}

// relative returns the path of a file in the project, or "" for one outside it.
func (r *logReader) relative(absolute string) string {
	path, ok := r.paths[absolute]
	if !ok {
		if local, err := filepath.Rel(r.Snapshot.Root(), absolute); err == nil && filepath.IsLocal(local) {
			path = filepath.ToSlash(local)
		}
		r.paths[absolute] = path
	}
	return path
}

func (r *logReader) refOf(test *runlog.Test) index.Ref {
	return index.Ref{Path: r.relative(test.File), Name: test.Name}
}

func (r *logReader) noteTest(test *runlog.Test) {
	if test == nil {
		return
	}
	d, number := r.addTest(r.refOf(test))
	if d == nil {
		return
	}
	log := r.tests[r.refOf(test)]
	if log == nil {
		log = &testLog{draft: d, number: number, passed: map[string]bool{}, cases: 1}
		r.tests[r.refOf(test)] = log
		d.tests[number].Isolated = true
	}
	d.tests[number].Isolated = d.tests[number].Isolated && test.Isolated
	log.cases = max(log.cases, test.Cases)
	log.unfinished = log.unfinished || test.Outcome == runlog.Unfinished
	if test.Outcome == runlog.Passed {
		log.passed[test.Case] = true
	}
	for _, group := range test.Groups {
		log.groups = append(log.groups, group)
		r.members[group] = append(r.members[group], log)
	}
}

func (r *logReader) addCode(entry runlog.Entry) {
	var owners []*testLog
	var p purpose
	for _, path := range entry.Loading {
		p.loading = append(p.loading, r.relative(path))
	}
	switch {
	case entry.Test != nil && r.tests[r.refOf(entry.Test)] != nil:
		owners = []*testLog{r.tests[r.refOf(entry.Test)]}
	case entry.Group != "":
		owners = r.members[entry.Group]
		r.ended[entry.Group] = true
	case entry.Test == nil && len(entry.Loading) == 0:
		p.forAll = true
	}
	isUnseen := entry.Spawned
	for absolute, lines := range entry.Ran {
		path := r.relative(absolute)
		if d := r.drafts[r.languageOf(path)]; d != nil {
			p.tests = numbersIn(d, owners)
			r.addLines(d, path, lines, p)
		} else if len(owners) > 0 && len(lines) > 0 && r.mayBeBuilt(path) {
			isUnseen = true
		}
	}
	if isUnseen && p.forAll {
		owners = slices.Collect(maps.Values(r.tests))
	}
	for _, owner := range owners {
		owner.unseen = owner.unseen || isUnseen
	}
}

// mayBeBuilt reports whether code that is in no source file may have been made from one.
func (r *logReader) mayBeBuilt(path string) bool {
	entry, isListed := r.Snapshot.Entry(path)
	return r.Snapshot.Languages.IsSource(path) && (!isListed || entry.Problem != "")
}

func numbersIn(d *draft, tests []*testLog) (numbers []int) {
	for _, test := range tests {
		if test.draft == d {
			numbers = append(numbers, test.number)
		}
	}
	return numbers
}

func (r *logReader) addLines(d *draft, path string, lines []int, p purpose) {
	file := r.parsed[path]
	var symbols []int
	if file != nil {
		d.watched[path] = true
		for _, line := range lines {
			symbols = append(symbols, at(file.owners, line)...)
		}
		if slices.Contains(lines, runlog.AnyLine) {
			symbols = slices.Concat(file.owners...)
		}
	}
	d.add(path, file, symbols, p)
}

// judge marks the tests that are proven, and counts the others.
func (r *logReader) judge() (tally Tally) {
	for _, log := range r.tests {
		isCutShort := slices.ContainsFunc(log.groups, func(group string) bool { return !r.ended[group] })
		switch {
		case log.unfinished || isCutShort || len(log.passed) < log.cases:
			tally.Unfinished++
		case log.unseen:
			tally.Unseen++
		default:
			log.draft.tests[log.number].Proven = true
		}
	}
	return tally
}
