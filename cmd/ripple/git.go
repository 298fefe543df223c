package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ripple/engine"
)

func (c *cli) commits() *cobra.Command {
	var options engine.GitOptions
	command := &cobra.Command{
		Use:     "commits",
		Short:   "List the last commits of the current branch",
		Example: "  ripple commits\n  ripple commits --limit 20 --format json",
		Args:    noArgs,
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			options.Request = run.request
			return run.engine.RecentCommits(ctx, options)
		}),
	}
	command.Flags().IntVar(&options.Limit, "limit", 5, "show the last `N`")
	return textOrJSON(command, &options.Format)
}

func (c *cli) changes() *cobra.Command {
	var options engine.GitOptions
	return textOrJSON(&cobra.Command{
		Use:     "changes",
		Short:   "List the paths with uncommitted changes, untracked ones included",
		Example: "  ripple changes\n  ripple changes --format json",
		Args:    noArgs,
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			options.Request = run.request
			return run.engine.ChangedFiles(ctx, options)
		}),
	}, &options.Format)
}

func (c *cli) search() *cobra.Command {
	var options engine.SearchOptions
	command := &cobra.Command{
		Use:   "search PATTERN",
		Short: "Find text in tracked files, with the symbol around each match",
		Example: `  ripple search "deadline exceeded"
  ripple search --regex 'TODO|FIXME' --path '*.go'
  ripple search -- --no-verify    # a pattern that starts with a dash`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("search takes one pattern: quote it if it has spaces, and name a folder with --path")
			}
			return nil
		},
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			options.Request, options.Pattern = run.request, run.args[0]
			return run.engine.SearchCode(ctx, options)
		}),
	}
	flags := command.Flags()
	flags.BoolVarP(&options.Regexp, "regex", "E", false, "take the pattern as a POSIX extended regular expression")
	flags.BoolVarP(&options.IgnoreCase, "ignore-case", "i", false, "match in any case")
	flags.StringVar(&options.Path, "path", "", "search only `PATH`: a file, a folder or a glob, from the project's root")
	flags.IntVar(&options.Limit, "limit", 50, "show the first `N`")
	return c.waits(textOrJSON(command, &options.Format))
}

func (c *cli) readme() *cobra.Command {
	return &cobra.Command{
		Use:     "readme",
		Short:   "Print the project's README",
		Example: "  ripple readme --repo ~/src/api",
		Args:    noArgs,
		RunE:    c.answer(plain((*engine.Engine).Readme)),
	}
}

func textOrJSON(command *cobra.Command, format *engine.Format) *cobra.Command {
	choice(command, (*string)(format), "format", "the `FORMAT` of the answer", "text", "json")
	return command
}
