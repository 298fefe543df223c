package hosts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestHooksComeAndGoAndLeaveAllElse(t *testing.T) {
	const group = `{"hooks": [{"type": "command", "command": "ripple hook stop || say no"}]}`
	for _, c := range []struct{ host, old string }{
		{"claude-code", "{\n  \"model\": \"opus\"\n}\n"},
		{"claude-code", "{\n  \"hooks\": {\n    \"Stop\": [\n      " + group + "\n    ]\n  }\n}\n"},
		{"gemini", "\uFEFF{\r\n  // mine\r\n  \"hooks\": {\r\n    \"BeforeTool\": []\r\n  }\r\n}\r\n"},
		{"cursor", "{\n\t\"version\": 1,\n\t\"hooks\": {\n\t\t\"stop\": [\n\t\t\t{\"command\": \"./audit\"}\n\t\t]\n\t}\n}"},
		{"copilot", ""},
	} {
		h, file := host(c.host), filepath.Join(t.TempDir(), "hooks.json")
		content := func() string { text, _ := os.ReadFile(file); return string(text) }
		if err := os.WriteFile(file, []byte(c.old), 0o600); err != nil {
			t.Fatal(err)
		}
		for i, program := range []string{"/old/ripple", "/bin/ripple", "/bin/ripple"} {
			if changed, err := h.WriteHooks(file, program); err != nil || changed != (i < 2) {
				t.Fatalf("write %d into %q: changed is %v, with %v", i, c.old, changed, err)
			}
		}
		if got := content(); strings.Count(got, `"/bin/ripple hook st`) != 2 || strings.Contains(got, "/old/") {
			t.Errorf("got\n%s", got)
		}
		if _, err := h.RemoveHooks(file); err != nil || content() != c.old {
			t.Errorf("got %q for %q, with %v", content(), c.old, err)
		}
	}
}

func TestAHookLeavesAGroupThatItShares(t *testing.T) {
	const shared = `{"hooks": {"Stop": [{"hooks": [{"command": "lint"}, {"command": "'/a b/ripple' hook stop"}]}]}}`
	got, err := host("codex").hooks.without([]byte(shared))
	if want := `{"hooks": {"Stop": [{"hooks": [{"command": "lint"} ]}]}}`; err != nil || string(got) != want {
		t.Errorf("got %s, with %v", got, err)
	}
}

func TestHooksAreRefusedByAFileThatIsAmiss(t *testing.T) {
	for old, want := range map[string]string{
		`{"hooks": {"Stop": {}}}`: `its "Stop" is not a list`,
		`{"hooks": []}`:           `its "hooks" is not an object`,
		`{"hooks": `:              "not valid JSON",
	} {
		if _, err := host("codex").hooks.merge([]byte(old), "ripple"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v for %s", err, old)
		}
	}
}
