package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var realHosts = flag.Bool("hosts", false, "have real agent hosts start ripple; see make test-hosts")

// isolate returns a function that runs commands in a project with the hosts on PATH. They
// have no account, a new home folder, and a network that has only loopback.
func isolate(t *testing.T, p project) func(command string) string {
	if !*realHosts {
		t.Skip("run make test-hosts")
	}
	dir, err := filepath.Abs(filepath.Join("testdata", "hosts"))
	if err != nil {
		t.Fatal(err)
	}
	programs := filepath.Join(dir, "node_modules", ".bin")
	p.env = append(p.env, "PATH="+programs+string(filepath.ListSeparator)+os.Getenv("PATH"), "MODEL="+filepath.Join(dir, "model.mjs"))
	answers := map[string]string{ // to their first questions
		".claude.json":          fmt.Sprintf(`{"projects": {%q: {"hasTrustDialogAccepted": true}}}`, p.dir),
		".gemini/settings.json": `{"security": {"auth": {"selectedType": "gemini-api-key"}}}`,
	}
	if err := writeFiles(strings.TrimPrefix(p.env[0], "HOME="), answers); err != nil {
		t.Fatal(err)
	}
	return func(command string) string {
		return p.output(t, "unshare", "--map-root-user", "--net", "timeout", "120", "sh", "-c", "exec 2>&1; ip link set lo up; "+command)
	}
}

func TestRealHostsStartTheServer(t *testing.T) {
	for name, c := range map[string]struct{ command, want string }{
		"Claude Code": {"claude mcp list", `ripple: .*Connected`},
		"Gemini CLI":  {"GEMINI_CLI_TRUST_WORKSPACE=true gemini mcp list", `ripple: .*Connected`},
		"OpenCode":    {"opencode mcp list", `✓ ripple .*connected`},
		"Codex": { // Its own list starts nothing, so its server for editors is asked.
			`(echo '{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}'; echo '{"method":"initialized"}'
			echo '{"id":2,"method":"mcpServerStatus/list","params":{}}'; sleep 20) | codex app-server`,
			`"name":"ripple".*find_impact`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			isolated := isolate(t, committed(t))
			if got := isolated(binary + " setup --write"); !strings.Contains(got, "Restart "+name) {
				t.Fatalf("setup did not find it:\n%s", got)
			}
			if got := isolated(c.command); !regexp.MustCompile(c.want).MatchString(got) {
				t.Errorf("no %s in\n%.3000s", c.want, got)
			}
		})
	}
}

func TestRealHostsPassOnWhatAHookSays(t *testing.T) {
	const address = "http://127.0.0.1:8080"
	for name, command := range map[string]string{
		"claude-code": "ANTHROPIC_BASE_URL=" + address + " ANTHROPIC_API_KEY=none claude -p",
		"gemini":      "GEMINI_CLI_TRUST_WORKSPACE=true GOOGLE_GEMINI_BASE_URL=" + address + " GEMINI_API_KEY=none gemini -m gemini-2.5-pro -p",
		"codex": `codex exec --dangerously-bypass-hook-trust -c model_provider=scripted ` +
			`-c 'model_providers.scripted={name="scripted",base_url="` + address + `"}'`,
	} {
		t.Run(name, func(t *testing.T) {
			isolated := isolate(t, newRepository(t, hookShop))
			isolated(binary + " setup --hooks " + name)
			got := isolated(`node "$MODEL" & model=$!; sleep 1; ` + command + ` "Rename the fee" </dev/null; kill $model`)
			if !strings.Contains(got, "The model was told: ripple found that your edits have broken 1 place") {
				t.Errorf("the model was told nothing in\n%.3000s", got)
			}
		})
	}
}
