package serverfacts

import (
	"strings"
	"testing"
)

func TestACheckerGivesAFilesErrors(t *testing.T) {
	for _, test := range []struct{ language, server, path, text string }{
		{"python", "ty", "a.py", "def f(): ...\nf()\nmissing()\n"},
		{"typescript", "", "a.ts", "export function f() {}\nf()\nmissing()\n"},
	} {
		t.Run(test.language, func(t *testing.T) {
			h := newHarness(t, languages.Named(test.language), test.server, newTree(t, map[string]string{test.path: test.text}))
			h.update(t)
			found, err := h.analyzer.(*analyzer).connection.session.Errors(t.Context(), test.path)
			if err != nil || len(found) != 1 {
				t.Fatalf("got %+v and %v, want one error", found, err)
			}
			if e := found[0]; test.text[e.Start:e.End] != "missing" || e.Code == "" || !strings.Contains(e.Message, "missing") {
				t.Errorf("got %+v", e)
			}
		})
	}
}
