package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/project/settings"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/view/baseline"
	"ripple/engine/internal/view/semdiff"
	"ripple/engine/internal/view/survey"
)

// Output says how to write an answer that is made of blocks.
type Output struct {
	Format  Format // text, which is tagged blocks; markdown; or json
	Message string // an instruction to put at the top
}

// SurveyOptions ask about the files of a folder.
type SurveyOptions struct {
	Request
	Output
	Path     string // a folder of the project; empty means all of it
	MaxBytes int    // the size of the answer, which lists what it leaves out; zero means any
}

// ScanOptions ask for the text of files.
type ScanOptions struct {
	SurveyOptions
	Targets []string // files, folders, ranges such as a.go:40-80, or symbols; none means all of Path
	Resolve bool     // add the project's files that they import, directly or not

	// Confirm, if set, is asked whether to go on with a large scan.
	Confirm func(files int, bytes int64) bool
}

// Tree lists the files that git does not ignore.
func (e *Engine) Tree(ctx context.Context, o SurveyOptions) (Answer, error) {
	return e.survey(ctx, o, never, func(p *survey.Project, _ *query, folder string) (*document.Document, error) {
		return p.Tree(folder, o.MaxBytes), nil
	})
}

// Scan returns the tree of some files, and their text.
func (e *Engine) Scan(ctx context.Context, o ScanOptions) (Answer, error) {
	targets, err := checkTargets(o.Targets)
	if err != nil {
		return Answer{}, err
	}
	needsIndex := func(p *survey.Project) bool {
		folder, err := p.Folder(o.Path)
		return err == nil && (o.Resolve || p.NamesSymbol(targets, folder))
	}
	scan := func(p *survey.Project, _ *query, folder string) (*document.Document, error) {
		return p.Scan(ctx, survey.ScanOptions{
			Folder:   folder,
			Targets:  targets,
			Resolve:  o.Resolve,
			MaxBytes: o.MaxBytes,
			Confirm:  o.Confirm,
		})
	}
	return e.survey(ctx, o.SurveyOptions, needsIndex, scan)
}

// Digest returns signatures and doc comments, with their line numbers.
func (e *Engine) Digest(ctx context.Context, o SurveyOptions) (Answer, error) {
	return e.survey(ctx, o, always, func(p *survey.Project, _ *query, folder string) (*document.Document, error) {
		return p.Digest(folder)
	})
}

// Diff returns the changes in text since the baseline, or else since HEAD.
func (e *Engine) Diff(ctx context.Context, o SurveyOptions) (Answer, error) {
	return e.survey(ctx, o, never, func(p *survey.Project, _ *query, folder string) (*document.Document, error) {
		return p.Diff(ctx, folder)
	})
}

// Semdiff returns the symbols that have changed since the baseline, or else since HEAD.
func (e *Engine) Semdiff(ctx context.Context, o SurveyOptions) (Answer, error) {
	return e.survey(ctx, o, always, func(p *survey.Project, q *query, folder string) (*document.Document, error) {
		base, err := p.Base(ctx, ".") // all of it, as a symbol may have moved across the folder's edge
		if err != nil {
			return nil, err
		}
		set, err := change.Compare(ctx, q.Indexer, q.view, base.Differences, q.wait)
		if err != nil {
			return nil, err
		}
		set.Unanalysed = slices.DeleteFunc(set.Unanalysed, func(file string) bool {
			return !survey.Under(folder, file)
		})
		d := p.NewDocument()
		set.Unanalysed = p.Withhold(d, set.Unanalysed)
		d.Notes = []string{base.Note + " No symbol has changed."}
		d.Blocks = semdiff.Blocks(q.view.Graph, e.languages, set, folder)
		if len(d.Blocks) > 0 {
			d.Notes[0] = base.Note
		}
		survey.NoteCoverage(d, set.Coverage(q.view, nil))
		return d, nil
	})
}

