package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/answer/tokens"
	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/selection"
	"ripple/index"
)

const defaultTokens = 8000

// Meta is how much a context's header says. The zero value is full.
type Meta string

// The levels of a header.
const (
	MetaFull    Meta = "full"    // the counts, the coverage and the best that was dropped
	MetaCompact Meta = "compact" // one line
	MetaOff     Meta = "off"     // only warnings
)

// ContextOptions ask what a model must read to make a change. With neither
// symbols nor a ref, the change is taken from HEAD, or else found by the task.
type ContextOptions struct {
	Request
	Symbols   []string
	Ref       string
	Task      string // what the change is for, in words
	MaxTokens int    // the size of the whole reply in o200k_base; zero means 8000
	Meta      Meta
}

// Context answers "what must a model read to make this change?": the changed code,
// then what is most likely to be needed with it, within a budget.
func (e *Engine) Context(ctx context.Context, options ContextOptions) (Answer, error) {
	return e.choose(ctx, options, func(s *selection.Selection) (string, error) { return s.Text, nil })
}

// Explain returns, as JSON, the very selection that [Engine.Context] makes for the
// same options, with the reasons for it.
func (e *Engine) Explain(ctx context.Context, options ContextOptions) (Answer, error) {
	return e.choose(ctx, options, func(s *selection.Selection) (string, error) { return prose.JSON(s.Explain()) })
}

func (e *Engine) choose(
	ctx context.Context, options ContextOptions, write func(*selection.Selection) (string, error),
) (Answer, error) {
	terms := selection.Options{
		Task:   strings.TrimSpace(options.Task),
		Budget: cmp.Or(options.MaxTokens, defaultTokens),
		Meta:   cmp.Or(selection.Meta(options.Meta), selection.Full),
	}
	switch {
	case terms.Budget < selection.MinBudget:
		return Answer{}, usage("a budget of %d tokens is too small for any answer: allow at least %d", terms.Budget, selection.MinBudget)
	case terms.Meta != selection.Full && terms.Meta != selection.Compact && terms.Meta != selection.Off:
		return Answer{}, usage("unknown meta %q: use full, compact or off", options.Meta)
	case len(terms.Task) > limit.Task:
		return Answer{}, usage("the task has %d bytes, and may have %d: keep the part that matters", len(terms.Task), limit.Task)
	}
	names, err := e.checkChange(options.Symbols, options.Ref)
	if err != nil {
		return Answer{}, err
	}
	tokens.Preload()
	return e.askOfSource(ctx, options.Request, names, func(q *query) (Answer, error) {
		set, err := q.contextChange(ctx, options, terms.Task)
		if err != nil {
			return Answer{}, err
		}
		terms.Search = func(text string, n int) []index.Match { return q.Search(q.view, text, n) }
		s, err := selection.New(q.view, set, terms)
		if err != nil {
			return Answer{}, err
		}
		text, err := write(s)
		return Answer{Text: text, Complete: s.Coverage.Complete}, err
	})
}

// cleanAt holds the mark of a HEAD from which a view's files were found not to differ.
type cleanAt struct{ atomic.Pointer[string] }

// contextChange is like change, but a task alone is enough to go on.
func (q *query) contextChange(ctx context.Context, options ContextOptions, task string) (*change.Set, error) {
	unspecified := len(options.Symbols) == 0 && options.Ref == ""
	if _, err := q.Workspace.Git(false); err != nil && unspecified {
		if task == "" {
			return nil, fmt.Errorf("%w, so it has no changes to go by: name a symbol, or describe the task", err)
		}
		return new(change.Set), nil
	}
	// To ask git takes longer than all else that a task needs, so its "no changes" is remembered.
	clean := indexed.Derive(q.view, func(*indexed.View) *cleanAt { return new(cleanAt) })
	head := git.HeadMark(q.Workspace.Root())
	if known := clean.Load(); unspecified && task != "" && known != nil && *known == head {
		return new(change.Set), nil
	}
	set, err := q.change(ctx, options.Symbols, options.Ref)
	if err == nil {
		set.NameEnds(q.view.Graph)
	}
	if err == nil && unspecified && task != "" && len(set.Files) == 0 {
		clean.Store(&head)
		return new(change.Set), nil
	}
	if err == nil && unspecified && task == "" && len(set.Files) == 0 {
		err = fmt.Errorf("nothing has changed since HEAD in %s: name a symbol, give an earlier git ref, or describe the task", q.Workspace.Root())
	}
	return set, err
}
