package join

// This file tells the code that only registers a handler from code that runs it.

import (
	"cmp"
	"slices"

	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A deferred is the span of a registration, or of a closure that one is given.
type deferred struct {
	site
	isClosure bool
}

func (d deferred) holds(use index.Use) bool {
	return cmp.Or(use.Line-d.Line, use.Col-d.Col) >= 0 && cmp.Or(use.Line-d.EndLine, use.Col-d.EndCol) < 0
}

// markRouted adds [index.Routed] wherever all of one symbol's uses of another wait for a request.
func (j *joiner) markRouted() {
	spans := map[*file]map[deferred]bool{}
	for _, d := range j.deferred {
		if d.owner().isTest() {
			continue
		}
		if spans[d.file] == nil {
			spans[d.file] = map[deferred]bool{}
		}
		spans[d.file][d] = true
	}
	for f, own := range spans {
		j.markIn(f, own)
	}
}

func (j *joiner) markIn(f *file, spans map[deferred]bool) {
	slices.SortFunc(f.inferred, compareUses)
	uses := slices.DeleteFunc(slices.Clone(f.Uses), isJoined)
	starts := []int{0, len(uses), len(uses) + len(f.inferred)} // of two runs, each in source order
	uses = append(uses, f.inferred...)
	waits := make([]bool, len(uses))
	for d := range spans {
		for n, end := range starts[1:] {
			first, _ := slices.BinarySearchFunc(uses[starts[n]:end], d, func(use index.Use, d deferred) int {
				return cmp.Or(use.Line-d.Line, use.Col-d.Col)
			})
			for i := starts[n] + first; i < end && d.holds(uses[i]); i++ {
				waits[i] = waits[i] || d.isClosure || j.isHandedOver(uses[i])
			}
		}
	}
	type pair struct {
		from int
		to   index.Ref
	}
	done := map[pair]bool{}
	for i, use := range uses {
		if !waits[i] && use.Kind != index.Import {
			done[pair{use.From, use.To}] = true
		}
	}
	for i, use := range uses {
		at := site{f, wiring.Site{From: use.From, Line: use.Line, Col: use.Col}}
		if !waits[i] || done[pair{use.From, use.To}] {
			continue
		}
		if _, isOwn := j.symbols[wiring.SymbolNode(use.To)]; isOwn {
			done[pair{use.From, use.To}] = true
			at.infer(use.To, index.Routed, index.ByRoute)
		}
	}
}

// isHandedOver reports whether a use inside a registration gives it code to run later.
func (j *joiner) isHandedOver(use index.Use) bool {
	used, ok := j.symbols[wiring.SymbolNode(use.To)]
	if !ok {
		return false
	}
	return use.Kind&index.Indirect != 0 || use.Kind&^index.Unwritten == index.Read && used.facts().Kind.Callable()
}
