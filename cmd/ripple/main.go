// Ripple tells what a change to a repository can break and what must be read to
// make it, on the command line and over MCP. Run "ripple help" for its commands.
//
// This package holds flags, progress and exit codes. All else is the engine's.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"ripple/engine"
)

// The exit codes.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

func main() {
	paceCollector()

	// A signal that the caller ignores, as nohup does, must stay ignored.
	signals := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored)
	ctx, stop := signal.NotifyContext(context.Background(), append(signals, syscall.SIGTERM)...)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.

	// Caught, a closed output is an error like any other, and the engine is still closed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	endScript := func(bool) {}
	if asksForScript(os.Args[1:]) {
		endScript = guardScript()
	}
	command, err := execute(ctx)
	code := report(ctx, command, err)
	endScript(code == exitDone)
	os.Exit(code)
}

// execute runs the command line. A panic is a failure like any other.
func execute(ctx context.Context) (command *cobra.Command, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = failure{engine.Bug(cause)}
		}
	}()
	return newRoot().ExecuteContextC(ctx)
}

// A failure is the error of a command that was well formed. Any other error
// comes from reading the command line.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// report prints a command's error and returns its exit code.
func report(ctx context.Context, command *cobra.Command, err error) int {
	_, failed := errors.AsType[failure](err)
	_, misused := errors.AsType[*engine.UsageError](err)
	switch {
	case err == nil:
		return exitDone
	case misused || !failed:
		fmt.Fprintf(os.Stderr, "ripple: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return exitUsage
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "ripple: interrupted")
	case errors.Is(err, errBroken): // the answer says so
	case errors.Is(err, syscall.EPIPE) && errors.Is(err, errOutput): // as in "ripple context | head"
	default:
		fmt.Fprintf(os.Stderr, "ripple: %v\n", err)
	}
	return exitFailed
}
