package history

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// mine makes cases of the commits nearest to the base.
func (w *Window) mine(ctx context.Context, repo git.Repo, log []git.Commit, n int) error {
	for _, commit := range slices.Backward(log) {
		var ids []string
		for _, edit := range commit.Edits {
			ids = append(ids, edit.Old, edit.New)
		}
		objects, err := repo.Objects(ctx, ids)
		if err != nil {
			return err
		}
		c := Case{Commit: commit.ID, Subject: commit.Subject}
		for _, edit := range commit.Edits {
			c.Functions = append(c.Functions, w.changedFunctions(edit.Path, objects[edit.Old], objects[edit.New])...)
		}
		slices.Sort(c.Functions)
		c.Functions = slices.Compact(c.Functions)
		if len(c.Functions) < minFunctions || len(c.Functions) > maxFunctions {
			continue
		}
		w.Cases = append(w.Cases, c)
		if len(w.Cases) == n {
			break
		}
	}
	return nil
}

// changedFunctions returns the base's functions in which an edit changes code. The file
// may have moved on since the base, so the edit's lines are first traced back to it.
func (w *Window) changedFunctions(path string, oldData, newData []byte) (functions []index.ID) {
	g := w.View.Graph
	file, indexed := g.Lookup(index.Ref{Path: path})
	baseText, errBase := w.View.Snapshot.Read(path)
	oldText, errOld := w.View.Snapshot.Decode(oldData)
	newText, errNew := w.View.Snapshot.Decode(newData)
	if !indexed || errBase != nil || errOld != nil || errNew != nil {
		return nil
	}
	read := func(text *source.Text) code { return codeOf(w.View.Snapshot.Languages.Read(path, text)) }
	base := read(baseText)
	old := read(oldText)
	now := read(newText)
	origins := old.origins(base)
	at := symbolid.Owners(g, file)
	owner := func(i int) index.ID { // of line i of old
		if i < 0 || i >= len(origins) || origins[i] < 0 {
			return file
		}
		return at(base.numbers[origins[i]])
	}
	for _, h := range old.hunks(now) {
		if unwrap(old.lines[h.start:h.end]...) == unwrap(h.text) { // only wrapped anew
			continue
		}
		for i := h.start; i < h.end; i++ {
			functions = append(functions, owner(i))
		}
		if owner(h.start-1) == owner(h.end) {
			functions = append(functions, owner(h.end))
		}
	}
	return slices.DeleteFunc(functions, func(id index.ID) bool {
		return !g.Kind(id).Callable() || g.Is(id, index.TestCode|index.Generated)
	})
}

// code is a file's lines that hold code, with its layout set aside.
type code struct {
	lines   []string // each with its newline
	numbers []int    // of those lines in the file
}

func codeOf(d *syntax.Document) (c code) {
	for _, w := range d.Words {
		if line, _ := d.Text.Position(int(w.Start)); len(c.numbers) == 0 || c.numbers[len(c.numbers)-1] != line {
			c.lines = append(c.lines, "")
			c.numbers = append(c.numbers, line)
		}
		c.lines[len(c.lines)-1] += strconv.FormatUint(w.Hash+uint64(w.Depth), 36)
	}
	for i := range c.lines {
		c.lines[i] += "\n"
	}
	return c
}

func unwrap(lines ...string) string { return strings.ReplaceAll(strings.Join(lines, ""), "\n", "") }

// A hunk replaces lines[start:end] with a text.
type hunk struct {
	start, end int
	text       string
}

func (c code) hunks(other code) []hunk {
	text := strings.Join(c.lines, "")
	var hunks []hunk
	offset, line := 0, 0
	lineAt := func(to int) int {
		line += strings.Count(text[offset:to], "\n")
		offset = to
		return line
	}
	for _, edit := range udiff.Lines(text, strings.Join(other.lines, "")) {
		h := hunk{lineAt(edit.Start), lineAt(edit.End), edit.New}
		if n := len(hunks) - 1; n >= 0 && hunks[n].end == h.start {
			hunks[n].end, hunks[n].text = h.end, hunks[n].text+h.text
		} else {
			hunks = append(hunks, h)
		}
	}
	return hunks
}

// origins returns, for each line, its index in an earlier form, or -1 if it is new.
func (c code) origins(earlier code) []int {
	origins := make([]int, 0, len(c.lines))
	next := 0
	for _, h := range append(earlier.hunks(c), hunk{start: len(earlier.lines), end: len(earlier.lines)}) {
		for ; next < h.start; next++ {
			origins = append(origins, next)
		}
		origins = append(origins, slices.Repeat([]int{-1}, strings.Count(h.text, "\n"))...)
		next = h.end
	}
	return origins
}
