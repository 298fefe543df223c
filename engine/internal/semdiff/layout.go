package semdiff

// The index's hashes pass over spaces, comments and quotes. Formatters do more than
// that: they add and drop brackets, unquote keys and respell numbers. Here code is
// brought to a form without those choices, wherever they cannot change its meaning.

import (
	"slices"
	"strconv"
	"strings"

	"ripple/engine/internal/lexer"
)

// A word is a token, an operator of several characters, or the depth of a statement.
type word struct {
	text       string
	kind       lexer.Kind
	startsLine bool
}

const statement = "\n" // followed by its depth, where indentation makes blocks

// normalize returns the words of some code that a formatter would leave as they are.
func normalize(code string, syntax *lexer.Syntax) []string {
	words := withoutGrouping(split(code, syntax), syntax)
	var texts, open []string
	for i, w := range words {
		before, after := at(words, i-1).text, at(words, i+1).text
		inBraces := syntax == lexer.TypeScript && (len(open) == 0 || open[len(open)-1] == "{")
		switch {
		case isOpener(w.text):
			open = append(open, w.text)
		case isCloser(w.text):
			open = open[:max(len(open)-1, 0)]
		case w.text == ";", w.text == "," && (inBraces || isCloser(after) && !isLoneItem(words, i, syntax) || after == ">"),
			w.text == "|" && among(before, "= : ( < ,"):
			continue
		case w.kind == lexer.String && inBraces && among(before, "{ , ;") && among(after, ": ?"):
			w.text = strings.Trim(w.text, `"`)
		}
		texts = append(texts, w.text)
	}
	return texts
}

// isLoneItem reports whether a comma makes a tuple of one, as in x[1,]. That of (1,) may
// go, since its brackets stay.
func isLoneItem(words []word, comma int, syntax *lexer.Syntax) bool {
	return syntax.Indented && at(words, comma+1).text == "]" && !at(words, comma+1).startsLine
}

func at(words []word, i int) word {
	if i < 0 || i >= len(words) {
		return word{kind: lexer.Punct}
	}
	return words[i]
}

func among(text, choices string) bool {
	return text != "" && strings.Contains(" "+choices+" ", " "+text+" ")
}

func isOpener(text string) bool { return text == "(" || text == "[" || text == "{" }

func isCloser(text string) bool { return text == ")" || text == "]" || text == "}" }

func split(code string, syntax *lexer.Syntax) (words []word) {
	tokens := lexer.Tokens(code, syntax)
	var indents []int
	var first string     // word of the line
	depth, inner := 0, 0 // of brackets, and of a block on its opener's line
	for i, t := range tokens {
		w := word{t.Text(code), t.Kind, lexer.StartsLine(code, tokens, i)}
		isDirective := func(prefix string) bool { return strings.HasPrefix(w.text, prefix) }
		if t.Kind == lexer.Comment && !slices.ContainsFunc(syntax.Directives, isDirective) || w.text == `\` {
			continue
		}
		last := at(words, len(words)-1).text
		switch {
		case !syntax.Indented || depth > 0:
		case w.startsLine || len(words) == 0:
			width := t.Start - strings.LastIndexByte(code[:t.Start], '\n')
			indents = append(slices.DeleteFunc(indents, func(n int) bool { return n >= width }), width)
			first, inner = w.text, 0
			words = append(words, word{text: statement + strconv.Itoa(len(indents))})
		case last == ":" && w.text != "=" && inner == 0 && among(first, "if elif else for while with try except finally def class async"):
			inner = 1
			fallthrough
		case last == ";":
			words = append(words, word{text: statement + strconv.Itoa(len(indents)+inner)})
		}
		depth = max(depth+t.Nesting(code), 0)
		if i > 0 && tokens[i-1].End == t.Start && t.Kind == lexer.Punct && among(last+w.text, "== != <= >= => && || ?? === !== :=") {
			words[len(words)-1].text += w.text
		} else {
			words = append(words, word{respell(w, last == ".", syntax), w.kind, w.startsLine})
		}
	}
	return words
}

func respell(w word, fraction bool, syntax *lexer.Syntax) string {
	switch text := w.text; {
	case w.kind == lexer.Number:
		if fraction && strings.Trim(text, "0123456789") == "" {
			text = strings.TrimRight(text, "0")
		}
		return strings.ToLower(text)
	case w.kind == lexer.String && syntax != lexer.Go:
		open := strings.IndexAny(text, `"'`)
		if open < 0 || strings.Trim(text[:open], syntax.QuotePrefixes) != "" {
			return strings.TrimRight(text, `"'`) // the piece after a hole
		}
		prefix, quote := strings.ToLower(text[:open]), text[open:open+1]
		if strings.HasPrefix(text[open:], quote+quote+quote) {
			quote += quote + quote
		}
		body := strings.TrimSuffix(text[open+len(quote):], quote)
		if !strings.Contains(prefix, "r") {
			body = strings.NewReplacer(`\\`, `\\`, `\'`, "'", `\"`, `"`).Replace(body)
		}
		return strings.TrimPrefix(prefix, "u") + `"` + body + `"`
	}
	return w.text
}

// withoutGrouping drops the round brackets that group nothing.
func withoutGrouping(words []word, syntax *lexer.Syntax) []word {
	var open []int
	needless := map[int]bool{}
	for i, w := range words {
		if isOpener(w.text) {
			open = append(open, i)
		} else if n := len(open) - 1; isCloser(w.text) && n >= 0 {
			if w.text == ")" && isNeedless(at(words, open[n]-1), words[open[n]+1:i], at(words, i+1), syntax) {
				needless[open[n]], needless[i] = true, true
			}
			open = open[:n]
		}
	}
	var kept []word
	for i, w := range words {
		if !needless[i] {
			kept = append(kept, w)
		}
	}
	return kept
}

// isNeedless reports whether some words mean the same without the brackets around them.
func isNeedless(before word, inside []word, after word, syntax *lexer.Syntax) bool {
	var outer []string // the words that no further bracket holds
	depth := 0
	for _, w := range inside {
		if isCloser(w.text) {
			depth--
		} else if depth == 0 {
			outer = append(outer, w.text)
		}
		if isOpener(w.text) {
			depth++
		}
	}
	has := func(choices string) bool {
		return slices.ContainsFunc(outer, func(s string) bool { return among(s, choices) })
	}
	ends := after.text == "" || after.text == ";" || strings.HasPrefix(after.text, statement) ||
		!syntax.Indented && after.startsLine && after.kind == lexer.Name && !among(after.text, "in instanceof as satisfies")
	opens := among(before.text, "return = => if elif while assert yield throw ( [ { , : ?") || strings.HasPrefix(before.text, statement)
	closes := ends || isCloser(after.text) || among(after.text, ", :") || syntax == lexer.Go && after.text == "{"
	switch {
	case len(inside) == 0:
		return false
	case after.text == "=>":
		return len(inside) == 1
	case before.text == "=>" && inside[0].text == "{":
		return false // an object, which would become a block
	case syntax == lexer.TypeScript && inside[0].text == "<" && inside[len(inside)-1].text == ">" && among(before.text, "&& || ?? ? :"):
		return true // markup
	case has(","):
		return syntax.Indented && outer[len(outer)-1] != "," &&
			(among(before.text, "return =") && ends || before.text == "for" && after.text == "in")
	case opens && closes:
		return true
	}
	// && binds more tightly than ||, as "and" does than "or".
	return (opens || among(before.text, "|| or")) && (closes || among(after.text, "|| or")) && !has("|| ?? ? = => := or if lambda yield")
}
