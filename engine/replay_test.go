package engine

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"ripple/index"
)

var (
	replayRepo    = flag.String("replay", "", "compare a kept cache with an empty one along the history of the repository `DIR`")
	replayCommits = flag.Int("replay-commits", 40, "for its last `N` commits")
)

// TestReplay holds the answer for each commit from a kept cache against that from an empty one, and so every edge.
func TestReplay(t *testing.T) {
	if *replayRepo == "" {
		t.Skip("name a repository with -replay")
	}
	settings, _ := os.ReadFile(filepath.Join(os.Getenv("RIPPLE_HOME"), "config", "settings.toml")) // there may be none
	s := newSandbox(t, nil)
	s.git("fetch", "-q", *replayRepo, "HEAD")
	list := exec.Command("git", "rev-list", "--first-parent", "--reverse", fmt.Sprint("-", *replayCommits), "FETCH_HEAD")
	list.Dir = s.dir
	commits, err := list.Output()
	s.must(err)
	ask := func(home string) string {
		t.Setenv("RIPPLE_HOME", home)
		s.configure(string(settings))
		e := s.open()
		a, err := e.Impact(t.Context(), ImpactOptions{Ref: "HEAD~", Sites: true, Tests: true, Limit: 100_000})
		s.must(err)
		text := a.Text + s.edges(e)
		s.must(e.Close())
		return text
	}
	for commit := range strings.FieldsSeq(string(commits)) {
		s.git("checkout", "-q", commit)
		empty := t.TempDir()
		if kept, fresh := ask(s.home), ask(empty); kept != fresh {
			t.Errorf("%s:\n%.3000s", commit, udiff.Unified("empty", "kept", fresh, kept))
		}
		s.must(os.RemoveAll(empty))
	}
}

// edges lists all of a project's graph, an edge a line.
func (s *sandbox) edges(e *Engine) string {
	a, err := e.ask(s.Context(), Request{}, nil, func(q *query) (Answer, error) {
		var b strings.Builder
		g := q.view.Graph
		for id := range index.ID(g.Len()) {
			for _, edge := range g.Uses(id) {
				fmt.Fprintln(&b, g.Ref(id), g.Ref(edge.Other).Path, g.Ref(edge.Other).Name, edge.Kinds, edge.Count)
			}
		}
		return Answer{Text: b.String()}, nil
	})
	s.must(err)
	return a.Text
}
