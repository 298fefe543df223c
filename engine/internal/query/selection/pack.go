package selection

import (
	"slices"

	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// The largest shares of the budget for what is not chosen by score.
const (
	mentionedShare = 0.35
	changedShare   = 0.1
	typesShare     = 0.035
	callersShare   = 0.04
	testsShare     = 0.015
)

// pack chooses the pieces for a budget.
func (s *Selection) pack(budget int, mentioned []index.ID) {
	s.reset(budget)
	switch {
	case s.weak:
		s.packWeak()
	case s.fromTask:
		s.packTask(nil)
		if long := s.tooLong(); len(long) > 0 {
			s.reset(budget)
			s.packTask(long)
		}
	default:
		s.packChange(mentioned)
	}
}

func (s *Selection) reset(budget int) {
	s.left = budget
	s.pieces = nil
	s.named = nil
	s.unshown = nil
	s.shown = map[index.ID]*piece{}
	s.lines = map[string][]excerpt.Span{}
}

func (s *Selection) packChange(mentioned []index.ID) {
	spare := 0
	for _, id := range mentioned {
		isSeed := slices.ContainsFunc(s.seeds, func(seed change.Symbol) bool { return seed.ID == index.Some(id) })
		if !isSeed && len(s.seeds) > 1 {
			spare = min(spare+Estimate(s.g, id), s.share(mentionedShare))
		}
	}
	s.addChanged(spare)
	s.addMentioned(mentioned, s.share(mentionedShare))
	changed := s.nameUnshown(s.share(changedShare))
	s.addTypes(s.share(typesShare))
	tests := s.nameTests(s.share(testsShare))

	callers := s.nameCallers(s.share(callersShare))
	s.addRelated(callers)
	callers.fill()
	s.named = slices.Concat(changed, callers.lines, tests)
	s.counted = -len(callers.lines)
	for _, hit := range s.callers {
		if !s.isShown(hit.ID) {
			s.counted++
		}
	}
}

// packTask chooses the pieces for a task alone. Nothing is being changed, so no caller is owed a line.
func (s *Selection) packTask(inPart []index.ID) {
	s.addStarts()
	s.addParts(inPart)
	s.named = s.nameUnshown(s.share(changedShare))
	s.addTypes(s.share(typesShare))
	s.named = append(s.named, s.nameTests(s.share(testsShare))...)
	s.addRelated(&callerLines{s: s})
}

// packWeak gives a little of the best matches' code, and the names of the next best.
func (s *Selection) packWeak() {
	names := min(s.left/3, 2*smallestCut)
	s.left = min(s.left-names, max(s.share(weakShare), 4*smallestCut))
	s.addStarts()
	s.addRelated(&callerLines{s: s})
	s.left += names
	s.named = s.nameMatches(names)
}

func (s *Selection) share(part float64) int { return int(part * float64(s.Budget)) }
