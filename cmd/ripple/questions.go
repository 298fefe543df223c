package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"ripple/engine"
)

const symbolHelp = `

A SYMBOL is an ID such as ./src/auth.py:Session.close, or any shorter form that
names one: Session.close, close, src/auth.py:42, or a whole file. With neither
symbols nor --ref, the change is what differs from HEAD.`

const refHelp = "take the changes from git `REF` to the working tree; main... starts at the merge base"

func (c *cli) check() *cobra.Command {
	var options engine.CheckOptions
	command := &cobra.Command{
		Use:   "check",
		Short: "Show what a change has broken",
		Long: "Show each place that the uncommitted changes have broken, as a compiler would, then\n" +
			"those that they may have. It exits with 1 if something is broken.",
		Example: `  ripple check
  ripple check --ref main...
  ripple check --ref "origin/$GITHUB_BASE_REF..." --format github`,
		Args: cobra.NoArgs,
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			options.Request = run.request
			return run.engine.Check(ctx, options)
		}),
	}
	command.Flags().StringVar(&options.Ref, "ref", "", refHelp)
	command.Flags().IntVar(&options.Limit, "limit", 10, "show `N` places of each kind")
	choice(command, (*string)(&options.Format), "format", "the `FORMAT` of the answer", "text", "json", "github")
	return c.waits(command)
}

func (c *cli) impact() *cobra.Command {
	var options engine.ImpactOptions
	command := &cobra.Command{
		Use:   "impact [SYMBOL...]",
		Short: "Show what a change can break",
		Long:  "Show the callers, callees and transitive impact of a change, ranked, with the\nplace of each call." + symbolHelp,
		Example: `  ripple impact                                  # of the uncommitted changes
  ripple impact Context.Get --sites              # every use, to change a signature
  ripple impact --ref main... --tests            # the tests to run for a branch
  ripple impact --format commands | sh           # run those of the uncommitted changes
  ripple impact --ref main... --format markdown  # a pull-request comment`,
	}
	flags := command.Flags()
	command.RunE = c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
		options.Request, options.Symbols = run.request, run.args
		options.Tree = isTerminal(os.Stdout)
		options.Color = options.Tree && takesColor(os.Stdout)
		if !flags.Changed("limit") {
			options.Limit = 0 // the format's own
		}
		return run.engine.Impact(ctx, options)
	})
	flags.StringVar(&options.Ref, "ref", "", refHelp)
	flags.IntVar(&options.Limit, "limit", 10, "show the top `N`; unless this is given, html shows 10,000")
	flags.IntVar(&options.Depth, "depth", 0, "look only `N` steps from the change; --tests still looks all the way")
	flags.BoolVar(&options.Sites, "sites", false, "list every direct use as file:line:col: text")
	flags.IntVar(&options.Offset, "offset", 0, "skip the first `N` of the sites")
	flags.BoolVar(&options.Tests, "tests", false, "list the tests that reach the change, with commands that run them")
	choice(command, (*string)(&options.Format), "format", "the `FORMAT` of the answer", "text", "json", "markdown", "mermaid", "html", "commands")
	return c.waits(command)
}

func (c *cli) context() *cobra.Command {
	return c.selection((*engine.Engine).Context, &cobra.Command{
		Use:   "context [SYMBOL...]",
		Short: "Print the code that a change needs, within a token budget",
		Long: "Print the changed code, then its callers, callees and related code, within a\ntoken budget." +
			symbolHelp + " If nothing does, the task's\nbest matches are the starting point.",
		Example: `  ripple context Session.close --max-tokens 4000
  ripple context --ref main... --meta compact
  ripple context --task "retries ignore the deadline"`,
	})
}

func (c *cli) explain() *cobra.Command {
	return c.selection((*engine.Engine).Explain, &cobra.Command{
		Use:   "explain [SYMBOL...]",
		Short: "Show why context includes or drops each symbol",
		Long:  "Print as JSON the selection that \"ripple context\" makes for the same arguments,\nwith each symbol's score and reason." + symbolHelp,
		Example: `  ripple explain Session.close --max-tokens 4000
  ripple explain --task "retries ignore the deadline"`,
	})
}

func (c *cli) verify() *cobra.Command {
	var options engine.VerifyOptions
	command := &cobra.Command{
		Use:   "verify",
		Short: "Measure how well context works on this repository's own commits",
		Long: "Grade \"ripple context\" on functions that past commits changed together, beside\n" +
			"chance and two simple baselines. It asks on the code from before those commits,\n" +
			"and prints NULL RESULT, with the reason, if it finds no evidence of a gain.",
		Example: "  ripple verify\n  ripple verify -n 60",
		Args:    noArgs,
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			options.Request = run.request
			return run.engine.Verify(ctx, options)
		}),
	}
	command.Flags().IntVarP(&options.Cases, "cases", "n", 20, "grade on up to `N` commits, from 5 to 200")
	return c.judges(command)
}

// selection completes a command that asks about a selection of code.
func (c *cli) selection(
	ask func(*engine.Engine, context.Context, engine.ContextOptions) (engine.Answer, error), command *cobra.Command,
) *cobra.Command {
	var options engine.ContextOptions
	command.RunE = c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
		options.Request, options.Symbols = run.request, run.args
		return ask(run.engine, ctx, options)
	})
	flags := command.Flags()
	flags.StringVar(&options.Ref, "ref", "", refHelp)
	flags.StringVar(&options.Task, "task", "", "steer the ranking by `TEXT`: what the change is for, or an error")
	flags.IntVar(&options.MaxTokens, "max-tokens", 8000, "fit the context into `N` tokens of o200k_base")
	choice(command, (*string)(&options.Meta), "meta", "the header's `DETAIL`", "full", "compact", "off")
	return c.waits(command)
}
