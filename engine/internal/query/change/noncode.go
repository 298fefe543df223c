package change

// This file ties changes in files that are not code to the code that they reach.

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/filepattern"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

// NameFile adds what leads to the code that embeds or renders a file that the user asks about, and reports
// whether there is any.
func (s *Set) NameFile(v *indexed.View, file string) bool {
	c := newComparison(s, v)
	for i, symbol := range s.Symbols {
		c.listed[symbol.Ref] = i
	}
	return c.addEmbedders(file) || c.addRenderers(file)
}

// addRenderers adds the names by which code asks for a template, and reports whether any code but a test's does.
func (c *comparison) addRenderers(file string) bool {
	if !template.Is(file) {
		return false
	}
	patterns := keys.Of(c.view).Rendering(file)
	isProduct := func(edge index.Edge) bool { return !c.after.Is(edge.Other, index.TestCode) }
	if !slices.ContainsFunc(patterns, func(id index.ID) bool {
		return slices.ContainsFunc(c.after.Users(id), isProduct)
	}) {
		return false
	}
	for _, pattern := range patterns {
		c.addPresent(Rendered, pattern)
	}
	c.Templates = append(c.Templates, file)
	return true
}

// addVariables adds the variables of the environment that stand on the changed lines of a file which is no source.
func (c *comparison) addVariables(file File) {
	if c.languages.IsSource(file.Path) || lang.IsProse(file.Path) || lang.IsForTools(file.Path) ||
		file.Old == file.New {
		return
	}
	counts := map[string]int{}
	for text, sign := range map[*source.Text]int{file.Old: -1, file.New: 1} {
		if text == nil {
			continue
		}
		for line := range strings.Lines(text.Content) {
			counts[strings.TrimSpace(line)] += sign
		}
	}
	var ids []index.ID
	for line, count := range counts {
		for _, word := range words.All(line) {
			if id, ok := c.after.Lookup(index.Variables.Ref(word)); ok && count != 0 && !strings.HasPrefix(line, "#") {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	for _, id := range ids {
		c.addPresent(Configured, id)
	}
}

// addLostKey adds a key that nothing provides any more, unless the symbols that are gone stand for just that.
func (c *comparison) addLostKey(key index.ID) {
	if c.Before.SpaceOf(key) == index.Routes {
		c.addGone(Rerouted, key)
		return
	}
	isListed := func(provider index.ID) bool {
		_, isKept := c.forward(provider)
		return !isKept && c.Before.Kind(provider) == index.KindField && c.isListed(c.Before.Ref(provider))
	}
	if !slices.ContainsFunc(keys.Providers(c.Before, key), isListed) {
		c.addGone(Removed, key)
	}
}

// addEmbedders adds the symbols that embed a file, and reports whether any does.
func (c *comparison) addEmbedders(file string) (found bool) {
	for _, pattern := range keys.Of(c.view).OfFile(file) {
		for _, edge := range c.after.Users(pattern) {
			if edge.Kinds&index.Require != 0 {
				c.addPresent(Embedded, edge.Other)
				found = true
			}
		}
	}
	return found
}

// mayBeRead reports whether a program may read a file of prose: it is a test, or code names it or its folder.
// A folder's name is spelled for many reasons, so that code must be above the folder, or also spell the extension.
func mayBeRead(v *indexed.View, file string) bool {
	g, table := v.Graph, keys.Of(v)
	spellsExtension := map[index.ID]bool{}
	for _, r := range table.Loading(file) {
		if !filepattern.IsVague(g.Ref(r.Key).Name) {
			return true
		}
		spellsExtension[g.FileOf(r.User)] = true
	}
	isDocument := slices.ContainsFunc(v.Snapshot.Languages.All(), func(l lang.Language) bool {
		return l.Tests().Documents != nil && slices.Contains(l.Tests().Documents(v.Project()), file)
	})
	return isDocument || slices.ContainsFunc(table.Listing(file), func(user index.ID) bool {
		isNear := lang.Within(path.Dir(g.Ref(user).Path), path.Dir(path.Dir(file))) || strings.Count(file, "/") == 1
		return spellsExtension[g.FileOf(user)] || isNear && !lang.IsAside(file) && !lang.IsAboutProject(file)
	})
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
