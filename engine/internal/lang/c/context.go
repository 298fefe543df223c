package c

import (
	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/syntax"
)

// addGovernors notes the directives that bear on other code: a condition on its branch, and
// an #include, a #pragma or an #undef on the rest of the file. What an #include declares may depend
// on the macros that are defined before it.
func (r reader) addGovernors() {
	type branch struct {
		start int
		hash  uint64 // of its condition, and of those that have failed before it
	}
	var open []branch
	var defined uint64
	for i, directive := range r.directives {
		span := directive.span()
		hash := directive.hash()
		switch {
		case directive.is(1, "if", "ifdef", "ifndef"):
			if i == 0 && r.isGuard(1) {
				hash = 0
			}
			open = append(open, branch{span.End, hash})
		case directive.is(1, "else", "elif", "elifdef", "elifndef", "endif") && len(open) > 0:
			last := open[len(open)-1]
			r.Govern(syntax.Span{Start: last.start, End: span.Start}, last.hash)
			open = open[:len(open)-1]
			if !directive.is(1, "endif") {
				open = append(open, branch{span.End, checksum.Mix(last.hash, hash)})
			}
		case directive.is(1, "define") && !r.isGuard(i):
			defined += hash
		case directive.is(1, "include"):
			r.Govern(syntax.Span{Start: span.End, End: len(r.Text.Content)}, checksum.Mix(hash, defined))
		case directive.is(1, "undef"), directive.is(1, "pragma") && !directive.is(2, "once"):
			r.Govern(syntax.Span{Start: span.End, End: len(r.Text.Content)}, hash)
		}
	}
}

func (r run) hash() (sum uint64) {
	for i := range r.tokens {
		sum = checksum.String(sum, r.word(i))
	}
	return sum
}
