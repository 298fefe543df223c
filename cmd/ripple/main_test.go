package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var (
	binary    string   // the built program
	sharedEnv []string // what every run of it takes from this machine
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "ripple-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if err := prepare(dir); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// prepare builds the binary in dir, and gathers the shared environment.
func prepare(dir string) error {
	binary = filepath.Join(dir, "ripple")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	servers := os.Getenv("RIPPLE_SERVERS")
	if cache, err := os.UserCacheDir(); servers == "" && err == nil {
		servers = filepath.Join(cache, "ripple", "servers")
	}
	sharedEnv = []string{
		"PATH=" + dir + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"RIPPLE_SERVERS=" + servers, "GOPROXY=off", "GOTOOLCHAIN=local", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_AUTHOR_DATE=2026-01-02T03:04:05Z",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com", "GIT_COMMITTER_DATE=2026-01-02T03:04:05Z",
	}
	if home, err := os.UserHomeDir(); err == nil {
		sharedEnv = append(sharedEnv, "RUSTUP_HOME="+cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")))
	}
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			return fmt.Errorf("go env: %w", err)
		}
		sharedEnv = append(sharedEnv, name+"="+strings.TrimSpace(string(value)))
	}
	return nil
}

// environment returns the environment of a user whose home is the given folder.
func environment(home string) []string {
	return append([]string{"HOME=" + home, "USERPROFILE=" + home, "RIPPLE_HOME=" + filepath.Join(home, "ripple")}, sharedEnv...)
}

// writeFiles writes files, by their paths under dir.
func writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			return err
		}
	}
	return nil
}

// A project is a folder of files, and a user with a new home who works in it.
type project struct {
	dir string
	env []string
}

func newProject(t *testing.T, files map[string]string) project {
	t.Helper()
	p := project{dir: t.TempDir(), env: environment(t.TempDir())}
	if err := writeFiles(p.dir, files); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p project) command(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

// output runs a program that must succeed.
func (p project) output(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := p.command(t, program, args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(output)
}

// shop is a small Go module: Checkout calls Total, and a test calls Checkout.
var shop = map[string]string{
	"go.mod":       "module shop\n\ngo 1.22\n",
	"total.go":     "package shop\n\n// Total adds tax.\nfunc Total(net int) int { return net * 120 / 100 }\n",
	"checkout.go":  "package shop\n\nfunc Checkout() int { return Total(5) }\n",
	"shop_test.go": "package shop\n\nimport \"testing\"\n\nfunc TestCheckout(t *testing.T) { Checkout() }\n",
}

// An ender can end a test or a script.
type ender interface {
	Fatal(args ...any)
	Skip(args ...any)
}

// lack ends a test that lacks something: with a failure in CI, or else a skip.
func lack(t ender, remedy string) {
	if os.Getenv("CI") == "true" {
		t.Fatal(remedy)
	}
	t.Skip(remedy)
}
