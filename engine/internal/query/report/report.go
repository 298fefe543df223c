// Package report lays out an impact: it gathers one [Impact], and writes that as
// text, a tree, JSON, Markdown, a Mermaid chart or a page, so that all say the same.
package report

import (
	"cmp"
	"fmt"
	"slices"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/query/keys"
	"ripple/engine/internal/query/routes"
	"ripple/engine/internal/query/suite"
	"ripple/engine/internal/query/verdict"
	"ripple/index"
)

// Options say how much of an impact to report.
type Options struct {
	Limit        int // zero for the default, up to which each entry is kept short too
	Depth        int // the most steps to an entry; zero for any number
	Sites, Tests bool
	Script       bool // only the commands of the tests are wanted

	Verdict   *verdict.Verdict     // nil unless the change is one of files
	Workspace *workspace.Workspace // with which the tests are revised by the project's record

	OnlyLikely bool // leave out the unlikely possible users, though the limit is high
}

// Impact is the answer, in the form of its JSON.
type Impact struct {
	*Verdict // nil unless the change is one of files

	Symbols      []string          `json:"symbols"`
	Total        int               `json:"total"`
	TestsTotal   int               `json:"tests_total"`
	Impacted     []Entry           `json:"impacted"`
	Coverage     coverage.Coverage `json:"coverage"`
	Root         string            `json:"root"`
	Base         string            `json:"base,omitempty"`
	Changes      map[string]string `json:"changes,omitempty"`  // of symbols, if they came from git
	Declared     map[string]string `json:"declared,omitempty"` // the place of each symbol, as path:line
	SymbolsTotal int               `json:"symbols_total"`
	Roles        map[string]int    `json:"roles"` // these add up to Total
	ForeignTotal int               `json:"foreign_total"`
	Untouched    int               `json:"untouched_total"` // see Entry.Broken
	TestCases    int               `json:"test_cases"`      // of TestsTotal, which has their helpers too
	Notes        []string          `json:"notes,omitempty"`
	Sites        []Site            `json:"direct_uses,omitempty"`
	SitesTotal   int               `json:"direct_uses_total,omitempty"`
	NextOffset   int               `json:"next_offset,omitempty"` // set if more uses follow those that are listed
	Tests        *Tests            `json:"tests,omitempty"`

	Parts parts `json:"parts,omitempty"` // of the places in notebooks: their cells

	Possible           []Possible `json:"possible"`
	PossibleTotal      int        `json:"possible_total"`
	PossibleSitesTotal int        `json:"possible_uses_total"`
	UnlikelyTotal      int        `json:"unlikely_total"` // of PossibleTotal; they are listed only with a higher limit
	PossibleSites      []Site     `json:"possible_uses,omitempty"`

	OpenEnds []OpenEnd `json:"open_ends,omitempty"` // the nearest of those among the impacted

	Routes      []routes.Entry `json:"routes,omitempty"` // the endpoints that the change reaches
	RoutesTotal int            `json:"routes_total"`

	options       Options
	files         int // that have changed
	testCallers   int
	generated     int // of Total
	hasEntryPoint bool
	hasMoreEnds   bool
}

// A Site is one line that a change of signature must be carried to.
type Site struct {
	Place string `json:"site"`
	Use   string `json:"use"`
	Text  string `json:"text"`
}

// The bounds that keep the default answer short enough for every host to show.
const (
	defaultLimit   = 10
	defaultSites   = 6
	defaultLinks   = 3
	defaultSymbols = 12
	maxLine        = 300
)

// A builder gathers an Impact.
type builder struct {
	*Impact
	view   *indexed.View
	result *impact.Result
	reader indexed.Reader

	dividedFiles map[string]dividedFile
	broken       map[index.Ref][]verdict.Finding // by the symbol that they are in

	masked, lossy []string // the lines and the files that are not shown as they are
}

func newBuilder(v *indexed.View, c *change.Set, options Options) *builder {
	if options.Verdict != nil {
		judged := *c
		judged.Alarms = options.Verdict.Alarms()
		c = &judged
	}
	r := impact.Within(v.Graph, v.Snapshot.Languages, c, options.Depth)
	b := &builder{view: v, reader: indexed.Reader{View: v}, result: r, Impact: &Impact{
		Symbols:  []string{},
		Impacted: []Entry{},
		Possible: []Possible{},
		Roles:    map[string]int{},
		Declared: map[string]string{},
		Total:    r.Total, TestsTotal: r.TestsTotal, ForeignTotal: r.ForeignTotal,
		Coverage: r.Coverage(v), Root: v.Snapshot.Root(), Base: c.Base, Notes: slices.Clone(c.Notes),
		Parts: parts{}, options: options, files: len(c.Files),
	}}
	b.dividedFiles = map[string]dividedFile{}
	return b
}

