package change

// This file ties changes in files that are not code to the code that they reach.

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// NameFile adds the symbols that embed a file that the user asks about, and reports
// whether there are any.
func (s *Set) NameFile(v *indexed.View, file string) bool {
	c := newComparison(s, v)
	for _, symbol := range s.Symbols {
		c.listed[symbol.Ref] = true
	}
	return c.addEmbedders(file)
}

// addEmbedders adds the symbols that embed a file, and reports whether any does.
func (c *comparison) addEmbedders(file string) (found bool) {
	for pattern := range c.after.Space(index.Embedded) {
		for name := file; name != "."; name = path.Dir(name) { // a folder embeds all below it
			if ok, _ := path.Match(c.after.Ref(pattern).Name, name); ok {
				for _, edge := range c.after.Users(pattern) {
					c.addPresent(Embedded, edge.Other)
				}
				found = true
			}
		}
	}
	return found
}

// isNamedInCode reports whether a string of any source file holds a file's name.
func isNamedInCode(v *indexed.View, file string) bool {
	name := path.Base(file)
	for info := range v.Graph.Files() {
		mayHold := true
		for _, word := range words.All(name) {
			mayHold = mayHold && words.Filter(info.Loose).MayHold(word)
		}
		if !mayHold {
			continue
		}
		text, err := v.Snapshot.Read(info.Path)
		if err != nil || text.Hash != info.Hash {
			return true
		}
		for _, span := range v.Graph.Facts(info.ID).Strings {
			literal := text.Content[span.Start:span.End]
			isLink := strings.Contains(literal, "://") // which only speaks of it
			if strings.Contains(literal, name) && !isLink {
				return true
			}
		}
	}
	return false
}

// addDependencies adds the imported packages whose versions a file has changed. It
// reports whether that accounts for the whole change: a dependency that nothing
// imports may still be used by one that is, or be imported under another name.
func (c *comparison) addDependencies(file File) bool {
	for _, l := range c.languages.All() {
		if manifests := l.Manifests(); manifests.ReaderOf(file.Path) != nil {
			return c.compareVersions(file, l.Info().Name, manifests)
		}
	}
	return false
}

func (c *comparison) compareVersions(file File, language string, manifests lang.Manifests) bool {
	read := func(text *source.Text) map[string]string {
		if text == nil {
			return map[string]string{}
		}
		return manifests.Reader(file.Path)(text.Content)
	}
	old, now := read(file.Old), read(file.New)
	if old == nil || now == nil || file.lost || file.Old == file.New {
		return false
	}
	names := maps.Clone(old)
	maps.Copy(names, now)
	accounted := true
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if old[name] != now[name] {
			accounted = name != "" && c.addImported(language+":"+name, manifests.ModuleSeparator) && accounted
		}
	}
	return accounted
}

// addImported adds a dependency's packages, and reports whether any is imported.
func (c *comparison) addImported(dependency, separator string) (found bool) {
	for id := range c.after.Space(index.Modules) {
		ref := c.after.Ref(id)
		rest, ok := strings.CutPrefix(strings.ToLower(ref.Name), strings.ToLower(dependency))
		if ok && (rest == "" || strings.HasPrefix(rest, separator)) {
			c.addPresent(Dependency, id)
			found = true
		}
	}
	return found
}
