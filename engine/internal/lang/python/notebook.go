package python

// This file turns a Jupyter notebook into a script of the same length, in which each word of
// its code cells is where the notebook's JSON has it.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
)

// A notebook is what matters of one.
type notebook struct {
	cells    []cell
	language string // of its kernel, if it says
}

type cell struct {
	syntax.Span
	isCode bool
	source []syntax.Span // its strings, without their quotes
}

// readNotebook reads one of format 4, as far as it is valid.
func readNotebook(text string) (n notebook, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	var path []string // the key of each value around the next token; "" in a list
	var isObject []bool
	for wantsKey := false; ; {
		before := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(path) == 0 {
			return n, nil
		} else if err != nil {
			return n, err
		}
		end := int(decoder.InputOffset())
		place := strings.Join(path, "/")
		word, isString := token.(string)
		switch {
		case token == json.Delim('{') || token == json.Delim('['):
			if place == "cells/" {
				n.cells = append(n.cells, cell{Span: syntax.Span{Start: end - 1, End: len(text)}})
			}
			path = append(path, "")
			isObject = append(isObject, token == json.Delim('{'))
		case token == json.Delim('}') || token == json.Delim(']'):
			path, isObject = path[:len(path)-1], isObject[:len(path)-1]
			if strings.Join(path, "/") == "cells/" && len(n.cells) > 0 {
				n.cells[len(n.cells)-1].End = end
			}
		case wantsKey:
			path[len(path)-1] = word
			wantsKey = false
			continue
		case place == "metadata/kernelspec/language" || place == "metadata/language_info/name":
			n.language = word
		case len(n.cells) == 0 || !isString:
		case place == "cells//cell_type":
			n.cells[len(n.cells)-1].isCode = word == "code"
		case place == "cells//source" || place == "cells//source/":
			c := &n.cells[len(n.cells)-1]
			c.source = append(c.source, syntax.Span{
				Start: before + strings.IndexByte(text[before:], '"') + 1,
				End:   end - 1,
			})
		}
		wantsKey = len(path) > 0 && isObject[len(path)-1]
	}
}

func titleOf(file string) string {
	if info.Embeds(file) {
		return "notebook"
	}
	return info.Title
}

func refuse(file, text string) error {
	if !info.Embeds(file) {
		return nil
	}
	switch n, err := readNotebook(text); {
	case err != nil:
		return errors.New("it is not valid JSON")
	case len(n.cells) == 0 && strings.Contains(text, `"worksheets"`):
		return errors.New("its format is older than 4: save it again in Jupyter")
	case !strings.HasPrefix(strings.ToLower(cmp.Or(n.language, "python")), "python"):
		return errors.New("its kernel is not Python")
	}
	return nil
}

// cellsOf is [lang.Files.Sections]. All cells are counted, from 1.
func cellsOf(text string) (parts []lang.Section) {
	n, _ := readNotebook(text) // the cells before a fault still count
	for i, c := range n.cells {
		parts = append(parts, lang.Section{Name: fmt.Sprint("cell ", i+1), Start: c.Start, End: c.End})
	}
	return parts
}

func extractCode(_, text string) string {
	n, _ := readNotebook(text) // see Refuse
	script := bytes.Repeat([]byte{' '}, len(text))
	for _, c := range n.cells {
		if code, offsets := c.decode(text); c.isCode && len(code) > 0 {
			script[c.source[0].Start-1] = '\n'
			place(script, withoutMagics(code), offsets)
			script[c.source[len(c.source)-1].End] = '\n'
		}
	}
	return string(script)
}

