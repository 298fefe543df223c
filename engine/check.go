package engine

import (
	"cmp"
	"context"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/report"
	"ripple/engine/internal/query/verdict"
)

// CheckOptions ask what a change has broken.
type CheckOptions struct {
	Request
	Ref    string // the changes from this git ref to the working tree; empty means HEAD
	Limit  int    // how many places of each kind to show; zero means 10
	Format Format // text, json or github
}

// Check answers "is this change done?": the places that it has broken, those that it may have, and the quickest tests.
func (e *Engine) Check(ctx context.Context, options CheckOptions) (Answer, error) {
	_, errRef := e.checkChange(nil, options.Ref)
	if err := cmp.Or(checkFormat(options.Format, FormatGitHub), checkBounds(options.Limit, 0), errRef); err != nil {
		return Answer{}, err
	}
	return e.askOfSource(ctx, options.Request, nil, func(q *query) (Answer, error) {
		set, err := q.change(ctx, nil, options.Ref)
		if err != nil {
			return Answer{}, err
		}
		judged, err := verdict.Of(ctx, q.view, set, q.Errors)
		if err != nil {
			return Answer{}, err
		}
		shown := report.Options{Verdict: judged, Limit: options.Limit, Workspace: q.Workspace}
		check, err := report.NewCheck(q.view, set, shown)
		if err != nil {
			return Answer{}, err
		}
		answer := Answer{Complete: check.Coverage.Complete, Broken: check.BrokenTotal > 0}
		switch options.Format {
		case FormatJSON:
			answer.Text, err = prose.JSON(check)
		case FormatGitHub:
			answer.Text = check.Annotations()
		default:
			answer.Text = check.Text()
		}
		return answer, err
	})
}
