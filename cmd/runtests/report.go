package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An event is one line of "go test -json".
type event struct {
	Action, Package, Test, Output string
}

// A tally follows the events of one run.
type tally struct {
	out     io.Writer
	running map[string]map[string][]string // the output so far, by package and test
	skipped map[string][]string            // the tests, by reason
}

// report prints each package's result and the output of the tests that fail, and then what was skipped.
func report(out io.Writer, events io.Reader) error {
	t := &tally{out: out, running: map[string]map[string][]string{}, skipped: map[string][]string{}}
	for lines := bufio.NewReader(events); ; {
		line, err := lines.ReadBytes('\n')
		var e event
		if json.Unmarshal(line, &e) == nil {
			t.add(e)
		} else {
			fmt.Fprintf(out, "%s", line)
		}
		if errors.Is(err, io.EOF) {
			t.printSkipped()
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (t *tally) add(e event) {
	if e.Test == "" {
		t.addOfPackage(e)
		return
	}
	if t.running[e.Package] == nil {
		t.running[e.Package] = map[string][]string{}
	}
	tests := t.running[e.Package]
	switch e.Action {
	case "output":
		if !strings.HasPrefix(e.Output, "=== ") {
			tests[e.Test] = append(tests[e.Test], e.Output)
		}
		return
	case "fail":
		fmt.Fprint(t.out, strings.Join(tests[e.Test], ""))
	case "skip":
		reason := reasonIn(strings.Join(tests[e.Test], ""))
		t.skipped[reason] = append(t.skipped[reason], e.Test)
	case "pass":
	default:
		return
	}
	delete(tests, e.Test)
}

func (t *tally) addOfPackage(e event) {
	if e.Action == "fail" { // a panic or a timeout leaves tests unfinished
		tests := t.running[e.Package]
		for _, test := range slices.Sorted(maps.Keys(tests)) {
			fmt.Fprint(t.out, strings.Join(tests[test], ""))
		}
	}
	if e.Output != "PASS\n" && !strings.HasSuffix(e.Output, "[no test files]\n") {
		fmt.Fprint(t.out, e.Output)
	}
}

// logEntry matches what one call of Log or Skip prints: its first line, and any further ones.
var logEntry = regexp.MustCompile(`(?m)^    \S+\.go:\d+: (.*)\n((?:        .*\n)*)`)

// reasonIn returns the message with which a test skipped itself: the last entry of one line.
// A script logs all its steps after that, as an entry of many.
func reasonIn(output string) string {
	reason := "no reason is given"
	for _, entry := range logEntry.FindAllStringSubmatch(output, -1) {
		if entry[1] != "" && entry[2] == "" {
			reason = entry[1]
		}
	}
	return reason
}

func (t *tally) printSkipped() {
	total := 0
	for _, tests := range t.skipped {
		total += len(tests)
	}
	fmt.Fprintf(t.out, "\nTests skipped: %d\n", total)
	for _, reason := range slices.Sorted(maps.Keys(t.skipped)) {
		tests := t.skipped[reason]
		names := slices.Min(tests)
		if len(tests) > 1 {
			names += fmt.Sprintf(" and %d more", len(tests)-1)
		}
		fmt.Fprintf(t.out, "%5d  %s: %s\n", len(tests), names, reason)
	}
}
