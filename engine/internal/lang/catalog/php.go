package catalog

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
)

var phpSyntax = &lexer.Syntax{
	LineComment:  "//",
	BlockComment: [2]string{"/*", "*/"},
	Quotes:       []lexer.Quote{{Open: `"`, Close: `"`, Multiline: true}, {Open: "'", Close: "'", Multiline: true}},
}

// arrayKeys returns the keys of the nested arrays in a PHP file, each after the name of the file's group.
func arrayKeys(group, text string) (map[string]bool, bool) {
	keys := map[string]bool{}
	var open []string // for each bracket, the key whose value it starts
	last := ""
	tokens := lexer.Code(text, phpSyntax)
	for i, t := range tokens {
		switch nesting := t.Nesting(text); {
		case nesting > 0:
			open, last = append(open, last), ""
		case nesting < 0 && len(open) == 0:
			return keys, false
		case nesting < 0:
			open, last = open[:len(open)-1], ""
		case t.Kind == lexer.String && i+1 < len(tokens) && strings.HasPrefix(text[tokens[i+1].Start:], "=>"):
			last = strings.Trim(t.Text(text), `"'`)
			parts := slices.DeleteFunc(slices.Concat([]string{group}, open, []string{last}), func(part string) bool {
				return part == ""
			})
			keys[strings.Join(parts, ".")] = true
		}
	}
	return keys, len(open) == 0
}
