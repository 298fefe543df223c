// Package editors_test tries the plug-ins in real editors.
package editors_test

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var screenshot = flag.String("screenshot", "", "save a picture of VS Code to this absolute `path`")

// A desk is a user with a new home, ripple on the PATH, and a clone of the shop.
type desk struct {
	here, shop string
	env        []string
}

func newDesk(t *testing.T, programs ...string) *desk {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			lack(t, program+" is missing: install it, as .ci/run does")
		}
	}
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	d := &desk{here: here, shop: filepath.Join(home, "shop"), env: os.Environ()}
	if err := os.CopyFS(d.shop, os.DirFS("testdata/shop")); err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	d.run(t, "go", "build", "-C", here, "-o", bin, "ripple/cmd/ripple")
	d.env = []string{
		"PATH=" + bin + string(filepath.ListSeparator) + os.Getenv("PATH"), "HOME=" + home, "LANG=C.UTF-8",
		"RIPPLE_HOME=" + filepath.Join(home, "ripple"), "GOCACHE=" + d.run(t, "go", "env", "GOCACHE"), "GIT_CONFIG_NOSYSTEM=1",
	}
	d.run(t, "git", "init")
	d.run(t, "git", "add", ".")
	d.run(t, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message", "Open the shop")
	return d
}

func (d *desk) run(t *testing.T, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = d.shop
	cmd.Env = d.env
	cmd.WaitDelay = 5 * time.Second
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
	return strings.TrimSpace(string(output))
}

// lack ends a test that lacks something: with a failure in CI, or else a skip.
func lack(t *testing.T, remedy string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(remedy)
	}
	t.Skip(remedy)
}

func TestNeovim(t *testing.T) {
	d := newDesk(t, "nvim")
	d.env = append(d.env, "PLUGIN="+filepath.Join(d.here, "nvim"))
	d.run(t, "nvim", "--clean", "--headless", "--cmd", "lua vim.opt.runtimepath:append(vim.env.PLUGIN)",
		"-S", filepath.Join(d.here, "testdata", "session.lua"))
}

func TestVSCode(t *testing.T) {
	vsix, err := filepath.Abs("../../dist/ripple.vsix")
	if err == nil {
		_, err = os.Stat(vsix)
	}
	if err != nil {
		lack(t, "the extension is not packaged: run make vsix")
	}
	d := newDesk(t, "node", "code-server", "chromium")
	server, _ := exec.LookPath("code-server") // newDesk has found both
	chromium, _ := exec.LookPath("chromium")
	d.run(t, "node", filepath.Join(d.here, "vscode", "test", "session.mjs"), vsix, server, chromium, *screenshot)
}
