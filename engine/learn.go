package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/runlog"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/record"
	"ripple/engine/internal/terminal"
)

// Learn runs a command that runs tests, on this process's standard streams, and adds what each test
// ran to the project's record. It needs no index. The exit holds even if there is an error.
func (e *Engine) Learn(ctx context.Context, request Request, args []string) (Exit, Answer, error) {
	if len(args) == 0 {
		return Exit{Code: 2}, Answer{}, usage("there is no command to run")
	}
	start, release, err := e.tree(ctx, request)
	if err != nil {
		return Exit{Code: 1}, Answer{}, err
	}
	defer release()
	folder, err := os.MkdirTemp("", "ripple-learn-")
	if err != nil {
		return Exit{Code: 1}, Answer{}, err
	}
	defer os.RemoveAll(folder)
	logs := filepath.Join(folder, "logs")
	variables, err := installRecorders(start.Snapshot, folder, logs)
	if err != nil {
		return Exit{Code: 1}, Answer{}, fmt.Errorf("cannot set up the recorders: %w", err)
	}
	status, err := terminal.Run(terminal.Command{
		Args: args, Stdout: os.Stdout, Stderr: os.Stderr, Variables: variables,
		Watch: func(stream io.Writer) io.Writer { return stream },
	})
	if err != nil {
		status.Code, err = startFailure(args[0], err)
		return Exit(status), Answer{}, err
	}
	// The signal that ended the tests is no reason to lose those that had passed.
	answer, err := learnFromLogs(context.WithoutCancel(ctx), start, logs)
	return Exit(status), masked(answer), err
}

// tree returns the files of a request's project as they are now, and a function to call when done.
func (e *Engine) tree(ctx context.Context, request Request) (record.Tree, func(), error) {
	ix, release, err := e.open(request)
	if err != nil {
		return record.Tree{}, nil, err
	}
	snapshot, err := ix.Workspace.Snapshot(ctx)
	if err != nil {
		release()
		return record.Tree{}, nil, err
	}
	return record.Tree{Workspace: ix.Workspace, Snapshot: snapshot}, release, nil
}

// installRecorders puts each language's recorder into a folder, and returns the variables that start them.
func installRecorders(snapshot *workspace.Snapshot, folder, logs string) ([]string, error) {
	variables := []string{runlog.FolderVariable + "=" + logs, runlog.RootVariable + "=" + snapshot.Root()}
	for _, language := range snapshot.Languages.All() {
		recording := language.Tests().Recording
		if _, canParse := language.(lang.Parser); !canParse || recording.Recorder == nil {
			continue
		}
		own := filepath.Join(folder, language.Info().Name)
		if err := os.CopyFS(own, recording.Recorder); err != nil {
			return nil, err
		}
		variables = append(variables, recording.Variables(own)...)
	}
	return variables, os.Mkdir(logs, 0o700)
}

func learnFromLogs(ctx context.Context, start record.Tree, logs string) (Answer, error) {
	entries, err := runlog.Read(os.DirFS(logs))
	if err != nil {
		return Answer{}, fmt.Errorf("nothing was recorded: %w", err)
	}
	end := record.Tree{Workspace: start.Workspace}
	if end.Snapshot, err = start.Workspace.Snapshot(ctx); err != nil {
		return Answer{}, fmt.Errorf("nothing was recorded: %w", err)
	}
	run, tally, err := record.FromLogs(ctx, end, start.Snapshot, entries)
	if err != nil {
		return Answer{}, fmt.Errorf("nothing was recorded: %w", err)
	}
	if len(run.Runs) == 0 {
		return Answer{}, errNoTestRecorded(end.Snapshot.Languages)
	}
	return keepRun(ctx, end.Snapshot, run, tally)
}

func errNoTestRecorded(languages *lang.Set) error {
	var runners []string
	for _, language := range languages.All() {
		if _, canParse := language.(lang.Parser); canParse {
			runners = append(runners, language.Tests().Recording.Runners...)
		}
	}
	if len(runners) == 0 {
		return errors.New("no test was recorded, as this ripple has no parser: build it with a C compiler")
	}
	return fmt.Errorf("no test of this project was recorded. ripple records %s, "+
		"if the command passes its environment on to them and does not measure V8's coverage. "+
		"For any other runner, give its coverage by test to `ripple learn --from FILE`", strings.Join(runners, ", "))
}

// keepRun adds some runs to the project's record, and sums them up.
func keepRun(ctx context.Context, files *workspace.Snapshot, run *record.Record, tally record.Tally) (Answer, error) {
	recorded, _ := run.Count()
	stored, err := record.Add(ctx, files, run)
	if err != nil {
		return Answer{}, fmt.Errorf("cannot store the run: %w", err)
	}
	all, _ := stored.Count()
	text := fmt.Sprintf("Recorded %s; the record now has %d.\n", prose.Count(recorded, "test"), all)
	if tally.Unfinished > 0 {
		text += fmt.Sprintf("%d failed, or did not run whole, and will not be dropped.\n", tally.Unfinished)
	}
	if tally.Unseen > 0 {
		text += fmt.Sprintf("%d may have run more than was seen, as in another process, and will not be dropped.\n",
			tally.Unseen)
	}
	if tally.Unknown > 0 {
		text += fmt.Sprintf("Passed over %s, for fitting no test or several.\n", prose.Count(tally.Unknown, "name"))
	}
	return Answer{Text: text, Complete: true}, nil
}
