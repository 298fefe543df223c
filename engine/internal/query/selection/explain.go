package selection

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/tokens"
	"ripple/engine/internal/query/rank"
)

// An Explanation says what a selection holds and why, in the form of its JSON.
type Explanation struct {
	Root         string            `json:"root"`
	MaxTokens    int               `json:"max_tokens"`
	Tokens       int               `json:"tokens"` // of the whole context, header included
	Included     []Included        `json:"included_symbols"`
	Named        []Named           `json:"named_symbols"` // callers and tests that are named without their code
	Dropped      []Dropped         `json:"dropped_symbols"`
	DroppedTotal int               `json:"dropped_total"`
	Coverage     coverage.Coverage `json:"coverage"`
	Notes        []string          `json:"notes,omitempty"`
}

// Included is a symbol whose code is shown.
type Included struct {
	ID     string  `json:"id"`
	Role   string  `json:"role"`
	Score  float64 `json:"score"`
	Tokens int     `json:"tokens"`
	Form   string  `json:"form"`
	Why    string  `json:"why"`

	// Signals holds what each adds to the logarithm of the strength behind the score.
	Signals map[string]float64 `json:"signals,omitempty"`
}

// Named is a symbol that is only named.
type Named struct {
	ID   string `json:"id"`
	Role string `json:"role"`
}

// Dropped is a candidate that is not shown.
type Dropped struct {
	ID    string  `json:"id"`
	Score float64 `json:"score"`
}

// Explain returns the reasons for the selection, with the likeliest symbols first.
func (s *Selection) Explain() Explanation {
	const maxDropped = 20
	e := Explanation{
		Root:      s.view.Snapshot.Root(),
		MaxTokens: s.Budget,
		Tokens:    tokens.Count(s.Text),
		Coverage:  s.Coverage,
		Notes:     s.change.Notes,
		Included:  []Included{}, Named: []Named{}, Dropped: []Dropped{},
	}
	for _, p := range s.pieces {
		e.Included = append(e.Included, s.explain(p))
	}
	slices.SortStableFunc(e.Included, func(a, b Included) int { return cmp.Compare(b.Score, a.Score) })
	for _, l := range s.named {
		e.Named = append(e.Named, Named{l.ref.String(), l.role})
	}
	best, total := s.dropped(maxDropped)
	for _, c := range best {
		e.Dropped = append(e.Dropped, Dropped{s.g.Ref(c.ID).String(), round(c.Score, 4)})
	}
	e.DroppedTotal = total
	if len(s.pieces) == 0 || s.weak {
		e.Notes = append(e.Notes, s.subject()+".")
	}
	return e
}

var reasons = map[string]string{
	"changed":    "it is changed",
	"added":      "it is new",
	"removed":    "it is removed, and shown as it was",
	"match":      "nothing has changed, and it matches the task",
	"possible":   "it may use the changed code, by the name alone",
	"mentioned":  "the task names it",
	"type":       "the changed code depends on this type",
	"on the way": "it is on the way between two symbols that the task names",
}

func (s *Selection) explain(p *piece) Included {
	in := Included{ID: p.ref.String(), Role: p.role, Tokens: p.tokens, Form: p.form, Why: reasons[p.role]}
	id, exists := p.id.Get()
	c := s.ranked[id]
	if p.seed {
		in.Score = 1
	}
	if p.seed && !s.fromTask || !exists || c == nil {
		return in
	}
	in.Score = round(c.Score, 4)
	in.Signals = map[string]float64{}
	shares := c.Shares()
	var helping []rank.Signal
	for signal, share := range shares {
		if rounded := round(float64(share), 2); rounded != 0 {
			in.Signals[rank.Signal(signal).String()] = rounded
		}
		if share > 0 {
			helping = append(helping, rank.Signal(signal))
		}
	}
	if hit := s.impact.Hit(id); hit != nil && hit.Broken {
		in.Why = "it depends on a signature that is changed or gone"
	} else if in.Why == "" {
		slices.SortStableFunc(helping, func(a, b rank.Signal) int { return cmp.Compare(shares[b], shares[a]) })
		var names []string
		for _, signal := range helping[:min(len(helping), 3)] {
			names = append(names, signal.String())
		}
		in.Why = "related to " + s.g.Ref(c.Seed).Name
		if s.fromTask {
			in.Why = "it matches the task"
		}
		in.Why += " by " + strings.Join(names, ", ")
	}
	return in
}

func round(x float64, digits int) float64 {
	return math.Round(x*math.Pow10(digits)) / math.Pow10(digits)
}
