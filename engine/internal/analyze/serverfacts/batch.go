package serverfacts

// This file paces the work on an update's files.

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/checker/mirror"
	"ripple/engine/internal/base/parallel"
	"ripple/engine/internal/lang/syntax"
)

const (
	batchSize     = 64 // files that are opened together, as each opening upsets a server's caches
	filesInFlight = 4

	// maxFatal is the number of files in a row that a server may fail at, before the fault is taken to be its own.
	maxFatal = 3
)

// fileWork is what is done for one file, while the server has it open.
type fileWork func(ctx context.Context, s checker.Session, path string) error

// inBatches does some work on each file, first on those that queries wait for. A file
// that brings the server down is passed over, and its error is returned at the end.
func (u *update) inBatches(ctx context.Context, paths []string, work fileWork) (failure error) {
	var wanted []string
	fatal := 0
	for paths = slices.Clone(paths); len(paths) > 0; {
		if now := u.job.Wanted(); !slices.Equal(now, wanted) {
			wanted = now
			u.moveForward(paths, wanted)
		}
		batch := paths[:min(u.connection.batch, len(paths))]
		paths = paths[len(batch):]
		left, err := u.workOnBatch(ctx, batch, work)
		if err != nil {
			return err
		}
		for _, path := range left {
			err := u.withServer(ctx, func(s checker.Session) error {
				return u.workOn(ctx, s, []string{path}, work)
			})
			if err == nil {
				fatal = 0
				continue
			}
			failure = err
			fatal++
			if fatal == maxFatal || !checker.IsAtFault(ctx, err) {
				return err
			}
		}
	}
	return failure
}

// workOnBatch does the work on a batch. If the server fails at that and a new one
// starts, it returns the files that are left, as any of them may be the cause.
func (u *update) workOnBatch(ctx context.Context, batch []string, work fileWork) (left []string, err error) {
	var done sync.Map
	tried := false
	err = u.withServer(ctx, func(s checker.Session) error {
		if tried {
			return nil
		}
		tried = true
		err := u.workOn(ctx, s, batch, func(ctx context.Context, s checker.Session, path string) error {
			err := work(ctx, s, path)
			if err == nil {
				done.Store(path, nil)
			}
			return err
		})
		if errors.Is(err, mirror.ErrLost) {
			done.Clear()
		}
		return err
	})
	for _, path := range batch {
		if _, ok := done.Load(path); !ok {
			left = append(left, path)
		}
	}
	return left, err
}

// workOn opens some files, and does the work on each.
func (u *update) workOn(ctx context.Context, s checker.Session, paths []string, work fileWork) error {
	if err := s.Prepare(paths); err != nil {
		return err
	}
	inFlight := cmp.Or(u.servers.Loading.InFlight, filesInFlight)
	err := parallel.Each(ctx, len(paths), inFlight, func(ctx context.Context, i int) error {
		return work(ctx, s, paths[i])
	})
	if !s.IsWhole() {
		u.job.Stale(paths...)
		return mirror.ErrLost
	}
	return err
}

// moveForward puts first the files that hold any of the names.
func (u *update) moveForward(paths, names []string) {
	var first, rest []string
	for _, path := range paths {
		text, err := u.texts.Script(path)
		if err == nil && slices.ContainsFunc(names, func(name string) bool {
			_, word := syntax.Split(name)
			return strings.Contains(text.Content, word)
		}) {
			first = append(first, path)
		} else {
			rest = append(rest, path)
		}
	}
	copy(paths[copy(paths, first):], rest)
}
