package impact

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"ripple/engine/internal/lang/builtin"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// tangle returns a graph with every kind of edge between every kind of symbol.
func tangle(random *rand.Rand) *index.Graph {
	const files, symbols = 8, 12
	kinds := []index.Kind{index.KindFunction, index.KindMethod, index.KindMethod, index.KindField, index.KindType, index.KindInterface}
	uses := []index.UseKind{index.Call, index.Call, index.ExactCall, index.Read, index.Write, index.Construct, index.Import, index.Extend, index.Override}
	flags := []index.Flags{0, 0, 0, index.TestCode, index.TestCode | index.TestCase}
	name := func(i int) string { return fmt.Sprintf("T%d", i/4) + [...]string{"", ".a", ".b", ".c"}[i%4] }

	var all []*index.File
	for f := range files {
		file := &index.File{Path: fmt.Sprintf("%d.py", f), Language: "python", Symbols: []index.Symbol{{Decls: []index.Decl{{}}}}}
		for i := range symbols {
			file.Symbols = append(file.Symbols, index.Symbol{
				Name: name(i), Kind: kinds[random.IntN(len(kinds))], Flags: flags[random.IntN(len(flags))], Decls: []index.Decl{{}},
			})
		}
		for range random.IntN(4 * symbols) {
			to := index.Ref{Path: fmt.Sprintf("%d.py", random.IntN(files)), Name: name(random.IntN(symbols))}
			if random.IntN(8) == 0 {
				to = index.Foreign.Ref(name(random.IntN(2)))
			}
			file.Uses = append(file.Uses, index.Use{From: random.IntN(symbols + 1), To: to, Kind: uses[random.IntN(len(uses))]})
		}
		all = append(all, file)
	}
	return index.Link(all)
}

func TestCountEachAgreesWithOf(t *testing.T) {
	for seed := range uint64(200) {
		g := tangle(rand.New(rand.NewPCG(seed, 0)))
		var ids []index.ID
		for id := range index.ID(g.Len()) {
			if kind := g.Kind(id); kind != index.KindFile && kind != index.KindOutside {
				ids = append(ids, id)
			}
		}
		for i, got := range CountEach(g, builtin.Languages(), ids) {
			set := new(change.Set)
			set.Name(g, ids[i])
			r := Of(g, builtin.Languages(), set)
			if want := (Counts{Callers: r.Count(Caller), Total: r.Total, TestCases: r.TestCases(func(index.ID) bool { return false })}); got != want {
				t.Fatalf("seed %d, %s: got %+v, want %+v", seed, g.Ref(ids[i]), got, want)
			}
		}
	}
}
