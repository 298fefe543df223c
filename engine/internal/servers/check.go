package servers

import (
	"context"
	"encoding/json"
	"os"
	"time"

	"ripple/lsp/client"
)

// Check starts the server on an empty folder and ends it again, and learns its
// version on the way. The error continues a sentence that begins with its name.
func (s *Server) Check(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "ripple-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	running, err := client.Start(ctx, client.Options{
		Command: s.Command, Env: s.Env(), Dir: dir, Root: dir, Patience: 30 * time.Second,
	})
	if err != nil {
		return err
	}
	defer running.Close()
	if s.Version == "" {
		s.Version = running.Version()
		// gopls gives all its build information, as JSON.
		var build struct{ Main struct{ Version string } }
		if json.Unmarshal([]byte(s.Version), &build) == nil {
			s.Version = build.Main.Version
		}
	}
	return nil
}

// String returns the server's name, with its version if that is known.
func (s *Server) String() string {
	if s.Version == "" {
		return s.Name
	}
	return s.Name + " " + s.Version
}
