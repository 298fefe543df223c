package lens

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/go-lsp"
	"github.com/sourcegraph/jsonrpc2"

	"ripple/engine"
	"ripple/lsp/protocol"
)

// The commands. Each takes one [subject].
const (
	// showPlaces is the command of a lens. LSP has no way to show a list of places,
	// so a plug-in takes it over and asks for ripple/places. Elsewhere it is showReport.
	showPlaces  = "ripple.showPlaces"
	showReport  = "ripple.showReport"
	showContext = "ripple.showContext"
)

// maxSymbols is how many of the impacted symbols a list or a report holds.
const maxSymbols = 1000

// A subject is what a command is about.
type subject struct {
	URI    lsp.DocumentURI `json:"uri"`
	Symbol string          `json:"symbol"` // empty for the whole document
}

// resolve returns the file and the symbol ID of a subject, once the index is ready.
func (r *request) resolve(ctx context.Context, s subject) (file, string, error) {
	f, err := r.file(ctx, s.URI, 0)
	switch {
	case err != nil:
		return f, "", err
	case f.engine == nil:
		return f, "", fmt.Errorf("%s is not source in any workspace folder", s.URI)
	case len(f.List) > 0 && f.List[0].Symbol == "":
		return f, "", errors.New(f.List[0].Title)
	}
	path, _ := protocol.Path(s.URI)
	return f, cmp.Or(s.Symbol, path), nil
}

func (r *request) placesOf(
	ctx context.Context, f file, symbol string, limit int, wait time.Duration,
) (engine.Places, error) {
	options := engine.PlacesOptions{Request: r.waiting(wait), Symbol: symbol, Limit: limit, Buffers: r.buffers}
	options.Repo = f.Root
	return f.engine.Places(ctx, options)
}

type labelledLocation struct {
	lsp.Location
	Label string `json:"label"`
	Code  string `json:"code"`
}

// places answers ripple/places, whose params are a [subject].
func (r *request) places(ctx context.Context) (any, error) {
	var about subject
	if err := decode(r.params, &about); err != nil {
		return nil, err
	}
	file, symbol, err := r.resolve(ctx, about)
	if err != nil {
		return nil, err
	}
	found, err := r.placesOf(ctx, file, symbol, maxSymbols, 0)
	places := make([]labelledLocation, len(found.List))
	for i, p := range found.List {
		places[i] = labelledLocation{lsp.Location{URI: protocol.URI(p.File), Range: rangeOf(p.Span)}, p.Label, p.Code}
	}
	return object{"places": places, "omitted": found.Omitted, "coverage": found.Coverage}, err
}

func (r *request) executeCommand(ctx context.Context) (any, error) {
	var params command
	if err := decode(r.params, &params); err != nil {
		return nil, err
	}
	if !slices.Contains([]string{showPlaces, showReport, showContext}, params.Command) {
		return nil, refusal(jsonrpc2.CodeInvalidParams, "unknown command %q", params.Command)
	} else if len(params.Arguments) != 1 {
		return nil, refusal(jsonrpc2.CodeInvalidParams, "%s takes one argument, with a uri and a symbol", params.Command)
	}
	file, symbol, err := r.resolve(ctx, params.Arguments[0])
	if err != nil {
		return nil, err
	}
	request := r.waiting(0)
	symbols := []string{symbol}
	request.Repo = file.Root

	name := "impact.txt"
	answer := engine.Answer{}
	if params.Command == showContext {
		name = "context.txt"
		answer, err = file.engine.Context(ctx, engine.ContextOptions{Request: request, Symbols: symbols})
	} else {
		answer, err = file.engine.Impact(ctx, engine.ImpactOptions{
			Request: request,
			Symbols: symbols,
			Limit:   maxSymbols,
			Tests:   true,
		})
	}
	if err != nil {
		return nil, err
	}
	return nil, r.open(ctx, name, answer.Text)
}

// open shows a text as a document of its own, or else says where it is.
func (r *request) open(ctx context.Context, name, text string) error {
	path, err := r.reports.write(name, text)
	if err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	var shown struct{ Success bool }
	if r.editor.Window.ShowDocument.Support {
		reply, err := r.call(ctx, "window/showDocument", object{"uri": protocol.URI(path), "takeFocus": true})
		if err == nil && json.Unmarshal(reply, &shown) == nil && shown.Success {
			return nil
		}
	}
	r.notify("window/showMessage", object{"type": lsp.Info, "message": "ripple wrote " + path})
	return ctx.Err()
}

// reports keeps the texts that have been opened, in a folder that only this user can
// read, until the session ends.
type reports struct {
	mu    sync.Mutex
	dir   string
	count int
}

// write stores a text under a new name, since an editor may keep an old one's buffer.
func (r *reports) write(name, text string) (path string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.dir == "" {
		if r.dir, err = os.MkdirTemp("", "ripple-"); err != nil {
			return "", err
		}
	}
	r.count++
	path = filepath.Join(r.dir, fmt.Sprintf("%d-%s", r.count, name))
	return path, os.WriteFile(path, []byte(text), 0o600)
}

func (r *reports) remove() error { return os.RemoveAll(r.dir) }
