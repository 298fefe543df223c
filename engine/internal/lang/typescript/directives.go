package typescript

// This file tells the comments that compilers, bundlers and runners obey.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/lexer"
)

var (
	// proseTags holds the tags that are only for people. Any other is taken to be obeyed.
	proseTags = strings.Fields(`alpha api author beta category classdesc copyright default defaultvalue deprecated
		desc description example experimental file fileoverview fixme group inheritdoc licence license link memberof
		module name note overview public remark remarks see since summary todo tutorial version`)

	// typeTags holds those that may give a type in braces, and then go on in prose.
	typeTags = append(strings.Fields("return returns throws exception yield yields typeparam"), namingTags...)

	// namingTags holds those of them that also name what has the type.
	namingTags = strings.Fields("param arg argument property prop")

	// fileTag matches those that govern their file.
	fileTag = lazy.Regexp(`\A(?:jsx|vitest-|jest-|ts-(?:no)?check|(?:no)?flow|refresh\z|bun\z)`)

	// magic matches the comments that bundlers obey with no tag.
	magic = lazy.Regexp(`\A(?:webpack[A-Z]\w*\s*:|turbopack[A-Z]\w*\s*:|__[A-Z_]+__|(?:GraphQL|html|css|sql)\z)`)
)

func directive(comment string) (d lexer.Directive) {
	bare := lexer.Bare(comment)
	switch {
	case strings.HasPrefix(comment, "///") && strings.HasPrefix(bare, "<"): // a reference to types
		return lexer.Directive{Says: bare, Governs: true}
	case magic().MatchString(bare):
		return lexer.Directive{Says: bare}
	}
	for name, rest := range lexer.Tags(bare) {
		d.Says += obeyed(name, rest)
		d.Governs = d.Governs || fileTag().MatchString(name)
	}
	return d
}

// obeyed returns the part of a tag that is no prose.
func obeyed(name, rest string) string {
	switch small := strings.ToLower(name); {
	case slices.Contains(proseTags, small), slices.Contains(typeTags, small) && !strings.HasPrefix(rest, "{"):
		return ""
	case slices.Contains(namingTags, small):
		typ := lexer.Balanced(rest)
		rest = typ + lexer.Balanced(strings.TrimSpace(rest[len(typ):]))
	case slices.Contains(typeTags, small):
		rest = lexer.Balanced(rest)
	case strings.HasPrefix(name, "ts-"): // a reason may follow
		rest = ""
	}
	return "@" + name + " " + strings.Join(strings.Fields(rest), " ")
}
