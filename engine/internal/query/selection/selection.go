// Package selection chooses what a model should read to make a change, within a hard
// budget of tokens, and writes it out.
//
// The budget is spent in this order: the changed code, what the task points at, the
// types that the change depends on, and then related code by its chance of being
// needed for each token that it costs. Direct callers that are not shown are named
// with their calling lines or, past a share of the budget, counted.
package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/answer/tokens"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/flow"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/query/mention"
	"ripple/engine/internal/query/rank"
	"ripple/engine/internal/query/routes"
	"ripple/index"
)

// Meta is how much the header says.
type Meta string

// The levels of header.
const (
	Full    Meta = "full"
	Compact Meta = "compact"
	Off     Meta = "off"
)

// MinBudget is the least that can hold a symbol's ID, a line of it, and a warning.
const MinBudget = 100

// Options are the terms of a selection.
type Options struct {
	Task   string
	Budget int
	Meta   Meta

	// Search returns up to n symbols that match a text, the best first.
	Search func(text string, n int) []index.Match
}

// A Selection is the chosen code.
type Selection struct {
	Text     string
	Coverage coverage.Coverage

	Options
	view      *indexed.View
	g         *index.Graph
	change    *change.Set
	languages *lang.Set
	impact    *impact.Result
	old       map[string]*indexed.Code // the changed files as they were
	err       error                    // the first failure to read a file

	seeds      []change.Symbol
	fromTask   bool       // there is no change, and the seeds are what the task points at
	weak       bool       // and it points at nothing in particular
	way        flow.Chain // between two symbols that it names
	candidates []*rank.Candidate
	ranked     map[index.ID]*rank.Candidate
	possible   map[index.ID]bool // the likely users that rest on a name alone

	left    int // of the budget, less what is set aside for the header
	pieces  []*piece
	shown   map[index.ID]*piece
	lines   map[string][]excerpt.Span // that are shown, by file
	callers []*impact.Hit             // direct ones, outside tests, the best first
	named   []line                    // the callers that are not shown, and the nearest tests
	counted int                       // callers that are neither shown nor named
	unshown []change.Symbol           // changed symbols
}

// A piece is one symbol's code under its heading.
type piece struct {
	id     index.Optional // none if it is removed
	ref    index.Ref
	role   string
	form   string // whole, shortened, declaration or cut
	text   string
	tokens int
	first  int // its first line
	seed   bool
}

// New makes the selection for a change, which may be empty if there is a task.
func New(v *indexed.View, c *change.Set, options Options) (*Selection, error) {
	s := &Selection{
		Options: options, view: v, g: v.Graph, languages: v.Snapshot.Languages, change: c,
		old: map[string]*indexed.Code{},
	}
	mentioned := s.findSeeds()
	s.Coverage = c.Coverage(v, nil)
	if s.fromTask && len(c.Files) == 0 {
		s.Coverage = coverage.Of(v) // what could not be seen might have matched better
	}
	s.impact = impact.Direct(s.g, s.languages, &change.Set{Symbols: s.seeds, Before: c.Before})
	for _, hit := range s.impact.Ranked(len(s.impact.Hits)) {
		isDirect := hit.Role <= impact.Reference && hit.Kinds != index.Import && !hit.Foreign && !hit.Wraps
		if isDirect && !hit.Test && !hit.Changed && !s.fromTask {
			s.callers = append(s.callers, hit)
		}
	}
	s.rank(mentioned)

	// The header's size depends on what it tells of, so its guess may fall short.
	for reserve := s.headerReserve(); ; reserve += 8 + reserve/4 {
		s.pack(s.Budget-reserve, mentioned)
		body, size := s.body()
		if header := s.header(s.Budget - size); s.err != nil || tokens.Count(header)+size <= s.Budget {
			s.Text = header + body
			return s, s.err
		}
		if reserve > s.Budget {
			return nil, fmt.Errorf("%d tokens are too few for any answer here: allow more", s.Budget)
		}
	}
}

// findSeeds decides where the selection starts, and returns what the task points at.
func (s *Selection) findSeeds() (mentioned []index.ID) {
	s.seeds = s.byUrgency(s.withHandlers(s.change.Symbols))
	s.fromTask = len(s.seeds) == 0 && s.Task != ""
	if s.fromTask {
		s.locate()
	} else if s.Task != "" {
		return mention.Symbols(s.view, s.Task)
	}
	return nil
}

// withHandlers adds the handlers of the endpoints that are named, which have no code of their own.
func (s *Selection) withHandlers(symbols []change.Symbol) []change.Symbol {
	var endpoints []index.ID
	for _, symbol := range symbols {
		if id, exists := symbol.ID.Get(); exists && symbol.Kind == change.Named && routes.Is(s.g, id) {
			endpoints = append(endpoints, id)
		}
	}
	if len(endpoints) == 0 {
		return symbols
	}
	for _, route := range routes.Providing(s.g, endpoints) {
		isHandler := func(symbol change.Symbol) bool { return symbol.ID == index.Some(route.Handler) }
		if !slices.ContainsFunc(symbols, isHandler) {
			symbols = append(slices.Clip(symbols), change.NamedSymbol(s.g, route.Handler))
		}
	}
	return symbols
}

// byUrgency orders the changed symbols for when there is not room for all. Among equals
// from a diff, the files take turns.
func (s *Selection) byUrgency(symbols []change.Symbol) []change.Symbol {
	type group struct {
		urgency int
		path    string
	}
	sizes := map[group]int{}
	turn := make(map[index.Ref]int, len(symbols))
	for _, symbol := range symbols {
		if g := (group{s.urgency(symbol), symbol.Ref.Path}); symbol.Kind != change.Named {
			turn[symbol.Ref] = sizes[g]
			sizes[g]++
		}
	}
	return slices.SortedStableFunc(slices.Values(symbols), func(a, b change.Symbol) int {
		return cmp.Or(s.urgency(a)-s.urgency(b), turn[a.Ref]-turn[b.Ref])
	})
}

