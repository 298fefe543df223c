// Package resolve ties each mention of a file to what it names, or records that nothing could.
//
// A file is resolved in three stages. An oracle, which is a checker or else the language's scope
// rules, answers the mentions. Rules that no checker knows then answer some more, from those
// answers and from the outlines. Last, the answers become uses, doubts and shapes.
package resolve

import (
	"context"
	"sync"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/infer"
	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/servers"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A Project is what the files of one language are resolved against, for one state of a tree.
// Its fields must not change once it is in use, and it is then safe for concurrent use.
type Project struct {
	lang.Household
	Servers *servers.Description
	Setup   lang.Setup
	Basis   uint64 // see outline.Memo

	Texts      *checker.Texts
	Units      outline.Units
	Vocabulary outline.Vocabulary
	Stale      map[string]bool // the units whose facts have outdated uses, or none

	// Read returns the syntax of one of the units.
	Read func(ctx context.Context, path string) (*syntax.Document, error)

	// Scopes returns what knows the language's scope rules. It is nil if there are none.
	// UsesScopes is set if they answer the mentions that a checker does not.
	Scopes     func() *infer.Project
	UsesScopes bool

	// SyntaxFirst reports whether the scope rules answer for the checker in a file, where they are
	// certain. It may be nil.
	SyntaxFirst func(path string) bool

	findOffering sync.Once
	offering     map[string][]*outline.Unit // see modulesThatOffer

	mu    sync.Mutex
	bases map[basesKey]bases
}

// WithChecker resolves a file by asking a checker, which has a name for messages. It returns the file's unit,
// whose facts [Project.Finish] completes.
func (p *Project) WithChecker(
	ctx context.Context, d *syntax.Document, c checker.Checker, name string,
) (*outline.Unit, error) {
	var r *resolver
	err := c.Steadily(ctx, func() error {
		r = p.newResolver(d, func(r *resolver) oracle { return newChecked(r, c, name) })
		return r.resolve(ctx)
	})
	if err != nil {
		return nil, err
	}
	return r.result(), nil
}

// WithScopes is like WithChecker, and goes by the scope rules alone. The gap says why.
func (p *Project) WithScopes(ctx context.Context, d *syntax.Document, gap index.Gap) (*outline.Unit, error) {
	r := p.newResolver(d, newReasoned)
	if err := r.resolve(ctx); err != nil {
		return nil, err
	}
	unit := r.result()
	unit.File.Gaps = append(unit.File.Gaps, gap)
	return unit, nil
}

// Finish returns a resolved unit's facts, with all that follows from its uses.
func (p *Project) Finish(d *syntax.Document, unit *outline.Unit) *index.File {
	unit.File.Memo = unit.Memo.Encode()
	syntax.NoteLoose(unit.File, d.Text)
	p.wire(d, unit)
	return unit.File
}
