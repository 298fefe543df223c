package settings

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"ripple/engine/internal/base/source"

	"github.com/bmatcuk/doublestar/v4"
)

// ProjectFile is the name of a project's settings file, at its root.
const ProjectFile = ".ripple.toml"

// Project holds a project's settings. The zero value is the defaults.
type Project struct {
	// Include and Exclude are doublestar patterns from the project's root. One
	// that matches a folder matches all that is in it.
	Include, Exclude []string

	// GoTags are build tags. Each is a plain word, safe in a command line.
	GoTags []string

	// Encoding names that of the files that are not UTF-8 and state none of their own.
	Encoding string
}

// LoadProject reads the text of a [ProjectFile].
func LoadProject(text string) (Project, error) {
	var file struct {
		Version  int      `toml:"version"`
		Include  []string `toml:"include"`
		Exclude  []string `toml:"exclude"`
		GoTags   []string `toml:"go_tags"`
		Encoding string   `toml:"encoding"`
	}
	if err := decode(ProjectFile, text, &file); err != nil {
		return Project{}, err
	}
	for _, patterns := range [][]string{file.Include, file.Exclude} {
		for i, pattern := range patterns {
			patterns[i] = strings.TrimPrefix(path.Clean(pattern), "/")
			if strings.ContainsRune(pattern, unicode.ReplacementChar) {
				return Project{}, fmt.Errorf("%s:%d: this pattern is not UTF-8: save the file as UTF-8", ProjectFile, lineOf(text, pattern))
			}
			if !isPattern(patterns[i]) {
				return Project{}, fmt.Errorf(`%s:%d: %q is not a pattern of paths within the project, such as "src" or "**/*.pb.go"`,
					ProjectFile, lineOf(text, pattern), pattern)
			}
		}
	}
	for _, tag := range file.GoTags {
		if !isTag(tag) {
			return Project{}, fmt.Errorf("%s:%d: %q is not a build tag: give each tag as a string of letters, digits, dots and underscores",
				ProjectFile, lineOf(text, tag), tag)
		}
	}
	if file.Encoding != "" && !source.IsEncoding(file.Encoding) {
		const hint = `name one such as "gbk", "shift_jis" or "cp1251"; UTF-16 is known by its byte order mark`
		line := lineOf(text, "encoding")
		return Project{}, fmt.Errorf("%s:%d: unknown encoding %q: %s", ProjectFile, line, file.Encoding, hint)
	}
	return Project{Include: file.Include, Exclude: file.Exclude, GoTags: file.GoTags, Encoding: file.Encoding}, nil
}

// maxChoices bounds the {a,b} groups of a pattern, since the time to match
// doubles with each.
const maxChoices = 6

func isPattern(s string) bool {
	first, _, _ := strings.Cut(s, "/")
	staysInside := first != "" && first != "." && first != ".."
	return staysInside && strings.Count(s, "{") <= maxChoices && doublestar.ValidatePattern(s)
}

func isTag(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.'
	})
}

// Wants reports whether a file is to be indexed: it is included, or nothing is,
// and it is not excluded. Its name is relative to the root, with forward slashes.
func (p Project) Wants(name string) bool {
	return (len(p.Include) == 0 || matches(p.Include, name)) && !matches(p.Exclude, name)
}

// matches reports whether a pattern matches name or a folder that holds it.
func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
			if doublestar.MatchUnvalidated(pattern, name[:end]) {
				return true
			}
		}
		return false
	})
}
