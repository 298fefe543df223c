package engine

import (
	"context"

	"ripple/engine/internal/prose"
	"ripple/engine/internal/report"
)

// Impact answers "what breaks if I change this?": the callers, the other users, the
// implementations and callees, and the users of those, ranked.
func (e *Engine) Impact(ctx context.Context, options ImpactOptions) (Answer, error) {
	if options.Limit < 0 {
		return Answer{}, usage("the limit cannot be negative, and is %d: give 0 for the top ten, or a larger number", options.Limit)
	}
	write, err := impactWriter(options)
	if err != nil {
		return Answer{}, err
	}
	names, err := checkChange(options.Symbols, options.Ref)
	if err != nil {
		return Answer{}, err
	}
	return e.ask(ctx, options.Request, names, func(q *query) (Answer, error) {
		set, err := q.change(ctx, options.Symbols, options.Ref)
		if err != nil {
			return Answer{}, err
		}
		r, err := report.New(q.view, set, report.Options{Limit: options.Limit, Sites: options.Sites, Tests: options.Tests})
		if err != nil {
			return Answer{}, err
		}
		text, err := write(r)
		return Answer{Text: text, Complete: r.Coverage.Complete}, err
	})
}

func impactWriter(options ImpactOptions) (func(*report.Impact) (string, error), error) {
	write := (*report.Impact).Text
	switch options.Format {
	case FormatJSON:
		return func(r *report.Impact) (string, error) { return prose.JSON(r) }, nil
	case FormatMarkdown:
		write = (*report.Impact).Markdown
	case FormatMermaid:
		write = (*report.Impact).Mermaid
	case FormatText, "":
		if options.Tree {
			write = func(r *report.Impact) string { return r.Tree(options.Color) }
		}
	default:
		return nil, usage("unknown format %q: use text, json, markdown or mermaid", options.Format)
	}
	return func(r *report.Impact) (string, error) { return write(r), nil }, nil
}
