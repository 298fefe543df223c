package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ripple/engine"
	"ripple/internal/bom"
	"ripple/mcpserver"
)

// tokenVariable holds the bearer token. No flag does, since other users can list a
// process's flags.
const tokenVariable = "RIPPLE_TOKEN"

// serverFlags are those of "ripple mcp".
type serverFlags struct {
	mcpserver.HTTPOptions
	tokenFile string
	workspace string
	captures  bool
}

func (c *cli) mcp() *cobra.Command {
	var f serverFlags
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve ripple's tools to an agent, over MCP",
		Long: `Serve ripple's tools over the Model Context Protocol, on standard input and
output or, with --http, to many clients. The tools can read the project, its
linked worktrees and the folders given by --allow. Without --repo, the project
is that of the host's roots, or else of --workspace, of CLAUDE_PROJECT_DIR or of
the working folder.

Over HTTP, every request needs the bearer token in ` + tokenVariable + ` or --token-file.`,
		Example: `  ripple mcp
  ripple mcp --repo ~/src/api --allow ~/src/web --tools context,search_code
  ripple mcp --http 8080 --token-file ~/.ripple-token`,
		Args: noArgs,
		PreRunE: func(command *cobra.Command, _ []string) error {
			c.options.NoCaptures = f.Addr != "" && !f.captures
			f.FollowRoots = c.options.Dir == "" && f.Addr == ""
			if f.FollowRoots {
				c.options.Dir = firstFolder(f.workspace, os.Getenv("CLAUDE_PROJECT_DIR"))
			}
			return f.check(command)
		},
		RunE: c.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			f.Version = version()
			f.Wait = time.Duration(c.timeout)
			if f.Addr != "" {
				return f.serveHTTP(ctx, e)
			}
			if isTerminal(os.Stdin) {
				fmt.Fprintln(os.Stderr, "ripple: waiting for an MCP client on standard input; Ctrl-C ends it")
			}
			return mcpserver.ServeStdio(ctx, e, os.Stdin, os.Stdout, f.Options)
		}),
	}
	toolsFlag(command, &f.Tools)
	flags := command.Flags()
	flags.Var(&c.timeout, "timeout", "give a call a partial answer if the index is not ready after this `TIME` (default 45s)")
	flags.StringVar(&f.workspace, "workspace", "", "the `DIR` that the host has open, for when it gives no roots; passed over if it is no folder")
	flags.StringVar(&f.Addr, "http", "", "serve Streamable HTTP at `ADDR`: a port on loopback, or HOST:PORT")
	flags.StringVar(&f.tokenFile, "token-file", "", "read the bearer token from `FILE`, not from "+tokenVariable)
	flags.BoolVar(&f.NoAuth, "no-auth", false, "ask for no token; on loopback only")
	flags.StringArrayVar(&f.HostNames, "host-name", nil, "also answer to the host `NAME`, as behind a proxy; may be repeated")
	flags.BoolVar(&f.captures, "captures", false, "let HTTP clients see terminal captures")
	return command
}

// firstFolder returns the first path that is a folder, or "". A host may leave a variable unexpanded.
func firstFolder(paths ...string) string {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return path
		}
	}
	return ""
}

func (f *serverFlags) check(command *cobra.Command) error {
	if f.NoAuth && f.tokenFile != "" {
		return errors.New("--no-auth and --token-file contradict each other: give one")
	}
	for _, name := range []string{"http", "token-file", "no-auth", "host-name", "captures"} {
		if f.Addr == "" && command.Flags().Changed(name) {
			return fmt.Errorf("--%s needs an address, as in --http 8080", name)
		}
	}
	return nil
}

func (f *serverFlags) serveHTTP(ctx context.Context, e *engine.Engine) error {
	token := os.Getenv(tokenVariable)
	if err := os.Unsetenv(tokenVariable); err != nil { // so that no language server inherits it
		return err
	}
	if f.tokenFile != "" {
		data, err := os.ReadFile(f.tokenFile)
		if err != nil {
			return fmt.Errorf("--token-file: %w", err)
		}
		if data, err = io.ReadAll(bom.NewReader(bytes.NewReader(data))); err != nil { // as Windows saves it
			return fmt.Errorf("--token-file: %w", err)
		}
		token = string(data)
		if strings.TrimSpace(token) == "" {
			return fmt.Errorf("--token-file: %s is empty: put a token in it, such as `openssl rand -hex 32` prints", f.tokenFile)
		}
	}
	f.Token = strings.TrimSpace(token)
	f.Listening = func(url string) { fmt.Fprintln(os.Stderr, "ripple: serving MCP at", url) }
	return mcpserver.ServeHTTP(ctx, e, f.HTTPOptions)
}

// A toolList is a flag that gathers the names of tools and of their groups.
type toolList []string

func toolsFlag(command *cobra.Command, into *[]string) {
	command.Flags().Var((*toolList)(into), "tools", "offer only these `NAMES`, parted by commas: single tools, or the groups context, graph, workspace and git")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("tools", completeTools))
}

func completeTools(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	names := mcpserver.ToolNames()
	for i := range names {
		names[i] = typed[:strings.LastIndexByte(typed, ',')+1] + names[i]
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (l *toolList) Set(text string) error {
	known := mcpserver.ToolNames()
	for name := range strings.SplitSeq(text, ",") {
		name = strings.TrimSpace(name)
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown tool or group %q: use any of %s", name, strings.Join(known, ", "))
		}
		*l = append(*l, name)
	}
	return nil
}

func (l *toolList) String() string { return strings.Join(*l, ",") }

func (l *toolList) Type() string { return "names" }
