package template

// This file finds the names by which markup asks for components.

import (
	"iter"
	"regexp"
	"strings"

	"ripple/engine/internal/base/lazy"
)

// Words are some words of a text, each with its offset.
type Words = iter.Seq2[int, string]

var (
	element   = lazy.Regexp(`<([A-Z]\w*|[a-z]\w*[-:][\w.:-]*\w)[\s/>]`)
	directive = lazy.Regexp(`[\s\[*]([a-z]+[A-Z]\w*)[\]=\s/>]|[^|]\|\s*([a-z]\w+)`)
)

// Tags yields the tags that are none of HTML's own: those with a capital or a dash.
func Tags(text string) Words { return groups(element, "<", text) }

// CustomElements is like [Tags], and leaves out those with a capital.
func CustomElements(text string) Words {
	return func(yield func(int, string) bool) {
		for offset, name := range Tags(text) {
			if strings.Contains(name, "-") && !yield(offset, name) {
				return
			}
		}
	}
}

// Directives yields the attributes in camel case, and the names after pipes.
func Directives(text string) Words { return groups(directive, "", text) }

// groups yields the one group that takes part in each match of a pattern, in a text that has some sign.
func groups(pattern func() *regexp.Regexp, sign, text string) Words {
	return func(yield func(int, string) bool) {
		if !strings.Contains(text, sign) {
			return
		}
		for _, at := range pattern().FindAllStringSubmatchIndex(text, -1) {
			group := at[2:]
			for group[0] < 0 {
				group = group[2:]
			}
			if !yield(group[0], text[group[0]:group[1]]) {
				return
			}
		}
	}
}
