package engine

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ripple/engine/internal/query/report"
)

// A sandbox is a project in a temporary folder, with a RIPPLE_HOME of its own.
type sandbox struct {
	testing.TB
	dir, home string
}

func newSandbox(t testing.TB, files map[string]string) *sandbox {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &sandbox{t, dir, t.TempDir()}
	t.Setenv("RIPPLE_HOME", s.home)
	s.git("init", "-q", "-b", "main")
	for name, text := range files {
		s.write(name, text)
	}
	return s
}

func (s *sandbox) must(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

// write replaces a file in one step, as editors do.
func (s *sandbox) write(name, text string) {
	path := filepath.Join(s.dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path+".tmp", []byte(text), 0o600))
	s.must(os.Rename(path+".tmp", path))
}

// configure writes the user's settings into the present RIPPLE_HOME.
func (s *sandbox) configure(settings string) {
	dir := filepath.Join(os.Getenv("RIPPLE_HOME"), "config")
	s.must(os.MkdirAll(dir, 0o700))
	s.must(os.WriteFile(filepath.Join(dir, "settings.toml"), []byte(settings), 0o600))
}

func (s *sandbox) git(args ...string) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...)
	cmd.Dir = s.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (s *sandbox) commit() {
	s.git("add", "-A")
	s.git("commit", "-q", "--allow-empty", "-m", "Change")
}

func (s *sandbox) open() *Engine {
	e, err := New(Options{Dir: s.dir})
	s.must(err)
	s.Cleanup(func() { s.must(e.Close()) })
	return e
}

func (s *sandbox) impact(e *Engine, symbols ...string) (r report.Impact) {
	s.Helper()
	answer, err := e.Impact(s.Context(), ImpactOptions{Symbols: symbols, Format: FormatJSON, Limit: 100_000})
	s.must(err)
	s.must(json.Unmarshal([]byte(answer.Text), &r))
	return r
}

func (s *sandbox) context(e *Engine, options ContextOptions) string {
	s.Helper()
	answer, err := e.Context(s.Context(), options)
	s.must(err)
	return answer.Text
}
