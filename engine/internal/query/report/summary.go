package report

// This file writes the head of a report: what it is about, and its counts.

import (
	"fmt"
	"strings"

	"ripple/engine/internal/base/prose"
)

func (r *Impact) title() string {
	root := prose.Printable(r.Root)
	switch {
	case r.Base == "" && r.SymbolsTotal == 0:
		return "No answer yet in " + root
	case r.Base == "" && r.SymbolsTotal == 1:
		return fmt.Sprintf("Impact of %s in %s", r.subject(r.Symbols[0]), root)
	case r.Base == "":
		return fmt.Sprintf("Impact of %s and %d more in %s", r.subject(r.Symbols[0]), r.SymbolsTotal-1, root)
	case r.files == 0 && r.SymbolsTotal == 0:
		return fmt.Sprintf("No changes since %s in %s. Name a symbol, or an earlier ref.", r.Base, root)
	case r.SymbolsTotal == 0:
		return fmt.Sprintf("No symbol has changed in the %s changed since %s in %s",
			prose.Count(r.files, "file"), r.Base, root)
	}
	return fmt.Sprintf("Impact of the changes since %s in %s: %s in %s",
		r.Base, root, prose.Count(r.SymbolsTotal, "symbol"), prose.Count(r.files, "file"))
}

// subject spells a symbol that is asked about, with its kind of change.
func (r *Impact) subject(id string) string {
	if r.Changes[id] == "" {
		return prose.Printable(id)
	}
	return prose.Printable(id) + " (" + r.Changes[id] + ")"
}

// writeSubjects says where the one symbol is declared, or else lists them.
func (r *Impact) writeSubjects(b *strings.Builder) {
	if r.Base == "" && r.SymbolsTotal == 1 {
		if place := r.Declared[r.Symbols[0]]; place != "" {
			b.WriteString("Declared at " + prose.Printable(place) + ".\n")
		}
		return
	}
	verb := "changed "
	if r.Base == "" {
		verb = "asked "
	}
	for _, id := range r.Symbols {
		b.WriteString(prose.Fold(verb+r.subject(id)) + "\n")
	}
	if more := r.SymbolsTotal - len(r.Symbols); more > 0 {
		fmt.Fprintf(b, "and %d more: a higher limit lists all.\n", more)
	}
}

// summary gives the total, and the roles that add up to it. Tests and possible uses are counted apart.
func (r *Impact) summary() string {
	within := ""
	if r.options.Depth > 0 {
		within = " within " + prose.Count(r.options.Depth, "step")
	}
	line := fmt.Sprintf("%d impacted%s%s: %s.", r.Total, within, r.showing(), r.roles())
	if r.generated > 0 {
		line += fmt.Sprintf(" Generated code has %d of them.", r.generated)
	}
	line += " Reached by " + prose.Count(r.TestCases, "test") + within
	if r.Roles["caller"] == 0 && r.testCallers > 0 {
		line += ", with " + prose.Count(r.testCallers, "caller") + " in test code"
	}
	line += "."
	if r.PossibleTotal > 0 || r.Total == 0 {
		line += " " + prose.Count(r.PossibleSitesTotal, "possible use") + "."
	}
	if r.ForeignTotal > 0 {
		line += fmt.Sprintf(" %d more may call it through an interface from outside the project.", r.ForeignTotal)
	}
	return line
}

// showing says how much of the total has rows, unless all of it does.
func (r *Impact) showing() string {
	shown := 0
	for _, e := range r.Impacted {
		if !e.Test && !e.Foreign {
			shown++
		}
	}
	switch {
	case r.Total == 0 && r.TestsTotal > 0:
		return " outside tests"
	case shown == r.Total:
		return ""
	case shown == 0:
		return ", none shown"
	}
	return fmt.Sprintf(", showing top %d", shown)
}

func (r *Impact) roles() string {
	callers := prose.Count(r.Roles["caller"], "caller")
	if r.Roles["caller"] == 0 && r.hasEntryPoint {
		callers += " (an entry point)"
	}
	switch {
	case r.Coverage.Indexing:
		callers += " so far"
	case !r.Coverage.Reach.IsEmpty():
		callers += " in what was analysed"
	case !r.Coverage.Complete:
		callers += " that can be seen"
	case r.Roles["caller"] == 0 && r.PossibleTotal > r.UnlikelyTotal:
		callers += " for certain"
	}
	parts := []string{callers}
	for _, role := range []string{"reference", "implementation"} {
		if n := r.Roles[role]; n > 0 {
			parts = append(parts, prose.Count(n, role))
		}
	}
	if n := r.Roles["transitive"]; n > 0 {
		parts = append(parts, fmt.Sprintf("%d transitive", n))
	}
	if n := r.Roles["callee"]; n > 0 {
		parts = append(parts, "and "+prose.Count(n, "callee")+", which cannot break")
	}
	return strings.Join(parts, ", ")
}
