// Package git runs the user's git so that it only reads.
//
// A repository's own configuration can name programs. None is run: no hook,
// fsmonitor, textconv or signature check, and no filter unless the repository is
// trusted. Nothing is fetched, and no lock is taken.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
)

// ErrMissing is the error when there is no git to run.
var ErrMissing = errors.New("git is not on PATH: install it from git-scm.com")

// A Repo is a folder in a git working tree. The paths that its methods take and
// return are relative to that folder, with forward slashes.
type Repo struct {
	Dir     string
	Trusted bool

	options []string // for git itself, before the subcommand
	config  []string // keys to set to the empty string
	unicode bool     // match patterns by character, not by byte
}

// Sub returns the repository of a submodule, or of a clone inside this one.
func (r Repo) Sub(path string) Repo {
	return Repo{Dir: filepath.Join(r.Dir, filepath.FromSlash(path)), Trusted: r.Trusted}
}

// Plain returns a Repo for a folder that is in no repository, so that git's ignore
// rules apply to it all the same. It keeps an empty repository in the scratch folder.
func Plain(dir, scratch string) (Repo, error) {
	err := errors.Join(
		os.MkdirAll(filepath.Join(scratch, "objects"), 0o700),
		os.MkdirAll(filepath.Join(scratch, "refs"), 0o700),
	)
	head := filepath.Join(scratch, "HEAD")
	if info, statErr := os.Stat(head); err == nil && (statErr != nil || info.Size() == 0) {
		err = os.WriteFile(head, []byte("ref: refs/heads/main\n"), 0o600)
	}
	return Repo{Dir: dir, options: []string{"--git-dir=" + scratch, "--work-tree=" + dir}}, err
}

// A commandError is a failure of git, in its own words.
type commandError struct {
	command string
	code    int
	stderr  string
}

func (e *commandError) Error() string { return fmt.Sprintf("git %s: %s", e.command, e.stderr) }

// foundNothing reports whether an error is git's exit with 1, by which it says that it found nothing.
func foundNothing(err error) bool {
	failure, ok := errors.AsType[*commandError](err)
	return ok && failure.code == 1
}

// Run runs a subcommand and returns its output. The caller must make sure that
// no user's text can be taken for an option.
func (r Repo) Run(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	top, _ := Top(r.Dir)
	binary, ok := program.Project{Root: top}.LookPath("git")
	if !ok {
		return nil, ErrMissing
	}
	cmd := exec.CommandContext(ctx, binary, slices.Concat([]string{"--no-pager"}, r.options, args)...)
	var stdout, stderr bytes.Buffer
	cmd.Env = r.environment()
	cmd.Dir = r.Dir
	cmd.Stdin = stdin
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		message := strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: ")
		return stdout.Bytes(), &commandError{args[0], exit.ExitCode(), message}
	}
	return stdout.Bytes(), err
}

func (r Repo) environment() []string {
	// Inside a hook, git's variables point at the hook's repository.
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		isKept := strings.HasPrefix(v, "GIT_CONFIG_") || strings.HasPrefix(v, "GIT_EXEC_PATH=")
		return strings.HasPrefix(v, "GIT_") && !isKept
	})
	env = append(env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0")
	env = append(env, "LC_ALL="+r.locale(), "LANGUAGE=")

	// Unlike -c, these variables take any key, even one with "=" in it.
	var n int
	_, _ = fmt.Sscan(os.Getenv("GIT_CONFIG_COUNT"), &n) // the user may have set some
	set := func(key, value string) {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, value))
		n++
	}
	set("core.hooksPath", os.DevNull)
	for _, key := range append([]string{"core.fsmonitor", "log.showSignature"}, r.config...) {
		set(key, "")
	}
	// GIT_CONFIG_PARAMETERS, from an outer git's -c, would override these.
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", n), "GIT_CONFIG_PARAMETERS=")
}

// withoutFilters returns a Repo for the subcommands that read the working tree's
// files, which git would pass through the filters that the repository names.
func (r Repo) withoutFilters(ctx context.Context) (Repo, error) {
	if r.Trusted {
		return r, nil
	}
	out, err := r.Run(ctx, nil, "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !foundNothing(err) {
		return r, err
	}
	r.config = fields(out) // an empty "required" is false, and an empty command is none
	return r, nil
}

// fields splits output that ends each item with a zero byte.
func fields(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}
