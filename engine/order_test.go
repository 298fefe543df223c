package engine

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"ripple/engine/internal/lang/servers/servertest"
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

// impactWithin returns an impact's text or error.
func impactWithin(t *testing.T, e *Engine, symbol string, depth int) string {
	t.Helper()
	options := ImpactOptions{Symbols: []string{symbol}, Depth: depth, Limit: 1000, Sites: true, Format: FormatJSON}
	a, err := e.Impact(t.Context(), options)
	return fmt.Sprint(a.Text, err)
}

func TestAnyOrderOfQuestionsAndEditsGivesTheAnswersOfAWholeIndex(t *testing.T) {
	servertest.Need(t, "python", "ty")
	const files = 7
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
			got := impactWithin(t, running, symbol, depth)
			whole := open(t.TempDir())
			_, err := whole.Index(t.Context(), Request{})
			if want := impactWithin(t, whole, symbol, depth); err != nil || got != want {
				t.Fatalf("seed %d, step %d, %s within %d: %v\n%s\nwant\n%s", seed, step, symbol, depth, err, got, want)
			}
			if step%3 == 2 {
				got, want := s.impact(running), s.impact(whole)
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("seed %d, step %d, since HEAD:\n%+v\nwant\n%+v", seed, step, got, want)
				}
			}
			s.must(whole.Close())
			t.Setenv("RIPPLE_HOME", s.home)
		}
	}
}
