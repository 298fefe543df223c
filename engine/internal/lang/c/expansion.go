package c

// This file reads what a file's own macros stand for: the names in their text, and the functions that they define.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A definition is a #define, in its parts.
type definition struct {
	name       string
	parameters []string
	body       run
}

func (r run) definition() (definition, bool) {
	if !r.is(1, "define") || !r.isName(2) {
		return definition{}, false
	}
	d := definition{name: r.word(2), body: run{r.text, r.tokens[r.macroBody():]}}
	for i := 4; i < r.macroBody(); i++ {
		if r.isName(i) {
			d.parameters = append(d.parameters, r.word(i))
		}
	}
	return d, true
}

// noteMacros lists the names in each macro's text. One that is defined several times has those of all.
func (s sketcher) noteMacros(p *preprocessed) {
	for _, directive := range p.directives {
		d, ok := directive.definition()
		symbol := s.Symbols[d.name]
		if !ok || symbol == nil {
			continue
		}
		if symbol.Macro == nil {
			symbol.Macro = new(sketch.Macro)
		}
		for i := range d.body.tokens {
			word := d.body.word(i)
			isPasted := d.body.is(i-1, "#") || d.body.is(i+1, "#")
			switch {
			case !lexer.IsName(word) || isKeyword(word) || isPasted || d.body.followsAccessor(i):
			case slices.Contains(d.parameters, word):
			case d.body.is(i+1, "("):
				symbol.Macro.Called = append(symbol.Macro.Called, word)
			default:
				symbol.Macro.Named = append(symbol.Macro.Named, word)
			}
		}
		if len(d.body.tokens) == 1 && len(d.parameters) == 0 {
			symbol.Macro.Alias = d.body.word(0)
		}
	}
}

// noteRivals marks what a condition may switch off, and the macros that are undefined again.
func (s sketcher) noteRivals(p *preprocessed) {
	for _, symbol := range s.Document.File.Symbols[1:] {
		if slices.ContainsFunc(symbol.Decls, func(d index.Decl) bool { return p.maySwitchOff(d.Name) }) {
			s.Symbols[symbol.Name].HasRivals = true
		}
	}
	for _, directive := range p.directives {
		if symbol := s.Symbols[directive.word(2)]; symbol != nil && directive.is(1, "undef") {
			symbol.HasRivals = true
		}
	}
}

// declareExpanded declares the functions that the file's own macros define where they are used.
// Each has the text of that use.
func (r reader) declareExpanded() {
	macros := map[string]definition{}
	directives := r.directives
	depth := 0
	for i, t := range r.code.tokens {
		for ; len(directives) > 0 && directives[0].span().Start < t.Start; directives = directives[1:] {
			if d, ok := directives[0].definition(); ok {
				macros[d.name] = d
			}
		}
		macro, isMacro := macros[r.code.word(i)]
		if end := r.code.after(i + 1); isMacro && depth == 0 && end > i+1 {
			use := run{r.text, r.code.tokens[i:end]}
			for _, name := range macro.functionsFor(use.arguments()) {
				r.Declare(&syntax.Declaration{
					Span: use.span(), Name: name, NameAt: use.tokens[2].Start, BodyAt: use.span().End,
					Kind: index.KindFunction, Flags: syntax.If(isHeader(r.Path), index.Public),
				})
			}
		}
		depth = max(depth+t.Nesting(r.text), 0)
	}
}

// arguments returns those of a macro's use, with an empty one for each that is more than a word.
func (r run) arguments() (words []string) {
	for start, i := 2, 2; i < len(r.tokens); i = max(i+1, r.after(i)) {
		if !r.is(i, ",") && i < len(r.tokens)-1 {
			continue
		}
		word := ""
		if i == start+1 {
			word = r.word(start)
		}
		words = append(words, word)
		start = i + 1
	}
	return words
}

// functionsFor returns the names of the functions that a macro defines from some arguments.
func (d definition) functionsFor(arguments []string) (names []string) {
	depth := 0
	for i, t := range d.body.tokens {
		if depth == 0 && d.body.is(i, "(") && d.body.is(d.body.after(i), "{") {
			if name, ok := d.pastedBefore(i, arguments); ok {
				names = append(names, name)
			}
		}
		depth += t.Nesting(d.body.text)
	}
	return names
}

// pastedBefore returns the name that ends before a token of a macro's text, if an argument is part of it
// and a type comes before it.
func (d definition) pastedBefore(end int, arguments []string) (name string, ok bool) {
	var parts []string
	i := end - 1
	for ; ; i -= len("##") + 1 {
		part := d.body.word(i)
		if n := slices.Index(d.parameters, part); n >= 0 {
			if n >= len(arguments) || arguments[n] == "" {
				return "", false
			}
			part, ok = arguments[n], true
		}
		parts = slices.Insert(parts, 0, part)
		if !d.body.is(i-1, "#") || !d.body.is(i-2, "#") {
			break
		}
	}
	name = strings.Join(parts, "")
	hasType := d.body.isName(i-1) || d.body.is(i-1, "*", "&")
	return name, ok && hasType && lexer.IsName(name) && !isKeyword(name)
}
