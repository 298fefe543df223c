package ruby

import (
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/lexer"
)

var magicComment = lazy.Regexp(
	`(?i)(?:\A#|-\*-|;|\bvim:.*?)\s*((?:(?:file)?(?:en)?coding|frozen[-_]string[-_]literal|` +
		`shareable[-_]constant[-_]value|warn[-_]indent|typed|rbs_inline)\s*[:=]\s*[\w.-]+)`)

// directive knows the magic comments, which govern their file, and those that give types to RBS.
func directive(comment string) (d lexer.Directive) {
	switch {
	case strings.HasPrefix(comment, "#: "), strings.HasPrefix(comment, "# @rbs "):
		return lexer.Directive{Says: comment}
	case !strings.ContainsAny(comment, ":="):
		return d
	}
	for _, match := range magicComment().FindAllStringSubmatch(comment, -1) {
		d = lexer.Directive{Says: d.Says + strings.ReplaceAll(match[1], " ", ""), Governs: true}
	}
	return d
}
