package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// ripple is the contender whose answers are checked as well as timed.
type ripple struct {
	*workbench
	subject *subject
	server  string // as language=name, or empty
	gaps    string // the coverage of an answer that was not complete
	lenses  lensRun
}

func newRipple(w *workbench, s *subject, server string) *ripple {
	w.memory = new(peak)
	w.env = append(w.env, "RIPPLE_HOME="+w.state)
	if cache, err := os.UserCacheDir(); err == nil && os.Getenv("RIPPLE_SERVERS") == "" {
		w.env = append(w.env, "RIPPLE_SERVERS="+filepath.Join(cache, "ripple", "servers"))
	}
	return &ripple{workbench: w, subject: s, server: server}
}

// reset leaves no cache, and no settings but the choice of a server.
func (r *ripple) reset() error {
	language, name, isChosen := strings.Cut(r.server, "=")
	if err := r.forget(); err != nil || !isChosen {
		return err
	}
	config := filepath.Join(r.state, "config")
	settings := fmt.Appendf(nil, "servers.%q = %q\n", language, name)
	return errors.Join(os.Mkdir(config, 0o700), os.WriteFile(filepath.Join(config, "settings.toml"), settings, 0o600))
}

func (r *ripple) index(ctx context.Context) (time.Duration, error) {
	if err := r.reset(); err != nil {
		return 0, err
	}
	took, err := r.clock(ctx, "index")
	if err != nil {
		return 0, err
	}
	// An index that is quick because it left something out must not pass unnoticed.
	text, _, err := r.run(ctx, "impact", r.subject.symbols[0].id(), "--format", "json")
	if err != nil {
		return 0, err
	}
	_, err = r.read(text)
	return took, err
}

func (r *ripple) time(ctx context.Context, row row) (samples, error) {
	switch row {
	case commandRow:
		return warm(r.subject.symbols, commandRounds, func(f function) (time.Duration, error) {
			return r.clock(ctx, "impact", f.id())
		})
	case lensRow:
		return r.timeLenses(ctx)
	case restartRow:
		return r.timeEdits(r.subject.editsOf(row), func(id string) (string, time.Duration, error) {
			return r.run(ctx, "impact", id, "--format", "json", "--limit", "1000000")
		})
	case commandCheckRow:
		return r.timeChecks(ctx, row, func() (string, time.Duration, error) { return r.run(ctx, "check") })
	}
	return r.serve(ctx, []string{"mcp", "--timeout", "1h"}, func(c *client) (samples, error) {
		switch row {
		case impactRow:
			return warm(r.subject.symbols, impactRounds, func(f function) (time.Duration, error) {
				return c.clock("find_impact", arguments{"symbol": f.id()})
			})
		case contextRow:
			return warm(r.subject.symbols, contextRounds, func(f function) (time.Duration, error) {
				return c.clock("compile_context", arguments{"changed_symbols": []string{f.id()}})
			})
		case taskRow:
			return warm(r.subject.symbols, contextRounds, func(f function) (time.Duration, error) {
				return c.clock("compile_context", arguments{"task_description": f.question()})
			})
		case checkRow:
			return r.timeChecks(ctx, row, func() (string, time.Duration, error) { return c.call("check_change", arguments{}) })
		default:
			return r.timeEdits(r.subject.editsOf(row), func(id string) (string, time.Duration, error) {
				return c.call("find_impact", arguments{"symbol": id, "format": "json", "limit": 1 << 20})
			})
		}
	})
}

// An asker returns a symbol's whole impact as JSON.
type asker func(id string) (string, time.Duration, error)

func (r *ripple) timeEdits(edits []edit, impact asker) (samples, error) {
	return each(edits, func(e edit) (time.Duration, error) { return r.timeEdit(impact, e) })
}

// timeEdit times the first answer after an edit, which must hold the new use,
// as the answer before must not.
func (r *ripple) timeEdit(impact asker, e edit) (time.Duration, error) {
	ask := func(when string, want bool) (time.Duration, error) {
		text, took, err := impact(e.used.id())
		if err != nil {
			return 0, err
		}
		users, err := r.read(text)
		if err == nil && users[e.user.id()] != want {
			err = fmt.Errorf("wrong answer %s the edit: that %s uses %s should be %v; %s", when, e.user.id(), e.used.id(), want, r.gaps)
		}
		return took, err
	}
	if _, err := ask("before", false); err != nil {
		return 0, err
	}
	if err := r.apply(e); err != nil {
		return 0, err
	}
	return ask("after", true)
}

// timeChecks times the verdict on each edit alone, which must find that it has broken nothing.
func (r *ripple) timeChecks(ctx context.Context, row row, check func() (string, time.Duration, error)) (samples, error) {
	return each(r.subject.editsOf(row), func(e edit) (time.Duration, error) {
		if err := r.undoEdits(ctx); err != nil {
			return 0, err
		}
		if _, _, err := check(); err != nil {
			return 0, err
		}
		if err := r.apply(e); err != nil {
			return 0, err
		}
		text, took, err := check()
		if err == nil &&
			(!strings.Contains(text, "Nothing is broken") || !strings.Contains(text, "changes to 1 file")) {
			err = fmt.Errorf("wrong verdict on the edit of %s: %s", e.user.id(), text)
		}
		return took, err
	})
}

// read returns the direct users in an impact answer, and notes any gaps in it.
func (r *ripple) read(text string) (map[string]bool, error) {
	var answer struct {
		Impacted []struct{ ID, Role, Through string }
		Coverage struct {
			Complete bool
			Gaps     json.RawMessage
		}
	}
	if err := json.Unmarshal([]byte(text), &answer); err != nil {
		return nil, fmt.Errorf("reading an impact answer: %w", err)
	}
	if !answer.Coverage.Complete {
		r.gaps = "gaps in coverage: " + strings.Join(strings.Fields(string(answer.Coverage.Gaps)), " ")
	}
	users := map[string]bool{}
	for _, symbol := range answer.Impacted {
		users[symbol.ID] = symbol.Through == "" && (symbol.Role == "caller" || symbol.Role == "reference")
	}
	return users, nil
}
