package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ripple/engine/internal/base/home"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/runlog"
	"ripple/engine/internal/query/record"
	"ripple/engine/internal/query/suite"
)

const noRecordYet = "this project has no record: make one with `ripple learn -- YOUR TEST COMMAND`"

// ImportRecord adds a file to the project's record: one that [Engine.ExportRecord] wrote, or another
// tool's coverage by test. Its path is the user's own, and may lie anywhere.
func (e *Engine) ImportRecord(ctx context.Context, request Request, path string) (Answer, error) {
	answer, err := e.importRecord(ctx, request, path)
	if err != nil {
		return Answer{}, fmt.Errorf("cannot learn from %s: %w", prose.Printable(path), err)
	}
	return masked(answer), nil
}

func (e *Engine) importRecord(ctx context.Context, request Request, path string) (Answer, error) {
	info, err := os.Stat(path)
	var data []byte
	if err == nil && info.Mode().IsRegular() {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return Answer{}, errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() && !info.IsDir() {
		return Answer{}, errors.New("it is a pipe or a device: name a plain file")
	}
	if !record.Is(data) {
		report, err := readReport(e.languages, path, data)
		if err != nil {
			return Answer{}, err
		}
		return e.ask(ctx, request, nil, func(q *query) (Answer, error) { return q.learnFromReport(ctx, report, info) })
	}
	tree, release, err := e.tree(ctx, request)
	if err != nil {
		return Answer{}, err
	}
	defer release()
	runs, err := record.Decode(data, tree.Snapshot)
	if err != nil {
		return Answer{}, fmt.Errorf("%w; write it again with `ripple learn --to`", err)
	}
	return keepRun(ctx, tree.Snapshot, runs, record.Tally{})
}

func readReport(languages *lang.Set, path string, data []byte) (*runlog.Report, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	for _, language := range languages.All() {
		if read := language.Tests().Recording.ReadReport; read != nil {
			if report, err := read(os.DirFS(filepath.Dir(path)), filepath.Base(path)); report != nil || err != nil {
				return report, err
			}
		}
	}
	if report, err := runlog.ReadLCOV(data); report != nil || err != nil {
		return report, err
	}
	return nil, errors.New("it is damaged, or is neither a record nor coverage by test: see `ripple help learn`")
}

func (q *query) learnFromReport(ctx context.Context, report *runlog.Report, info fs.FileInfo) (Answer, error) {
	tree := record.Tree{Workspace: q.Workspace, Snapshot: q.view.Snapshot}
	run, tally, err := record.FromReport(ctx, tree, suite.Of(q.view), report, info.ModTime())
	if err != nil {
		return Answer{}, err
	}
	return keepRun(ctx, tree.Snapshot, run, tally)
}

// ExportRecord writes the project's record to a file, for [Engine.ImportRecord] in another checkout.
func (e *Engine) ExportRecord(ctx context.Context, request Request, path string) (Answer, error) {
	stored, err := e.loadRecord(ctx, request)
	if err != nil {
		return Answer{}, err
	}
	if len(stored.Runs) == 0 {
		return Answer{}, errors.New(noRecordYet)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return Answer{}, fmt.Errorf("cannot write the record to %s: name a plain file", prose.Printable(path))
	}
	if old, _ := os.ReadFile(path); len(old) > 0 && !record.Is(old) {
		return Answer{}, fmt.Errorf("%s is no record, and would be lost: name another file", prose.Printable(path))
	}
	if err := home.WriteFile(path, stored.Encode()); err != nil {
		return Answer{}, fmt.Errorf("cannot write the record: %w", err)
	}
	all, _ := stored.Count()
	text := fmt.Sprintf("Wrote the record of %s to %s.\n", prose.Count(all, "test"), prose.Printable(path))
	return masked(Answer{Text: text, Complete: true}), nil
}

// DescribeRecord sums up the project's record.
func (e *Engine) DescribeRecord(ctx context.Context, request Request) (Answer, error) {
	stored, err := e.loadRecord(ctx, request)
	if err != nil {
		return Answer{}, err
	}
	if len(stored.Runs) == 0 {
		return Answer{Text: "So far " + noRecordYet + ".\n", Complete: true}, nil
	}
	all, proven := stored.Count()
	text := fmt.Sprintf("The record has %s, of which it may drop %d, from %s. The oldest was %s ago.\n",
		prose.Count(all, "test"), proven, prose.Count(len(stored.Runs), "run"), prose.Age(stored.Runs[0].Time))
	return Answer{Text: text, Complete: true}, nil
}

func (e *Engine) loadRecord(ctx context.Context, request Request) (*record.Record, error) {
	tree, release, err := e.tree(ctx, request)
	if err != nil {
		return nil, err
	}
	defer release()
	stored, err := record.Load(tree.Snapshot)
	if err != nil {
		return nil, fmt.Errorf("%w; `ripple learn --forget` deletes it", err)
	}
	return stored, nil
}

// ForgetRecord deletes the project's record.
func (e *Engine) ForgetRecord(_ context.Context, request Request) (Answer, error) {
	root, err := e.fence.Root(request.Repo)
	if err != nil {
		return Answer{}, err
	}
	path, err := record.Path(root)
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Answer{Text: "This project has no record.\n", Complete: true}, nil
	}
	return Answer{Text: "Deleted the record. Tests now go by the code alone.\n", Complete: true}, err
}
