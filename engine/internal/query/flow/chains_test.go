package flow

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"ripple/engine/internal/answer/indexed"
	"ripple/index"
)

// On random graphs, every chain is real and has no loop, and the first is as short as any.
func TestChainsAreShortestAndReal(t *testing.T) {
	const n, far = 12, 99
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		file, calls := randomCalls(random, n)
		var distance [n + 1]int // from the first symbol
		for i := 2; i <= n; i++ {
			distance[i] = far
		}
		for round := range n * n * n {
			if from, to := 1+round/n%n, 1+round%n; calls[[2]int{from, to}] {
				distance[to] = min(distance[to], distance[from]+1)
			}
		}

		w := NewWalker(&indexed.View{Graph: index.Link([]*index.File{file})})
		chains, _ := w.Chains(Search{From: []index.ID{1}, To: []index.ID{n}, Limit: 3})
		if (len(chains) == 0) != (distance[n] == far) || len(chains) > 0 && len(chains[0]) != distance[n] {
			t.Fatalf("seed %d: the distance is %d, and the chains are %v", seed, distance[n], chains)
		}
		for i, chain := range chains {
			at := index.ID(1)
			seen := map[index.ID]bool{1: true}
			for _, step := range chain {
				if step.From != at || !calls[[2]int{int(at), int(step.To)}] || seen[step.To] {
					t.Fatalf("seed %d: %v is no chain", seed, chain)
				}
				at = step.To
				seen[step.To] = true
			}
			if at != n || i > 0 && len(chain) < len(chains[i-1]) {
				t.Fatalf("seed %d: %v end elsewhere, or are out of order", seed, chains)
			}
		}
	}
}

// randomCalls returns a file of n functions, and which calls which.
func randomCalls(random *rand.Rand, n int) (*index.File, map[[2]int]bool) {
	file := &index.File{Path: "f", Symbols: []index.Symbol{{}}}
	calls := map[[2]int]bool{}
	for from := 1; from <= n; from++ {
		file.Symbols = append(file.Symbols, index.Symbol{Name: fmt.Sprint(from), Kind: index.KindFunction})
		for range random.IntN(4) {
			to := 1 + random.IntN(n)
			calls[[2]int{from, to}] = true
			file.Uses = append(file.Uses, index.Use{
				From: from,
				To:   index.Ref{Path: "f", Name: fmt.Sprint(to)},
				Kind: index.Call,
			})
		}
	}
	return file, calls
}
