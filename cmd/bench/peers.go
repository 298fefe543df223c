package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// codegraph is run with its defaults, except that it contacts nobody, lists its
// impact tool, and serves MCP itself, not through a daemon that would outlive the run.
type codegraph struct {
	*workbench
	subject *subject
}

func newCodegraph(w *workbench, s *subject) codegraph {
	w.env = append(w.env, "HOME="+w.state, "DO_NOT_TRACK=1", "CODEGRAPH_NO_DOWNLOAD=1",
		"CODEGRAPH_NO_DAEMON=1", "CODEGRAPH_MCP_TOOLS=explore,impact")
	return codegraph{w, s}
}

func (g codegraph) index(ctx context.Context) (time.Duration, error) {
	if err := g.forget(); err != nil {
		return 0, err
	}
	if err := os.RemoveAll(filepath.Join(g.repo, ".codegraph")); err != nil {
		return 0, err
	}
	return g.clock(ctx, "init", "--yes")
}

func (g codegraph) time(ctx context.Context, r row) (samples, error) {
	ask := func(tool, argument string, rounds int) (samples, error) {
		return g.serve(ctx, []string{"serve", "--mcp"}, func(c *client) (samples, error) {
			return warm(g.subject.symbols, rounds, func(f function) (time.Duration, error) {
				if r == taskRow {
					return c.clock(tool, arguments{argument: f.question()})
				}
				return c.clock(tool, arguments{argument: f.name})
			})
		})
	}
	switch r {
	case commandRow:
		return warm(g.subject.symbols, commandRounds, func(f function) (time.Duration, error) {
			return g.clock(ctx, "impact", f.name)
		})
	case impactRow:
		return ask("codegraph_impact", "symbol", impactRounds)
	case contextRow, taskRow:
		return ask("codegraph_explore", "query", contextRounds)
	case lensRow:
		return nil, nil
	default:
		return each(g.subject.editsOf(r), func(e edit) (time.Duration, error) {
			if err := g.apply(e); err != nil {
				return 0, err
			}
			return g.clock(ctx, "sync")
		})
	}
}

// gopls is timed by its references command. It has no index to build, so its
// cold row is its first answer with empty caches.
type gopls struct {
	*workbench
	subject *subject
}

func newGopls(w *workbench, s *subject) gopls {
	// With a configuration folder of its own, gopls sees no consent to upload telemetry.
	w.env = append(w.env, "GOPLSCACHE="+filepath.Join(w.state, "gopls"), "XDG_CONFIG_HOME="+w.state)
	return gopls{w, s}
}

func (g gopls) references(ctx context.Context, f function) (time.Duration, error) {
	return g.clock(ctx, "references", fmt.Sprintf("%s:%d:%d", f.file, f.line, f.column))
}

func (g gopls) index(ctx context.Context) (time.Duration, error) {
	if err := g.forget(); err != nil {
		return 0, err
	}
	return g.references(ctx, g.subject.symbols[0])
}

func (g gopls) time(ctx context.Context, r row) (samples, error) {
	switch r {
	case commandRow:
		return warm(g.subject.symbols, 1, func(f function) (time.Duration, error) { return g.references(ctx, f) })
	case editRow:
		return each(g.subject.editsOf(r), func(e edit) (time.Duration, error) {
			if err := g.apply(e); err != nil {
				return 0, err
			}
			return g.references(ctx, e.used)
		})
	default:
		return nil, nil
	}
}
