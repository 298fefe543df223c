package record

// This file makes a record of another tool's report, which has its own names for tests and files.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/runlog"
	"ripple/engine/internal/query/suite"
	"ripple/index"
)

// FromReport returns the record of a report that was written at some time.
func FromReport(
	ctx context.Context, t Tree, s *suite.Suite, report *runlog.Report, written time.Time,
) (*Record, Tally, error) {
	moved := func(file string) bool {
		info, err := t.Workspace.Stat(file)
		return err != nil || info.ModTime().After(written)
	}
	r := reportReader{builder: newBuilder(t, written, moved), suite: s, report: report, paths: map[string]string{}}
	named, tally := r.matchTests()
	if len(r.drafts) == 0 {
		return nil, Tally{}, errors.New("it names no test of this project: measure coverage by test")
	}
	if err := r.parseAll(ctx); err != nil {
		return nil, Tally{}, err
	}
	r.matchFiles()
	if len(r.paths) == 0 {
		return nil, Tally{}, errors.New("it has none of this project's source files")
	}
	for _, d := range r.drafts {
		d.measured = map[index.Ref]bool{}
	}
	for _, spelled := range slices.Sorted(maps.Keys(r.paths)) {
		if file := r.paths[spelled]; moved(file) {
			return nil, Tally{}, fmt.Errorf("./%s is newer than it: run the tests again", prose.Printable(file))
		}
		r.addMeasured(r.paths[spelled], report.Measured[spelled])
	}
	for name, files := range report.Tests {
		r.addTestsCode(files, named[name], name == "")
	}
	return r.finish(), tally, nil
}

type reportReader struct {
	*builder
	suite  *suite.Suite
	report *runlog.Report
	paths  map[string]string // by the report's spelling
}

// matchTests returns the tests that each name may mean, and marks those that are proven.
func (r *reportReader) matchTests() (map[string][]index.Ref, Tally) {
	var tally Tally
	named := map[string][]index.Ref{}
	isDoubted := map[index.Ref]bool{}
	spellings := spellingsOf(r.suite.Tests)
	for _, name := range slices.Sorted(maps.Keys(r.report.Tests)) {
		refs := spellings.find(name)
		named[name] = refs
		isProof := false
		switch {
		case name == "":
		case len(refs) != 1:
			tally.Unknown++
		case r.report.Unfinished[name]:
			tally.Unfinished++
		case r.isPartlyReported(refs[0].Path):
			tally.Unseen++
		default:
			isProof = true
		}
		for _, ref := range refs {
			isDoubted[ref] = isDoubted[ref] || !isProof
			if d, n := r.addTest(ref); d != nil {
				d.tests[n].Proven = !isDoubted[ref]
			}
		}
	}
	return named, tally
}

// isPartlyReported reports whether a file's tests may run more than a tool for coverage sees.
func (r *reportReader) isPartlyReported(file string) bool {
	return lang.Once(r.suite.Project, "partly reported "+file, func() bool {
		isPartial := r.Snapshot.Languages.OfSource(file).Tests().Recording.IsPartlyReported
		text := r.suite.Text(file)
		return spawning().MatchString(text) || isPartial != nil && isPartial(text)
	})
}

// spawning matches the usual words for starting a process.
var spawning = lazy.Regexp(`(?i)\b(?:\w*process(?:ing)?[.'"\\]|new Process\b|ProcessPool|popen|proc_open|` +
	`pexpect|execa\b|pytester|(?:spawn|fork|system|passthru|(?:shell_)?exec(?:File)?)(?:Sync)?\()`)

// matchFiles finds the report's files, which it may spell from another folder or on another machine.
func (r *reportReader) matchFiles() {
	endings := map[string][]string{}
	for _, file := range r.Snapshot.Paths() {
		if r.drafts[r.languageOf(file)] != nil {
			for ending := range endingsOf(file) {
				endings[ending] = append(endings[ending], file)
			}
		}
	}
	claims := map[string][]string{}
	for spelled := range r.report.Measured {
		whole := path.Clean(strings.ReplaceAll(spelled, `\`, "/"))
		for ending := range endingsOf(whole) {
			if slices.Contains(endings[ending], ending) {
				claims[ending] = append(claims[ending], spelled)
				break
			}
			if len(endings[ending]) == 1 && ending == whole {
				claims[endings[ending][0]] = append(claims[endings[ending][0]], spelled)
				break
			}
		}
	}
	for file, spellings := range claims {
		if len(spellings) == 1 { // or else one is a library's file of the same name
			r.paths[spellings[0]] = file
		}
	}
}

func (r *reportReader) addMeasured(file string, lines []int) {
	d, p := r.drafts[r.languageOf(file)], r.parsed[file]
	if p == nil {
		return
	}
	d.watched[file] = true
	for _, line := range lines {
		for _, i := range at(p.inBody, line) {
			d.measured[index.Ref{Path: file, Name: p.symbols[i].name}] = true
		}
	}
}

// addTestsCode adds the lines that ran under one name. If any is outside all functions, its file was being
// loaded, and any of the others may have run for that.
func (r *reportReader) addTestsCode(files map[string][]int, tests []index.Ref, isOutside bool) {
	var loading []string
	for spelled, lines := range files {
		p := r.parsed[r.paths[spelled]]
		isTopLevel := func(line int) bool { return len(at(p.inBody, line)) == 0 }
		if p != nil && !isOutside && slices.ContainsFunc(lines, isTopLevel) {
			loading = append(loading, r.paths[spelled])
		}
	}
	for spelled, lines := range files {
		file := r.paths[spelled]
		d, p := r.drafts[r.languageOf(file)], r.parsed[file]
		if p == nil {
			continue
		}
		ranFor := purpose{forAll: isOutside, loading: loading}
		for _, ref := range tests {
			if n, ok := d.numbers[ref]; ok {
				ranFor.tests = append(ranFor.tests, n)
			}
		}
		var symbols []int
		for _, line := range lines {
			symbols = append(symbols, at(p.inBody, line)...)
		}
		d.add(file, p, symbols, ranFor)
	}
}
