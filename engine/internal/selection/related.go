package selection

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/change"
	"ripple/engine/internal/excerpt"
	"ripple/engine/internal/indexer"
	"ripple/engine/internal/language"
	"ripple/engine/internal/prose"
	"ripple/engine/internal/rank"
	"ripple/engine/internal/tokens"
	"ripple/index"
)

// The largest shares of the budget for what is not chosen by score.
const (
	mentionedShare = 0.35
	changedShare   = 0.1
	typesShare     = 0.035
	taskTypesShare = 0.1 // with only a task, a field may be what it is about
	callersShare   = 0.04
	testsShare     = 0.015
)

// pack chooses the pieces for a budget.
func (s *Selection) pack(budget int, mentioned []index.ID) {
	s.left, s.pieces, s.named, s.unshown = budget, nil, nil, nil
	s.shown, s.lines = map[index.ID]*piece{}, map[string][]excerpt.Span{}
	share := func(part float64) int { return int(part * float64(s.Budget)) }

	spare := 0
	for _, id := range mentioned {
		if !slices.ContainsFunc(s.seeds, func(seed change.Symbol) bool { return seed.ID == id }) && len(s.seeds) > 1 {
			spare = min(spare+Estimate(s.g, id), share(mentionedShare))
		}
	}
	s.addChanged(spare)
	s.addMentioned(mentioned, share(mentionedShare))
	changed := s.nameUnshown(share(changedShare))
	if s.fromTask {
		s.addTypes(share(taskTypesShare))
	} else {
		s.addTypes(share(typesShare))
	}
	tests := s.nameTests(share(testsShare))

	// Room is kept for naming the callers, and given back for each that is shown.
	callers := s.nameCallers(share(callersShare))
	s.addRelated(callers)
	callers = slices.DeleteFunc(slices.Clone(callers), func(l line) bool { return s.isShown(l.id) })
	s.named = slices.Concat(changed, callers, tests)
	s.counted = -len(callers)
	for _, hit := range s.callers {
		if !s.isShown(hit.ID) {
			s.counted++
		}
	}
}

// Estimate returns about what a symbol costs to show, without reading it.
func Estimate(g *index.Graph, id index.ID) int {
	ref := g.Ref(id)
	return g.Symbol(id).Size + 12 + (len(ref.Path)+len(ref.Name))/4
}

func (s *Selection) roleOf(id index.ID) string {
	if hit := s.impact.Hit(id); hit != nil && !hit.Foreign {
		return hit.Role.String()
	}
	return "related"
}

// A depth says how much of its comments related code keeps. Short ones always stay.
type depth uint8

const (
	distant depth = iota // none of the long ones
	near                 // the first sentence of its doc
	likely               // that, and all those inside it
)

// depthOf keeps the comments of code next to the change, if it may well be edited too.
func depthOf(c *rank.Candidate, role string) depth {
	const likelyScore = 0.25
	switch {
	case role == "related":
		return distant
	case c.Score < likelyScore:
		return near
	}
	return likely
}

// related returns a symbol as related code.
func (s *Selection) related(id index.ID, role string, d depth) (*piece, []excerpt.Span) {
	type key struct {
		id    index.ID
		role  string
		depth depth
	}
	type made struct {
		piece *piece
		spans []excerpt.Span
	}
	known := indexer.Derive(s.view, func(*indexer.View) *madePieces { return new(madePieces) })
	if m, ok := known.Load(key{id, role, d}); ok {
		return m.(made).piece, m.(made).spans
	}
	p, spans := s.makeRelated(id, role, d)
	if p != nil {
		known.Store(key{id, role, d}, made{p, spans})
	}
	return p, spans
}

// madePieces holds the pieces of related code that a view has needed. They are never changed.
type madePieces struct{ sync.Map }

