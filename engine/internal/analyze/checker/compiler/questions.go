package compiler

// This file puts a checker's questions to the compiler, and turns its answers into places.

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/lang/servers"
	"ripple/engine/internal/lang/syntax"
	"ripple/lsp/client"
)

// Ask implements [checker.Checker], with one request for each kind of question.
func (s *Session) Ask(ctx context.Context, file checker.File, questions []checker.Question) ([]checker.Reply, error) {
	text, err := s.texts.Script(file.Path)
	if err != nil {
		return nil, err
	}
	byKind := map[checker.Kind][]int{}
	for i, q := range questions {
		byKind[q.Kind] = append(byKind[q.Kind], i)
	}
	replies := make([]checker.Reply, len(questions))
	for kind, asked := range byKind {
		positions := make([]lsp.Position, len(asked))
		for n, i := range asked {
			positions[n] = syntax.Position(text, questions[i].Offset)
		}
		some, err := s.askAll(ctx, kind, s.Shown(file.Path), positions)
		if err != nil {
			return nil, err
		}
		for n, i := range asked {
			replies[i] = some[n]
		}
	}
	return replies, nil
}

// askAll replies to questions of one kind. If the compiler refuses them, each reply says so.
func (s *Session) askAll(
	ctx context.Context, kind checker.Kind, file string, positions []lsp.Position,
) ([]checker.Reply, error) {
	var found [][]servers.Location
	err := errors.ErrUnsupported
	switch kind {
	case checker.Definition:
		found, err = s.compiler.Definitions(ctx, file, positions)
	case checker.Type:
		found, err = s.compiler.Types(ctx, file, positions)
	}
	if _, refused := errors.AsType[*client.RefusalError](err); refused || errors.Is(err, errors.ErrUnsupported) {
		return slices.Repeat([]checker.Reply{{Refused: true}}, len(positions)), nil
	}
	if err != nil {
		return nil, err
	}
	if len(found) != len(positions) {
		return nil, fmt.Errorf("gave %d answers to %d questions", len(found), len(positions))
	}
	replies := make([]checker.Reply, len(positions))
	for i, locations := range found {
		for _, location := range locations {
			place, err := s.placeOf(location)
			if err != nil {
				return nil, err
			}
			replies[i].Places = append(replies[i].Places, place)
		}
	}
	return replies, nil
}

func (s *Session) placeOf(location servers.Location) (checker.Place, error) {
	known, ok := s.paths.Load(location.File)
	if !ok {
		known = s.SourceAt(location.File, s.texts)
		s.paths.Store(location.File, known)
	}
	path := known.(string)
	if path == "" {
		return checker.Place{Elsewhere: location.File + " " + location.Range.String(), IsFinal: location.IsFinal}, nil
	}
	text, err := s.texts.Script(path)
	if err != nil {
		return checker.Place{}, err
	}
	return checker.Place{Path: path, Span: checker.SpanOf(text, location.Range)}, nil
}

// Errors implements [checker.Checker].
func (s *Session) Errors(ctx context.Context, path string) ([]checker.Error, error) {
	text, err := s.texts.Script(path)
	if err != nil {
		return nil, err
	}
	diagnostics, err := s.compiler.Errors(ctx, s.Shown(path))
	if err != nil {
		return nil, err
	}
	var found []checker.Error
	for _, d := range diagnostics {
		found = append(found, checker.Error{Span: checker.SpanOf(text, d.Range), Code: d.Code, Message: d.Message})
	}
	slices.SortStableFunc(found, func(a, b checker.Error) int { return a.Start - b.Start })
	return found, nil
}
