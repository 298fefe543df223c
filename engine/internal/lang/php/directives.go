package php

// This file tells the tags in doc comments that libraries read as the program runs.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
)

var (
	// proseTags holds the tags that are only for people. Any other is taken for an annotation.
	proseTags = strings.Fields(`access api author category copyright deprecated example filesource fixme ignore
		inheritDoc inheritdoc internal license link note package see since source subpackage throws
		todo TODO uses version`)

	// typeTags holds those that give a type, which serializers and containers go by, and then go on in prose.
	typeTags = strings.Fields("param return var property property-read property-write")
)

func directive(comment string) (d lexer.Directive) {
	if !strings.HasPrefix(comment, "/**") { // reflection sees no other
		return d
	}
	bare := strings.ReplaceAll(lexer.Bare(comment), " @", "\n@") // an annotation may follow prose on its line
	for name, rest := range lexer.Tags(bare) {
		if slices.Contains(typeTags, name) {
			rest = lexer.Balanced(rest)
		}
		if !slices.Contains(proseTags, name) {
			d.Says += "@" + name + " " + strings.Join(strings.Fields(rest), " ")
		}
	}
	return d
}
