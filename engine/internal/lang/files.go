package lang

// This file says which of a project's files are source.

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// Files is the part of a language that says which files are its source, and where the code in them is.
type Files struct {
	// RunsScript reports whether a first line that starts with "#!" has this language run a
	// file with no extension. Only one language in a set may have it.
	RunsScript func(line string) bool

	// Refuse returns why a source file should not be analysed, or nil.
	Refuse func(file, text string) error

	// IsMalformed is for configuration whose syntax is stricter than its extension says.
	IsMalformed func(file, text string) bool

	// Title is for a language that stands for several, as TypeScript does for JavaScript too.
	Title func(file string) string

	// Extract returns the code in a file that has it among other text; see [Info.Embedded]. It is as
	// long as the file, and each name in it is at the same offset, though perhaps on another line.
	Extract func(path, text string) string

	// Sections returns, in order, the parts by which people know a place in such a file.
	Sections func(text string) []Section
}

// A Section is a span of a file with its name, such as "cell 3".
type Section struct {
	Name       string
	Start, End int
}

// ErrMinified is the refusal of a bundle. It is no gap, as no one edits one.
var ErrMinified = errors.New("it is minified")

// The extensions of files that ripple shows, but does not index.
var (
	foreign = []string{".clj", ".dart", ".erl", ".ex", ".exs", ".hs", ".lua", ".m", ".ml", ".pl", ".swift", ".zig"}
	// partial files hold code, but may as well hold data or output.
	partial = []string{".def", ".inc"}
)

// IsSource reports whether a file is a program's source in any language, indexed or not.
func (s *Set) IsSource(file string) bool {
	extension := path.Ext(file)
	return s.Of(file) != nil && !s.IsSchema(file) || slices.Contains(foreign, extension) || s.find(func(i *Info) bool {
		return i.IsUsedBy(extension)
	}) != nil
}

// IsUnindexed reports whether a file holds code that no language's analyzer reads.
func (s *Set) IsUnindexed(file string) bool {
	return s.Of(file) == nil && (s.IsSource(file) || slices.Contains(partial, path.Ext(file)))
}

// IsScript reports whether a text starts with a line that has one of the languages run it.
func (s *Set) IsScript(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	l := s.ofScripts()
	return l != nil && strings.HasPrefix(line, "#!") && l.Files().RunsScript(line)
}

// ofScripts returns the language of the source files that have no extension, or nil.
func (s *Set) ofScripts() Language {
	for _, l := range s.all {
		if l.Files().RunsScript != nil {
			return l
		}
	}
	return nil
}

// Installed returns the names of the folders that hold installed dependencies, and
// of the files that mark a folder as one.
func (s *Set) Installed() (folders, markers []string) {
	for _, l := range s.all {
		libraries := &l.Info().Libraries
		folders = append(folders, libraries.Installed...)
		markers = append(markers, libraries.Markers...)
	}
	return folders, markers
}

// Strays returns the languages that are not worth starting a server for, given a
// project's source and configuration files. They have at most 20 files, under a
// tenth of all, and no configuration at the top of the project.
func (s *Set) Strays(files []string) []Language {
	const maxFiles, maxShare = 20, 10
	counts := map[Language]int{}
	configured := map[Language]bool{}
	total := 0
	for _, file := range files {
		if l := s.Of(file); l != nil {
			counts[l]++
			total++
		} else if !strings.Contains(file, "/") {
			configured[s.ConfiguredBy(file)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.all), func(l Language) bool {
		n := counts[l]
		return !l.Info().MayStray || configured[l] || n == 0 || n > maxFiles || n*maxShare >= total
	})
}

// Stem returns a file's name without its folder and its extension.
func Stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
