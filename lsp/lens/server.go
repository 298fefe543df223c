// Package lens is a language server that shows, above each function, method and
// type, what a change to it can break. It runs beside an editor's usual server.
//
// It speaks LSP and nothing else. The numbers, their wording and their places in an
// unsaved buffer are the engine's.
package lens

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/sourcegraph/go-lsp"
	"github.com/sourcegraph/jsonrpc2"

	"ripple/engine"
	"ripple/lsp/protocol"
)

// Options configure a server.
type Options struct {
	Version string

	// Engine holds what may be read besides the editor's workspace folders. If its
	// Dir is set, that counts as one more of them.
	Engine engine.Options
}

// A phase is how far a session has come.
type phase int

const (
	starting phase = iota
	running
	shutDown
)

type server struct {
	conn
	options   Options
	phase     phase        // only the reading goroutine uses it
	editor    capabilities // set once, by initialize
	folders   folders
	documents documents
	reports   reports
	published map[string][]lsp.Diagnostic // by file; only the watcher uses it

	life    context.Context // of all work, which ends at shutdown
	end     context.CancelFunc
	work    sync.WaitGroup
	watcher sync.Once
	cancels sync.Map      // from the text of a request's ID to its context.CancelFunc
	wake    chan struct{} // tells the watcher to look now
}

// errExit ends a session at the editor's request.
var errExit = errors.New("the editor said exit before shutdown")

// Serve serves one editor, until it says exit, its input ends or the context does.
// The result is nil only if the editor asked for a shutdown first. A read of the input
// may still be under way when Serve returns.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	s := &server{conn: conn{out: out, hangUp: hangUp}, options: options, wake: make(chan struct{}, 1)}
	s.life, s.end = context.WithCancel(ctx)
	s.folders.allow = options.Engine.Allow

	frames := make(chan []byte)
	go func() { hangUp(readFrames(ctx, in, frames)) }()
	for ctx.Err() == nil {
		select {
		case body := <-frames:
			s.receive(body)
		case <-ctx.Done():
		}
	}
	if s.phase == shutDown {
		return nil
	}
	return errors.Join(context.Cause(ctx), s.stop())
}

func readFrames(ctx context.Context, in io.Reader, frames chan<- []byte) error {
	for r := bufio.NewReaderSize(in, 64<<10); ; {
		body, err := readFrame(r)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errors.New("the input ended before the editor asked for a shutdown")
		} else if err != nil {
			return err
		}
		select {
		case frames <- body:
		case <-ctx.Done():
			return nil
		}
	}
}

// stop ends all work, and leaves no process or file behind.
func (s *server) stop() error {
	s.end()
	s.work.Wait()
	return errors.Join(s.folders.close(), s.reports.remove())
}

// receive acts on one message. Notifications take effect in order, and requests
// that may have to wait run beside them.
func (s *server) receive(body []byte) {
	m, failure := parse(body)
	switch {
	case failure != nil:
		s.reply(m.ID, nil, failure)
	case m.isReply():
		s.deliver(m)
	case m.ID == nil && m.Method == "exit":
		s.hangUp(errExit)
	case m.ID == nil:
		if handle := notifications[m.Method]; handle != nil && s.phase == running {
			s.warn(handle(s, m.Params))
		}
	case s.phase == starting && m.Method == "initialize":
		result, err := s.initialize(m.Params)
		s.reply(m.ID, result, err)
	case s.phase == starting:
		s.reply(m.ID, nil, refusal(codeNotInitialized, "send initialize before %s", m.Method))
	case s.phase == shutDown:
		s.reply(m.ID, nil, refusal(jsonrpc2.CodeInvalidRequest, "the server has shut down: send exit"))
	case m.Method == "initialize":
		s.reply(m.ID, nil, refusal(jsonrpc2.CodeInvalidRequest, "initialize may be sent only once"))
	case m.Method == "shutdown":
		s.phase = shutDown
		s.reply(m.ID, nil, s.stop())
	case requests[m.Method] == nil:
		s.reply(m.ID, nil, refusal(jsonrpc2.CodeMethodNotFound, "ripple does not offer %s", m.Method))
	default:
		s.start(m)
	}
}

