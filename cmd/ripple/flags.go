package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// A timeout is a flag that holds a duration. A bare number counts seconds.
type timeout time.Duration

func (t *timeout) Set(text string) error {
	d, err := time.ParseDuration(text)
	if err != nil && strings.Trim(text, "0123456789.") == "" {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d < 0 {
		return errors.New("give a length of time, such as 30s or 2m")
	}
	*t = timeout(d)
	return nil
}

func (t *timeout) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

func (t *timeout) Type() string { return "duration" }

// choice adds a flag whose values the shell can complete. The first is the
// default. The engine checks the value, as it does for MCP.
func choice(command *cobra.Command, into *string, name, usage string, values ...string) {
	command.Flags().StringVar(into, name, values[0], fmt.Sprintf("%s: %s", usage, strings.Join(values, ", ")))
	complete := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, complete))
}

// noArgs is [cobra.NoArgs], which would call the argument an unknown command.
func noArgs(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no arguments, but was given %q; name a repository with --repo", command.Name(), args[0])
	}
	return nil
}
