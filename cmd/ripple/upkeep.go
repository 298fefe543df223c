package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ripple/engine"
)

// plain returns the question of an engine method that takes only a request.
func plain(ask func(*engine.Engine, context.Context, engine.Request) (engine.Answer, error)) question {
	return func(ctx context.Context, run invocation) (engine.Answer, error) {
		return ask(run.engine, ctx, run.request)
	}
}

func (c *cli) index() *cobra.Command {
	return c.waits(&cobra.Command{
		Use:   "index",
		Short: "Bring the index up to date, and sum it up",
		Long: `Bring the index up to date, and count its files, symbols, edges and gaps.

Every other command does this by itself. Run it to do the work ahead of time.`,
		Example: `  ripple index
  ripple index --repo ../api --strict  # fail if anything could not be analysed`,
		Args: noArgs,
		RunE: c.answer(plain((*engine.Engine).Index)),
	})
}

func (c *cli) status() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show the state of the index and the cache",
		Example: "  ripple status",
		Args:    noArgs,
		RunE:    c.answer(plain((*engine.Engine).Status)),
	}
}

func (c *cli) install() *cobra.Command {
	return &cobra.Command{
		Use:   "install LANGUAGE",
		Short: "Install a pinned language server into the cache",
		Long: `Install a pinned language server into the user's cache: for python or typescript
with npm, and for go with the Go toolchain. Go needs none unless the settings
choose gopls.`,
		Example: `  ripple install python
  ripple install typescript`,
		ValidArgs: []string{"python", "typescript", "go"},
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("install takes one language: python, typescript or go")
			}
			return nil
		},
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			return run.engine.Install(ctx, run.args[0])
		}),
	}
}

func (c *cli) trust() *cobra.Command {
	var revoke bool
	command := &cobra.Command{
		Use:   "trust",
		Short: "Let ripple run code from this repository",
		Long: `Let ripple run code from this repository where that gives better answers.

Without trust it runs nothing from a repository, and downloads nothing for it.
An answer's coverage line says when trust would help.`,
		Example: `  ripple trust
  ripple trust --revoke`,
		Args: noArgs,
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			return run.engine.Trust(ctx, run.request, !revoke)
		}),
	}
	command.Flags().BoolVar(&revoke, "revoke", false, "withdraw the trust")
	return command
}

func (c *cli) clean() *cobra.Command {
	return &cobra.Command{
		Use:     "clean",
		Short:   "Remove the cached indexes",
		Long:    "Remove the cached indexes of all repositories. Each is rebuilt when it is next\nneeded. Installed servers, settings, trust, baselines and captures are kept.",
		Example: "  ripple clean",
		Args:    noArgs,
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			return run.engine.Clean(ctx)
		}),
	}
}
