package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A contender is a tool that is timed, in a copy of one repository.
type contender interface {
	// index builds its index from nothing, and returns the time that took.
	index(ctx context.Context) (time.Duration, error)

	// time times a row other than the cold one. It returns no samples for work
	// that the tool does not offer.
	time(ctx context.Context, r row) (samples, error)
}

// samples are the times of several runs of the same work.
type samples []time.Duration

func (s samples) median() time.Duration {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// each times some work on every item.
func each[T any](items []T, work func(T) (time.Duration, error)) (samples, error) {
	var times samples
	for _, item := range items {
		took, err := work(item)
		if err != nil {
			return nil, err
		}
		times = append(times, took)
	}
	return times, nil
}

// warm is like each for several rounds, after one that is not counted.
func warm[T any](items []T, rounds int, work func(T) (time.Duration, error)) (samples, error) {
	times, err := each(slices.Repeat(items, 1+rounds), work)
	if err != nil {
		return nil, err
	}
	return times[len(items):], nil
}

// The rounds over the symbols. Quicker work takes more, to steady its median.
const (
	commandRounds = 2
	contextRounds = 4
	impactRounds  = 40
)

// A result is all that was measured on one repository.
type result struct {
	subject   *subject
	rows      []row
	times     map[string]map[row]samples // by the name of the tool
	gitStatus samples
	ripple    *ripple // nil if it was left out
}

func benchmark(ctx context.Context, c config, repo string) (*result, error) {
	scratch, err := os.MkdirTemp("", "ripple-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	git, err := newWorkbench(ctx, "git", repo, filepath.Join(scratch, "git"))
	if err != nil {
		return nil, err
	}
	r := &result{rows: c.rows, times: map[string]map[row]samples{}}
	if r.subject, err = newSubject(ctx, filepath.Base(repo), git, c.runs); err != nil {
		return nil, err
	}
	r.subject.lensFile = cmp.Or(c.lensFile, r.subject.lensFile)
	contenders, err := r.enter(ctx, c, git.repo, scratch)
	if err != nil {
		return nil, err
	}
	// Row by row, so that the figures of a ratio are taken close together.
	for _, row := range allRows {
		if row != coldRow && !slices.Contains(c.rows, row) {
			continue
		}
		for _, name := range toolNames {
			if tool := contenders[name]; tool != nil {
				log.Printf("%s: %s: %s", r.subject.name, row.name, name)
				if r.times[name][row], err = timeRow(ctx, c, tool, row); err != nil {
					return nil, fmt.Errorf("%s, row %s: %w", name, row.name, err)
				}
			}
		}
	}
	r.gitStatus, err = warm(make([]int, 3), 3, func(int) (time.Duration, error) {
		return git.clock(ctx, "status", "--porcelain")
	})
	return r, err
}

var toolNames = []string{"ripple", "codegraph", "gopls"}

// enter gives each tool that takes part its own copy of the repository.
func (r *result) enter(ctx context.Context, c config, repo, scratch string) (map[string]contender, error) {
	programs := map[string]string{"ripple": c.ripple, "codegraph": c.codegraph}
	if r.subject.dialect.name == "Go" {
		programs["gopls"] = c.gopls
	}
	contenders := map[string]contender{}
	for name, program := range programs {
		if program == "" {
			continue
		}
		w, err := newWorkbench(ctx, program, repo, filepath.Join(scratch, name))
		if err != nil {
			return nil, err
		}
		r.times[name] = map[row]samples{}
		switch name {
		case "ripple":
			r.ripple = newRipple(w, r.subject, c.server)
			contenders[name] = r.ripple
		case "codegraph":
			contenders[name] = newCodegraph(w, r.subject)
		default:
			contenders[name] = newGopls(w, r.subject)
		}
	}
	return contenders, nil
}

// timeRow times one row. The cold row runs once even if it was not chosen, since
// the others need its index.
func timeRow(ctx context.Context, c config, tool contender, r row) (samples, error) {
	if r != coldRow {
		return tool.time(ctx, r)
	}
	runs := 1
	if slices.Contains(c.rows, coldRow) {
		runs = c.coldRuns
	}
	return each(make([]int, runs), func(int) (time.Duration, error) { return tool.index(ctx) })
}
