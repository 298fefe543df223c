package serverfacts

import (
	"strings"
	"testing"
)

func TestACheckerGivesAFilesErrors(t *testing.T) {
	for _, test := range []struct{ language, server, path, text string }{
		{"python", "ty", "a.py", "def f(): ...\nf()\nmissing()\n"},
		{"typescript", "tsc", "a.ts", "export function f() {}\nf()\n/* é𝑥 */ missing()\n"},
		{"typescript", "tsc-lsp", "a.ts", "export function f() {}\nf()\nmissing()\n"},
		{"java", "javac", "A.java", "class A {\n\tvoid f() { f(); /* é𝑥 */ missing(); }\n}\n"},
	} {
		t.Run(test.server, func(t *testing.T) {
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
