package main

// This file makes the output of --format commands fail whenever ripple does. A shell that
// reads it from a pipe sees no exit code, and takes an empty script for a success.

import (
	"io"
	"os"
	"os/exec"
	"slices"
)

// asksForScript reports whether a command line has --format commands, even if it is wrong otherwise.
func asksForScript(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	for i, arg := range args {
		if arg == "--format=commands" || arg == "commands" && i > 0 && args[i-1] == "--format" {
			return true
		}
	}
	return false
}

// guardScript returns the function to call at the end. Unless that is told of a success, the
// output ends in "exit 1": a second process writes it if ripple is killed or runs out of memory.
func guardScript() (end func(succeeded bool)) {
	guard := exec.Command("/bin/sh", "-c", `read -r _ || printf '\nexit 1\n'`)
	guard.Stdout = os.Stdout
	allClear, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	return func(succeeded bool) {
		if !succeeded {
			_ = write("exit 1\n") // the error that has been printed says more
		}
		if err == nil { // or else there is no such shell
			_, _ = io.WriteString(allClear, "\n")
			_ = guard.Wait()
		}
	}
}
