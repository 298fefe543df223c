package report

// This file reports the tests to run: the likeliest by name, the others by their places, and
// a command for each of the two.

import (
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/query/suite"
	"ripple/engine/internal/query/testplan"
)

// Tests is the tests to run.
type Tests struct {
	Total      int      `json:"total"`
	Cases      []Test   `json:"cases"`    // the likeliest
	Commands   []string `json:"commands"` // these run all
	NoCommand  int      `json:"without_command"`
	WholeSuite bool     `json:"run_whole_suite"`

	Certain       int      `json:"certain_total"`
	SuiteTotal    int      `json:"suite_total"`
	Quick         int      `json:"quick_total"` // how many of the first the quick commands are for
	QuickCommands []string `json:"quick_commands"`
	SuiteCommands []string `json:"suite_commands,omitempty"` // if the whole suite is advised

	Record *Record `json:"record,omitempty"` // nil if the project has none

	mayLearn bool // a record could shorten the list
	shown    int  // how many of the cases the text names
	safe     testplan.Plan
	places   []string // where most of the tests are
	room     int      // in bytes, for the commands of one plan
}

// A Test is one test case, with its way to the change.
type Test struct {
	ID      string   `json:"id"`
	Depth   int      `json:"depth"`
	Certain bool     `json:"certain"`
	Path    []string `json:"path"`
	Guess   string   `json:"guess,omitempty"` // the first step of the path that is one
	Ran     bool     `json:"ran,omitempty"`   // it ran the change in a recorded run
}

const (
	defaultTests = 50
	maxQuick     = 10
	maxPlaces    = 6

	// replySize is the bytes that every host shows, less some for the headings.
	replySize = 7600
	// scriptSize keeps a command below the limits of every system.
	scriptSize = 24 << 10
)

func (b *builder) addTests() {
	s := suite.Of(b.view)
	whole, coverage := b.result, b.Coverage
	if b.options.Depth > 0 { // no test is left out for being far away
		whole = impact.Of(b.view.Graph, b.view.Snapshot.Languages, whole.Change)
		coverage = whole.Coverage(b.view)
	}
	found := whole.Tests(b.view, coverage.Reach)
	record := b.revise(found, coverage.Reach)
	t := &Tests{Total: len(found.List), Cases: []Test{}, SuiteTotal: len(s.Tests), Record: record}
	t.mayLearn = record == nil && isWorthRecording(found.List, t.SuiteTotal)
	t.WholeSuite = coverage.Reach.Everywhere || len(coverage.Reach.Files) > 0 && t.Total == t.SuiteTotal
	listed := make([]int, t.Total)
	for i, test := range found.List {
		listed[i] = test.Number
		if test.Certain {
			t.Certain++
		}
	}
	room := replySize - len(b.Text())
	t.room = scriptSize
	if b.isBrief() && !b.options.Script {
		t.room = max(room, 1200) / 3
	}
	t.Quick = quickCount(found.List, t.Certain)
	t.QuickCommands = testplan.For(s, slices.Sorted(slices.Values(listed[:t.Quick])), t.room).Commands
	slices.Sort(listed)
	t.safe = testplan.For(s, listed, t.room)
	t.places = placesOf(s, listed)
	compiled := whole.Compiled(b.view)
	t.safe.Commands = slices.Insert(t.safe.Commands, 0, testplan.Builds(s, compiled, listed)...)
	t.Commands = t.safe.Commands
	t.NoCommand = t.safe.Unknown + t.safe.Elsewhere
	if t.WholeSuite {
		t.safe = testplan.ForAll(s)
		t.safe.Commands = slices.Insert(t.safe.Commands, 0, testplan.Builds(s, compiled, s.All())...)
		t.SuiteCommands = t.safe.Commands
	}
	for _, test := range found.List[:min(t.Total, max(b.options.Limit, defaultTests))] {
		t.Cases = append(t.Cases, caseOf(found, test))
	}
	b.Tests = t

	var rest strings.Builder
	b.writeTests(&rest, plain)
	room -= rest.Len()
	for _, c := range t.Cases[:min(len(t.Cases), max(b.options.Limit, defaultLimit))] {
		room -= len(c.ID + c.way())
		if b.isBrief() && room < 0 && t.shown > 0 {
			break
		}
		t.shown++
	}
}

func caseOf(found *impact.Tests, test impact.Test) Test {
	c := Test{ID: test.String(), Depth: test.Depth, Certain: test.Certain, Ran: test.Ran}
	for _, step := range found.Path(test) {
		c.Path = append(c.Path, step.Ref.String())
		if c.Guess == "" {
			c.Guess = step.Guess
		}
	}
	return c
}

// quickCount returns how many of the first tests are worth a run of their own: those whose
// chance is near the best, and all the certain ones if they are few.
func quickCount(tests []impact.Test, certain int) (n int) {
	const span = 8 // from the best chance to the least
	best := 0.0
	for i, test := range tests[:min(len(tests), maxQuick)] {
		if test.Depth > 0 { // a test that is itself changed sets no bar
			best = max(best, test.Chance)
		}
		isFewCertain := test.Certain && certain <= maxQuick
		isLikely := test.Chance*span >= best && (test.Certain || !tests[0].Certain || test.Chance*2 >= best)
		if isFewCertain || isLikely {
			n = i + 1
		}
	}
	return n
}

