package typescript

// This file spells a component's CSS as words.

import (
	"strconv"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/syntax"
)

var styleToken = lazy.Regexp(
	`(?s)/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\d*\.\d+|\d+|#?[\pL_][\pL\w-]*|#\w+|\s+|.`)

// White space does not count after the first of these signs, nor before the second.
const spacedAfter, spacedBefore = "{};,>+~(/=:[", "{};,>+~)/=!]"

// styleWords returns the words of some CSS that starts at an offset. A space between two
// tokens is one, as in a selector it means "inside".
func styleWords(css string, offset int) (words []syntax.Word) {
	previous, isSpaced := "{", false
	for _, at := range styleToken().FindAllStringIndex(css, -1) {
		token := css[at[0]:at[1]]
		switch {
		case strings.HasPrefix(token, "/*"):
			continue
		case strings.TrimSpace(token) == "":
			isSpaced = true
			continue
		case token == "}" && previous == ";":
			words = words[:len(words)-1]
		case isSpaced && spaceCounts(previous, token, css[at[1]:]):
			words = append(words, syntax.NewWord(" ", offset+at[0], 0))
		}
		words = append(words, syntax.NewWord(plainStyle(token, css[at[1]:]), offset+at[0], 0))
		previous, isSpaced = token, false
	}
	if previous == ";" {
		return words[:len(words)-1]
	}
	return words
}

// spaceCounts reports whether a space between two tokens does, given the text after them. In a value, a
// plus with none is a number's sign.
func spaceCounts(previous, token, rest string) bool {
	if (previous == "+" || token == "+") && isInValue(rest) {
		return true
	}
	return !strings.Contains(spacedAfter, previous) && !strings.Contains(spacedBefore, token)
}

// isInValue reports whether some text is the rest of a declaration, and not of a selector.
func isInValue(rest string) bool {
	end := strings.IndexAny(rest, "{;}")
	return end < 0 || rest[end] != '{'
}

// plainStyle spells a string, a fraction or a colour in one way, given the text after it.
func plainStyle(token, rest string) string {
	switch {
	case len(token) > 1 && strings.ContainsAny(token[:1], `"'`):
		return `"` + token[1:len(token)-1]
	case strings.Contains(token, "."):
		if number, err := strconv.ParseFloat(token, 64); err == nil {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
	case token[0] == '#' && isInValue(rest): // else it selects by an ID
		return strings.ToLower(token)
	}
	return token
}
