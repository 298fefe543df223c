package flow

// This file answers "what does this symbol call?".

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/index"
)

// A Tree is the answer, in the form of its JSON.
type Tree struct {
	Symbol   string            `json:"symbol"`
	Depth    int               `json:"depth"`
	Shown    int               `json:"shown"`
	Calls    []*Branch         `json:"calls"`
	More     int               `json:"more,omitempty"` // see Branch.More
	Coverage coverage.Coverage `json:"coverage"`
	Root     string            `json:"root"`

	g    *index.Graph
	root index.ID
}

// A Branch is one symbol that another runs, with what it runs in turn.
type Branch struct {
	Hop
	Calls    []*Branch `json:"calls,omitempty"`
	More     int       `json:"more,omitempty"`     // its calls that are past the depth or the limit
	Repeated bool      `json:"repeated,omitempty"` // its calls are given at another place in the tree
	Others   int       `json:"others,omitempty"`   // further symbols that the same call may land in
}

// maxLandings is how many of the symbols that one call may land in are shown, unless all fit the limit.
const maxLandings = 4

// NewTree gathers up to limit calls, to a depth. It fills one level before the next, so
// that the limit cuts the deepest.
func NewTree(v *indexed.View, id index.ID, limit, depth int) (*Tree, error) {
	g := v.Graph
	w := NewWalker(v, id)
	reader := indexed.Reader{View: v}
	t := &Tree{
		Symbol:   g.Ref(id).String(),
		Depth:    depth,
		Coverage: coverage.Of(v),
		Root:     v.Snapshot.Root(),
		g:        g,
		root:     id,
	}
	top := &Branch{Calls: []*Branch{}, Hop: Hop{step: Step{To: id}}}
	opened := map[index.ID]bool{}
	level := []*Branch{top}
	for d := 1; len(level) > 0; d++ {
		var next []*Branch
		for _, parent := range level {
			from := []index.ID{parent.step.To}
			if parent == top {
				from = Members(g, id)
			}
			steps := w.stepsOf(from, parent == top)
			parent.Repeated = opened[parent.step.To] && len(steps) > 0
			if parent.Repeated {
				continue
			}
			parent.More = len(steps)
			if d > depth || t.Shown == limit || parent.Possible {
				continue
			}
			opened[parent.step.To] = true
			calls := w.branches(steps, len(steps) > (limit-t.Shown)/4, &reader)
			for _, call := range calls[:min(len(calls), limit-t.Shown)] {
				parent.Calls = append(parent.Calls, call)
				next = append(next, call)
				parent.More -= 1 + call.Others
				t.Shown++
			}
		}
		level = next
	}
	t.Calls, t.More = top.Calls, top.More
	return t, reader.Err
}

// stepsOf returns the steps that a tree shows. It leaves out the calls of a library's
// interfaces, the line of an interface that has implementations, and below the top the types that are made.
func (w *Walker) stepsOf(ids []index.ID, top bool) (steps []Step) {
	for _, id := range ids {
		steps = append(steps, surest(slices.Collect(w.Steps(id)))...)
	}
	return slices.DeleteFunc(steps, func(s Step) bool {
		switch s.Way {
		case Foreign:
			return true
		case Constructs:
			return !top
		case Calls:
			return !w.hasCode(s.To) && len(w.heirsOf(s.To)) > 0
		}
		return false
	})
}

// branches puts steps in source order. If room is short, it counts most of what one call may land in.
func (w *Walker) branches(steps []Step, short bool, reader *indexed.Reader) (branches []*Branch) {
	type call struct{ from, named index.ID }
	landings := map[call][]*Branch{}
	for _, step := range steps {
		c := call{step.From, step.Named}
		if shown := landings[c]; short && step.To != step.Named && len(shown) == maxLandings {
			shown[maxLandings-1].Others++
			continue
		}
		branch := &Branch{Hop: w.hop(step, reader)}
		branches = append(branches, branch)
		if step.To != step.Named {
			landings[c] = append(landings[c], branch)
		}
	}
	slices.SortStableFunc(branches, func(a, b *Branch) int {
		return cmp.Or(
			cmp.Compare(a.step.From, b.step.From),
			a.line-b.line,
			a.col-b.col,
			cmp.Compare(a.step.Way, b.step.Way),
		)
	})
	return branches
}

// Title says in a sentence what was found.
func (t *Tree) Title() string {
	symbol := prose.Printable(t.Symbol)
	switch {
	case t.Shown > 0:
		return fmt.Sprintf("%s from %s, to depth %d,", prose.Count(t.Shown, "call"), symbol, t.Depth)
	case t.Coverage.Complete:
		return symbol + " calls none of the code"
	}
	return symbol + " calls none of the code that was analysed"
}

// Text writes a call a line: where it is made, and what it runs. A symbol in its caller's file has no path.
func (t *Tree) Text() string {
	var b strings.Builder
	writeHead(&b, t.Title()+" in "+prose.Printable(t.Root), t.Coverage.String(), nil)
	if t.Shown > 0 {
		b.WriteString("Each line: the caller's line, then what it runs. +N counts calls that are not shown.\n\n")
		trunk := &Branch{Hop: Hop{step: Step{To: t.root}}, Calls: t.Calls, More: t.More}
		t.write(&b, trunk, prose.Printable(t.Symbol), "")
	}
	return b.String()
}

func (t *Tree) write(b *strings.Builder, branch *Branch, label, indent string) {
	b.WriteString(indent + label)
	switch {
	case branch.Repeated:
		b.WriteString(" (repeated)")
	case branch.More > 0:
		fmt.Fprintf(b, " +%d", branch.More)
	}
	b.WriteString("\n")
	owner := branch.step.To
	for _, call := range branch.Calls {
		step, inner := call.step, indent+"  "
		if step.From != owner { // a member of the type or file that was asked about
			owner = step.From
			b.WriteString(inner + brief(t.g.Ref(owner), t.g.Ref(branch.step.To)) + "\n")
		}
		if owner != branch.step.To {
			inner += "  "
		}
		name := brief(t.g.Ref(step.To), t.g.Ref(owner))
		t.write(b, call, fmt.Sprintf("%d %s%s", call.line, name, Remark(t.g, step)), inner)
		if call.Others > 0 {
			fmt.Fprintf(b, "%s%d and %d more of that name\n", inner, call.line, call.Others)
		}
	}
}
