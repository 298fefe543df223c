package selection

import (
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/possible"
	"ripple/engine/internal/query/rank"
	"ripple/index"
)

// rankPossible makes candidates of the likely users that no type checker could resolve.
func (s *Selection) rankPossible() {
	const leastChance, callerScore = 0.25, 0.15 // the second is that of a usual caller
	if s.fromTask {
		return
	}
	s.possible = map[index.ID]bool{}
	for _, user := range possible.Recorded(s.view, &change.Set{Symbols: s.seeds, Before: s.change.Before}) {
		site := user.Sites[0]
		owner, _ := site.Owner.Get() // what an analyzer recorded has one
		isCode := s.g.Kind(owner) != index.KindFile && !s.g.Is(owner, index.TestCode)
		if site.Chance < leastChance || !isCode || s.impact.Hit(owner) != nil {
			continue
		}
		if s.ranked[owner] == nil {
			s.ranked[owner] = &rank.Candidate{ID: owner, Seed: owner}
			s.candidates = append(s.candidates, s.ranked[owner])
		}
		c := s.ranked[owner]
		c.Score = max(c.Score, callerScore*float64(site.Chance))
		s.possible[owner] = true
	}
}
