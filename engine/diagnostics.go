package engine

import (
	"context"
	"path/filepath"
	"sync/atomic"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/query/verdict"
)

// DiagnosticsOptions ask what the saved, uncommitted changes have broken.
type DiagnosticsOptions struct {
	Request
	Buffers Buffers
}

// A Diagnostic is one broken place, for an editor.
type Diagnostic struct {
	Span
	File    string // an absolute path, which begins with Repo if that is the project's root
	Message string
}

// A judged is the verdict on a view's changes since one HEAD.
type judged struct {
	head    string
	verdict *verdict.Verdict
}

// Diagnostics answers [Engine.Check] as places in an editor's buffers. It leaves out those that a
// language's own server reports. While nothing changes, it answers from memory.
func (e *Engine) Diagnostics(ctx context.Context, options DiagnosticsOptions) ([]Diagnostic, error) {
	var list []Diagnostic
	_, err := e.ask(ctx, options.Request, nil, func(q *query) (Answer, error) {
		list = nil
		v, err := q.latestVerdict(ctx)
		if err != nil {
			return Answer{}, err
		}
		root := spelledAs(options.Repo, q.view.Snapshot.Root())
		for _, f := range v.Broken {
			if f.ByChecker {
				continue
			}
			code, err := q.view.Code(f.Path)
			if err != nil {
				return Answer{}, err
			}
			file := filepath.Join(root, f.Path)
			message, _ := redact.Mask(prose.Printable(f.Why + " (changed: " + f.Because.String() + ")"))
			if span, isThere := options.Buffers.open(file, code).Find(f.Line, f.Col); isThere {
				list = append(list, Diagnostic{Span(span), file, message})
			}
		}
		return Answer{}, nil
	})
	if err != nil {
		return nil, err
	}
	return list, nil
}

// latestVerdict returns that on the changes since HEAD. Outside a repository it is empty.
func (q *query) latestVerdict(ctx context.Context) (*verdict.Verdict, error) {
	head := git.HeadMark(q.view.Snapshot.Root())
	if head == "" || q.view.Indexing {
		return new(verdict.Verdict), nil
	}
	memory := indexed.Derive(q.view, func(*indexed.View) *atomic.Pointer[judged] { return new(atomic.Pointer[judged]) })
	if known := memory.Load(); known != nil && known.head == head {
		return known.verdict, nil
	}
	set, err := q.change(ctx, nil, "")
	if err != nil {
		return nil, err
	}
	v, err := verdict.Of(ctx, q.view, set, q.Errors)
	if err == nil && !set.Indexing {
		memory.Store(&judged{head, v})
	}
	return v, err
}
