package lang

// This file recognises the usual ways to write a cache. A recorded run sees a cached value being made
// for the first test that needs it, and must be told that later ones depend on that.

import (
	"iter"
	"regexp"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/index"
)

// A Caching says how a function spares later callers some of its work. The zero value is for one that does not.
type Caching struct {
	IsWrapped bool // something else answers for it, so that it is not even entered
	IsSetUp   bool // a runner calls it once for many tests, which other tools' reports count for the first

	// Fills holds the parts of its body that make a value which it has looked for in vain.
	Fills []index.Span

	IsGeneric bool // those call a function that it is given
}

var (
	// wrapsWithCache matches a decorator that caches, or a call of such a function that is given the code.
	wrapsWithCache = lazy.Regexp(`(?i)(?:^|\n)\s*@[\w.]*(?:cache|memo|lazy|once|reify|singleton)\w*|` +
		`=\s*[\w.]*(?:cache|memo|lazy|once|singleton)\w*\(`)

	// forbidsCache matches the names of those that only instruct a client.
	forbidsCache = lazy.Regexp(`(?i)(?:never|no)_?cache|cache_?control`)

	// store matches a write, with the place and the way of writing to it.
	store = lazy.Regexp(`([\w$]+(?:(?:\.|->|::)[#\w$]+)*?)(\[[^\n=]*\]\s*=[^=]|\s*=[^=>]|` +
		`(?:\[[^\n=]*\])?\s*(?:\?\?|\|\|)=|` +
		`(?:\.|->|::)(?:set|put|add|append|push|update|setdefault|get_or_set|getOrSet|remember\w*)\()`)

	// storesIfMissing matches the ways of writing that also test the place.
	storesIfMissing = lazy.Regexp(`\?\?=|\|\|=|setdefault|get_or_set|getOrSet|remember`)

	// orElse matches what follows a value that is kept if there is one.
	orElse = lazy.Regexp(`^(?:\[[^\n\]]*\])?\s*(?:\|\||\?[?:]|or\b)`)

	// empties matches a write that clears a place.
	empties = lazy.Regexp(`=\s*(?:None|null|undefined|[Ff]alse|\[\]|\{\})\W*$`)

	leaves    = lazy.Regexp(`\b(?:return|continue)\b`)
	condition = lazy.Regexp(`\b(?:if|return)\b.*|.*(?:\?\?|\|\||\bor\b)`)
	readsInto = lazy.Regexp(`^\s*(?:(?:var|let) )?\$?(\w+)\s*=`)

	bareCall        = lazy.Regexp(`(?:^|[^.\w>:])(\w+)(?:\.(?:call|apply))?\(`)
	parameters      = lazy.Regexp(`(?s)\(.*`)
	innerParameters = lazy.Regexp(`\b(?:def|function) ?\w*\([^)]*|\([^()]*\) *=>|\w+ *=>`)

	// setsFlag matches a write that only notes that something has been done.
	setsFlag = lazy.Regexp(`(?i)=\s*(?:true|1)\W*$|\.add\(`)
)

// CachingOf is [Recording.Caching] for a function that is wrapped in a cache, or that tests whether a place
// is empty and then writes to it. A place is local if it ends with the call, and it is rebound if the write is to
// the place itself, and not to one of its items.
func CachingOf(heading, body string, isLocal func(place string, isRebound bool) bool) Caching {
	for _, wrapper := range wrapsWithCache().FindAllString(heading, -1) {
		if !forbidsCache().MatchString(wrapper) {
			return Caching{IsWrapped: true}
		}
	}
	var caching Caching
	for _, match := range store().FindAllStringSubmatchIndex(body, -1) {
		place, way := body[match[2]:match[3]], body[match[4]:match[5]]
		isRebound := !strings.ContainsAny(way, "[(")
		write := index.Span{Start: match[0], End: statementEnd(body, match[0])}
		if isLocal(place, isRebound) || isRebound && empties().MatchString(body[write.Start:write.End]) {
			continue
		}
		afterOwnValue, usesOwnValue := cutPlace(body[match[3]:write.End], place)
		if storesIfMissing().MatchString(way) || orElse().MatchString(afterOwnValue) {
			caching.Fills = append(caching.Fills, write)
			continue
		}
		isUpdate := isRebound && usesOwnValue
		if lookup, ok := findLookup(place, body[:write.Start]); ok && !isUpdate {
			caching.Fills = append(caching.Fills, spared(body, place, lookup, write)...)
		}
	}
	for _, fill := range caching.Fills {
		for _, call := range bareCall().FindAllStringSubmatch(body[fill.Start:fill.End], -1) {
			isGiven := MatchHolds(parameters(), heading, call[1]) || MatchHolds(innerParameters(), body, call[1])
			isOwn := HoldsAny(body, "def "+call[1]+"(", "function "+call[1]+"(")
			caching.IsGeneric = caching.IsGeneric || isGiven && !isOwn
		}
	}
	return caching
}

