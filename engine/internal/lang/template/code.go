package template

// This file tells a template's code from its text. A pattern would take a tenth of a second for each megabyte.

import (
	"strings"

	"ripple/engine/internal/base/lazy"
)

// delimiters holds the pairs that enclose code in some dialect.
var delimiters = [...]struct{ open, close string }{
	{"{{", "}}"}, {"{%", "%}"}, {"{!!", "!!}"}, {"<%", "%>"}, {"<?", "?>"}, {"<#", ">"},
	{"${", "}"}, {"#{", "}"}, {"*{", "}"},
}

var (
	directiveCall = lazy.Regexp(`\A@\w+ ?\([^\n]*\)`)
	codeAttribute = lazy.Regexp(`\A(?:[(\[*:@][\w.:()\[\]-]+|(?:v-|x-|ng-|th:|wire:|on|data-action)[\w.:-]*)\z`)
)

// findCode returns the start and the end of each piece of code: what delimiters enclose, a directive
// with its arguments, or an attribute that a framework evaluates.
func findCode(text string) (spans [][2]int) {
	s := codeScanner{text: text, absent: map[string]bool{}}
	for i := 0; i < len(text); i++ {
		end, isCode := 0, false
		switch text[i] {
		case '{', '<', '$', '#', '*':
			end, isCode = s.delimited(i)
		case '@':
			if at := directiveCall().FindStringIndex(text[i:]); at != nil {
				end, isCode = i+at[1], true
			}
		case ' ', '\t', '\n', '\r', '\f':
			end, isCode = s.attribute(i + 1)
		}
		if isCode {
			spans = append(spans, [2]int{i, end})
			i = end - 1
		}
	}
	return spans
}

// A codeScanner finds where a piece of code ends, given where it may start.
type codeScanner struct {
	text   string
	absent map[string]bool // the closers that the rest of the text lacks
}

func (s codeScanner) delimited(start int) (end int, ok bool) {
	for _, pair := range delimiters {
		if strings.HasPrefix(s.text[start:], pair.open) {
			return s.after(pair.close, start+len(pair.open))
		}
	}
	return 0, false
}

func (s codeScanner) attribute(start int) (end int, ok bool) {
	rest := s.text[start:]
	length := strings.IndexFunc(rest, func(r rune) bool { return r == '=' || r <= ' ' })
	if length <= 0 || !strings.HasPrefix(rest[length:], `="`) && !strings.HasPrefix(rest[length:], "='") {
		return 0, false
	}
	if !codeAttribute().MatchString(rest[:length]) {
		return 0, false
	}
	return s.after(rest[length+1:length+2], start+length+2)
}

// after returns the offset just past the next closer.
func (s codeScanner) after(closer string, from int) (end int, ok bool) {
	if s.absent[closer] {
		return 0, false
	}
	i := strings.Index(s.text[from:], closer)
	s.absent[closer] = i < 0
	return from + i + len(closer), i >= 0
}
