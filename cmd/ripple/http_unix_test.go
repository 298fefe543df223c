//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var load = flag.Duration("load", 0, "keep the HTTP clients calling for this long, and check the server's memory")

const testToken = "test-token"

// committed returns the shop as a repository with a README.
func committed(t *testing.T) project {
	p := newProject(t, shop)
	p.output(t, "sh", "-c", "echo 'The shop' >readme.txt && git init -q && git add . && git commit -qm First")
	return p
}

// listen starts "ripple mcp --http" on a free port. At the test's end it must obey SIGTERM.
func listen(t *testing.T, p project, args ...string) (endpoint string, pid int) {
	t.Helper()
	cmd := exec.Command(binary, append([]string{"mcp", "--http", "0"}, args...)...)
	cmd.Dir = p.dir
	cmd.Env = append(slices.Clip(p.env), "RIPPLE_TOKEN="+testToken)
	pipe, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	stderr := bufio.NewReader(pipe)
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM) // Wait tells how that went.
		rest, _ := io.ReadAll(stderr)
		if err := cmd.Wait(); err != nil || len(rest) > 0 {
			t.Errorf("the server ended with %v:\n%s", err, rest)
		}
	})
	line, _ := stderr.ReadString('\n')
	endpoint, ok := strings.CutPrefix(strings.TrimSpace(line), "ripple: serving MCP at ")
	if !ok || !strings.HasPrefix(endpoint, "http://127.0.0.1:") {
		t.Fatalf("the server said %q", line)
	}
	return endpoint, cmd.Process.Pid
}

// headers is a transport that adds them to each request.
type headers map[string]string

var connections = &http.Transport{MaxIdleConnsPerHost: 100}

func (h headers) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range h {
		r.Header.Set(name, value)
	}
	return connections.RoundTrip(r)
}

var authorized = headers{"Authorization": "Bearer " + testToken}

// connect speaks the given version of the protocol, or for "" the newest.
func connect(ctx context.Context, endpoint, protocol string, h headers) (*mcp.ClientSession, error) {
	transport := &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: &http.Client{Transport: h}}
	return mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
}

func mustConnect(t *testing.T, endpoint string) *mcp.ClientSession {
	t.Helper()
	client, err := connect(t.Context(), endpoint, "", authorized)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

// ask returns the text of a call, after "error: " if it failed.
func ask(ctx context.Context, client *mcp.ClientSession, call toolCall) string {
	result, err := client.CallTool(ctx, &mcp.CallToolParams{Name: call.Name, Arguments: call.Arguments})
	if err != nil {
		return "error: " + err.Error()
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	return text
}

func TestHTTPRefusesStrangers(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"token": "from-file\n"})
	endpoint, _ := listen(t, p, "--token-file", "token")
	for want, h := range map[string]headers{
		"Unauthorized": {},
		"Forbidden":    {"Authorization": "Bearer from-file", "Origin": "https://foreign.example"},
		"<nil>":        {"Authorization": "Bearer from-file"},
	} {
		if _, err := connect(t.Context(), endpoint, "", h); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with %v: got %v, want %s", h, err, want)
		}
	}
}

func TestHTTPReadsOnlyWhatIsAllowed(t *testing.T) {
	t.Parallel()
	p := committed(t)
	outside := committed(t)
	allowed := committed(t)
	p.output(t, "ln", "-s", outside.dir, "link")
	p.output(t, "sh", "-c", `mkdir "odd (1)+é" && cd odd* && git init -q && echo Odd >README`)
	endpoint, _ := listen(t, p, "--allow", allowed.dir)
	client := mustConnect(t, endpoint)
	tools, err := client.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	readme := func(encoded string) string {
		result, err := client.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "repo://" + encoded + "/readme"})
		if err != nil {
			return err.Error()
		}
		return result.Contents[0].Text
	}
	relative, _ := filepath.Rel(p.dir, outside.dir)
	for _, folder := range []string{outside.dir, relative, "link"} {
		for _, tool := range tools.Tools {
			properties := tool.InputSchema.(map[string]any)["properties"].(map[string]any)
			for _, name := range []string{"repo", "repo_path", "path"} {
				call := toolCall{tool.Name, map[string]any{name: folder}}
				if tool.Name == "search_code" {
					call.Arguments["pattern"] = "Total"
				}
				if properties[name] != nil && !strings.HasPrefix(ask(t.Context(), client, call), "error: ") {
					t.Errorf("%v is answered", call)
				}
			}
		}
		if got := readme(url.PathEscape(folder)); !strings.Contains(got, "--allow") {
			t.Errorf("the README of %s is %q", folder, got)
		}
	}

	if got := ask(t.Context(), client, toolCall{"recent_commits", map[string]any{"repo": allowed.dir}}); !strings.Contains(got, `"subject":"First"`) {
		t.Errorf("an allowed repository gave %s", got)
	}
	if got := readme("odd%20(1)%2B%C3%A9"); got != "Odd\n" {
		t.Errorf("the README under an odd name is %q", got)
	}
	list, err := client.ListResources(t.Context(), nil)
	if err != nil || len(list.Resources) != 1 {
		t.Fatalf("the resources are %+v (%v)", list, err)
	}
	if got := readme(strings.TrimSuffix(strings.TrimPrefix(list.Resources[0].URI, "repo://"), "/readme")); got != "The shop\n" {
		t.Errorf("%s is %q", list.Resources[0].URI, got)
	}
	completed, err := client.Complete(t.Context(), &mcp.CompleteParams{
		Ref:      &mcp.CompleteReference{Type: "ref/resource", URI: "repo://{repo}/readme"},
		Argument: mcp.CompleteParamsArgument{Name: "repo"},
	})
	if err != nil || len(completed.Completion.Values) != 1 || readme(url.PathEscape(completed.Completion.Values[0])) != "The shop\n" {
		t.Errorf("the completion is %+v (%v)", completed, err)
	}
}

