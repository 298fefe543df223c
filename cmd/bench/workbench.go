package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A workbench runs one program in its own copy of a repository.
type workbench struct {
	program string
	repo    string // the copy
	state   string // a folder for the program's caches, Go's build cache among them
	env     []string
	memory  *peak // if set, where the memory of its processes is recorded
}

// newWorkbench copies a repository into dir. A copy without a git folder of its
// own is given one, so that git never reaches back to the original.
func newWorkbench(ctx context.Context, program, original, dir string) (*workbench, error) {
	w := &workbench{program: program, repo: filepath.Join(dir, "repo"), state: filepath.Join(dir, "state")}
	w.env = []string{"GOCACHE=" + filepath.Join(w.state, "go-build"), "GOPROXY=off"}
	if err := os.CopyFS(w.repo, os.DirFS(original)); err != nil {
		return nil, err
	}
	steps := [][]string{{"status", "--porcelain"}} // It renews the file times in git's index.
	if info, err := os.Lstat(filepath.Join(w.repo, ".git")); err != nil || !info.IsDir() {
		if err := os.RemoveAll(filepath.Join(w.repo, ".git")); err != nil {
			return nil, err
		}
		steps = [][]string{{"init"}, {"add", "."}, {
			"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0",
			"commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Copy",
		}}
	}
	git := workbench{program: "git", repo: w.repo}
	for _, step := range steps {
		if _, _, err := git.run(ctx, step...); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// forget empties the program's caches.
func (w *workbench) forget() error {
	if err := os.RemoveAll(w.state); err != nil {
		return err
	}
	return os.MkdirAll(w.state, 0o700)
}

func (w *workbench) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, w.program, args...)
	cmd.Dir, cmd.WaitDelay = w.repo, 5*time.Second
	cmd.Env = append(cmd.Environ(), w.env...)
	return cmd
}

// run returns the program's output, and the time from its start to its end.
func (w *workbench) run(ctx context.Context, args ...string) (string, time.Duration, error) {
	var stdout, stderr bytes.Buffer
	cmd := w.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return "", 0, err
	}
	defer w.memory.watch(cmd.Process.Pid)()
	if err := cmd.Wait(); err != nil {
		return "", 0, fmt.Errorf("%s %s: %w\n%s", filepath.Base(w.program), strings.Join(args, " "), err, &stderr)
	}
	return stdout.String(), time.Since(start), nil
}

// clock is like run, for a command whose output does not matter.
func (w *workbench) clock(ctx context.Context, args ...string) (time.Duration, error) {
	_, took, err := w.run(ctx, args...)
	return took, err
}

// apply makes an edit in the copy.
func (w *workbench) apply(e edit) error {
	return os.WriteFile(filepath.Join(w.repo, e.user.file), []byte(e.text), 0o600)
}

// undoEdits puts the copy's files back as they were committed.
func (w *workbench) undoEdits(ctx context.Context) error {
	git := workbench{program: "git", repo: w.repo}
	_, _, err := git.run(ctx, "checkout", "--quiet", "--", ".")
	return err
}
