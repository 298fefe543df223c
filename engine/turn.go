package engine

// This file judges what an agent has edited in one turn of a conversation, for its host's hooks.

import (
	"context"
	"errors"

	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/report"
	"ripple/engine/internal/query/turn"
	"ripple/engine/internal/query/verdict"
)

// TurnOptions name a conversation with an agent.
type TurnOptions struct {
	Request
	Conversation string // the host's ID for it
}

// BeginTurn notes how the files stand, so that [Engine.EndTurn] judges only later edits. It needs no index.
func (e *Engine) BeginTurn(ctx context.Context, options TurnOptions) error {
	return e.withTurn(options, func(record *turn.Record) error { return record.Begin(ctx) })
}

// EndTurn answers with the places that the turn's edits have broken, less those that it has named before in
// this conversation. With none, the text is empty.
func (e *Engine) EndTurn(ctx context.Context, options TurnOptions) (answer Answer, err error) {
	err = e.withTurn(options, func(record *turn.Record) error {
		edits, err := record.Edits(ctx)
		record.IsJudged = true
		if err != nil || len(edits) == 0 {
			return err
		}
		var untold []verdict.Finding
		answer, err = e.ask(ctx, options.Request, nil, func(q *query) (Answer, error) {
			set, err := change.Compare(ctx, q.Indexer, q.view, edits, q.wait)
			if err != nil {
				return Answer{}, err
			}
			if q.view.Indexing || set.Indexing {
				return Answer{}, errors.New("the index is not ready")
			}
			judged, err := verdict.Of(ctx, q.view, set, q.Errors)
			if err != nil {
				return Answer{}, err
			}
			untold = record.Untold(judged.Broken)
			return Answer{Text: report.Reminder(untold), Broken: len(untold) > 0}, nil
		})
		record.Tell(untold)
		return err
	})
	return answer, err
}

// withTurn runs a step on a conversation's record, and keeps that unless the step fails.
func (e *Engine) withTurn(options TurnOptions, step func(*turn.Record) error) error {
	ix, release, err := e.open(options.Request)
	if err != nil {
		return err
	}
	defer release()
	record, err := turn.Open(ix.Workspace, options.Conversation)
	if record == nil {
		return err
	}
	if err := step(record); err != nil {
		return err
	}
	return record.Save()
}
