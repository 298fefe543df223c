package python

// This file records runs of tests, and reads those that coverage.py has recorded.

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/runlog"
	"ripple/internal/bom"
)

//go:embed recorder/*.py
var recorder embed.FS

var recording = lang.Recording{
	Recorder:   recorder,
	Runners:    []string{"pytest", "unittest", "Django"},
	Variables:  recorderVariables,
	ReadReport: readCoverage,
	Caching:    cachingOf,
}

// recorderVariables puts a sitecustomize.py on the path, which Python imports as it starts.
func recorderVariables(folder string) []string {
	paths := append([]string{filepath.Join(folder, "recorder")}, filepath.SplitList(os.Getenv("PYTHONPATH"))...)
	return []string{"PYTHONPATH=" + strings.Join(paths, string(filepath.ListSeparator))}
}

var (
	outerNames    = lazy.Regexp(`\b(?:global|nonlocal)\b.*`)
	freshNames    = lazy.Regexp(`(?m)^\s*\w+(?::[^=\n]*)? = (?:[{\[]|(?:dict|list|set)\()`)
	keywords      = lazy.Regexp(`\*\*\w+`)
	sharedFixture = lazy.Regexp(`scope\s*=|\bdef (?:setUpClass|setUpModule|setUpTestData|setup_class|setup_module)\b`)
)

func cachingOf(heading, body string) lang.Caching {
	if sharedFixture().MatchString(heading) && !strings.Contains(heading, "cache") {
		return lang.Caching{IsSetUp: true}
	}
	if lang.HoldsAny(heading, "def __missing__(", "defaultdict(") { // the dictionary answers from then on
		return lang.Caching{IsWrapped: true}
	}
	heading = strings.Replace(heading, "(cls", "(", 1)  // which is no function that it is given
	hasClosure := lang.HoldsAny(body, "def ", "lambda") // which may keep a variable beyond the call
	return lang.CachingOf(heading, body, func(place string, isRebound bool) bool {
		switch {
		case strings.HasPrefix(place, "self."):
			return strings.Contains(heading, "def __init__") // a new object has no past
		case strings.Contains(place, ".") || lang.MatchHolds(outerNames(), body, place):
			return false
		}
		isFresh := !hasClosure && lang.MatchHolds(freshNames(), body, place)
		return isRebound || isFresh || lang.MatchHolds(keywords(), heading, place)
	})
}

// A coverageReport is what `coverage json --show-contexts` writes.
type coverageReport struct {
	Meta *struct {
		ShowContexts bool `json:"show_contexts"`
	}
	Files map[string]struct {
		Executed []int               `json:"executed_lines"`
		Missing  []int               `json:"missing_lines"`
		Contexts map[string][]string // by line
	}
}

// caseOrPhase matches what pytest-cov adds to the name of a test.
var caseOrPhase = lazy.Regexp(`(?s)(?:\[.*\])?(?:\|(?:setup|run|teardown))?$`)

func readCoverage(files fs.FS, name string) (*runlog.Report, error) {
	data, err := fs.ReadFile(files, name)
	var coverage coverageReport
	data = bytes.TrimPrefix(data, []byte(bom.Mark))
	if err != nil || json.Unmarshal(data, &coverage) != nil || coverage.Meta == nil {
		return nil, nil //nolint:nilerr // it is of another kind
	}
	if !coverage.Meta.ShowContexts {
		return nil, errors.New("it has no contexts: run `pytest --cov --cov-context=test`, " +
			"and then `coverage json --show-contexts`")
	}
	report := runlog.NewReport()
	tests := map[string]string{} // by context
	for path, file := range coverage.Files {
		report.Measured[path] = slices.Concat(file.Executed, file.Missing)
		for number, contexts := range file.Contexts {
			line, err := strconv.Atoi(number)
			if err != nil {
				return nil, err
			}
			for _, context := range contexts {
				if _, isKnown := tests[context]; !isKnown {
					tests[context] = caseOrPhase().ReplaceAllString(context, "")
				}
				report.Add(tests[context], path, line)
			}
		}
	}
	markUnstarted(report, tests)
	return report, nil
}

// markUnstarted marks the tests of which a case was set up, and is not seen to have been run.
func markUnstarted(report *runlog.Report, tests map[string]string) {
	for context, test := range tests {
		if name, isSetUp := strings.CutSuffix(context, "|setup"); isSetUp && tests[name+"|run"] == "" {
			report.Unfinished[test] = true
		}
	}
}
