package lens

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/go-lsp"
	"github.com/sourcegraph/jsonrpc2"

	"ripple/engine"
	"ripple/lsp/protocol"
)

// A request is one question from the editor.
type request struct {
	*server
	params           json.RawMessage
	buffers          engine.Buffers // as they were when it was read
	progressReporter *progressReporter
}

type handler func(*request, context.Context) (any, error)

// brief is how long a request that the user did not make waits for the index.
const brief = time.Second

func (r *request) answer(ctx context.Context, handle handler) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = refusal(jsonrpc2.CodeInternalError, "%v", engine.Bug(cause))
		}
	}()
	var params struct{ WorkDoneToken *json.RawMessage }
	if err := decode(r.params, &params); err != nil {
		return nil, err
	}
	r.progressReporter = &progressReporter{server: r.server, ctx: ctx}
	if params.WorkDoneToken != nil {
		r.progressReporter.token = *params.WorkDoneToken
	}
	defer r.progressReporter.end()
	return handle(r, ctx)
}

// waiting returns the options for a wait of some length, where zero has no end. A
// short one shows progress only if the editor asked for it.
func (r *request) waiting(wait time.Duration) engine.Request {
	if wait > 0 && r.progressReporter.token == nil {
		return engine.Request{Wait: wait}
	}
	return engine.Request{Wait: wait, Progress: r.progressReporter.report}
}

// A target is a place in a document. Each request has some of these fields.
type target struct {
	TextDocument lsp.TextDocumentIdentifier
	Position     *lsp.Position
	Range        *lsp.Range
	Context      struct{ Only []string }
}

func missing(field string) error {
	return refusal(jsonrpc2.CodeInvalidParams, "the params lack %s", field)
}

func (r *request) file(ctx context.Context, uri lsp.DocumentURI, wait time.Duration) (file, error) {
	if uri == "" {
		return file{}, missing("the URI of a document")
	}
	path, ok := protocol.Path(uri)
	if !ok {
		return file{}, nil
	}
	return r.folders.lenses(ctx, engine.LensOptions{Request: r.waiting(wait), File: path, Buffers: r.buffers})
}

type command struct {
	Title     string    `json:"title"`
	Command   string    `json:"command"`
	Arguments []subject `json:"arguments,omitempty"`
}

type codeLens struct {
	Range   lsp.Range `json:"range"`
	Command command   `json:"command"`
}

func rangeOf(s engine.Span) lsp.Range {
	return lsp.Range{
		Start: lsp.Position{Line: s.Line, Character: s.Start},
		End:   lsp.Position{Line: s.Line, Character: s.End},
	}
}

func (r *request) codeLens(ctx context.Context) (any, error) {
	var params target
	if err := decode(r.params, &params); err != nil {
		return nil, err
	}
	uri, wait := params.TextDocument.URI, brief
	if !r.editor.Workspace.CodeLens.RefreshSupport {
		wait = 0 // a partial answer would stay for good
	}
	file, err := r.file(ctx, uri, wait)
	if err != nil {
		return nil, err
	}
	path, _ := protocol.Path(uri)
	if r.documents.show(path, file.List) || file.Indexing {
		r.lookNow() // to finish the wait, and for the other documents
	}
	lenses := make([]codeLens, len(file.List))
	for i, lens := range file.List {
		lenses[i] = codeLens{rangeOf(lens.Span), command{lens.Title, showPlaces, []subject{{uri, lens.Symbol}}}}
	}
	return lenses, nil
}

// hoverSymbols is how many of the impacted symbols a hover names.
const hoverSymbols = 5

func (r *request) hover(ctx context.Context) (any, error) {
	var params target
	if err := decode(r.params, &params); err != nil {
		return nil, err
	} else if params.Position == nil {
		return nil, missing("a position")
	}
	file, err := r.file(ctx, params.TextDocument.URI, brief)
	if err != nil {
		return nil, err
	}
	at := *params.Position
	i := slices.IndexFunc(file.List, func(l engine.Lens) bool {
		if l.Symbol == "" {
			return file.Indexing || l.Line == at.Line
		}
		return l.Line == at.Line && l.Start <= at.Character && at.Character <= l.End
	})
	if i < 0 {
		return nil, nil
	}
	lens := file.List[i]
	text := lens.Title
	if lens.Symbol != "" && !file.Indexing {
		places, err := r.placesOf(ctx, file, lens.Symbol, hoverSymbols, brief)
		if err != nil {
			return nil, err
		}
		text += listing(file.Root, places)
	}
	hover := object{"contents": markup(text, slices.Contains(r.editor.TextDocument.Hover.ContentFormat, "markdown"))}
	if lens.Symbol != "" {
		hover["range"] = rangeOf(lens.Span)
	}
	return hover, nil
}

// listing names each symbol of some places once, at the first of them.
func listing(root string, places engine.Places) string {
	var b strings.Builder
	isSame := func(a, b engine.Place) bool { return a.File == b.File && a.Label == b.Label }
	for _, p := range slices.CompactFunc(places.List, isSame) {
		path, _ := filepath.Rel(root, p.File) // every place is below the root
		fmt.Fprintf(&b, "\n%s  %s:%d", p.Label, filepath.ToSlash(path), p.Line+1)
	}
	if places.Omitted > 0 {
		fmt.Fprintf(&b, "\nand %d more", places.Omitted)
	}
	if places.Coverage != "" {
		b.WriteString("\n\n" + strings.TrimSpace(places.Coverage))
	}
	return b.String()
}

// markup returns a text as the contents of a hover. In Markdown it is fenced, so that
// no name in it can become markup.
func markup(text string, markdown bool) object {
	if !markdown {
		return object{"kind": "plaintext", "value": text}
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return object{"kind": "markdown", "value": fence + "text\n" + text + "\n" + fence}
}

func (r *request) codeAction(ctx context.Context) (any, error) {
	var params target
	if err := decode(r.params, &params); err != nil {
		return nil, err
	} else if params.Range == nil {
		return nil, missing("a range")
	}
	actions := []command{}
	if len(params.Context.Only) > 0 { // these have no kind, and must not run on a save
		return actions, nil
	}
	file, err := r.file(ctx, params.TextDocument.URI, brief)
	line := params.Range.Start.Line
	for _, lens := range slices.Backward(file.List) { // the innermost comes last
		if lens.Symbol != "" && lens.Line <= line && line <= lens.LastLine {
			about := []subject{{params.TextDocument.URI, lens.Symbol}}
			return append(actions,
				command{"ripple: open the impact report", showReport, about},
				command{"ripple: open the context for a model", showContext, about},
			), nil
		}
	}
	return actions, err
}
