//go:build !unix

package mcpserver

import "io"

// abandoned reports whether out is known to have no reader. On this system that
// shows only when a write fails.
func abandoned(io.Writer) bool { return false }
