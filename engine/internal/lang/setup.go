package lang

import (
	"iter"
	"path"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/analysis"
	"ripple/index"
)

// Mirror stands for the absolute path of the server's copy, in the text of a setup's file.
const Mirror = "<ripple-mirror>"

// A Setup says what a server needs beside a copy of the source files. Paths are
// relative to the copy, with forward slashes.
type Setup struct {
	Files map[string]string // to write, by path
	Links map[string]string // to make, from a path to a folder of the copy

	// Lists are written as Files are. They only name the source, so no fact rests on them.
	Lists map[string]string

	// Variants holds the files that a manifest puts behind others. See [Resolving.Variants].
	Variants map[string][]string

	// WithoutLinks returns the files that replace some of Files where no link can be made. It may be nil.
	WithoutLinks func() map[string]string

	// Borrow reports whether a file or folder of the project that is not in the
	// copy, such as generated code or node_modules, should be linked into it.
	Borrow func(name string, folder bool) bool

	Folders        []string // of the server's workspace, besides the top
	Initialization any
	Settings       map[string]any

	// Basis stands for Files and Links in deciding whether all facts are stale. It is
	// for files that list the source, and so change with every file that is added.
	Basis map[string]string

	Gaps []index.Gap // of every file
}

// ConfigFiles returns the text of a tree's configuration files for the language.
func (i *Info) ConfigFiles(tree analysis.Tree) map[string]string {
	files := map[string]string{}
	for _, file := range tree.Paths() {
		if !i.IsConfig(file) {
			continue
		}
		if text, err := tree.Read(file); err == nil {
			files[file] = text.Content
		}
	}
	return files
}

// Shown returns the text that a language's server is shown for a file.
func Shown(l Language, path string, text *source.Text) string {
	if adapt := l.Servers().Quirks.Adapt; adapt != nil {
		return adapt(path, text)
	}
	return text.Content
}

// Upward yields a folder of the project, and each one around it up to the top.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}
