package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ripple/engine"
)

// learnFlags say what to do with the record, other than to add a run.
type learnFlags struct {
	from, to string
	forget   bool
}

func (c *cli) learn() *cobra.Command {
	var flags learnFlags
	command := &cobra.Command{
		Use:   "learn [-- COMMAND [ARG...]]",
		Short: "Record what each test runs, so that fewer are listed",
		Long: `Run your tests as usual, and record which functions each one runs. From then on,
"ripple impact --tests" drops the tests that cannot run a change. The exit code is the
command's own. With no command, sum up the record.

It records pytest, unittest, Django, Vitest, Jest, Mocha and node --test. --from reads a
record that --to wrote, LCOV with test names, coverage.py's JSON with contexts, or the
folder of PHPUnit's --coverage-xml.`,
		Example: `  ripple learn -- pytest
  ripple impact --format commands | ripple learn -- sh
  ripple learn --to ~/main.record
  ripple learn --from ~/main.record`,
		Args: func(command *cobra.Command, args []string) error { return checkLearn(command, flags, args) },
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return c.recordRun(command, args)
			}
			return c.answer(flags.ask)(command, args)
		},
	}
	command.Flags().StringVar(&flags.from, "from", "", "add the record, or the coverage by test, in `FILE`")
	command.Flags().StringVar(&flags.to, "to", "", "write the record to `FILE`, for another machine")
	command.Flags().BoolVar(&flags.forget, "forget", false, "delete the record")
	command.MarkFlagsMutuallyExclusive("from", "to", "forget")
	command.Flags().SetInterspersed(false)
	return command
}

func checkLearn(command *cobra.Command, flags learnFlags, args []string) error {
	switch {
	case len(args) > 0 && flags != learnFlags{}:
		return errors.New("learn takes a command to run, or one of --from, --to and --forget, but not both")
	case command.Flags().Changed("from") && flags.from == "", command.Flags().Changed("to") && flags.to == "":
		return errors.New("the name of the file is empty")
	case len(args) == 0 && command.ArgsLenAtDash() == 0:
		return errors.New("learn needs a command after --, as in: ripple learn -- make test")
	}
	return nil
}

func (f *learnFlags) ask(ctx context.Context, run invocation) (engine.Answer, error) {
	switch {
	case f.from != "":
		return run.engine.ImportRecord(ctx, run.request, f.from)
	case f.to != "":
		return run.engine.ExportRecord(ctx, run.request, f.to)
	case f.forget:
		return run.engine.ForgetRecord(ctx, run.request)
	}
	return run.engine.DescribeRecord(ctx, run.request)
}

// recordRun ends this process as the command ended. The standard output is the command's alone.
func (c *cli) recordRun(command *cobra.Command, args []string) error {
	var exit engine.Exit
	err := c.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
		var answer engine.Answer
		var err error
		if exit, answer, err = e.Learn(ctx, engine.Request{}, args); err != nil {
			answer.Text = err.Error() + "\n"
		}
		for line := range strings.Lines(answer.Text) {
			fmt.Fprint(os.Stderr, "ripple: "+line)
		}
		return nil
	})(command, args)
	if err == nil || exit.Code != 0 {
		endAs(exit)
	}
	return err
}
