package change

// This file finds the names that code has stopped giving the templates which it renders.

import (
	"cmp"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

// A LostName is one in a template, which a symbol that renders that gave a value and no longer does.
type LostName struct {
	keys.Place
	Name  string
	Giver index.Ref
}

// given matches a key, a keyword or a variable of an object that is set.
var given = lazy.Regexp(`["'](\w+)["'](?:\s*:|\s*=>|\]\s*=[^=])|[(,{]\s*(\w+)(?:=[^=]|:[^:])|@(\w+)\s*=[^=]`)

// LostContext returns the places of such names.
func (s *Set) LostContext(v *indexed.View) (lost []LostName, err error) {
	for _, seed := range s.Symbols {
		id, exists := seed.ID.Get()
		names := s.noLongerGiven(v.Graph, seed)
		if !exists || len(names) == 0 {
			continue
		}
		for _, file := range keys.Of(v).Rendered(id) {
			text, readErr := v.Snapshot.Read(file)
			if readErr != nil {
				err = cmp.Or(err, indexed.ErrMoved)
				continue
			}
			for offset, name := range template.Variables(file, text.Content) {
				if line, col := text.Position(offset); names[name] {
					lost = append(lost, LostName{keys.Place{Path: file, Line: line, Col: col}, name, seed.Ref})
				}
			}
		}
	}
	return lost, err
}

// noLongerGiven returns the names that a symbol set before the change, and that it does not spell now.
func (s *Set) noLongerGiven(g *index.Graph, seed Symbol) words.Set {
	id, exists := seed.ID.Get()
	before, existed := seed.Before.Get()
	file, _ := s.File(seed.Ref.Path)
	if !exists || !existed || file.Old == nil || file.New == nil || !g.Kind(id).Callable() || g.Is(id, index.TestCode) {
		return nil
	}
	names := words.Set{}
	for _, match := range given().FindAllStringSubmatch(codeOf(file.Old, s.Before.Symbol(before)), -1) {
		names[cmp.Or(match[1:]...)] = true
	}
	for _, word := range words.All(codeOf(file.New, g.Symbol(id))) {
		delete(names, word)
	}
	return names
}

func codeOf(text *source.Text, symbol *index.Symbol) string {
	decl := symbol.Decls[0]
	return text.Content[min(decl.Start, len(text.Content)):min(decl.End, len(text.Content))]
}
