package engine

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/lang/servers/servertest"
	"ripple/index"
)

// randomModule returns a Python file whose functions and classes use those of the other files in
// ways that do and do not spell their names.
func randomModule(random *rand.Rand, n, files int) string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	other := func() int { return (n + 1 + random.IntN(files-1)) % files }
	a, b := other(), other()
	text := fmt.Sprintf("%sfrom m%d import f%[2]d as alias, C%[2]d as Base\nimport m%d\n\n", pick("", "# a comment\n"), a, b)
	body := func() string {
		return pick("alias()", fmt.Sprintf("m%d.g%[1]d()", b), "Base().run()", "value.run()", "Base(alias).hook()", fmt.Sprint("dir(m", b, ")"), "1 + "+pick("1", "22"))
	}
	text += fmt.Sprintf("def f%d(value=None) -> object:\n    return %s\n\n", n, body())
	text += fmt.Sprintf("def g%d(value=None) -> object:\n    return %s\n\n", n, body())
	bases := ""
	if a < n {
		bases = pick("", "(Base)")
	}
	text += fmt.Sprintf("class C%d%s:\n    def __init__(self, hook=None):\n        self.hook = hook\n", n, bases)
	return text + pick("", fmt.Sprintf("    def run(self, value=None) -> object:\n        return %s\n", body()))
}

// askNear returns an impact's text or error, and whether it was had without a whole index.
func askNear(t *testing.T, e *Engine, symbol string, depth int) (text string, isEarly bool) {
	t.Helper()
	options := ImpactOptions{Symbols: []string{symbol}, Depth: depth, Limit: 1000, Sites: true, Format: FormatJSON}
	a, err := e.Impact(t.Context(), options)
	view := func(q *query) (*indexed.View, error) { return q.viewFor(t.Context(), options) }
	_, _ = e.askOf(t.Context(), Request{}, nil, view, func(q *query) (Answer, error) { // the impact has the error
		isEarly = q.view.Focus != nil
		return Answer{}, nil
	})
	return fmt.Sprint(a.Text, err), isEarly
}

func TestAnyOrderOfQuestionsAndEditsGivesTheAnswersOfAWholeIndex(t *testing.T) {
	servertest.Need(t, "python", "ty")
	const files = 7
	early := 0
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		texts := map[string]string{}
		for n := range files {
			texts[fmt.Sprintf("m%d.py", n)] = randomModule(random, n, files)
		}
		s := newSandbox(t, texts)
		open := func(home string) *Engine {
			t.Setenv("RIPPLE_HOME", home)
			s.configure("servers.python = 'ty'")
			return s.open()
		}
		s.commit()
		running := open(s.home)
		for step := range 8 {
			n := random.IntN(files)
			switch name := fmt.Sprintf("m%d.py", n); random.IntN(5) {
			case 0:
				texts[name] = randomModule(random, n, files)
				s.write(name, texts[name])
			case 1:
				texts[name] = strings.ReplaceAll("# moved\n"+texts[name], "return", "return ")
				s.write(name, texts[name])
			case 2:
				s.must(running.Close())
				running = open(s.home)
			}
			symbol := fmt.Sprintf([]string{"f%d", "g%d", "g%d", "C%d.run"}[random.IntN(4)], random.IntN(files))
			depth := []int{1, 1, 1, 2}[random.IntN(4)]
			got, isEarly := askNear(t, running, symbol, depth)
			if isEarly {
				early++
			}
			whole := open(t.TempDir())
			_, err := whole.Index(t.Context(), Request{})
			if want, _ := askNear(t, whole, symbol, depth); err != nil || got != want {
				t.Fatalf("seed %d, step %d, %s within %d: %v\n%s\nwant\n%s", seed, step, symbol, depth, err, got, want)
			}
			if step%3 == 2 { // this makes the index whole, after whatever was resolved early
				got, want := s.impact(running), s.impact(whole)
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("seed %d, step %d, since HEAD:\n%+v\nwant\n%+v", seed, step, got, want)
				}
			}
			s.must(whole.Close())
			t.Setenv("RIPPLE_HOME", s.home)
		}
	}
	if early < 6 {
		t.Errorf("only %d answers came before the whole index", early)
	}
}

var (
	nearRepo  = flag.String("near", "", "compare early answers with a whole index's in the repository `DIR`")
	nearCount = flag.Int("near-count", 20, "for `N` functions")
)

// TestNear holds early answers against those of a whole index, and logs how many functions need none.
func TestNear(t *testing.T) {
	if *nearRepo == "" {
		t.Skip("name a repository with -near")
	}
	config := os.DirFS(filepath.Join(os.Getenv("RIPPLE_HOME"), "config"))
	open := func() *Engine {
		t.Setenv("RIPPLE_HOME", t.TempDir())
		_ = os.CopyFS(filepath.Join(os.Getenv("RIPPLE_HOME"), "config"), config) // there may be no settings
		e, err := New(Options{Dir: *nearRepo})
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	var symbols []string
	whole, wanted, early := open(), map[string]string{}, 0
	if _, err := whole.ask(t.Context(), Request{}, nil, func(q *query) (Answer, error) {
		g := q.view.Graph
		for _, n := range rand.New(rand.NewPCG(1, 0)).Perm(g.Len()) {
			if id := index.ID(n); g.Kind(id).Callable() && !g.Is(id, index.TestCode) && len(symbols) < *nearCount {
				symbols = append(symbols, g.Ref(id).String())
				if _, ok := q.within(symbols[len(symbols)-1:], 1)(q.view); ok {
					wanted[g.Ref(id).String()], _ = askNear(t, whole, g.Ref(id).String(), 1)
				}
			}
		}
		return Answer{}, nil
	}); errors.Join(err, whole.Close()) != nil {
		t.Fatal(err)
	}
	for symbol, want := range wanted {
		e := open()
		got, isEarly := askNear(t, e, symbol, 1)
		if err := e.Close(); err != nil || got != want {
			t.Errorf("%s: %v\n%s", symbol, err, udiff.Unified("whole", "early", strings.ReplaceAll(want, "},", "},\n"), strings.ReplaceAll(got, "},", "},\n")))
		}
		if isEarly {
			early++
		}
	}
	t.Logf("%d of %d needed no whole index", early, len(symbols))
}
