// Package engine answers ripple's questions about a repository. It is the one
// API under the command line, the MCP server and the code-lens server: options
// go in, and an [Answer] comes out, ready to be shown as it is.
package engine

import "time"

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
}

// A Format is a way to write an answer. The zero value is text.
type Format string

// The formats. Each question says which it offers.
const (
	FormatText     Format = "text"
	FormatJSON     Format = "json"
	FormatMarkdown Format = "markdown"
	FormatMermaid  Format = "mermaid"
)

// ImpactOptions ask what a change can break. With neither symbols nor a ref,
// the change is the difference between HEAD and the working tree.
type ImpactOptions struct {
	Request
	Symbols []string // symbol IDs, or any shorter form that names one
	Ref     string   // the changes from this git ref to the working tree
	Limit   int      // how many to show; zero means 10
	Format  Format   // text, json, markdown or mermaid
	Sites   bool     // list every direct use, with its line of code
	Tests   bool     // list the tests to run, with their commands
	Tree    bool     // draw the text form as a tree, for a terminal
	Color   bool     // colour that tree
}

// Meta is how much a context's header says. The zero value is full.
type Meta string

// The levels of a header.
const (
	MetaFull    Meta = "full"    // the counts, the coverage and the best that was dropped
	MetaCompact Meta = "compact" // one line
	MetaOff     Meta = "off"     // only warnings
)

// ContextOptions ask what a model must read to make a change. With neither
// symbols nor a ref, the change is taken from HEAD, or else found by the task.
type ContextOptions struct {
	Request
	Symbols   []string
	Ref       string
	Task      string // what the change is for, in words
	MaxTokens int    // the size of the whole reply in o200k_base; zero means 8000
	Meta      Meta
}

// A UsageError reports an option that could never be right, such as a negative
// limit, as opposed to one that does not fit this repository.
type UsageError struct {
	Message string
}

func (e *UsageError) Error() string { return e.Message }
