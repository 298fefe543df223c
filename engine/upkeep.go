package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"ripple/engine/internal/analyze/checker/mirror"
	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/base/cache"
	"ripple/engine/internal/base/home"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/project/settings"
	"ripple/index"
)

// Index brings a project's index up to date, and sums it up. Every other question
// does the first for itself.
func (e *Engine) Index(ctx context.Context, request Request) (Answer, error) {
	began := time.Now()
	return e.ask(ctx, request, nil, func(q *query) (Answer, error) {
		if !q.view.Indexing {
			if err := q.IndexText(ctx, q.view); err != nil {
				return Answer{}, storeError(err)
			}
			if err := q.Flush(); err != nil {
				return Answer{}, storeError(err)
			}
		}
		cov := coverage.Of(q.view)
		text := fmt.Sprintf("Indexed %s in %.1f s: %s, %s.\n%s", prose.Printable(q.Workspace.Root()),
			time.Since(began).Seconds(), describeGraph(q.view.Graph), prose.Count(len(cov.Gaps), "gap"), cov)
		return Answer{Text: text, Complete: cov.Complete}, nil
	})
}

func storeError(err error) error {
	return fmt.Errorf("cannot store the index: %w; free some space, or set RIPPLE_HOME to another folder", err)
}

func describeGraph(g *index.Graph) string {
	var files, symbols, edges int
	for id := range index.ID(g.Len()) {
		switch g.Kind(id) {
		case index.KindOutside:
		case index.KindFile:
			files++
		default:
			symbols++
		}
		for _, edge := range g.Uses(id) {
			if g.Kind(edge.Other) != index.KindOutside {
				edges++
			}
		}
	}
	return prose.Count(files, "file") + ", " + prose.Count(symbols, "symbol") + ", " + prose.Count(edges, "edge")
}

// Status describes a project's stored index and the cache around it. It analyses nothing.
func (e *Engine) Status(ctx context.Context, request Request) (Answer, error) {
	var b strings.Builder
	if ix, release, err := e.open(request); err == nil {
		defer release()
		g, fresh, err := ix.Stored(ctx)
		if err != nil {
			return Answer{}, err
		}
		trusted, err := settings.Trusted(ix.Workspace.Root())
		if err != nil {
			return Answer{}, err
		}
		fmt.Fprintf(&b, "Project: %s (%s)\n", prose.Printable(ix.Workspace.Root()), trustWord(trusted))
		switch {
		case g == nil:
			b.WriteString("Index: none yet; the first question builds it\n")
		case fresh:
			fmt.Fprintf(&b, "Index: up to date; %s\n", describeGraph(g))
		default:
			fmt.Fprintf(&b, "Index: behind the files; the next question updates it; %s\n", describeGraph(g))
		}
	} else if request.Repo != "" {
		return Answer{}, err
	}
	err := describeCache(&b)
	return masked(Answer{Text: b.String(), Complete: true}), err
}

func describeCache(b *strings.Builder) error {
	dir, err := home.Cache()
	if err != nil {
		return err
	}
	parts, err := cache.Parts()
	var total, shared int64
	var lines strings.Builder
	for _, part := range parts {
		total += part.Size
		if part.Root == "" {
			shared += part.Size
		} else {
			used := part.Used.Format(time.DateOnly)
			fmt.Fprintf(&lines, "  %10s  %s  %s\n", prose.Size(part.Size), used, prose.Printable(part.Root))
		}
	}
	fmt.Fprintf(b, "Cache: %s of at most %s, in %s\n%s", prose.Size(total), prose.Size(cache.MaxSize), dir, &lines)
	if shared > 0 {
		fmt.Fprintf(b, "  %10s  shared between projects\n", prose.Size(shared))
	}
	return err
}

// Clean removes every project's index. It leaves installed servers, settings and
// all that is in the state folder.
func (e *Engine) Clean(context.Context) (Answer, error) {
	freed, err := cache.Clean()
	if err = errors.Join(err, mirror.Sweep()); err != nil {
		return Answer{}, fmt.Errorf("cannot remove the cache: %w", err)
	}
	return Answer{
		Text:     fmt.Sprintf("Removed %s of indexes. The next question builds its project's again.\n", prose.Size(freed)),
		Complete: true,
	}, nil
}

// Trust lets a project's own programs and settings run when it is analysed, or
// takes that back.
func (e *Engine) Trust(_ context.Context, request Request, trusted bool) (Answer, error) {
	root, err := e.fence.Root(request.Repo)
	if err != nil {
		return Answer{}, err
	}
	if err := settings.SetTrusted(root, trusted); err != nil {
		return Answer{}, err
	}
	effect := "Nothing from inside it is run."
	if trusted {
		effect = "Its own language servers, toolchains and git filters may now be run. Undo this with `ripple trust --revoke`."
	}
	text := fmt.Sprintf("%s is %s. %s\n", prose.Printable(root), trustWord(trusted), effect)
	return masked(Answer{Text: text, Complete: true}), nil
}

func trustWord(trusted bool) string {
	if trusted {
		return "trusted"
	}
	return "not trusted"
}
