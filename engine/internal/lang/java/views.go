package java

// jdtls keeps an open file's syntax tree only if the text is short. For a longer one it
// parses the file and all that it imports again at each question, which takes 30 times as
// long. So it is shown a long file in several views, each without most of the blocks.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/servers"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
	"ripple/lsp/protocol"
)

// maxKept is the length of the longest text whose tree jdtls keeps.
const maxKept = 50_000 - 1

// A cut is a range of bytes to leave out, or an empty one at which to add a text.
type cut struct {
	start, end int
	added      string
}

// without returns a text less some ranges, with the rest at the same lines and columns.
func without(text string, cuts []cut) string {
	slices.SortFunc(cuts, func(a, b cut) int { return a.start - b.start })
	var shown strings.Builder
	pos := 0
	for _, c := range cuts {
		if c.start < pos { // it is inside the one before
			continue
		}
		gone := text[c.start:c.end]
		shown.WriteString(text[pos:c.start] + c.added + strings.Repeat("\n", strings.Count(gone, "\n")))
		if last := gone[strings.LastIndexByte(gone, '\n')+1:]; !strings.HasPrefix(text[c.end:], "\n") {
			shown.WriteString(strings.Repeat(" ", protocol.Character(last, len(last))))
		}
		pos = c.end
	}
	return shown.String() + text[pos:]
}

func comments(tokens []lexer.Token) (cuts []cut) {
	for _, t := range tokens {
		if t.Kind == lexer.Comment {
			cuts = append(cuts, cut{start: t.Start, end: t.End})
		}
	}
	return cuts
}

// amendments returns the cuts that every view of a document has.
func amendments(d *syntax.Document) []cut {
	cuts := comments(d.Tokens)
	for offset, text := range d.Generated {
		cuts = append(cuts, cut{offset, offset, text})
	}
	return cuts
}

// adapt leaves out comments, and adds generated members. It hides a module's declaration,
// as all the source is read as one project.
func adapt(file string, text *source.Text) string {
	if path.Base(file) == "module-info.java" {
		return ""
	}
	if parser, ok := any(Language{}).(lang.Parser); ok && usesLombok(text.Content) {
		return without(text.Content, amendments(parser.Parse(syntax.Source{Path: file, Text: text})))
	}
	return without(text.Content, comments(lexer.Tokens(text.Content, spelling)))
}

// blocksOf returns the insides of the outermost blocks of code, or of a long one's own blocks.
func blocksOf(d *syntax.Document) (blocks []cut) {
	var open []lexer.Token
	for _, t := range d.Tokens {
		if t.Is(d.Text.Content, '{') {
			open = append(open, t)
		}
		if !t.Is(d.Text.Content, '}') || len(open) == 0 {
			continue
		}
		brace := open[len(open)-1]
		open = open[:len(open)-1]
		owner := d.Owner(brace.Start)
		if owner.Kind != index.KindFile && !owner.Kind.IsType() && t.Start-brace.End < maxKept/4 {
			inner, _ := slices.BinarySearchFunc(blocks, brace.End, func(c cut, offset int) int {
				return c.start - offset
			})
			blocks = append(blocks[:inner], cut{start: brace.End, end: t.Start})
		}
	}
	return blocks
}

// viewsOf returns the views of a file: one, if it is short.
func viewsOf(d *syntax.Document) (views []servers.View) {
	text := d.Text.Content
	blocks := blocksOf(d)
	common := amendments(d)
	if whole := adapt(d.File.Path, d.Text); len(whole) <= maxKept {
		return []servers.View{{Text: whole, End: len(text)}}
	}
	room := maxKept - len(without(text, slices.Concat(common, blocks)))
	if room < maxKept/4 { // no view would be short enough
		return []servers.View{{Text: adapt(d.File.Path, d.Text), End: len(text)}}
	}
	for first, end := 0, 0; first < len(blocks); first = end {
		for size := 0; end < len(blocks) && size+blocks[end].end-blocks[end].start <= room; end++ {
			size += blocks[end].end - blocks[end].start
		}
		views = append(views, servers.View{
			Text: without(text, slices.Concat(common, blocks[:first], blocks[end:])),
			End:  blocks[end-1].end,
		})
	}
	views[len(views)-1].End = len(text)
	return views
}
