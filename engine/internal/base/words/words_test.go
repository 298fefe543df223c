package words

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestBothSearchesAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"a", "b", "é", "_", " ", ".", "$", "1", "\n"}
	small := Set{"a": true, "ab": true, "é": true}
	large := Set{}
	for i := range few {
		large[fmt.Sprint("z", i)] = true
	}
	maps.Copy(large, small)
	for range 500 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		if a, b := maps.Collect(small.In(text.String())), maps.Collect(large.In(text.String())); !maps.Equal(a, b) {
			t.Fatalf("in %q: %v and %v", &text, a, b)
		}
	}
}

func TestFilterHoldsItsWordsAndFewOthers(t *testing.T) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "w%d ", i)
	}
	filter := NewFilter(All(text.String()))
	others := 0
	for i := range 11_000 {
		switch holds := filter.MayHold(fmt.Sprint("w", i)); {
		case i < 1000 && !holds:
			t.Fatalf("w%d is lost", i)
		case i >= 1000 && holds:
			others++
		}
	}
	if others > 100 {
		t.Errorf("it holds %d of 10,000 other words", others)
	}
}
