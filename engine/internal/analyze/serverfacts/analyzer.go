// Package serverfacts is the analyzer for every language that has none of its own. It keeps
// a project's facts equal to its files: it outlines those that changed, has package stale say
// which others that touches, and has package resolve turn their mentions into uses.
//
// Each use is resolved where it stands. That costs time in proportion to the code, lets an
// edit cost one file, and loads the right project of a monorepo, none of which holds for
// asking each symbol's references.
package serverfacts

import (
	"context"
	"time"

	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/index"
)

// Options configure an analyzer.
type Options struct {
	Language lang.Language
	Guests   []lang.Language // see [lang.Info.Host]
	Root     string          // of the project: absolute, with symlinks resolved
	Trusted  bool
	Server   string // the user's choice by name, or empty for the best one present
}

// New returns an analyzer for a language. It starts nothing.
func New(options Options) analysis.Analyzer { return newAnalyzer(options) }

func newAnalyzer(options Options) *analyzer {
	a := &analyzer{
		choices: choices{
			Household: lang.Household{Language: options.Language, Guests: options.Guests},
			servers:   options.Language.Servers(),
			project:   program.Project{Root: options.Root, Trusted: options.Trusted},
			preferred: options.Server,
		},
		connection: connection{patience: 90 * time.Second, batch: batchSize},
	}
	if a.hasScopeRules() {
		a.syntaxFirst = a.servers.Answers.SyntaxFirst
	}
	return a
}

type analyzer struct {
	choices

	// Kept from one update for the next.
	connection connection
	setting    *setting
	located    location
	memos      map[*index.File]*outline.Memo
	documents  documents
}

// Update implements [analysis.Analyzer].
func (a *analyzer) Update(ctx context.Context, job *analysis.Job) error {
	a.refreshSetting(job)
	return withDraft(ctx, a.setting, job, func(job *analysis.Job) error {
		u := newUpdate(a.setting, job, &a.documents)
		u.before = a.recall(job.Previous)
		u.connection = &a.connection
		return u.run(ctx)
	})
}

// recall returns the units of those earlier facts that were made under the present setting.
func (a *analyzer) recall(previous map[string]*index.File) outline.Units {
	units := outline.Units{}
	memos := make(map[*index.File]*outline.Memo, len(previous))
	for path, file := range previous {
		m := a.memos[file]
		if m == nil || m.Basis != a.setting.basis {
			m = outline.DecodeMemo(file, a.setting.basis)
		}
		if m != nil {
			memos[file] = m
			units[path] = outline.NewUnit(file, m)
		}
	}
	a.memos = memos
	return units
}

// Close implements [analysis.Analyzer].
func (a *analyzer) Close() error {
	a.setting, a.memos = nil, nil
	a.documents.clear()
	return a.connection.disconnect()
}
