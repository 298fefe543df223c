package record

// This file finds the tests that another tool's names mean.

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"ripple/engine/internal/lang"
	"ripple/index"
)

// spellings holds tests by each way to end their full names, as [plainName] has it.
type spellings map[string][]index.Ref

func spellingsOf(tests []lang.Test) spellings {
	s := spellings{}
	for _, test := range tests {
		if test.Example {
			continue
		}
		name := strings.ReplaceAll(test.Name, ".", "/")
		places := []string{test.Path, strings.TrimSuffix(test.Path, path.Ext(test.Path))}
		if name != "" { // a namespace may follow the folders, and leave out the file
			places = append(places, path.Dir(test.Path))
		}
		for _, place := range places {
			for ending := range endingsOf(path.Join(place, name)) {
				if key := plainName(ending); !slices.Contains(s[key], test.Ref) {
					s[key] = append(s[key], test.Ref)
				}
			}
		}
	}
	return s
}

// find returns the tests that fit the longest ending of a name. That must have its class or its file, if the name does.
func (s spellings) find(name string) []index.Ref {
	whole := strings.NewReplacer("::", "/", `\`, "/", ".", "/").Replace(name)
	for ending := range endingsOf(whole) {
		if refs := s[plainName(ending)]; refs != nil && (ending == whole || strings.Contains(ending, "/")) {
			return refs
		}
	}
	return nil
}

// plainName joins the words of a name by underscores, as LCOV must, and in small letters.
func plainName(name string) string {
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, isSign), "_"))
}

// endingsOf yields a path, and then what follows each slash in it.
func endingsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more && text != "" && yield(text); {
			_, text, more = strings.Cut(text, "/")
		}
	}
}
