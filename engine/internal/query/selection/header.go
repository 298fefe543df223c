package selection

import (
	"fmt"
	"strings"

	"ripple/engine/internal/answer/tokens"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/rank"
	"ripple/index"
)

// headerLimit returns the most that the header may take.
func (s *Selection) headerLimit() int { return max(s.Budget/10-1, min(s.Budget/3, 199)) }

// headerReserve returns what to set aside for the header before anything is chosen.
func (s *Selection) headerReserve() int {
	const counts, anID = 10, 14
	if s.Meta == Full {
		return min(tokens.Count(s.fullHeader(len(s.candidates), 200))+anID*(1+s.Budget/2500), s.headerLimit())
	}
	return min(tokens.Count(s.header(s.headerLimit()))+counts, s.headerLimit())
}

// header returns the fullest header of its level that fits, or else the barest.
func (s *Selection) header(room int) string {
	const maxDropped = 10
	room = min(room, s.headerLimit())
	fits := func(text string) bool { return tokens.Count(text) <= room }
	if s.Meta == Full {
		best, total := s.dropped(maxDropped)
		for _, gapLength := range []int{1000, 200, 80, 0} {
			if text := s.fullHeader(total, gapLength); fits(text) {
				return s.withDropped(text, best, room)
			}
		}
	}
	if text := s.compactHeader(); s.Meta != Off && fits(text) {
		return text
	}
	if text := s.warnings(true); fits(text) {
		return text
	}
	return s.warnings(false)
}

// dropped returns the best n candidates that are not shown, and the number of all.
func (s *Selection) dropped(n int) (best []*rank.Candidate, total int) {
	for _, c := range s.candidates {
		if s.shown[c.ID] == nil && s.g.Kind(c.ID) != index.KindField {
			if len(best) == n {
				total++
			} else if !s.isShown(c.ID) {
				best = append(best, c)
				total++
			}
		}
	}
	return best, total
}

// losses says what a reader would miss without knowing.
func (s *Selection) losses() string {
	var parts []string
	if len(s.unshown) > 0 && s.fromTask {
		parts = append(parts, prose.Count(len(s.unshown), "matching symbol"))
	} else if len(s.unshown) > 0 {
		parts = append(parts, prose.Count(len(s.unshown), "changed symbol"))
	}
	if s.counted > 0 {
		parts = append(parts, prose.Count(s.counted, "direct caller"))
	}
	if len(parts) == 0 {
		return ""
	}
	return " No room for " + strings.Join(parts, " and ") + ": ask for the impact."
}

func (s *Selection) subject() string {
	switch {
	case s.fromTask && len(s.seeds) == 0:
		return "Nothing has changed, and no symbol matches the task"
	case s.weak:
		return "WEAK match for the task"
	case s.fromTask:
		return "Context for the task's best matches"
	case len(s.seeds) == 0 && s.change.Base != "":
		return "No symbol has changed since " + s.change.Base
	case s.change.Base != "":
		return "Context for the changes since " + s.change.Base
	}
	return "Context"
}

func (s *Selection) fullHeader(dropped, gapLength int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s in %s: %s shown, %d dropped.%s\n%s\n", s.subject(), prose.Printable(s.view.Snapshot.Root()),
		prose.Count(len(s.pieces), "symbol"), dropped, s.losses(), s.Coverage.Line())
	for i, gap := range s.Coverage.Gaps {
		if i < gapLength/40 {
			b.WriteString("  gap: " + prose.Clip(gap, gapLength) + "\n")
		}
	}
	for _, note := range s.change.Notes {
		b.WriteString(prose.Clip(note, gapLength) + "\n")
	}
	b.WriteString(prose.Clip(s.describeWay(), 3*gapLength))
	if s.weak && gapLength > 0 {
		b.WriteString("No code fits these words much better than the rest. Name a symbol, or quote an error. " +
			"For declarations, chains of calls and unused code, ask find, path and unused.\n")
	} else if len(s.candidates) > 0 {
		b.WriteString("… marks omitted text. For more, ask by ID or raise the budget.\n")
	}
	return b.String()
}

// withDropped adds to a header as many of the best dropped IDs as fit.
func (s *Selection) withDropped(header string, best []*rank.Candidate, room int) string {
	room -= tokens.Count(header)
	line, separator := "", "Best dropped: "
	for _, c := range best {
		longer := line + separator + prose.Printable(s.g.Ref(c.ID).String())
		if tokens.Count(longer+"\n") > room {
			break
		}
		line, separator = longer, ", "
	}
	if line == "" {
		return header
	}
	return header + line + "\n"
}

// briefNotes returns the first sentence of each note, after a space.
func (s *Selection) briefNotes() string {
	var b strings.Builder
	for _, note := range s.change.Notes[:min(len(s.change.Notes), 2)] {
		sentence, _, _ := strings.Cut(note+" ", ". ")
		b.WriteString(" " + prose.Clip(sentence, 120) + ".")
	}
	return b.String()
}

func (s *Selection) compactHeader() string {
	_, total := s.dropped(0)
	state := "complete"
	if !s.Coverage.Complete {
		state = "PARTIAL: " + prose.Clip(s.Coverage.Gaps[0], 80)
	}
	return fmt.Sprintf("%s in %s: %d shown, %d dropped (ask by ID).%s%s Coverage %s.\n",
		s.subject(), prose.Printable(s.view.Snapshot.Root()), len(s.pieces), total, s.losses(), s.briefNotes(), state)
}

// warnings is all that is left of the header when it is off: what would mislead if unsaid.
func (s *Selection) warnings(withReason bool) string {
	text := s.losses() + s.briefNotes()
	if len(s.pieces) == 0 && len(s.unshown) == 0 || s.weak {
		text = " " + s.subject() + "." + text
	}
	if !s.Coverage.Complete && withReason {
		text += " Coverage is PARTIAL: " + prose.Clip(s.Coverage.Gaps[0], 200)
	} else if !s.Coverage.Complete {
		text += " Coverage is PARTIAL."
	}
	if text == "" {
		return ""
	}
	return text[1:] + "\n"
}
