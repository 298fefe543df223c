package engine

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// commitPairs makes a history over 120 pairs of functions, in each of which one calls
// the other. Every commit edits a function and the one that partner picks.
func commitPairs(s *sandbox, partner func(random *rand.Rand, i int) int) {
	const functions = 240
	versions := make([]int, functions)
	write := func(i int) {
		body := fmt.Sprintf("\tprintln(%d)\n", versions[i])
		if i%2 == 0 {
			body += fmt.Sprintf("\tF%d()\n", i+1)
		}
		s.write(fmt.Sprintf("f%d.go", i), "package m\n\n"+longFunction(fmt.Sprint("F", i), 20, body))
	}
	for i := range functions {
		write(i)
	}
	s.commit()
	random := rand.New(rand.NewPCG(1, 0))
	for range 20 {
		i := random.IntN(functions)
		for _, i := range []int{i, partner(random, i)} {
			versions[i]++
			write(i)
		}
		s.commit()
	}
}

func TestVerify(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(*sandbox)
		want    string
	}{
		"related":   {func(s *sandbox) { commitPairs(s, func(_ *rand.Rand, i int) int { return i ^ 1 }) }, "Retrieval beats chance"},
		"unrelated": {func(s *sandbox) { commitPairs(s, func(r *rand.Rand, _ int) int { return r.IntN(240) }) }, "no gain over chance"},
		"young":     {func(s *sandbox) { s.write("a.go", "package m\n"); s.commit() }, "too little history"},
		"prose":     {func(s *sandbox) { s.commit() }, "no file in a language"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, map[string]string{"go.mod": "module m\n"})
			c.prepare(s)
			e := s.open()
			answer, err := e.Verify(t.Context(), VerifyOptions{Request: Request{Wait: time.Nanosecond}})
			if s.must(err); strings.HasPrefix(answer.Text, "No verdict yet") {
				answer, err = e.Verify(t.Context(), VerifyOptions{})
			}
			s.must(err)
			if !strings.Contains(answer.Text, c.want) || strings.HasPrefix(answer.Text, "NULL RESULT") == (name == "related") {
				t.Errorf("want %q in\n%s", c.want, answer.Text)
			}
			s.git("diff", "--exit-code", "HEAD")
		})
	}
}
