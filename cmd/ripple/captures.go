package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"ripple/engine"
)

func capCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "cap -- COMMAND [ARG...]",
		Short: "Run a command as usual, and capture its output",
		Long: `Run a command as usual, and capture its output for "ripple term" and "ripple pack".
The exit code is the command's own.`,
		Example: "  ripple cap -- go test ./...\n  ripple cap -- sh -c 'make && make check'",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("cap needs a command to run, as in: ripple cap -- make test")
			}
			return nil
		},
		Run: func(_ *cobra.Command, args []string) {
			exit, err := engine.Capture(args)
			if err != nil {
				fmt.Fprintf(os.Stderr, "ripple: %v\n", err)
			}
			endAs(exit)
		},
	}
	command.Flags().SetInterspersed(false)
	return command
}

// endAs ends this process as a program ended. A shell stops its loop only if its child
// died of Ctrl-C, and not if it merely gave that exit code.
func endAs(exit engine.Exit) {
	if slices.Contains([]os.Signal{os.Interrupt, os.Kill, syscall.SIGTERM, syscall.SIGHUP}, exit.Signal) {
		signal.Reset(exit.Signal)
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(exit.Signal) == nil {
			time.Sleep(time.Second) // it may arrive on another thread
		}
	}
	os.Exit(exit.Code)
}

func (c *cli) term() *cobra.Command {
	var options engine.CapturesOptions
	var here bool
	command := &cobra.Command{
		Use:   "term",
		Short: "Print recent commands with their output, or manage their capture",
		Long:  "Print the commands captured by \"ripple cap\" or the shell hook, the newest first,\nwith output, exit code, folder, time and duration.",
		Example: `  ripple term --failed
  ripple term -n 5 --here=false
  ripple term install`,
		Args: cobra.NoArgs,
	}
	c.blocks(command, &options.Output, func(ctx context.Context, run invocation) (engine.Answer, error) {
		options.Request, options.Anywhere = run.request, !here
		return run.engine.Captures(ctx, options)
	})
	flags := command.Flags()
	flags.IntVarP(&options.Count, "count", "n", 1, "show the last `N` commands")
	flags.BoolVar(&options.Failed, "failed", false, "show only those that failed")
	flags.BoolVar(&here, "here", true, "show only those run in the project or below")

	shells := []string{"bash", "zsh"}
	command.AddCommand(&cobra.Command{
		Use:     "install [SHELL...]",
		Short:   "Capture every command in bash or zsh",
		Long:    "Add a hook to ~/.bashrc or ~/.zshrc that captures every command. A command that\nstarts with a space is skipped.",
		Example: "  ripple term install\n  ripple term install zsh", ValidArgs: shells,
		RunE: printing(installHook),
	}, &cobra.Command{
		Use:     "uninstall [SHELL...]",
		Short:   "Remove the shell hook",
		Example: "  ripple term uninstall", ValidArgs: shells,
		RunE: printing(engine.UninstallHook),
	}, &cobra.Command{
		Use:     "clear",
		Short:   "Delete every capture",
		Example: "  ripple term clear", Args: cobra.NoArgs,
		RunE: printing(func([]string) (engine.Answer, error) { return engine.ClearCaptures() }),
	}, &cobra.Command{
		Use:     "record [-- SHELL [ARG...]]",
		Short:   "Run a shell for the hook, which reads what this prints",
		Example: "  ripple term record -- bash -i", Hidden: true,
		RunE: printing(record),
	})
	return command
}

func installHook(shells []string) (engine.Answer, error) {
	program, err := programPath()
	if err != nil {
		return engine.Answer{}, err
	}
	return engine.InstallHook(program, shells)
}

// record tells the hook that ripple works, or runs its shell and tells how that ended.
func record(args []string) (engine.Answer, error) {
	if len(args) == 0 {
		return engine.Answer{Text: "ready\n"}, nil
	}
	exit, err := engine.RecordShell(args)
	return engine.Answer{Text: fmt.Sprintf("exit %d\n", exit.Code)}, err
}

// printing returns the action of a command that needs no project.
func printing(run func(args []string) (engine.Answer, error)) action {
	return func(_ *cobra.Command, args []string) error {
		answer, err := run(args)
		if err == nil {
			err = write(answer.Text)
		}
		if err != nil {
			return failure{err}
		}
		return nil
	}
}
