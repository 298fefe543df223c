package resolve

import (
	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// wire gives a file's facts their wiring, once they have their uses.
func (p *Project) wire(d *syntax.Document, unit *outline.Unit) {
	file := unit.File
	conventions := p.LanguageOf(file.Path).Resolving().Conventions
	if conventions == nil {
		return
	}
	meanings := map[int][]wiring.Meaning{}
	add := func(offset int, s outline.Symbol) {
		isPlace := s.IsInInterface() || s.Is(syntax.Accessor)
		m := wiring.Meaning{Ref: s.Ref(), Kind: s.Kind(), IsPlace: isPlace, Signature: s.Facts().Signature}
		meanings[offset] = append(meanings[offset], m)
	}
	for i := 1; i < len(file.Symbols); i++ {
		for _, decl := range file.Symbols[i].Decls {
			add(decl.Name, unit.SymbolAt(i))
		}
	}
	for _, use := range file.Uses {
		s, found := p.Units.Lookup(use.To)
		if found && (use.Kind&index.Unwritten == 0 || s.Kind() == index.KindConstructor) {
			add(d.Text.LineStart(use.Line)+use.Col-1, s)
		}
	}
	var bases []wiring.Heir
	for _, m := range d.Mentions {
		if m.Kind == index.Extend && len(meanings[m.Offset]) == 0 {
			bases = append(bases, wiring.Heir{Class: m.From, Base: m.Name})
		}
	}
	source := wiring.Source{
		File: file, Text: d.Text, Program: d.Program, OwnerAt: d.OwnerAt, Bases: bases, Libraries: d.Libraries,
		Meanings: func(offset int) []wiring.Meaning { return meanings[offset] },
	}
	conventions.Extract(source)
	p.LanguageOf(file.Path).Resolving().Naming.Extract(source)
}
