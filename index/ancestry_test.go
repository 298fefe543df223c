package index

import (
	"strings"
	"testing"
)

func TestAncestry(t *testing.T) {
	bases := map[string]string{"diamond": "left right", "left": "top", "right": "top", "egg": "hen", "hen": "egg"}
	for typ, want := range map[string]string{"diamond": "diamond left right top", "egg": "egg hen", "top": "top"} {
		order := Ancestry(typ, func(typ string) []string { return strings.Fields(bases[typ]) })
		if got := strings.Join(order, " "); got != want {
			t.Errorf("%s has the ancestry %q, want %q", typ, got, want)
		}
	}
}
