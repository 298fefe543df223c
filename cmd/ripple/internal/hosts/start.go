package hosts

// This file plays a host's part.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Project starts the entry's server as its host would, and returns its default project, or "" if it has none.
func (e Entry) Project(ctx context.Context, open string) (string, error) {
	const patience = 20 * time.Second
	cmd, err := e.command(open)
	if err != nil {
		return "", err
	}
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// In later versions of the protocol, a list of resources cannot ask for the roots.
	options := &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"}
	session, err := e.host.client(open).Connect(ctx, &mcp.CommandTransport{Command: cmd}, options)
	if err != nil {
		said, _, _ := strings.Cut(stderr.String(), "\n")
		if message, ok := strings.CutPrefix(said, "ripple: "); ok { // another program's may hold a secret
			return "", errors.New(message)
		}
		return "", err
	}
	defer session.Close()
	listed, err := session.ListResources(ctx, nil)
	if err != nil || len(listed.Resources) == 0 {
		return "", err
	}
	return url.PathUnescape(strings.TrimSuffix(strings.TrimPrefix(listed.Resources[0].URI, "repo://"), "/readme"))
}

// client returns the host's side of the protocol when it has a project open.
func (h Host) client(project string) *mcp.Client {
	name := &mcp.Implementation{Name: "ripple doctor"}
	if h.Launch != ByRoots {
		return mcp.NewClient(name, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	}
	client := mcp.NewClient(name, nil)
	root := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(project), "/")}
	client.AddRoots(&mcp.Root{URI: root.String()}) //nolint:staticcheck // Hosts still give roots.
	return client
}

// command returns what the host runs when it has a project open.
func (e Entry) command(project string) (*exec.Cmd, error) {
	words := e.line()
	if len(e.words("command")) == 0 {
		return nil, errors.New("its entry has no command")
	}
	for i := 0; e.host.Launch == ByVariable && i < len(words); i++ {
		words[i] = strings.ReplaceAll(words[i], WorkspaceVariable, project)
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = expand("$HOME")
	if e.host.Launch == InProject {
		cmd.Dir = project
	}
	withheld := append(e.Withheld(), "CLAUDE_PROJECT_DIR")
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(withheld, name)
	})
	for name, value := range e.settings() {
		cmd.Env = append(cmd.Env, fmt.Sprint(name, "=", value))
	}
	return cmd, nil
}
