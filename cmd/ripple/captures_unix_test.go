//go:build unix

package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

type captured struct {
	Command, Dir, Text string
	Exit               int
}

// captures returns the records, the oldest first.
func (p project) captures(t *testing.T) []captured {
	t.Helper()
	var answer struct{ Blocks []captured }
	if err := json.Unmarshal([]byte(p.output(t, binary, "term", "-n", "500", "--here=false", "--format", "json")), &answer); err != nil {
		t.Fatal(err)
	}
	slices.Reverse(answer.Blocks)
	return slices.DeleteFunc(answer.Blocks, func(c captured) bool { return c.Command == "" })
}

func TestConcurrentCapturesAreWhole(t *testing.T) {
	p := newProject(t, nil)
	var runs sync.WaitGroup
	for i := range 50 {
		runs.Go(func() {
			if err := p.command(t, binary, "cap", "--", "seq", "-f", fmt.Sprint(i, ":%g"), "500").Run(); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	seen := map[string]bool{}
	for _, c := range p.captures(t) {
		run, _, _ := strings.Cut(c.Text, ":")
		seen[run] = true
		if strings.Count("\n"+c.Text, "\n"+run+":") != 500 || !strings.Contains(c.Command, " "+run+":") {
			t.Errorf("the record of %s is not whole", c.Command)
		}
	}
	if len(seen) != 50 {
		t.Errorf("%d records, want 50", len(seen))
	}
}

func TestCapPassesSignalsOn(t *testing.T) {
	for script, want := range map[string]string{
		`trap 'exit 9' TERM; echo up; while :; do sleep 0.05; done`: "exit status 9",
		`echo up; exec sleep 60`:                                    "signal: terminated",
	} {
		cmd := newProject(t, nil).command(t, binary, "cap", "--", "sh", "-c", script)
		out, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		if _, err := io.ReadFull(out, make([]byte, 3)); err != nil { // output is live
			t.Fatal(err)
		}
		_ = cmd.Process.Signal(syscall.SIGTERM)
		if err := cmd.Wait(); fmt.Sprint(err) != want {
			t.Errorf("%s: %v, want %s", script, err, want)
		}
	}
}

// A console is a program in a pseudo-terminal.
type console struct {
	*testing.T
	cmd    *exec.Cmd
	keys   *os.File
	output chan string
	unread string
}

func (p project) console(t *testing.T, program string, args ...string) *console {
	s := &console{T: t, cmd: p.command(t, program, args...), output: make(chan string, 1000)}
	s.cmd.Env = append(slices.Clone(p.env), "TERM=xterm")
	var err error
	if s.keys, err = pty.StartWithSize(s.cmd, &pty.Winsize{Rows: 30, Cols: 100}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.keys.Close() })
	go func() {
		defer close(s.output)
		for buffer := make([]byte, 4096); ; {
			n, err := s.keys.Read(buffer)
			if err != nil {
				return
			}
			s.output <- string(buffer[:n])
		}
	}()
	return s
}

// expect waits for a text, and returns what came before it.
func (s *console) expect(text string) string {
	s.Helper()
	for limit := time.After(20 * time.Second); ; {
		if before, after, ok := strings.Cut(s.unread, text); ok {
			s.unread = after
			return before
		}
		select {
		case more, open := <-s.output:
			s.unread += more
			if open {
				continue
			}
		case <-limit:
		}
		s.Fatalf("no %q in %q", text, s.unread)
	}
}

func (s *console) press(keys string) { _, _ = s.keys.WriteString(keys) }

// run types a line, and waits for some texts and then for the prompt.
func (s *console) run(line string, texts ...string) {
	s.Helper()
	s.press(line + "\r")
	for _, text := range texts {
		s.expect(text)
	}
	s.expect("ready> ")
}

func (s *console) wait() int {
	for range s.output { //nolint:revive // It only drains the terminal.
	}
	_ = s.cmd.Wait()
	return s.cmd.ProcessState.ExitCode()
}

var startupFiles = map[string]string{
	"bash": "HISTCONTROL=ignoreboth\nHISTIGNORE='pwd'\nPROMPT_COMMAND='seen=$?'\nPS1='[$seen]ready> '\necho once >>~/starts",
	"zsh":  "precmd() { seen=$? }\nsetopt prompt_subst\nPS1='[$seen]ready> '\necho once >>~/starts\n",
}

// inShells runs a test for each shell, with the hook installed by a copy of ripple.
func inShells(t *testing.T, test func(t *testing.T, p project, shell, home string)) {
	for shell, startup := range startupFiles {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(shell); err != nil {
				lack(t, "install "+shell)
			}
			home := filepath.Join(t.TempDir(), "it's home")
			p := newProject(t, map[string]string{"sub/a.txt": ""})
			p.env = environment(home)
			if err := writeFiles(home, map[string]string{"." + shell + "rc": startup}); err != nil {
				t.Fatal(err)
			}
			p.output(t, "cp", binary, filepath.Join(home, "copy"))
			for range 2 {
				p.output(t, filepath.Join(home, "copy"), "term", "install", shell)
			}
			test(t, p, shell, home)

			p.output(t, binary, "term", "uninstall")
			if text, _ := os.ReadFile(filepath.Join(home, "."+shell+"rc")); string(text) != startup {
				t.Errorf("after uninstall, the start-up file is %q", text)
			}
		})
	}
}