func (s *Selection) makeRelated(id index.ID, role string, d depth) (*piece, []excerpt.Span) {
	code, ok := s.code(id)
	if !ok {
		return nil, nil
	}
	e, syntax := own(s.g, id, code), language.OfSource(s.g.Ref(id).Path).Syntax
	if len(e.Spans) == 0 {
		return nil, nil
	}
	switch symbol := s.g.Symbol(id); d {
	case distant:
		e = e.WithoutStubs(symbol).Bare(symbol, syntax)
	case near:
		e = e.Brief(symbol, syntax).BareInside(symbol, syntax)
	case likely:
		e = e.Brief(symbol, syntax)
	}
	form := "whole"
	if e.Shortened() {
		form = "shortened"
	}
	return newPiece(id, s.g.Ref(id), role, form, e), e.Spans
}

// addMentioned adds what the task points at, cut if need be.
func (s *Selection) addMentioned(mentioned []index.ID, room int) {
	for i, id := range mentioned {
		p, spans := s.related(id, "mentioned", likely)
		if p == nil || s.isShown(id) {
			continue
		}
		if limit := min(room, s.left) / min(len(mentioned)-i, 2); p.tokens > limit {
			if limit < smallestCut {
				continue
			}
			var e excerpt.Excerpt
			d := s.newDraft(change.Symbol{Ref: p.ref, ID: id, Before: change.None}, map[index.ID]excerpt.Excerpt{})
			d.whole = p
			p, e = d.shrink(limit)
			spans = e.Spans
		}
		if s.take(p, room, spans) {
			room -= p.tokens
		}
	}
}

