package report

// This file names the parts of files that people do not know by their lines, such as a notebook's cells.

import (
	"sort"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/impact"
)

// place spells a site, and notes the part of its file that it is in.
func (b *builder) place(site impact.Site) string {
	place := site.String()
	file := b.divided(site.Path)
	if len(file.parts) > 0 {
		offset := file.text.LineStart(site.Line) + site.Col - 1
		i := sort.Search(len(file.parts), func(i int) bool { return file.parts[i].End > offset })
		if i < len(file.parts) && file.parts[i].Start <= offset {
			b.Parts[place] = file.parts[i].Name
		}
	}
	return place
}

// A dividedFile is a file's text with its parts. Most files have none, and are not read.
type dividedFile struct {
	text  *source.Text
	parts []lang.Section
}

func (b *builder) divided(path string) dividedFile {
	file, isKnown := b.dividedFiles[path]
	if isKnown {
		return file
	}
	l := b.view.Snapshot.Languages.Of(path)
	if l != nil && l.Info().Embeds(path) && l.Files().Sections != nil {
		if text, err := b.view.Snapshot.Read(path); err == nil {
			file = dividedFile{text, l.Files().Sections(text.Content)}
		}
	}
	b.dividedFiles[path] = file
	return file
}

// parts holds the name of the part that each of some places is in.
type parts map[string]string

// after returns what follows a place in text.
func (p parts) after(place string) string {
	if p[place] == "" {
		return ""
	}
	return " (" + p[place] + ")"
}
