package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ripple/cmd/ripple/internal/hosts"
	"ripple/engine"
)

// agentNotes is for a project's AGENTS.md, as an agent otherwise goes on using grep.
const agentNotes = `## Finding code

Use ripple's tools before grep, and before reading whole files.
- Who uses a symbol or a route: find_impact. Add sites before a rename or a change of signature.
- Where a task's code is: compile_context, with task_description.
- Before you finish: check_change. Mend what it calls broken, then run the tests that it gives.
`

// setupFlags are those of "ripple setup".
type setupFlags struct {
	tools                []string
	write, remove, hooks bool
}

func (c *cli) setup() *cobra.Command {
	var (
		named []hosts.Host
		f     setupFlags
	)
	names := strings.Join(hosts.Names(), ", ")
	command := &cobra.Command{
		Use:   "setup [HOST]",
		Short: "Print or write the configuration that makes a host start ripple",
		Long: "Print the configuration that makes a host start \"ripple mcp\", with any --repo,\n" +
			"--allow and --tools passed on. --write merges it into the host's file for this\n" +
			"user, and keeps all else there. With no HOST, do so for each that is installed.\n" +
			"--hooks adds the hooks that tell an agent what it has broken before it finishes.\n\nHosts: " + names + ".",
		Example: `  ripple setup --write
  ripple setup --hooks
  ripple setup cursor --repo ~/src/api --allow ~/src/web --tools context
  ripple setup --remove`,
		ValidArgs: hosts.Names(),
		Args: func(_ *cobra.Command, args []string) error {
			if host, ok := hosts.Find(strings.Join(args, " ")); ok {
				named = []hosts.Host{host}
			} else if len(args) > 0 {
				return fmt.Errorf("setup takes one host, not %q: %s", strings.Join(args, " "), names)
			}
			if f.hooks && len(named) > 0 && !named[0].HasHooks() {
				return fmt.Errorf("%s has no hook that can hold its agent: have the agent call check_change", named[0].Title)
			}
			if f.write && f.remove {
				return errors.New("--write and --remove undo each other: give one of them")
			}
			return nil
		},
		RunE: c.withEngine(func(_ context.Context, e *engine.Engine, _ []string) error {
			switch {
			case f.remove:
				return removeEntries(named, f.hooks)
			case f.hooks && f.write:
				return errors.Join(addHooks(named), c.addEntries(e, named, f))
			case f.hooks:
				return addHooks(named)
			}
			return c.addEntries(e, named, f)
		}),
	}
	toolsFlag(command, &f.tools)
	command.Flags().BoolVar(&f.write, "write", false, "merge the configuration into the host's file")
	command.Flags().BoolVar(&f.remove, "remove", false, "take ripple out of the host's files; with --hooks, only its hooks")
	command.Flags().BoolVar(&f.hooks, "hooks", false, "write the hooks that check an agent's edits before it finishes")
	return command
}

// addEntries sets up a host, or else each that is installed. One's failure does not stop the rest.
func (c *cli) addEntries(e *engine.Engine, chosen []hosts.Host, f setupFlags) (failures error) {
	isNamed := len(chosen) > 0
	if !isNamed {
		chosen = hosts.Installed()
		if len(chosen) == 0 {
			return fmt.Errorf("no host was found on this machine: name one of %s", strings.Join(hosts.Names(), ", "))
		}
	}
	done := 0
	for _, host := range chosen {
		server, err := c.serverCommand(e, host, f.tools, isNamed)
		if errors.Is(err, errUnpinned) && !isNamed {
			fmt.Fprintf(os.Stderr, "ripple: %s is passed over, as %v\n", host.Title, err)
			continue
		} else if err == nil {
			err = addEntry(host, server, f.write, isNamed)
		}
		failures = errors.Join(failures, err)
		if err == nil {
			done++
		}
	}
	if done == 0 {
		return failures
	}
	notes := "\nAgents call ripple more readily with these lines in a project's AGENTS.md:\n\n" + agentNotes
	if isNamed && !f.write { // the output is the configuration alone
		fmt.Fprint(os.Stderr, notes)
		return failures
	}
	return errors.Join(failures, write(notes))
}

