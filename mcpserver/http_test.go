package mcpserver

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ripple/engine"
)

// post returns a request to the server, with headers as pairs of name and value.
func post(url, body string, headers ...string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, url, strings.NewReader(body))
	r.RequestURI = ""
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

func record(h http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

const local = "http://127.0.0.1:8080/mcp"

func TestAddresses(t *testing.T) {
	for addr, want := range map[string]string{"8080": "127.0.0.1:8080", ":8080": "127.0.0.1:8080", "[::1]:0": "[::1]:0", "0.0.0.0:1": "0.0.0.0:1"} {
		if got, _, err := (HTTPOptions{Addr: addr, Token: "t"}).resolve(); err != nil || got.String() != want {
			t.Errorf("%s is %v (%v), want %s", addr, got, err, want)
		}
	}
	for _, o := range []HTTPOptions{
		{Addr: "8080"},
		{Addr: "8080", Token: "two words"},
		{Addr: "65536", Token: "t"},
		{Addr: "0.0.0.0:8080", NoAuth: true},
		{Addr: "[::]:8080", NoAuth: true},
		{Addr: "8080", NoAuth: true, HostNames: []string{"proxy.example"}},
	} {
		if _, _, err := o.resolve(); err == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
}

func TestGate(t *testing.T) {
	const bearer = "Bearer secret"
	for _, c := range []struct {
		loopback            bool
		host, origin, token string
		want                int
	}{
		{true, "127.0.0.1:8080", "", bearer, 200},
		{true, "[::1]:8080", "", "bearer secret", 200},
		{true, "LOCALHOST:8080", "http://localhost:8080", bearer, 200},
		{true, "proxy.example", "https://proxy.example", bearer, 200},
		{false, "192.0.2.1:8080", "", bearer, 200},
		{true, "127.0.0.1:8080", "", "", 401},
		{true, "127.0.0.1:8080", "", "Bearer secre", 401},
		{true, "127.0.0.1:8080", "", "Basic secret", 401},
		{true, "127.0.0.1:8080", "https://foreign.example", bearer, 403},
		{true, "127.0.0.1:8080", "http://127.0.0.1:3000", bearer, 403},
		{true, "127.0.0.1:8080", "null", bearer, 403},
		{true, "192.0.2.1:8080", "", bearer, 403},
		{true, "", "", bearer, 403},
		{true, "foreign.example:8080", "http://foreign.example:8080", bearer, 403},
		{false, "foreign.example:8080", "", bearer, 403},
	} {
		g := newGate(HTTPOptions{Token: "secret", HostNames: []string{"proxy.example"}}, "", c.loopback)
		r := post(local, "", "Authorization", c.token)
		r.Host = c.host
		if c.origin != "" {
			r.Header.Set("Origin", c.origin)
		}
		if got := record(g.guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})), r).Code; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestSessionsAreBoundedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := limits{body: 1000, sessions: 1, idle: time.Minute}
		h := transport(t.Context(), newServer(nil, faulty, Options{}), l)
		id := record(h, post(local, initialize)).Header().Get("Mcp-Session-Id")
		want := func(code int, r *http.Request) {
			t.Helper()
			if got := record(h, r); got.Code != code {
				t.Errorf("got %d %s, want %d", got.Code, got.Body, code)
			}
		}
		want(200, post(local, call(1, "quick", "{}"), "Mcp-Session-Id", id))
		want(413, post(local, call(2, "quick", `"`+strings.Repeat("x", 1000)+`"`), "Mcp-Session-Id", id))
		want(503, post(local, initialize))
		time.Sleep(l.idle + time.Second)
		want(404, post(local, call(3, "quick", "{}"), "Mcp-Session-Id", id))
		want(200, post(local, initialize))
		time.Sleep(l.idle + time.Second)
	})
}

func TestWorkIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := limits{body: 1000, requests: 6, running: 2, calls: 5, sessions: 1, idle: time.Hour}
		server := newServer(nil, faulty, Options{Wait: time.Second})
		server.AddReceivingMiddleware(takeTurns(t.Context(), l))
		h := capRequests(l.requests, transport(t.Context(), server, l))
		id := record(h, post(local, initialize)).Header().Get("Mcp-Session-Id")

		began := time.Now()
		var calls sync.WaitGroup
		for i := range l.calls {
			calls.Go(func() { record(h, post(local, call(i+1, "slow", "{}"), "Mcp-Session-Id", id)) })
		}
		synctest.Wait()
		if got := record(h, post(local, call(9, "quick", "{}"), "Mcp-Session-Id", id)); !strings.Contains(got.Body.String(), "too many calls") {
			t.Errorf("one call too many gave %s", got.Body)
		}
		calls.Wait()
		if took := time.Since(began); took != 3*time.Second { // on the simulated clock
			t.Errorf("five calls of a second, two at a time, took %v", took)
		}
		if got := record(capRequests(0, h), post(local, initialize)); got.Code != http.StatusServiceUnavailable {
			t.Errorf("one request too many gave %d", got.Code)
		}
		time.Sleep(2 * l.idle)
	})
}

// The Go SDK's client speaks the protocol that has no sessions, and a raw one the older.
func TestShutdownFinishesRequests(t *testing.T) {
	started := make(chan struct{})
	finish := make(chan struct{})
	held := faultyTool("held", func(ctx context.Context, _ engine.Request) error {
		started <- struct{}{}
		<-finish
		return ctx.Err()
	})
	ctx, stop := context.WithCancel(t.Context())
	listening := make(chan string)
	done := make(chan error)
	options := HTTPOptions{Addr: "0", NoAuth: true, Listening: func(url string) { listening <- url }}
	go func() { done <- serveHTTP(ctx, nil, []tool{held}, options, defaultLimits) }()
	url := <-listening

	send := func(r *http.Request) (id, body string, err error) {
		response, err := http.DefaultClient.Do(r)
		if err != nil {
			return "", "", err
		}
		defer response.Body.Close()
		data, err := io.ReadAll(response.Body)
		return response.Header.Get("Mcp-Session-Id"), string(data), err
	}
	id, _, _ := send(post(url, initialize))
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: url}, nil)
	if err != nil || id == "" || session.InitializeResult().ProtocolVersion < sessionless {
		t.Fatalf("connecting gave the session %q, and %v", id, err)
	}
	defer session.Close()
	var calls sync.WaitGroup
	calls.Go(func() {
		if result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "held"}); err != nil || result.IsError {
			t.Errorf("got %+v, %v", result, err)
		}
	})
	calls.Go(func() {
		if _, body, err := send(post(url, call(1, "held", "{}"), "Mcp-Session-Id", id)); !strings.Contains(body, "done") {
			t.Errorf("got %q, %v", body, err)
		}
	})
	<-started
	<-started
	stop()
	for err == nil { // until the server has begun to shut down
		_, _, err = send(post(url, `{"jsonrpc":"2.0","id":2,"method":"ping"}`, "Mcp-Session-Id", id))
	}
	close(finish)
	calls.Wait()
	if err := <-done; err != nil {
		t.Error(err)
	}
}
