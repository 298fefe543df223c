package serverfacts

import (
	"context"
	"errors"
	"slices"
	"sync"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/base/parallel"
	"ripple/engine/internal/lang/analysis"
	"ripple/index"
)

// Errors implements [analysis.Analyzer].
func (a *analyzer) Errors(ctx context.Context, job *analysis.Job, paths []string) (map[string][]analysis.Error, error) {
	a.refreshSetting(job)
	s := a.setting
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !s.isServed(path) })
	texts := checker.NewTexts(s.Language, job.Tree, job.Paths)
	found := map[string][]analysis.Error{}
	var mu sync.Mutex
	for batch := range slices.Chunk(paths, a.connection.batch) {
		err := a.connection.withServer(ctx, s, texts, func(session checker.Session) error {
			if err := session.Prepare(batch); err != nil {
				return err
			}
			return parallel.Each(ctx, len(batch), filesInFlight, func(ctx context.Context, i int) error {
				own, err := session.Errors(ctx, batch[i])
				if errors.Is(err, errors.ErrUnsupported) {
					return nil
				}
				var list []analysis.Error
				for _, e := range own {
					list = append(list, analysis.Error{Span: index.Span(e.Span), Code: e.Code, Message: e.Message})
				}
				mu.Lock()
				defer mu.Unlock()
				found[batch[i]] = list
				return err
			})
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}
