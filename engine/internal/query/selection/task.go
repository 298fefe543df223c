package selection

// This file chooses for a task alone, when no change says where to start.

import (
	"slices"
	"strings"

	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/base/top"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/flow"
	"ripple/engine/internal/query/rank"
	"ripple/index"
)

// The largest shares of the budget with a task alone.
const (
	wayShare    = 0.7  // the calls between two symbols that it names
	startsShare = 0.6  // what it surely points at
	wholeShare  = 0.6  // any one symbol; a longer one gives its matching part
	partShare   = 0.05 // such a part, of a symbol that is no start
	weakShare   = 0.25 // all the code, if the match is weak
)

// locate ranks the symbols for the task, and makes seeds of the few that it surely points at.
func (s *Selection) locate() {
	located := rank.Locate(s.view, rank.Query{Task: s.Task, Search: s.Search})
	s.way = s.wayBetween(located.Named)
	s.candidates = located.Candidates
	s.weak = located.Weak
	var starts []index.ID
	for _, step := range s.way {
		starts = append(starts, step.From, step.To)
	}
	starts = append(starts, located.Named...)
	if len(starts) == 0 {
		best := 1
		if s.weak { // there is little between the first few
			best = 3
		}
		for _, c := range s.candidates[:min(len(s.candidates), best)] {
			starts = append(starts, c.ID)
		}
	}
	for _, id := range starts {
		if seed := change.NamedSymbol(s.g, id); !slices.Contains(s.seeds, seed) {
			s.seeds = append(s.seeds, seed)
		}
	}
}

// wayBetween returns the shortest chain of calls between the first two of some symbols that have one.
func (s *Selection) wayBetween(named []index.ID) flow.Chain {
	const maxSteps = 10
	named = slices.DeleteFunc(slices.Clone(named), func(id index.ID) bool { return !s.g.Kind(id).Callable() })
	walker := flow.NewWalker(s.view, named...)
	for _, from := range named {
		others := slices.DeleteFunc(slices.Clone(named), func(id index.ID) bool {
			return s.g.Ref(id).Member() == s.g.Ref(from).Member()
		})
		if len(others) == 0 {
			continue
		}
		search := flow.Search{From: []index.ID{from}, To: others, Limit: 1, Depth: maxSteps}
		if chains, _ := walker.Chains(search); len(chains) > 0 {
			return chains[0]
		}
	}
	return nil
}

// addStarts adds the seeds of a task. They share their room evenly: a small one stays whole,
// and a large one gives its part.
func (s *Selection) addStarts() {
	room := min(s.share(startsShare), s.left)
	if len(s.way) > 0 {
		room = min(s.share(wayShare), s.left)
	}
	if s.weak {
		room = s.left * 3 / 4
	}
	if len(s.seeds) == 1 {
		room = min(max(room, smallestCut), s.left)
	}
	var drafts []*draft
	for _, seed := range s.seeds {
		id, _ := seed.ID.Get() // a task matches only what is there
		if d := s.taskDraft(id, "match"); d != nil {
			drafts = append(drafts, d)
		}
	}
	limit := room
	for limit > smallestCut && cost(drafts, limit) > room {
		limit -= 1 + limit/50
	}
	for _, d := range drafts {
		p, e := d.whole, d.code
		if p.tokens > limit {
			p, e = d.shrink(limit)
		}
		p.seed = true
		if !s.take(p, s.left, e.Spans) {
			s.unshown = append(s.unshown, d.Symbol)
		}
	}
}

// taskDraft returns a symbol with its doc comment in brief. If it is cut, it keeps the line that
// leads on along the way, and those that match the task.
func (s *Selection) taskDraft(id index.ID, role string) *draft {
	d := s.newDraft(change.NamedSymbol(s.g, id), map[index.ID]excerpt.Excerpt{})
	if d == nil {
		return nil
	}
	var lines []int
	for _, step := range s.way {
		if step.From == id || step.To == id {
			role = "on the way"
		}
		if places := flow.NewWalker(s.view).Places(step); step.From == id && len(places) > 0 {
			lines = append(lines, places[0].Line)
		}
	}
	if len(lines) == 0 && len(d.focus) == 1 {
		lines = s.matchingLines(d.bare())
	}
	d.focus = append(d.focus, lines...)
	if p, _ := s.related(id, role, likely); p != nil {
		d.whole = new(*p) // the cache's is never changed
	}
	return d
}

// matchingLines returns the few lines of some code that have the rarest of the task's words.
func (s *Selection) matchingLines(e excerpt.Excerpt) (lines []int) {
	const maxLines, leastPart = 3, 0.7
	rarities := map[uint32]float64{}
	for _, term := range rank.Keywords(s.Task) {
		rarities[term.Word()] = s.g.Rarity(term)
	}
	best := top.New(maxLines, index.Match.Compare)
	for _, span := range e.Spans {
		for line := span.First; line <= span.Last; line++ {
			match := index.Match{ID: index.ID(line)}
			for _, term := range index.Terms(e.Code.Line(line)) {
				match.Score += rarities[term.Word()] * rarities[term.Word()]
			}
			best.Add(match)
		}
	}
	matches := best.Sorted()
	for _, match := range matches {
		if match.Score > leastPart*matches[0].Score {
			lines = append(lines, int(match.ID))
		}
	}
	return lines
}

// tooLong returns those of the best candidates that a packing has left out for their length.
func (s *Selection) tooLong() (ids []index.ID) {
	const best, leastScore = 2, 0.02
	for _, c := range s.candidates[:min(len(s.candidates), best)] {
		part := s.share(partShare)
		if c.Score >= leastScore && !s.isShown(c.ID) && Estimate(s.g, c.ID) > 2*part && part >= smallestCut/2 {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// addParts adds the matching part of each of some symbols.
func (s *Selection) addParts(ids []index.ID) {
	for _, id := range ids {
		if d := s.taskDraft(id, "match"); d != nil {
			p, e := d.cut(max(s.share(partShare), smallestCut))
			s.take(p, s.left, e.Spans)
		}
	}
}

func (s *Selection) fitsWhole(id index.ID) bool {
	return Estimate(s.g, id) <= min(s.share(wholeShare), s.left)
}

// nameMatches sets aside one line that names the best matches that are not shown.
func (s *Selection) nameMatches(room int) []line {
	const maxNames = 12
	best, _ := s.dropped(maxNames)
	var refs []index.Ref
	for _, c := range best {
		refs = append(refs, s.g.Ref(c.ID))
	}
	return s.nameInOneLine("Next best matches", "match", refs, room)
}

// describeWay returns a line that spells the way between the symbols that the task names.
func (s *Selection) describeWay() string {
	if len(s.way) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("The way: " + prose.Printable(s.g.Ref(s.way[0].From).Name))
	for _, step := range s.way {
		b.WriteString(" → " + prose.Printable(s.g.Ref(step.To).Name) + flow.Remark(s.g, step))
	}
	return b.String() + "\n"
}
