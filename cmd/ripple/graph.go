package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ripple/engine"
)

const memberHelp = `

A symbol is named as for "ripple impact". A type or a file stands for its members.`

func (c *cli) find() *cobra.Command {
	var options engine.FindOptions
	command := &cobra.Command{
		Use:   "find WORDS...",
		Short: "Find declarations by name, part of a name or words",
		Long:  "List declarations with their place and signature: first those whose names match,\nthen those whose code and comments do.",
		Example: `  ripple find ServeHTTP
  ripple find retry deadline`,
		Args: operands(1, -1, "a name or some words"),
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			options.Request = run.request
			options.Query = strings.Join(run.args, " ")
			return run.engine.Find(ctx, options)
		}),
	}
	command.Flags().IntVar(&options.Limit, "limit", 20, "show the top `N`")
	choice(command, (*string)(&options.Format), "format", "the `FORMAT` of the answer", "text", "json")
	return c.waits(command)
}

func (c *cli) calls() *cobra.Command {
	var options engine.CallsOptions
	command := &cobra.Command{
		Use:   "calls SYMBOL",
		Short: "Show what a symbol calls, as a tree",
		Long:  "Show what a symbol calls in this project, and what that calls, in source order." + memberHelp,
		Example: `  ripple calls Context.Get
  ripple calls ./src/app.ts --depth 4 --limit 300`,
		Args: operands(1, 1, "one symbol"),
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			options.Request, options.Symbol = run.request, run.args[0]
			return run.engine.Calls(ctx, options)
		}),
	}
	command.Flags().IntVar(&options.Depth, "depth", 2, "show `N` levels")
	command.Flags().IntVar(&options.Limit, "limit", 80, "show up to `N` calls, the nearest levels first")
	choice(command, (*string)(&options.Format), "format", "the `FORMAT` of the answer", "text", "json", "html")
	return c.waits(command)
}

func (c *cli) path() *cobra.Command {
	var options engine.PathOptions
	command := &cobra.Command{
		Use:   "path FROM TO",
		Short: "Show how one symbol comes to call another",
		Long:  "Show the shortest chains of calls from one symbol to another, with the line of\neach call." + memberHelp,
		Example: `  ripple path TestGet Context.Get
  ripple path ./src/auth/user.py Session.close --depth 4`,
		Args: operands(2, 2, "two symbols: where the chain starts, and where it ends"),
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			options.Request = run.request
			options.Start = run.args[0]
			options.End = run.args[1]
			return run.engine.Path(ctx, options)
		}),
	}
	command.Flags().IntVar(&options.Depth, "depth", 0, "look only for chains of up to `N` steps")
	command.Flags().IntVar(&options.Limit, "limit", 3, "show up to `N` chains")
	choice(command, (*string)(&options.Format), "format", "the `FORMAT` of the answer", "text", "json", "html")
	return c.waits(command)
}

func (c *cli) projectMap() *cobra.Command {
	var options engine.MapOptions
	command := &cobra.Command{
		Use:   "map [FOLDER]",
		Short: "Show how the project is built, within a token budget",
		Long: "Show the parts of the project or of a folder and which use which, its entry points, routes and\n" +
			"schemas, the symbols that most code rests on, what is generated, and how to run the tests.",
		Example: "  ripple map\n  ripple map src/auth --max-tokens 4000\n  ripple map --format mermaid",
		Args:    operands(0, 1, "at most one folder"),
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			options.Request = run.request
			options.Folder = strings.Join(run.args, " ")
			return run.engine.Map(ctx, options)
		}),
	}
	command.Flags().IntVar(&options.MaxTokens, "max-tokens", 1500, "fit the map into `N` tokens of o200k_base")
	choice(command, (*string)(&options.Format), "format", "the `FORMAT` of the answer", "text", "json", "mermaid")
	return c.waits(command)
}

func (c *cli) unused() *cobra.Command {
	var options engine.UnusedOptions
	command := &cobra.Command{
		Use:   "unused",
		Short: "List the code that no entry point reaches",
		Long: "List the code that nothing reaches, a whole cluster at a time. What only tests reach,\n" +
			"what is public, and what something unseen may use are each listed apart.",
		Example: "  ripple unused\n  ripple unused --limit 1000 --format json",
		Args:    noArgs,
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			options.Request = run.request
			return run.engine.Unused(ctx, options)
		}),
	}
	command.Flags().IntVar(&options.Limit, "limit", 15, "show the `N` longest clusters of each kind")
	choice(command, (*string)(&options.Format), "format", "the `FORMAT` of the answer", "text", "json")
	return c.waits(command)
}

func (c *cli) routes() *cobra.Command {
	var options engine.RoutesOptions
	command := &cobra.Command{
		Use:     "routes [TEXT]",
		Short:   "List the HTTP routes with their handlers, clients and tests",
		Long:    "List the routes that the project provides, or those whose method and path hold a text.\nTo see who requests one, name it: ripple impact \"GET /items/{id}\"",
		Example: "  ripple routes\n  ripple routes /users",
		Args:    operands(0, 1, "at most one text"),
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			options.Request = run.request
			options.Query = strings.Join(run.args, " ")
			return run.engine.Routes(ctx, options)
		}),
	}
	command.Flags().IntVar(&options.Limit, "limit", 200, "show the first `N`")
	choice(command, (*string)(&options.Format), "format", "the `FORMAT` of the answer", "text", "json")
	return c.waits(command)
}

// operands checks the number of a command's arguments. A negative most is no bound.
func operands(least, most int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("%s takes %s", command.Name(), what)
		}
		return nil
	}
}