// usedTypes returns the types that the changed code belongs to or names, in the order
// of their first use, and the fields, or an interface's methods, that it uses of each.
func (s *Selection) usedTypes() (types []index.ID, fields map[index.ID][]index.ID) {
	fields = map[index.ID][]index.ID{}
	seen := map[index.ID]bool{}
	note := func(id index.ID) {
		if (s.g.Kind(id) == index.KindField || s.g.Kind(s.g.Parent(id)) == index.KindInterface) && !seen[id] {
			seen[id], fields[s.g.Parent(id)] = true, append(fields[s.g.Parent(id)], id)
			id = s.g.Parent(id)
		}
		if s.g.Kind(id).IsType() && !seen[id] {
			seen[id], types = true, append(types, id)
		}
	}
	for _, p := range s.pieces {
		if !p.seed || p.id == change.None {
			continue
		}
		note(s.g.Parent(p.id))
		for use := range s.g.Places(p.id) {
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
				members, spent = membersOf(id), pieces[id].tokens
			}
			if p := s.declaration(id, members); p != nil && p.tokens-spent <= min(room, s.left) {
				pieces[id], room = p, room-p.tokens+spent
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
	if e.Range().Last == decl.EndLine-1 && len(strings.TrimSpace(code.Line(decl.EndLine))) <= 2 { // only its closing bracket is left
		e.Spans[len(e.Spans)-1].Last++
	}
	var b strings.Builder
	fmt.Fprintf(&b, "## %s %d-%d type%s\n", prose.Printable(s.g.Ref(id).String()), decl.NameLine, decl.EndLine, maskNote(e))
	for _, span := range e.Spans {
		b.WriteString(code.Lines(span.First, span.Last) + "\n")
	}
	if len(e.Spans) > 1 || e.Range().Last < decl.EndLine {
		b.WriteString("…\n")
	}
	return (&piece{id: id, ref: s.g.Ref(id), role: "type", form: "declaration", first: decl.NameLine}).with(b.String())
}

// nameCallers sets aside a line for each direct caller, for as many as fit.
func (s *Selection) nameCallers(room int) (lines []line) {
	const maxCode = 100
	for _, hit := range s.callers {
		if s.isShown(hit.ID) {
			continue
		}
		text := "## " + prose.Printable(s.g.Ref(hit.ID).String()) + " " + hit.Role.String()
		code, ok := s.code(hit.ID)
		read := func(string) (string, bool) { return code.Plain.Content, true }
		if ok {
			if sites := s.impact.Sites(hit, read); len(sites) > 0 {
				at := sites[0].Line
				text += fmt.Sprintf(", not shown; line %d%s: %s", at, maskNote(excerpt.Lines(code, excerpt.Span{First: at, Last: at})), prose.Around(code.Line(at), sites[0].Col, maxCode))
			}
		}
		cost := tokens.Count(text + "\n")
		if cost > min(room, s.left) {
			break
		}
		lines, room, s.left = append(lines, line{hit.ID, s.g.Ref(hit.ID), hit.Role.String(), text + "\n"}), room-cost, s.left-cost
	}
	return lines
}

// nameTests sets aside one line that names the nearest tests.
func (s *Selection) nameTests(room int) []line {
	const maxTests = 8
	subject := []string{s.Task}
	for _, seed := range s.seeds[:min(len(s.seeds), maxTests)] {
		subject = append(subject, seed.Ref.Name, path.Base(seed.Ref.Path))
	}
	terms := index.Terms(subject...)
	likeness := func(test index.ID) (sum float64) {
		for _, term := range index.Terms(s.g.Ref(test).Name, path.Base(s.g.Ref(test).Path)) {
			if slices.ContainsFunc(terms, func(t index.Term) bool { return t.Word() == term.Word() }) {
				sum += s.g.Rarity(term)
			}
		}
		return sum
	}
	var refs []index.Ref
	for _, id := range s.impact.NearestTests(maxTests, likeness) {
		refs = append(refs, s.g.Ref(id))
	}
	return s.nameInOneLine("Nearest tests", "test", refs, room)
}

// nameInOneLine names as many symbols as fit, and one in any case if there is room to
// spare. A path is given once for a run of symbols in the same file.
func (s *Selection) nameInOneLine(title, role string, refs []index.Ref, room int) (lines []line) {
	text, file := "## "+title+": ", ""
	for _, ref := range refs {
		if ref.Path == file && ref.Name != "" {
			text += prose.Printable(ref.Name)
		} else {
			text, file = text+prose.Printable(ref.String()), ref.Path
		}
		cost := tokens.Count(text) + 1
		if cost > min(room, s.left) && (len(lines) > 0 || cost > s.left/4) {
			break
		}
		lines, room, s.left, text = append(lines, line{change.None, ref, role, text}), room-cost, s.left-cost, ", "
	}
	if len(lines) > 0 {
		lines[len(lines)-1].text += "\n"
	}
	return lines
}

// sizeExponent is how much a candidate's size counts against its score. Below 1, it
// keeps an answer from crumbling into many small, unlikely functions.
const sizeExponent = 0.75

// Worth returns what candidates are taken in the order of.
func Worth(score float64, cost int) float64 {
	return score * math.Exp(-sizeExponent*math.Log(float64(cost)))
}

// addRelated fills the budget with candidates, by their score for what they cost.
func (s *Selection) addRelated(callers []line) {
	const maxMisses, leastScore = 12, 0.0005
	type choice struct {
		*rank.Candidate
		cost  int
		worth float64
	}
	var choices []choice
	for _, c := range s.candidates {
		if c.Score >= leastScore {
			cost := Estimate(s.g, c.ID)
			choices = append(choices, choice{c, cost, Worth(c.Score, cost)})
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.worth, a.worth) })

	misses := 0
	for _, c := range choices {
		refund := 0
		if i := slices.IndexFunc(callers, func(l line) bool { return l.id == c.ID }); i >= 0 {
			refund = tokens.Count(callers[i].text)
		}
		if c.cost*4/5 > s.left+refund || !s.standsAlone(c.Candidate) || s.isShown(c.ID) {
			continue
		}
		role := s.roleOf(c.ID)
		p, spans := s.related(c.ID, role, depthOf(c.Candidate, role))
		if s.left += refund; p != nil && s.take(p, s.left, spans) {
			continue
		}
		if s.left, misses = s.left-refund, misses+1; misses == maxMisses {
			return
		}
	}
}

// standsAlone reports whether a candidate says enough to be a piece of its own. A field
// does not, nor a class that is little but the line above its methods.
func (s *Selection) standsAlone(c *rank.Candidate) bool {
	const leastSize = 16
	kind := s.g.Kind(c.ID)
	return kind != index.KindField && (!kind.IsType() || s.g.Symbol(c.ID).Size >= leastSize || s.impact.Hit(c.ID) != nil)
}
