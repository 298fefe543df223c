//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestTheScriptFailsWhenRippleDoes(t *testing.T) {
	p := newProject(t, map[string]string{"go.mod": "module m\n", "a.go": "package m\n\nfunc A() {}\n"})
	p.output(t, "git", "init", "--quiet")
	fails := func(script []byte) bool {
		shell := exec.Command("sh")
		shell.Stdin = bytes.NewReader(script)
		return shell.Run() != nil
	}
	for _, test := range []struct {
		args []string
		want bool
	}{
		{[]string{"A", "--format", "commands"}, false},
		{[]string{"Missing", "--format", "commands"}, true},
		{[]string{"--no-such-flag", "--format=commands"}, true},
	} {
		script, _ := p.command(t, binary, append([]string{"impact"}, test.args...)...).Output()
		if fails(script) != test.want {
			t.Errorf("%q gives the script %q", test.args, script)
		}
	}

	// This git ends ripple as the system does when memory runs out.
	tools := t.TempDir()
	if err := os.WriteFile(filepath.Join(tools, "git"), []byte("#!/bin/sh\nkill -9 $PPID\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	killed := p.command(t, binary, "impact", "--format", "commands")
	killed.Env = append(killed.Env, "PATH="+tools)
	if script, err := killed.Output(); killed.ProcessState.Exited() || !fails(script) {
		t.Errorf("ripple ended with %v, and left the script %q", err, script)
	}
}
