package langserver

import (
	"context"
	"errors"
	"time"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/base/source"
)

// This file tells whether a server is fit to answer.

// awaitReady waits until a new server resolves the probe.
func (s *Session) awaitReady(ctx context.Context) (err error) {
	// One question goes alone. Until a server has its settings it puts messages
	// aside, and some deadlock if they have put aside many.
	probe := s.Servers.Probe
	if probe.Text != "" && !s.Servers.Loading.ReadsDisk {
		err = s.sendOpen(probe.Path, probe.Text)
	}
	if err == nil && s.Servers.Loading.Unannounced {
		err = s.awaitProbe(ctx)
	}
	if err == nil {
		err = s.Steadily(ctx, func() error { return nil })
	}
	if err == nil && probe.Inference != "" {
		s.infersResults, err = s.resolves(ctx, probe.Inference)
	}
	return err
}

// Steadily implements [checker.Checker]. It makes sure that the server was fit to answer:
// that it was loading nothing meanwhile, and that it still resolves a name.
func (s *Session) Steadily(ctx context.Context, ask func() error) error {
	const tries = 6
	for range tries {
		before, err := s.client.Settle(ctx)
		if err != nil {
			return err
		}
		if err := ask(); err != nil {
			return err
		}
		resolves, err := s.probe(ctx)
		if err != nil {
			return err
		}
		switch after, err := s.client.Settle(ctx); {
		case err != nil:
			return err
		case after != before:
		case !resolves:
			return checker.ErrResolvesNothing
		default:
			return nil
		}
	}
	return errors.New("never finished loading the project")
}

// probe reports whether the server resolves the last name of the probe.
func (s *Session) probe(ctx context.Context) (bool, error) {
	if s.Servers.Probe.Text == "" {
		return true, nil
	}
	return s.resolves(ctx, s.Servers.Probe.Text)
}

// resolves reports whether the server resolves the last name of a start of the probe.
func (s *Session) resolves(ctx context.Context, text string) (bool, error) {
	params := positionIn(s.uri(s.Servers.Probe.Path), source.New(text), checker.LastName(text))
	found, err := s.definitionAt(ctx, params)
	return len(found) > 0, err
}

// awaitProbe waits for a server that may be loading without saying so.
func (s *Session) awaitProbe(ctx context.Context) error {
	for deadline := time.Now().Add(s.Patience / 3); time.Now().Before(deadline); {
		if resolves, err := s.probe(ctx); resolves || err != nil && !isRefusal(err) {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
	return errors.New("never resolved the last name of its probe")
}
