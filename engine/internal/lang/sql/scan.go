// Package sql reads the tables and columns that SQL names, in any dialect, and in fragments too.
package sql

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/DataDog/go-sqllexer"

	"ripple/engine/internal/base/words"
)

// A Name is that of a table or a column, in small letters.
type Name struct {
	Text   string
	Offset int
	Schema string // the name before it, unless that is a default one
}

// A token is a name with its qualifiers, or any other piece of text but a space or a comment.
type token struct {
	start, end int
	text       string // in small letters, with any quotes
	names      []Name
}

func (t token) is(texts ...string) bool { return slices.Contains(texts, t.text) }

// name returns the last of the token's names, or a blank one.
func (t token) name() Name {
	if len(t.names) == 0 {
		return Name{}
	}
	name := t.names[len(t.names)-1]
	if n := len(t.names); n > 1 && !slices.Contains([]string{"dbo", "main", "public"}, t.names[n-2].Text) {
		name.Schema = t.names[n-2].Text
	}
	return name
}

// A run is some tokens in a row.
type run []token

// at returns a token, or a blank one past either end.
func (r run) at(i int) token {
	if i < 0 || i >= len(r) {
		return token{}
	}
	return r[i]
}

// after returns the run less those of some words with which it starts.
func (r run) after(texts ...string) run {
	for r.at(0).is(texts...) {
		r = r[1:]
	}
	return r
}

// from returns the run less its first n tokens.
func (r run) from(n int) run { return r[min(n, len(r)):] }

// split parts a run at the commas outside brackets. It ends at a bracket that it has not opened.
func (r run) split() (parts []run) {
	depth, start, end := 0, 0, len(r)
	for i := 0; i < end; i++ {
		switch {
		case r[i].is("("):
			depth++
		case r[i].is(")") && depth == 0:
			end = i
		case r[i].is(")"):
			depth--
		case r[i].is(",") && depth == 0:
			parts = append(parts, r[start:i])
			start = i + 1
		}
	}
	return slices.DeleteFunc(append(parts, r[start:end]), func(part run) bool { return len(part) == 0 })
}

var nameTypes = []sqllexer.TokenType{
	sqllexer.IDENT, sqllexer.QUOTED_IDENT, sqllexer.FUNCTION, sqllexer.COMMAND, sqllexer.KEYWORD,
	sqllexer.PROC_INDICATOR, sqllexer.CTE_INDICATOR, sqllexer.ALIAS_INDICATOR,
}

// oneQuoting has every dialect quote its names alike.
var oneQuoting = strings.NewReplacer("`", `"`, "[", " ", "]", " ")

// PlainSpaces returns a text of the same length, in which each space beyond ASCII has become plain ones.
func PlainSpaces(text string) string {
	var plain []byte
	for i, r := range text {
		if r >= utf8.RuneSelf && unicode.IsSpace(r) {
			if plain == nil {
				plain = []byte(text)
			}
			copy(plain[i:], strings.Repeat(" ", utf8.RuneLen(r)))
		}
	}
	if plain == nil {
		return text
	}
	return string(plain)
}

func scan(text string) (tokens run) {
	text = oneQuoting.Replace(PlainSpaces(text))
	lexer := sqllexer.New(text)
	for offset := 0; offset < len(text); {
		found := lexer.Scan()
		skipped := strings.Index(text[offset:], found.Value)
		if found.Type == sqllexer.EOF || skipped < 0 || found.Value == "" {
			break
		}
		t := token{start: offset + skipped, text: strings.ToLower(found.Value)}
		t.end = t.start + len(found.Value)
		offset = t.end
		switch {
		case found.Type == sqllexer.SPACE, found.Type == sqllexer.COMMENT, found.Type == sqllexer.MULTILINE_COMMENT:
			continue
		case slices.Contains(nameTypes, found.Type):
			for at, word := range words.All(found.Value) {
				t.names = append(t.names, Name{Text: strings.ToLower(word), Offset: t.start + at})
			}
		}
		tokens = tokens.with(t)
	}
	return tokens
}

// with appends a token. A name that follows a dot is one with its qualifier.
func (r run) with(t token) run {
	last := r.at(len(r) - 1)
	isJoined := strings.HasSuffix(last.text, ".") && len(t.names) > 0 || t.is(".")
	if len(last.names) == 0 || !isJoined {
		return append(r, t)
	}
	r[len(r)-1] = token{last.start, t.end, last.text + t.text, append(last.names, t.names...)}
	return r
}
