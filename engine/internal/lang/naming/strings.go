package naming

// This file reads what is spelled in strings, alike in every language: SQL and GraphQL.

import (
	"slices"
	"strings"
	"unicode"

	"ripple/engine/internal/lang/graphql"
	"ripple/engine/internal/lang/sql"
	"ripple/index"
)

var escapes = strings.NewReplacer(`\n`, "  ", `\t`, "  ", `\"`, ` "`, `\'`, ` '`, "\\`", " `")

// inside returns the text of a string, or of a piece of one, with spaces for its own quotes and its escapes.
func (r *Reader) inside(piece index.Span) string {
	const quotes, maxPrefix = "\"'`", 2
	text := r.Text.Content[piece.Start:piece.End]
	start, closers := 0, "\"`"
	if at := strings.IndexAny(text, quotes); 0 <= at && at <= maxPrefix && !strings.HasPrefix(text, "}") {
		closers = text[at : at+1]
		start = len(text) - len(strings.TrimLeft(text[at:], closers))
	}
	return strings.Repeat(" ", start) + sql.PlainSpaces(escapes.Replace(strings.TrimRight(text[start:], closers)))
}

// readSQL records the queries of each symbol.
func (r *Reader) readSQL() {
	for pieces := r.File.Strings; len(pieces) > 0; {
		owner := r.OwnerAt(pieces[0].Start)
		n := slices.IndexFunc(pieces, func(piece index.Span) bool { return r.OwnerAt(piece.Start) != owner })
		if n < 0 {
			n = len(pieces)
		}
		r.readStatements(pieces[:n])
		pieces = pieces[n:]
	}
}

func (r *Reader) readStatements(pieces []index.Span) {
	hasSpace := func(piece index.Span) bool {
		return strings.ContainsFunc(r.Text.Content[piece.Start:piece.End], unicode.IsSpace)
	}
	if !slices.ContainsFunc(pieces, hasSpace) {
		return
	}
	texts := make([]string, len(pieces))
	for i, piece := range pieces {
		texts[i] = r.inside(piece)
	}
	isFragment := sql.IsCondition
	if sql.HasStatement(texts) {
		isFragment = sql.MayBeFragment
	}
	isTest := r.File.Symbols[0].Flags&index.TestCode != 0 // which makes tables of its own
	var query Query
	for i, text := range texts {
		var alterations []sql.Alteration
		if sql.MayAlter(text) {
			alterations = sql.Alterations(text)
		}
		if len(alterations) > 0 && !isTest && !r.isUndone(pieces[i].Start) {
			r.AddAlterations(alterations, pieces[i].Start)
		} else if len(alterations) == 0 && isFragment(text) {
			query.Fragments = append(query.Fragments, r.FragmentOf(text, pieces[i].Start))
		}
	}
	if len(query.Fragments) > 0 {
		r.Queries = append(r.Queries, query)
	}
}

// AddAlterations records those of the SQL at an offset.
func (r *Reader) AddAlterations(alterations []sql.Alteration, offset int) {
	for _, a := range alterations {
		place := r.PlaceAt(offset + max(a.Table.Offset, a.Column.Offset, a.To.Offset))
		own := Alteration{place, a.Op, a.Table.Text, a.Column.Text, a.To.Text, a.Table.Schema}
		r.Alterations = append(r.Alterations, own)
	}
}

// FragmentOf returns the names of the SQL at an offset.
func (r *Reader) FragmentOf(text string, offset int) (f Fragment) {
	name := func(n sql.Name) Name { return Name{r.PlaceAt(offset + n.Offset), n.Text} }
	found := sql.Read(text)
	for _, table := range found.Tables {
		f.Tables = append(f.Tables, Qualified{name(table.Name), table.Alias})
	}
	for _, column := range found.Columns {
		f.Columns = append(f.Columns, Qualified{name(column.Name), column.Qualifier})
	}
	return f
}

// readGraphQL records the operations in strings. Types are written alike in other languages, so they
// count only where the file speaks of GraphQL.
func (r *Reader) readGraphQL() {
	next := 0
	for _, piece := range r.File.Strings {
		start := max(piece.Start, next)
		if start >= piece.End || !strings.Contains(r.Text.Content[start:piece.End], "{") {
			continue
		}
		var document graphql.Document
		document, next = graphql.Embedded(r.Text.Content, start, piece.End)
		if r.File.Symbols[0].Flags&index.TestCode != 0 || !r.Holds("gql graphql GraphQL typeDefs type_defs") {
			document.Types = nil
		}
		r.AddGraphQL(document)
	}
}

// AddGraphQL records the types and the operations of a document.
func (r *Reader) AddGraphQL(d graphql.Document) {
	for _, t := range d.Types {
		r.Members = append(r.Members, Member{Place: r.PlaceAt(t.Offset), Schema: Graph, Type: t.Text})
		for _, f := range t.Fields {
			r.Members = append(r.Members, Member{
				Place: r.PlaceAt(f.Offset), Schema: Graph, Type: t.Text, Name: f.Text, Target: f.Type,
			})
		}
	}
	for _, root := range d.Roots {
		r.Members = append(r.Members, Member{
			Place: r.PlaceAt(root.Offset), Schema: Graph, Type: root.Text, Target: root.Type,
		})
	}
	for _, operation := range d.Operations {
		r.addSelection(operation.Root, 0)
	}
}

func (r *Reader) addSelection(s graphql.Selection, after int) {
	if s.IsType {
		after = 0
	}
	step := r.AddStep(Step{Name: Name{r.PlaceAt(s.Offset), s.Text}, Schema: Graph, After: after})
	for _, below := range s.Below {
		r.addSelection(below, step)
	}
}
