package wiring

// This file reads what a file's strings may name: other files, and symbols whose names they put together.

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/base/filepattern"
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/template"
	"ripple/index"
)

// A spelling is a string, with a star for each part that is not written out.
type spelling struct {
	start int
	text  string

	quote    string
	isBraced bool // the hole that it has reached is in braces
}

var (
	blank        = lazy.Regexp(`[$#]?\{[^{}]*\}|\$\w+|%(?:\(\w+\))?[sdv]`)
	joinedAfter  = lazy.Regexp(`^\s*(?:\+|\.[\s$])`)
	joinedBefore = lazy.Regexp(`(?:\+|\s\.)\s*$`)
	computedName = lazy.Regexp(`^(?:\w*[A-Za-z]{2}\w*\*\w*|_?\*\w*[A-Za-z]{2}\w*|_\*)$`)
)

// spellings yields a file's strings, with the pieces around their holes put together.
func spellings(content string, pieces []index.Span) iter.Seq[spelling] {
	const margin, maxPrefix = 8, 2 // in which to look for an operator, and for a quote
	return func(yield func(spelling) bool) {
		var open []spelling
		for _, piece := range pieces {
			text := content[piece.Start:piece.End]
			s := spelling{start: piece.Start}
			last := len(open) - 1
			switch quote := strings.IndexAny(text, "\"'`"); {
			case last >= 0 && (strings.HasPrefix(text, "}") || !open[last].isBraced):
				s, open = open[last], open[:last]
				text = strings.TrimPrefix(text, "}")
			case 0 <= quote && quote <= maxPrefix:
				s.quote = text[quote : quote+1]
				text = text[quote+1:]
				if joinedBefore().MatchString(content[max(piece.Start-margin, 0):piece.Start]) {
					s.text = "*"
				}
			}
			if !strings.HasSuffix(strings.TrimRight(text, "#"), s.quote) {
				s.isBraced = strings.HasSuffix(text, "{")
				s.text += strings.TrimRight(text, "$#{") + "*"
				open = append(open, s)
				continue
			}
			s.text += strings.Trim(text, s.quote)
			if joinedAfter().MatchString(content[piece.End:min(piece.End+margin, len(content))]) {
				s.text += "*"
			}
			if !yield(s) {
				return
			}
		}
	}
}

// readStrings records the keys that the file's strings spell.
func (x *extractor) readStrings() {
	const maxLength = 300 // a longer one is text, or a template
	looksUp := sync.OnceValue(func() bool { return x.Lookup != nil && x.Lookup().MatchString(x.Text.Content) })
	computes := map[int]bool{} // the symbols that put a name together
	routePaths := x.routePaths()
	for s := range spellings(x.Text.Content, x.File.Strings) {
		at := func() Site { return x.siteAt(s.start) }
		if template.IsEmbedded(s.text) {
			for _, name := range template.Names("", s.text) {
				x.Patterns = append(x.Patterns, Pattern{at(), index.Computed.Ref(name)})
			}
		}
		for _, name := range template.Fields(s.text) {
			x.Patterns = append(x.Patterns, Pattern{at(), index.Computed.Ref(name)})
		}
		if len(s.text) > maxLength || !strings.ContainsAny(s.text, "./*{$%") {
			continue
		}
		if routePaths.take(s.text, at) {
			continue
		}
		text := blank().ReplaceAllString(s.text, "*")
		if computedName().MatchString(text) && looksUp() {
			computes[at().From] = true
			x.Patterns = append(x.Patterns, Pattern{at(), index.Computed.Ref(text)})
		}
		for _, pattern := range filepattern.In(x.File.Path, text) {
			if site := at(); !x.importsAt(site) {
				x.Patterns = append(x.Patterns, Pattern{site, index.Files.Ref(pattern)})
			}
		}
	}
	x.readLookups(x.OwnLookup, index.AnyMember, computes)
	x.readLookups(x.OtherLookup, index.AnyMethodAtHand, computes)
	x.readWalks()
	x.readPastes()
}

