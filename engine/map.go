package engine

import (
	"cmp"
	"context"
	"fmt"
	"sort"

	"ripple/engine/internal/answer/tokens"
	"ripple/engine/internal/query/overview"
	"ripple/engine/internal/view/survey"
)

// MapOptions ask how a project is built.
type MapOptions struct {
	Request
	Folder    string // empty for the whole project
	MaxTokens int    // the size of the whole reply in o200k_base; zero means 1500
	Format    Format // text, json or mermaid
}

// Map answers "how is this built?": the parts and which use which, the ways in, the symbols that
// most code rests on, what is generated, and how to run the tests. It is as detailed as its budget allows.
func (e *Engine) Map(ctx context.Context, options MapOptions) (Answer, error) {
	const leastTokens = 300
	budget := cmp.Or(options.MaxTokens, 1500)
	if budget < leastTokens {
		return Answer{}, usage("a budget of %d tokens is too small for a map: allow at least %d", budget, leastTokens)
	}
	if err := checkFormat(options.Format, FormatMermaid); err != nil {
		return Answer{}, err
	}
	tokens.Preload()
	return e.askOfSource(ctx, options.Request, nil, func(q *query) (Answer, error) {
		files := &survey.Project{Workspace: q.Workspace, Snapshot: q.view.Snapshot, From: q.from}
		folder, err := files.Folder(options.Folder)
		if err != nil {
			return Answer{}, err
		}
		if q.view.Project().Has(folder) {
			return Answer{}, fmt.Errorf("%s is a file: name a folder, or ask `ripple digest`", folder)
		}
		return fitMap(overview.Take(q.view, folder), options.Format, budget)
	})
}

// fitMap returns the most detailed map that it finds within a budget.
func fitMap(s *overview.Survey, format Format, budget int) (fullest Answer, err error) {
	fits := func(detail int) bool {
		var a Answer
		a, err = writeMap(s.Draw(detail), format)
		if err != nil || tokens.Count(masked(a).Text) > budget {
			return false
		}
		fullest = a
		return true
	}
	most := min(budget/10, overview.MaxDetail)
	sort.Search(most, func(detail int) bool { return !fits(detail) })
	if err == nil && fullest.Text == "" {
		err = fmt.Errorf("not even the briefest map fits in %d tokens: allow more", budget)
	}
	return fullest, err
}

func writeMap(m *overview.Map, format Format) (Answer, error) {
	if format == FormatMermaid {
		return Answer{Text: m.Mermaid(), Complete: m.Coverage.Complete}, nil
	}
	return inFormat(format, m, m.Coverage)
}
