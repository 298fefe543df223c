package typescript

// This file makes a symbol of a Vue, Svelte or Astro component. It owns the markup, and all of
// the script that declares nothing, and it is what the file exports by default.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

func extractCode(file, text string) string { return string(readMarkup(file, text).script) }

// adapt gives a component its default export, past the end of its text.
func adapt(file string, text *source.Text) string {
	if !info.Embeds(file) {
		return text.Content
	}
	return text.Content + "\n;export default function (_: any): any {}\n"
}

var jsxScript = lazy.Regexp(`<script[^>]*\blang=["']?[jt]sx`)

func hasJSX(file, text string) bool {
	return path.Ext(file) == ".astro" || jsxScript().MatchString(text)
}

// componentName returns the name under which a file's component is usually imported.
func componentName(file string) string {
	name := pascalCase(lang.Stem(file))
	if !lexer.IsName(name) {
		return syntax.Default
	}
	return name
}

func pascalCase(name string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !lexer.InWord(r) }) {
		if 'a' <= word[0] && word[0] <= 'z' {
			word = strings.ToUpper(word[:1]) + word[1:]
		}
		b.WriteString(word)
	}
	return b.String()
}

func (r *reader) declareComponent() {
	name := componentName(r.Path)
	r.Declare(&syntax.Declaration{
		Span:  syntax.Span{End: len(r.Whole)},
		Name:  name,
		Kind:  index.KindValue,
		Flags: index.Public,
	})
	r.Bind(syntax.Default, name, "")
	r.Global = false
}

// finishComponent counts the markup as code, so that a change to it is one to the component.
func (r *reader) finishComponent() {
	for i, m := range r.Mentions {
		if m.Kind == index.Import && !m.Implied.Default { // what import() loads is used where that stands
			r.Mentions[i].From = 0
		}
	}
	m := readMarkup(r.Path, r.Whole)
	r.Tokens = slices.DeleteFunc(r.Tokens, func(t lexer.Token) bool { return !m.isCode[t.Start] })
	notes := m.notes
	for at := 0; at < len(r.Whole); {
		t := lexer.Token{Kind: lexer.Name, Start: at, End: at + max(len(lexer.WordAt(r.Whole, at)), 1)}
		for len(notes) > 0 && notes[0].Start <= at {
			t = lexer.Token{Kind: notes[0].Kind, Start: at, End: max(notes[0].End, t.End)}
			notes = notes[1:]
		}
		if next := slices.Index(m.isCode[at:t.End], true); next >= 0 {
			t.End = at + next
		}
		if t.End > at && r.Whole[at] > ' ' {
			if t.Kind == lexer.Name && !lexer.IsName(t.Text(r.Whole)) {
				t.Kind = lexer.Punct
			}
			r.Tokens = append(r.Tokens, t)
		}
		at = max(t.End, at+1)
	}
	r.SortTokens()
	r.Insert(m.words())
}
