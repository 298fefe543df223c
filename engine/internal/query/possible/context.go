package possible

// This file finds the templates that take in a changed one, or still read a name which they are no longer given.

import (
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

func (f *finder) addLostContext(c *change.Set) error {
	lost, err := c.LostContext(f.view)
	p := &pool{number: len(f.pools)}
	f.pools = append(f.pools, p)
	for _, name := range lost {
		f.add(p, Site{Path: name.Path, Line: name.Line, Col: name.Col, Why: Template, Chance: reasons[Unimported].chance})
	}
	return err
}

// addIncluders adds the places where other templates take in one that has changed.
func (f *finder) addIncluders(c *change.Set) {
	p := &pool{number: len(f.pools)}
	f.pools = append(f.pools, p)
	for _, file := range c.Templates {
		for _, at := range keys.Of(f.view).Outside(f.g, index.Files.Ref(file)) {
			f.add(p, Site{Path: at.Path, Line: at.Line, Col: at.Col, Why: Template, Chance: reasons[Unimported].chance})
		}
	}
}