// New gathers the report of a change's impact.
func New(v *indexed.View, c *change.Set, options Options) (*Impact, error) {
	b := newBuilder(v, c, options)
	r := b.result
	if options.Verdict != nil {
		b.Verdict = b.describeVerdict(options.Verdict, b.limit())
		b.broken = map[index.Ref][]verdict.Finding{}
		for _, f := range options.Verdict.Broken {
			b.broken[f.Owner] = append(b.broken[f.Owner], f)
		}
	}
	b.addSymbols()
	b.addEntries()
	b.addRoutes()
	b.addNotes()
	b.addOpenEnds()
	b.TestCases = r.TestCases(suite.Collected(v))
	if options.Sites {
		b.addSites()
	}
	err := b.addPossible()
	b.noteAlterations()
	if options.Tests {
		b.addTests()
	}
	return b.Impact, cmp.Or(err, b.reader.Err, keys.Of(v).Err())
}

func (b *builder) limit() int { return cmp.Or(b.options.Limit, defaultLimit) }

// isBrief reports whether each entry is to be kept short.
func (r *Impact) isBrief() bool { return r.options.Limit <= defaultLimit }

func (b *builder) addSymbols() {
	symbols := b.result.Change.Subjects()
	b.SymbolsTotal = len(symbols) + len(b.result.Change.Words)
	if b.Base != "" {
		symbols = slices.SortedStableFunc(slices.Values(symbols), func(x, y change.Symbol) int {
			return b.remoteness(x) - b.remoteness(y)
		})
	}
	if b.isBrief() && len(symbols) > defaultSymbols {
		symbols = slices.SortedStableFunc(slices.Values(symbols), func(x, y change.Symbol) int {
			return cmp.Or(b.remoteness(x)-b.remoteness(y), urgency(x)-urgency(y))
		})[:defaultSymbols]
	}
	b.Symbols = append(b.Symbols, b.result.Change.Words...)
	for _, s := range symbols {
		b.Symbols = append(b.Symbols, s.Ref.String())
		g := b.view.Graph
		if id, exists := s.ID.Get(); exists && s.Ref.Name != "" && g.Kind(id) != index.KindOutside {
			b.Declared[s.Ref.String()] = fmt.Sprintf("%s:%d", s.Ref.Path, g.Symbol(id).Decls[0].NameLine)
		}
		if s.Kind != change.Named {
			if b.Changes == nil {
				b.Changes = map[string]string{}
			}
			b.Changes[s.Ref.String()] = string(s.Kind)
		}
	}
}

// remoteness is 1 for a symbol of test code, 2 for a generated one, and 0 for any other.
func (b *builder) remoteness(s change.Symbol) int {
	file, exists := b.view.Graph.Lookup(index.Ref{Path: s.Ref.Path})
	id, isThere := s.ID.Get()
	switch {
	case exists && b.view.Graph.Is(file, index.Generated):
		return 2
	case isThere && b.view.Graph.Is(id, index.TestCode):
		return 1
	}
	return 0
}

func urgency(s change.Symbol) int {
	switch {
	case s.Breaking():
		return 0
	case s.Kind == change.Added:
		return 2
	}
	return 1
}

func (b *builder) addSites() {
	for _, site := range b.result.DirectSites(b.reader.Plain) {
		s := Site{Place: b.place(site), Use: useOf(site.Kind)}
		if _, current := b.reader.Code(site.Path); current {
			s.Text = b.quote(site, maxLine)
		}
		b.Sites = append(b.Sites, s)
	}
	b.SitesTotal = len(b.Sites)
}

// quote returns up to some bytes of a site's line, unless its file is a secret.
func (b *builder) quote(site impact.Site, size int) string {
	if b.view.Snapshot.Credential(site.Path) {
		return "[not shown: the file holds secrets]"
	}
	code, err := b.view.Code(site.Path)
	if err != nil {
		b.reader.Err = cmp.Or(b.reader.Err, err)
		return ""
	}
	if code.Plain.Lossy {
		b.lossy = append(b.lossy, site.Path)
	}
	if slices.Contains(code.Masked, site.Line) {
		b.masked = append(b.masked, fmt.Sprintf("%s:%d", site.Path, site.Line))
	}
	return prose.Around(code.Line(site.Line), site.Col, size)
}
