package engine

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"ripple/engine/internal/analyze/indexer"
	"ripple/engine/internal/base/bug"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/verify"
)

// VerifyOptions ask how well the context serves a repository.
type VerifyOptions struct {
	Request
	Cases int // how many commits to grade on, at most; zero means 20
}

const defaultCases, maxCases = 20, 200

// A verification is one run, which may outlast the request that started it.
type verification struct {
	done     chan struct{}
	progress atomic.Pointer[Progress]
	result   verify.Result
	err      error
}

type verificationKey struct {
	root  string
	cases int
}

// Verify grades the context on a repository's own commits, beside simple baselines.
// If the wait ends first, the run goes on, and the same request again collects it.
func (e *Engine) Verify(ctx context.Context, options VerifyOptions) (Answer, error) {
	cases := cmp.Or(options.Cases, defaultCases)
	if cases < verify.MinCases || cases > maxCases {
		return Answer{}, usage("the number of cases is %d: give %d to %d", cases, verify.MinCases, maxCases)
	}
	ix, release, err := e.open(options.Request)
	if err != nil {
		return Answer{}, err
	}
	defer release()
	key := verificationKey{ix.Workspace.Root(), cases}
	v := e.startVerification(ix, key)
	finished, err := options.wait(nil).Until(ctx, v.done, func() (string, int, int) {
		p := v.progress.Load()
		return p.Message, p.Done, p.Total
	})
	if err != nil {
		return Answer{}, err
	} else if !finished {
		return masked(Answer{Text: fmt.Sprintf("No verdict yet for %s: the run goes on while ripple does. Ask again with the same arguments to collect it.\n", prose.Printable(key.root))}), nil
	}
	e.verifications.CompareAndDelete(key, v)
	return masked(Answer{Text: v.result.Text, Complete: v.result.Complete}), v.err
}

func (e *Engine) startVerification(ix *indexer.Indexer, key verificationKey) *verification {
	v := &verification{done: make(chan struct{})}
	v.progress.Store(&Progress{Message: "reading the history"})
	if running, ok := e.verifications.LoadOrStore(key, v); ok {
		return running.(*verification)
	}
	e.background.Go(func() {
		defer close(v.done)
		defer bug.Recover(&v.err)
		note := func(message string, done, total int) { v.progress.Store(&Progress{message, done, total}) }
		v.result, v.err = verify.Run(e.life, ix.Workspace, key.cases, indexer.Wait{Progress: note})
	})
	return v
}
