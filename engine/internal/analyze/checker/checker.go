// Package checker is the contract between the resolver and whatever knows a language's types.
//
// A checker speaks only of places in files. It knows nothing of symbols, and the resolver
// nothing of how a checker is reached.
package checker

import (
	"context"
	"errors"

	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A Checker answers for one tree of files. It is safe for concurrent use.
type Checker interface {
	// Ask replies to some questions about one file, in their order. An error means that the
	// checker has failed, and that none of them counts.
	Ask(ctx context.Context, file File, questions []Question) ([]Reply, error)

	// Errors returns what is wrong with a file, in source order. It is [errors.ErrUnsupported] if the
	// checker cannot be asked that.
	Errors(ctx context.Context, path string) ([]Error, error)

	// Steadily does some asking, and does it again if the checker was not fit to answer all that time.
	Steadily(ctx context.Context, ask func() error) error
}

// A File is the subject of some questions.
type File struct {
	Path string

	// Syntax is set if the file itself is being resolved, and nil if an answer has only led there.
	Syntax *syntax.Document
}

// A Question is about the name at an offset.
type Question struct {
	Kind   Kind
	Offset int
	Name   string        // for a StandIn
	Symbol *index.Symbol // for a Linkage
}

// A Kind says what is asked.
type Kind uint8

// The kinds of question. All but the last two are answered with places.
const (
	Definition  Kind = iota // where is it declared?
	Type                    // where is the type of its value declared?
	Implemented             // which methods implement it, or does it implement?
	Overridden              // which method does it override?
	Included                // which file does it include?
	StandIn                 // where is it declared, as seen from the end of the file?
	Linkage                 // by which key is its declaration tied to others?
	HoldsClass              // does it hold a class, and not one of its values?
)

// A Reply answers one question.
type Reply struct {
	Places  []Place
	Refused bool // the checker gave an error, so that no place proves nothing

	Key     string // of a Linkage; empty if it has none
	Role    index.UseKind
	IsClass bool
}

// A Place is a span of one of the tree's files, or is outside the tree.
type Place struct {
	Path string
	syntax.Span

	// Elsewhere is set in place of those, to a text that differs for each place outside.
	Elsewhere string
	IsFinal   bool // it is outside, and known to be a method that nothing can override
}

// IsOutside reports whether the place is in no file of the tree, as one in a library is.
func (p Place) IsOutside() bool { return p.Elsewhere != "" }

// An Error is one that the checker finds in a file.
type Error struct {
	syntax.Span
	Code    string // the checker's name for its kind, which outlasts a change of wording
	Message string
}

// A LocalError is not the checker's fault, so a new checker would not help.
type LocalError struct{ Err error }

func (e LocalError) Error() string { return e.Err.Error() }
func (e LocalError) Unwrap() error { return e.Err }

// IsAtFault reports whether an error is the checker's fault.
func IsAtFault(ctx context.Context, err error) bool {
	_, local := errors.AsType[LocalError](err)
	return err != nil && ctx.Err() == nil && !local
}