func addEntry(host hosts.Host, server hosts.Server, merge, isNamed bool) error {
	files, errFiles := host.Files()
	text, errText := host.Config(server)
	if err := cmp.Or(errFiles, errText); err != nil {
		return err
	}
	if places := strings.Join(files, " and "); !merge && isNamed {
		fmt.Fprintf(os.Stderr, "ripple: merge this into %s, or add --write\n", places)
		return write(text)
	} else if !merge {
		return write(fmt.Sprintf("For %s, --write would merge this into %s:\n%s\n", host.Title, places, text))
	}
	var failures error
	for _, file := range files {
		changed, err := host.Write(file, server)
		switch {
		case err != nil:
			err = fmt.Errorf("%s is left as it was: %w; run this without --write, and merge its output yourself", file, err)
		case changed:
			err = write(fmt.Sprintf("Wrote %s. Restart %s to use ripple.\n", file, host.Title))
		default:
			err = write(file + " is already set up.\n")
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// addHooks gives a host ripple's hooks, or else each that is installed and has hooks.
func addHooks(chosen []hosts.Host) (failures error) {
	if len(chosen) == 0 {
		chosen = slices.DeleteFunc(hosts.Installed(), func(host hosts.Host) bool { return !host.HasHooks() })
	}
	if len(chosen) == 0 {
		return errors.New("no host with hooks was found on this machine: name one, as in `ripple setup claude-code --hooks`")
	}
	program, err := programPath()
	if err != nil {
		return err
	}
	for _, host := range chosen {
		file, err := host.HookFile()
		if err != nil {
			return err
		}
		changed, err := host.WriteHooks(file, program)
		switch {
		case err != nil:
			err = fmt.Errorf("%s is left as it was: %w; mend that, and run this again", file, err)
		case hosts.HooksAreOff(file):
			err = fmt.Errorf("%s has the hooks, and disableAllHooks keeps them from running: take that out", file)
		case changed:
			err = write(fmt.Sprintf("Wrote hooks into %s. %s\n", file, host.HookAdvice()))
		default:
			err = write(fmt.Sprintf("%s has the hooks for %s.\n", file, host.Title))
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// removeEntries takes ripple out of a host's files, or else out of every host's.
func removeEntries(chosen []hosts.Host, onlyHooks bool) (failures error) {
	if len(chosen) == 0 {
		chosen = hosts.All()
	}
	report := ""
	remove := func(what, file string, from func(string) (bool, error)) {
		if changed, err := from(file); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s is left as it was: %w; take the entry out yourself", file, err))
		} else if changed {
			report += fmt.Sprintf("Removed %s from %s.\n", what, file)
		}
	}
	for _, host := range chosen {
		files, err := host.Files()
		if err != nil {
			return err
		}
		if host.HasHooks() {
			file, _ := host.HookFile() // it has a home, as its other files have
			remove("ripple's hooks", file, host.RemoveHooks)
		}
		if onlyHooks {
			continue
		}
		for _, file := range files {
			remove("ripple", file, host.Remove)
		}
	}
	if report == "" && failures == nil {
		report = "There is no entry for ripple to remove.\n"
	}
	return errors.Join(failures, write(report))
}

var errUnpinned = errors.New("it does not say which project is open, so its entry must name one")

// serverCommand returns the command that starts a server with this one's flags. An entry that
// must name its project is moved to this one only if its host is named.
func (c *cli) serverCommand(e *engine.Engine, host hosts.Host, tools []string, isNamed bool) (hosts.Server, error) {
	program, err := programPath()
	if err != nil {
		return hosts.Server{}, err
	}
	server := hosts.Server{Command: program, Args: []string{"mcp"}}
	switch root, err := e.Root(""); {
	case c.options.Dir == "" && host.Launch == hosts.ByVariable:
		server.Project = []string{"--workspace", hosts.WorkspaceVariable}
	case c.options.Dir == "" && host.Launch != hosts.Never:
	case c.options.Dir == "" && err == nil && !isNamed:
		server.Project = []string{"--repo", root}
	case err == nil:
		server.Args = append(server.Args, "--repo", root)
	case c.options.Dir != "":
		return hosts.Server{}, err
	case len(c.options.Allow) == 0:
		return hosts.Server{}, fmt.Errorf("%w, and %w", errUnpinned, err)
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