// routePaths holds the registrations of a file's routes by their paths. Such a string names no file, though
// "accounts/login/" would fit templates/accounts/login.html.
type routePaths map[string][]Site

func (x *extractor) routePaths() routePaths {
	paths := routePaths{}
	for _, route := range x.Routes {
		if len(route.Path) == 1 {
			text := strings.Trim(route.Path[0].Literal, "/")
			paths[text] = append(paths[text], route.Site)
		}
	}
	return paths
}

// take reports whether a string is the path of the route that it stands in. The same text again is no path.
func (p routePaths) take(text string, at func() Site) bool {
	text = strings.Trim(text, "/")
	i := slices.IndexFunc(p[text], func(route Site) bool { return route.Holds(at()) })
	if i >= 0 {
		p[text] = slices.Delete(p[text], i, i+1)
	}
	return i >= 0
}

// readLookups records the first lookup of a name in each symbol that does not put a name together.
func (x *extractor) readLookups(lookup func() *regexp.Regexp, key string, computes map[int]bool) {
	for match := range x.codeMatches(lookup) {
		if site := x.siteAt(match[0]); !computes[site.From] && !x.namesLibrary(x.Text.Content[match[0]:match[1]]) {
			computes[site.From] = true
			x.Patterns = append(x.Patterns, Pattern{site, index.Computed.Ref(key)})
		}
	}
}

// namesLibrary reports whether some code has a name that is imported from a library.
func (x *extractor) namesLibrary(code string) bool {
	for offset, word := range words.All(code) {
		if isCalled := strings.HasPrefix(code[offset+len(word):], "("); x.Libraries[word] != "" && !isCalled {
			return true
		}
	}
	return false
}

// readWalks records the folders whose modules the file loads without naming any.
func (x *extractor) readWalks() {
	for match := range x.codeMatches(x.Walk) {
		pattern := path.Join("/", path.Dir(x.File.Path), "*")
		if start, end := match[2], match[3]; start >= 0 {
			pattern = x.Text.Content[start:end] + "/*"
		}
		x.Patterns = append(x.Patterns, Pattern{x.siteAt(match[0]), index.Files.Ref(pattern)})
	}
}

var pasted = lazy.Regexp(`(\w+_) *##|## *(_\w+)`)

// readPastes records the names that macros put together.
func (x *extractor) readPastes() {
	if !x.HasMacros || !strings.Contains(x.Text.Content, "##") {
		return
	}
	for match := range x.codeMatches(pasted) {
		name := string(pasted().ExpandString(nil, "${1}*${2}", x.Text.Content, match))
		x.Patterns = append(x.Patterns, Pattern{x.siteAt(match[0]), index.Computed.Ref(name)})
	}
}

// codeMatches yields the offsets of each match that is outside comments, and of its groups.
func (x *extractor) codeMatches(pattern func() *regexp.Regexp) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if pattern == nil {
			return
		}
		for _, match := range pattern().FindAllStringSubmatchIndex(x.Text.Content, -1) {
			if _, inComment := syntax.SpanAt(x.File.Comments, match[0]); !inComment && !yield(match) {
				return
			}
		}
	}
}

func (x *extractor) siteAt(offset int) Site {
	return x.site(&syntax.Expr{Span: syntax.Span{Start: offset, End: offset}})
}

// importsAt reports whether a string is what an import names, and that has been resolved.
func (x *extractor) importsAt(s Site) bool {
	uses := x.File.Uses
	i, _ := slices.BinarySearchFunc(uses, s, func(use index.Use, s Site) int {
		return Site{Line: use.Line, Col: use.Col}.compare(s)
	})
	return i < len(uses) && uses[i].Kind == index.Import && uses[i].Line == s.Line && uses[i].Col <= s.Col+1
}
