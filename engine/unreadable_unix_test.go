//go:build unix

package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestUnreadableIsNeitherRemovedNorFreeOfMatches(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root can read anything")
	}
	s := newSandbox(t, map[string]string{"go.mod": "module m\n", "a.go": "package p\n", "d/b.go": "package d\n\nfunc B() {}\n"})
	s.commit()
	for _, name := range []string{"a.go", "d"} {
		s.must(os.Chmod(filepath.Join(s.dir, name), 0))
		t.Cleanup(func() { s.must(os.Chmod(filepath.Join(s.dir, name), 0o700)) })
	}
	e := s.open()
	if r := s.impact(e); len(r.Symbols) > 0 || r.Coverage.Complete {
		t.Errorf("%q have changed, with the gaps %q", r.Symbols, r.Coverage.Gaps)
	}
	if a, err := e.SearchCode(t.Context(), SearchOptions{Pattern: "package"}); a.Complete || !strings.Contains(a.Text, "a.go, d/b.go") {
		t.Errorf("the search gives %q, %v", a.Text, err)
	}
}
