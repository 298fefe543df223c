package lang

// This file holds what a language says of recorded runs of its tests.

import (
	"io/fs"

	"ripple/engine/internal/lang/runlog"
)

// Recording is the part of [Tests] that says how to learn what each test runs.
type Recording struct {
	// Recorder holds the code that keeps a [runlog] inside the tests' processes. It may be nil.
	Recorder fs.FS
	Runners  []string // that it knows, as prose spells them

	// Variables returns those that make a process load the recorder, once its files are in a folder.
	Variables func(folder string) []string

	// ReadReport reads what the ecosystem's own tool has recorded by test, in a file or a folder
	// of a file system. It returns nil if that is of another kind.
	ReadReport func(files fs.FS, name string) (*runlog.Report, error)

	// IsPartlyReported reports whether a file of tests tells that tool to leave out some of what they run.
	IsPartlyReported func(text string) bool

	// Caching says whether a function keeps a result for later callers.
	Caching func(heading, body string) Caching
}