func (s *server) start(m *message) {
	ctx, cancel := context.WithCancel(s.life)
	s.cancels.Store(string(m.ID), cancel)
	r := &request{server: s, params: m.Params, buffers: s.documents.buffers()}
	s.work.Go(func() {
		defer cancel()
		result, err := r.answer(ctx, requests[m.Method])
		s.cancels.Delete(string(m.ID))
		if err != nil && ctx.Err() != nil {
			err = refusal(codeCancelled, "the request was cancelled")
		}
		s.reply(m.ID, result, err)
	})
}

func (s *server) cancel(raw json.RawMessage) error {
	var params struct{ ID json.RawMessage }
	err := decode(raw, &params)
	if cancel, ok := s.cancels.Load(string(params.ID)); ok {
		cancel.(context.CancelFunc)()
	}
	return err
}

// warn puts an error that has no request to fail, if any, in the editor's log.
func (s *server) warn(err error) {
	if err != nil {
		s.notify("window/logMessage", object{"type": lsp.MTWarning, "message": err.Error()})
	}
}

// decode reads the params of a message.
func decode(raw json.RawMessage, params any) error {
	if len(raw) == 0 || raw[0] != '{' {
		return refusal(jsonrpc2.CodeInvalidParams, "the params must be an object")
	}
	if err := json.Unmarshal(raw, params); err != nil {
		return refusal(jsonrpc2.CodeInvalidParams, "bad params: %v", err)
	}
	return nil
}

// capabilities are those of the editor's that matter here.
type capabilities struct {
	Workspace struct{ CodeLens struct{ RefreshSupport bool } }
	Window    struct {
		WorkDoneProgress bool
		ShowDocument     struct{ Support bool }
	}
	TextDocument struct {
		Hover              struct{ ContentFormat []string }
		PublishDiagnostics *struct{}
	}
}

func (s *server) initialize(raw json.RawMessage) (any, error) {
	var params struct {
		RootPath         string
		RootURI          lsp.DocumentURI
		WorkspaceFolders []folder
		Capabilities     capabilities
	}
	if err := decode(raw, &params); err != nil {
		return nil, err
	}
	roots := params.WorkspaceFolders
	if len(roots) == 0 && params.RootURI != "" {
		roots = []folder{{params.RootURI}}
	} else if len(roots) == 0 && params.RootPath != "" {
		roots = []folder{{protocol.URI(params.RootPath)}}
	}
	if dir := s.options.Engine.Dir; dir != "" {
		s.warn(s.folders.open(dir))
	}
	s.warn(s.folders.add(roots))
	s.phase, s.editor = running, params.Capabilities

	withProgress := object{"workDoneProgress": true}
	return object{
		"serverInfo": object{"name": "ripple", "version": s.options.Version},
		"capabilities": object{
			"positionEncoding":   "utf-16",
			"textDocumentSync":   object{"openClose": true, "change": lsp.TDSKFull, "save": true},
			"codeLensProvider":   withProgress,
			"hoverProvider":      withProgress,
			"codeActionProvider": withProgress,
			"executeCommandProvider": object{
				"commands":         []string{showPlaces, showReport, showContext},
				"workDoneProgress": true,
			},
			"workspace": object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
		},
	}, nil
}

var notifications = map[string]func(*server, json.RawMessage) error{
	"initialized":                         (*server).startWatching,
	"$/cancelRequest":                     (*server).cancel,
	"textDocument/didOpen":                (*server).didOpen,
	"textDocument/didChange":              (*server).didChange,
	"textDocument/didClose":               (*server).didClose,
	"textDocument/didSave":                (*server).filesChanged,
	"workspace/didChangeWatchedFiles":     (*server).filesChanged,
	"workspace/didChangeWorkspaceFolders": (*server).didChangeFolders,
}

var requests = map[string]handler{
	"textDocument/codeLens":    (*request).codeLens,
	"textDocument/hover":       (*request).hover,
	"textDocument/codeAction":  (*request).codeAction,
	"workspace/executeCommand": (*request).executeCommand,
	"ripple/places":            (*request).places,
}
