package langserver

// This file puts a checker's questions into the protocol's words, and its answers back.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/base/parallel"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/servers"
	"ripple/engine/internal/lang/syntax"
	"ripple/lsp/client"
	"ripple/lsp/protocol"
)

const (
	definition = "textDocument/definition"

	questionsInFlight = 32 // for each file
)

// Ask implements [checker.Checker]. The protocol takes one question a request.
func (s *Session) Ask(ctx context.Context, file checker.File, questions []checker.Question) ([]checker.Reply, error) {
	text, err := s.texts.Script(file.Path)
	if err != nil {
		return nil, err
	}
	if err := s.Open(file.Path); err != nil {
		return nil, err
	}
	replies := make([]checker.Reply, len(questions))
	uri := s.uri(file.Path)
	askRange := func(first, end int) error {
		return parallel.Each(ctx, end-first, questionsInFlight, func(ctx context.Context, i int) error {
			q, reply := questions[first+i], &replies[first+i]
			at := positionIn(uri, text, q.Offset)
			if q.Kind == checker.StandIn {
				at.Position = file.Syntax.StandIns[q.Name]
			}
			err := s.ask(ctx, q, at, reply)
			reply.Refused = isRefusal(err)
			if reply.Refused {
				return nil
			}
			return err
		})
	}
	if views := s.Servers.Quirks.Views; views != nil && file.Syntax != nil {
		return replies, s.askInViews(file.Path, views(file.Syntax), questions, askRange)
	}
	return replies, askRange(0, len(questions))
}

