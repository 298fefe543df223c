// Package shell ties ripple to the user's shells: the hook that captures every
// command, the recorder behind it, and the shells' own history files.
//
// The hook starts the shell again inside a pseudo-terminal, as script(1) does, and there
// only prints marks around each command. Redirecting each command's output instead would
// part it from its keyboard, which breaks pagers and editors. The first shell waits, and
// carries on if the recorder fails.
package shell

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/base/home"
	"ripple/engine/internal/base/prose"
)

// Names lists the shells that have a hook.
var Names = []string{"bash", "zsh"}

//go:embed hook.bash hook.zsh
var hooks embed.FS

// tag ends each line that is added to a start-up file.
const tag = " # ripple term install"

func paths(shell string) (startup, hook string, err error) {
	dir, err := os.UserHomeDir()
	if shell == "zsh" {
		dir = cmp.Or(os.Getenv("ZDOTDIR"), dir)
	}
	state, stateErr := home.State()
	return filepath.Join(dir, "."+shell+"rc"), filepath.Join(state, "hook."+shell), errors.Join(err, stateErr)
}

// InUse returns the user's shell, and any other that has a start-up file.
func InUse() []string {
	return slices.DeleteFunc(slices.Clone(Names), func(shell string) bool {
		startup, _, _ := paths(shell) // installing reports that
		_, err := os.Stat(startup)
		return err != nil && filepath.Base(os.Getenv("SHELL")) != shell
	})
}

// Install makes a shell's start-up file load the hook, and returns that file's path.
func Install(shell, ripple string) (string, error) {
	startup, hook, err := paths(shell)
	if err != nil {
		return "", err
	}
	script, err := hooks.ReadFile("hook." + shell)
	if err != nil {
		return "", err
	}
	filled := strings.ReplaceAll(string(script), "@RIPPLE@", prose.Command(ripple))
	if err := home.WriteFile(hook, []byte(filled)); err != nil {
		return "", err
	}
	line := fmt.Sprintf("if [ -r %s ]; then . %[1]s; fi%s", prose.Command(hook), tag)
	_, err = rewrite(startup, func(text string) string {
		text = withoutHook(text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			return line + "\n" + text + "\n" + line // like the text, with no final newline
		}
		return line + "\n" + text + line + "\n"
	})
	return startup, err
}

// Uninstall undoes [Install], and reports whether there was anything to undo.
func Uninstall(shell string) (startup string, changed bool, err error) {
	startup, hook, err := paths(shell)
	if err == nil {
		changed, err = rewrite(startup, withoutHook)
		_ = os.Remove(hook) // unloaded, it does no harm
	}
	return startup, changed, err
}

func withoutHook(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, tag) {
			return strings.TrimSuffix(b.String(), "\n")
		}
		if !strings.HasSuffix(line, tag+"\n") {
			b.WriteString(line)
		}
	}
	return b.String()
}

// rewrite edits a file in one step. It keeps the file's mode, and any link to it.
func rewrite(path string, edit func(string) string) (changed bool, err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	text := edit(string(old))
	if text == string(old) {
		return false, nil
	}
	info, statErr := os.Stat(path)
	if err = home.WriteFile(path, []byte(text)); err == nil && statErr == nil {
		err = os.Chmod(path, info.Mode().Perm())
	}
	return true, err
}
