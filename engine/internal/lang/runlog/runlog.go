// Package runlog is what a recorder says of a run of tests: which lines ran, and for whom. It speaks of
// files and lines, and knows no symbols.
package runlog

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// The variables that tell a recorder what to do.
const (
	FolderVariable = "RIPPLE_LEARN_LOGS" // the folder in which each process keeps its log
	RootVariable   = "RIPPLE_LEARN_ROOT" // the project, outside which nothing is recorded
)

// An Entry is some code that ran, and one line of a log. If it names no test, no group and no file
// that was loading, it ran for all the tests.
type Entry struct {
	// Ran holds a line of each function that was entered, by the path of its file. The line
	// [AnyLine] says that it is not known which of a file's functions were.
	Ran map[string][]int `json:"ran"`

	Test    *Test    `json:"test"`    // that it ran in; a test may have several entries
	Group   string   `json:"group"`   // the set-up that it ran in, which is logged once that has been undone
	Loading []string `json:"loading"` // the files whose top-level code it may have run for

	// Spawned is set if another process or thread may have run more.
	Spawned bool `json:"spawned"`
}

// AnyLine stands for all the lines of a file.
const AnyLine = 0

// A Test names a test, and may say how one of its cases ended.
type Test struct {
	File string `json:"file"`
	Name string `json:"name"` // as in a symbol ID, or empty if the file is one test

	Outcome Outcome  `json:"outcome"`
	Case    string   `json:"case"`   // which of its sets of parameters this was
	Cases   int      `json:"cases"`  // how many it has, if that is more than one
	Groups  []string `json:"groups"` // the shared set-up that it had

	// Isolated is set if it had modules of its own, and so no value that another test had cached.
	Isolated bool `json:"isolated"`
}

// An Outcome says how a test ended. It is empty in an entry that is only a part of one.
type Outcome string

// The outcomes.
const (
	Passed     Outcome = "passed"
	Unfinished Outcome = "unfinished" // it failed, or some of it was skipped
)

// Read returns the entries of all the logs in a folder.
func Read(folder fs.FS) (entries []Entry, err error) {
	logs, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	for _, log := range logs {
		more, err := readLog(folder, log.Name())
		if err != nil {
			return nil, fmt.Errorf("the log %s: %w", log.Name(), err)
		}
		entries = append(entries, more...)
	}
	return entries, nil
}

// readLog passes over a last line that has no end, as its process was killed while writing it.
func readLog(folder fs.FS, name string) (entries []Entry, err error) {
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return entries, ignoreEnd(err)
		}
		var entry Entry
		if err := json.Unmarshal(line, &entry); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
}

func ignoreEnd(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
