// Package langserver is the checker that is reached over the Language Server Protocol.
//
// The server reads a private copy of the source, its mirror, and never the repository.
package langserver

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/checker/mirror"
	"ripple/engine/internal/lang"
	"ripple/lsp/client"
	"ripple/lsp/protocol"
)

// A Session is a running server and the mirror that it reads.
type Session struct {
	checker.Options
	*mirror.Mirror

	infersResults bool

	client *client.Client
	texts  *checker.Texts // the tree that the server sees

	mu       sync.Mutex
	versions map[string]int // of the files that are open
	edited   map[string]bool
	paths    sync.Map // from a URI to its path in the tree, or ""
	places   sync.Map // from the text of an answer to its places
}

var _ checker.Session = (*Session)(nil)

// The bounds on the files that a server holds open, and so on its memory.
const (
	maxOpen = 512
	fewOpen = 64 // see servers.Loading
)

// Start starts a server on a tree, and waits until it resolves names.
func Start(ctx context.Context, options checker.Options, texts *checker.Texts) (*Session, error) {
	copied, err := mirror.New(options, texts)
	if err != nil {
		return nil, err
	}
	s := &Session{Options: options, Mirror: copied, texts: texts, versions: map[string]int{}, edited: map[string]bool{}}
	start := s.Server.Options(copied.Dir, copied.Scratch())
	start.Initialization = s.Setup.Initialization
	start.Settings = s.Setup.Settings
	start.Patience = s.Patience
	for _, folder := range s.Setup.Folders {
		start.Folders = append(start.Folders, copied.Abs(folder))
	}
	if s.client, err = client.Start(ctx, start); err != nil {
		_ = s.Remove()
		return nil, err
	}
	if err := s.awaitReady(ctx); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// Close ends the server, and removes its mirror.
func (s *Session) Close() error {
	s.client.Close()
	return s.Remove()
}

// InfersResults implements [checker.Session].
func (s *Session) InfersResults() bool { return s.infersResults }

// CanFollow reports whether the server can be told of a tree by edits alone.
// Servers learn of new and deleted files late, and do not say when they have.
func (s *Session) CanFollow(texts *checker.Texts) bool {
	if s.texts == texts {
		return true
	}
	edits := len(s.edited)
	for path, hash := range texts.Hashes {
		if s.texts.Hashes[path] != hash {
			edits++
			if isIncluded := s.Servers.Quirks.IsIncluded; isIncluded != nil && isIncluded(path) {
				return false
			}
		}
	}
	return slices.Equal(s.texts.Paths, texts.Paths) && edits < maxOpen/2
}

// Follow tells the server of the files that differ. They stay open from then on,
// as the mirror keeps their old text.
func (s *Session) Follow(texts *checker.Texts) error {
	edits, err := s.Edits(s.texts, texts)
	if err != nil {
		return err
	}
	for path, content := range edits {
		if err := s.edit(path, content); err != nil {
			return err
		}
	}
	if len(edits) > 0 {
		s.places.Clear()
	}
	s.texts = texts
	return nil
}

func (s *Session) edit(path, content string) error {
	s.edited[path] = true
	if s.versions[path] == 0 {
		s.versions[path] = 1
		if err := s.sendOpen(path, content); err != nil {
			return err
		}
	}
	// Some servers take an opened file for the one that they have read already.
	s.versions[path]++
	return s.client.Notify("textDocument/didChange", map[string]any{
		"textDocument":   map[string]any{"uri": s.uri(path), "version": s.versions[path]},
		"contentChanges": []map[string]string{{"text": content}},
	})
}

// Prepare implements [checker.Session].
func (s *Session) Prepare(paths []string) error {
	if err := s.makeRoom(); err != nil {
		return err
	}
	if s.Servers.Loading.InFlight > 0 {
		return nil
	}
	return s.Open(paths...)
}

// Open makes sure that the server answers questions about the files.
func (s *Session) Open(paths ...string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range paths {
		if s.versions[path] > 0 || s.Servers.Loading.ReadsDisk {
			continue
		}
		text, err := s.texts.Script(path)
		if err != nil {
			return err
		}
		s.versions[path] = 1
		if err := s.sendOpen(path, lang.Shown(s.Language, path, text)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) sendOpen(path, content string) error {
	return s.client.Notify("textDocument/didOpen", lsp.DidOpenTextDocumentParams{
		TextDocument: lsp.TextDocumentItem{URI: s.uri(path), LanguageID: s.Servers.ID(path), Version: 1, Text: content},
	})
}

func (s *Session) sendClose(path string) error {
	return s.client.Notify("textDocument/didClose", lsp.DidCloseTextDocumentParams{
		TextDocument: lsp.TextDocumentIdentifier{URI: s.uri(path)},
	})
}

// showing does some work while a server that reads the disk sees another text for a file.
func (s *Session) showing(path, text string, work func() error) error {
	s.mu.Lock()
	edited := s.edited[path]
	s.mu.Unlock()
	if edited {
		if err := s.sendClose(path); err != nil {
			return err
		}
	}
	if err := s.sendOpen(path, text); err != nil {
		return err
	}
	err := cmp.Or(work(), s.sendClose(path))
	if err != nil || !edited {
		return err
	}
	own, err := s.texts.Script(path)
	if err != nil {
		return err
	}
	return s.sendOpen(path, lang.Shown(s.Language, path, own))
}

// makeRoom closes files if too many are open.
func (s *Session) makeRoom() error {
	if open := len(s.versions); open < fewOpen || open < maxOpen && !s.Servers.Loading.FewOpen {
		return nil
	}
	s.places.Clear()
	for _, path := range slices.Sorted(maps.Keys(s.versions)) {
		if s.edited[path] {
			continue
		}
		delete(s.versions, path)
		if err := s.sendClose(path); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) uri(path string) lsp.DocumentURI {
	return protocol.URI(s.Shown(path))
}

// path returns the source file of the tree that a URI names, or "".
func (s *Session) path(uri lsp.DocumentURI) string {
	if path, ok := s.paths.Load(uri); ok {
		return path.(string)
	}
	abs, _ := protocol.Path(uri)
	found := s.SourceAt(abs, s.texts)
	s.paths.Store(uri, found)
	return found
}
