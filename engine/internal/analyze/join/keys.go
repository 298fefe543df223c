package join

// This file is the join by key, which is the same for every space once that has said which keys fit.

import "ripple/index"

// A match is what a requirement fits in one space.
type match struct {
	space  index.Space
	origin index.Origin
	keys   []index.Ref

	isSure bool // it requires just those keys
	isOpen bool // it may as well require any other
}

// require records what a site needs. What could not be matched is recorded too, so that no
// answer takes a key's requirers for all there are.
func (s site) require(m match) {
	kind := index.MayRequire
	if m.isSure {
		kind = index.Require
	}
	for _, key := range m.keys {
		s.infer(key, kind, m.origin)
	}
	if m.isOpen {
		s.infer(m.space.Unmatched(), index.MayRequire, m.origin)
	}
}

// provide records that a symbol stands behind a key.
func (s symbol) provide(key index.Ref, origin index.Origin) {
	s.declaration().infer(key, index.Provide, origin)
}

// addPatterns records the keys that strings spell. Files that are not source provide those too, so
// they are matched when a question is asked.
func (j *joiner) addPatterns() {
	for _, f := range j.files {
		for _, p := range f.wiring.Patterns {
			site{f, p.Site}.require(match{space: p.Key.Space, origin: index.ByPattern, keys: []index.Ref{p.Key}})
		}
	}
}
