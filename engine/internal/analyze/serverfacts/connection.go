package serverfacts

// This file keeps a server running from one update to the next, and replaces one that fails.

import (
	"context"
	"fmt"
	"time"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/checker/compiler"
	"ripple/engine/internal/analyze/checker/langserver"
)

// A connection starts a server when one is first needed.
type connection struct {
	patience time.Duration // with each request
	batch    int           // the number of files that are opened together

	session checker.Session // nil while none runs
	basis   uint64          // of the setting that it was started with
}

// attempts is how often a server may fail at one piece of work.
const attempts = 3

// withServer does some work, and does it again with a new server if that fails.
func (c *connection) withServer(
	ctx context.Context, s *setting, texts *checker.Texts, work func(checker.Session) error,
) error {
	for attempt := 1; ; attempt++ {
		err := c.connect(ctx, s, texts)
		if err == nil {
			err = work(c.session)
		}
		if !checker.IsAtFault(ctx, err) {
			return err
		}
		_ = c.disconnect() // the server's failure is the one to report
		if attempt == attempts {
			return fmt.Errorf("%s failed %d times, and the last time it %w: run `ripple doctor`", s.server.Name, attempts, err)
		}
	}
}

// connect leaves a session that sees the tree of the texts.
func (c *connection) connect(ctx context.Context, s *setting, texts *checker.Texts) (err error) {
	if c.session != nil && c.basis == s.basis && c.session.CanFollow(texts) && c.session.IsWhole() {
		return c.session.Follow(texts)
	}
	_ = c.disconnect() // a mirror that stays behind is swept later
	c.basis = s.basis
	c.session, err = start(ctx, checker.Options{
		Household: s.Household, Servers: s.servers, Server: s.server, Setup: s.setup,
		Root: s.project.Root, Patience: c.patience,
	}, texts)
	return err
}

// start prefers a compiler's own interface. If that does not resolve the probe, as it may not in a
// version that ripple has never met, the same program is spoken to over LSP.
func start(ctx context.Context, options checker.Options, texts *checker.Texts) (checker.Session, error) {
	if options.Server.HasCompiler() {
		session, err := compiler.Start(ctx, options, texts)
		if err == nil {
			return session, nil
		}
		if !options.Server.SpeaksLSP() || !checker.IsAtFault(ctx, err) {
			return nil, err
		}
	}
	session, err := langserver.Start(ctx, options, texts)
	if err != nil {
		return nil, err
	}
	return session, nil
}

func (c *connection) disconnect() error {
	if c.session == nil {
		return nil
	}
	defer func() { c.session = nil }()
	return c.session.Close()
}
