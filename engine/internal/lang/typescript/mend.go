package typescript

// This file rewrites valid code that the grammars trip on.

import (
	"regexp"
	"strings"

	"ripple/engine/internal/base/lazy"
)

// unendedMember matches a line that ends with no separator, and then comments and a line that
// starts a generic call signature. It holds the space after the first line's code.
var unendedMember = lazy.Regexp(
	`(?m)^[ \t]*(?:[^\s/*](?:[^/\n]|/[^/\n])*)?(?:[\w\])}'"]|>)(\s)` +
		`(?:\s|//.*|/\*(?:[^*]|\*+[^*/])*\*+/)*` +
		`^[ \t]*<(?:$|(?:const )?\w+(?: extends|,| =|>\())`)

// newer holds what the grammars lack. Each pattern's group is replaced by an older word, or by none.
var newer = []struct {
	pattern func() *regexp.Regexp
	instead string
}{
	{lazy.Regexp(`\bexport (type) \*`), ""},
	{lazy.Regexp(`\bimport (defer) \*`), ""},
	{lazy.Regexp(`(?m)(?:^|[^.\w])(accessor)[ \t]+[\w#$\["']`), ""},
	{lazy.Regexp(`\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+[\w$]+\s+of\b`), "const"},
	{lazy.Regexp(`(?m)(?:^|[{;(])\s*((?:await +)?using) +[\w$]+\s*[:=]`), "const"},
}

// respell rewrites what is newer than the grammars.
func respell(text string) string {
	mended := []byte(text)
	for _, n := range newer {
		for _, at := range n.pattern().FindAllStringSubmatchIndex(text, -1) {
			copy(mended[at[2]:at[3]], n.instead+strings.Repeat(" ", at[3]-at[2]))
		}
	}
	return string(mended)
}

// mend respells a text, and ends with a semicolon each member before one that starts with "<".
func mend(text string) string {
	mended := []byte(respell(text))
	for at := 0; ; {
		match := unendedMember().FindStringSubmatchIndex(text[at:])
		if match == nil {
			return string(mended)
		}
		if space := at + match[2]; !strings.HasSuffix(text[:space], "=>") {
			mended[space] = ';'
		}
		at += strings.LastIndexByte(text[at:at+match[1]], '\n') + 1
	}
}
