package template

// This file finds the names in a template's code, as against its text.

import (
	"iter"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
)

// IsEmbedded reports whether a string of some source may be a template.
func IsEmbedded(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%") || tag().MatchString(text)
}

var field = lazy.Regexp(`\{\w*((?:\.\w+)+)[}!:]`)

// Fields returns the members that a format string takes from its arguments, as "{0.name}" does.
func Fields(text string) (names []string) {
	if !strings.Contains(text, "{") {
		return nil
	}
	for _, match := range field().FindAllStringSubmatch(text, -1) {
		names = append(names, strings.Split(match[1], ".")[1:]...)
	}
	return names
}

// unmarked lists the extensions of the dialects in which no delimiter tells code from text.
var unmarked = []string{".cshtml", ".haml", ".pug", ".razor", ".slim", ".mako"}

var tag = lazy.Regexp(`<[A-Za-z][\w-]*\s[^<>]*=["']`)

// Names yields the words of a template's code that may name a member or a function, each with its offset.
func Names(file, text string) iter.Seq2[int, string] {
	if slices.Contains(unmarked, path.Ext(file)) {
		return words.All(text)
	}
	return func(yield func(int, string) bool) {
		for _, at := range findCode(text) {
			part := text[at[0]:at[1]]
			isProgram := strings.HasPrefix(part, "<%") // in which a call needs no brackets
			for offset, word := range words.All(part) {
				isMember := strings.ContainsAny(part[offset-1:offset], ".>#") || strings.HasSuffix(part[:offset], "::")
				before := strings.TrimRight(part[:offset], " ")
				isCalled := strings.HasPrefix(part[offset+len(word):], "(") || before == "{%" ||
					strings.HasSuffix(before, "|")
				if !isProgram && !isMember && !isCalled {
					continue
				}
				if !yield(at[0]+offset, word) {
					return
				}
			}
		}
	}
}

// NameOffsets returns the offsets of all the [Names] of a template.
func NameOffsets(file, text string) map[int]bool {
	offsets := map[int]bool{}
	for offset := range Names(file, text) {
		offsets[offset] = true
	}
	return offsets
}

// Variables yields the words of a template's code that are no member, each with its offset.
func Variables(file, text string) Words {
	if slices.Contains(unmarked, path.Ext(file)) {
		return words.All(text)
	}
	return func(yield func(int, string) bool) {
		for _, at := range findCode(text) {
			for offset, word := range words.All(text[at[0]:at[1]]) {
				before := text[at[0]+offset-1]
				if !strings.ContainsRune(`.>|/"'`, rune(before)) && !yield(at[0]+offset, word) {
					return
				}
			}
		}
	}
}
