// Package gitview tells what git knows of a project: its last commits, its
// uncommitted changes, the lines that match a pattern, and its README.
//
// Each result is masked field by field, so it is as safe in JSON as in text.
package gitview

import (
	"context"
	"fmt"
	"strings"

	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/project/git"
)

// A Log is the last commits of the current branch, newest first.
type Log struct {
	Repo    string   `json:"repo"`
	Commits []Commit `json:"commits"`
}

// A Commit is one entry of a [Log].
type Commit struct {
	SHA     string `json:"sha"`
	Author  string `json:"author"`
	Subject string `json:"subject"`
	Date    string `json:"date"`
}

// NewLog returns up to limit commits.
func NewLog(ctx context.Context, repo git.Repo, limit int) (*Log, error) {
	commits, err := repo.Recent(ctx, limit)
	log := &Log{Repo: mask(repo.Dir), Commits: []Commit{}}
	for _, c := range commits {
		log.Commits = append(log.Commits, Commit{c.ID, mask(c.Author), mask(c.Subject), c.Date})
	}
	return log, err
}

func (l *Log) String() string {
	if len(l.Commits) == 0 {
		return line("No commits yet in %s.", l.Repo)
	}
	var b strings.Builder
	b.WriteString(line("The last %s in %s:", prose.Count(len(l.Commits), "commit"), l.Repo))
	for _, c := range l.Commits {
		b.WriteString(line("%.12s  %.10s  %s: %s", c.SHA, c.Date, c.Author, c.Subject))
	}
	return b.String()
}

// Changes are the paths with uncommitted changes.
type Changes struct {
	Repo  string   `json:"repo"`
	Files []Change `json:"files"`
	Notes []string `json:"notes,omitempty"`
}

// A Change is how one path differs from HEAD.
type Change struct {
	Path     string `json:"path"`
	Status   string `json:"status"`
	OldPath  string `json:"old_path,omitempty"`
	Staged   bool   `json:"staged"`
	Unstaged bool   `json:"unstaged"`
}

// NewChanges returns every changed or untracked path.
func NewChanges(ctx context.Context, repo git.Repo) (*Changes, error) {
	all, err := repo.Status(ctx)
	changes := &Changes{Repo: mask(repo.Dir), Files: []Change{}}
	for _, s := range all {
		c := Change{Path: mask(s.Path), Status: statusOf(s.Code), OldPath: mask(s.From)}
		unmerged := c.Status == "conflicted"
		c.Staged = !unmerged && s.Code[0] != ' ' && s.Code[0] != '?'
		c.Unstaged = unmerged || s.Code[1] != ' '
		changes.Files = append(changes.Files, c)
	}
	return changes, err
}

// First returns only the first n paths, with a note if there are more.
func (c *Changes) First(n int) *Changes {
	if n >= len(c.Files) {
		return c
	}
	note := fmt.Sprintf("These are the first %d of %d paths: `ripple changes` lists all.", n, len(c.Files))
	return &Changes{c.Repo, c.Files[:n], []string{note}}
}

// statusOf puts the two letters of git status in one word.
func statusOf(code string) string {
	has := func(letter string) bool { return strings.Contains(code, letter) }
	switch {
	case code == "??":
		return "untracked"
	case has("U") || code == "AA" || code == "DD":
		return "conflicted"
	case has("D"):
		return "deleted"
	case has("R"):
		return "renamed"
	case has("A") || has("C"):
		return "added"
	}
	return "modified"
}

func (c *Changes) String() string {
	if len(c.Files) == 0 {
		return line("No uncommitted changes in %s.", c.Repo)
	}
	var b strings.Builder
	b.WriteString(line("%s in %s:", prose.Count(len(c.Files), "changed path"), c.Repo))
	for _, f := range c.Files {
		name := f.Path
		if f.OldPath != "" {
			name = f.OldPath + " -> " + name
		}
		if f.Staged && f.Unstaged {
			name += " (partly staged)"
		} else if f.Staged {
			name += " (staged)"
		}
		b.WriteString(line("%-10s  %s", f.Status, name))
	}
	for _, note := range c.Notes {
		b.WriteString(line("%s", note))
	}
	return b.String()
}

// line formats one line, which no name or subject can break.
func line(format string, args ...any) string {
	return prose.Printable(fmt.Sprintf(format, args...)) + "\n"
}

func mask(text string) string {
	text, _ = redact.MaskURLs(strings.ToValidUTF8(text, "\uFFFD"))
	return text
}
