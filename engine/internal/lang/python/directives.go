package python

import (
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/lexer"
)

var (
	fileComment = lazy.Regexp(`\A#.*?\b(coding[:=]\s*[-\w.]+)\s*(?:-\*-|;.*|:.*)?$|\A#\s*((?:cython|distutils):.*)`)
	typeComment = lazy.Regexp(`#\s*(type:[^#]*)`)
)

// directive knows a file's encoding and its options for Cython, comments that give types, and doctests.
func directive(comment string) lexer.Directive {
	switch {
	case !strings.HasPrefix(comment, "#"):
		return lexer.Directive{Says: doctests(comment)}
	case !strings.ContainsAny(comment, ":="):
		return lexer.Directive{}
	}
	if match := fileComment().FindStringSubmatch(comment); match != nil {
		return lexer.Directive{Says: match[1] + match[2], Governs: true}
	}
	if match := typeComment().FindStringSubmatch(comment); match != nil {
		return lexer.Directive{Says: match[1]}
	}
	return lexer.Directive{}
}

// doctests returns the examples of a docstring: each from its prompt up to a blank line.
func doctests(docstring string) string {
	var examples strings.Builder
	inExample := false
	for line := range strings.Lines(docstring) {
		code := strings.TrimSpace(line)
		for _, quotes := range []string{`"""`, "'''"} {
			code = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(code, "r"+quotes), quotes), quotes)
		}
		inExample = code != "" && (inExample || strings.HasPrefix(code, ">>>"))
		if inExample {
			examples.WriteString(strings.TrimSpace(code) + "\n")
		}
	}
	return examples.String()
}
