package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"ripple/engine"
	"ripple/mcpserver"
)

func (c *cli) mcp() *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve ripple's tools to an agent, over MCP",
		Long: `Serve ripple's tools over the Model Context Protocol, on standard input and
output. The tools can read the project, its linked worktrees and the folders
given by --allow.`,
		Example: `  ripple mcp
  ripple mcp --repo ~/src/api --allow ~/src/web`,
		Args: noArgs,
		RunE: c.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			if isTerminal(os.Stdin) {
				fmt.Fprintln(os.Stderr, "ripple: waiting for an MCP client on standard input; Ctrl-C ends it")
			}
			return mcpserver.ServeStdio(ctx, e, os.Stdin, os.Stdout, mcpserver.Options{Version: version(), Wait: time.Duration(c.timeout)})
		}),
	}
	command.Flags().Var(&c.timeout, "timeout", "give a call a partial answer if the index is not ready after this `TIME` (default 45s)")
	return command
}
