package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ripple/engine"
)

// HTTPOptions configure a server for many clients.
type HTTPOptions struct {
	Options

	// Addr is PORT, :PORT or HOST:PORT. Without a host it is on loopback.
	Addr string

	// Token is the bearer token that every request must carry. Only on loopback
	// may NoAuth stand in for it.
	Token  string
	NoAuth bool

	// HostNames lists further host names by which clients reach the server, as through
	// a proxy.
	HostNames []string

	// Listening, if set, is told the server's URL once it takes connections.
	Listening func(url string)
}

// limits bound what clients can make a server hold.
type limits struct {
	body     int64         // bytes in a request
	requests int           // HTTP requests under way
	running  int           // calls at work
	calls    int           // calls at work or waiting their turn
	sessions int           // clients that have shaken hands
	idle     time.Duration // before such a client is forgotten
}

var defaultLimits = limits{
	body:     1 << 20,
	requests: 512,
	running:  16,
	calls:    256,
	sessions: 4096,
	idle:     30 * time.Minute,
}

// ServeHTTP serves Streamable HTTP at /mcp. When ctx is done it takes no more
// requests, finishes those that it has, and returns nil.
//
// Unless the clients may see the user's terminal, give it an engine with NoCaptures.
func ServeHTTP(ctx context.Context, e *engine.Engine, options HTTPOptions) error {
	tools, err := pickTools(e, options.Tools)
	if err != nil {
		return err
	}
	return serveHTTP(ctx, e, tools, options, defaultLimits)
}

func serveHTTP(ctx context.Context, e *engine.Engine, tools []tool, options HTTPOptions, l limits) error {
	address, g, err := options.resolve()
	if err != nil {
		return err
	}
	network := "tcp"
	if address.IP.To4() != nil {
		network = "tcp4" // or else 0.0.0.0 would take IPv6 too
	}
	listener, err := net.ListenTCP(network, address)
	if err != nil {
		return fmt.Errorf("%w: choose another address for --http", err)
	}
	options.Wait = cmp.Or(options.Wait, defaultWait)
	server := newServer(e, tools, options.Options)
	work, stopWork := context.WithCancel(context.Background())
	server.AddReceivingMiddleware(takeTurns(work, l))
	defer func() {
		stopWork()
		for session := range server.Sessions() {
			_ = session.Close() // Its client is gone.
		}
	}()

	web := &http.Server{
		Handler:           g.guard(capRequests(l.requests, transport(ctx, server, l))),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	if options.Listening != nil {
		options.Listening("http://" + listener.Addr().String() + "/mcp")
	}
	select {
	case err := <-failed:
		return fmt.Errorf("serving MCP: %w", err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), options.Wait+answerTime)
	defer cancel()
	if err := web.Shutdown(grace); err != nil {
		return errors.Join(fmt.Errorf("some requests were cut off: %w", err), web.Close())
	}
	return nil
}

// resolve returns the address to listen on, and the gate that suits it.
func (o HTTPOptions) resolve() (*net.TCPAddr, gate, error) {
	host, port, err := net.SplitHostPort(o.Addr)
	if err != nil {
		host, port = "", o.Addr
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, gate{}, usage("bad address %q: give a port such as 8080, or HOST:PORT", o.Addr)
	}
	address, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	switch {
	case err != nil:
		return nil, gate{}, fmt.Errorf("bad address %q: %w", o.Addr, err)
	case o.NoAuth && (!address.IP.IsLoopback() || len(o.HostNames) > 0):
		return nil, gate{}, usage("--no-auth is only for a server on loopback, with no --host-name: set a token instead")
	case !o.NoAuth && o.Token == "":
		return nil, gate{}, usage("HTTP needs a bearer token: set RIPPLE_TOKEN or give --token-file, or on loopback --no-auth")
	case strings.ContainsFunc(o.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, gate{}, usage("the token must be one word of ASCII, such as `openssl rand -hex 32` prints")
	}
	return address, newGate(o, host, address.IP.IsLoopback()), nil
}

// sessionless is the first version of the protocol that has no handshake.
const sessionless = "2026-07-28"

// transport serves both generations of the protocol, which no one handler of the SDK
// does. It offers no stream for GET, since the server never speaks first.
func transport(serving context.Context, server *mcp.Server, l limits) http.Handler {
	handler := func(stateless bool) http.Handler {
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server {
			return server
		}, &mcp.StreamableHTTPOptions{
			Stateless:                    stateless,
			SessionTimeout:               l.idle,
			MaxRequestBodyBytes:          l.body,
			PropagateRequestCancellation: true,
			DisableLocalhostProtection:   true, // The gate checks the Host, and knows a proxy's names.
		})
	}
	withSessions, without := handler(false), handler(true)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/mcp" && r.URL.Path != "/":
			http.Error(w, "ripple serves MCP at /mcp", http.StatusNotFound)
		case r.Method != http.MethodPost && r.Method != http.MethodDelete:
			w.Header().Set("Allow", "POST, DELETE")
			http.Error(w, "ripple takes MCP requests by POST", http.StatusMethodNotAllowed)
		case r.Header.Get("Mcp-Method") == "subscriptions/listen": // It would hold up the shutdown.
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(serving, cancel)()
			without.ServeHTTP(w, r.WithContext(ctx))
		case r.Header.Get("Mcp-Protocol-Version") >= sessionless:
			without.ServeHTTP(w, r)
		case r.Header.Get("Mcp-Session-Id") == "" && countSessions(server) >= l.sessions:
			busy(w, "too many clients")
		default:
			withSessions.ServeHTTP(w, r)
		}
	})
}

func countSessions(server *mcp.Server) (n int) {
	for range server.Sessions() {
		n++
	}
	return n
}
