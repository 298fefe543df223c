package kotlin

import (
	"regexp"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/lexer"
)

// unreadable holds, in their groups, the parts that the grammar does better without.
var unreadable = []func() *regexp.Regexp{
	// The type arguments of a call, which it may take for comparisons.
	lazy.Regexp(`\w(<[A-Z][\w, ?.*<>]*>)\(`),
	// The prefix of a string with several dollars, and context parameters.
	lazy.Regexp(`(\$\$+)"`),
	lazy.Regexp(`(?m)^\s*(context\([^()\n]*\))`),
	// The line breaks before a primary constructor, and the annotations that it has there.
	lazy.Regexp(`\bclass \w+(?:<.*>)?(\n\s*(?:` + annotation + `)*)(?:\w+ )*constructor\(`),
	// The annotations of a type with no body, which it takes for an expression.
	lazy.Regexp(`(?m)^\s*((?:` + annotation + `)+)(?:\w+ )*(?:class|interface|object) \w+(?:\([^(){}]*\))?$`),
}

const annotation = `@[\w.:]+(?:\((?:[^()]|\([^()]*\))*\))?\s+`

// guard matches a branch of a "when" that has one. It holds any "else", and the "if".
var guard = lazy.Regexp(`(?m)(?:^|[{;])[ \t]*(?:(else)|[\w!"'][^\n=>{}]*?(?:<.*>)?) +(if)\b[^\n]*->`)

// mend blanks what is unreadable, makes a guard one more condition of its branch, and breaks
// the lines on which a class's last member meets its brace, or on which two branches stand.
func mend(text string) string {
	mended := []byte(text)
	for _, pattern := range unreadable {
		for _, at := range pattern().FindAllStringSubmatchIndex(text, -1) {
			copy(mended[at[2]:], strings.Repeat(" ", at[3]-at[2]))
		}
	}
	for _, at := range guard().FindAllStringSubmatchIndex(text, -1) {
		if at[2] >= 0 {
			copy(mended[at[2]:], "    ")
			copy(mended[at[4]:], "  ")
		} else {
			copy(mended[at[4]:], ", ")
		}
	}
	for _, t := range lexer.Tokens(text, spelling) {
		switch {
		case t.Is(text, '}') && t.Start > 0 && text[t.Start-1] == ' ':
			mended[t.Start-1] = '\n'
		case t.Is(text, ';') && strings.Contains(lineFrom(text, t.Start), "->"):
			mended[t.Start] = '\n'
		}
	}
	return string(mended)
}

func lineFrom(text string, offset int) string {
	line, _, _ := strings.Cut(text[offset:], "\n")
	return line
}
