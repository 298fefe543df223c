package python

import (
	"strings"

	"ripple/engine/internal/base/lazy"
)

var escape = lazy.Regexp(`\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|N\{[\w -]+\}|.)`)

// plainEscapes spells the digits and names in a string's escapes in small letters.
func plainEscapes(piece, literal string) string {
	if !strings.Contains(piece, `\`) {
		return piece
	}
	prefix := literal[:max(strings.IndexAny(literal, `"'`), 0)]
	if strings.ContainsAny(prefix, "rR") {
		return piece
	}
	return escape().ReplaceAllStringFunc(piece, func(e string) string {
		if strings.ContainsAny(prefix, "bB") && e[1] != 'x' { // bytes have no others
			return e
		}
		return e[:2] + strings.ToLower(e[2:])
	})
}
