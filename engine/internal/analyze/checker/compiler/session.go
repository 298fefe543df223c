// Package compiler is the checker that is reached through a compiler's own interface, which takes
// all of a file's questions in one request.
//
// The compiler reads a private copy of the source, its mirror, and never the repository.
package compiler

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/checker/mirror"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/servers"
	"ripple/engine/internal/lang/syntax"
	"ripple/lsp/client"
)

// A Session is a running compiler and the mirror that it reads.
type Session struct {
	checker.Options
	*mirror.Mirror

	client   *client.Client
	compiler servers.Compiler
	texts    *checker.Texts // the tree that the compiler sees
	paths    sync.Map       // from an absolute path to its path in the tree, or ""
}

var _ checker.Session = (*Session)(nil)

// Start starts a compiler on a tree, and sees it resolve the probe.
func Start(ctx context.Context, options checker.Options, texts *checker.Texts) (*Session, error) {
	copied, err := mirror.New(options, texts)
	if err != nil {
		return nil, err
	}
	s := &Session{Options: options, Mirror: copied, texts: texts}
	if err := s.connect(ctx); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) connect(ctx context.Context) (err error) {
	start, spoken := s.Server.CompilerOptions(s.Dir, s.Scratch())
	start.Patience = s.Patience
	for name, text := range spoken.Files {
		if err := os.WriteFile(filepath.Join(s.Scratch(), name), []byte(text), 0o600); err != nil {
			return checker.LocalError{Err: err}
		}
	}
	if s.client, err = client.Run(start); err != nil {
		return err
	}
	if s.compiler, err = spoken.Connect(ctx, s.client.Call); err != nil {
		return err
	}
	return s.probe(ctx)
}

// probe fails unless the compiler leads from the probe's last name to an earlier place in it.
func (s *Session) probe(ctx context.Context) error {
	probe := s.Servers.Probe
	file := s.Abs(probe.Path)
	text := source.New(probe.Text)
	last := checker.LastName(probe.Text)
	found, err := s.compiler.Definitions(ctx, file, []lsp.Position{syntax.Position(text, last)})
	if err != nil {
		return err
	}
	if len(found) != 1 || len(found[0]) != 1 || found[0][0].File != file {
		return checker.ErrResolvesNothing
	}
	if span := checker.SpanOf(text, found[0][0].Range); span.Start == span.End || span.End > last {
		return checker.ErrResolvesNothing
	}
	return nil
}

// Close implements [checker.Session].
func (s *Session) Close() error {
	if s.client != nil {
		s.client.Close()
	}
	return s.Remove()
}

// InfersResults implements [checker.Session]. No language that has a compiler's interface has a probe for that.
func (s *Session) InfersResults() bool { return false }

// Steadily implements [checker.Checker]. A compiler loads nothing behind its client's back.
func (s *Session) Steadily(_ context.Context, ask func() error) error { return ask() }

// Prepare implements [checker.Session].
func (s *Session) Prepare(paths []string) error {
	s.compiler.Load(s.shownAll(paths))
	return nil
}

// CanFollow implements [checker.Session]. A new or a deleted file changes the setup's lists.
func (s *Session) CanFollow(texts *checker.Texts) bool {
	return s.texts == texts || slices.Equal(s.texts.Paths, texts.Paths)
}

// Follow implements [checker.Session].
func (s *Session) Follow(texts *checker.Texts) error {
	edits, err := s.Edits(s.texts, texts)
	if err != nil {
		return err
	}
	for path, content := range edits {
		if err := s.Replace(path, content); err != nil {
			return err
		}
	}
	s.compiler.Changed(s.shownAll(slices.Sorted(maps.Keys(edits))))
	s.texts = texts
	return nil
}

func (s *Session) shownAll(paths []string) []string {
	files := make([]string, len(paths))
	for i, path := range paths {
		files[i] = s.Shown(path)
	}
	return files
}
