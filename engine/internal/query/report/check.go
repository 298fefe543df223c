package report

// This file is the answer of check: the verdict, and the least that a reader needs beside it.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/keys"
	"ripple/engine/internal/query/suite"
	"ripple/engine/internal/query/testplan"
)

// Check is that answer, in the form of its JSON.
type Check struct {
	Verdict
	Coverage      coverage.Coverage `json:"coverage"`
	Root          string            `json:"root"`
	Base          string            `json:"base"`
	FilesTotal    int               `json:"files_total"` // that have changed
	QuickCommands []string          `json:"quick_commands"`
	Notes         []string          `json:"notes,omitempty"`
}

// checkLimit is how many places of each kind are shown by default.
const checkLimit = 10

// NewCheck gathers the answer for a change that has been judged. It takes the verdict, the limit and the workspace.
func NewCheck(v *indexed.View, c *change.Set, options Options) (*Check, error) {
	const room = 600 // in bytes, for the commands
	b := newBuilder(v, c, Options{Verdict: options.Verdict, Workspace: options.Workspace})
	check := &Check{Root: b.Root, Base: b.Base, FilesTotal: len(c.Files)}
	check.Verdict = *b.describeVerdict(options.Verdict, cmp.Or(options.Limit, checkLimit))
	b.noteAlterations()
	check.Coverage, check.Notes = b.Coverage, b.Notes

	tests := b.result.Tests(v, b.Coverage.Reach)
	b.revise(tests, b.Coverage.Reach)
	found := tests.List
	certain := 0
	for _, test := range found {
		if test.Certain {
			certain++
		}
	}
	var quick []int
	for _, test := range found[:quickCount(found, certain)] {
		quick = append(quick, test.Number)
	}
	slices.Sort(quick)
	check.QuickCommands = testplan.For(suite.Of(v), quick, room).Commands
	return check, cmp.Or(b.reader.Err, keys.Of(v).Err())
}

// headline says in a line how the change stands.
func (c *Check) headline() string {
	switch {
	case c.Coverage.Indexing:
		return "No verdict yet, as the index is not ready: ask again."
	case c.FilesTotal == 0:
		return fmt.Sprintf("No changes since %s in %s.", c.Base, prose.Printable(c.Root))
	}
	seen := ""
	if !c.Coverage.Complete && c.BrokenTotal == 0 {
		seen = ", as far as can be seen"
	}
	return fmt.Sprintf("%s%s, after the changes to %s since %s.",
		c.counts(), seen, prose.Count(c.FilesTotal, "file"), c.Base)
}

// Text writes each place as a compiler would. If all is well, it writes one line.
func (c *Check) Text() string {
	var b strings.Builder
	writeFindings(&b, c.Broken, c.BrokenTotal, len(c.Broken), "")
	writeFindings(&b, c.Suspect, c.SuspectTotal, len(c.Suspect), "suspect: ")
	for _, gap := range c.Coverage.Gaps {
		b.WriteString(prose.Fold("gap: "+gap) + "\n")
	}
	for _, note := range c.Notes {
		b.WriteString(prose.Fold("Note: "+note) + "\n")
	}
	headline, commands := c.headline(), strings.Join(c.QuickCommands, " && ")
	switch line := headline + " Quick tests: " + commands; {
	case commands == "" || c.Coverage.Indexing:
		b.WriteString(prose.Fold(headline))
	case prose.Fold(line) == line:
		b.WriteString(line)
	default:
		b.WriteString(prose.Fold(headline+" Quick tests:") + "\n" + prose.FoldCommand(commands))
	}
	return b.String() + "\n"
}

// Annotations writes the workflow commands with which GitHub Actions marks lines of a pull request.
func (c *Check) Annotations() string {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var b strings.Builder
	annotate := func(level, title string, found []Finding) {
		for _, f := range found {
			fmt.Fprintf(&b, "::%s file=%s,line=%d,col=%d,title=%s::%s\n", level,
				property.Replace(f.place.Path), f.place.Line, f.place.Col, title,
				message.Replace(f.Why+" (changed: "+f.Because+")"))
		}
	}
	annotate("error", "Broken by this change", c.Broken)
	annotate("warning", "May be broken by this change", c.Suspect)
	for _, gap := range c.Coverage.Gaps {
		fmt.Fprintf(&b, "::notice title=Not analysed::%s\n", message.Replace(gap))
	}
	return b.String() + c.headline() + "\n"
}