func TestHookLeavesTheShellAsItWas(t *testing.T) {
	inShells(t, func(t *testing.T, p project, shell, home string) {
		s := p.console(t, shell, "-i")
		if start := s.expect("ready> "); strings.Contains(start, shell+": ") {
			t.Errorf("the shell starts with a complaint: %q", start)
		}
		s.run("cd sub; x=4")
		s.run("(exit 3)", "[3]")
		s.run(`echo "$?-$x-${PWD##*/}"`, "3-4-sub")
		s.run(`echo "$?-$x-${PWD##*/}"`, "0-4-sub") // a repeat, which bash's history drops
		s.run(" echo hid''den", "hidden")
		s.run("pwd", "/sub")
		s.run("")
		s.run(`[ -t 0 -a -t 1 -a -t 2 ] && printf '\033[31mred\033[0m 1%%\rdone'`, "\x1b[31mred")
		s.run("for i in 1 2\rdo echo n$i; done", "n2")

		s.press("sh -c 'echo u$0; exec sleep 60' p\r")
		s.expect("up")
		s.press("\x1a")
		s.expect("ready> ")
		s.run("jobs", "sleep 60")
		s.press("sh -c 'echo u$0; exec sleep 60' p\r")
		s.expect("up")
		s.press("\x03")
		s.expect("[130]ready> ")
		s.run("kill -9 %1; wait")

		// As an editor does: the other screen, single keys, and the size of the window.
		s.press(`sh -c 'stty raw; printf "\033[?1049h%s" full-screen; dd bs=1 count=1 >/dev/null 2>&1; stty size; printf "\033[?1049l"; stty sane'` + "\r")
		s.expect("\x1b[?1049hfull-screen")
		s.press("q")
		s.expect("30 100")
		s.expect("ready> ")
		s.press("exit 7\r")
		if code := s.wait(); code != 7 {
			t.Errorf("the shell ended with %d, want 7", code)
		}

		var got []string
		for _, c := range p.captures(t) {
			got = append(got, fmt.Sprintf("%.8s|%d|%s", c.Command, c.Exit, strings.TrimPrefix(c.Text, filepath.Dir(c.Dir))))
		}
		want := []string{"cd sub; |0|", "(exit 3)|3|", "echo \"$?|0|3-4-sub\n", "echo \"$?|0|0-4-sub\n", "pwd|0|/sub\n", "[ -t 0 -|0|done", "for i in|0|n1\nn2\n"}
		if len(got) != len(want)+5 || !slices.Equal(got[:len(want)], want) || strings.Contains(got[len(got)-1], "full-screen") {
			t.Errorf("captured %q, want %q and five more", got, want)
		}
		if starts, _ := os.ReadFile(filepath.Join(home, "starts")); string(starts) != "once\n" {
			t.Errorf("the start-up file ran %q", starts)
		}
	})
}

func TestBrokenRippleLeavesAWorkingShell(t *testing.T) {
	inShells(t, func(t *testing.T, p project, shell, home string) {
		works := func(s *console) {
			s.expect("ready> ")
			s.run("echo $((6*7))", "42")
			s.press("exit 5\r")
			if code := s.wait(); code != 5 {
				t.Errorf("the shell ended with %d, want 5", code)
			}
		}
		s := p.console(t, shell, "-i")
		s.expect("ready> ")
		s.press("kill -9 $RIPPLE_RECORDER; sleep 9\r")
		works(s)
		for _, script := range []string{"", "exit 0", "echo noise; exit 1", "echo ready; exit 1", "exec sleep 5"} {
			_ = os.Remove(filepath.Join(home, "copy"))
			if script != "" {
				_ = writeFiles(home, map[string]string{"copy": "#!/bin/sh\n" + script})
			}
			works(p.console(t, shell, "-i"))
		}
	})
}

func TestCapInATerminal(t *testing.T) {
	p := newProject(t, nil)
	p.env = append(p.env, "PS1=ready> ")
	s := p.console(t, "bash", "--norc", "-i")
	s.expect("ready> ")
	s.press(`ripple cap -- sh -c '[ -t 0 -a -t 1 -a -t 2 ] && stty size; read a; echo got-$a; exec sleep 60'` + "\r")
	s.expect("30 100")
	s.press("\x1a")
	s.expect("Stopped")
	s.press("fg\r")
	s.expect("sleep 60")
	s.press("key\n")
	s.expect("got-key")
	s.press("\x03")
	s.expect("ready> ")
	s.run("echo code-$?", "code-130")
	s.run("echo piped | ripple cap -- sh -c '[ -t 1 ] && tr a-z A-Z'", "PIPED\r\n")
	if all := p.captures(t); len(all) != 2 || all[0].Exit != 130 || !strings.Contains(all[0].Text, "got-key\n") || all[1].Text != "PIPED\n" {
		t.Errorf("captured %+v", all)
	}
}

func TestLargeScanAsksOnATerminal(t *testing.T) {
	p := newProject(t, map[string]string{"big.txt": strings.Repeat("line\n", 300_000)})
	for reply, want := range map[string]int{"n\r": 1, "y\r": 0} {
		s := p.console(t, binary, "scan", "-o", os.DevNull)
		s.expect("[y/N]")
		s.press(reply)
		if s.wait() != want {
			t.Errorf("after %q the exit code is not %d", reply, want)
		}
	}
	if p.console(t, binary, "scan", "-y", "-o", os.DevNull).wait() != 0 {
		t.Error("scan -y failed")
	}
}

func TestCopyOverSSH(t *testing.T) {
	p := newProject(t, shop)
	p.env = append(p.env, "SSH_TTY=/dev/pts/9")
	s := p.console(t, binary, "tree", "--copy")
	s.expect("\x1b]52;c;")
	if got, _ := base64.StdEncoding.DecodeString(s.expect("\a")); string(got) != p.output(t, binary, "tree") || s.wait() != 0 {
		t.Errorf("copied %q", got)
	}
}
