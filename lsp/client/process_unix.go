//go:build unix

package client

import (
	"os/exec"
	"syscall"
)

// startConfined starts a command in a new process group, and returns the
// function that kills the group.
//
// The group's leader is a shell that waits on a pipe from this process, and
// kills the group when the pipe closes. The kernel closes it even after
// SIGKILL. Linux's parent-death signal would miss the server's own children,
// and macOS has none.
func startConfined(cmd *exec.Cmd) (func(), error) {
	guard := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0")
	guard.Env = []string{}
	guard.Dir = "/"
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil { // guard holds it open until Wait
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	kill := func() {
		// The guard is not yet reaped, so the group's ID cannot have been reused.
		_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL)
		_ = guard.Wait()
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	return func() {
		kill()
		_ = cmd.Process.Kill() // in case it left the group
	}, nil
}
