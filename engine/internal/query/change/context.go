package change

// This file finds the symbols whose text is as it was, but not the code around it.

import (
	"slices"

	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// compareContexts adds the symbols of an edited file that other lines of it have changed: its
// imports, the lines that govern them, and the order in which they are run.
func (c *comparison) compareContexts(file, before index.ID) {
	texts, _ := c.File(c.after.Ref(file).Path)
	if texts.Old == nil || texts.New == nil {
		return
	}
	old := c.languages.Read(texts.Path, texts.Old)
	now := c.languages.Read(texts.Path, texts.New)
	if slices.Contains(c.Reimported, texts.Path) {
		c.compareImports(file, before, old, now)
	}
	if !slices.Equal(projectImports(old), projectImports(now)) {
		for other := range c.after.Files() {
			if other.Language == c.after.Info(file).Language {
				c.addHidden(other.ID)
			}
		}
	}
	reordered := map[string]bool{}
	for _, name := range syntax.Reordered(old, now) {
		reordered[name] = true
	}
	oldContexts := old.Contexts()
	contexts := now.Contexts()
	for id := range c.after.Siblings(file) {
		ref := c.after.Ref(id)
		isGoverned := contexts[""] != oldContexts[""] || contexts[ref.Name] != oldContexts[ref.Name]
		switch before, existed := c.back(id); {
		case !existed:
		case isGoverned && id != file:
			c.add(ref, Rebound, id, before)
		case isGoverned, reordered[ref.Name]:
			c.add(ref, Body, id, before)
		}
	}
}

// projectImports returns hashes of what a file imports on behalf of its whole project, in order.
func projectImports(d *syntax.Document) (sources []uint64) {
	for _, binding := range d.Bindings {
		if binding.Name == syntax.Everywhere {
			sources = append(sources, binding.Source)
		}
	}
	slices.Sort(sources)
	return sources
}
