package servers

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ripple/lsp/client"
)

// Check starts the server on an empty folder and ends it again, and learns its
// version on the way. The error continues a sentence that begins with its name.
// It does nothing for one that does not speak LSP.
func (s *Server) Check(ctx context.Context) error {
	if !s.SpeaksLSP() {
		return nil
	}
	dir, err := os.MkdirTemp("", "ripple-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	options := s.Options(filepath.Join(dir, "project"), dir)
	if err := os.Mkdir(options.Root, 0o700); err != nil {
		return err
	}
	options.Patience = time.Minute
	running, err := client.Start(ctx, options)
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
		// Others give a sentence, such as "Debian clangd version 19.1.7 (3) linux".
		for word := range strings.FieldsSeq(s.Version) {
			if '0' <= word[0] && word[0] <= '9' {
				s.Version = word
				break
			}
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
