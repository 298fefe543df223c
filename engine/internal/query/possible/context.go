package possible

// This file finds the templates that still read a name which the code that renders them has stopped giving.

import (
	"ripple/engine/internal/query/change"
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
