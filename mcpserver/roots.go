//nolint:staticcheck // Roots are deprecated, but for many hosts are the only sign of the open project.
package mcpserver

import (
	"context"
	"log"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ripple/engine"
)

// followRoots gives the engine the client's roots before any request that reads a project.
func followRoots(e *engine.Engine) mcp.Middleware {
	r := &roots{engine: e}
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			session, _ := request.GetSession().(*mcp.ServerSession)
			client, ok := request.(clientRequest)
			switch {
			case method == "notifications/roots/list_changed":
				r.current.Store(false)
			case ok && client.ProtocolVersion() >= firstStateless:
				return r.serveStateless(client, func() (mcp.Result, error) { return next(ctx, method, request) })
			case method == "tools/call", method == "completion/complete", strings.HasPrefix(method, "resources/"):
				r.refresh(ctx, session)
			}
			return next(ctx, method, request)
		}
	}
}

// firstStateless is the first version of the protocol in which a server sends no requests, and is
// not told when the roots change. It asks for them in its reply, and the client calls again.
const firstStateless = "2026-07-28"

// A clientRequest is any request that a server receives.
type clientRequest interface {
	ProtocolVersion() string
	ClientCapabilities() *mcp.ClientCapabilities
}

// roots keeps an engine's equal to those of its client.
type roots struct {
	engine *engine.Engine

	mu      sync.RWMutex // held for reading by each stateless request, so that another's roots wait for it
	folders []string     // of those requests
	current atomic.Bool  // the engine has those of a session
}

// refresh asks the client of a session, unless it has answered since they last changed.
func (r *roots) refresh(ctx context.Context, session *mcp.ServerSession) {
	const patience = 5 * time.Second
	r.mu.Lock()
	defer r.mu.Unlock()
	hello := session.InitializeParams()
	if hello == nil || !hasRoots(hello.Capabilities) || r.current.Swap(true) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	listed, err := session.ListRoots(ctx, nil)
	if err != nil {
		log.Printf("the host gave no roots: %v", err)
		return
	}
	r.engine.SetRoots(foldersOf(listed))
}

func hasRoots(client *mcp.ClientCapabilities) bool { return client != nil && client.RootsV2 != nil }

// serveStateless answers a request under the roots that come with it, or else asks for those.
func (r *roots) serveStateless(request clientRequest, serve func() (mcp.Result, error)) (mcp.Result, error) {
	const key = "roots" // of the question, and the state that says that it has been put
	var (
		question = mcp.InputRequestMap{key: &mcp.ListRootsParams{}}
		ask      mcp.Result
		answers  mcp.InputResponseMap
		state    string
	)
	if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil {
		ask = &mcp.CallToolResult{InputRequests: question, RequestState: key}
		answers = call.Params.InputResponses
		state = call.Params.RequestState
	} else if read, ok := request.(*mcp.ReadResourceRequest); ok && read.Params != nil {
		ask = &mcp.ReadResourceResult{InputRequests: question, RequestState: key}
		answers = read.Params.InputResponses
		state = read.Params.RequestState
	} else {
		return serve() // no other reply can ask, so the last roots stand
	}
	listed, _ := answers[key].(*mcp.ListRootsResult)
	if listed == nil && state != key && hasRoots(request.ClientCapabilities()) {
		return ask, nil
	}
	r.hold(foldersOf(listed))
	defer r.mu.RUnlock()
	return serve()
}

// hold gives the engine some roots, and returns with the lock held for reading.
func (r *roots) hold(folders []string) {
	for r.mu.RLock(); !slices.Equal(r.folders, folders); r.mu.RLock() {
		r.mu.RUnlock()
		r.mu.Lock()
		r.folders = folders
		r.engine.SetRoots(folders)
		r.mu.Unlock()
	}
}

// foldersOf returns the roots that are on this machine. The list may be nil.
func foldersOf(listed *mcp.ListRootsResult) (folders []string) {
	if listed == nil {
		return nil
	}
	for _, root := range listed.Roots {
		if root == nil {
			continue
		}
		uri, err := url.Parse(root.URI)
		if err == nil && uri.Scheme == "file" && (uri.Host == "" || uri.Host == "localhost") {
			folders = append(folders, localPath(uri.Path))
		}
	}
	return folders
}

// localPath returns the path in a file's URI, which on Windows has a slash before the drive.
func localPath(path string) string {
	if rest := strings.TrimPrefix(path, "/"); filepath.IsAbs(rest) {
		path = rest
	}
	return filepath.FromSlash(path)
}
