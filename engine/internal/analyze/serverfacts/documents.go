package serverfacts

import (
	"context"
	"errors"
	"sync"

	"ripple/engine/internal/analyze/checker/langserver"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
	"ripple/lsp/protocol"
)

// documents keeps the syntax of files from when they are outlined until they are resolved.
// Past a bound, files are parsed a second time instead.
type documents struct {
	mu     sync.Mutex
	byPath map[string]*syntax.Document
	size   int // of their texts; a document takes about twenty times that
}

func (ds *documents) get(path string) *syntax.Document {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	return ds.byPath[path]
}

func (ds *documents) keep(d *syntax.Document) {
	const maxSize = 6 << 20
	ds.mu.Lock()
	defer ds.mu.Unlock()
	if ds.byPath == nil {
		ds.byPath = map[string]*syntax.Document{}
	}
	if old := ds.byPath[d.Path]; old != nil {
		ds.size -= len(old.Text.Content)
		delete(ds.byPath, d.Path)
	}
	if ds.size < maxSize {
		ds.byPath[d.Path] = d
		ds.size += len(d.Text.Content)
	}
}

func (ds *documents) clear() {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	ds.byPath, ds.size = nil, 0
}

func (ds *documents) drop(path string) {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	if d := ds.byPath[path]; d != nil {
		delete(ds.byPath, path)
		ds.size -= len(d.Text.Content)
	}
}

// read returns a file's syntax. A language without a parser needs its server for that, if there is one.
func (u *update) read(ctx context.Context, path string) (*syntax.Document, error) {
	text, err := u.texts.Whole(path)
	if err != nil || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err())
	}
	if d := u.documents.get(path); d != nil && d.File.Hash == text.Hash {
		return d, nil
	}
	var declarations []protocol.DocumentSymbol
	isListed := true
	if !u.hasParser() && u.missing == nil {
		server := u.connection.session.(*langserver.Session) // see servers.Product.Compiler
		if declarations, isListed, err = server.Outline(ctx, path); err != nil {
			return nil, err
		}
	}
	isSketched := u.usesScopes || u.syntaxFirst != nil
	d := lang.Read(u.LanguageOf(path), syntax.Source{Path: path, Text: text, Sketched: isSketched}, declarations)
	if d.Sketch != nil {
		u.sketches.byPath.Store(path, d.Sketch)
	}
	if !isListed {
		d.File.Gaps = append(d.File.Gaps, index.Gap{Cause: u.server.Name + " could not list the declarations"})
	}
	u.documents.keep(d)
	return d, nil
}
