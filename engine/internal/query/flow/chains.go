package flow

// This file finds the shortest chains of steps between symbols.

import (
	"cmp"
	"slices"

	"ripple/index"
)

// A Chain is steps, each of which starts where the last one ended. It has at least one.
type Chain []Step

// Possible reports whether any of its steps is only a guess.
func (c Chain) Possible() bool {
	return slices.ContainsFunc(c, func(s Step) bool { return s.Way.Possible() })
}

// A Search asks for the chains from some symbols to any of some others.
type Search struct {
	From, To []index.ID
	Limit    int  // the number of chains
	Depth    int  // the most steps in one; zero for any number
	Guess    bool // take possible steps too
}

// A trail is a chain, from its end.
type trail struct {
	Step
	before *trail // nil at the start, which is no step
	doubt  int    // the sum of its ways
}

func (t *trail) passes(id index.ID) bool {
	for ; t != nil; t = t.before {
		if t.To == id {
			return true
		}
	}
	return false
}

func (t *trail) chain() (c Chain) {
	for ; t.before != nil; t = t.before {
		c = append(c, t.Step)
	}
	slices.Reverse(c)
	return c
}

// Chains returns the shortest chains, and of equals first the surer. It reports whether
// the search was cut short by its depth.
//
// It goes outwards one step at a time, and keeps for each symbol only as many ways
// there as chains are wanted. So its cost is linear in the graph.
func (w *Walker) Chains(s Search) (chains []Chain, cut bool) {
	goals := map[index.ID]bool{}
	arrivals := make([]int32, w.g.Len())
	for _, id := range s.To {
		goals[id] = true
	}
	fans := map[fan]int{}
	var level []*trail
	for _, id := range s.From {
		level = append(level, &trail{Step: Step{To: id}})
		if !goals[id] {
			arrivals[id] = int32(s.Limit)
		}
	}
	for depth := 1; len(level) > 0; depth++ {
		if s.Depth > 0 && depth > s.Depth {
			return chains, true
		}
		var next []*trail
		for _, t := range level {
			for _, step := range surest(w.onward(t.To, s, fans)) {
				if int(arrivals[step.To]) < s.Limit && (goals[step.To] || !t.passes(step.To)) {
					next = append(next, &trail{step, t, t.doubt + int(step.Way)})
				}
			}
		}
		slices.SortStableFunc(next, func(a, b *trail) int { return a.doubt - b.doubt })
		level = nil
		for _, t := range next {
			arrivals[t.To]++
			if int(arrivals[t.To]) > s.Limit {
				continue
			}
			if !goals[t.To] {
				level = append(level, t)
				continue
			}
			chains = append(chains, t.chain())
			if len(chains) == s.Limit {
				return chains, false
			}
		}
	}
	return chains, false
}

// A fan is a way of using a name that leads to many symbols, such as every method of that name.
// It leads all its users to the same ones, so only the first few users need follow it.
type fan struct {
	edge     index.Edge
	language string
}

// onward returns the steps that a search takes from a symbol, and counts the fans that it follows.
func (w *Walker) onward(from index.ID, s Search, fans map[fan]int) (steps []Step) {
	language := w.g.Info(from).Language
	for _, edge := range w.g.Uses(from) {
		f := fan{index.Edge{Other: edge.Other, Kinds: edge.Kinds}, language}
		if fans[f] > s.Limit {
			continue
		}
		along := w.along(from, edge)
		if len(along) > 1 {
			fans[f]++
		}
		for _, step := range along {
			if s.Guess || !step.Way.Possible() {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// surest returns one of some steps to each symbol that they lead to.
func surest(steps []Step) []Step {
	slices.SortStableFunc(steps, func(a, b Step) int {
		return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Way, b.Way))
	})
	return slices.CompactFunc(steps, func(a, b Step) bool { return a.To == b.To })
}
