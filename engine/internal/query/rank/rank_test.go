package rank_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"ripple/engine/internal/analyze/indexer"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/lang/builtin"
	"ripple/engine/internal/query/mention"
	"ripple/engine/internal/query/rank"
	"ripple/index"
)

// Each case says what any sound weights must put first, and so outlasts a refit.
var orders = []struct {
	name       string
	seed, task string
	first      []string // in any order, before all other functions
}{
	{name: "a callee, before a neighbour", seed: "billing/invoice.go:Invoice.Total", first: []string{"Invoice.subtotal"}},
	{name: "the only caller", seed: "checkout/checkout.go:chargeCard", first: []string{"Pay"}},
	{name: "shared data, before nearness", seed: "session/store.go:Store.Renew", first: []string{"Store.Valid"}},
	{name: "like code, before the same file", seed: "export/write.go:WriteCSV", first: []string{"ReadCSV"}},
	{
		name:  "the callee that the task is about",
		seed:  "billing/invoice.go:Invoice.Total",
		task:  "apply the coupon discount only once",
		first: []string{"couponDiscount"},
	},
	{name: "code, before its test", task: "the coupon gives the wrong discount", first: []string{"couponDiscount"}},
	{name: "code, before its copy in an example", task: "sales tax rounds wrongly", first: []string{"salesTax"}},
	{name: "the words of a comment", task: "expired sessions are accepted", first: []string{"Store.Valid"}},
	{name: "a quoted message", task: `Orders fail with "the bank declined this amount"`, first: []string{"chargeCard"}},
	{name: "a name, before other words", task: "`Pages` is off by one for CSV rows", first: []string{"Pages"}},
}

func TestTheRightFunctionsComeFirst(t *testing.T) {
	v := shop(t)
	g := v.Graph
	for _, order := range orders {
		t.Run(order.name, func(t *testing.T) {
			var got []string
			for _, c := range candidates(t, v, order.seed, order.task) {
				if ref := g.Ref(c.ID); strings.HasPrefix(ref.Path, "examples/") {
					got = append(got, ref.String())
				} else if g.Kind(c.ID).Callable() {
					got = append(got, ref.Name)
				}
			}
			first := slices.Sorted(slices.Values(got[:min(len(got), len(order.first))]))
			if !slices.Equal(first, slices.Sorted(slices.Values(order.first))) {
				t.Errorf("%v should come first, but the order is %v", order.first, got)
			}
		})
	}
}

func candidates(t *testing.T, v *indexed.View, seed, task string) []*rank.Candidate {
	query := rank.Query{
		Task:      task,
		Mentioned: mention.Symbols(v, task),
		Search:    func(text string, n int) []index.Match { return (*index.Search)(nil).Best(v.Graph, text, n) },
	}
	if seed == "" {
		return rank.Locate(v, query).Candidates
	}
	path, name, _ := strings.Cut(seed, ":")
	id, ok := v.Graph.Lookup(index.Ref{Path: path, Name: name})
	if !ok {
		t.Fatalf("there is no %s", seed)
	}
	query.Seeds = []index.ID{id}
	return rank.Rank(v, query)
}

// shop indexes the project in testdata.
func shop(t *testing.T) *indexed.View {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("RIPPLE_HOME", t.TempDir())
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(err)
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	must(err)
	files, err := txtar.FS(archive)
	must(err)
	must(os.CopyFS(dir, files))
	ix, err := indexer.New(dir, builtin.Languages())
	must(err)
	t.Cleanup(func() { must(ix.Close()) })
	v, err := ix.Present(t.Context(), indexer.Wait{})
	must(err)
	return v
}
