package workspace

// This file decides what a file is to the index, by its path and then by its content.

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/project/settings"
)

var errNested = fmt.Errorf("its brackets are nested more than %d deep", limit.Nesting)

// newEntry returns what is known of a file by its path. It passes over testdata and
// vendored folders, where code is another project's or is broken on purpose.
func (w *Workspace) newEntry(file string, project settings.Project) Entry {
	e := Entry{Path: file}
	if file == settings.ProjectFile || path.Base(file) == ".gitignore" {
		e.Role = Config
		return e
	}
	role := Source
	l := w.languages.OfSource(file)
	if l == nil {
		role = Config
		l = w.languages.ConfiguredBy(file)
	}
	folders := strings.Split(path.Dir(file), "/")
	isOthers := slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(w.vendored, folder) })
	isExcluded := role == Source && !project.Wants(file)
	e.searched = !isOthers && !isExcluded && lang.MayNameSymbols(file)
	if l == nil || isExcluded {
		return e
	}
	for _, folder := range folders {
		isLibrary := slices.Contains(w.installed, folder) || slices.Contains(l.Info().Libraries.Vendored, folder)
		if folder == "testdata" || isLibrary {
			return e
		}
	}
	e.byShebang = role == Source && path.Ext(file) == ""
	if !e.byShebang {
		e.Role = role
	}
	return e
}

// watched reports whether a file's content matters.
func (e Entry) watched() bool { return e.Role != Other || e.byShebang || e.searched }

// isReadAs reports whether reading the file for a new entry would give what it gave for this one.
func (e Entry) isReadAs(next Entry) bool {
	return e.byShebang == next.byShebang && e.searched == next.searched && (e.byShebang || e.Role == next.Role)
}

// readEntry returns an entry with what the file's content says.
func (w *Workspace) readEntry(old Entry, encoding string) Entry {
	e := Entry{Path: old.Path, Role: old.Role, byShebang: old.byShebang, searched: old.searched}
	if e.byShebang {
		e.Role = Other
		if w.isScript(e.Path) {
			e.Role = Source
		}
	}
	if e.Role == Other && !e.searched {
		return e
	}
	text, err := w.readText(e.Path, encoding)
	if err == nil && e.Role != Source && e.searched {
		e.Hash = text.Hash
		e.Words = words.NewFilter(words.All(text.Content))
	}
	if e.Role == Other {
		e.TooLarge = errors.Is(err, errTooLarge)
		return e
	}
	if err == nil && e.Role == Source {
		err = checkSource(w.languages.OfSource(e.Path), e.Path, text.Content)
	}
	if err != nil {
		e.Problem = err.Error()
		return e
	}
	e.Hash, e.Recoded = text.Hash, text.Recoded
	if e.Role == Source {
		e.Malformed = hasConflict(text.Content, w.languages.OfSource(e.Path).Info().Syntax)
	} else {
		e.Malformed = isMalformed(w.languages.ConfiguredBy(e.Path), e.Path, text.Content)
	}
	return e
}

// hasConflict reports whether a line of code, and not of a string or a comment, opens a
// merge conflict. Most language servers pass over that in silence.
func hasConflict(text string, syntax *lexer.Syntax) bool {
	const marker = "<<<<<<< "
	return strings.Contains(text, marker) && slices.ContainsFunc(lexer.Tokens(text, syntax), func(t lexer.Token) bool {
		return strings.HasPrefix(text[t.Start:], marker) && (t.Start == 0 || text[t.Start-1] == '\n')
	})
}

// isMalformed reports whether a configuration has a syntax error, which a language server
// would pass over in silence. The language is nil for ripple's own settings and for .gitignore.
func isMalformed(l lang.Language, file, text string) bool {
	if l != nil && l.Files().IsMalformed != nil && l.Files().IsMalformed(file, text) {
		return true
	}
	switch path.Ext(file) {
	case ".json": // It may have comments, or nothing else.
		_, err := hujson.Parse([]byte(text + "\n"))
		_, errIfEmpty := hujson.Parse([]byte(text + "\n{}"))
		return err != nil && errIfEmpty != nil
	case ".toml":
		return toml.Unmarshal([]byte(text), new(map[string]any)) != nil
	}
	return false
}

// isScript reports whether a file's first line makes it source. A link is no script, as
// it is most often a second name for source.
func (w *Workspace) isScript(path string) bool {
	if info, err := os.Lstat(filepath.Join(w.root, path)); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := w.open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [128]byte
	n, _ := io.ReadFull(file, start[:]) // most are shorter
	text, err := source.Decode(start[:n], "")
	return err == nil && w.languages.IsScript(text.Content)
}

// checkSource returns why no type checker should be given a file, or nil.
func checkSource(l lang.Language, file, text string) error {
	if refuse := l.Files().Refuse; refuse != nil {
		if err := refuse(file, text); err != nil {
			return err
		}
	}
	if isTooDeep(text, l.Info().Syntax) {
		return errNested
	}
	return nil
}

// isTooDeep reports whether a text nests past the limit. Only one that seems to is split
// into tokens, to leave out the brackets in its strings and comments.
func isTooDeep(text string, syntax *lexer.Syntax) bool {
	depth := 0
	for i := 0; i < len(text) && depth <= limit.Nesting; i++ {
		depth = max(depth+lexer.Token{Kind: lexer.Punct, Start: i}.Nesting(text), 0)
	}
	if depth <= limit.Nesting {
		return false
	}
	depth = 0
	return slices.ContainsFunc(lexer.Tokens(text, syntax), func(t lexer.Token) bool {
		depth = max(depth+t.Nesting(text), 0)
		return depth > limit.Nesting
	})
}

// leaveOutStrays takes the role from the files of languages that have too few to analyse.
func (w *Workspace) leaveOutStrays(entries []Entry) {
	var files []string
	for _, e := range entries {
		if e.Role != Other {
			files = append(files, e.Path)
		}
	}
	strays := w.languages.Strays(files)
	for i := range entries {
		if len(strays) > 0 && slices.Contains(strays, w.languages.Of(entries[i].Path)) {
			entries[i].Role = Other
		}
	}
}
