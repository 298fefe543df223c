package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/find"
	"ripple/engine/internal/query/flow"
	"ripple/engine/internal/query/rank"
	"ripple/engine/internal/query/routes"
	"ripple/engine/internal/query/unused"
	"ripple/index"
)

// PathOptions ask how one symbol comes to run another. A type or a file stands for its members.
type PathOptions struct {
	Request
	Start, End string // symbol IDs, or any shorter form that names one
	Limit      int    // how many chains to show; zero means 3
	Depth      int    // the most steps in a chain; zero means any number
	Format     Format // text, json or html
}

// Path answers "how does this come to call that?": the shortest few chains of calls.
func (e *Engine) Path(ctx context.Context, options PathOptions) (Answer, error) {
	names, err := e.checkChange([]string{options.Start, options.End}, "")
	err = cmp.Or(err, checkBounds(options.Limit, options.Depth), checkFormat(options.Format, FormatHTML))
	if err != nil {
		return Answer{}, err
	}
	if options.Limit > limit.Chains {
		return Answer{}, usage("%d chains are more than the %d that one request may ask for", options.Limit, limit.Chains)
	}
	return e.askOfSource(ctx, options.Request, names, func(q *query) (Answer, error) {
		start, errStart := q.symbol(options.Start)
		end, errEnd := q.symbol(options.End)
		if err := cmp.Or(errStart, errEnd); err != nil {
			return Answer{}, err
		}
		path, err := flow.NewPath(q.view, start, end, cmp.Or(options.Limit, 3), options.Depth)
		if err != nil {
			return Answer{}, err
		}
		if options.Format == FormatHTML {
			text, err := path.HTML(q.view)
			return Answer{Text: text, Complete: path.Coverage.Complete}, err
		}
		return inFormat(options.Format, path, path.Coverage)
	})
}

// CallsOptions ask what a symbol calls.
type CallsOptions struct {
	Request
	Symbol string
	Limit  int    // how many calls to show; zero means 80
	Depth  int    // how many levels; zero means 2
	Format Format // text, json or html
}

// Calls answers "what does this call?", as a tree in source order.
func (e *Engine) Calls(ctx context.Context, options CallsOptions) (Answer, error) {
	names, err := e.checkChange([]string{options.Symbol}, "")
	err = cmp.Or(err, checkBounds(options.Limit, options.Depth), checkFormat(options.Format, FormatHTML))
	if err != nil {
		return Answer{}, err
	}
	return e.askOfSource(ctx, options.Request, names, func(q *query) (Answer, error) {
		id, err := q.symbol(options.Symbol)
		if err != nil {
			return Answer{}, err
		}
		tree, err := flow.NewTree(q.view, id, cmp.Or(options.Limit, 80), cmp.Or(options.Depth, 2))
		if err != nil {
			return Answer{}, err
		}
		if options.Format == FormatHTML {
			text, err := tree.HTML(q.view)
			return Answer{Text: text, Complete: tree.Coverage.Complete}, err
		}
		return inFormat(options.Format, tree, tree.Coverage)
	})
}

// FindOptions ask where something is declared.
type FindOptions struct {
	Request
	Query  string // a name, a part of one, or some words
	Limit  int    // how many to show; zero means 20
	Format Format // text or json
}

// Find lists the declarations that fit a query, each with its place and signature.
func (e *Engine) Find(ctx context.Context, options FindOptions) (Answer, error) {
	words := strings.TrimSpace(options.Query)
	most := cmp.Or(options.Limit, 20)
	if words == "" || len(words) > limit.Name {
		return Answer{}, usage("a query must have 1 to %d bytes: give a name, a part of one, or some words", limit.Name)
	}
	if err := cmp.Or(checkBounds(options.Limit, 0), checkFormat(options.Format)); err != nil {
		return Answer{}, err
	}
	return e.askOfSource(ctx, options.Request, nil, func(q *query) (Answer, error) {
		found, err := find.New(q.view, words, most, func() (ids []index.ID) {
			search := func(text string, n int) []index.Match { return q.Search(q.view, text, n) }
			for _, c := range rank.Locate(q.view, rank.Query{Task: words, Search: search}).Candidates {
				if c.Signals[rank.WholeText] > 0 {
					ids = append(ids, c.ID)
				}
			}
			return ids
		})
		if err != nil {
			return Answer{}, err
		}
		return inFormat(options.Format, found, found.Coverage)
	})
}

// UnusedOptions ask what code no entry point reaches.
type UnusedOptions struct {
	Request
	Limit  int    // how many clusters of each kind to show; zero means 15
	Format Format // text or json
}

// Unused lists the code that nothing reaches, and apart from it what only tests reach and what is public.
func (e *Engine) Unused(ctx context.Context, options UnusedOptions) (Answer, error) {
	if err := cmp.Or(checkBounds(options.Limit, 0), checkFormat(options.Format)); err != nil {
		return Answer{}, err
	}
	return e.askOfSource(ctx, options.Request, nil, func(q *query) (Answer, error) {
		found, err := unused.Find(q.view, cmp.Or(options.Limit, 15))
		if err != nil {
			return Answer{}, err
		}
		return inFormat(options.Format, found, found.Coverage)
	})
}

// RoutesOptions ask which endpoints a project provides.
type RoutesOptions struct {
	Request
	Query  string // a part of the method and path; empty for all
	Limit  int    // how many to show; zero means 200
	Format Format // text or json
}

// Routes lists the endpoints, each with its handler and the numbers of its clients and tests.
func (e *Engine) Routes(ctx context.Context, options RoutesOptions) (Answer, error) {
	if err := cmp.Or(checkBounds(options.Limit, 0), checkFormat(options.Format)); err != nil {
		return Answer{}, err
	}
	return e.askOfSource(ctx, options.Request, nil, func(q *query) (Answer, error) {
		list := routes.NewList(q.view, strings.TrimSpace(options.Query), cmp.Or(options.Limit, 200))
		return inFormat(options.Format, list, list.Coverage)
	})
}

func checkBounds(limit, depth int) error {
	switch {
	case limit < 0:
		return usage("the limit cannot be negative, and is %d: give 0 for the default, or a larger number", limit)
	case depth < 0:
		return usage("the depth cannot be negative, and is %d: give 0 for the default, or a number of steps", depth)
	}
	return nil
}

// checkFormat accepts text, JSON and some others.
func checkFormat(format Format, others ...Format) error {
	known := []string{string(FormatText), string(FormatJSON)}
	for _, other := range others {
		known = append(known, string(other))
	}
	if last := len(known) - 1; format != "" && !slices.Contains(known, string(format)) {
		return usage("unknown format %q: use %s or %s", format, strings.Join(known[:last], ", "), known[last])
	}
	return nil
}

// inFormat writes a result as text or as JSON.
func inFormat(format Format, result interface{ Text() string }, cov coverage.Coverage) (Answer, error) {
	if format == FormatJSON {
		text, err := prose.JSON(result)
		return Answer{Text: text, Complete: cov.Complete}, err
	}
	return Answer{Text: result.Text(), Complete: cov.Complete}, nil
}