// cutPlace returns what follows a place in some code, where that is not a part of a longer name.
func cutPlace(code, place string) (after string, found bool) {
	if !strings.Contains(code, place) {
		return "", false
	}
	match := regexp.MustCompile(`[^\w.$]` + regexp.QuoteMeta(place) + `\b`).FindStringIndex(code)
	if match == nil {
		return "", false
	}
	return code[match[1]:], true
}

// spared returns the code around a write to a place that an earlier lookup may pass over, if there is any.
func spared(body, place string, lookup int, write index.Span) []index.Span {
	fill := index.Span{Start: lookup, End: write.End}
	rest := index.Span{Start: write.End, End: write.End} // what follows the write, and is passed over with it
	between := body[lineStart(body, lookup):write.Start]
	switch indent := indentAt(body, lookup); {
	case readsInto().MatchString(between) && !refillsVariable(between): // it only saves what was there
		return nil
	case leaves().MatchString(between):
		rest.End = len(body)
	case indentAt(body, write.Start) > indent || !strings.Contains(between, "\n"):
		for next := range lineStarts(body[:write.Start], lookup) {
			if indentAt(body, next) <= indent { // the block around the write
				fill.Start = next
			}
		}
		rest.End = blockEnd(body, write.End, indent)
	case !refillsVariable(between):
		return nil
	}
	if setsFlag().MatchString(body[write.Start:write.End]) { // the work may come after that
		return []index.Span{fill, rest}
	}
	return append(statementsWith(body, rest, place), fill)
}

// statementsWith returns the statements in a part of some code that go on to set a place's value up.
func statementsWith(code string, part index.Span, place string) (found []index.Span) {
	for start := range lineStarts(code[:part.End], part.Start) {
		end := statementEnd(code, start)
		if _, isUsed := cutPlace(code[start:end], place); isUsed && !leaves().MatchString(code[start:end]) {
			found = append(found, index.Span{Start: start, End: end})
		}
	}
	return found
}

// blockEnd returns the end of the lines, from an offset on, that are indented further than some.
func blockEnd(code string, offset, indent int) int {
	for next := range lineStarts(code, offset) {
		if indentAt(code, next) <= indent {
			return next - 1
		}
	}
	return len(code)
}

// refillsVariable reports whether some code starts by reading into a variable, and then tests that.
func refillsVariable(code string) bool {
	match := readsInto().FindStringSubmatch(code)
	return match != nil && MatchHolds(condition(), code[len(match[0]):], match[1])
}

func lineStart(code string, offset int) int { return strings.LastIndexByte(code[:offset], '\n') + 1 }

// lineStarts yields those of the lines after an offset that are not blank.
func lineStarts(code string, offset int) iter.Seq[int] {
	return func(yield func(int) bool) {
		start := lineStart(code, offset)
		for line := range strings.Lines(code[start:]) {
			if start > offset && strings.TrimSpace(line) != "" && !yield(start) {
				return
			}
			start += len(line)
		}
	}
}

func indentAt(code string, offset int) int {
	line := code[lineStart(code, offset):]
	return len(line) - len(strings.TrimLeft(line, " \t"))
}

// statementEnd returns the end of the first line, from an offset on, that leaves no bracket open.
func statementEnd(code string, start int) int {
	depth := 0
	for i := start; i < len(code); i++ {
		switch code[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '\n':
			if depth <= 0 {
				return i
			}
		}
	}
	return len(code)
}

// findLookup returns where some code first asks if a place has been filled.
func findLookup(place, code string) (offset int, found bool) {
	name := place[strings.LastIndexAny(place, ".>:")+1:]
	if !strings.Contains(code, name) {
		return 0, false
	}
	const (
		before = `(?:\b(?:if|elif|unless|not|in|and|or|return|isset|empty|typeof)\b|!|&&)[\s(]*`
		item   = `(?:\[[^\n\]]*\])?`
		after  = `\s*(?:[:)?\n;]|\b(?:is|and|or)\b|[=!]==?\s*(?:None|null|undefined|'undefined'|"undefined")|\|\||&&)`
	)
	quoted := regexp.QuoteMeta(place)
	ways := []string{
		before + quoted + item + after,                                // if not cache, if key in cache
		`(?:^|[^\w.$])` + quoted + `(?:(?:\.|->|::)(?:get|has)\(|\[)`, // cache.get(key), cache[key]
		`=\s*` + quoted + after,                                       // value = cache
		`(?:has|get)attr\([^,\n]*,\s*["']` + regexp.QuoteMeta(name) + `["']`,
	}
	if match := regexp.MustCompile(strings.Join(ways, "|")).FindStringIndex(code); match != nil {
		return match[1] - 2, true // within the place, or just after it
	}
	return 0, false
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
