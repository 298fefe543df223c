// Package mcpserver offers the engine's questions as tools of the Model Context
// Protocol.
//
// It holds no logic of its own: a tool turns its arguments into the engine's
// options and returns the engine's text as it is.
package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ripple/engine"
)

// defaultWait stays below the minute after which many hosts give up on a call.
const defaultWait = 45 * time.Second

const instructions = `ripple answers from type checkers, on the files as they are now. It lists every use of a name, and says which it could not resolve, so no grep is needed afterwards.
- When you would grep for a function, class, field or route, call find_impact instead.
- Before you rename something or change its signature, call find_impact with sites.
- When you have a task and do not know where its code is, call compile_context with task_description.
- Before you edit or review a symbol, call compile_context instead of reading whole files.
- Before you finish, call check_change, mend what it calls broken, and run its quick tests.
- For all the tests that an edit may affect, call find_impact with tests.
- When you know a name and not its file, call find_symbol.
- When you would follow calls from file to file, call trace_calls.
- When a command of the user's has failed, call pack.
Name a symbol as ./path/file.py:Class.method, Class.method, a bare name or file:line. With no symbol, the tools take the uncommitted changes.
Read each answer's coverage line: where it names a gap, callers may be missing. If it is still indexing, call again.
Never write a [masked:...] marker back into a file.`

// Options configure a server.
type Options struct {
	// Version is the version of ripple that clients are told.
	Version string

	// Wait bounds a call's wait for the index, after which its answer is
	// partial. Zero means 45 seconds.
	Wait time.Duration

	// Tools names the groups and the single tools to offer; see [ToolNames].
	// Empty means all.
	Tools []string

	// FollowRoots lets the client's roots say which projects are open. It counts only
	// for [ServeStdio], whose client is the program that started the server.
	FollowRoots bool
}

// ServeStdio serves one client, which writes lines of JSON to in and reads them
// from out. It returns nil when in has ended and every request read has been
// answered, when the client has closed out, or when ctx is done.
func ServeStdio(ctx context.Context, e *engine.Engine, in io.Reader, out io.Writer, options Options) error {
	tools, err := pickTools(e, options.Tools)
	if err != nil {
		return err
	}
	return serve(ctx, e, tools, in, out, options)
}

func serve(ctx context.Context, e *engine.Engine, tools []tool, in io.Reader, out io.Writer, options Options) error {
	options.Wait = cmp.Or(options.Wait, defaultWait)
	conn := newStream(in, out, options.Wait)
	defer context.AfterFunc(ctx, conn.end)()
	server := newServer(e, tools, options)
	if options.FollowRoots {
		server.AddReceivingMiddleware(followRoots(e))
	}
	session, err := server.Connect(ctx, conn, nil)
	if err != nil {
		return err
	}
	if err := session.Wait(); err != nil && ctx.Err() == nil && !abandoned(out) {
		return fmt.Errorf("serving MCP: %w", err)
	}
	return nil
}

func newServer(e *engine.Engine, tools []tool, options Options) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "ripple", Version: options.Version}, &mcp.ServerOptions{
		Instructions: instructionsFor(tools),
		Capabilities: &mcp.ServerCapabilities{
			Tools: &mcp.ToolCapabilities{}, Prompts: &mcp.PromptCapabilities{}, Resources: &mcp.ResourceCapabilities{},
		},
		CompletionHandler: completeRepo(e),
		SetCacheable:      func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	for _, t := range tools {
		server.AddTool(t.Tool, t.handler(options.Wait))
	}
	for _, p := range prompts {
		if offers(tools, p.needs...) {
			server.AddPrompt(&p.Prompt, p.get)
		}
	}
	addReadme(server, e)
	server.AddReceivingMiddleware(survivePanics, listInOrder(tools))
	return server
}

// survivePanics makes a panic the failure of one request.
func survivePanics(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			log.Printf("panic in %s: %v\n%s", method, cause, debug.Stack())
			// The cause stays out of the reply, since nothing has masked it.
			const message = "internal error in ripple: please report it, with the stack in the server's log"
			if method == "tools/call" {
				result = textResult(message, true)
				err = nil
			} else {
				result = nil
				err = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: message}
			}
		}()
		return next(ctx, method, request)
	}
}

// listInOrder lists the tools in the given order, where the SDK would sort them
// by name.
func listInOrder(tools []tool) mcp.Middleware {
	place := func(listed *mcp.Tool) int {
		return slices.IndexFunc(tools, func(t tool) bool { return t.Name == listed.Name })
	}
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if list, ok := result.(*mcp.ListToolsResult); ok && list != nil {
				slices.SortFunc(list.Tools, func(a, b *mcp.Tool) int { return place(a) - place(b) })
			}
			return result, err
		}
	}
}
