package record

// This file describes a project's files as a record holds them.

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/base/parallel"
	"ripple/engine/internal/base/stamp"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/change"
)

// A Tree is a project's files at one moment.
type Tree struct {
	Workspace *workspace.Workspace
	Snapshot  *workspace.Snapshot
}

// version returns a file without its symbols. One that the snapshot has not hashed is read, unless
// it has the stamp of an earlier version, which may be nil.
func (t Tree) version(entry workspace.Entry, earlier *file) file {
	const maxRead = 1 << 20
	f := file{path: entry.Path, hash: entry.Hash}
	if f.hash != 0 && !t.Snapshot.Credential(f.path) || lang.IsProse(f.path) {
		return f
	}
	f.stamp = stamp.Of(filepath.Join(t.Snapshot.Root(), f.path)).Sum()
	if earlier != nil && earlier.stamp == f.stamp {
		f.hash = earlier.hash
		return f
	}
	info, err := t.Workspace.Stat(f.path)
	if err != nil {
		return f
	}
	f.hash = uint64(info.Size())
	if info.Size() <= maxRead && !t.Snapshot.Credential(f.path) { // a secret could be guessed from its hash
		data, _ := t.Workspace.ReadBytes(f.path)
		f.hash = xxhash.Sum64(data)
	}
	return f
}

// A parsed is a source file's symbols, with their lines.
type parsed struct {
	symbols []symbol
	owners  [][]int // by line: the indexes of the functions that hold it, or else of the other symbols that do
	inBody  [][]int // by line: those of its owners that only a call can run it for
}

// parseEach parses some files at once. Their caches are only looked for if they are to be stored.
func (t Tree) parseEach(ctx context.Context, paths []string, findsCaches bool) (map[string]*parsed, error) {
	results := make([]*parsed, len(paths))
	err := parallel.Each(ctx, len(paths), runtime.GOMAXPROCS(0), func(ctx context.Context, i int) error {
		results[i] = t.parse(paths[i], findsCaches)
		return ctx.Err()
	})
	byPath := make(map[string]*parsed, len(paths))
	for i, path := range paths {
		byPath[path] = results[i]
	}
	return byPath, err
}

// parse returns nil unless a file is source that can be read as the snapshot has it.
func (t Tree) parse(path string, findsCaches bool) *parsed {
	entry, _ := t.Snapshot.Entry(path)
	if entry.Role != workspace.Source || entry.Problem != "" {
		return nil
	}
	text, err := t.Snapshot.Read(path)
	if err != nil || text.Hash != entry.Hash {
		return nil
	}
	d := t.Snapshot.Languages.Read(path, text)
	syntax.Describe(d.File, d.Text, d.Code)
	p := &parsed{owners: make([][]int, text.LineCount()+2), inBody: make([][]int, text.LineCount()+2)}
	caching := t.Snapshot.Languages.OfSource(path).Tests().Recording.Caching
	code := withoutComments(d)
	for i, surroundings := range change.Surroundings(d) {
		s := d.File.Symbols[i]
		own := symbol{name: s.Name, code: checksum.Mix(s.CodeHash, surroundings), isCallable: s.Kind.Callable()}
		if i > 0 { // that of a file is its imports, which are among the surroundings of their users
			own.heading = s.SignatureHash
			p.addLines(d, i)
		}
		if findsCaches && caching != nil && i > 0 && !s.Kind.IsType() {
			own.caching = cachingOf(d, code, i, caching)
		}
		p.symbols = append(p.symbols, own)
	}
	p.preferFunctions()
	return p
}

// withoutComments returns a file's text, with spaces in their place.
func withoutComments(d *syntax.Document) string {
	code := []byte(d.Text.Content)
	for _, comment := range d.File.Comments {
		for i := comment.Start; i < min(comment.End, len(code)); i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	return string(code)
}

func cachingOf(d *syntax.Document, code string, i int, find func(heading, body string) lang.Caching) (all Caching) {
	s := d.File.Symbols[i]
	for _, decl := range s.Decls {
		headingEnd, bodyStart := decl.Body, decl.Body
		if !s.Kind.Callable() { // a value may be a function in a wrapper
			headingEnd, bodyStart = decl.End, decl.Start
		}
		caching := find(code[decl.Start:headingEnd], code[bodyStart:decl.End])
		all.IsWrapped = all.IsWrapped || caching.IsWrapped
		all.IsSetUp = all.IsSetUp || caching.IsSetUp
		all.IsGeneric = all.IsGeneric || caching.IsGeneric
		for _, fill := range caching.Fills {
			first, _ := d.Text.Position(bodyStart + fill.Start)
			last, _ := d.Text.Position(bodyStart + fill.End)
			for line := first; line <= last; line++ {
				all.Fills = append(all.Fills, line-s.Decls[0].NameLine)
			}
		}
	}
	slices.Sort(all.Fills)
	all.Fills = slices.Compact(all.Fills)
	return all
}

func (p *parsed) addLines(d *syntax.Document, i int) {
	s := d.File.Symbols[i]
	for _, decl := range s.Decls {
		heading := strings.TrimRightFunc(d.Text.Content[decl.Start:decl.Body], unicode.IsSpace)
		headingEnd, _ := d.Text.Position(decl.Start + len(heading))
		for line := decl.StartLine; line <= decl.EndLine && line < len(p.owners); line++ {
			p.owners[line] = append(p.owners[line], i)
			if s.Kind.Callable() && (line > headingEnd || line == decl.EndLine) {
				p.inBody[line] = append(p.inBody[line], i)
			}
		}
	}
}

func (p *parsed) preferFunctions() {
	isOther := func(i int) bool { return !p.symbols[i].isCallable }
	for line, owners := range p.owners {
		if functions := slices.DeleteFunc(slices.Clone(owners), isOther); len(functions) > 0 {
			p.owners[line] = functions
		}
	}
}

// at returns the symbols of a line in one of the tables.
func at(table [][]int, line int) []int {
	if line < 0 || line >= len(table) {
		return nil
	}
	return table[line]
}
