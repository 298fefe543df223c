package keys

// This file finds the keys that a user names, and those that stand for a template.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/filepattern"
	"ripple/engine/internal/lang/template"
	"ripple/index"
)

// Named returns the keys that a text means. It is an ID, or one without its prefix.
func Named(g *index.Graph, text string) (found []index.ID) {
	for _, s := range named {
		name := strings.TrimPrefix(strings.TrimSpace(text), s.Prefix())
		if id, ok := g.Lookup(s.Ref(name)); ok && s.Prefix() != "" {
			found = append(found, id)
		}
	}
	return found
}

// Providers returns the symbols that stand behind a key.
func Providers(g *index.Graph, key index.ID) (providers []index.ID) {
	for _, edge := range g.Users(key) {
		if edge.Kinds&index.Provide != 0 {
			providers = append(providers, edge.Other)
		}
	}
	return providers
}

// Rendering returns the patterns by which code names a template, or one that takes it in at any remove.
func (t *Table) Rendering(file string) (patterns []index.ID) {
	templates := []string{file}
	for i := 0; i < len(templates); i++ {
		for _, key := range t.OfFile(templates[i]) {
			if namesFile(t.g.Ref(key).Name, templates[i]) {
				patterns = append(patterns, key)
			}
		}
		for _, place := range t.Outside(t.g, index.Files.Ref(templates[i])) {
			if template.Is(place.Path) && !slices.Contains(templates, place.Path) {
				templates = append(templates, place.Path)
			}
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

func namesFile(pattern, file string) bool {
	return slices.ContainsFunc(namesOfFile(file), func(name string) bool { return filepattern.Names(pattern, name) })
}

// Rendered returns the templates that a symbol names, and those that they take in at any remove.
func (t *Table) Rendered(id index.ID) (templates []string) {
	var patterns []string
	for _, edge := range t.g.Uses(id) {
		if key := t.g.Ref(edge.Other); key.Space == index.Files && !filepattern.IsVague(key.Name) {
			patterns = append(patterns, key.Name)
		}
	}
	readers := t.readersOf(index.Files)
	for len(patterns) > 0 {
		named := filepattern.NewIndex(patterns)
		isNamed := func(name string) bool { return len(named.Fitting(name)) > 0 }
		patterns = nil
		for _, r := range readers {
			if template.Is(r.path) && slices.ContainsFunc(namesOfFile(r.path), isNamed) &&
				!slices.Contains(templates, r.path) {
				templates = append(templates, r.path)
				for _, n := range t.needsOf(r, index.Files) {
					patterns = append(patterns, n.name)
				}
			}
		}
	}
	return templates
}
