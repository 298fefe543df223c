package schema

import (
	"context"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/syntax"
)

// analyzer implements [analysis.Analyzer]. A file's facts rest on its own text alone.
type analyzer struct{}

func (analyzer) Update(ctx context.Context, job *analysis.Job) error {
	var stale []string
	for _, path := range job.Paths {
		hash, _ := job.Tree.Hash(path)
		if old := job.Previous[path]; old == nil || old.Pending || old.Hash != hash {
			stale = append(stale, path)
		}
	}
	job.Stale(stale...)
	for _, path := range stale {
		if err := ctx.Err(); err != nil {
			return err
		}
		text, err := job.Tree.Read(path)
		if err != nil {
			continue // it stays pending
		}
		d := lang.Read(Language{}, syntax.Source{Path: path, Text: text}, nil)
		syntax.Describe(d.File, text, d.Code)
		syntax.NoteLoose(d.File, text)
		job.Emit(d.File)
	}
	return nil
}

func (analyzer) Errors(context.Context, *analysis.Job, []string) (map[string][]analysis.Error, error) {
	return nil, nil
}

func (analyzer) Environment([]byte) uint64 { return 0 }
func (analyzer) Close() error              { return nil }
