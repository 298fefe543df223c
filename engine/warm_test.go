package engine

import (
	"flag"
	"testing"

	"ripple/index"
)

var warmRepo = flag.String("repo", "..", "the `folder` of the project that the benchmarks ask about")

// BenchmarkWarm is for profiling a running server's answers. cmd/bench gives the figures.
func BenchmarkWarm(b *testing.B) {
	e, err := New(Options{Dir: *warmRepo})
	if err != nil {
		b.Fatal(err)
	}
	defer e.Close()
	var ids []string
	if _, err := e.ask(b.Context(), Request{}, nil, func(q *query) (Answer, error) {
		for g, id := q.view.Graph, index.ID(0); int(id) < g.Len(); id += 7 {
			if g.Kind(id).Callable() && !g.Is(id, index.TestCode) {
				ids = append(ids, g.Ref(id).String())
			}
		}
		return Answer{}, q.IndexText(b.Context(), q.view)
	}); err != nil {
		b.Fatal(err)
	}
	for name, ask := range map[string]func([]string) (Answer, error){
		"impact":  func(id []string) (Answer, error) { return e.Impact(b.Context(), ImpactOptions{Symbols: id}) },
		"context": func(id []string) (Answer, error) { return e.Context(b.Context(), ContextOptions{Symbols: id}) },
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if _, err := ask([]string{ids[i%len(ids)]}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