func TestHTTPHidesCapturesUnlessAsked(t *testing.T) {
	t.Parallel()
	p := committed(t)
	if err := p.command(t, binary, "cap", "--", "sh", "-c", "echo on-my-screen; exit 1").Run(); err == nil {
		t.Fatal("the command did not fail")
	}
	for shown, args := range map[bool][]string{false: nil, true: {"--captures"}} {
		endpoint, _ := listen(t, p, args...)
		client := mustConnect(t, endpoint)
		for _, name := range []string{"terminal_history", "pack"} {
			if got := ask(t.Context(), client, toolCall{Name: name}); strings.Contains(got, "on-my-screen") != shown {
				t.Errorf("with %v, %s gave:\n%s", args, name, got)
			}
		}
	}
}

func TestFiftyClients(t *testing.T) {
	t.Parallel()
	endpoint, pid := listen(t, committed(t))
	calls := map[string]toolCall{
		"./checkout.go:Checkout": {"find_impact", map[string]any{"symbol": "Total"}},
		"net * 120":              {"compile_context", map[string]any{"changed_symbols": []string{"Total"}}},
		`"total":3`:              {"search_code", map[string]any{"pattern": "Total"}},
		`"subject":"First"`:      {Name: "recent_commits"},
		"checkout.go":            {Name: "tree"},
	}
	end := time.Now().Add(*load)
	var clients sync.WaitGroup
	var answered atomic.Int64
	for i := range 50 {
		clients.Go(func() {
			for again := true; again && !t.Failed(); again = time.Now().Before(end) {
				client, err := connect(t.Context(), endpoint, []string{"", "2025-11-25"}[i%2], authorized)
				if err != nil {
					t.Error(err)
					return
				}
				for want, call := range calls {
					if got := ask(t.Context(), client, call); !strings.Contains(got, want) {
						t.Errorf("%v gave %s", call, got)
					}
					answered.Add(1)
				}
				client.Close()
			}
		})
	}
	if *load > 0 {
		checkMemory(t, pid)
	}
	clients.Wait()
	t.Logf("%d calls", answered.Load())
}

// checkMemory fails if a process holds much more at the end of the load than halfway.
func checkMemory(t *testing.T, pid int) {
	var sizes []int
	for range 12 {
		time.Sleep(*load / 12)
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
		fields := strings.Fields(string(status))
		if len(fields) < 2 {
			t.Error("the server's memory can only be read on Linux")
			return
		}
		pages, _ := strconv.Atoi(fields[1])
		sizes = append(sizes, pages*os.Getpagesize()>>20)
	}
	t.Logf("resident MiB: %v", sizes)
	if early, late := slices.Max(sizes[:6]), slices.Max(sizes[6:]); late > early*115/100 {
		t.Errorf("the memory grew from %d to %d MiB", early, late)
	}
}

// The TypeScript client checks structured content against the output schemas.
func TestGitToolsAreStructured(t *testing.T) {
	t.Parallel()
	p := committed(t)
	p.output(t, "sh", "-c", "git mv total.go tax.go && echo A=b >.env && git add .env")
	commands := []string{"commits", "changes", "search Total"}
	seen := drive(t, p, toolCall{"recent_commits", map[string]any{}}, toolCall{"changed_files", map[string]any{}},
		toolCall{"search_code", map[string]any{"pattern": "Total"}})
	for i, got := range seen.Results {
		text := p.output(t, binary, append(strings.Fields(commands[i]), "--format", "json")...)
		var want any
		if err := json.Unmarshal([]byte(text), &want); err != nil || got.Content[0].Text != text || fmt.Sprint(got.StructuredContent) != fmt.Sprint(want) {
			t.Errorf("got %+v, want %s (%v)", got, text, err)
		}
	}
}

func TestPipedHandshakeIsAlwaysAnswered(t *testing.T) {
	t.Parallel()
	const script = `printf '%s\n' '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}' \
		'{"jsonrpc":"2.0","id":2,"method":"tools/list"}' | ripple mcp`
	p := newProject(t, shop)
	for range 100 {
		if got := p.output(t, "sh", "-c", script); !strings.Contains(got, `"id":1,"result"`) || !strings.Contains(got, `"id":2,"result"`) {
			t.Fatalf("got %s", got)
		}
	}
}
