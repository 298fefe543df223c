package selection

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/rank"
	"ripple/index"
)

// Estimate returns about what a symbol costs to show, without reading it.
func Estimate(g *index.Graph, id index.ID) int {
	ref := g.Ref(id)
	return g.Symbol(id).Size + 12 + (len(ref.Path)+len(ref.Name))/4
}

func (s *Selection) roleOf(id index.ID) string {
	if hit := s.impact.Hit(id); hit != nil && !hit.Foreign {
		return hit.Role.String()
	}
	if s.possible[id] {
		return "possible"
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
func (s *Selection) depthOf(c *rank.Candidate, role string) depth {
	const likelyScore = 0.25
	switch {
	case role == "related" && (!s.fromTask || !rank.IsQuestion(s.Task)):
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
	known := indexed.Derive(s.view, func(*indexed.View) *pieceCache { return new(pieceCache) })
	if m, ok := known.Load(key{id, role, d}); ok {
		return m.(made).piece, m.(made).spans
	}
	p, spans := s.makeRelated(id, role, d)
	if p != nil {
		known.Store(key{id, role, d}, made{p, spans})
	}
	return p, spans
}

// pieceCache holds the pieces of related code that a view has needed. They are never changed.
type pieceCache struct{ sync.Map }

func (s *Selection) makeRelated(id index.ID, role string, d depth) (*piece, []excerpt.Span) {
	code, ok := s.code(id)
	if !ok {
		return nil, nil
	}
	e := excerpt.Own(s.g, id, code)
	comments := excerpt.CommentsOf(s.languages, s.g, id)
	if len(e.Spans) == 0 {
		return nil, nil
	}
	switch symbol := s.g.Symbol(id); d {
	case distant:
		e = e.WithoutStubs(symbol).Bare(symbol, comments)
	case near:
		e = e.Brief(symbol, comments).BareInside(symbol, comments)
	case likely:
		e = e.Brief(symbol, comments)
	}
	form := "whole"
	if e.Shortened() {
		form = "shortened"
	}
	return newPiece(index.Some(id), s.g.Ref(id), role, form, e), e.Spans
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
			d := s.newDraft(change.Symbol{Ref: p.ref, ID: index.Some(id)}, map[index.ID]excerpt.Excerpt{})
			d.whole = p
			p, e = d.shrink(limit)
			spans = e.Spans
		}
		if s.take(p, room, spans) {
			room -= p.tokens
		}
	}
}

// sizeExponent is how much a candidate's size counts against its score. Below 1, it
// keeps an answer from crumbling into many small, unlikely functions.
const sizeExponent = 0.75

// Worth returns what candidates are taken in the order of.
func Worth(score float64, cost int) float64 {
	return score * math.Exp(-sizeExponent*math.Log(float64(cost)))
}

// addRelated fills the budget with candidates, by their score for what they cost.
func (s *Selection) addRelated(callers *callerLines) {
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
		refund := callers.costOf(c.ID)
		isTooLarge := c.cost*4/5 > s.left+refund
		if isTooLarge || !s.isWorthAPiece(c.Candidate) || s.isShown(c.ID) || s.fromTask && !s.fitsWhole(c.ID) {
			continue
		}
		role := s.roleOf(c.ID)
		p, spans := s.related(c.ID, role, s.depthOf(c.Candidate, role))
		s.left += refund
		taken := p != nil && s.take(p, s.left, spans)
		s.left -= refund
		if taken {
			callers.update()
			continue
		}
		misses++
		if misses == maxMisses {
			return
		}
	}
}

// isWorthAPiece reports whether a candidate says enough to be a piece of its own. A field
// does not, nor a class that is little but the line above its methods.
func (s *Selection) isWorthAPiece(c *rank.Candidate) bool {
	const leastSize = 16
	kind := s.g.Kind(c.ID)
	if kind.IsType() {
		return s.g.Symbol(c.ID).Size >= leastSize || s.impact.Hit(c.ID) != nil
	}
	return kind != index.KindField
}
