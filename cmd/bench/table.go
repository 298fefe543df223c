package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const absent = "–"

// markdown returns a repository's table, and what is needed to read it.
func (r *result) markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s (%d %s files)\n\n", r.subject.name, r.subject.files, r.subject.dialect.name)
	b.WriteString("| Work | ripple | codegraph | Ratio | gopls references | Ratio |\n|---|--:|--:|--:|--:|--:|\n")
	for _, row := range r.rows {
		ours := r.times["ripple"][row]
		codegraph := r.times["codegraph"][row]
		gopls := r.times["gopls"][row]
		fmt.Fprintf(&b, "| %s | %s | %s | %s | %s | %s |\n",
			row.title, ours, codegraph, ratio(ours, codegraph), gopls, ratio(ours, gopls))
	}
	names := make([]string, len(r.subject.symbols))
	for i, f := range r.subject.symbols {
		names[i] = "`" + f.name + "`"
	}
	fmt.Fprintf(&b, "\n- Medians, with the range. Symbols: %s. Edits: %d.\n", strings.Join(names, ", "), len(r.subject.edits))
	fmt.Fprintf(&b, "- `git status`: %s.\n", r.gitStatus)
	if r.ripple == nil {
		return b.String()
	}
	if lenses := r.times["ripple"][lensRow]; len(lenses) > 0 {
		impact := r.times["ripple"][impactRow]
		first := r.ripple.lenses.first
		fmt.Fprintf(&b, "- Lenses: %d in `%s` (%d lines), in %s the time of an impact over MCP. The first request, on a warm index: %s, or %s.\n",
			r.ripple.lenses.count, r.subject.lensFile, r.ripple.lenses.lines,
			ratio(lenses, impact), first, ratio(first, impact))
	}
	if r.ripple.server != "" {
		fmt.Fprintf(&b, "- Server: %s.\n", r.ripple.server)
	}
	if memory := r.ripple.memory; memory.alone > 0 {
		fmt.Fprintf(&b, "- Peak memory of ripple: %d MiB alone, %d MiB with its children.\n", memory.alone>>20, memory.withChildren>>20)
	}
	if r.ripple.gaps != "" {
		fmt.Fprintf(&b, "- ripple reported %s\n", r.ripple.gaps)
	}
	return b.String()
}

// String gives the median and the range, in the median's unit.
func (s samples) String() string {
	if len(s) == 0 {
		return absent
	}
	unit, name := time.Millisecond, "ms"
	if s.median() >= time.Second {
		unit, name = time.Second, "s"
	}
	in := func(d time.Duration) string { return threeDigits(float64(d) / float64(unit)) }
	if len(s) == 1 {
		return in(s[0]) + " " + name
	}
	return fmt.Sprintf("%s %s (%s–%s)", in(s.median()), name, in(slices.Min(s)), in(slices.Max(s)))
}

func ratio(ours, theirs samples) string {
	if len(ours) == 0 || len(theirs) == 0 {
		return absent
	}
	return fmt.Sprintf("%.3f×", float64(ours.median())/float64(theirs.median()))
}

func threeDigits(x float64) string {
	switch {
	case x >= 100:
		return fmt.Sprintf("%.0f", x)
	case x >= 10:
		return fmt.Sprintf("%.1f", x)
	default:
		return fmt.Sprintf("%.2f", x)
	}
}
