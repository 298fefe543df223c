package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A Pattern is what to look for in each line.
type Pattern struct {
	Text       string
	Regexp     bool // POSIX extended; otherwise the text is literal
	IgnoreCase bool
}

// A Line is one that git grep found.
type Line struct {
	Path   string
	Number int
	Text   string
}

// Grep returns the matching lines of the tracked text files that a path or a glob
// takes in, as they are in the working tree.
func (r Repo) Grep(ctx context.Context, pattern Pattern, glob string) ([]Line, error) {
	args := []string{
		"grep", "-z", "-n", "-I", "--no-color", "--no-column", "--no-full-name", "--no-textconv",
		"--no-recurse-submodules", "-F",
	}
	if pattern.Regexp {
		args[len(args)-1] = "-E"
		if rest, ok := strings.CutSuffix(pattern.Text, "$"); ok && !strings.HasSuffix(rest, `\`) {
			pattern.Text = rest + "\r?$" // to git, the CR of a CRLF is text
		}
	}
	if pattern.IgnoreCase {
		args = append(args, "-i")
	}
	r, err := r.pinned().withoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	r.unicode = true
	out, err := r.Run(ctx, nil, append(args, "-e", pattern.Text, "--", r.pathspec(glob))...)
	if err != nil && !foundNothing(err) {
		return nil, err
	}
	return parseGrep(string(out))
}

func parseGrep(out string) (lines []Line, err error) {
	for rest := out; rest != ""; {
		var line Line
		var number string
		line.Path, rest, _ = strings.Cut(rest, "\x00")
		number, rest, _ = strings.Cut(rest, "\x00")
		line.Text, rest, _ = strings.Cut(rest, "\n")
		if line.Number, err = strconv.Atoi(number); err != nil || line.Number < 1 {
			return nil, fmt.Errorf("git grep printed no line number for %q", line.Path)
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// Tracked returns the files and the submodules in git's index that a path or a
// glob takes in.
func (r Repo) Tracked(ctx context.Context, glob string) (files, submodules []string, err error) {
	out, err := r.pinned().Run(ctx, nil, "ls-files", "-z", "-t", "--stage", "--", r.pathspec(glob))
	files, submodules = parseFiles(fields(out))
	return files, submodules, err
}

// Assumed returns the tracked files that a path or a glob takes in, and whose edits git has
// been told to overlook. [Repo.Grep] reads those from git's index.
func (r Repo) Assumed(ctx context.Context, glob string) (files []string, err error) {
	out, err := r.pinned().Run(ctx, nil, "ls-files", "-z", "-v", "--", r.pathspec(glob))
	for _, line := range fields(out) {
		if tag, file, _ := strings.Cut(line, " "); tag == "S" || tag == strings.ToLower(tag) {
			files = append(files, file)
		}
	}
	return files, err
}

// pathspec keeps a leading colon from being read as magic, and a name that exists,
// such as app/[id], from being read as a glob.
func (r Repo) pathspec(glob string) string {
	if _, err := os.Lstat(filepath.Join(r.Dir, glob)); err == nil {
		return ":(literal)./" + glob
	}
	return "./" + glob
}

// locale returns the locale for git. Neither translates its messages.
func (r Repo) locale() string {
	if r.unicode {
		return "C.UTF-8"
	}
	return "C"
}
