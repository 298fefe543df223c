package c

// The preprocessor works on tokens, before there is any syntax. This file reads its
// directives, and chooses the tokens that a grammar can make sense of.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
)

// A preprocessed file is its tokens, sorted into directives and code.
type preprocessed struct {
	text       string
	all        []lexer.Token
	directives []run
	code       run           // less the comments, and the branches that would leave brackets unpaired
	switched   []syntax.Span // what a condition may switch off, outermost only
	twins      []twin
}

// A twin is the heading of a function that a condition puts in the place of another's, so that the two share a body.
type twin struct {
	heading     run // up to its brace
	name, other lexer.Token
}

// A run is some tokens, without comments. Past either end, its words are empty.
type run struct {
	text   string
	tokens []lexer.Token
}

func (r run) word(i int) string {
	if i < 0 || i >= len(r.tokens) {
		return ""
	}
	return r.tokens[i].Text(r.text)
}

func (r run) is(i int, words ...string) bool { return slices.Contains(words, r.word(i)) }
func (r run) isName(i int) bool              { return lexer.IsName(r.word(i)) }

func (r run) span() syntax.Span {
	return syntax.Span{Start: r.tokens[0].Start, End: r.tokens[len(r.tokens)-1].End}
}

// after returns the token after the round brackets that open at i, or i if none do.
func (r run) after(i int) int {
	for depth := 0; depth > 0 && i < len(r.tokens) || depth == 0 && r.is(i, "("); i++ {
		depth += r.tokens[i].Nesting(r.text)
		if depth == 0 {
			return i + 1
		}
	}
	return i
}

// followsAccessor reports whether a token comes after "." or "->".
func (r run) followsAccessor(i int) bool { return r.is(i-1, ".") || r.is(i-1, ">") && r.is(i-2, "-") }

// A conditional is an #if that is not yet ended.
type conditional struct {
	start, branch int  // its offset, and the index of the first token of code in its current branch
	dead          bool // the branch is under "#if 0"
	opened        bool // an earlier branch has left a bracket unpaired
}

func preprocess(text string) *preprocessed {
	p := &preprocessed{text: text, all: lexer.Tokens(text, spelling), code: run{text: text}}
	var open []conditional
	for i := 0; i < len(p.all); i++ {
		if p.all[i].Is(text, '#') && p.startsLine(i) {
			var directive run
			directive, i = p.directiveAt(i)
			p.directives = append(p.directives, directive)
			open = p.follow(directive, open)
		} else if p.all[i].Kind != lexer.Comment {
			p.code.tokens = append(p.code.tokens, p.all[i])
		}
	}
	return p
}

// startsLine reports whether no code comes before a token in its line. A backslash undoes
// one line break, and those inside a comment do not count.
func (p *preprocessed) startsLine(i int) bool {
	for ; i > 0; i-- {
		before := p.all[i-1]
		breaks := strings.Count(p.text[before.End:p.all[i].Start], "\n")
		if breaks > 1 || breaks == 1 && !before.Is(p.text, '\\') {
			return true
		}
		if before.Kind != lexer.Comment {
			return false
		}
	}
	return true
}

// directiveAt returns the directive that starts at a token, and its last token.
func (p *preprocessed) directiveAt(first int) (directive run, last int) {
	directive.text = p.text
	for last = first; ; last++ {
		if t := p.all[last]; t.Kind != lexer.Comment && !t.Is(p.text, '\\') {
			directive.tokens = append(directive.tokens, t)
		}
		if last+1 == len(p.all) || p.startsLine(last+1) {
			return directive, last
		}
	}
}

// follow applies a directive to the conditionals that are open. All branches stay in the
// code, but of those that open or close the same bracket only one.
func (p *preprocessed) follow(directive run, open []conditional) []conditional {
	if directive.is(1, "if", "ifdef", "ifndef") {
		return append(open, conditional{
			start:  directive.span().Start,
			branch: len(p.code.tokens),
			dead:   directive.is(2, "0"),
		})
	}
	if len(open) == 0 || !directive.is(1, "else", "elif", "elifdef", "elifndef", "endif") {
		return open
	}
	c := &open[len(open)-1]
	depth := 0
	for _, t := range p.code.tokens[c.branch:] {
		depth += t.Nesting(p.text)
	}
	isTwin := !c.dead && c.opened && depth == 1 && p.replaceHeading(c.branch)
	if c.dead || c.opened && depth != 0 && !isTwin {
		p.code.tokens = p.code.tokens[:c.branch]
	}
	c.opened = c.opened || depth != 0 && !c.dead
	c.dead = false
	c.branch = len(p.code.tokens)
	if !directive.is(1, "endif") {
		return open
	}
	if c.start != p.directives[0].span().Start || !p.isGuard(1) {
		p.switched = slices.DeleteFunc(p.switched, func(inner syntax.Span) bool { return inner.Start > c.start })
		p.switched = append(p.switched, syntax.Span{Start: c.start, End: directive.span().End})
	}
	return open[:len(open)-1]
}

