//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestPreCommitRefusesABrokenCommit(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("pre-commit"); err != nil {
		lack(t, "install pre-commit")
	}
	manifest, err := os.ReadFile("../../.pre-commit-hooks.yaml")
	if err != nil {
		t.Fatal(err)
	}
	hooks := newRepository(t, map[string]string{".pre-commit-hooks.yaml": string(manifest)})
	revision := strings.TrimSpace(hooks.output(t, "git", "rev-parse", "HEAD"))
	p := newRepository(t, shop)
	config := fmt.Sprintf("repos:\n  - repo: %s\n    rev: %q\n    hooks:\n      - id: ripple-check\n", hooks.dir, revision)
	if err := writeFiles(p.dir, map[string]string{".pre-commit-config.yaml": config}); err != nil {
		t.Fatal(err)
	}
	p.output(t, "sh", "-c", "pre-commit install && git add . && git commit --quiet --message 'Add the hook'")

	output, err := p.command(t, "sh", "-c", "git rm --quiet total.go && git commit --message Delete").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "checkout.go:3:30: undefined: Total") {
		t.Errorf("the commit gave %v and\n%s", err, output)
	}
}
