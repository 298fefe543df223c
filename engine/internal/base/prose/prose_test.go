package prose

import (
	"strings"
	"testing"
)

func TestFoldedCommandIsTheSame(t *testing.T) {
	const word = `'adds a '\''book '"to the \" cart"`
	command := "run" + strings.Repeat(" "+word, 20)
	folded := FoldCommand(command)
	for line := range strings.Lines(folded) {
		if len(line) > width {
			t.Errorf("a line has %d characters", len(line))
		}
	}
	if strings.ReplaceAll(folded, "\\\n"+indent, "") != command || strings.Count(folded, word) != 20 {
		t.Errorf("a word is broken:\n%s", folded)
	}
}
