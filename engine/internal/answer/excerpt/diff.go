package excerpt

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff compares two forms of a symbol. It returns the hunks, with a line of context
// each, and the lines of the new form at which they are.
func Diff(old, now Excerpt) (diff string, changed []int) {
	before := old.String()
	after := now.String()
	unified, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), 1)
	if err != nil { // only for edits that overlap, which Lines does not make
		return "", nil
	}
	var numbers []int // of each line of after
	for i, span := range now.Spans {
		if i > 0 {
			numbers = append(numbers, span.First) // the ellipsis
		}
		for line := span.First; line <= span.Last; line++ {
			numbers = append(numbers, line)
		}
	}
	number := func(position int) int {
		if len(numbers) == 0 {
			return old.Range().First
		}
		return numbers[min(max(position, 1), len(numbers))-1]
	}

	var b strings.Builder
	shift := 0 // lines added less lines deleted so far
	for _, hunk := range unified.Hunks {
		position := hunk.FromLine + shift
		fmt.Fprintf(&b, "@@ line %d\n", number(position))
		for _, line := range hunk.Lines {
			switch line.Kind {
			case udiff.Delete:
				b.WriteString("-" + line.Content)
				changed = append(changed, number(position))
				shift--
			case udiff.Insert:
				b.WriteString("+" + line.Content)
				changed = append(changed, number(position))
				shift++
				position++
			default:
				b.WriteString(" " + line.Content)
				position++
			}
		}
	}
	return b.String(), changed
}
