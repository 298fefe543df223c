package hosts

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"
)

var server = Server{Command: "/bin/ripple", Args: []string{"mcp"}}

func host(name string) Host {
	h, _ := Find(name)
	return h
}

func TestMergeKeepsAllElse(t *testing.T) {
	const entry = "\"ripple\": {\n      \"command\": \"/bin/ripple\",\n      \"args\": [\"mcp\"]\n    }"
	passed := "env_vars = " + literal(variables) + "\n"
	table := "[mcp_servers.ripple]\ncommand = \"/bin/ripple\"\nargs = [\"mcp\"]\n" + passed
	crlf := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	for _, c := range []struct{ host, old, want string }{
		{"gemini", "", "{\n  \"mcpServers\": {\n    " + entry + "\n  }\n}\n"},
		{
			"gemini", "// top\n{\n  \"big\": 12345678901234567890 // last\n}",
			"// top\n{\n  \"big\": 12345678901234567890, // last\n  \"mcpServers\": {\n    " + entry + "\n  }\n}",
		},
		{
			"gemini", crlf("{\n  \"mcpServers\": {\n    \"a\": {}, /* b */\n  },\n}\n"),
			crlf("{\n  \"mcpServers\": {\n    \"a\": {}, /* b */\n    " + entry + "\n  },\n}\n"),
		},
		{
			"gemini", `{"mcpServers":{"ripple":{"command":/* c */"ripple","env":{"A":"b"},"args":["mcp",]}}}`,
			`{"mcpServers":{"ripple":{"command":/* c */"/bin/ripple","env":{"A":"b"},"args":["mcp",]}}}`,
		},
		{"gemini", "{} // end", "{\n  \"mcpServers\": {\n    " + entry + "\n  }\n} // end"},
		{"gemini", "// only", "// only\n{\n  \"mcpServers\": {\n    " + entry + "\n  }\n}\n"},
		{"gemini", "{\n  \"mcpServers\": null\n}", "{\n  \"mcpServers\": {\n    " + entry + "\n  }\n}"},
		{"codex", "", table},
		{"codex", "# top\n[mcp_servers.a]\ncommand = 'a' # a", "# top\n[mcp_servers.a]\ncommand = 'a' # a\n\n" + table},
		{"codex", crlf("a = '''\n[mcp_servers.ripple]\n'''\n"), crlf("a = '''\n[mcp_servers.ripple]\n'''\n\n" + table)},
		{
			"codex", "[mcp_servers.\"ripple\"] # h\nargs = [\n  'a#b',\n] # after\n[mcp_servers.ripple.env]\nargs = 'x'\n",
			"[mcp_servers.\"ripple\"] # h\ncommand = \"/bin/ripple\"\n" + passed + "args = [\"mcp\"] # after\n[mcp_servers.ripple.env]\nargs = 'x'\n",
		},
		{"codex", strings.Replace(table, passed, "env_vars = ['OWN']\n", 1), strings.Replace(table, `["RIPPLE`, `["OWN", "RIPPLE`, 1)},
	} {
		for _, old := range []string{c.old, c.want} { // A second merge changes nothing.
			if got, err := host(c.host).merge([]byte(old), server); err != nil || string(got) != c.want {
				t.Errorf("from %q\ngot  %q (%v)\nwant %q", old, got, err, c.want)
			}
		}
	}
}

func TestRemovingUndoesAMerge(t *testing.T) {
	for name, texts := range map[string][]string{
		"gemini": {
			"// top\n{\n  \"big\": 1 // last\n}",
			"\uFEFF{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {} /* b */\r\n\t},\r\n\t\"z\": 1\r\n}\r\n",
			"{\n  \"mcpServers\": {\n    // none yet\n  }\n}\n",
		},
		"codex": {"", "# top\n[mcp_servers.a]\ncommand = 'a' # a\n", "a = '''\r\n[mcp_servers.ripple]\r\n'''\r\n"},
	} {
		for _, old := range texts {
			merged, errMerge := host(name).merge([]byte(old), server)
			if got, err := host(name).without(merged); errMerge != nil || err != nil || string(got) != old {
				t.Errorf("from %q\ngot  %q (%v, %v)\nwant %q", merged, got, errMerge, err, old)
			}
		}
	}
}

