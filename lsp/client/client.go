// Package client starts a language server, talks to it over its standard input
// and output, and ends it.
//
// Neither the server nor its descendants outlive this process, however it ends.
// A server that exits, stops answering or breaks the protocol fails every
// request from then on, so its silence cannot pass for an empty answer.
package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/segmentio/encoding/json"

	"ripple/lsp/protocol"
)

// Options say how to run a server.
type Options struct {
	Command []string // the program's path, then its arguments
	Env     []string // the whole environment; nil means this process's
	Dir     string   // the working directory
	Root    string   // the workspace folder, as an absolute path
	Folders []string // any further ones

	Initialization any            // sent as initializationOptions
	Settings       map[string]any // answers workspace/configuration, by dotted section

	// VersionSettings returns further sections of the settings, given the version that the server says it has.
	VersionSettings func(version string) map[string]any

	// Ready reads the notifications of a server that has its own way to say whether
	// it has loaded the project. It is taken to be loading until it says otherwise,
	// and its reports of progress then mean nothing.
	Ready        func(method string, params json.RawMessage) (ready, said bool)
	Experimental map[string]any // the client's capabilities beyond the standard

	// Patience is how long the server may owe an answer without giving any,
	// before it is ended as hung. Zero means two minutes.
	Patience time.Duration
}

// A Client is a running server. It is safe for concurrent use, and requests
// from several goroutines are in flight together.
type Client struct {
	options Options
	process *process
	stream  *stream
	work    work
	version atomic.Pointer[string] // nil until the server has answered initialize

	life context.Context // its cause is why the server is gone
	end  context.CancelCauseFunc

	deaf chan struct{} // closed once nothing more is read

	mu      sync.Mutex
	pending map[uint64]chan<- *incoming // by request ID

	lastID   atomic.Uint64
	waiting  atomic.Int64
	answered atomic.Uint64
}

// Start runs a server and initializes it. The context governs only that.
func Start(ctx context.Context, options Options) (*Client, error) {
	c, err := Run(options)
	if err != nil {
		return nil, err
	}
	if err := c.initialize(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Run runs a program that frames JSON-RPC as LSP does, and sends it nothing.
func Run(options Options) (*Client, error) {
	if len(options.Command) == 0 {
		return nil, errors.New("no command to start")
	}
	if options.Patience <= 0 {
		options.Patience = 2 * time.Minute
	}
	process, err := startProcess(options)
	if err != nil {
		return nil, fmt.Errorf("did not start: %w", err)
	}
	c := &Client{
		options: options, process: process, stream: newStream(process.stdout, process.stdin),
		deaf: make(chan struct{}), pending: map[uint64]chan<- *incoming{},
	}
	c.life, c.end = context.WithCancelCause(context.Background())
	if options.Ready != nil {
		c.work.report(loading, "begin")
	}
	go c.listen()
	go c.watch()
	return c, nil
}

// Diagnostics are declared as pulled, and never pulled, so that servers do not
// compute them. File watching is declared, so that servers do not watch.
const capabilities = `{
	"experimental": %s,
	"window": {"workDoneProgress": true},
	"workspace": {
		"configuration": true,
		"workspaceFolders": true,
		"symbol": {"symbolKind": ` + allKinds + `},
		"didChangeWatchedFiles": {"dynamicRegistration": true}
	},
	"textDocument": {
		"diagnostic": {"dynamicRegistration": true},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true, "symbolKind": ` + allKinds + `}
	}
}`

const allKinds = `{"valueSet": [1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26]}`

func (c *Client) initialize(ctx context.Context) error {
	experimental, err := json.Marshal(maps.Collect(maps.All(c.options.Experimental))) // never null
	if err != nil {
		return err
	}
	var result struct{ ServerInfo struct{ Version string } }
	err = c.Call(ctx, "initialize", map[string]any{
		"processId":             os.Getpid(),
		"rootUri":               protocol.URI(c.options.Root),
		"workspaceFolders":      c.folders(),
		"capabilities":          json.RawMessage(fmt.Appendf(nil, capabilities, experimental)),
		"initializationOptions": c.options.Initialization,
	}, &result)
	if err != nil {
		return err
	}
	c.version.Store(&result.ServerInfo.Version)
	return c.Notify("initialized", struct{}{})
}

func (c *Client) folders() (all []map[string]any) {
	for _, folder := range append([]string{c.options.Root}, c.options.Folders...) {
		all = append(all, map[string]any{"uri": protocol.URI(folder), "name": filepath.Base(folder)})
	}
	return all
}

// Version returns the version that the server gave for itself, if any.
func (c *Client) Version() string {
	if version := c.version.Load(); version != nil {
		return *version
	}
	return ""
}

// Close ends the server and its descendants, and waits for the server to go.
// There is no shutdown request: a server holds nothing that needs saving.
func (c *Client) Close() {
	c.fail(errors.New("was closed"))
	<-c.process.exited
	<-c.deaf
}

// fail ends the server. Only the first cause is kept.
func (c *Client) fail(cause error) {
	if c.life.Err() != nil {
		return
	}
	if words := c.process.stderr.String(); words != "" {
		cause = fmt.Errorf("%w; its last words: %s", cause, words)
	}
	c.end(cause)
	c.stream.close()
	c.process.kill()
}

// broken is told why the server's output can no longer be read.
func (c *Client) broken(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		select {
		case <-c.process.exited:
			err = fmt.Errorf("ended early (%s)", c.process.state())
		case <-time.After(time.Second):
			err = errors.New("closed its output")
		}
	}
	c.fail(err)
}

// watch ends a server that has hung.
func (c *Client) watch() {
	const checks = 8
	ticker := time.NewTicker(c.options.Patience / checks)
	defer ticker.Stop()
	var seen uint64
	for silent := 0; silent <= checks; silent++ {
		select {
		case <-c.life.Done():
			return
		case <-ticker.C:
		}
		if now := c.answered.Load(); now != seen || c.waiting.Load() == 0 {
			seen, silent = now, 0
		}
	}
	c.fail(fmt.Errorf("gave no answer for %v", c.options.Patience))
}
