//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var long = flag.Bool("long", false, "also run the tests whose names start with TestLong; see make test-long")

func needLong(t *testing.T) {
	t.Helper()
	if !*long {
		t.Skip("run make test-long, with Node.js 22 or later")
	}
}

// officialTool returns the path of one of the MCP project's programs.
func officialTool(t *testing.T, name string) string {
	t.Helper()
	needLong(t)
	path, err := filepath.Abs(filepath.Join("testdata", "conformance", "node_modules", ".bin", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// The other scenarios call the tools, prompts and resources of the suite's own
// sample server, or need a capability that ripple does not announce.
var scenarios = []string{
	"server-initialize", "ping", "logging-set-level", "tools-list", "resources-list", "prompts-list",
	"completion-complete", "server-sse-multiple-streams", "dns-rebinding-protection",
}

func TestLongConformance(t *testing.T) {
	suite := officialTool(t, "conformance")
	p := committed(t)
	endpoint, _ := listen(t, p, "--no-auth")
	for _, scenario := range scenarios {
		output, err := p.command(t, suite, "server", "--url", endpoint, "--scenario", scenario).CombinedOutput()
		_, summary, _ := strings.Cut(string(output), "Passed: ")
		if err != nil || !strings.Contains(summary, " 0 failed") || strings.HasPrefix(summary, "0/") {
			t.Errorf("%s: %v\n%s", scenario, err, output)
		}
		t.Logf("%s: %s", scenario, strings.TrimSpace(summary))
	}
}

func TestLongInspector(t *testing.T) {
	inspector := officialTool(t, "mcp-inspector")
	p := committed(t)
	p.output(t, "sh", "-c", "echo 'func Refund() int { return -Total(5) }' >>checkout.go")
	endpoint, _ := listen(t, p, "--captures")
	for transport, target := range map[string][]string{
		"stdio": {"--cli", binary, "mcp"},
		"http":  {"--cli", endpoint, "--header", "Authorization: Bearer " + testToken},
	} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			inspect := func(args ...string) (result struct {
				Tools   []struct{ Name string }
				Content []struct{ Text string }
				IsError bool
			},
			) {
				output := p.output(t, inspector, slices.Concat(target, args)...)
				if err := json.Unmarshal([]byte(output), &result); err != nil {
					t.Fatalf("%v in %s", err, output)
				}
				return result
			}
			tools := inspect("--method", "tools/list", "--strict").Tools
			if len(tools) != 17 {
				t.Errorf("the tools are %v", tools)
			}
			for _, tool := range tools {
				args := []string{"--method", "tools/call", "--tool-name", tool.Name}
				needed := map[string]string{"search_code": "pattern=Total", "find_symbol": "query=Total", "trace_calls": "symbol=Checkout"}
				if argument, ok := needed[tool.Name]; ok {
					args = append(args, "--tool-arg", argument)
				}
				if got := inspect(args...); got.IsError || len(got.Content) != 1 || got.Content[0].Text == "" {
					t.Errorf("%s gave %+v", tool.Name, got)
				}
			}
		})
	}
}
