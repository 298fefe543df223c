package runlog

// This file holds the coverage that other tools report by test, and reads the one form that is of no language.

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/internal/bom"
)

// A Report is the lines that each test ran, as a tool for coverage has them.
type Report struct {
	// Tests holds the lines by the name of a test, and then by path. Both are spelled as the tool
	// spells them. The empty name has what ran outside any test.
	Tests map[string]map[string][]int

	Measured   map[string][]int // by path: the lines that the tool watched, whether or not they ran
	Unfinished map[string]bool  // the tests that are known not to have passed
}

// NewReport returns an empty report.
func NewReport() *Report {
	return &Report{Tests: map[string]map[string][]int{}, Measured: map[string][]int{}, Unfinished: map[string]bool{}}
}

// Measure notes that a line was watched.
func (r *Report) Measure(path string, line int) { r.Measured[path] = append(r.Measured[path], line) }

// Add notes that a test ran a line.
func (r *Report) Add(test, path string, line int) {
	if r.Tests[test] == nil {
		r.Tests[test] = map[string][]int{}
	}
	r.Tests[test][path] = append(r.Tests[test][path], line)
}

// ReadLCOV reads a tracefile of LCOV. It returns nil if the data is of another kind.
func ReadLCOV(data []byte) (*Report, error) {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte(bom.Mark)))
	if !bytes.HasPrefix(data, []byte("SF:")) && !bytes.Contains(data, []byte("\nSF:")) {
		return nil, nil
	}
	if !bytes.HasSuffix(data, []byte("end_of_record")) {
		return nil, errors.New("it is LCOV that has been cut short")
	}
	report := NewReport()
	var test, path string
	for line := range strings.Lines(string(data)) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ":"); key {
		case "TN":
			test = value
		case "SF":
			path = value
		case "DA":
			place, rest, _ := strings.Cut(value, ",")
			count, _, _ := strings.Cut(rest, ",")
			number, err := strconv.Atoi(place)
			if err != nil || number < 1 || count == "" {
				return nil, fmt.Errorf("%q is no line of LCOV", prose.Clip(strings.TrimSpace(line), 60))
			}
			report.Measure(path, number)
			if count != "0" {
				report.Add(test, path, number)
			}
		}
	}
	return report, nil
}
