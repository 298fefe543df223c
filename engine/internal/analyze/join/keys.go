package join

// This file is the join by key, which is the same for every space once that has said which keys fit.

import (
	"cmp"

	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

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

// at returns the site of a place.
func (f *file) at(p naming.Place) site {
	return site{f, wiring.Site{From: p.From, Line: p.Line, Col: p.Col}}
}

// spell adds a use at a site that has the name of its target, in some spelling.
func (s site) spell(to index.Ref, kind index.UseKind, origin index.Origin) {
	if to != s.owner().ref() {
		s.inferred = append(s.inferred, index.Use{From: s.From, To: to, Kind: kind, Origin: origin, Line: s.Line, Col: s.Col})
	}
}

// addKeys records the keys that are matched by their spelling alone.
func (j *joiner) addKeys() {
	components := map[index.Ref][]symbol{}
	for _, f := range j.files {
		for _, key := range f.naming.Keys {
			if key.Kind == index.Provide {
				provider := cmp.Or(j.symbols[key.Provider], symbol{f, key.From})
				provider.provide(key.Ref, index.ByKey)
				components[key.Ref] = append(components[key.Ref], provider)
			}
		}
	}
	for _, f := range j.files {
		for _, key := range f.naming.Keys {
			switch at := f.at(key.Place); {
			case key.Kind == index.Provide:
			case key.Ref.Space == index.Files:
				at.infer(key.Ref, key.Kind, index.ByPattern)
			case key.Ref.Space != index.Components:
				at.spell(key.Ref, key.Kind, index.ByKey)
			case j.symbols[key.Provider].file != nil:
				at.spell(j.symbols[key.Provider].ref(), index.Call, index.ByKey)
			case len(components[key.Ref]) > 0:
				at.infer(key.Ref, key.Kind, index.ByKey)
				for _, component := range closest(f, components[key.Ref]) {
					at.spell(component.ref(), index.Call, index.ByKey)
				}
			}
		}
	}
}

// addLookups records the variables of the environment that are read by the strings which constants hold.
func (j *joiner) addLookups() {
	for _, f := range j.files {
		for _, place := range f.naming.Lookups {
			at := f.at(place)
			at.EndLine, at.EndCol = at.Line, at.Col+1
			for _, ref := range at.runs() {
				for _, name := range j.symbols[wiring.SymbolNode(ref)].constants() {
					at.infer(index.Variables.Ref(name), index.Require, index.ByKey)
				}
			}
		}
	}
}

// constants returns those of [naming.Facts] that a symbol holds, if there is a symbol.
func (s symbol) constants() (names []string) {
	if s.file == nil {
		return nil
	}
	for _, constant := range s.naming.Constants {
		if constant.From == s.i {
			names = append(names, constant.Text)
		}
	}
	return names
}

// closest returns those of some symbols whose folders have the most in common with a file's.
func closest(from *file, symbols []symbol) (found []symbol) {
	most := 0
	for _, s := range symbols {
		shared := 0
		for i := 0; i < min(len(s.Path), len(from.Path)) && s.Path[i] == from.Path[i]; i++ {
			if s.Path[i] == '/' {
				shared++
			}
		}
		if shared > most {
			most, found = shared, nil
		}
		if shared == most {
			found = append(found, s)
		}
	}
	return found
}
