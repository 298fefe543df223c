package annotate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ripple/engine/internal/base/source"
)

func TestFind(t *testing.T) {
	saved := source.New("func (a A) get() {\n\tone()\n\ttwo()\n}\nfunc put() {\n\tsix()\n\tten()\n\tend()\n}\n")
	const body, put = "\n\tone()\n\ttwo()\n}\n", "func put() {\n\tsix()\n\tten()\n\tend()\n}\n"
	for name, test := range map[string]struct {
		text string
		want Span
		gone bool
	}{
		"saved":           {text: saved.Content, want: Span{0, 11, 14}},
		"CRLF":            {text: "\r\n" + strings.ReplaceAll(saved.Content, "\n", "\r\n"), want: Span{1, 11, 14}},
		"byte order mark": {text: "\uFEFF" + saved.Content, want: Span{0, 12, 15}},
		"new parameter":   {text: "// c\n// d\nfunc (a A) get(n int) {" + body + put, want: Span{2, 11, 14}},
		"emoji before":    {text: "/*😀*/func (a A) get() {" + body + put, want: Span{0, 17, 20}},
		"moved":           {text: put + "func (a A) get() {" + body, want: Span{5, 11, 14}},
		"renamed":         {text: "func (a A) getAll() {" + body + put, gone: true},
		"deleted":         {text: put, gone: true},
		"emptied":         {gone: true},
	} {
		if got, ok := Edited(saved, test.text).Find(1, 12); ok == test.gone || got != test.want {
			t.Errorf("%s: got %v, %v; want %v", name, got, ok, test.want)
		}
	}
}

func TestFindFollowsAnyEdits(t *testing.T) {
	var lines []string
	for i := range 150 {
		lines = append(lines, fmt.Sprintf("def f%d():", i), "    pass", "")
	}
	saved := source.New(strings.Join(lines, "\n"))
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		edited := slices.Clone(lines)
		for range random.IntN(400) {
			i := random.IntN(len(edited))
			line := []string{edited[i], "", "    pass"}[random.IntN(3)]
			if line == edited[i] {
				edited = slices.Delete(edited, i, i+1)
			}
			if random.IntN(8) > 0 {
				edited = slices.Insert(edited, random.IntN(len(edited)), line)
			}
		}
		b := Edited(saved, strings.Join(edited, "\n"))
		for i := 0; i < len(lines); i += 3 {
			want := slices.Index(edited, lines[i])
			if got, ok := b.Find(i+1, 5); ok != (want >= 0) || ok && got.Line != want {
				t.Fatalf("seed %d: %q is at line %d, but Find gave %v, %v", seed, lines[i], want, got, ok)
			}
		}
	}
}
