package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type toolCall struct {
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments"`
}

// A session is what the TypeScript client saw.
type session struct {
	Server, Instructions string
	Tools                []struct{ Name string }
	Results              []struct {
		Content           []struct{ Text string }
		StructuredContent any
		IsError           bool
	}
	Errors []string
}

// drive makes calls to "ripple mcp" with the official TypeScript client.
func drive(t *testing.T, p project, calls ...toolCall) session {
	t.Helper()
	client, err := filepath.Abs(filepath.Join("testdata", "mcpclient"))
	if err != nil {
		t.Fatal(err)
	}
	if !exists(filepath.Join(client, "node_modules")) {
		lack(t, "the TypeScript MCP client is missing: run make test, or npm ci in "+client)
	}
	list, err := json.Marshal(calls)
	if err != nil {
		t.Fatal(err)
	}
	var seen session
	output := p.output(t, "node", filepath.Join(client, "client.mjs"), string(list), binary, "mcp")
	if err := json.Unmarshal([]byte(output), &seen); err != nil || len(seen.Errors) > 0 || len(seen.Results) != len(calls) {
		t.Fatalf("the client saw %s (%v)", output, err)
	}
	return seen
}

func TestToolsPrintWhatCommandsPrint(t *testing.T) {
	t.Parallel()
	p := newProject(t, shop)
	p.output(t, binary, "mark")
	pairs := []struct {
		call    toolCall
		command string
		holds   string
	}{
		{toolCall{"find_impact", map[string]any{"symbol": "Total"}}, "impact Total", "./checkout.go:Checkout"},
		{toolCall{"find_impact", map[string]any{"symbol": "Total", "sites": true}}, "impact Total --sites", "return Total(5)"},
		{toolCall{"find_impact", map[string]any{"symbol": "Total", "tests": true}}, "impact Total --tests", "go test"},
		{
			toolCall{"find_impact", map[string]any{"symbol": "Total", "limit": 1, "format": "json", "repo_path": p.dir}},
			"impact Total --limit 1 --format json", `"tests_total"`,
		},
		{
			toolCall{"compile_context", map[string]any{"changed_symbols": []string{"Total"}, "max_tokens": 900, "meta": "compact"}},
			"context Total --max-tokens 900 --meta compact", "return net * 120 / 100",
		},
		{
			toolCall{"explain_selection", map[string]any{"symbol": "Checkout", "task_description": "tax"}},
			"explain Checkout --task tax", `"included_symbols"`,
		},
		{toolCall{"find_symbol", map[string]any{"query": "tot"}}, "find tot", "func Total("},
		{toolCall{"find_symbol", map[string]any{"unused": true}}, "unused", ":Checkout 3-3, ./total.go:Total 3-4 (tests use it)"},
		{toolCall{"find_symbol", map[string]any{"routes": true}}, "routes", "0 routes in "},
		{toolCall{"tree", map[string]any{"map": true}}, "map", "go test ./..."},
		{toolCall{"trace_calls", map[string]any{"symbol": "Checkout", "depth": 1}}, "calls Checkout --depth 1", ":Total"},
		{toolCall{"trace_calls", map[string]any{"symbol": "TestCheckout", "to": "Total"}}, "path TestCheckout Total", "return Total(5)"},
		{toolCall{"terminal_history", map[string]any{"here": false, "failed": true}}, "term --here=false --failed", "ripple cap"},
		{toolCall{"pack", map[string]any{"targets": []string{"Total"}, "with": []string{"tests"}, "budget": 1000}}, "pack Total --with tests --budget 1000", "func TestCheckout"},
		{toolCall{"scan", map[string]any{"targets": []string{"checkout.go"}, "resolve": true, "message": "Read"}}, "scan checkout.go --resolve -m Read", "net * 120"},
		{toolCall{"diff", map[string]any{}}, "diff", "No changes"},
		{toolCall{"semdiff", map[string]any{"path": "."}}, "semdiff .", "No symbol"},
		{toolCall{"digest", map[string]any{}}, "digest", "3: // Total adds tax."},
		{toolCall{"tree", map[string]any{"path": p.dir}}, "tree", "go.mod"},
	}
	var calls []toolCall
	for _, pair := range pairs {
		calls = append(calls, pair.call)
	}
	seen := drive(t, p, calls...)

	var names []string
	for _, tool := range seen.Tools {
		names = append(names, tool.Name)
	}
	if first := []string{"check_change", "find_impact", "compile_context"}; len(names) < 3 || !slices.Equal(names[:3], first) {
		t.Errorf("the tools are %v, want %v first", names, first)
	}
	if seen.Server != "ripple" || !strings.Contains(seen.Instructions, "find_impact") {
		t.Errorf("the server is %q, with the instructions %q", seen.Server, seen.Instructions)
	}
	for i, pair := range pairs {
		got := seen.Results[i]
		want := p.output(t, binary, strings.Fields(pair.command)...)
		if got.IsError || got.StructuredContent != nil || len(got.Content) != 1 || got.Content[0].Text != want {
			t.Errorf("%v gave %+v\nwant only the text of ripple %s:\n%s", pair.call, got, pair.command, want)
		}
		if !strings.Contains(want, pair.holds) {
			t.Errorf("ripple %s lacks %q:\n%s", pair.command, pair.holds, want)
		}
	}
}

func TestBadInputIsAToolError(t *testing.T) {
	t.Parallel()
	causes := []string{"Totl", "limit", "--allow", "ref"}
	seen := drive(t, newProject(t, shop),
		toolCall{"find_impact", map[string]any{"symbol": "Totl"}},
		toolCall{"find_impact", map[string]any{"symbol": "Total", "limit": -1}},
		toolCall{"compile_context", map[string]any{"task_description": "tax", "repo_path": t.TempDir()}},
		toolCall{"explain_selection", map[string]any{"git_ref": "--all"}},
	)
	for i, got := range seen.Results {
		if !got.IsError || len(got.Content) != 1 || !strings.Contains(got.Content[0].Text, causes[i]) {
			t.Errorf("got %+v, want an error that names %q", got, causes[i])
		}
	}
}
