package lang

// This file names files as people do.

import "slices"

// TitleOf returns the title of a source file's language.
func (s *Set) TitleOf(file string) string { return titleOf(s.OfSource(file), file) }

func titleOf(l Language, file string) string {
	if title := l.Files().Title; title != nil {
		return title(file)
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