// decode returns a cell's code, and the offset in the notebook of each of its bytes.
func (c cell) decode(text string) (code []byte, offsets []int) {
	for _, span := range c.source {
		for at := span.Start; at < span.End; {
			char, size := text[at:at+1], 1
			if char == `\` {
				size = len(`\n`)
				if text[at+1] == 'u' {
					size = len(`\u0000`)
				}
				_ = json.Unmarshal([]byte(`"`+text[at:at+size]+`"`), &char) // the decoder has accepted it
			}
			for i := range len(char) {
				code = append(code, char[i])
				offsets = append(offsets, at+i)
			}
			at += size
		}
	}
	return bytes.ReplaceAll(code, []byte("\r"), []byte(" ")), offsets
}

// place writes code at its offsets. Signs are kept together, against the word before them or
// else against the one after a line break, so that only the spaces between tokens grow.
func place(script, code []byte, offsets []int) {
	isWord := func(c byte) bool { return c < utf8.RuneSelf && lexer.InWord(rune(c)) }
	for start, at := 0, offsets[0]; start < len(code); {
		if isWord(code[start]) {
			script[offsets[start]] = code[start]
			at = offsets[start] + 1
			start++
			continue
		}
		end := start
		for end < len(code) && !isWord(code[end]) {
			end++
		}
		signs := code[start:end]
		if i := bytes.IndexByte(signs, '\n'); i >= 0 && end < len(code) {
			i = len(bytes.TrimSuffix(signs[:i], []byte(`\`)))
			copy(script[offsets[end]-len(signs[i:]):], signs[i:])
			signs = signs[:i]
		}
		copy(script[at:], signs)
		start = end
	}
}

var (
	// runsCode matches a magic that is followed by Python.
	runsCode  = lazy.Regexp(`(?m)^[ \t]*(%(?:time|timeit|prun)(?: -\w+(?: ?\d+)?)*) `)
	cellMagic = lazy.Regexp(`\A\s*%%(\w+)`)
	lineMagic = lazy.Regexp(`(?m)^[ \t]*(?:[\w, ]+= *)?((?:%%?[A-Za-z]|![^=]|\?)(?:.*\\\n)*.*|[\w.]+\?\??)$`)
)

// withoutMagics puts a number in the place of each of IPython's commands.
func withoutMagics(code []byte) []byte {
	replace := func(start, end int, by string) { copy(code[start:end], by+strings.Repeat(" ", end-start)) }
	holdingCode := []string{"time", "timeit", "capture", "prun"}
	if m := cellMagic().FindSubmatch(code); m != nil && !slices.Contains(holdingCode, string(m[1])) {
		replace(0, len(code), "")
	}
	for _, at := range runsCode().FindAllSubmatchIndex(code, -1) {
		replace(at[2], at[3], "0;")
	}
	text := string(code)
	tokens := lexer.Tokens(text, spelling)
	for _, at := range lineMagic().FindAllSubmatchIndex(code, -1) {
		depth := 0
		isQuoted := slices.ContainsFunc(tokens, func(t lexer.Token) bool {
			if t.End <= at[2] {
				depth += t.Nesting(text)
			}
			return t.Kind == lexer.String && t.Start < at[2] && at[2] < t.End
		})
		if !isQuoted && depth <= 0 {
			replace(at[2], at[3], "0")
		}
	}
	return code
}

// finishNotebook sets outputs and prose aside as comments, and leaves the commands that were
// passed over to be searched as strings. Those count as code.
func finishNotebook(d *syntax.Document) {
	n, _ := readNotebook(d.Whole) // see Refuse
	d.Only = d.Text.Content
	var added []lexer.Token
	var commands []syntax.Word
	end := 0
	for _, c := range n.cells {
		if !c.isCode || len(c.source) == 0 {
			continue
		}
		added = append(added, lexer.Token{Kind: lexer.Comment, Start: end, End: c.source[0].Start})
		end = c.source[len(c.source)-1].End
		code, offsets := c.decode(d.Whole)
		kept := withoutMagics(slices.Clone(code))
		for i := 0; i < len(code); i++ {
			if start := i; kept[i] == ' ' && code[i] != ' ' {
				for i+1 < len(code) && kept[i+1] == ' ' {
					i++
				}
				added = append(added, lexer.Token{Kind: lexer.String, Start: offsets[start], End: offsets[i] + 1})
				commands = append(commands, syntax.NewWord(string(code[start:i+1]), offsets[start], 0))
			}
		}
	}
	added = append(added, lexer.Token{Kind: lexer.Comment, Start: end, End: len(d.Whole)})
	d.Tokens = append(d.Tokens, added...)
	d.SortTokens()
	d.Insert(commands)
}
