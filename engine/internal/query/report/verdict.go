package report

// This file reports what a change has broken, for check and at the head of an impact.

import (
	"fmt"
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/query/verdict"
)

// A Verdict is the broken places and the suspect ones, in the form of their JSON.
type Verdict struct {
	Broken       []Finding `json:"broken"`
	BrokenTotal  int       `json:"broken_total"`
	Suspect      []Finding `json:"suspect"`
	SuspectTotal int       `json:"suspect_total"`
}

// A Finding is one such place.
type Finding struct {
	Site    string `json:"site"`
	ID      string `json:"id"` // of the symbol around it
	Why     string `json:"why"`
	Because string `json:"because"` // the changed symbol or file
	Text    string `json:"text"`

	place impact.Site
}

// maxWhy bounds a checker's message, in bytes.
const maxWhy = 240

// findingOf describes a place, without its text.
func findingOf(f verdict.Finding) Finding {
	place := impact.Site{Path: f.Path, Line: f.Line, Col: f.Col}
	return Finding{
		Site: place.String(), ID: f.Owner.String(), Why: prose.Clip(f.Why, maxWhy), Because: f.Because.String(),
		place: place,
	}
}

// describeVerdict lists up to some number of each kind of place.
func (b *builder) describeVerdict(v *verdict.Verdict, limit int) *Verdict {
	describe := func(found []verdict.Finding) []Finding {
		list := []Finding{}
		for _, f := range found[:min(len(found), limit)] {
			finding := findingOf(f)
			text, isKey := b.view.KeyOnly(f.Path, f.Line, f.Col)
			if !isKey {
				text = b.quote(finding.place, maxLine)
			}
			finding.Site, finding.Text = b.place(finding.place), prose.Clip(text, maxLine)
			list = append(list, finding)
		}
		return list
	}
	for _, gap := range v.Gaps {
		b.Coverage.AddIn(gap, nil)
	}
	return &Verdict{describe(v.Broken), len(v.Broken), describe(v.Suspect), len(v.Suspect)}
}

func (r *Impact) hasVerdict() bool { return r.Verdict != nil && !r.Coverage.Indexing }

// counts says how many places there are of each kind.
func (v *Verdict) counts() string {
	text := "Nothing is broken"
	if v.BrokenTotal > 0 {
		text = "Broken: " + prose.Count(v.BrokenTotal, "place")
	}
	if v.SuspectTotal > 0 {
		text += fmt.Sprintf(", and %d suspect", v.SuspectTotal)
	}
	return text
}

// line spells a finding as a compiler would.
func (f Finding) line(grade string) string {
	line := fmt.Sprintf("%s: %s%s", f.Site, grade, f.Why)
	if f.Because != f.ID {
		line += " (changed: " + f.Because + ")"
	}
	return prose.Printable(line)
}

// writeFindings writes up to some number of findings, of a total.
func writeFindings(b *strings.Builder, found []Finding, total, limit int, grade string) {
	found = found[:min(len(found), limit)]
	for _, f := range found {
		b.WriteString(prose.Fold(f.line(grade)) + "\n")
	}
	if more := total - len(found); more > 0 {
		fmt.Fprintf(b, "and %d more: a higher limit lists all.\n", more)
	}
}

func (v *Verdict) comment(c *comment) {
	mark := ":white_check_mark:"
	if v.BrokenTotal > 0 {
		mark = ":x:"
	}
	c.line("%s **%s.**\n", mark, v.counts())
	for _, f := range v.Broken {
		c.line("- %s %s, after the change to %s", prose.CodeSpan(f.Site), escape(f.Why), prose.CodeSpan(f.Because))
	}
	for _, f := range v.Suspect {
		c.line("- Suspect: %s %s", prose.CodeSpan(f.Site), escape(f.Why))
	}
	if len(v.Broken)+len(v.Suspect) > 0 {
		c.line("")
	}
}

// Reminder tells an agent that is about to finish of some broken places. It is empty for none.
func Reminder(broken []verdict.Finding) string {
	const limit = 30
	if len(broken) == 0 {
		return ""
	}
	var b strings.Builder
	fmt.Fprintf(&b, "ripple found that your edits have broken %s:\n", prose.Count(len(broken), "place"))
	for _, f := range broken[:min(len(broken), limit)] {
		b.WriteString(prose.Fold(findingOf(f).line("")) + "\n")
	}
	if more := len(broken) - limit; more > 0 {
		fmt.Fprintf(&b, "and %d more: `ripple check --limit %d` lists all.\n", more, len(broken))
	}
	return b.String() + "Mend them before you finish, or say why they should stay.\n"
}
