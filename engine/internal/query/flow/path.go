package flow

// This file answers "how does one symbol come to run another?".

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/query/openend"
	"ripple/index"
)

// The outcomes of a search for a path.
const (
	found    = "found"
	possible = "possible" // each chain has a step that is only a guess
	none     = "none"
	tooDeep  = "none_within_depth"
	unknown  = "unknown" // there is none in what could be analysed
)

// A Path is the answer, in the form of its JSON.
type Path struct {
	From     string            `json:"from"`
	To       string            `json:"to"`
	Outcome  string            `json:"outcome"`
	Chains   [][]Hop           `json:"chains"`
	Coverage coverage.Coverage `json:"coverage"`
	Root     string            `json:"root"`
	Notes    []string          `json:"notes,omitempty"`

	g     *index.Graph
	depth int
}

// NewPath finds up to limit chains between two symbols, of at most depth steps unless that is zero.
func NewPath(v *indexed.View, from, to index.ID, limit, depth int) (*Path, error) {
	g := v.Graph
	w := NewWalker(v, from, to)
	p := &Path{
		From: g.Ref(from).String(), To: g.Ref(to).String(), Chains: [][]Hop{},
		Coverage: coverage.Of(v), Root: v.Snapshot.Root(), g: g, depth: depth,
	}
	search := Search{From: Members(g, from), To: Members(g, to), Limit: limit, Depth: depth}
	if from != to { // of a method and its own type, only the method is meant
		search.From = slices.DeleteFunc(search.From, func(id index.ID) bool { return id == to })
		search.To = slices.DeleteFunc(search.To, func(id index.ID) bool { return id == from })
	}
	chains, cut := w.Chains(search)
	if len(chains) == 0 && !cut {
		search.Guess = true
		chains, cut = w.Chains(search)
	}
	if len(chains) == 0 && !cut {
		if sentence, isOpen := openEndBefore(v, search.To); isOpen {
			p.Coverage.AddIn("the way may go through code that is not seen, as "+sentence, nil)
		}
	}
	switch {
	case len(chains) > 0 && chains[0].Possible():
		p.Outcome = possible
	case len(chains) > 0:
		p.Outcome = found
	case cut:
		p.Outcome = tooDeep
	case !p.Coverage.Complete:
		p.Outcome = unknown
	default:
		p.Outcome = none
	}
	if p.Outcome != found {
		if back, _ := w.Chains(Search{From: search.To, To: search.From, Limit: 1}); len(back) > 0 {
			steps := prose.Count(len(back[0]), "step")
			p.Notes = append(p.Notes, fmt.Sprintf("There is a path the other way, of %s.", steps))
		}
	}
	reader := indexed.Reader{View: v}
	for _, chain := range chains {
		var hops []Hop
		for _, step := range chain {
			hops = append(hops, w.hop(step, &reader))
		}
		p.Chains = append(p.Chains, hops)
	}
	return p, cmp.Or(reader.Err, openend.In(v).Keys.Err())
}

// openEndBefore describes the nearest open end among some symbols and all that lead to them.
func openEndBefore(v *indexed.View, targets []index.ID) (string, bool) {
	set := new(change.Set)
	ends := openend.In(v)
	for _, id := range targets {
		if sentence, isOpen := ends.Describe(id); isOpen {
			return sentence, true
		}
		set.Name(v.Graph, id)
	}
	for _, hit := range impact.Of(v.Graph, v.Snapshot.Languages, set).Hits {
		if hit.Role == impact.Callee {
			continue
		}
		if sentence, isOpen := ends.Describe(hit.ID); isOpen {
			return sentence, true
		}
	}
	return "", false
}

// Title says in a sentence what was found.
func (p *Path) Title() string {
	ends := prose.Printable(fmt.Sprintf("from %s to %s", p.From, p.To))
	switch p.Outcome {
	case found:
		return fmt.Sprintf("%s %s", prose.Count(len(p.Chains), "chain"), ends)
	case possible:
		return fmt.Sprintf("No resolved path, but %s, %s", prose.Count(len(p.Chains), "possible chain"), ends)
	case tooDeep:
		return fmt.Sprintf("No path of up to %s %s", prose.Count(p.depth, "step"), ends)
	case unknown:
		return "Could not tell, as coverage has a gap. What was analysed has no path " + ends
	}
	return "No path " + ends
}

// Text writes each chain as its symbols, with the line that leads from each to the next.
func (p *Path) Text() string {
	var b strings.Builder
	writeHead(&b, p.Title()+" in "+prose.Printable(p.Root), p.Coverage.String(), p.Notes)
	for _, hops := range p.Chains {
		fmt.Fprintf(&b, "\n%s\n", prose.Printable(hops[0].From))
		for _, h := range hops {
			fmt.Fprintf(&b, "    %d: %s\n", h.line, prose.Printable(h.Text))
			fmt.Fprintf(&b, "→ %s%s\n", prose.Printable(h.To), Remark(p.g, h.step))
		}
	}
	return b.String()
}
