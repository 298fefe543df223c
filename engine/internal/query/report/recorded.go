package report

// This file says what a recorded run has done to the tests to run.

import (
	"fmt"
	"time"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/query/record"
)

// Record is the part that the project's record has had in a list of tests.
type Record struct {
	Dropped int       `json:"dropped"`
	Added   int       `json:"added"`
	Stale   int       `json:"stale"`             // kept only because their code has changed since
	Time    time.Time `json:"time,omitzero"`     // of the oldest run that dropped or added any
	Problem string    `json:"problem,omitempty"` // why it was not used
}

// revise applies the project's record to some tests. It returns nil if there is none.
func (b *builder) revise(tests *impact.Tests, gaps coverage.Reach) *Record {
	stored, err := record.Load(b.view.Snapshot)
	switch {
	case err != nil:
		return &Record{Problem: err.Error()}
	case len(stored.Runs) == 0 || b.Coverage.Indexing:
		return nil
	}
	drifts := stored.Drifts(record.Tree{Workspace: b.options.Workspace, Snapshot: b.view.Snapshot})
	revision := tests.Revise(b.view, gaps, stored, drifts)
	return &Record{Dropped: revision.Dropped, Added: revision.Added, Stale: revision.Stale, Time: revision.Oldest.UTC()}
}

// isWorthRecording reports whether a list has many tests that ripple could record.
func isWorthRecording(tests []impact.Test, suiteTotal int) bool {
	const many = 50
	n := 0
	for _, test := range tests {
		if test.Language.Tests().Recording.Recorder != nil {
			n++
		}
	}
	return n >= many && 10*n >= suiteTotal
}

const replaceAdvice = "no test was dropped. `ripple learn --forget` deletes it."

// recordLine returns what the text says of the record, if anything.
func (t *Tests) recordLine() string {
	r := t.Record
	switch {
	case t.mayLearn:
		return "To list only the tests that run the change, record a run once: ripple learn -- YOUR TEST COMMAND"
	case r == nil:
		return ""
	case r.Problem != "":
		return "Note: " + prose.Printable(r.Problem) + "; " + replaceAdvice
	case r.Dropped+r.Added+r.Stale == 0:
		return ""
	}
	line := fmt.Sprintf("A run recorded %s ago dropped %s that cannot run the change",
		prose.Age(r.Time), prose.Count(r.Dropped, "test"))
	if r.Added > 0 {
		line += fmt.Sprintf(", and added %d", r.Added)
	}
	if r.Stale > 0 {
		line += fmt.Sprintf("; it kept %d whose code has changed since, which `ripple learn` would renew", r.Stale)
	}
	return line + "."
}

// warning returns the line with which a script says that the record could not be used, or else "".
func (r *Record) warning() string {
	if r == nil || r.Problem == "" {
		return ""
	}
	return prose.Command("echo", "ripple: "+prose.Printable(r.Problem)+"; "+replaceAdvice) + " >&2\n"
}