// replaceHeading keeps the heading of a function that ends the code, in place of one with another name
// that ends the branch before. The last branch is the one for no special system.
func (p *preprocessed) replaceHeading(branch int) bool {
	start, name, ok := run{p.text, p.code.tokens[:branch]}.lastHeading()
	_, other, hasOther := run{p.text, p.code.tokens[branch:]}.lastHeading()
	if !ok || !hasOther || name.Text(p.text) == other.Text(p.text) {
		return false
	}
	p.twins = append(p.twins, twin{run{p.text, slices.Clone(p.code.tokens[start:branch])}, name, other})
	p.code.tokens = slices.Delete(p.code.tokens, start, branch)
	return true
}

// lastHeading finds the heading of a function with which some code ends, at its brace.
func (r run) lastHeading() (start int, name lexer.Token, ok bool) {
	brace := len(r.tokens) - 1
	start = brace
	for start > 0 && !r.is(start-1, ";", "{", "}") {
		start--
	}
	for i := start + 1; i < brace && r.is(brace, "{"); i++ {
		if r.isName(i) && !isKeyword(r.word(i)) && r.is(i+1, "(") && r.after(i+1) == brace {
			return start, r.tokens[i], !r.is(start, "if", "else", "while", "for", "switch")
		}
	}
	return 0, name, false
}

// isGuard reports whether a directive defines the macro that keeps a file from being read twice.
func (p *preprocessed) isGuard(i int) bool {
	test := p.directives[0]
	define := p.directives[min(1, len(p.directives)-1)]
	definesTested := define.is(1, "define") && len(define.tokens) == 3 && define.is(2, test.word(2))
	return i == 1 && test.is(1, "ifndef") && definesTested
}

func (p *preprocessed) maySwitchOff(offset int) bool {
	_, found := slices.BinarySearchFunc(p.switched, offset, func(s syntax.Span, offset int) int {
		if s.Holds(offset) {
			return 0
		}
		return s.Start - offset
	})
	return found
}

// included returns the file that a directive includes, and the offset of its name.
func (r run) included() (string, int) {
	end := slices.IndexFunc(r.tokens, func(t lexer.Token) bool { return t.Is(r.text, '>') })
	switch {
	case !r.is(1, "include", "import"):
	case r.is(2, "<") && end > 0:
		return r.text[r.tokens[2].End:r.tokens[end].Start], r.tokens[2].End
	case strings.HasPrefix(r.word(2), `"`):
		return strings.Trim(r.word(2), `"`), r.tokens[2].Start + 1
	}
	return "", 0
}

// macroBody returns the first token after a macro's name and parameters.
func (r run) macroBody() int {
	if r.is(3, "(") && r.tokens[2].End == r.tokens[3].Start {
		return r.after(3)
	}
	return min(3, len(r.tokens))
}

// standIns returns lines to add to a file that name, at its top level, whatever the
// bodies of its macros and its conditional code name, and the fixtures of its test cases.
// It also returns where each name is.
func (p *preprocessed) standIns() (string, map[string]lsp.Position) {
	var lines strings.Builder
	positions := map[string]lsp.Position{}
	line := strings.Count(p.text, "\n") + 2
	add := func(r run, i int) {
		name := r.word(i)
		_, seen := positions[name]
		if seen || !r.isName(i) || isKeyword(name) || r.is(i-1, "#") || r.followsAccessor(i) {
			return
		}
		start := "__typeof__("
		if r.is(i-1, "struct", "union", "enum") {
			start += r.word(i-1) + " "
		}
		fmt.Fprintf(&lines, "#ifndef %s\n%s%[1]s) *ripple_stand_in_%[3]d;\n#endif\n", name, start, len(positions))
		positions[name] = lsp.Position{Line: line + 1, Character: len(start)}
		line += 3
	}
	for _, directive := range p.directives {
		for i := 3; i < len(directive.tokens) && directive.is(1, "define"); i++ {
			add(directive, i)
		}
	}
	whole := run{p.text, p.all}
	for i, t := range p.all {
		if t.Kind == lexer.Name && (p.maySwitchOff(t.Start) || isTestMacro(whole.word(i-2)) && !whole.is(i-2, "TEST")) {
			add(whole, i)
		}
	}
	if len(positions) == 0 {
		return "", nil
	}
	return "\n#if __INCLUDE_LEVEL__ == 0\n" + lines.String() + "#endif\n", positions
}
