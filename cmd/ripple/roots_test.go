//nolint:staticcheck // Roots are deprecated, but hosts still offer them.
package main

import (
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ripple/lsp/protocol"
)

// A host is an MCP client whose user has some folders open.
type host struct {
	*mcp.Client
	session *mcp.ClientSession
}

func root(dir string) *mcp.Root { return &mcp.Root{URI: string(protocol.URI(dir))} }

func startHost(t *testing.T, version string, p project, open []string, args ...string) host {
	t.Helper()
	h := host{Client: mcp.NewClient(&mcp.Implementation{Name: "host"}, nil)}
	for _, dir := range open {
		h.AddRoots(root(dir))
	}
	var err error
	cmd := exec.Command(binary, append([]string{"mcp"}, args...)...)
	cmd.Dir, cmd.Env = p.dir, p.env
	options := &mcp.ClientSessionOptions{ProtocolVersion: version}
	if h.session, err = h.Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.session.Close() })
	if got := h.session.InitializeResult().ProtocolVersion; got != version {
		t.Fatalf("the protocol is %s, want %s", got, version)
	}
	return h
}

func (h host) wants(t *testing.T, path, want string) {
	t.Helper()
	result, err := h.session.CallTool(t.Context(), &mcp.CallToolParams{
		Name:      "tree",
		Arguments: map[string]any{"repo_path": path},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(got, want) {
		t.Errorf("the tree of %q lacks %q:\n%s", path, want, got)
	}
}

func TestTheProjectIsTheOneThatTheHostHasOpen(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) { followRoots(t, version) })
	}
}

func followRoots(t *testing.T, version string) {
	first := newProject(t, map[string]string{"first.txt": "", "README": "The first"})
	second := newProject(t, map[string]string{"second.txt": ""})
	home := t.TempDir()
	atHome := project{dir: home, env: append(first.env, "HOME="+home, "USERPROFILE="+home)}

	h := startHost(t, version, atHome, []string{first.dir})
	uri := "repo://" + url.QueryEscape(first.dir) + "/readme"
	readme, err := h.session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
	if err != nil || !strings.Contains(readme.Contents[0].Text, "The first") {
		t.Errorf("the README is %v, %v", readme, err)
	}
	h.wants(t, "", "first.txt")
	h.wants(t, second.dir, "outside the project")
	h.AddRoots(root(second.dir))
	h.RemoveRoots(root(first.dir).URI)
	h.wants(t, "", "second.txt")
	h.wants(t, first.dir, "outside the project")

	h = startHost(t, version, atHome, []string{home, filepath.Dir(home), "/"})
	h.wants(t, "", "there is no project")
	h.wants(t, first.dir, "outside the project")

	startHost(t, version, atHome, []string{second.dir}, "--repo", first.dir).wants(t, second.dir, "outside the project")
	startHost(t, version, atHome, []string{second.dir}, "--workspace", first.dir).wants(t, "", "second.txt")
	startHost(t, version, atHome, nil, "--workspace", first.dir).wants(t, "", "first.txt")
	startHost(t, version, second, nil, "--workspace", "${workspaceFolder}").wants(t, "", "second.txt")
	second.env = append(second.env, "CLAUDE_PROJECT_DIR="+first.dir)
	startHost(t, version, second, nil).wants(t, "", "first.txt")
}
