//go:build unix

package terminal

import (
	"bytes"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

var passedOn = []os.Signal{
	unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGHUP, unix.SIGUSR1, unix.SIGUSR2, unix.SIGALRM, unix.SIGWINCH,
}

// A console is a pseudo-terminal that stands in for the user's.
type console struct {
	user, pty *os.File

	// modes are those of the user's terminal, if the keyboard is relayed too. If not,
	// the program stays in this process's session and reads the keyboard itself.
	modes *unix.Termios
}

// openTerminal returns the two ends of a pseudo-terminal like a stream, or nil if the
// stream is no terminal.
func (p *process) openTerminal(stream *os.File) (ours, theirs *os.File) {
	modes, err := unix.IoctlGetTermios(int(stream.Fd()), getModes)
	if err != nil {
		return nil, nil
	}
	if ours, theirs, err = pty.Open(); err != nil {
		return nil, nil
	}
	_ = pty.InheritSize(stream, ours) // some terminals have none
	c := &console{user: stream, pty: ours}
	inner := *modes
	// Other programs of a pipeline may want the keyboard, and a background job may not touch it.
	if stream == p.Stdout && sameFile(stream, os.Stdin) && !inBackground(stream) {
		c.modes, p.cmd.Stdin = modes, theirs
		p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	} else {
		inner.Oflag &^= unix.OPOST // the user's terminal does that
	}
	_ = unix.IoctlSetTermios(int(theirs.Fd()), setModes, &inner) // or else it has the usual ones
	if p.console == nil {
		p.console = c
	}
	if p.Env != nil {
		p.cmd.Env = append(p.cmd.Env, p.Env(theirs.Name())...)
	}
	return ours, theirs
}

// foreground returns the process group that has a terminal's keyboard.
func foreground(terminal *os.File) (group int, ok bool) {
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return group, err == nil && group > 0
}

func inBackground(terminal *os.File) bool {
	group, ok := foreground(terminal)
	return ok && group != syscall.Getpgrp()
}

func inForeground(terminal *os.File) bool {
	group, ok := foreground(terminal)
	return ok && group == syscall.Getpgrp()
}

func (c *console) hasKeyboard() bool { return c != nil && c.modes != nil }

// attach starts to relay the keyboard.
func (c *console) attach(p *process) {
	if !c.hasKeyboard() {
		return
	}
	_, _ = term.MakeRaw(int(c.user.Fd())) // if the terminal is gone, the read says so
	go func() {
		keys := make([]byte, 4096)
		for {
			n, err := os.Stdin.Read(keys)
			if err != nil {
				_ = p.cmd.Process.Signal(unix.SIGHUP)
				return
			}
			if _, err := c.pty.Write(keys[:n]); err != nil {
				return
			}
			if !p.Shell && c.suspends(keys[:n], p.cmd.Process.Pid) {
				c.suspend(p.cmd.Process.Pid)
			}
		}
	}()
}

// suspends reports whether some keys hold a Ctrl-Z that is meant for the program.
func (c *console) suspends(keys []byte, pid int) bool {
	modes, err := unix.IoctlGetTermios(int(c.pty.Fd()), getModes)
	group, _ := foreground(c.pty)
	if err != nil || group != pid || modes.Lflag&unix.ISIG == 0 {
		return false
	}
	suspend := modes.Cc[unix.VSUSP]
	return suspend != 0 && bytes.IndexByte(keys, suspend) >= 0
}

// suspend stops the program and this process until the shell resumes them. The system
// will not: it drops Ctrl-Z for the leader of a session.
func (c *console) suspend(group int) {
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, unix.SIGCONT)
	defer signal.Stop(resumed)
	_ = unix.Kill(-group, unix.SIGSTOP)
	c.restore()
	_ = unix.Kill(0, unix.SIGTSTP)
	select {
	case <-resumed:
	case <-time.After(time.Second): // no shell controls this job, so it was not stopped
	}
	_ = unix.Kill(-group, unix.SIGCONT)
	for inBackground(c.user) {
		time.Sleep(100 * time.Millisecond)
	}
	_, _ = term.MakeRaw(int(c.user.Fd()))
	_ = pty.InheritSize(c.user, c.pty)
}

func (c *console) restore() {
	if c.hasKeyboard() && !inBackground(c.user) {
		_ = unix.IoctlSetTermios(int(c.user.Fd()), setModes, c.modes) // it may have been closed
	}
}

// pass hands a signal to the program, unless the terminal has done so too.
func (p *process) pass(s os.Signal) {
	typed := s == unix.SIGINT || s == unix.SIGQUIT
	switch {
	case s == unix.SIGWINCH && p.console != nil:
		_ = pty.InheritSize(p.console.user, p.console.pty)
	case typed && !p.console.hasKeyboard() &&
		slices.ContainsFunc([]*os.File{os.Stdin, p.Stdout, p.Stderr}, inForeground):
	default:
		_ = p.cmd.Process.Signal(s) // it may have just ended
	}
}

func statusOf(state *os.ProcessState) Status {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return Status{128 + int(status.Signal()), status.Signal()}
	}
	return Status{Code: state.ExitCode()}
}
