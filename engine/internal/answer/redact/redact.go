// Package redact keeps secrets out of answers: it masks well-known token shapes, private
// keys and the passwords of connection strings.
//
// [Mask] goes by shape alone, so ordinary code is never changed. It cannot see a password
// that stands alone, or a token without a telling prefix, and it knows a private key only
// by its BEGIN line: mask a whole file before cutting lines from it.
package redact

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
)

const marker = "[masked:"

// A secret is a span of one line that must not be shown.
type secret struct {
	start, end int
	kind       string
}

// Mask replaces each secret in text with a marker such as
// "[masked:github-token]". It returns the new text, which has as many lines as
// the old, and the numbers of the lines that it changed, counted from 1.
// Masking a masked text changes nothing.
func Mask(text string) (masked string, lines []int) {
	// A marker moves the text around it, which can bring more into a key's reach.
	for {
		secrets := slices.Concat(findKeys(text), findTokens(text), findConnections(text))
		if len(secrets) == 0 {
			slices.Sort(lines)
			return text, slices.Compact(lines)
		}
		var changed []int
		text, changed = replace(text, secrets)
		lines = append(lines, changed...)
	}
}

// replace puts markers in place of the secrets, and returns the line of each.
func replace(text string, secrets []secret) (masked string, lines []int) {
	slices.SortStableFunc(secrets, func(a, b secret) int { return cmp.Compare(a.start, b.start) })

	var out strings.Builder
	out.Grow(len(text))
	done, line := 0, 1
	for _, s := range secrets {
		if s.start < done { // It overlaps the last one, whose marker stands for both.
			done = max(done, s.end)
			continue
		}
		line += strings.Count(text[done:s.start], "\n")
		out.WriteString(text[done:s.start])
		out.WriteString(marker + s.kind + "]")
		lines = append(lines, line)
		done = s.end
	}
	out.WriteString(text[done:])
	return out.String(), lines
}

// placeholder matches the ways in which shells, templates and format strings leave room for a value.
var placeholder = lazy.Regexp(`^(?:$|[$#]\{|\$\(|\{\{|<%|\{(?:\d*|\D*)\}$|\{[\w.]*[\[(]|%[sv]$|%\(\w+\)s$|\*+$|` +
	`\$[A-Z_]*$|%[A-Z_]+%$|\$(?i:[a-z_>-]*(?:pass|pw|secret)[a-z_]*)$)`)

// isPlaceholder reports whether a value is a marker, or only names a variable.
func isPlaceholder(value string) bool {
	value = strings.Trim(value, `"'`)
	return strings.HasPrefix(value, marker) || placeholder().MatchString(value)
}

// An alphabet is the characters that a secret may hold besides ASCII letters
// and digits.
type alphabet string

const (
	alphanumeric alphabet = ""
	word         alphabet = "_"
	urlSafe      alphabet = "_-"
	dotted       alphabet = "_-."
	base64       alphabet = "+/="
)

func (a alphabet) has(c byte) bool {
	if c|0x20-'a' < 26 || c-'0' < 10 {
		return true
	}
	for i := range len(a) {
		if a[i] == c {
			return true
		}
	}
	return false
}

// span returns the length of the longest prefix of s that is in the alphabet.
func (a alphabet) span(s string) int {
	n := 0
	for n < len(s) && a.has(s[n]) {
		n++
	}
	return n
}
