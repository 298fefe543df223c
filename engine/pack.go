package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/answer/tokens"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/terminal/capture"
	"ripple/engine/internal/view/pack"
	"ripple/engine/internal/view/survey"
)

const defaultPackBudget = 30_000

// PackOptions ask for a failure and the code behind it.
type PackOptions struct {
	Request
	Output
	Targets   []string  // as in [ScanOptions]; they come first
	With      []string  // any of failure, changes, tests and imports; none means all, unless there are targets
	MaxTokens int       // the size of the whole reply in o200k_base; zero means 30,000
	Log       io.Reader // if set, the failure, in place of the last one captured
}

// Pack answers "why did that fail?": the last failure, the code that it names, the
// changes and their imports, within a budget.
func (e *Engine) Pack(ctx context.Context, options PackOptions) (Answer, error) {
	o, err := options.check()
	if err != nil {
		return Answer{}, err
	}
	tokens.Preload()
	root, err := e.fence.Root(options.Repo)
	if err != nil {
		return Answer{}, err
	}
	switch {
	case options.Log != nil:
		began := time.Now()
		o.Output, o.IsCut, err = e.readLog(ctx, options.Log, options.Wait)
		if options.Wait > 0 {
			options.Wait = max(options.Wait-time.Since(began), time.Second/4)
		}
	case o.Failure:
		o.Output, o.Notes, err = e.lastFailure(root)
	}
	if err != nil {
		return Answer{}, err
	}
	return e.look(ctx, options.Request, o.NeedsIndex, func(p *survey.Project, _ *query) (Answer, error) {
		text, partial, err := pack.New(ctx, p, o)
		return Answer{Text: text, Complete: !partial}, err
	})
}

func (options PackOptions) check() (o pack.Options, err error) {
	budget := cmp.Or(options.MaxTokens, min(cmp.Or(options.Ceiling, defaultPackBudget), defaultPackBudget))
	o = pack.Options{Message: options.Message, Budget: budget, Failure: options.Log != nil}
	if o.Budget < pack.MinBudget {
		return o, usage("a budget of %d tokens is too small for a pack: allow at least %d", o.Budget, pack.MinBudget)
	}
	o.Budget = min(o.Budget, 1<<24) // beyond any model, and safe to multiply
	if o.Format, err = options.Output.check(); err != nil {
		return o, err
	}
	if o.Targets, err = checkTargets(options.Targets); err != nil {
		return o, err
	}
	parts := map[string]*bool{"failure": &o.Failure, "changes": &o.Changes, "tests": &o.Tests, "imports": &o.Imports}
	with := strings.FieldsFunc(strings.Join(options.With, ","), func(r rune) bool { return r == ',' || r == ' ' })
	for _, name := range with {
		if parts[name] == nil {
			return o, usage("unknown part %q: pack with failure, changes, tests or imports", name)
		}
	}
	for name, wanted := range parts {
		*wanted = *wanted || slices.Contains(with, name) || len(with)+len(o.Targets) == 0
	}
	return o, nil
}

// lastFailure returns a project's last failure, or a note on why there is none.
func (e *Engine) lastFailure(root string) (*document.Block, []string, error) {
	if e.noCaptures {
		return nil, []string{"No failure is shown, as " + errNoCaptures.Error() + "."}, nil
	}
	records, _, err := capture.Load()
	record, found := capture.LastFailure(records, root)
	switch {
	case len(records) == 0:
		return nil, []string{noCapturesYet}, err
	case !found:
		return nil, []string{"No failure: every captured command in this worktree passed when it last ran."}, nil
	}
	block := recordBlock(record)
	block.Kind = "failure"
	block.Reason = "the last failure"
	block.Command = prose.Clip(block.Command, 300)
	return &block, nil, nil
}

// readLog returns a log as the failure, and whether the wait for its end was given up.
func (e *Engine) readLog(
	ctx context.Context, log io.Reader, wait time.Duration,
) (_ *document.Block, isCut bool, _ error) {
	reading := ctx
	stop := func() {}
	if wait > 0 {
		reading, stop = context.WithTimeout(ctx, wait)
	}
	defer stop()
	text, isWhole, err := pack.ReadLog(reading, log, e.languages)
	switch {
	case ctx.Err() != nil:
		return nil, false, ctx.Err()
	case err != nil:
		return nil, false, fmt.Errorf("cannot read the log: %w", err)
	case isWhole && strings.TrimSpace(text) == "":
		return nil, false, usage("the log is empty: give the output of the command that failed, with its standard error")
	}
	return &document.Block{Kind: "failure", Reason: "the log", Text: text}, !isWhole, nil
}
