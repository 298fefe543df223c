package top

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestListIsTheStartOfASort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		n := random.IntN(12)
		items := make([]int, random.IntN(80))
		list := New(n, cmp.Compare[int])
		for i := range items {
			items[i] = random.IntN(50)
			list.Add(items[i])
		}
		if got, want := list.Sorted(), slices.Sorted(slices.Values(items))[:min(n, len(items))]; !slices.Equal(got, want) {
			t.Fatalf("the first %d of %v are %v, want %v", n, items, got, want)
		}
	}
}
