//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// onTerminal returns what a command writes to a terminal.
func onTerminal(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	screen, _ := io.ReadAll(terminal) // Linux ends it with an error.
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v:\n%s", err, screen)
	}
	return strings.ReplaceAll(string(screen), "\r\n", "\n")
}

func TestTreeAndColorAreForTerminals(t *testing.T) {
	t.Parallel()
	p := newProject(t, shop)
	piped := p.output(t, binary, "impact", "Total")
	colored := onTerminal(t, p.command(t, binary, "impact", "Total"))
	p.env = append(p.env, "NO_COLOR=1")
	tree := onTerminal(t, p.command(t, binary, "impact", "Total"))

	if !strings.Contains(colored, "\x1b[") || strings.Contains(piped+tree, "\x1b") {
		t.Errorf("want colour only on a terminal without NO_COLOR:\n%q\n%q\n%q", piped, colored, tree)
	}
	if !strings.Contains(tree, "└") || strings.Contains(piped, "└") {
		t.Errorf("want a tree only on a terminal:\n%s\n%s", piped, tree)
	}
}

// stuck returns a project whose language server never answers, and a function
// that waits for that server to start and returns its process ID.
func stuck(t *testing.T) (project, func() int) {
	t.Helper()
	p := newProject(t, samples["python"])
	home := t.TempDir()
	record := filepath.Join(home, "pid")
	err := writeFiles(home, map[string]string{
		"config/settings.toml": `servers.python = "ty"`,
		"bin/ty":               "#!/bin/sh\n[ \"$1\" = server ] || exit 0\necho $$ >\"$(dirname \"$0\")/../pid\"\nexec sleep 600\n",
	})
	if err != nil {
		t.Fatal(err)
	}
	p.env = append(p.env, "RIPPLE_HOME="+home, "PATH="+filepath.Join(home, "bin")+":"+os.Getenv("PATH"))
	return p, func() (pid int) {
		eventually(t, "the language server starts", func() bool {
			data, _ := os.ReadFile(record)
			_, err := fmt.Sscanln(string(data), &pid)
			return err == nil
		})
		return pid
	}
}

// eventually waits for a condition. Its bound only keeps a failure from hanging.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// wantEnd waits for ripple and its language server to end.
func wantEnd(t *testing.T, cmd *exec.Cmd, code, server int) {
	t.Helper()
	defer time.AfterFunc(30*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != code {
		t.Errorf("ripple ended with %v, want exit code %d", err, code)
	}
	eventually(t, "the language server ends", func() bool { return syscall.Kill(server, 0) != nil })
}

func TestInterruptEndsTheServers(t *testing.T) {
	t.Parallel()
	p, started := stuck(t)
	var stdout, stderr strings.Builder
	cmd := p.command(t, binary, "index")
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	server := started()
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	wantEnd(t, cmd, exitFailed, server)
	if stdout.String() != "" || stderr.String() != "ripple: interrupted\n" {
		t.Errorf("stdout %q, stderr %q", &stdout, &stderr)
	}
}

func TestClientThatLeavesEndsTheServers(t *testing.T) {
	t.Parallel()
	p, started := stuck(t)
	cmd := p.command(t, binary, "mcp", "--timeout", "10m")
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"find_impact","arguments":{"symbol":"x"}}}`)
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	server := started()
	stdout.Close()
	wantEnd(t, cmd, exitDone, server)
}

func TestTimeoutGivesAPartialAnswerAfterProgress(t *testing.T) {
	t.Parallel()
	p, _ := stuck(t)
	screen := onTerminal(t, p.command(t, binary, "index", "--timeout", "2"))
	if i := strings.LastIndex(screen, " \r"); !strings.HasPrefix(screen, "\r") || i < 0 || screen[i+2:] == "" {
		t.Errorf("want progress, erased before the answer: %q", screen)
	}
}
