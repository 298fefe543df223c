package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const suite = `package a

import (
	"os"
	"testing"
)

func TestPasses(t *testing.T) { t.Log("quiet") }
func TestFails(t *testing.T)  { t.Error("wrong sum") }
func TestPlain(t *testing.T)  { t.Log("looking"); t.Skip("install a") }
func TestScript(t *testing.T) {
	t.Run("one", func(t *testing.T) { defer t.Log("step 1\nstep 2"); t.Skip("install a") })
	t.Run("two", func(t *testing.T) { t.Skip("install b") })
}
func TestDies(t *testing.T) { t.Log("last words"); os.Exit(3) }
`

func TestReportShowsFailuresAndCountsSkips(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module a\n\ngo 1.22\n", "a_test.go": suite} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command("go", "test", "-json", "-vet=off")
	cmd.Dir = dir
	events, _ := cmd.Output() // the suite fails
	var out strings.Builder
	if err := report(&out, strings.NewReader(string(events))); err != nil {
		t.Fatal(err)
	}
	got := out.String()
	const end = "Tests skipped: 3\n    2  TestPlain and 1 more: install a\n    1  TestScript/two: install b\n"
	if !strings.HasSuffix(got, end) {
		t.Errorf("the report does not end in\n%s\nbut is\n%s", end, got)
	}
	if !strings.Contains(got, "wrong sum") || !strings.Contains(got, "last words") || strings.Contains(got, "quiet") {
		t.Errorf("the report should hold the output of the failed tests, and only theirs:\n%s", got)
	}
}