// placesOf sums up some tests by the files and folders that they are in, the fullest first.
func placesOf(s *suite.Suite, tests []int) (places []string) {
	shares := testplan.Gather(s, tests)
	seen := map[string]bool{}
	if shares.HasMost(".") {
		return []string{"the whole suite"}
	}
	for _, n := range tests {
		place := s.Tests[n].Path
		if whole := shares.Around(place, "."); whole != "" {
			place = whole
		}
		if !seen[place] {
			seen[place] = true
			places = append(places, place)
		}
	}
	slices.SortStableFunc(places, func(a, b string) int {
		inA, _ := shares.In(a)
		inB, _ := shares.In(b)
		return inB - inA
	})
	for i, place := range places {
		listed, all := shares.In(place)
		places[i] = "./" + place
		if all > 1 {
			places[i] += fmt.Sprintf(" (%d of %d)", listed, all)
		}
	}
	return places
}

// Script writes only the commands for all that may be affected, as one for a POSIX shell.
func (r *Impact) Script() string {
	switch t := r.Tests; {
	case r.Coverage.Indexing:
		return t.safe.Script("the index is not ready, so tests may be missing")
	case t.WholeSuite && t.SuiteTotal == 0:
		return t.safe.Script("something was not analysed, and no test is known")
	default:
		return t.Record.warning() + t.safe.Script("")
	}
}

// shownTests returns those that the text names.
func (r *Impact) shownTests() []Test {
	if r.Tests == nil {
		return nil
	}
	return r.Tests.Cases[:r.Tests.shown]
}

// listsAsTest reports whether the list of tests says all that an entry would.
func (r *Impact) listsAsTest(e Entry) bool {
	return !e.Broken && slices.ContainsFunc(r.shownTests(), func(t Test) bool { return t.ID == e.ID })
}

// A run is some commands, under a heading.
type run struct {
	heading  string
	commands []string
}

func (t *Tests) runs() (runs []run) {
	safe := run{fmt.Sprintf("Safe, for all %d", t.Total), t.safe.Commands}
	if t.WholeSuite {
		safe.heading = "Safe, the whole suite"
	} else if t.Total == 0 {
		safe.heading = "To compile the change"
	}
	switch {
	case slices.Equal(t.QuickCommands, safe.commands):
		safe.heading = "Run them with"
	case t.Quick == 1:
		runs = append(runs, run{"Quick, for the first", t.QuickCommands})
	default:
		runs = append(runs, run{fmt.Sprintf("Quick, for the first %d", t.Quick), t.QuickCommands})
	}
	return slices.DeleteFunc(append(runs, safe), func(r run) bool { return len(r.commands) == 0 })
}

func (t *Tests) counts() string {
	counts := fmt.Sprintf("%d of %d", t.Total, t.SuiteTotal)
	if possible := t.Total - t.Certain; possible > 0 {
		counts += fmt.Sprintf("; %d only may reach the change", possible)
	}
	return counts
}

const suiteAdvice = "Run the whole suite: something was not analysed, so other tests may break too."

func (r *Impact) writeTests(b *strings.Builder, paint palette) {
	shown := r.shownTests()
	t := r.Tests
	b.WriteString("\n" + paint(bold, "Tests to run: "+t.counts()) + "\n")
	if t.WholeSuite {
		b.WriteString(paint(yellow, suiteAdvice) + "\n")
	}
	if line := t.recordLine(); line != "" {
		b.WriteString(line + "\n")
	}
	for _, test := range shown {
		b.WriteString(prose.Printable(test.ID) + paint(dim, test.way()) + "\n")
	}
	if more := t.Total - len(shown); more > 0 {
		fmt.Fprintf(b, "and %d less likely. In all: %s\n", more, prose.Some(t.places, maxPlaces))
	}
	for _, run := range t.runs() {
		b.WriteString("\n" + paint(bold, run.heading+":") + "\n")
		if lines := strings.Join(run.commands, "\n"); len(lines) <= 2*t.room {
			b.WriteString(lines + "\n")
		} else { // a part of them would pass for all
			fmt.Fprintf(b, "%s, too long to show: ask for the format \"commands\".\n",
				prose.Count(len(run.commands), "command"))
		}
	}
	if t.NoCommand > 0 {
		fmt.Fprintf(b, "No command for %s: for another system, or of a runner that the project does not declare.\n",
			prose.Count(t.NoCommand, "test"))
	}
}

// way spells a test's path by names alone, less the middle of a long one.
func (t Test) way() string {
	const ends = 3
	var b strings.Builder
	for i, id := range t.Path[1:] {
		if i < ends || i >= len(t.Path)-ends || len(t.Path) == 2*ends+1 {
			b.WriteString(" → " + tellingName(id))
		} else if i == ends {
			b.WriteString(" → …")
		}
	}
	if t.Guess != "" {
		b.WriteString(" (may: " + t.Guess + ")")
	}
	if t.Ran {
		b.WriteString(" (recorded)")
	}
	return prose.Printable(b.String())
}

func (r *Impact) commentOnTests(c *comment) {
	c.line("\n**Tests to run:** %s", r.Tests.counts())
	if r.Tests.WholeSuite {
		c.line("\n%s", suiteAdvice)
	}
	if line := r.Tests.recordLine(); line != "" {
		c.line("\n%s", line)
	}
	for _, run := range r.Tests.runs() {
		c.line("\n%s:\n", run.heading)
		for _, command := range run.commands {
			c.line("    %s", prose.Printable(command))
		}
	}
}
