//go:build !unix

package terminal

import "os"

// Here output always goes through pipes, and the program shares this process's console.

var passedOn = []os.Signal{os.Interrupt}

type console struct{}

func (*console) attach(*process) {}

func (*console) restore() {}

func (*process) openTerminal(*os.File) (ours, theirs *os.File) { return nil, nil }

// pass has nothing to do, as the console sends Ctrl-C to all its programs.
func (*process) pass(os.Signal) {}

func statusOf(state *os.ProcessState) Status { return Status{Code: state.ExitCode()} }
