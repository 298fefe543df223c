package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ripple/cmd/ripple/internal/hosts"
	"ripple/engine"
)

func (c *cli) setup() *cobra.Command {
	var (
		host  hosts.Host
		tools []string
		merge bool
	)
	names := strings.Join(hosts.Names(), ", ")
	command := &cobra.Command{
		Use:   "setup HOST",
		Short: "Print or write the configuration that makes a host start ripple",
		Long: "Print the configuration that makes a host start \"ripple mcp\", with any --repo,\n" +
			"--allow and --tools passed on. --write merges it into the host's file for this\n" +
			"user, and keeps all else there.\n\nHosts: " + names + ".",
		Example: `  ripple setup claude-code --write
  ripple setup cursor --repo ~/src/api --allow ~/src/web --tools context`,
		ValidArgs: hosts.Names(),
		Args: func(_ *cobra.Command, args []string) error {
			var ok bool
			if host, ok = hosts.Find(strings.Join(args, " ")); !ok {
				return fmt.Errorf("setup takes one host, not %q: %s", strings.Join(args, " "), names)
			}
			return nil
		},
		RunE: c.withEngine(func(_ context.Context, e *engine.Engine, _ []string) error {
			server, err := c.serverCommand(e, host, tools)
			if err != nil {
				return err
			}
			return configure(host, server, merge)
		}),
	}
	toolsFlag(command, &tools)
	command.Flags().BoolVar(&merge, "write", false, "merge the configuration into the host's file")
	return command
}

func configure(host hosts.Host, server hosts.Server, merge bool) error {
	file, err := host.File()
	if err != nil {
		return err
	}
	text, err := host.Config(server)
	if err != nil {
		return err
	}
	if !merge {
		fmt.Fprintf(os.Stderr, "ripple: merge this into %s, or add --write\n", file)
		return write(text)
	}
	changed, err := host.Write(file, server)
	switch {
	case err != nil:
		return fmt.Errorf("%s is left as it was: %w; run this without --write, and merge its output yourself", file, err)
	case !changed:
		return write(file + " is already set up.\n")
	}
	return write(fmt.Sprintf("Wrote %s. Restart %s to use ripple.\n", file, host.Title))
}

// serverCommand returns the command that starts a server with this one's flags.
func (c *cli) serverCommand(e *engine.Engine, host hosts.Host, tools []string) (hosts.Server, error) {
	program, err := programPath()
	if err != nil {
		return hosts.Server{}, err
	}
	server := hosts.Server{Command: program, Args: []string{"mcp"}}
	if c.options.Dir != "" || !host.StartsInProject {
		root, err := e.Root("")
		if err == nil {
			server.Args = append(server.Args, "--repo", root)
		} else if c.options.Dir != "" || len(c.options.Allow) == 0 {
			return hosts.Server{}, err
		}
	}
	for _, folder := range c.options.Allow {
		if folder, err = filepath.Abs(folder); err != nil {
			return hosts.Server{}, err
		}
		server.Args = append(server.Args, "--allow", folder)
	}
	if len(tools) > 0 {
		server.Args = append(server.Args, "--tools", strings.Join(tools, ","))
	}
	return server, nil
}

// programPath returns the absolute path of this program. It prefers a link on PATH,
// since a package manager's link outlasts the version that it points at.
func programPath() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot find ripple's own path: %w", err)
	}
	self, _ := os.Stat(program) // nil is the same as no file
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		link := filepath.Join(dir, filepath.Base(program))
		if info, err := os.Stat(link); err == nil && filepath.IsAbs(link) && os.SameFile(self, info) {
			return link, nil
		}
	}
	return filepath.Abs(program)
}
