package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"time"

	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/terminal"
	"ripple/engine/internal/terminal/capture"
	"ripple/engine/internal/terminal/shell"
)

const noCapturesYet = "No command has been captured. Run one as `ripple cap -- COMMAND`, or capture them all with `ripple term install`."

var errNoCaptures = errors.New("terminal captures are turned off for this server")

// CapturesOptions ask for the commands that were run lately.
type CapturesOptions struct {
	Request
	Output
	Count    int  // zero means 1
	Failed   bool // only those whose exit code was not zero
	Anywhere bool // also those that were run outside the project
	MaxBytes int  // as in [SurveyOptions]
}

// Captures returns captured commands with their output, the newest first.
func (e *Engine) Captures(_ context.Context, o CapturesOptions) (Answer, error) {
	format, err := o.check()
	switch {
	case err != nil:
		return Answer{}, err
	case o.Count < 0:
		return Answer{}, usage("the count cannot be negative, and is %d: give 1 for the last command", o.Count)
	case e.noCaptures:
		return Answer{}, errNoCaptures
	}
	d := &document.Document{Message: o.Message}
	count := cmp.Or(o.Count, 1)
	if !o.Anywhere {
		if d.Root, err = e.fence.Root(o.Repo); err != nil {
			return Answer{}, err
		}
	}
	records, unreadable, err := capture.Load()
	if err != nil {
		return Answer{}, err
	}
	for _, r := range records {
		if len(d.Blocks) < count && (r.Exit != 0 || !o.Failed) && (o.Anywhere || workspace.Within(d.Root, r.Dir)) {
			d.Blocks = append(d.Blocks, recordBlock(r))
		}
	}
	if unreadable > 0 {
		d.Note("%s cannot be read: damaged, or from a later ripple. `ripple term clear` deletes all.", prose.Count(unreadable, "capture"))
	}
	switch {
	case len(records) == 0:
		d.Note(noCapturesYet)
		if o.Anywhere && !o.Failed {
			addShellHistory(d, count)
		}
	case len(d.Blocks) == 0:
		d.Note("None of %s matches: set failed or here to false to see more.", prose.Count(len(records), "captured command"))
	case len(d.Blocks) > 1:
		d.Note("%d commands, the newest first.", len(d.Blocks))
	}
	text, err := o.fit(d, format, o.MaxBytes)
	return masked(Answer{Text: text, Complete: true}), err
}

func addShellHistory(d *document.Document, count int) {
	commands, file := shell.History(min(count, capture.Kept))
	if len(commands) > 0 {
		d.Note("These are from the shell's own history, %s, the newest first. It has no output or exit codes.", file)
	}
	for _, command := range slices.Backward(commands) {
		d.Blocks = append(d.Blocks, document.Block{Kind: "history", Text: command})
	}
}

func recordBlock(r capture.Record) document.Block {
	block := document.Block{
		Kind: "terminal", Command: r.Command, Exit: &r.Exit, Dir: r.Dir, Text: r.Output,
		Time: r.Start.Format(time.RFC3339), Duration: r.Duration().String(),
	}
	if r.Withheld {
		block.Status = "output not kept, as this command prints secrets"
	}
	return block
}

// ClearCaptures deletes every capture.
func ClearCaptures() (Answer, error) {
	n, err := capture.Clear()
	return Answer{Text: fmt.Sprintf("Deleted %s.\n", prose.Count(n, "capture")), Complete: true}, err
}

// An Exit says how a program ended.
type Exit struct {
	Code   int       // as a shell would give it
	Signal os.Signal // that killed it, if one did
}

// Capture runs a program on this process's standard streams, passes signals on to it,
// and stores what it printed. The exit holds even if there is an error.
func Capture(args []string) (Exit, error) {
	if len(args) == 0 {
		return Exit{Code: 2}, usage("there is no command to run")
	}
	dir, _ := os.Getwd() // a program can run in a folder that is gone
	recording := capture.Start(prose.Command(args...), dir)
	status, err := terminal.Run(terminal.Command{
		Args: args, Stdout: os.Stdout, Stderr: os.Stderr,
		Watch: func(stream io.Writer) io.Writer { return io.MultiWriter(recording, stream) },
	})
	if err != nil {
		status.Code, err = startFailure(args[0], err)
		fmt.Fprintln(recording, err)
	}
	return Exit(status), errors.Join(err, recording.Finish(status.Code))
}

// startFailure returns what a shell would say of a program that did not start: an exit code, and why.
func startFailure(program string, cause error) (code int, _ error) {
	code = 126
	if errors.Is(cause, exec.ErrNotFound) || errors.Is(cause, fs.ErrNotExist) {
		code = 127
	}
	return code, fmt.Errorf("cannot run %s: %w", program, cmp.Or(errors.Unwrap(cause), cause))
}
