package gofacts

import (
	"go/build/constraint"
	"path"
	"strconv"
	"strings"
	"sync"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/lexer"
)

// A header is what other files can see of a file. It is found from tokens
// alone, which is several times quicker than parsing.
type header struct {
	Package string
	Build   string   // the //go:build line, if any
	Imports []string // all of them
	Exposed []string // those that the declarations need, and not only the bodies
	Surface uint64   // a hash of the declarations, without bodies or comments
	Names   []string // of its symbols, if another build may declare them too
}

// An importSpec is one import as it is written.
type importSpec struct{ alias, path string }

var tokenBuffers = sync.Pool{New: func() any { return new([]lexer.Token) }}

// scanHeader returns a file's header, without Names, and its source with
// comments dropped and with nothing between the braces of functions and of
// composite literals. That source declares the same types.
func scanHeader(text string) (header, string) {
	buffer := tokenBuffers.Get().(*[]lexer.Token)
	defer tokenBuffers.Put(buffer)
	*buffer = lexer.Append((*buffer)[:0], text, Spelling)

	var h header
	var code []lexer.Token
	h.Build, code = dropComments(text, *buffer)
	code = dropBodies(text, code)

	rest := code
	if len(rest) >= 2 && rest[0].Text(text) == "package" {
		h.Package = rest[1].Text(text)
		rest = rest[2:]
	}
	specs, rest := scanImports(text, rest)

	h.Surface = checksum.String(checksum.String(0, h.Package), h.Build)
	qualifiers := map[string]bool{}
	for i, t := range rest {
		h.Surface = checksum.String(h.Surface, t.Text(text))
		if t.Kind == lexer.Name && i+2 < len(rest) && rest[i+1].Is(text, '.') && rest[i+2].Kind == lexer.Name {
			qualifiers[t.Text(text)] = true
		}
	}
	h.addImports(specs, qualifiers)
	return h, join(text, code)
}

// dropComments filters tokens in place, and returns the build constraint.
func dropComments(text string, tokens []lexer.Token) (build string, code []lexer.Token) {
	code = tokens[:0]
	for _, t := range tokens {
		switch comment := t.Text(text); {
		case t.Kind != lexer.Comment:
			code = append(code, t)
		case len(code) > 0:
		case constraint.IsGoBuild(comment), build == "" && constraint.IsPlusBuild(comment):
			build = strings.Clone(comment)
		}
	}
	return build, code
}

// dropBodies filters tokens in place. It keeps the braces of struct and
// interface types whole, and of [...]T{}, whose length is part of its type.
func dropBodies(text string, tokens []lexer.Token) []lexer.Token {
	kept := tokens[:0]
	counted := false
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		before := ""
		if len(kept) > 0 {
			before = kept[len(kept)-1].Text(text)
		}
		kept = append(kept, t)
		switch {
		case t.Is(text, ']') && before == ".":
			counted = true
		case !t.Is(text, '{') || before == "struct" || before == "interface":
		case counted:
			counted = false
		default:
			if end := closingBrace(text, tokens, i); end > 0 {
				i = end - 1
			}
		}
	}
	return kept
}

// closingBrace returns the index of the brace that closes token i, or else 0.
func closingBrace(text string, tokens []lexer.Token, i int) int {
	for depth := 0; i < len(tokens); i++ {
		if tokens[i].Is(text, '{') {
			depth++
		} else if tokens[i].Is(text, '}') {
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return 0
}

// join spells tokens out again, with the line breaks that Go's grammar needs.
func join(text string, tokens []lexer.Token) string {
	var b strings.Builder
	b.Grow(5 * len(tokens))
	end := 0
	for _, t := range tokens {
		if gap := text[end:t.Start]; strings.IndexByte(gap, '\n') >= 0 {
			b.WriteByte('\n')
		} else if gap != "" {
			b.WriteByte(' ')
		}
		b.WriteString(t.Text(text))
		end = t.End
	}
	return b.String()
}

func scanImports(text string, tokens []lexer.Token) (specs []importSpec, rest []lexer.Token) {
	alias, open, grouped := "", false, false
	for i, t := range tokens {
		switch word := t.Text(text); {
		case word == ";":
		case word == "import":
			open = true
		case !open:
			return specs, tokens[i:]
		case word == "(" || word == ")":
			grouped = word == "("
			open = grouped
		case t.Kind == lexer.String:
			if path, err := strconv.Unquote(word); err == nil && path != "C" {
				specs = append(specs, importSpec{alias, strings.Clone(path)})
			}
			alias, open = "", grouped
		default:
			alias = word
		}
	}
	return specs, nil
}

// addImports lists the imports, and those among them that a qualifier in the
// declarations may mean. A package's name need not be the last part of its path,
// so a qualifier that no import accounts for keeps all that could differ.
func (h *header) addImports(specs []importSpec, qualifiers map[string]bool) {
	name := func(spec importSpec) string {
		if spec.alias != "" {
			return spec.alias
		}
		base := path.Base(spec.path)
		if _, err := strconv.Atoi(strings.TrimPrefix(base, "v")); err == nil && !qualifiers[base] {
			return path.Base(path.Dir(spec.path))
		}
		return base
	}
	claimed := map[string]bool{}
	for _, spec := range specs {
		if qualifiers[name(spec)] {
			claimed[name(spec)] = true
		}
	}
	h.Package = strings.Clone(h.Package)
	for _, spec := range specs {
		h.Imports = append(h.Imports, spec.path)
		doubtful := len(claimed) < len(qualifiers) && spec.alias == "" && !looksStandard(spec.path)
		if claimed[name(spec)] || spec.alias == "." || doubtful {
			h.Exposed = append(h.Exposed, spec.path)
			h.Surface = checksum.String(checksum.String(h.Surface, spec.alias), spec.path)
		}
	}
}

// looksStandard reports whether an import path has no host name.
func looksStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}