// askInViews asks each of some questions, which are in source order, in the view that holds it.
func (s *Session) askInViews(
	path string, views []servers.View, questions []checker.Question, ask func(first, end int) error,
) error {
	end := 0
	for _, view := range views {
		first := end
		for end < len(questions) && questions[end].Offset < view.End {
			end++
		}
		if first == end {
			continue
		}
		if err := s.showing(path, view.Text, func() error {
			if err := ask(first, first+1); err != nil { // alone, or else each would build the tree
				return err
			}
			return ask(first+1, end)
		}); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) ask(ctx context.Context, q checker.Question, at servers.Position, reply *checker.Reply) (err error) {
	switch q.Kind {
	case checker.Definition, checker.StandIn:
		reply.Places, err = s.definitionAt(ctx, at)
	case checker.Type:
		reply.Places, err = s.placesAt(ctx, "textDocument/typeDefinition", at)
	case checker.Implemented:
		reply.Places, err = s.placesAt(ctx, "textDocument/implementation", at)
	case checker.Overridden:
		reply.Places, err = s.placesAt(ctx, s.Servers.Answers.Overridden, at)
	case checker.Included: // which a quirk's Locate does not find
		reply.Places, err = s.placesAt(ctx, definition, at)
	case checker.Linkage:
		if linkage := s.Servers.Quirks.Linkage; linkage != nil {
			reply.Key, reply.Role, err = linkage(ctx, s.client.Call, at, q.Symbol)
		}
	case checker.HoldsClass:
		if holdsClass := s.Servers.Quirks.HoldsClass; holdsClass != nil {
			var hover struct{ Contents protocol.Markup }
			err = s.Call(ctx, "textDocument/hover", at, &hover)
			reply.IsClass = holdsClass(string(hover.Contents))
		}
	}
	return err
}

func (s *Session) definitionAt(ctx context.Context, at servers.Position) ([]checker.Place, error) {
	locate := s.Servers.Quirks.Locate
	if locate == nil {
		return s.placesAt(ctx, definition, at)
	}
	locations, err := locate(ctx, s.client.Call, at)
	if err := s.unlessHarmless(err); err != nil {
		return nil, err
	}
	return s.Places(locations)
}

func (s *Session) placesAt(ctx context.Context, method string, at servers.Position) ([]checker.Place, error) {
	answer := placesAnswer{session: s}
	if err := s.Call(ctx, method, at, &answer); err != nil {
		return nil, err
	}
	return answer.places, answer.unread
}

// A placesAnswer decodes locations. Most answers repeat an earlier one, and share its result.
type placesAnswer struct {
	session *Session
	places  []checker.Place
	unread  error // of a file that a location is in
}

func (a *placesAnswer) UnmarshalJSON(data []byte) error {
	if known, ok := a.session.places.Load(string(data)); ok {
		a.places = known.([]checker.Place)
		return nil
	}
	var locations protocol.Locations
	if err := locations.UnmarshalJSON(data); err != nil {
		return err
	}
	a.places, a.unread = a.session.Places(locations)
	if a.unread == nil {
		a.session.places.Store(string(data), slices.Clip(a.places))
	}
	return nil
}

// Places returns where some locations are in the tree.
func (s *Session) Places(locations protocol.Locations) (places []checker.Place, err error) {
	for _, location := range locations {
		path := s.path(location.URI)
		if path == "" {
			places = append(places, checker.Place{Elsewhere: fmt.Sprint(location.URI, " ", location.Range)})
			continue
		}
		text, err := s.texts.Script(path)
		if err != nil {
			return nil, err
		}
		places = append(places, checker.Place{Path: path, Span: checker.SpanOf(text, location.Range)})
	}
	return places, nil
}

// Errors implements [checker.Checker], for the servers that let a client pull their diagnostics.
func (s *Session) Errors(ctx context.Context, path string) (found []checker.Error, err error) {
	text, err := s.texts.Script(path)
	if err != nil {
		return nil, err
	}
	if err := s.Open(path); err != nil {
		return nil, err
	}
	var report struct {
		Items []struct {
			Range    lsp.Range
			Severity lsp.DiagnosticSeverity
			Code     any // a number or a string
			Message  string
		}
	}
	params := map[string]any{"textDocument": lsp.TextDocumentIdentifier{URI: s.uri(path)}}
	if err := s.client.Call(ctx, "textDocument/diagnostic", params, &report); isRefusal(err) {
		return nil, fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
	} else if err != nil {
		return nil, err
	}
	for _, item := range report.Items {
		if item.Severity > lsp.Error {
			continue
		}
		e := checker.Error{Span: checker.SpanOf(text, item.Range), Message: item.Message}
		if item.Code != nil {
			e.Code = fmt.Sprint(item.Code)
		}
		found = append(found, e)
	}
	slices.SortStableFunc(found, func(a, b checker.Error) int { return a.Start - b.Start })
	return found, nil
}

// Outline asks for a file's declarations, and reports whether the server gave them.
func (s *Session) Outline(ctx context.Context, path string) (outline []protocol.DocumentSymbol, ok bool, err error) {
	if err := s.Open(path); err != nil {
		return nil, false, err
	}
	err = s.Steadily(ctx, func() error {
		outline = nil
		params := lsp.DocumentSymbolParams{TextDocument: lsp.TextDocumentIdentifier{URI: s.uri(path)}}
		return s.Call(ctx, "textDocument/documentSymbol", params, &outline)
	})
	if isRefusal(err) {
		return nil, false, nil
	}
	return outline, err == nil, err
}

// Call sends a request. A refusal that only means "nothing here" is no error.
func (s *Session) Call(ctx context.Context, method string, params, result any) error {
	return s.unlessHarmless(s.client.Call(ctx, method, params, result))
}

func (s *Session) unlessHarmless(err error) error {
	refusal, ok := errors.AsType[*client.RefusalError](err)
	if ok && slices.ContainsFunc(s.Servers.Answers.Harmless, func(part string) bool {
		return strings.Contains(refusal.Message, part)
	}) {
		return nil
	}
	return err
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[*client.RefusalError](err)
	return ok
}

// Position returns the protocol's form of an offset in one of the tree's files.
func (s *Session) Position(path string, offset int) (servers.Position, error) {
	text, err := s.texts.Script(path)
	if err != nil {
		return servers.Position{}, err
	}
	return positionIn(s.uri(path), text, offset), nil
}

func positionIn(uri lsp.DocumentURI, text *source.Text, offset int) servers.Position {
	return servers.Position{
		TextDocument: lsp.TextDocumentIdentifier{URI: uri},
		Position:     syntax.Position(text, offset),
	}
}
