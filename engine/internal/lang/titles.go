package lang

// This file names files as people do.

import "slices"

// A Family is a language that stands for several, as TypeScript does for JavaScript too.
type Family interface {
	// TitleOf returns the title of the language that a file is written in.
	TitleOf(file string) string
}

// TitleOf returns the title of a source file's language.
func (s *Set) TitleOf(file string) string { return titleOf(s.OfSource(file), file) }

func titleOf(l Language, file string) string {
	if family, ok := l.(Family); ok {
		return family.TitleOf(file)
	}
	return l.Info().Title
}

// A Count is the number of files under one title.
type Count struct {
	Title string
	Files int
}

// Count counts those of some source files that are in a language. Its own title comes first.
func (s *Set) Count(l Language, files []string) []Count {
	counts := []Count{{Title: l.Info().Title}}
	for _, file := range files {
		if s.OfSource(file) != l {
			continue
		}
		title := titleOf(l, file)
		if i := slices.IndexFunc(counts, func(c Count) bool { return c.Title == title }); i >= 0 {
			counts[i].Files++
		} else {
			counts = append(counts, Count{title, 1})
		}
	}
	return slices.DeleteFunc(counts, func(c Count) bool { return c.Files == 0 })
}

// A Divided language embeds its code in files whose users know a place by another unit than the line.
type Divided interface {
	// Parts returns those of such a file, in order.
	Parts(text string) []Part
}

// A Part is a span of a file with the name that people know it by, such as "cell 3".
type Part struct {
	Name       string
	Start, End int
}
