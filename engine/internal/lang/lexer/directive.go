package lexer

import (
	"iter"
	"strings"
)

// A Directive is the part of a comment that a compiler, a runner or a library obeys.
// It is zero for a comment that is only for people.
type Directive struct {
	Says    string
	Governs bool // it bears on the whole file
}

// DirectiveIn returns that of a comment. The line that names a script's interpreter is one in any language.
func (s *Syntax) DirectiveIn(comment string) Directive {
	switch {
	case strings.HasPrefix(comment, "#!/"), strings.HasPrefix(comment, "#! /"):
		return Directive{Says: comment[len("#!"):], Governs: true}
	case s.Directive == nil:
		return Directive{}
	}
	return s.Directive(comment)
}

// Bare returns a comment's text less the signs that open and close it, and the stars that start its lines.
func Bare(comment string) string {
	for _, closer := range []string{"*/", "-->"} {
		comment = strings.TrimSuffix(comment, closer)
	}
	var b strings.Builder
	for line := range strings.Lines(strings.TrimLeft(strings.TrimPrefix(comment, "<!--"), "/#*!")) {
		b.WriteString(strings.TrimLeft(line, "* \t"))
	}
	return strings.TrimSpace(b.String())
}

// Tags yields the name of each tag in a comment's bare text, such as "param" for "@param",
// with what follows it up to the next. A tag starts a line, or follows another on its line.
func Tags(bare string) iter.Seq2[string, string] {
	return func(yield func(name, rest string) bool) {
		for block := range strings.SplitSeq(afterProse(bare), "\n@") {
			line, _, _ := strings.Cut(block, "\n")
			parts := strings.Split(line, " @")
			parts[len(parts)-1] += block[len(line):]
			for _, part := range parts {
				end := strings.IndexAny(part+" ", " \t\n({:")
				if end > 0 && !yield(part[:end], strings.TrimSpace(part[end:])) {
					return
				}
			}
		}
	}
}

// afterProse returns what follows the sign of the first tag.
func afterProse(bare string) string {
	_, tags, _ := strings.Cut("\n"+bare, "\n@")
	return tags
}

// Balanced returns the start of a text, up to the first space that no bracket holds.
func Balanced(text string) string {
	depth := 0
	for i, c := range text {
		switch c {
		case '(', '[', '{', '<':
			depth++
		case ')', ']', '}':
			depth--
		case '>':
			if !strings.HasSuffix(text[:i], "=") {
				depth--
			}
		case ' ', '\t', '\n':
			if depth <= 0 {
				return text[:i]
			}
		}
	}
	return text
}
