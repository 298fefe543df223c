package serverfacts

// This file fills in for a server that is slow to answer, or has failed, with pending facts
// that are drawn from syntax.

import (
	"context"
	"errors"
	"sync"
	"time"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/base/bug"
	"ripple/engine/internal/lang/analysis"
	"ripple/index"
)

// A draft stands between an update and its job.
type draft struct {
	setting *setting // which has no server
	job     analysis.Job

	once       sync.Once
	mu         sync.Mutex
	done       map[string]bool // of each file that has facts from this update: whether they are whole
	isOutlined bool
}

// withDraft runs an update, and drafts the files that have no facts at all if a query cannot
// wait for them, or the server fails.
func withDraft(ctx context.Context, s *setting, job *analysis.Job, update func(*analysis.Job) error) error {
	if s.missing != nil || !s.hasScopeRules() {
		return update(job)
	}
	unserved := &setting{choices: s.choices, missing: errors.New("it has not answered yet"), setup: s.setup}
	d := &draft{setting: unserved, job: *job, done: map[string]bool{}}
	guarded := *job
	guarded.Emit = func(file *index.File) { d.emit(file, false) }

	drafting, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()
	background.Go(func() {
		select {
		case <-job.Hurry:
			if len(job.Paths) <= manyFiles || d.isStalled(drafting) {
				d.write(drafting)
			}
		case <-drafting.Done():
		}
	})
	err := update(&guarded)
	if checker.IsAtFault(ctx, err) {
		d.write(drafting)
	}
	return err
}

// manyFiles is the size past which a draft would only take time from a server that is answering.
const manyFiles = 1000

// isStalled waits, and reports whether the files were outlined a while ago and the server has finished none.
func (d *draft) isStalled(ctx context.Context) bool {
	const patience = 10 * time.Second
	for wasOutlined := false; ; {
		d.mu.Lock()
		isOutlined := d.isOutlined
		isAnswering := len(d.done) > 0
		d.mu.Unlock()
		if isAnswering || wasOutlined {
			return !isAnswering
		}
		wasOutlined = isOutlined
		select {
		case <-time.After(patience):
		case <-ctx.Done():
			return false
		}
	}
}

// emit passes facts on, unless the file has better ones.
func (d *draft) emit(file *index.File, isDraft bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.isOutlined = true
	isWhole, hasFacts := d.done[file.Path]
	if !file.Pending || isDraft && !isWhole || !hasFacts {
		if isDraft || !file.Pending {
			d.done[file.Path] = !file.Pending
		}
		d.job.Emit(file)
	}
}

// write drafts the files, once. A draft that fails leaves them as they were.
func (d *draft) write(ctx context.Context) {
	d.once.Do(func() {
		var lacking []string
		for _, path := range d.job.Paths {
			if old := d.job.Previous[path]; old == nil || old.Pending && len(old.Uses) == 0 {
				lacking = append(lacking, path)
			}
		}
		if len(lacking) == 0 {
			return
		}
		job := analysis.Job{Tree: d.job.Tree, Paths: d.job.Paths}
		job.Emit = func(file *index.File) {
			file.Pending, file.Gaps, file.Memo = true, nil, nil
			d.emit(file, true)
		}
		_ = newUpdate(d.setting, &job, new(documents)).draft(ctx, lacking)
	})
}

func (u *update) draft(ctx context.Context, paths []string) (err error) {
	defer bug.Recover(&err)
	if err := u.outline(ctx, u.job.Paths); err != nil {
		return err
	}
	isStale := map[string]bool{}
	for _, path := range u.job.Paths {
		isStale[path] = true
	}
	u.prepare(ctx, outline.NewVocabulary(u.Language, u.units, u.hasGuests), isStale)
	return u.resolveFiles(ctx, paths)
}
