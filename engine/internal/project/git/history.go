package git

import (
	"context"
	"strconv"
	"strings"
)

// A Commit is one commit with a single parent.
type Commit struct {
	ID, Parent, Subject string
	Files               int // how many it touches
	Edits               []Edit
}

// An Edit is a file that a commit modifies, with the objects of its two contents.
type Edit struct {
	Path, Old, New string
}

// Log returns up to n commits from a commit backwards, less merges and roots. They
// are by date, but each comes before its parent.
func (r Repo) Log(ctx context.Context, tip string, n int) ([]Commit, error) {
	out, err := r.Run(ctx, nil, "log", "-z", "--min-parents=1", "--max-parents=1", "--date-order",
		"--max-count="+strconv.Itoa(n), "--raw", "--no-abbrev", "--no-renames", "--relative",
		"--no-color", "--no-notes", "--format=%H %P %s", tip, "--")
	return parseLog(fields(out)), err
}

func parseLog(items []string) []Commit {
	var commits []Commit
	for i := 0; i < len(items); i++ {
		item := strings.TrimPrefix(items[i], "\n")
		f := strings.SplitN(item, " ", 5) // two modes, two objects and a status, after a colon
		if !strings.HasPrefix(item, ":") {
			f = append(strings.SplitN(item, " ", 3), "", "")
			if f[1] != "" {
				commits = append(commits, Commit{ID: f[0], Parent: f[1], Subject: f[2]})
			}
			continue
		}
		i++ // to the path
		if len(f) == 5 && i < len(items) && len(commits) > 0 {
			c := &commits[len(commits)-1]
			c.Files++
			if f[4] == "M" && f[1] != submoduleMode {
				c.Edits = append(c.Edits, Edit{items[i], f[2], f[3]})
			}
		}
	}
	return commits
}

// Contents returns the wanted files of a commit, by path, less any over the limit.
func (r Repo) Contents(
	ctx context.Context, commit string, limit int, wanted func(path string) bool,
) (map[string][]byte, error) {
	tree, _, err := r.tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	var ids []string
	for path, object := range tree {
		if wanted(path) {
			ids = append(ids, object)
		}
	}
	objects, err := r.smallObjects(ctx, commit, ids, limit)
	contents := map[string][]byte{}
	for path, object := range tree {
		if content, ok := objects[object]; ok && wanted(path) {
			contents[path] = content
		}
	}
	return contents, err
}
