package checker

import (
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/servers"
	"ripple/engine/internal/lang/syntax"
)

// A Session is a checker that runs as a program of its own, and reads a copy of the source.
type Session interface {
	Checker

	// Prepare says which files the next questions are about. No question may be in flight.
	Prepare(paths []string) error

	// CanFollow reports whether Follow can make it see another state of the tree.
	CanFollow(texts *Texts) bool
	Follow(texts *Texts) error

	// IsWhole reports whether the copy still has all its files, and Has whether it has one.
	IsWhole() bool
	Has(path string) bool

	// InfersResults reports whether it infers the results of functions from their bodies.
	InfersResults() bool

	// Close ends the program, and removes the copy.
	Close() error
}

// Options say which program a session runs, and how.
type Options struct {
	lang.Household
	Servers *servers.Description
	Server  *servers.Server
	Setup   lang.Setup
	Root    string // of the project

	Patience time.Duration // with each request
}

// Edits returns the text to show for each file that differs between two states of a tree with the same paths.
func (o Options) Edits(before, after *Texts) (map[string]string, error) {
	if before == after {
		return nil, nil
	}
	edits := map[string]string{}
	for _, path := range after.Paths {
		if before.Hashes[path] == after.Hashes[path] || o.IsGuest(path) {
			continue
		}
		text, err := after.Script(path)
		if err != nil {
			return nil, err
		}
		edits[path] = lang.Shown(o.Language, path, text)
	}
	return edits, nil
}

// ErrResolvesNothing is the fault of a checker that does not resolve its probe.
var ErrResolvesNothing = errors.New("answers, but does not resolve names")

// LastName returns an offset inside the last name of a probe's text.
func LastName(text string) int { return max(strings.LastIndexFunc(text, unicode.IsLetter), 0) }

// SpanOf returns the bytes that a range of lines and characters covers.
func SpanOf(text *source.Text, r lsp.Range) syntax.Span {
	start := syntax.Offset(text, r.Start)
	return syntax.Span{Start: start, End: max(start, syntax.Offset(text, r.End))}
}
