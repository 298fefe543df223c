package selection

import (
	"fmt"
	"strings"

	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/base/prose"
	"ripple/index"
)

// usedTypes returns the types that the changed code belongs to or names, in the order
// of their first use, and the fields, or an interface's methods, that it uses of each.
func (s *Selection) usedTypes() (types []index.ID, fields map[index.ID][]index.ID) {
	fields = map[index.ID][]index.ID{}
	seen := map[index.ID]bool{}
	note := func(id index.ID) {
		if (s.g.Kind(id) == index.KindField || s.g.Kind(s.g.Parent(id)) == index.KindInterface) && !seen[id] {
			seen[id] = true
			fields[s.g.Parent(id)] = append(fields[s.g.Parent(id)], id)
			id = s.g.Parent(id)
		}
		if s.g.Kind(id).IsType() && !seen[id] {
			seen[id] = true
			types = append(types, id)
		}
	}
	for _, p := range s.pieces {
		seed, exists := p.id.Get()
		if !p.seed || !exists {
			continue
		}
		note(s.g.Parent(seed))
		for use := range s.g.Places(seed) {
			if id, ok := s.g.Lookup(use.To); ok {
				note(id)
			}
		}
	}
	return types, fields
}

// addTypes declares the types that the changed code depends on.
func (s *Selection) addTypes(room int) {
	types, fields := s.usedTypes()

	// Every type gets its first line before any gets its fields in use, or all its fields.
	rounds := []func(index.ID) []index.ID{nil, func(id index.ID) []index.ID { return fields[id] }}
	if s.fromTask {
		rounds = append(rounds, s.fieldsOf)
	}
	pieces := map[index.ID]*piece{}
	for _, membersOf := range rounds {
		for _, id := range types {
			if s.isShown(id) || membersOf != nil && pieces[id] == nil || room < 12 {
				continue
			}
			var members []index.ID
			spent := 0
			if membersOf != nil {
				members = membersOf(id)
				spent = pieces[id].tokens
			}
			if p := s.declaration(id, members); p != nil && p.tokens-spent <= min(room, s.left) {
				pieces[id] = p
				room = room - p.tokens + spent
			}
		}
	}
	for _, id := range types {
		if p := pieces[id]; p != nil {
			s.take(p, s.left, nil)
		}
	}
}

func (s *Selection) fieldsOf(typ index.ID) (fields []index.ID) {
	for id := range s.g.Siblings(typ) {
		if s.g.Parent(id) == typ && s.g.Kind(id) == index.KindField {
			fields = append(fields, id)
		}
	}
	return fields
}

// declaration returns the line that declares a type, and those of some of its fields.
func (s *Selection) declaration(id index.ID, fields []index.ID) *piece {
	code, ok := s.code(id)
	if !ok {
		return nil
	}
	decl := s.g.Symbol(id).Decls[0]
	last, _ := code.Plain.Position(max(decl.Body-1, decl.Name))
	spans := []excerpt.Span{{First: decl.NameLine, Last: last}}
	for _, field := range fields {
		if d := s.g.Symbol(field).Decls[0]; s.g.FileOf(field) == s.g.FileOf(id) && !s.isShown(field) {
			spans = append(spans, excerpt.Span{First: d.NameLine, Last: d.NameLine})
		}
	}
	e := excerpt.Lines(code, spans...)
	onlyBracketIsLeft := e.Range().Last == decl.EndLine-1 && len(strings.TrimSpace(code.Line(decl.EndLine))) <= 2
	if onlyBracketIsLeft {
		e.Spans[len(e.Spans)-1].Last++
	}
	var b strings.Builder
	name := prose.Printable(s.g.Ref(id).String())
	fmt.Fprintf(&b, "## %s %d-%d type%s\n", name, decl.NameLine, decl.EndLine, alterations(e))
	for _, span := range e.Spans {
		b.WriteString(code.Lines(span.First, span.Last) + "\n")
	}
	if len(e.Spans) > 1 || e.Range().Last < decl.EndLine {
		b.WriteString("…\n")
	}
	p := &piece{id: index.Some(id), ref: s.g.Ref(id), role: "type", form: "declaration", first: decl.NameLine}
	return p.with(b.String())
}
