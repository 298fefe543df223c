package selection

import (
	"fmt"
	"path"
	"slices"

	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/answer/tokens"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// A draft is a changed symbol before its share of the budget is known.
type draft struct {
	change.Symbol
	code  excerpt.Excerpt
	whole *piece
	bare  func() excerpt.Excerpt // the code without its long comments
	diff  string
	focus []int // the lines to keep if it must be cut
}

// smallestCut is the size below which a cut symbol shows nothing of use.
const smallestCut = 160

// addChanged adds the changed code. If it does not all fit, it leaves a part of the
// budget for the rest, and shares the other part evenly: a small symbol stays whole,
// a large one is cut, and if there are too many the least urgent are only counted.
func (s *Selection) addChanged(spare int) {
	var drafts []*draft
	total := 0
	covered := map[index.ID]excerpt.Excerpt{}
	for _, seed := range s.seeds {
		if len(drafts) > s.left/10 { // more than could fit by any means
			s.unshown = append(s.unshown, seed)
		} else if d := s.newDraft(seed, covered); d != nil {
			drafts = append(drafts, d)
			total += d.whole.tokens
		}
	}
	room, limit := s.left-spare, s.left
	if len(drafts) == 1 && total > room && drafts[0].withoutComments().tokens <= room {
		limit = room
	} else if total > room {
		room = min(room, s.left*4/5)
		for n := len(drafts) - 1; n > 0 && cost(drafts, smallestCut) > room; n-- {
			s.unshown = slices.Insert(s.unshown, 0, drafts[n].Symbol)
			drafts = drafts[:n]
		}
		for limit = room; limit > smallestCut && cost(drafts, limit) > room; {
			limit -= 1 + limit/50
		}
	}
	first := len(s.pieces)
	var taken []*draft
	for _, d := range drafts {
		p, e := d.whole, d.code
		if p.tokens > limit {
			p, e = d.shrink(limit)
		}
		p.seed = true
		if s.take(p, s.left, e.Spans) {
			taken = append(taken, d)
		} else {
			s.unshown = append(s.unshown, d.Symbol)
		}
	}
	s.addDiffs(taken, s.pieces[first:], max(s.left-spare, 0)*2/3)
}

func cost(drafts []*draft, limit int) (total int) {
	for _, d := range drafts {
		total += min(d.whole.tokens, limit)
	}
	return total
}

// addDiffs puts each symbol's diff under its code, for as many as fit.
func (s *Selection) addDiffs(drafts []*draft, pieces []*piece, room int) {
	for i, d := range drafts {
		text := "### its diff\n" + d.diff
		if cost := tokens.Count(text); d.diff != "" && cost <= room {
			pieces[i].text += text
			pieces[i].tokens += cost
			room, s.left = room-cost, s.left-cost
		}
	}
}

func (s *Selection) roleOfSeed(seed change.Symbol) string {
	switch {
	case s.fromTask:
		return "match"
	case seed.Kind == change.Added || seed.Kind == change.Removed:
		return string(seed.Kind)
	}
	return "changed"
}

// newDraft returns nil for a symbol with no code to show, or that is within another.
func (s *Selection) newDraft(seed change.Symbol, covered map[index.ID]excerpt.Excerpt) *draft {
	d := &draft{Symbol: seed}
	g, id := s.change.Latest(s.g, seed)
	old, hasOld := s.oldCode(seed)
	if seed.ID.IsNone() {
		d.code = old
		if !hasOld || g.Kind(id) == index.KindFile {
			return nil
		}
		d.focus = []int{g.Symbol(id).Decls[0].NameLine}
	} else {
		if s.g.Kind(id) == index.KindOutside {
			return nil
		}
		code, ok := s.code(id)
		if !ok {
			return nil
		}
		// A named type is shown with its methods; a changed one has them as seeds if they changed too.
		d.code = excerpt.Own(s.g, id, code)
		d.focus = []int{s.g.Symbol(id).Decls[0].NameLine}
		if seed.Kind == change.Named && s.g.Kind(id).IsType() && !s.fromTask {
			d.code = excerpt.Whole(code, s.g.Symbol(id))
		}
		if s.isCovered(id, covered) || len(d.code.Spans) == 0 {
			return nil
		}
		covered[id] = d.code
		if !d.code.Has(d.focus[0]) {
			d.focus[0] = d.code.Range().First
		}
		if hasOld {
			var changed []int
			d.diff, changed = excerpt.Diff(old, d.code)
			d.focus = append(d.focus, changed...)
		}
		d.focus = append(d.focus, s.quotedLines(seed.Ref.Path, d.code)...)
		if s.g.Kind(id) == index.KindFile && len(d.focus) > 1 {
			d.focus = d.focus[1:] // its first line is a licence
		}
	}
	if len(d.code.Spans) == 0 {
		return nil
	}
	d.bare = func() excerpt.Excerpt { return d.code.Bare(g.Symbol(id), excerpt.CommentsOf(s.languages, g, id)) }
	d.whole = newPiece(seed.ID, seed.Ref, s.roleOfSeed(seed), "whole", d.code)
	return d
}

// quotedLines returns the lines of an excerpt that the task's stack trace points at.
func (s *Selection) quotedLines(file string, e excerpt.Excerpt) (lines []int) {
	for _, place := range s.languages.Locations(s.Task) {
		if path.Base(place.Path) == path.Base(file) && e.Has(place.Line) {
			lines = append(lines, place.Line)
		}
	}
	return lines
}

// nameUnshown sets aside one line that names the changed symbols for which there was no room.
func (s *Selection) nameUnshown(room int) []line {
	var refs []index.Ref
	for _, seed := range s.unshown[:min(len(s.unshown), room)] {
		refs = append(refs, seed.Ref)
	}
	if s.fromTask {
		return s.nameInOneLine("Also matching", "match", refs, room)
	}
	return s.nameInOneLine("Also changed", "changed", refs, room)
}

// isCovered reports whether a member's lines are in the draft of its type.
func (s *Selection) isCovered(id index.ID, covered map[index.ID]excerpt.Excerpt) bool {
	parent := s.g.Parent(id)
	return s.g.FileOf(parent) == s.g.FileOf(id) && covered[parent].Has(s.g.Symbol(id).Decls[0].NameLine)
}

// oldCode returns a symbol as it was before the change.
func (s *Selection) oldCode(seed change.Symbol) (excerpt.Excerpt, bool) {
	text, before, ok := s.change.Former(seed)
	if !ok {
		return excerpt.Excerpt{}, false
	}
	file := seed.Ref.Path
	if s.old[file] == nil {
		s.old[file] = indexed.Mask(s.view.Snapshot, file, text)
	}
	return excerpt.Own(s.change.Before, before, s.old[file]), true
}

func (d *draft) withoutComments() *piece {
	return newPiece(d.ID, d.Ref, d.whole.role+", cut to fit: long comments left out", "shortened", d.bare())
}

// shrink returns the draft within a budget, with all its code if that can be.
func (d *draft) shrink(budget int) (*piece, excerpt.Excerpt) {
	if p := d.withoutComments(); p.tokens <= budget {
		p.role = d.whole.role
		return p, d.code
	}
	return d.cut(budget)
}

// cut returns the draft within a budget, around its name and its changed lines.
func (d *draft) cut(budget int) (*piece, excerpt.Excerpt) {
	code := d.bare()
	span := d.code.Range()
	name := prose.Printable(d.Ref.String())
	heading := fmt.Sprintf("## %s %d-%d %s, cut to fit", name, span.First, span.Last, d.whole.role)
	p := &piece{id: d.ID, ref: d.Ref, role: d.whole.role, form: "cut", first: span.First}
	for room := budget - tokens.Count(heading) - 20; ; room -= 4 + room/20 {
		e := code.Cut(d.focus, room)
		text := heading + alterations(e) + "\n"
		if kept := e.Range(); kept.First > span.First {
			text += fmt.Sprintf("… lines %d-%d\n", span.First, kept.First-1)
		}
		text += e.String()
		if e.Range().Last < span.Last {
			text += fmt.Sprintf("… lines %d-%d\n", e.Range().Last+1, span.Last)
		}
		if p.with(text).tokens <= budget || room <= 0 {
			return p, e
		}
	}
}
