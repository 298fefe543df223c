package annotate

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/lexer"
	"ripple/internal/bom"
	"ripple/lsp/protocol"
)

// A Span is a word in an editor's buffer. Lines and columns count from 0, and
// columns count UTF-16 code units.
type Span struct{ Line, Start, End int }

// A Buffer finds the places of a saved file in an editor's text of it.
type Buffer struct {
	saved *source.Text
	lines []string   // the editor's; nil if they are the saved ones
	edits []lcs.Diff // from the saved lines to those
}

// Saved returns the buffer of a file that has no unsaved edits.
func Saved(text *source.Text) *Buffer { return &Buffer{saved: text} }

// Edited returns the buffer that holds a text, with whatever line ends.
func Edited(saved *source.Text, text string) *Buffer {
	text = source.UnifyLineEnds(text)
	b := Saved(saved)
	if text != saved.Content {
		b.lines = strings.Split(text, "\n")
		b.edits = lcs.DiffLines(strings.Split(saved.Content, "\n"), b.lines)
	}
	return b
}

// Line returns the line, from 0, at which a saved line, from 1, now is. For one that
// has been edited it returns false, and a line of what has replaced it.
func (b *Buffer) Line(saved int) (int, bool) {
	line := saved - 1
	i, _ := slices.BinarySearchFunc(b.edits, line, func(edit lcs.Diff, line int) int {
		return cmp.Compare(edit.Start, line+1)
	})
	if i == 0 {
		return line, true
	}
	edit := b.edits[i-1]
	if line >= edit.End {
		return line - edit.End + edit.ReplEnd, true
	}
	return max(0, min(edit.ReplStart+line-edit.Start, edit.ReplEnd-1)), false
}

// Find returns the word at a saved line and byte column, both from 1. If the edits
// have removed it, Find returns false, and an empty span near where it was.
func (b *Buffer) Find(line, col int) (Span, bool) {
	text := b.saved.Line(line)
	start := max(0, min(col-1, len(text)))
	end := len(text) - len(strings.TrimLeftFunc(text[start:], lexer.InWord))
	near, same := b.Line(line)
	if same {
		return span(near, text, start, end), true
	}
	if found, ok := b.rewritten(text, end, near); ok {
		stop := indent(b.lines[found]) + end - indent(text)
		return span(found, b.lines[found], max(0, stop-(end-start)), stop), true
	}
	if at := wordIndex(b.lines[near], text[start:end]); at >= 0 && b.isNew(near) {
		return span(near, b.lines[near], at, at+end-start), true
	}
	return Span{Line: near}, false
}

// rewritten looks among the new lines for one that begins as a saved line does, up to
// an offset. It prefers one that also ends so, and then the nearest.
func (b *Buffer) rewritten(text string, end, near int) (best int, ok bool) {
	if end <= indent(text) {
		return 0, false
	}
	head, tail, lowest := text[indent(text):end], text[end:], 0
	for _, edit := range b.edits {
		for i := edit.ReplStart; i < edit.ReplEnd; i++ {
			rest, found := strings.CutPrefix(b.lines[i][indent(b.lines[i]):], head)
			if next, _ := utf8.DecodeRuneInString(rest); !found || lexer.InWord(next) {
				continue
			}
			cost := max(i-near, near-i)
			if rest != tail {
				cost += len(b.lines)
			}
			if !ok || cost < lowest {
				best, lowest, ok = i, cost, true
			}
		}
	}
	return best, ok
}

func (b *Buffer) isNew(line int) bool {
	return slices.ContainsFunc(b.edits, func(edit lcs.Diff) bool {
		return edit.ReplStart <= line && line < edit.ReplEnd
	})
}

func span(line int, text string, start, end int) Span {
	return Span{line, protocol.Character(text, start), protocol.Character(text, end)}
}

// indent returns the length of a line's leading space. Some editors send a byte
// order mark as part of the first line, and it counts as such.
func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t"+bom.Mark)) }

// wordIndex returns the offset of the first whole occurrence of a word, or -1.
func wordIndex(line, word string) int {
	for from := 0; word != ""; {
		i := strings.Index(line[from:], word)
		if i < 0 {
			break
		}
		before, _ := utf8.DecodeLastRuneInString(line[:from+i])
		from += i + len(word)
		if after, _ := utf8.DecodeRuneInString(line[from:]); !lexer.InWord(before) && !lexer.InWord(after) {
			return from - len(word)
		}
	}
	return -1
}