func (s *Selection) urgency(symbol change.Symbol) int {
	switch id, exists := symbol.ID.Get(); {
	case symbol.Kind == change.Named:
		return 0
	case exists && s.g.Is(id, index.TestCode|index.Generated):
		return 4
	case symbol.Breaking():
		return 1
	case symbol.Kind == change.Added:
		return 3
	}
	return 2
}

func (s *Selection) rank(mentioned []index.ID) {
	q := rank.Query{Task: s.Task, Mentioned: mentioned, Search: s.Search}
	for _, seed := range s.seeds {
		if id, exists := seed.ID.Get(); exists && s.g.Kind(id) != index.KindOutside {
			q.Seeds = append(q.Seeds, id)
		}
	}
	if !s.fromTask {
		s.candidates = rank.Rank(s.view, q)
	}
	s.ranked = make(map[index.ID]*rank.Candidate, len(s.candidates))
	for _, c := range s.candidates {
		s.ranked[c.ID] = c
	}

	// Whoever uses a signature that has changed must follow it, which no signal knows.
	const brokenScore = 0.95
	for _, hit := range s.impact.Ranked(len(s.impact.Hits)) {
		if !hit.Broken || hit.Test || s.g.Kind(hit.ID) == index.KindFile {
			continue
		}
		if s.ranked[hit.ID] == nil {
			s.ranked[hit.ID] = &rank.Candidate{ID: hit.ID, Seed: hit.ID}
			s.candidates = append(s.candidates, s.ranked[hit.ID])
		}
		s.ranked[hit.ID].Score = brokenScore
	}
	if !s.fromTask {
		s.rankPossible()
	}
	slices.SortFunc(s.candidates, (*rank.Candidate).Compare)
}

// code returns a symbol's file, if its facts are for that very text.
func (s *Selection) code(id index.ID) (*indexed.Code, bool) {
	code, ok, err := s.view.CodeOf(id)
	s.err = cmp.Or(s.err, err)
	return code, ok
}

// newPiece puts a heading over an excerpt.
func newPiece(id index.Optional, ref index.Ref, role, form string, e excerpt.Excerpt) *piece {
	span := e.Range()
	heading := fmt.Sprintf("## %s %d-%d", prose.Printable(ref.String()), span.First, span.Last)
	if role != "related" {
		heading += " " + role
	}
	p := &piece{id: id, ref: ref, role: role, form: form, first: span.First}
	return p.with(heading + alterations(e) + "\n" + e.String())
}

// alterations says, for the end of a heading, how an excerpt differs from its file.
func alterations(e excerpt.Excerpt) (text string) {
	var masked []string
	for _, line := range e.Masked() {
		masked = append(masked, strconv.Itoa(line))
	}
	if len(masked) > 0 {
		text = "; a secret is masked on line " + strings.Join(masked, ", ") + ": never write a mask back"
	}
	if warning := e.Code.Warning(); warning != "" {
		text += "; " + warning
	}
	return text
}

func (p *piece) with(text string) *piece {
	p.text = text
	p.tokens = tokens.Count(text)
	return p
}

// take adds a piece, if it fits in a share of the budget, and reports whether it did.
func (s *Selection) take(p *piece, room int, spans []excerpt.Span) bool {
	if p.tokens > min(room, s.left) {
		return false
	}
	s.left -= p.tokens
	s.pieces = append(s.pieces, p)
	s.lines[p.ref.Path] = append(s.lines[p.ref.Path], spans...)
	if id, exists := p.id.Get(); exists {
		s.shown[id] = p
	}
	return true
}

// isShown reports whether a symbol's code is in the selection, perhaps within another's.
func (s *Selection) isShown(id index.ID) bool {
	if s.shown[id] != nil || s.g.Kind(id) == index.KindFile {
		return s.shown[id] != nil
	}
	spans := s.lines[s.g.Ref(id).Path]
	if len(spans) == 0 {
		return false
	}
	return !slices.ContainsFunc(s.g.Symbol(id).Decls, func(decl index.Decl) bool {
		return !slices.ContainsFunc(spans, func(span excerpt.Span) bool {
			return span.First <= decl.NameLine && decl.EndLine <= span.Last
		})
	})
}

// Shows reports whether all of a function's code is in the selection.
func (s *Selection) Shows(id index.ID) bool {
	p := s.shown[id]
	return s.isShown(id) && (p == nil || p.form != "cut")
}

// body writes the changed code, then the rest by file and line, then those only named.
// No token spans the start of a heading, so the counts of the parts add up.
func (s *Selection) body() (text string, size int) {
	pieces := slices.Clone(s.pieces)
	order := map[string]int{} // files come in the order in which they were first wanted
	for _, p := range pieces {
		if _, ok := order[p.ref.Path]; !ok {
			order[p.ref.Path] = len(order)
		}
	}
	seeds := 0
	for seeds < len(pieces) && pieces[seeds].seed {
		seeds++
	}
	var b strings.Builder
	byPlace := func(a, b *piece) int { return cmp.Or(order[a.ref.Path]-order[b.ref.Path], a.first-b.first) }
	slices.SortStableFunc(pieces[seeds:], byPlace)
	if len(s.way) == 0 {
		slices.SortStableFunc(pieces[:seeds], byPlace)
	}
	for _, p := range pieces {
		b.WriteString(p.text)
		size += p.tokens
	}
	code := b.Len()
	for _, l := range s.named {
		b.WriteString(l.text)
	}
	return b.String(), size + tokens.Count(b.String()[code:])
}
