// Package filepattern reads the words by which code and settings name files, and finds those that fit a file.
//
// A pattern is a path in which a star stands for any text. One that starts with a slash is from the project's
// root. Any other may be the end of a path, since the folder that it starts from is seldom known.
package filepattern

import (
	"iter"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
)

const maxLength = 200

var (
	token  = lazy.Regexp(`[\pL\pN_*@~+:\[\]./-]+`)
	suffix = lazy.Regexp(`[\pL\pN_*\]]\.[\pL_*][\pL\pN_*]*$`)
	stars  = lazy.Regexp(`\*(?:/?\*)*`)
)

// In yields the patterns that a text of a file spells, each with its offset.
func In(file, text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if !strings.ContainsAny(text, "./") {
			return
		}
		for _, at := range token().FindAllStringIndex(text, -1) {
			word := text[at[0]:at[1]]
			pattern, ok := read(file, word)
			if ok && !yield(at[0], pattern) {
				return
			}
			// A module's name with no folder and no extension fits nothing by its end.
			isBare := ok && strings.HasPrefix(word, ".") && !strings.ContainsAny(pattern, "./")
			if isBare && !yield(at[0], "/"+path.Join(path.Dir(file), word)) {
				return
			}
		}
	}
}

// read returns the pattern in a word that has an extension or a folder. A URL has none.
func read(file, word string) (string, bool) {
	if len(word) > maxLength || strings.Contains(word, "//") || !strings.ContainsAny(word, "./") {
		return "", false
	}
	word, _, _ = strings.Cut(word, ":") // a symbol or a line may follow
	word = stars().ReplaceAllString(word, "*")
	hasFolder := strings.Contains(strings.TrimRight(word, "/"), "/") &&
		!strings.HasPrefix(strings.TrimLeft(word, "*"), "/")
	if !hasFolder && !suffix().MatchString(word) {
		return "", false
	}
	rest := word
	for _, start := range []string{"@/", "~/", "*/", "/", "./"} {
		rest = strings.TrimPrefix(rest, start)
	}
	for strings.HasPrefix(rest, "../") {
		rest = rest[len("../"):]
	}
	if isRelative := strings.HasPrefix(word, "."); isRelative && strings.HasPrefix(rest, "*") {
		return "/" + path.Join(path.Dir(file), word), true // its end alone would fit too much
	}
	return strings.TrimSuffix(rest, "/"), strings.Trim(rest, "*./") != ""
}

// IsVague reports whether a pattern gives no more than an extension.
func IsVague(pattern string) bool {
	return strings.HasPrefix(pattern, "*.") && !strings.Contains(pattern, "/")
}

// IsGlob reports whether a pattern may fit many files.
func IsGlob(pattern string) bool { return strings.Contains(pattern, "*") }

// Fits reports whether a pattern names a file: with its extension or without, as a module with
// dots between its folders, or by a folder that it is in.
func Fits(pattern, file string) bool {
	if rooted, isRooted := strings.CutPrefix(pattern, "/"); isRooted {
		for name := file; name != "."; name = path.Dir(name) {
			if matches(rooted, name) {
				return true
			}
		}
		return matches(rooted, withoutExtension(file))
	}
	module := withoutExtension(file)
	isPackage := strings.HasSuffix(pattern, ".*") && !strings.Contains(pattern, "/") // as against a name with any extension
	if !isPackage && endsIn(file, pattern) || strings.Contains(pattern, "/") && (endsIn(module, pattern) || isBelow(file, pattern)) {
		return true
	}
	// A module's name may go on to a symbol inside it.
	parts := strings.Split(pattern, ".")
	for n := len(parts); n >= 2 && n >= len(parts)-2 && parts[0] != "*"; n-- {
		if endsIn(module, strings.Join(parts[:n], "/")) {
			return true
		}
	}
	return false
}

// Names is like [Fits], but is false for a pattern that fits others too, as a glob or a folder does.
func Names(pattern, file string) bool {
	isFolder := isBelow(file, strings.TrimPrefix(pattern, "/"))
	return !IsGlob(pattern) && !isFolder && Fits(pattern, file)
}

func withoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// isBelow reports whether a file is in a folder whose path ends in a pattern.
func isBelow(file, pattern string) bool { return strings.Contains("/"+file, "/"+pattern+"/") }

// endsIn reports whether a pattern matches the last segments of a path.
func endsIn(name, pattern string) bool {
	return matches(pattern, name) || matches("*/"+pattern, name)
}

// matches reports whether a pattern matches all of a name.
func matches(pattern, name string) bool {
	start, pattern, hasStar := strings.Cut(pattern, "*")
	name, ok := strings.CutPrefix(name, start)
	if !ok || !hasStar {
		return ok && name == ""
	}
	for {
		part, rest, hasMore := strings.Cut(pattern, "*")
		if !hasMore {
			return strings.HasSuffix(name, part)
		}
		_, after, found := strings.Cut(name, part)
		if !found {
			return false
		}
		pattern, name = rest, after
	}
}

// An Index finds, among many patterns, those that fit a file.
type Index struct {
	patterns []string
	byWord   map[string][]int
}

// NewIndex returns the index of some patterns.
func NewIndex(patterns []string) *Index {
	x := &Index{patterns: patterns, byWord: map[string][]int{}}
	for i, pattern := range patterns {
		word := sureWord(pattern)
		x.byWord[word] = append(x.byWord[word], i)
	}
	return x
}

func isSeparator(r rune) bool { return r == '/' || r == '.' }

// sureWord returns the longest word that every path which fits a pattern has, or "". The last two of a dotted name
// may be symbols.
func sureWord(pattern string) (longest string) {
	parts := strings.Split(pattern, ".")
	sure := strings.Join(parts[:min(len(parts), max(2, len(parts)-2))], ".")
	for _, word := range strings.FieldsFunc(sure, isSeparator) {
		if !IsGlob(word) && len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

// Fitting returns the indexes of the patterns that fit a file, in order.
func (x *Index) Fitting(file string) (found []int) {
	for _, word := range append(strings.FieldsFunc(file, isSeparator), "") {
		for _, i := range x.byWord[word] {
			if Fits(x.patterns[i], file) {
				found = append(found, i)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
