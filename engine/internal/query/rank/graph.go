package rank

import (
	"iter"

	"ripple/index"
)

// maxFan is the number of edges past which a symbol says nothing of any two of them.
const maxFan = 150

// isUse reports whether an edge is code of the project that depends on other code.
func (r *relation) isUse(edge index.Edge) bool {
	if r.g.Is(r.seed, index.TestCode) {
		return true
	}
	isUse := edge.Kinds&^(index.Import|index.Override|index.Unwritten) != 0
	return isUse && !r.g.Is(edge.Other, index.TestCode)
}

// fan returns how much it says that two symbols are both among some edges.
func (r *relation) fan(edges []index.Edge) float32 {
	n := 0
	for _, edge := range edges {
		if r.isUse(edge) {
			n++
			if n > maxFan {
				return 0
			}
		}
	}
	return 1 / sqrt(float32(max(n, 1)))
}

// functions yields the signals of each function in a fan, with the fan's weight.
func (r *relation) functions(edges []index.Edge) iter.Seq2[*Signals, float32] {
	return func(yield func(*Signals, float32) bool) {
		weight := r.fan(edges)
		for i := 0; i < len(edges) && weight > 0; i++ {
			if edge := edges[i]; r.isUse(edge) && r.g.Kind(edge.Other).Callable() && !yield(r.of(edge.Other), weight) {
				return
			}
		}
	}
}

// spread adds the weight of a fan to a signal of each function in it.
func (r *relation) spread(edges []index.Edge, signal Signal) {
	for s, weight := range r.functions(edges) {
		s[signal] += weight
	}
}

// addGraph finds the symbols within two steps of the seed.
func (r *relation) addGraph() {
	r.addUsers(r.seed)
	for _, edge := range r.g.Uses(r.seed) {
		if edge.Kinds&index.Override != 0 {
			r.addBase(edge.Other)
		} else if r.g.Kind(edge.Other) != index.KindFile {
			r.addUsed(edge.Other)
		}
	}
	r.addSubtypes(r.seed, Override)
}

// addUsed follows something that the seed uses, to its other users and to what it runs.
func (r *relation) addUsed(id index.ID) {
	r.of(id)[Callee] = 1
	isData := !r.g.Kind(id).Callable()
	for s, weight := range r.functions(r.g.Users(id)) {
		s[RarestUse] = max(s[RarestUse], weight)
		s[SharedData] += weight * flag(isData)
	}
	if !isData {
		r.spread(r.g.Uses(id), TwoSteps)
		r.addSubtypes(id, TwoSteps)
	}
}

func (r *relation) addUsers(id index.ID) {
	const maxFollowed = 40
	followed := 0
	for _, edge := range r.g.Users(id) {
		if !r.isUse(edge) || followed > maxFan {
			continue
		}
		r.of(edge.Other)[Caller] = 1
		followed++
		if followed <= maxFollowed {
			r.spread(r.g.Uses(edge.Other), SharedCallers)
			r.spread(r.g.Users(edge.Other), TwoSteps)
		}
	}
}

// addBase follows a method that the seed overrides, to its callers and its other heirs.
func (r *relation) addBase(base index.ID) {
	if r.g.SpaceOf(base) != index.Foreign {
		r.of(base)[Override] = 1
		r.addUsers(base)
		r.addSubtypes(base, Override)
	}
}

func (r *relation) addSubtypes(base index.ID, signal Signal) {
	var heirs []index.ID
	for _, edge := range r.g.Users(base) {
		if edge.Kinds&index.Override != 0 && len(heirs) < maxFan {
			heirs = append(heirs, edge.Other)
		}
	}
	for _, heir := range heirs {
		s := r.of(heir)
		s[signal] = max(s[signal], 1/sqrt(float32(len(heirs))))
	}
}
