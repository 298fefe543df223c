package jvm

// This file reads which of Spring's properties the code asks for.

import (
	"cmp"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

var placeholder = lazy.Regexp(`\$\{([A-Za-z][\w.-]*)[:}]`)

func readProperties(r *naming.Reader, e *syntax.Expr) {
	switch {
	case e == r.Program && r.Holds("${"):
		readPlaceholders(r)
	case e.Is(syntax.Call) && (e.Callee() == "getProperty" || e.Callee() == "getRequiredProperty"):
		if name := naming.TextOf(e.Arg(0)); name != "" {
			addProperty(r, e.Arg(0).At, name)
		}
	}
	for _, annotation := range e.Decorators {
		prefix := naming.TextOf(naming.Keyword(annotation, "prefix"))
		switch annotation.Callee() {
		case "ConfigurationProperties":
			addBound(r, e, cmp.Or(prefix, strings.Join(annotation.Words(), "")))
		case "ConditionalOnProperty":
			for _, name := range cmp.Or(naming.Keyword(annotation, "name value"), annotation.Arg(0)).Words() {
				addProperty(r, e.At, syntax.Join(prefix, name))
			}
		}
	}
}

// readPlaceholders records those in the strings of annotations.
func readPlaceholders(r *naming.Reader) {
	text := r.Text.Content
	for _, at := range placeholder().FindAllStringSubmatchIndex(text, -1) {
		line := text[strings.LastIndexByte(text[:at[0]], '\n')+1 : at[0]]
		isInterpolated := strings.HasSuffix(r.File.Path, ".kt") && !strings.HasSuffix(line, `\`)
		_, inComment := syntax.SpanAt(r.File.Comments, at[0])
		if strings.Contains(line, "@") && !isInterpolated && !inComment {
			addProperty(r, at[2], text[at[2]:at[3]])
		}
	}
}

// addBound records the properties that fill the fields of a class. Each stands for those below it too.
func addBound(r *naming.Reader, declaration *syntax.Expr, prefix string) {
	own := r.File.Symbols[r.OwnerAt(declaration.At)].Name
	hasFields := false
	for _, symbol := range r.File.Symbols {
		if holder, name := syntax.Split(symbol.Name); holder == own && symbol.Kind == index.KindField {
			addProperty(r, symbol.Decls[0].Name, syntax.Join(prefix, name))
			hasFields = true
		}
	}
	if !hasFields && prefix != "" {
		addProperty(r, declaration.At, prefix)
	}
}

func addProperty(r *naming.Reader, offset int, name string) {
	r.AddKey(offset, index.Variables.Ref(words.Property(name)), index.Require)
}
