package engine

import (
	"cmp"
	"context"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/report"
	"ripple/engine/internal/query/verdict"
)

// ImpactOptions ask what a change can break. With neither symbols nor a ref,
// the change is the difference between HEAD and the working tree.
type ImpactOptions struct {
	Request
	Symbols []string // symbol IDs, or any shorter form that names one
	Ref     string   // the changes from this git ref to the working tree
	Limit   int      // how many to show; zero means 10, or on a page 10,000
	Depth   int      // look no further than this many steps, which is quicker; zero means any number
	Format  Format   // text, json, markdown, mermaid, html or commands
	Sites   bool     // list every direct use, with its line of code
	Offset  int      // skip this many of those, to go on where an answer was cut
	Tests   bool     // list the tests to run, with their commands; a page always does
	Tree    bool     // draw the text form as a tree, for a terminal
	Color   bool     // colour that tree
}

// Impact answers "what breaks if I change this?": the callers, the other users, the
// implementations and callees, and the users of those, ranked.
func (e *Engine) Impact(ctx context.Context, options ImpactOptions) (Answer, error) {
	if options.Limit < 0 {
		return Answer{}, usage("the limit cannot be negative, and is %d: give 0 for the top ten, or a larger number", options.Limit)
	}
	if options.Offset < 0 || options.Offset > 0 && !options.Sites {
		return Answer{}, usage("an offset skips that many sites: give a number from 0, and ask for the sites")
	}
	format := checkFormat(options.Format, FormatMarkdown, FormatMermaid, FormatHTML, FormatCommands)
	if err := cmp.Or(format, checkBounds(0, options.Depth)); err != nil {
		return Answer{}, err
	}
	isWholePage := options.Format == FormatHTML && options.Limit == 0
	if options.Format == FormatHTML {
		options.Limit = cmp.Or(options.Limit, pageLimit)
		options.Tests = true
	}
	names, err := e.checkChange(options.Symbols, options.Ref)
	if err != nil {
		return Answer{}, err
	}
	return e.askOfSource(ctx, options.Request, names, func(q *query) (Answer, error) {
		q.takesWords = true
		set, err := q.change(ctx, options.Symbols, options.Ref)
		if err != nil {
			return Answer{}, err
		}
		var judged *verdict.Verdict
		if len(set.Files) > 0 {
			if judged, err = verdict.Of(ctx, q.view, set, q.Errors); err != nil {
				return Answer{}, err
			}
		}
		r, err := report.New(q.view, set, report.Options{
			Verdict: judged, Workspace: q.Workspace,
			Limit: options.Limit, Depth: options.Depth, Sites: options.Sites, OnlyLikely: isWholePage,
			Tests: options.Tests || options.Format == FormatCommands, Script: options.Format == FormatCommands,
		})
		if err != nil {
			return Answer{}, err
		}
		text, err := options.underCeiling(max(options.Limit, 1), r.CountSites(), func(n int) (string, error) {
			return q.writeImpact(r.WithSites(options.Offset, n), set, options)
		})
		return Answer{Text: text, Complete: r.Coverage.Complete}, err
	})
}

// pageLimit is how many symbols a page holds unless it is told otherwise.
const pageLimit = 10_000

func (q *query) writeImpact(r *report.Impact, set *change.Set, options ImpactOptions) (string, error) {
	switch {
	case options.Format == FormatJSON:
		return prose.JSON(r)
	case options.Format == FormatHTML:
		return r.HTML(q.view, set)
	case options.Format == FormatMarkdown:
		return r.Markdown(), nil
	case options.Format == FormatMermaid:
		return r.Mermaid(), nil
	case options.Format == FormatCommands:
		return r.Script(), nil
	case options.Tree:
		return r.Tree(options.Color), nil
	}
	return r.Text(), nil
}
