package lens

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine"
	"ripple/lsp/protocol"
)

// documents holds the files that the editor has open, by path.
type documents struct {
	mu    sync.Mutex
	texts engine.Buffers
	shown map[string][]engine.Lens // as last sent
}

// buffers returns the texts as they are now.
func (d *documents) buffers() engine.Buffers {
	d.mu.Lock()
	defer d.mu.Unlock()
	return maps.Clone(d.texts)
}

func (d *documents) set(uri lsp.DocumentURI, text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.texts == nil {
		d.texts = engine.Buffers{}
		d.shown = map[string][]engine.Lens{}
	}
	if path, ok := protocol.Path(uri); ok {
		d.texts[path] = text
	}
}

// show records the lenses of a document, and reports whether they say anything that
// earlier ones did not. Where they stand does not count, as an editor asks after edits.
func (d *documents) show(path string, lenses []engine.Lens) (differ bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	old, known := d.shown[path]
	if _, open := d.texts[path]; open {
		d.shown[path] = lenses
	}
	return known && !slices.EqualFunc(old, lenses, func(a, b engine.Lens) bool {
		return a.Symbol == b.Symbol && a.Title == b.Title
	})
}

// withLenses returns the open documents whose lenses have been asked for.
func (d *documents) withLenses() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Sorted(maps.Keys(d.shown))
}

func (s *server) didOpen(raw json.RawMessage) error {
	var params lsp.DidOpenTextDocumentParams
	if err := decode(raw, &params); err != nil {
		return err
	}
	s.documents.set(params.TextDocument.URI, params.TextDocument.Text)
	return nil
}

func (s *server) didChange(raw json.RawMessage) error {
	var params lsp.DidChangeTextDocumentParams
	if err := decode(raw, &params); err != nil {
		return err
	}
	for _, change := range params.ContentChanges {
		if change.Range != nil {
			return errors.New("a change was left out: ripple takes only the whole text of a document")
		}
		s.documents.set(params.TextDocument.URI, change.Text)
	}
	return nil
}

func (s *server) didClose(raw json.RawMessage) error {
	var params lsp.DidCloseTextDocumentParams
	err := decode(raw, &params)
	path, _ := protocol.Path(params.TextDocument.URI)
	s.documents.mu.Lock()
	defer s.documents.mu.Unlock()
	delete(s.documents.texts, path)
	delete(s.documents.shown, path)
	return err
}
