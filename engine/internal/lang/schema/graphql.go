package schema

import (
	"errors"
	"slices"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"ripple/engine/internal/lang/graphql"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

func readGraphQL(d *syntax.Document) func(*naming.Reader) {
	document, err := graphql.Parse(d.Text.Content, 0)
	if fault, ok := errors.AsType[*gqlerror.Error](err); ok && len(fault.Locations) > 0 {
		noteFault(d, d.Text.LineStart(fault.Locations[0].Line))
	}
	// A description is a string, and is no part of what it describes.
	code := slices.DeleteFunc(lexer.Code(d.Text.Content, d.Spelling), func(t lexer.Token) bool {
		return t.Kind == lexer.String
	})
	indexAt := func(offset int) int {
		i, _ := slices.BinarySearchFunc(code, offset, func(t lexer.Token, offset int) int { return t.Start - offset })
		return min(i, len(code)-1)
	}
	for _, t := range document.Types {
		name := indexAt(t.Offset)
		last := name
		if len(t.Fields) > 0 {
			last = blockEnd(d, code, name)
		}
		declareType(d, "", t.Text, t.Offset, spanOf(code[max(name-1, 0):last+1]))
		for _, f := range slices.Backward(t.Fields) {
			first := indexAt(f.Offset)
			declareField(d, t.Text, f.Text, f.Offset, spanOf(code[first:max(last, first+1)]))
			last = first
		}
	}
	for _, o := range document.Operations {
		name := indexAt(o.Offset)
		d.Declare(&syntax.Declaration{
			Span:   spanOf(code[max(name-1, 0) : blockEnd(d, code, name)+1]),
			NameAt: o.Offset, BodyAt: o.Offset, Name: o.Text, Kind: index.KindValue,
		})
	}
	return func(r *naming.Reader) { r.AddGraphQL(document) }
}
