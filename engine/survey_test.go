package engine

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ripple/engine/internal/answer/tokens"
	"ripple/engine/internal/terminal/capture"
)

func manyFiles(t *testing.T) *sandbox {
	files := map[string]string{"go.mod": "module m\n\ngo 1.22\n", "logo.png": "\x89PNG\x00\x01", "latin.txt": "caf\xe9\n"}
	for i := range 60 {
		body := strings.Repeat(fmt.Sprintf("\tprintln(\"<line> of \\\"%d\\\"\")\n", i), i*3)
		files[fmt.Sprintf("p%d/f%d.go", i%3, i)] = fmt.Sprintf("package p\n\nfunc F%d() {\n%s\tF%d()\n}\n", i, body, (i+3)%60)
	}
	return newSandbox(t, files)
}

func TestPackKeepsItsBudget(t *testing.T) {
	s := manyFiles(t)
	s.commit()
	s.write("p0/f57.go", "package p\n\nfunc F57() { F0() }\n")
	s.write("long.txt", strings.Repeat("word ", 20_000))
	e, random := s.open(), rand.New(rand.NewPCG(1, 2))
	for i := range 45 {
		o := PackOptions{MaxTokens: 1000 + random.IntN(4000), With: []string{"changes,tests,imports"}}
		o.Format, o.Message = []Format{FormatText, FormatMarkdown, FormatJSON}[i%3], strings.Repeat("why? ", random.IntN(200))
		o.Targets = [][]string{nil, {"p1"}, {"long.txt"}, {"F58", "p2/f59.go:3-90"}, {"logo.png"}}[i%5]
		o.Log = strings.NewReader(strings.Repeat(fmt.Sprintf("f%d.go:4: error: no\n", random.IntN(60)), 1+random.IntN(900)))
		answer, err := e.Pack(t.Context(), o)
		s.must(err)
		if n := tokens.Count(answer.Text); n > o.MaxTokens || n < o.MaxTokens/2 || o.Format == FormatJSON && !json.Valid([]byte(answer.Text)) {
			t.Fatalf("%d tokens for %+v:\n%s", n, o, answer.Text)
		}
	}
}

func TestMapKeepsItsBudget(t *testing.T) {
	files := map[string]string{"go.mod": "module m\n\ngo 1.22\n", "core/core.go": "package core\n\nfunc Hub() {}\n"}
	for i := range 300 {
		name := fmt.Sprintf("area%d/part%d/user%d.go", i%10, i%150, i)
		files[name] = fmt.Sprintf("package part\n\nimport \"m/core\"\n\nfunc User%d() { core.Hub() }\n", i)
	}
	s := newSandbox(t, files)
	e := s.open()
	for _, format := range []Format{FormatText, FormatJSON, FormatMermaid} {
		for _, budget := range []int{300, 701, 1500} {
			answer, err := e.Map(t.Context(), MapOptions{MaxTokens: budget, Format: format})
			s.must(err)
			if n := tokens.Count(answer.Text); n > budget || format == FormatJSON && !json.Valid([]byte(answer.Text)) {
				t.Errorf("%d tokens for a budget of %d:\n%s", n, budget, answer.Text)
			}
		}
	}
	answer, err := e.Map(t.Context(), MapOptions{Format: FormatJSON})
	s.must(err)
	var drawn struct{ Parts []struct{ Files int } }
	s.must(json.Unmarshal([]byte(answer.Text), &drawn))
	total := 0
	for _, part := range drawn.Parts {
		total += part.Files
	}
	if total != 301 || len(drawn.Parts) < 10 {
		t.Errorf("%d parts hold %d files, want at least 10 with all 301", len(drawn.Parts), total)
	}
}

func TestLimitedScanAccountsForEveryFile(t *testing.T) {
	s := manyFiles(t)
	s.write("huge.txt", strings.Repeat("x", 9<<20))
	answer, err := s.open().Scan(t.Context(), ScanOptions{SurveyOptions: SurveyOptions{MaxBytes: 20_000}})
	s.must(err)
	notes, _, _ := strings.Cut(answer.Text, "</notes>")
	if len(answer.Text) > 20_000 || !strings.Contains(answer.Text, "not UTF-8") ||
		!strings.Contains(notes, "logo.png (it is binary)") || !strings.Contains(notes, "huge.txt (it is larger") {
		t.Errorf("%d bytes, with %s", len(answer.Text), notes)
	}
	for i := range 60 {
		name := fmt.Sprintf("p%d/f%d.go", i%3, i)
		if strings.Contains(notes, name) == strings.Contains(answer.Text, `path="`+name) {
			t.Errorf("%s must be either shown or listed", name)
		}
	}
}

func TestCapturesCanBeTurnedOff(t *testing.T) {
	s := newSandbox(t, nil)
	s.must(capture.Start("private-command", s.dir).Finish(1))
	for _, off := range []bool{false, true} {
		e, err := New(Options{Dir: s.dir, NoCaptures: off})
		s.must(err)
		packed, err := e.Pack(t.Context(), PackOptions{})
		s.must(err)
		history, err := e.Captures(t.Context(), CapturesOptions{Anywhere: true})
		if strings.Contains(packed.Text, "private-command") == off || strings.Contains(history.Text, "private-command") == off || (err != nil) != off {
			t.Errorf("off is %v: %s%s%v", off, packed.Text, history.Text, err)
		}
		s.must(e.Close())
	}
}
