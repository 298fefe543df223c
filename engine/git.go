package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/view/gitview"
)

// GitOptions ask for a list from git.
type GitOptions struct {
	Request
	Limit  int    // how many to show; zero means 5 commits or 50 matches
	Format Format // text or json
}

// SearchOptions ask for the lines of tracked files that match a pattern.
type SearchOptions struct {
	GitOptions
	Pattern    string
	Regexp     bool // the pattern is a POSIX extended regular expression, not literal text
	IgnoreCase bool
	Path       string // a file, a folder or a glob; empty means the whole project
}

// RecentCommits lists the last commits of the current branch.
func (e *Engine) RecentCommits(ctx context.Context, options GitOptions) (Answer, error) {
	return e.askGit(options, func(_ *workspace.Workspace, repo git.Repo) (Answer, error) {
		log, err := gitview.NewLog(ctx, repo, min(cmp.Or(options.Limit, 5), math.MaxInt32))
		if err != nil {
			return Answer{}, err
		}
		return options.answer(log, true)
	})
}

// ChangedFiles lists the paths with uncommitted changes, untracked ones included.
// It takes no limit.
func (e *Engine) ChangedFiles(ctx context.Context, options GitOptions) (Answer, error) {
	return e.askGit(options, func(_ *workspace.Workspace, repo git.Repo) (Answer, error) {
		changes, err := gitview.NewChanges(ctx, repo)
		if err != nil {
			return Answer{}, err
		}
		text, err := options.underCeiling(1, len(changes.Files), func(n int) (string, error) {
			a, err := options.answer(changes.First(n), true)
			return a.Text, err
		})
		return Answer{Text: text, Complete: true}, err
	})
}

// SearchCode lists the lines that git grep finds, each with the symbol around it.
// It waits for the index only if a line to be shown is source code.
func (e *Engine) SearchCode(ctx context.Context, options SearchOptions) (Answer, error) {
	if p := options.Pattern; p == "" || len(p) > limit.Name || strings.ContainsAny(p, "\n\x00") {
		return Answer{}, usage("the pattern must be one line of 1 to %d bytes", limit.Name)
	}
	if strings.Contains(options.Path, "\x00") {
		return Answer{}, usage("the path cannot hold a zero byte")
	}
	pattern := git.Pattern{Text: options.Pattern, Regexp: options.Regexp, IgnoreCase: options.IgnoreCase}
	return e.askGit(options.GitOptions, func(w *workspace.Workspace, repo git.Repo) (Answer, error) {
		search, err := gitview.NewSearch(ctx, w, repo, pattern, options.Path, cmp.Or(options.Limit, 50))
		if err != nil {
			return Answer{}, err
		}
		placed := search
		if search.InSource() {
			_, err = e.ask(ctx, options.Request, nil, func(q *query) (Answer, error) {
				placed = search.Place(q.view.Graph)
				return Answer{}, nil
			})
		}
		if err != nil {
			return Answer{}, err
		}
		return options.answer(placed, !placed.Partial)
	})
}

// Readme returns the text of a project's README, or says that it has none.
func (e *Engine) Readme(_ context.Context, request Request) (Answer, error) {
	ix, release, err := e.open(request)
	if err != nil {
		return Answer{}, err
	}
	defer release()
	text, err := gitview.Readme(ix.Workspace)
	return masked(Answer{Text: text, Complete: true}), err
}

// askGit runs answer on the project's repository. Trust is not passed on, so no
// filter ever runs.
func (e *Engine) askGit(
	options GitOptions, answer func(*workspace.Workspace, git.Repo) (Answer, error),
) (Answer, error) {
	if options.Limit < 0 {
		return Answer{}, usage("the limit cannot be negative, and is %d: give 0 for the default, or a larger number", options.Limit)
	}
	if f := options.Format; f != "" && f != FormatText && f != FormatJSON {
		return Answer{}, usage("unknown format %q: use text or json", f)
	}
	ix, release, err := e.open(options.Request)
	if err != nil {
		return Answer{}, err
	}
	defer release()
	repo, err := ix.Workspace.Git(false)
	if err != nil {
		return Answer{}, fmt.Errorf("%w: name one, or run `git init` there", err)
	}
	return answer(ix.Workspace, repo)
}

// answer writes a result whose fields are masked already. To mask its JSON again
// could break it.
func (o GitOptions) answer(result fmt.Stringer, complete bool) (Answer, error) {
	if o.Format == FormatJSON {
		text, err := prose.JSON(result)
		return Answer{Text: text, Complete: complete}, err
	}
	return Answer{Text: result.String(), Complete: complete}, nil
}
