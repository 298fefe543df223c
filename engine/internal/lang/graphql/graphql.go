// Package graphql reads GraphQL's schemas and operations, in files of their own and in the strings of programs.
package graphql

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
)

// A Name is one in a text.
type Name struct {
	Text   string
	Offset int
}

// A Type is the definition or an extension of one.
type Type struct {
	Name
	Fields []Field // or the values of an enum
}

// A Field is one of a type's.
type Field struct {
	Name
	Type string // of its values
}

// A Selection is a field that an operation asks for, or else a type that the fields below it belong to.
type Selection struct {
	Name
	IsType bool
	Below  []Selection
}

// An Operation is a query, a mutation, a subscription or a fragment. Its name may be blank.
type Operation struct {
	Name
	Root Selection
}

// A Document is what a text holds.
type Document struct {
	Types      []Type
	Operations []Operation
	Roots      []Field // the types with which each kind of operation starts, where the schema says
}

// Parse reads a text of definitions, or one of operations. An offset is added to every name's.
func Parse(text string, offset int) (Document, error) {
	r := reader{text: asASCII(text), offset: offset}
	source := &ast.Source{Input: r.text}
	if query, err := parser.ParseQuery(source); err == nil {
		return Document{Operations: r.operations(query)}, nil
	}
	schema, err := parser.ParseSchema(source)
	if err != nil {
		return Document{}, err
	}
	return Document{Types: r.types(schema), Roots: r.roots(schema)}, nil
}

// asASCII blanks what only comments and strings may hold, since the parser counts characters and not bytes.
func asASCII(text string) string {
	data := []byte(text)
	for i, b := range data {
		if b >= utf8.RuneSelf {
			data[i] = ' '
		}
	}
	return string(data)
}

type reader struct {
	text   string
	offset int
}

// name finds a name at a position or after it.
func (r reader) name(text string, from int) Name {
	for at, word := range words.All(r.text[from:]) {
		if word == text {
			return Name{text, r.offset + from + at}
		}
	}
	return Name{text, r.offset + from}
}

func (r reader) types(schema *ast.SchemaDocument) (types []Type) {
	for _, definition := range append(schema.Definitions, schema.Extensions...) {
		t := Type{Name: r.name(definition.Name, definition.Position.Start)}
		for _, field := range definition.Fields {
			t.Fields = append(t.Fields, Field{r.memberName(field.Name, field.Position), field.Type.Name()})
		}
		for _, value := range definition.EnumValues {
			t.Fields = append(t.Fields, Field{Name: r.memberName(value.Name, value.Position)})
		}
		types = append(types, t)
	}
	return types
}

func (r reader) roots(schema *ast.SchemaDocument) (roots []Field) {
	for _, definition := range append(schema.Schema, schema.SchemaExtension...) {
		for _, root := range definition.OperationTypes {
			kind := Name{words.Pascal(string(root.Operation)), r.offset + root.Position.Start}
			roots = append(roots, Field{kind, root.Type})
		}
	}
	return roots
}

// memberName is like name, and passes over a description.
func (r reader) memberName(text string, at *ast.Position) Name {
	if strings.HasPrefix(r.text[at.Start:], `"`) {
		return r.name(text, at.End)
	}
	return r.name(text, at.Start)
}

func (r reader) operations(query *ast.QueryDocument) (operations []Operation) {
	for _, o := range query.Operations {
		root := Name{words.Pascal(cmp.Or(string(o.Operation), "query")), r.offset + o.Position.Start}
		operations = append(operations, Operation{
			r.name(o.Name, o.Position.Start), Selection{root, true, r.selections(o.SelectionSet)},
		})
	}
	for _, f := range query.Fragments {
		name := r.name(f.Name, f.Position.Start)
		root := r.name(f.TypeCondition, name.Offset-r.offset+len(f.Name))
		operations = append(operations, Operation{name, Selection{root, true, r.selections(f.SelectionSet)}})
	}
	return operations
}

func (r reader) selections(set ast.SelectionSet) (list []Selection) {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			list = append(list, Selection{Name: r.name(s.Name, s.Position.Start), Below: r.selections(s.SelectionSet)})
		case *ast.InlineFragment:
			if s.TypeCondition == "" {
				list = append(list, r.selections(s.SelectionSet)...)
				continue
			}
			list = append(list, Selection{r.name(s.TypeCondition, s.Position.Start), true, r.selections(s.SelectionSet)})
		}
	}
	return list
}

var (
	opening = lazy.Regexp("(?m)(?:^|[\"'`}]|\\\\n)[ \\t]*(" +
		`(?:query|mutation|subscription)\b[ \w]*[({@]|fragment +\w+ +on\b|` +
		`(?:extend +)?(?:type|input|interface|enum) +\w+[ \w&]*[{@]|\{\s+\w)`)
	hole = lazy.Regexp(`[$#]\{[^{}]*\}|\\[nt]|\\`)
)

// Embedded returns the definitions that start between two offsets of a program, which are those of a string,
// and the offset at which the last one ends. That may be in a later piece of the string.
func Embedded(program string, start, end int) (all Document, next int) {
	for next = start; next < end; {
		at := opening().FindStringSubmatchIndex(program[next:end])
		if at == nil {
			break
		}
		from := next + at[2]
		text := program[from : from+definitionLength(program[from:])]
		text = hole().ReplaceAllStringFunc(text, func(found string) string { return strings.Repeat(" ", len(found)) })
		if d, err := Parse(text, from); err == nil {
			all.Types = append(all.Types, d.Types...)
			all.Operations = append(all.Operations, d.Operations...)
		}
		next = max(from+len(text), next+at[3])
	}
	return all, next
}

// definitionLength returns the length of a text up to the end of its first braces, or zero.
func definitionLength(text string) int {
	const maxLength = 64 << 10
	braces, brackets := 0, 0
	for i := range min(len(text), maxLength) {
		switch text[i] {
		case '(':
			brackets++
		case ')':
			brackets--
		case '{':
			braces++
		case '}':
			braces--
			if braces == 0 && brackets == 0 {
				return i + 1
			}
		}
	}
	return 0
}