func TestRemovingKeepsWhatCameLater(t *testing.T) {
	for _, c := range []struct{ host, old, want string }{
		{"cursor", `{"mcpServers":{"ripple":{"command":"ripple","args":["mcp"]} ,"b":{}}}`, `{"mcpServers":{"b":{}}}`},
		{"cursor", "{\"mcpServers\":{\"a\":{}, // a\n\"ripple\":{}}}", "{\"mcpServers\":{\"a\":{} // a\n}}"},
		{
			"codex", "[mcp_servers.ripple]\ncommand = 'ripple'\nargs = ['mcp']\n\n# b\n[b]\nc = 1\n\n" +
				"[mcp_servers.ripple.env]\nA = 'b'",
			"\n# b\n[b]\nc = 1\n",
		},
		{
			"codex", "[mcp_servers.ripple] # a\n# b\ncommand = 'ripple' # c\nargs = [ # d\n'mcp', '#']\n[e]\n",
			"# a\n# b\n# c\n# d\n[e]\n",
		},
		{
			"cursor",
			"{\n  \"mcpServers\": /* a */ {\"ripple\": { // b\n\"env\": {\"c\": \"//\"}}} /* d */,\n  \"e\": 1\n}",
			"{\n  /* a */\n  // b\n  /* d */\n  \"e\": 1\n}",
		},
		{"cursor", "{\"mcpServers\":{\"ripple\":{ // a\n},\"b\":{}}}", "{\"mcpServers\":{// a\n\"b\":{}}}"},
	} {
		if got, err := host(c.host).without([]byte(c.old)); err != nil || string(got) != c.want {
			t.Errorf("from %q\ngot  %q (%v)\nwant %q", c.old, got, err, c.want)
		}
	}
}

func TestRefusalChangesNothing(t *testing.T) {
	for _, c := range []struct{ host, old, cause string }{
		{"cursor", "{\n\"a\": ", "line 2"},
		{"cursor", "\xff\xfe{\x00}\x00", "UTF-16"},
		{"cursor", "[]", "not an object"},
		{"cursor", `{"mcpServers": 1}`, "not an object"},
		{"cursor", `{"mcpServers": {}, "mcpServers": {}}`, "twice"},
		{"cursor", `{"mcpServers": {"ripple": {"url": "http://127.0.0.1:1"}}}`, "remote"},
		{"cursor", `{"mcpServers": {"ripple": {"args": ["a" /* why */]}}}`, "comment"},
		{"cursor", `{"mcpServers": {"ripple": {"command": "npx", "args": ["ledger", "mcp"]}}}`, "another program"},
		{"cursor", `{"mcpServers": {"ripple": {"command": "/bin/ripple", "args": ["serve"]}}}`, "another program"},
		{"codex", "\n[a", "line 2"},
		{"codex", "mcp_servers = 1", "tables"},
		{"codex", "mcp_servers = {a = {command = 'a'}}", "tables"},
		{"codex", "[mcp_servers.ripple]\nurl = 'http://127.0.0.1:1'", "remote"},
		{"codex", "[mcp_servers.ripple]\nargs = [ # why\n'a']", "comment"},
	} {
		file := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(file, []byte(c.old), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := host(c.host).Write(file, server)
		if now, _ := os.ReadFile(file); err == nil || !strings.Contains(err.Error(), c.cause) || string(now) != c.old {
			t.Errorf("%q became %q (%v), want a refusal that says %q", c.old, now, err, c.cause)
		}
	}
	if _, err := host("gemini").Config(Server{Command: "/a/$b"}); err == nil {
		t.Error("a path that Gemini CLI would expand was accepted")
	}
}

func TestWriteKeepsLinkAndMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	dir := t.TempDir()
	link := filepath.Join(dir, "link")
	target := filepath.Join(dir, "target")
	for _, err := range []error{os.WriteFile(target, []byte("{}"), 0o600), os.Chmod(target, 0o640), os.Symlink(target, link)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	changed, err := host("vscode").Write(link, server)
	text, mode, _ := read(target)
	if files, _ := os.ReadDir(dir); !changed || err != nil || mode != 0o640 || !strings.Contains(string(text), `"servers"`) || len(files) != 2 {
		t.Errorf("changed %v (%v), leaving %v, and %q with mode %v", changed, err, files, text, mode)
	}
}

func TestAnyPathIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for name, decode := range map[string]func([]byte, any) error{"claude-desktop": json.Unmarshal, "codex": toml.Unmarshal} {
			var text []byte
			for range 2 { // a new entry, then over the old one
				folder := rapid.String().Draw(t, "folder")
				repo := rapid.String().Draw(t, "repo")
				s := Server{Command: folder + "/ripple", Args: []string{"mcp", "--repo", "/" + repo}}
				var file map[string]map[string]Server
				var err error
				if text, err = host(name).merge(text, s); err == nil {
					err = decode(text, &file)
				}
				if got := file[host(name).list]["ripple"]; err != nil || got.Command != s.Command || !slices.Equal(got.Args, s.Args) {
					t.Fatalf("%s: %q reads as %q (%v), want %q", name, text, got, err, s)
				}
			}
		}
	})
}