// Mark saves the working tree as the project's baseline. It writes nothing into the project.
func (e *Engine) Mark(ctx context.Context, request Request) (Answer, error) {
	return e.look(ctx, request, never, func(p *survey.Project, _ *query) (Answer, error) {
		files, err := baseline.Save(ctx, p.Workspace, p.Snapshot)
		if err != nil {
			return Answer{}, fmt.Errorf("cannot save the baseline, and any earlier one stands: %w", err)
		}
		text := fmt.Sprintf("Saved %s of %s as the baseline for diff, semdiff and pack.\n", prose.Count(files, "file"), prose.Printable(p.Workspace.Root()))
		return Answer{Text: text, Complete: true}, nil
	})
}

// A condition says, from a project's files alone, whether a request needs the index.
type condition func(*survey.Project) bool

func always(*survey.Project) bool { return true }
func never(*survey.Project) bool  { return false }

// A composer makes the document about a folder. Its query is nil if it needs no index.
type composer func(p *survey.Project, q *query, folder string) (*document.Document, error)

func (e *Engine) survey(ctx context.Context, o SurveyOptions, needsIndex condition, compose composer) (Answer, error) {
	format, err := o.check()
	if err != nil {
		return Answer{}, err
	}
	if o.MaxBytes < 0 || o.MaxBytes > 0 && len(o.Message) > o.MaxBytes/2 {
		return Answer{}, usage("an answer of %d bytes has no room beside a message of %d: shorten the message", o.MaxBytes, len(o.Message))
	}
	root, _ := e.fence.Root(o.Repo)
	if o.Repo == "" && filepath.IsAbs(o.Path) && (root == "" || !workspace.Within(root, o.Path)) {
		o.Repo = o.Path // it may be in another project that is allowed
	}
	return e.look(ctx, o.Request, needsIndex, func(p *survey.Project, q *query) (Answer, error) {
		folder, err := p.Folder(o.Path)
		if err != nil {
			return Answer{}, err
		}
		d, err := compose(p, q, folder)
		if err != nil {
			return Answer{}, err
		}
		d.Message = o.Message
		text, err := o.fit(d, format, o.MaxBytes)
		return Answer{Text: text, Complete: !d.Partial}, err
	})
}

// look is like ask, but a request that needs no index is answered from the files alone, with no query.
func (e *Engine) look(
	ctx context.Context, request Request, needsIndex condition, answer func(*survey.Project, *query) (Answer, error),
) (Answer, error) {
	ix, release, err := e.open(request)
	if err != nil {
		return Answer{}, err
	}
	defer release()
	p := &survey.Project{Workspace: ix.Workspace, From: request.from()}
	if p.Snapshot, err = ix.Workspace.Snapshot(ctx); err != nil {
		return Answer{}, err
	}
	if p.Trusted, err = settings.Trusted(ix.Workspace.Root()); err != nil {
		return Answer{}, err
	}
	if !needsIndex(p) {
		a, err := stoppable(ctx, func() (Answer, error) { return answer(p, nil) })
		return masked(a), err
	}
	return e.ask(ctx, request, nil, func(q *query) (Answer, error) {
		p.Snapshot, p.View = q.view.Snapshot, q.view
		return answer(p, q)
	})
}

// check validates the options, and returns their format.
func (o Output) check() (document.Format, error) {
	if len(o.Message) > limit.Task {
		return "", usage("the message has %d bytes, and may have %d: keep the part that matters", len(o.Message), limit.Task)
	}
	format := document.Format(cmp.Or(o.Format, FormatText))
	if format != document.Tagged && format != document.Markdown && format != document.JSON {
		return "", usage("unknown format %q: use text, markdown or json", o.Format)
	}
	return format, nil
}

// checkTargets drops the blank ones, with which models fill an unused argument.
func checkTargets(targets []string) ([]string, error) {
	if err := checkNames(targets, "target", "name their folder instead"); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(targets), func(t string) bool { return strings.TrimSpace(t) == "" }), nil
}
