package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"ripple/engine"
)

var (
	errOutput = errors.New("cannot write the answer")
	errBroken = errors.New("the change has broken something")
	errGap    = errors.New("the answer has a gap in its coverage, and --strict is set")
)

// A cli holds the flags that commands share.
type cli struct {
	options engine.Options
	timeout timeout
	strict  bool
}

func newRoot() *cobra.Command {
	c := new(cli)
	root := &cobra.Command{
		Use: "ripple",
		Long: `ripple tells what a change can break and what must be read to make it, from the
type checkers of Go, Python, TypeScript, JavaScript, Rust, C, C++, Java and Kotlin.
It reads C#, PHP, Ruby and any of those without a server from syntax.

Exit codes: 0 done, 1 failed, 2 wrong usage.`,
		Example: `  ripple check
  ripple impact Context.Get
  ripple impact --ref main... --tests
  ripple context --task "retries ignore the deadline"`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&c.options.Dir, "repo", "", "work on the repository around `DIR`, not around the working directory")
	flags.StringArrayVar(&c.options.Allow, "allow", nil, "also let requests name paths in `DIR`; may be repeated")
	cobra.CheckErr(errors.Join(root.MarkPersistentFlagDirname("repo"), root.MarkPersistentFlagDirname("allow")))

	cobra.EnableCommandSorting = false
	addGroup(root, "Questions", c.check(), c.impact(), c.context(), c.explain(), c.verify(), c.learn())
	addGroup(root, "The graph", c.projectMap(), c.find(), c.calls(), c.path(), c.routes(), c.unused())
	addGroup(root, "Files and failures",
		c.pack(), c.scan(), c.diff(), c.semdiff(), c.digest(), c.tree(), c.mark(), capCommand(), c.term())
	addGroup(root, "Git", c.commits(), c.changes(), c.search(), c.readme())
	addGroup(root, "Servers", c.mcp(), c.setup(), hookCommand(), c.lsp())
	addGroup(root, "Upkeep", c.index(), c.status(), c.doctor(), c.install(), c.trust(), c.clean())
	root.AddCommand(versionCommand())
	addBuiltins(root)
	root.Flags().Bool("version", false, "print ripple's version")
	root.Version = version()
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// An action is the body of a cobra command.
type action = func(command *cobra.Command, args []string) error

// withEngine returns an action that runs with an engine, and closes it however
// the work ends.
func (c *cli) withEngine(run func(ctx context.Context, e *engine.Engine, args []string) error) action {
	return func(command *cobra.Command, args []string) (err error) {
		e, err := engine.New(c.options)
		if err != nil {
			return failure{err}
		}
		defer func() {
			if err = errors.Join(err, e.Close()); err != nil {
				err = failure{err}
			}
		}()
		return run(command.Context(), e, args)
	}
}

// An invocation is what one run of a command has to work with.
type invocation struct {
	engine  *engine.Engine
	request engine.Request
	args    []string
}

// A question asks the engine for what a command prints.
type question func(context.Context, invocation) (engine.Answer, error)

// answer returns an action that prints the answer to a question, and shows
// progress on a terminal meanwhile.
func (c *cli) answer(ask question) action {
	return c.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
		request := engine.Request{From: c.from(), Wait: time.Duration(c.timeout)}
		bar := newProgressBar(os.Stderr)
		if isTerminal(os.Stderr) {
			request.Progress = bar.show
		}
		answer, err := ask(ctx, invocation{e, request, args})
		bar.erase()
		if err != nil {
			return err
		}
		if err := write(answer.Text); err != nil {
			return err
		}
		if answer.Broken {
			return errBroken
		}
		if c.strict && !answer.Complete {
			return errGap
		}
		return nil
	})
}

// from returns the folder in which the user's relative paths start.
func (c *cli) from() string {
	if c.options.Dir != "" {
		return ""
	}
	dir, _ := os.Getwd() // without one, they start at the project's root
	return dir
}

func write(text string) error {
	if _, err := os.Stdout.WriteString(text); err != nil {
		return fmt.Errorf("%w: %w", errOutput, err)
	}
	return nil
}

// waits gives a command the flags of one that waits for the index.
func (c *cli) waits(command *cobra.Command) *cobra.Command {
	command.Flags().Var(&c.timeout, "timeout", "give a partial answer if the index is not ready after this `TIME`, such as 30s")
	return c.judges(command)
}

// judges gives a command the flag of one whose answer states its coverage.
func (c *cli) judges(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVar(&c.strict, "strict", false, "exit with 1 if the answer has a gap in its coverage")
	return command
}
