package lang

// This file reads what compilers, test runners and crashing programs print. Such a text
// does not say which language it is from, so all their patterns are tried together.

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ripple/index"
)

// Output is the part of a language that reads what its tools print, mostly by regular expressions.
// Any may be empty.
type Output struct {
	Alarm      string // a line that says what went wrong
	FailedTest string // with the group "name", and perhaps "file"
	Library    string // a run of folders that holds dependencies or the standard library

	Frame         string // with the groups "file", "line" and "function", if it is not file:line
	InnermostLast string // a trace that ends with the frame that failed
	Receiver      string // a type and the dot before its method, with the group "type", if that is no plain name

	// FrameLines returns how many lines before and after lines[i], which names a file, belong to its
	// frame. Both are zero if the frame is another language's.
	FrameLines func(lines []string, i int, file string) (before, after int)

	// PackagePattern is for failures that give only a file's name, but its package nearby. It returns
	// a regular expression for that, given one for the end of a folder's path.
	PackagePattern func(folder string) string
}

// common holds the forms that many tools share.
var common = Output{
	Alarm:   `\bFAIL(?:ED)?\b|\w*(?:Error|Exception)(?: \[\w+\])?:|\berror:`,
	Library: `hostedtoolcache`,
	Frame:   `(?P<file>[^\s:()"'<>,;\[\]]+\.[A-Za-z]\w*)(?::|\()(?P<line>\d+)`, // a.ts(3,1) and a.go:3
}

// output holds the patterns of all a set's languages. Each is compiled on first use.
type output struct {
	alarm, failedTest, library, frame, innermostLast, receiver func() *regexp.Regexp

	alarmWords func() [][]byte // of which every alarm has one
}

func newOutput(s *Set) output {
	join := func(format string, field func(Output) string) func() *regexp.Regexp {
		return sync.OnceValue(func() *regexp.Regexp {
			var patterns []string
			for _, l := range s.all {
				patterns = append(patterns, field(l.Output()))
			}
			patterns = slices.DeleteFunc(append(patterns, field(common)), func(p string) bool { return p == "" })
			const nothing = `[^\s\S]`
			return regexp.MustCompile(fmt.Sprintf(format, cmp.Or(strings.Join(patterns, "|"), nothing)))
		})
	}
	alarm := join(`%s`, func(o Output) string { return o.Alarm })
	return output{
		alarm: alarm,
		alarmWords: sync.OnceValue(func() [][]byte {
			parsed, _ := syntax.Parse(alarm().String(), syntax.Perl) // it has been compiled
			return requiredWords(parsed)
		}),
		failedTest:    join(`(?m)%s`, func(o Output) string { return o.FailedTest }),
		library:       join(`(?:^|/)(?:%s)/`, func(o Output) string { return o.Library }),
		frame:         join(`%s`, func(o Output) string { return o.Frame }),
		innermostLast: join(`%s`, func(o Output) string { return o.InnermostLast }),
		receiver:      join(`%s`, func(o Output) string { return o.Receiver }),
	}
}

// requiredWords returns texts of which every match of a pattern holds one. That may be the empty one.
func requiredWords(pattern *syntax.Regexp) (words [][]byte) {
	shortest := func(words [][]byte) int {
		return len(slices.MinFunc(words, func(a, b []byte) int { return len(a) - len(b) }))
	}
	switch {
	case pattern.Op == syntax.OpLiteral && pattern.Flags&syntax.FoldCase == 0:
		return [][]byte{[]byte(string(pattern.Rune))}
	case pattern.Op == syntax.OpAlternate:
		for _, choice := range pattern.Sub {
			words = append(words, requiredWords(choice)...)
		}
		return words
	}
	words = [][]byte{nil}
	if pattern.Op == syntax.OpConcat || pattern.Op == syntax.OpCapture || pattern.Op == syntax.OpPlus {
		for _, part := range pattern.Sub {
			if own := requiredWords(part); shortest(own) > shortest(words) {
				words = own
			}
		}
	}
	return words
}

// group returns the text of whichever group of that name took part in a match.
// spaced returns a text with plain spaces for the no-break ones that a copy from a web page has.
func spaced(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

func group(pattern *regexp.Regexp, match []string, name string) string {
	for i, own := range pattern.SubexpNames() {
		if own == name && match[i] != "" {
			return match[i]
		}
	}
	return ""
}

// A Location is a line of a file, as some program printed it.
type Location struct {
	Path     string
	Line     int
	Function string // if the frame names one
}

// Locations returns the places that a text names, in its order.
func (s *Set) Locations(text string) []Location {
	var found []Location
	frame := s.output.frame()
	for _, m := range frame.FindAllStringSubmatch(spaced(text), -1) {
		file := path.Clean(strings.ReplaceAll(group(frame, m, "file"), `\`, "/"))
		if line, err := strconv.ParseInt(group(frame, m, "line"), 10, 32); err == nil {
			found = append(found, Location{file, int(line), group(frame, m, "function")})
		}
	}
	return found
}

// WithoutLocations returns a text less its places, and with its methods spelled as Type.Method.
func (s *Set) WithoutLocations(text string) string {
	return s.output.receiver().ReplaceAllString(s.output.frame().ReplaceAllString(spaced(text), " "), "${type}.")
}

// FailedTests returns up to n tests that a text says have failed. Each has as much of its
// name and its path as was printed.
func (s *Set) FailedTests(text string, n int) []index.Ref {
	var tests []index.Ref
	failed := s.output.failedTest()
	dotted := strings.NewReplacer("::", ".", "$", ".", " > ", ".")
	for _, m := range failed.FindAllStringSubmatch(spaced(text), n) {
		tests = append(tests, index.Ref{Path: group(failed, m, "file"), Name: dotted.Replace(group(failed, m, "name"))})
	}
	return tests
}

// IsAlarm reports whether a line says what went wrong.
func (s *Set) IsAlarm(line string) bool { return s.output.alarm().MatchString(spaced(line)) }

// MayAlarm is far quicker than IsAlarm, and is true for every text with such a line.
func (s *Set) MayAlarm(text []byte) bool {
	return slices.ContainsFunc(s.output.alarmWords(), func(word []byte) bool { return bytes.Contains(text, word) })
}

// InLibrary reports whether a printed path is among dependencies or in a standard library.
func (s *Set) InLibrary(printed string) bool { return s.output.library().MatchString(printed) }

// InnermostLast reports whether a text's frames end with the one that failed.
func (s *Set) InnermostLast(text string) bool {
	return s.output.innermostLast().MatchString(spaced(text))
}
