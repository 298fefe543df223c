package engine

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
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

var editedFile = flag.String("edit", "", "the `file` of that project which the benchmarks change, and put back")

// benchmarkEdits times a question about the edited file, each time with a text that is new.
func benchmarkEdits(b *testing.B, edit func(text []byte, n int) []byte, ask func(e *Engine, text []byte) (Answer, error)) {
	b.Helper()
	path := filepath.Join(*warmRepo, *editedFile)
	text, err := os.ReadFile(path)
	if err != nil {
		b.Skip("name a file with -edit")
	}
	defer os.WriteFile(path, text, 0o600) //nolint:errcheck // The benchmark has written there.
	e, err := New(Options{Dir: *warmRepo})
	if err != nil {
		b.Fatal(err)
	}
	defer e.Close()
	step := func(n int) {
		edited := edit(text, n)
		err := os.WriteFile(path, edited, 0o600)
		if err == nil {
			_, err = ask(e, edited)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	step(0)
	step(1)
	for b.Loop() {
		step(2 + rand.IntN(1<<12))
	}
}

// BenchmarkEdit is for profiling the first answer after an edit that shifts a file's lines.
func BenchmarkEdit(b *testing.B) {
	shift := func(text []byte, n int) []byte { return append(bytes.Repeat([]byte("\n"), n), text...) }
	benchmarkEdits(b, shift, func(e *Engine, text []byte) (Answer, error) {
		lastLine := fmt.Sprint(*editedFile, ":", bytes.Count(text, []byte("\n")))
		return e.Impact(b.Context(), ImpactOptions{Symbols: []string{lastLine}})
	})
}

// BenchmarkCheck is for profiling the verdict on an edit. The file must end in a function of Python.
func BenchmarkCheck(b *testing.B) {
	extend := func(text []byte, n int) []byte { return fmt.Appendf(bytes.Clone(text), "    len(str(%d))\n", n) }
	benchmarkEdits(b, extend, func(e *Engine, _ []byte) (Answer, error) { return e.Check(b.Context(), CheckOptions{}) })
}
