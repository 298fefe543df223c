package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/terminal/shell"
)

// RecordShell runs a shell that has the hook, on the terminal of standard error, and
// captures its commands. Only the hook has a use for it.
func RecordShell(args []string) (Exit, error) {
	if len(args) == 0 {
		return Exit{Code: 2}, usage("there is no shell to run")
	}
	status, err := shell.Record(args)
	return Exit(status), err
}

// InstallHook makes bash or zsh capture every command, through the ripple at an absolute
// path. With no names, it takes the user's shell and any other that has a start-up file.
func InstallHook(program string, shells []string) (Answer, error) {
	if len(shells) == 0 {
		shells = shell.InUse()
		if len(shells) == 0 {
			return Answer{}, errors.New("neither bash nor zsh seems to be in use: name one, or capture single commands with `ripple cap`")
		}
	}
	return eachShell(shells, func(name string) (string, error) {
		file, err := shell.Install(name, program)
		return fmt.Sprintf("Added the hook to %s. New %s sessions capture every command that does not start with a space.\n", file, name), err
	})
}

// UninstallHook undoes [InstallHook]. With no names, it takes both shells.
func UninstallHook(shells []string) (Answer, error) {
	if len(shells) == 0 {
		shells = shell.Names
	}
	return eachShell(shells, func(name string) (string, error) {
		file, changed, err := shell.Uninstall(name)
		if !changed {
			return fmt.Sprintf("%s has no hook.\n", file), err
		}
		return fmt.Sprintf("Removed the hook from %s. Open shells capture until they end.\n", file), err
	})
}

func eachShell(shells []string, change func(name string) (string, error)) (Answer, error) {
	for _, name := range shells {
		if !slices.Contains(shell.Names, name) {
			return Answer{}, usage("there is no hook for %q: name bash or zsh, or capture single commands with `ripple cap`", name)
		}
	}
	var b strings.Builder
	for _, name := range shells {
		line, err := change(name)
		if err != nil {
			return Answer{}, fmt.Errorf("cannot change the start-up file of %s: %w", name, err)
		}
		b.WriteString(line)
	}
	return Answer{Text: b.String(), Complete: true}, nil
}
