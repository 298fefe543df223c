package lang

// This file holds what a language says of recorded runs of its tests.

import (
	"io/fs"
	"regexp"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/runlog"
)

// Recording is the part of [Tests] that says how to learn what each test runs.
type Recording struct {
	// Recorder holds the code that keeps a [runlog] inside the tests' processes. It may be nil.
	Recorder fs.FS
	Runners  []string // that it knows, as prose spells them

	// Variables returns those that make a process load the recorder, once its files are in a folder.
	Variables func(folder string) []string

	// ReadReport reads what the ecosystem's own tool has recorded by test, in a file or a folder
	// of a file system. It returns nil if that is of another kind.
	ReadReport func(files fs.FS, name string) (*runlog.Report, error)

	// IsPartlyReported reports whether a file of tests tells that tool to leave out some of what they run.
	IsPartlyReported func(text string) bool

	// Caching says whether a function keeps a result for later callers.
	Caching func(heading, body string) Caching
}

// A Caching says how a function spares later callers some of its work.
type Caching uint8

// The kinds of caching.
const (
	NoCaching Caching = iota
	InBody            // it is entered each time, and looks for what it has stored
	InWrapper         // something else answers for it, so that it is not even entered
)

var (
	// wrapsWithCache matches a decorator that caches, or a call of such a function that is given the code.
	wrapsWithCache = Pattern(`(?i)(?:^|\n)\s*@[\w.]*(?:cache|memo|lazy|once|reify|singleton)|` +
		`=\s*[\w.]*(?:cache|memo|lazy|once|singleton)\w*\(`)

	// store matches a write to a place, with the place and the way of writing to it.
	store = Pattern(`([\w$]+(?:(?:\.|->|::)[#\w$]+)*)(\[[^\n=]*\]\s*=[^=]|\s*=[^=>]|(?:\[[^\n=]*\])?\s*(?:\?\?|\|\|)=|` +
		`(?:\.|->|::)(?:set|put|add)\()`)

	// storesIfMissing matches the methods of dictionaries and caches that do both.
	storesIfMissing = Pattern(`(?:\.|->|::)(?:setdefault|get_or_set|getOrSet|remember\w*)\(`)

	// condition matches the code that may decide whether a place is filled.
	condition = Pattern(`\b(?:if|elif|unless|while)\b.*|\btry\b.*\n.*|.*(?:\?|\|\||\.get\(|\bgetattr\().*`)
)

// CachingOf is [Recording.Caching] for the usual ways to write a cache: a function is wrapped in one, or it
// tests a place that outlives the call and then writes to it. It errs towards finding one.
// A place is rebound if it is itself assigned to, and not one of its items.
func CachingOf(heading, body string, isLocal func(place string, isRebound bool) bool) Caching {
	if wrapsWithCache().MatchString(heading) {
		return InWrapper
	}
	if storesIfMissing().MatchString(body) {
		return InBody
	}
	for _, match := range store().FindAllStringSubmatchIndex(body, -1) {
		place, way := body[match[2]:match[3]], body[match[4]:match[5]]
		if isRebound := !strings.ContainsAny(way, "[("); isLocal(place, isRebound) {
			continue
		}
		name := words.Of(place[strings.LastIndexAny(place, ".>:")+1:])
		isTested := name != "" && MatchHolds(condition(), body[:match[0]], name)
		if isTested || strings.HasSuffix(way, "??=") || strings.HasSuffix(way, "||=") {
			return InBody
		}
	}
	return NoCaching
}

// MatchHolds reports whether any match of a pattern in some code has a word.
func MatchHolds(pattern *regexp.Regexp, code, word string) bool {
	for _, match := range pattern.FindAllString(code, -1) {
		for range (words.Set{word: true}).In(match) {
			return true
		}
	}
	return false
}
