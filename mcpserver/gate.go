package mcpserver

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A gate decides which HTTP requests are let in.
type gate struct {
	token    string // empty if none is needed
	loopback bool
	names    []string // by which the server may be called
}

func newGate(o HTTPOptions, host string, loopback bool) gate {
	g := gate{loopback: loopback, names: []string{"localhost", host}}
	if !o.NoAuth {
		g.token = o.Token
	}
	for _, name := range o.HostNames {
		g.names = append(g.names, hostName(name))
	}
	if machine, err := os.Hostname(); err == nil && !loopback {
		g.names = append(g.names, machine)
	}
	return g
}

func (g gate) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !g.knowsHost(r.Host):
			http.Error(w, "unknown Host: start ripple with --host-name NAME to be reached by that name", http.StatusForbidden)
		case !sameOrigin(r):
			http.Error(w, "foreign Origin: web pages may not call this server", http.StatusForbidden)
		case g.token != "" && !g.hasToken(r):
			w.Header().Set("WWW-Authenticate", `Bearer realm="ripple"`)
			http.Error(w, "missing or wrong token: send the header Authorization: Bearer TOKEN", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// knowsHost keeps out a web page whose own name has been pointed at this machine.
// That takes a name, so an address is always safe.
func (g gate) knowsHost(host string) bool {
	name := hostName(host)
	if address, err := netip.ParseAddr(name); err == nil && (address.IsLoopback() || !g.loopback) {
		return true
	}
	return name != "" && slices.ContainsFunc(g.names, func(known string) bool { return strings.EqualFold(known, name) })
}

func hostName(hostAndPort string) string { return (&url.URL{Host: hostAndPort}).Hostname() }

// sameOrigin reports whether a request comes from no web page, or from the server's
// own host and port.
func sameOrigin(r *http.Request) bool {
	return !slices.ContainsFunc(r.Header.Values("Origin"), func(origin string) bool {
		return !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host)
	})
}

func (g gate) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Sums are compared, so that no length shows.
	given := sha256.Sum256([]byte(strings.TrimSpace(token)))
	wanted := sha256.Sum256([]byte(g.token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

// capRequests turns requests away while n are under way.
func capRequests(n int, next http.Handler) http.Handler {
	open := make(chan struct{}, n)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case open <- struct{}{}:
			defer func() { <-open }()
			next.ServeHTTP(w, r)
		default:
			busy(w, "too many requests")
		}
	})
}

func busy(w http.ResponseWriter, cause string) {
	w.Header().Set("Retry-After", "1")
	http.Error(w, cause+": try again shortly", http.StatusServiceUnavailable)
}

// takeTurns bounds the calls that reach the engine, and ends them with life. The cap
// on requests cannot, since a call outlives a client that hangs up.
func takeTurns(life context.Context, l limits) mcp.Middleware {
	admitted := make(chan struct{}, l.calls)
	running := make(chan struct{}, l.running)
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method != "tools/call" && method != "resources/read" {
				return next(ctx, method, request)
			}
			select {
			case admitted <- struct{}{}:
				defer func() { <-admitted }()
			default:
				return nil, &jsonrpc.Error{
					Code:    jsonrpc.CodeInternalError,
					Message: "too many calls: try again shortly",
				}
			}
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(life, cancel)()
			select {
			case running <- struct{}{}:
				defer func() { <-running }()
				return next(ctx, method, request)
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
	}
}
