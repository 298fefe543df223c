// Package analysis is the contract between the indexer and the analyzers that
// draw facts from source files, with the steps that all analyzers share.
package analysis

import (
	"context"

	"ripple/engine/internal/base/source"
	"ripple/index"
)

// An Analyzer draws facts from the files of one language in one project. It may
// keep state, such as a running server, to make the next update quick. Its
// methods are never called concurrently.
type Analyzer interface {
	// Update brings facts up to date with a tree. It decides which files are
	// stale, tells Job.Stale, and passes new facts for each to Job.Emit. It
	// starts no process if none is stale.
	//
	// Trouble with a file, or a missing tool, is a gap in the file's facts. An
	// error means that the work was cut short: files that are still stale are
	// then reported with that error as their gap, and tried again later.
	Update(ctx context.Context, job *Job) error

	// Errors returns what the checker finds wrong with some of a job's files, by path. A file that no
	// checker could be asked about has no entry. It changes no facts, and calls none of the job's functions.
	Errors(ctx context.Context, job *Job, paths []string) (map[string][]Error, error)

	// Environment returns a value that changes when something outside the tree
	// that the facts depend on does: the tool, its settings, the installed
	// dependencies. It runs on every query, so it may only look at the status
	// of a few files. The memo is what Update last left in Job.Memo, or nil.
	Environment(memo []byte) uint64

	// Close ends the analyzer's processes and drops its memory. A later Update
	// starts afresh.
	Close() error
}

// An Error is one that a checker finds in a file.
type Error struct {
	index.Span
	Code    string // the checker's name for its kind, which outlasts a change of wording
	Message string

	// MayBeNewer says that the code may be right in its version of the language, which is later than the checker's.
	MayBeNewer bool
}

// A Tree is one state of a project's files: the working tree, or the working
// tree as it was before a change. It is safe for concurrent use.
type Tree interface {
	// Root returns the absolute path of the project, with symlinks resolved.
	Root() string

	// Paths returns every file that is not ignored, in order.
	Paths() []string

	// Hash returns the hash of the text of a source file, or of a language's
	// configuration file, without reading it. It is false for any other path.
	Hash(path string) (uint64, bool)

	// Read returns a file's text. If the file has changed since the tree was
	// taken, the text's hash differs from Hash, and the indexer tries again.
	Read(path string) (*source.Text, error)

	// Overlaid returns the paths at which the tree differs from the disk, in
	// order. Those that Paths lacks are on the disk but not in the tree.
	Overlaid() []string

	// Skipped returns the source files that are not to be read, such as bundles.
	Skipped() []string
}

// A Job is one update of one language's facts. Its functions are safe for
// concurrent use.
type Job struct {
	Tree  Tree
	Paths []string // the tree's readable files of this language, in order

	// Previous holds this language's facts for an earlier tree, by path, with
	// those of files that have since been removed. The tree may have been
	// another checkout's. Pending facts are always stale.
	Previous map[string]*index.File

	// Memo is the analyzer's note for the whole language. Update finds what it
	// left beside Previous, and replaces it. It is stored even if Update
	// fails, and at checkpoints as it was when Stale was last called.
	Memo []byte

	// Wanted returns the names that waiting queries ask about. Files that
	// mention them should be analysed first.
	Wanted func() []string

	// Hurry is closed once a query waits that may not wait for the end. Pending facts are
	// then better than none. It may be nil.
	Hurry <-chan struct{}

	// Stale announces files whose facts will be replaced. It may be called
	// again as more are found, but always before the Emit that makes them
	// stale, so that an update that is killed half-way can be resumed.
	Stale func(paths ...string)

	// Emit delivers a file's facts, which the analyzer must not change again.
	// A file may be emitted twice: pending with its symbols, then whole.
	Emit func(*index.File)
}
