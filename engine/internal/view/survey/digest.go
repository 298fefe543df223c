package survey

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/index"
)

// Digest returns the signatures and doc comments in a folder. It needs the index.
func (p *Project) Digest(folder string) (*document.Document, error) {
	d := p.NewDocument()
	g := p.View.Graph
	NoteCoverage(d, coverage.Of(p.View))
	var unindexed []string
	for _, file := range p.files(folder) {
		id, ok := g.Lookup(index.Ref{Path: file})
		if !ok {
			if p.Snapshot.Languages.IsSource(file) {
				unindexed = append(unindexed, file)
			}
			continue
		}
		code, err := p.Read(file)
		if errors.Is(err, indexed.ErrMoved) {
			return nil, err
		} else if err != nil {
			d.Skip(file, err)
		} else if g.Info(id).Hash != code.Plain.Hash {
			d.Skip(file, "it is not analysed yet")
		} else if block := outline(p.Snapshot.Languages, g.Facts(id), code); block.Text != "" {
			d.Blocks = append(d.Blocks, block)
		}
	}
	if len(unindexed) > 0 {
		d.Note("Not indexed, so not shown: %s.", prose.Some(unindexed, 10))
	} else if len(d.Blocks) == 0 {
		d.Note("No declarations were found in %s.", folder)
	}
	return d, nil
}

// An outliner gathers the lines of a digest.
type outliner struct {
	code     *indexed.Code
	syntax   *lexer.Syntax
	comments []index.Span
	ends     map[int]int // for each line to show, the offset at which to stop
}

func outline(languages *lang.Set, file *index.File, code *indexed.Code) document.Block {
	o := outliner{code: code, syntax: languages.Named(file.Language).Info().Syntax, ends: map[int]int{}}
	o.comments = file.Comments
	if file.Doc.End > 0 {
		o.add(file.Doc.Start, file.Doc.End)
	}
	var bodies []index.Decl
	for _, symbol := range file.Symbols {
		if symbol.Kind.Callable() {
			bodies = append(bodies, symbol.Decls...)
		}
	}
	for _, symbol := range file.Symbols[1:] {
		for _, decl := range symbol.Decls {
			encloses := func(b index.Decl) bool {
				return b.Body <= decl.Name && decl.Name < b.End && b.Name != decl.Name
			}
			if !slices.ContainsFunc(bodies, encloses) {
				o.addDecl(symbol.Kind, decl)
			}
		}
	}

	block := document.Block{Kind: "digest", Path: file.Path, Warning: code.Warning()}
	var b strings.Builder
	for _, line := range slices.Sorted(maps.Keys(o.ends)) {
		text := code.Line(line)
		if slices.Contains(code.Masked, line) { // its columns have moved
			block.Masked = append(block.Masked, line)
		} else {
			text = text[:min(len(text), o.ends[line]-code.Plain.LineStart(line))]
		}
		b.WriteString(strings.TrimRight(fmt.Sprintf("%d: %s", line, prose.Clip(text, 400)), " \t") + "\n")
	}
	block.Text = b.String()
	return block
}

func (o *outliner) add(start, end int) {
	first, _ := o.code.Plain.Position(start)
	last, _ := o.code.Plain.Position(max(end-1, start))
	for line := first; line <= last; line++ {
		o.ends[line] = max(o.ends[line], end)
	}
}

func (o *outliner) addDecl(kind index.Kind, decl index.Decl) {
	end := max(decl.Body, decl.Name+1)
	if kind == index.KindValue || kind == index.KindField { // a table of data is no signature
		if lineEnd := o.code.Plain.LineStart(decl.NameLine + 1); end == decl.End || end > lineEnd {
			end = lineEnd
		}
	}
	o.add(decl.Start, end)
	o.addDocstring(end)
}

// addDocstring adds the docstring that follows an offset, if there is one.
func (o *outliner) addDocstring(end int) {
	text := o.code.Plain.Content
	first, _ := slices.BinarySearchFunc(o.comments, end, func(c index.Span, offset int) int { return c.Start - offset })
	for _, c := range o.comments[first:] {
		if !o.syntax.Docstrings || strings.TrimSpace(text[end:c.Start]) != "" {
			return
		}
		if !strings.HasPrefix(text[c.Start:], o.syntax.LineComment) {
			o.add(c.Start, c.End)
			return
		}
		end = c.End
	}
}
