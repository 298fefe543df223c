package serverfacts

// This file gives the resolver the language's scope rules, for the files that no server reads.

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"ripple/engine/internal/analyze/infer"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

func (c *choices) hasScopeRules() bool {
	return c.Language.Resolving().Rules != nil && c.hasParser()
}

// isServed reports whether the server resolves a file.
func (s *setting) isServed(path string) bool { return s.missing == nil && !s.IsGuest(path) }

// unservedGap returns the gap of a file that is resolved by the scope rules.
func (s *setting) unservedGap(path string) index.Gap {
	gap := index.Gap{Cause: "read from syntax alone", Reach: index.OnlyDoubts}
	if s.IsGuest(path) {
		gap.Cause += ", as no server reads it together with " + s.Language.Info().Title + ", so some uses are only possible"
	} else {
		gap.Cause += "; a server would resolve the uses that are only possible, but " + s.missing.Error()
	}
	return gap
}

// sketches keeps those of the files that have been read.
type sketches struct {
	byPath  sync.Map
	failure atomic.Pointer[error] // to read a file, after which no more facts are emitted
}

func (u *update) newScopes(ctx context.Context) *infer.Project {
	var files []*infer.File
	for _, path := range slices.Sorted(maps.Keys(u.units)) {
		unit := u.units[path]
		files = append(files, &infer.File{
			Path: path, Symbols: unit.File.Symbols, IsPrelude: unit.IsPrelude(), Backward: unit.Backward(),
			Traits: func(i int) syntax.Traits { return unit.Memo.Symbols[i].Traits },
			Lookup: func(name string) (int, bool) {
				s, ok := unit.Lookup(name)
				return s.Index, ok
			},
			Sketch: sync.OnceValue(func() *sketch.File { return u.sketchOf(ctx, path) }),
		})
	}
	if u.rules == nil {
		u.rules = u.Language.Resolving().Rules(u.job.Tree, u.project)
	}
	return infer.New(files, u.rules, u.Language.Info().Types)
}

func (u *update) sketchOf(ctx context.Context, path string) *sketch.File {
	if known, ok := u.sketches.byPath.Load(path); ok {
		return known.(*sketch.File)
	}
	d, err := u.read(ctx, path)
	if err != nil {
		u.sketches.failure.Store(&err)
		return &sketch.File{Top: new(sketch.Scope)}
	}
	if d.Sketch == nil { // only its exports are followed
		d = lang.Read(u.LanguageOf(path), syntax.Source{Path: path, Text: d.Text, Sketched: true}, nil)
	}
	return d.Sketch
}
