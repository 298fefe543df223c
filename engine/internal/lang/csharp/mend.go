package csharp

// This file rewrites valid code that the grammar trips on.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

var condition = lazy.Regexp(`(?m)^[ \t]*#[ \t]*(?:if|elif|else|endif)\b.*`)

// mend hides the conditions, which the grammar knows only around whole members and statements.
// It also takes away each extension block, and leaves its members to the class around it.
func mend(text string) string {
	mended := []byte(condition().ReplaceAllStringFunc(text, func(line string) string { return "//" + line[2:] }))
	for _, e := range extensionsIn(text) {
		copy(mended[e.heading.Start:], strings.Repeat(" ", e.body.Start-e.heading.Start))
		mended[e.body.End] = ' '
	}
	return string(mended)
}

// directive counts the conditions that have been hidden as comments.
func directive(comment string) lexer.Directive {
	if !strings.HasPrefix(strings.TrimSpace(comment), "#") || !condition().MatchString(comment) {
		return lexer.Directive{}
	}
	return lexer.Directive{Says: comment}
}

// An extension is a block that adds members to another type: extension(string s) { ... }.
type extension struct {
	heading, body syntax.Span // the body is without its braces
}

var extensionStart = lazy.Regexp(`extension\s*[(<]`)

func extensionsIn(text string) (found []extension) {
	if !extensionStart().MatchString(text) {
		return nil
	}
	tokens := lexer.Code(text, spelling)
	for i := 1; i+1 < len(tokens); i++ {
		before, after := tokens[i-1], tokens[i+1]
		startsMember := before.Kind == lexer.Punct && strings.ContainsAny(before.Text(text), "{};") ||
			lexer.StartsLine(text, tokens, i)
		if !startsMember || tokens[i].Text(text) != "extension" || !after.Is(text, '(') && !after.Is(text, '<') {
			continue
		}
		if e, ok := extensionAt(text, tokens[i:]); ok {
			found = append(found, e)
		}
	}
	return found
}

// extensionAt returns the block that some tokens start with. It reports false for a mere call.
func extensionAt(text string, tokens []lexer.Token) (e extension, ok bool) {
	depth := 0
	for _, t := range tokens {
		depth += t.Nesting(text)
		switch {
		case depth < 0, depth == 0 && t.Is(text, ';'):
			return e, false
		case depth == 1 && t.Is(text, '{'):
			e.heading = syntax.Span{Start: tokens[0].Start, End: t.Start}
			e.body.Start = t.End
		case depth == 0 && t.Is(text, '}'):
			e.body.End = t.Start
			return e, e.body.Start > 0
		}
	}
	return e, false
}

func (r reader) isExtension(member tree.Node) bool {
	return slices.ContainsFunc(r.extensions, func(e extension) bool { return e.body.Holds(member.Start()) })
}
