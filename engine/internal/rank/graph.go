package rank

import (
	"math"

	"ripple/index"
)

// maxFan is the number of edges past which a symbol says nothing of any two of them.
const maxFan = 150

// isUse reports whether an edge is code of the project that depends on other code.
func (r *relation) isUse(edge index.Edge) bool {
	return edge.Kinds&^(index.Import|index.Override|index.Unwritten) != 0 && !r.g.Is(edge.Other, index.TestCode) || r.g.Is(r.seed, index.TestCode)
}

// fan returns how much it says that two symbols are both among some edges.
func (r *relation) fan(edges []index.Edge) float32 {
	n := 0
	for _, edge := range edges {
		if r.isUse(edge) {
			if n++; n > maxFan {
				return 0
			}
		}
	}
	return 1 / float32(math.Sqrt(float64(max(n, 1))))
}

// spread adds the weight of a fan to a signal of each function in it.
func (r *relation) spread(edges []index.Edge, signal Signal) {
	weight := r.fan(edges)
	for _, edge := range edges {
		if weight > 0 && r.isUse(edge) && r.g.Kind(edge.Other).Callable() {
			r.of(edge.Other)[signal] += weight
		}
	}
}

// addGraph finds the symbols within two steps of the seed.
func (r *relation) addGraph() {
	g := r.g
	r.addUsers(r.seed)
	for _, edge := range g.Uses(r.seed) {
		switch kind := g.Kind(edge.Other); {
		case edge.Kinds&index.Override != 0:
			r.addBase(edge.Other)
		case kind.Callable():
			s := r.of(edge.Other)
			s[Callee], s[Exclusive] = 1, max(s[Exclusive], r.fan(g.Users(edge.Other)))
			r.spread(g.Users(edge.Other), SharedCallees)
			r.spread(g.Uses(edge.Other), TwoSteps)
			r.addHeirs(edge.Other, TwoSteps)
		case kind != index.KindFile:
			r.addData(edge)
		}
	}
	r.addHeirs(r.seed, Override)
}

func (r *relation) addUsers(id index.ID) {
	const maxFollowed = 40
	users := r.g.Users(id)
	weight, followed := r.fan(users), 0
	for _, edge := range users {
		if !r.isUse(edge) || followed > maxFan {
			continue
		}
		s := r.of(edge.Other)
		s[Caller], s[Exclusive] = 1, max(s[Exclusive], weight)
		if followed++; followed <= maxFollowed {
			r.spread(r.g.Uses(edge.Other), SharedCallers)
			r.spread(r.g.Users(edge.Other), TwoSteps)
		}
	}
}

// addBase follows a method that the seed overrides, to its callers and its other heirs.
func (r *relation) addBase(base index.ID) {
	if r.g.Ref(base).Path != index.Foreign {
		r.of(base)[Override] = 1
		r.addUsers(base)
		r.addHeirs(base, Override)
	}
}

func (r *relation) addHeirs(base index.ID, signal Signal) {
	var heirs []index.ID
	for _, edge := range r.g.Users(base) {
		if edge.Kinds&index.Override != 0 && len(heirs) < maxFan {
			heirs = append(heirs, edge.Other)
		}
	}
	for _, heir := range heirs {
		s := r.of(heir)
		s[signal] = max(s[signal], 1/float32(math.Sqrt(float64(len(heirs)))))
	}
}

// addData follows a field, value, type or outside name that the seed uses, to its other users.
func (r *relation) addData(edge index.Edge) {
	users := r.g.Users(edge.Other)
	r.spread(users, SharedData)
	if r.g.Kind(edge.Other) == index.KindOutside {
		return
	}
	weight := r.fan(users)
	s := r.of(edge.Other)
	s[Callee], s[Exclusive] = 1, weight
	for _, user := range users {
		if weight > 0 && r.isUse(user) && (user.Kinds|edge.Kinds)&index.Write != 0 {
			s := r.of(user.Other)
			s[SharedWrites] = max(s[SharedWrites], weight)
		}
	}
}
