package schema

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/syntax"
)

var (
	tableMapping  = lazy.Regexp(`@@map\(\s*(?:name:\s*)?"([^"]+)"`)
	columnMapping = lazy.Regexp(`[^@]@map\(\s*(?:name:\s*)?"([^"]+)"`)
)

// A prismaReader declares the blocks of one file, in which each line is a field or an attribute.
type prismaReader struct {
	*syntax.Document
	code    []lexer.Token // without the comments
	members []naming.Member
	offsets []int // of their names
}

func readPrisma(d *syntax.Document) func(*naming.Reader) {
	p := &prismaReader{Document: d, code: lexer.Code(d.Text.Content, d.Spelling)}
	for i := 0; i+2 < len(p.code); i++ {
		if p.code[i+2].Is(d.Text.Content, '{') {
			end := blockEnd(d, p.code, i)
			p.readBlock(p.code[i : end+1])
			i = end
		}
	}
	return func(r *naming.Reader) {
		for i, m := range p.members {
			m.Place = r.PlaceAt(p.offsets[i])
			r.Members = append(r.Members, m)
		}
	}
}

func (p *prismaReader) readBlock(block []lexer.Token) {
	text := p.Text.Content
	keyword, name := block[0].Text(text), block[1].Text(text)
	span := spanOf(block)
	if !block[len(block)-1].Is(text, '}') {
		noteFault(p.Document, span.End)
	}
	if !slices.Contains([]string{"model", "view", "type", "enum"}, keyword) {
		return
	}
	declareType(p.Document, "", name, block[1].Start, span)
	model := naming.Member{Schema: naming.Generated, Type: name}
	if keyword == "model" {
		model.Stored = storedName(tableMapping().FindStringSubmatch(text[span.Start:span.End]), name)
	}
	p.add(model, block[1])
	for _, line := range p.lines(block[3:max(len(block)-1, 3)]) {
		if line[0].Kind != lexer.Name {
			continue
		}
		field := naming.Member{Schema: naming.Generated, Type: name, Name: line[0].Text(text)}
		span := spanOf(line)
		declareField(p.Document, name, field.Name, span.Start, span)
		if len(line) > 1 && line[1].Kind == lexer.Name {
			field.Target = line[1].Text(text)
		}
		if keyword == "model" {
			field.Stored = storedName(columnMapping().FindStringSubmatch(text[span.Start:span.End]), field.Name)
		}
		p.add(field, line[0])
	}
}

func (p *prismaReader) add(m naming.Member, name lexer.Token) {
	p.members = append(p.members, m)
	p.offsets = append(p.offsets, name.Start)
}

// lines parts tokens at the line breaks that are outside brackets.
func (p *prismaReader) lines(tokens []lexer.Token) (lines [][]lexer.Token) {
	depth := 0
	for i, t := range tokens {
		if i == 0 || depth == 0 && lexer.StartsLine(p.Text.Content, tokens, i) {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], t)
		depth += t.Nesting(p.Text.Content)
	}
	return lines
}

// storedName returns the name that a mapping gives, if it has matched, or else a model's or a field's own.
func storedName(mapping []string, own string) string {
	if mapping != nil {
		own = cmp.Or(mapping[1], own)
	}
	return strings.ToLower(own)
}

func spanOf(tokens []lexer.Token) syntax.Span {
	return syntax.Span{Start: tokens[0].Start, End: tokens[len(tokens)-1].End}
}
