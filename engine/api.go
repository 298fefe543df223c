// Package engine answers ripple's questions about a repository. It is the one
// API under the command line, the MCP server and the code-lens server: options
// go in, and an [Answer] comes out, ready to be shown as it is.
package engine

import (
	"context"
	"time"

	"ripple/engine/internal/view/clipboard"
)

// Options configure an [Engine].
type Options struct {
	// Dir is a folder of the default project, which is the repository around
	// it. Empty means the working directory.
	Dir string

	// Allow lists further folders that requests may name.
	Allow []string

	// NoCaptures keeps the user's terminal out of every answer: [Engine.Captures]
	// fails, and [Engine.Pack] shows no captured failure.
	NoCaptures bool
}

// A Request holds the options that every question takes.
type Request struct {
	// Repo is a folder of the project to ask about. Empty means the default one.
	Repo string

	// From is an absolute folder, such as the working directory, in which relative
	// paths are tried before the project's root. A whole symbol ID is not such a path.
	From string

	// Wait bounds the wait for the index. After it, the answer is partial and
	// says so, while indexing goes on. Zero waits for a whole answer.
	Wait time.Duration

	// Ceiling, if set, is the most tokens of o200k_base that an answer has, unless its
	// options ask for more. One that is cut says how to get the rest.
	Ceiling int

	// Progress, if set, is called from time to time while the request waits
	// for the index, and never after the request has returned.
	Progress func(Progress)
}

// Progress says how far indexing has come.
type Progress struct {
	Message     string
	Done, Total int // in files; Total is zero while it is unknown, and may grow
}

// An Answer is the reply to a question.
type Answer struct {
	// Text is the whole reply, with secrets masked. It ends in a newline.
	Text string

	// Complete is false if the reply names a gap in its coverage.
	Complete bool

	// Broken is set if the reply is a verdict, and names a broken place.
	Broken bool
}

// Copy puts an answer on the user's clipboard: over SSH, through the terminal.
func (a Answer) Copy(ctx context.Context) error { return clipboard.Copy(ctx, a.Text) }

// A Format is a way to write an answer. The zero value is text.
type Format string

// The formats. Each question says which it offers.
const (
	FormatText     Format = "text"
	FormatJSON     Format = "json"
	FormatMarkdown Format = "markdown"
	FormatMermaid  Format = "mermaid"
	FormatHTML     Format = "html"     // one page, which needs no server and no network
	FormatCommands Format = "commands" // only those that run the tests of an impact, for a POSIX shell
	FormatGitHub   Format = "github"   // the annotations of GitHub Actions
)

// A UsageError reports an option that could never be right, such as a negative
// limit, as opposed to one that does not fit this repository.
type UsageError struct {
	Message string
}

func (e *UsageError) Error() string { return e.Message }
