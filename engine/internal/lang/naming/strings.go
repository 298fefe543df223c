package naming

// This file reads what is spelled in strings, alike in every language: variables of the environment, SQL and GraphQL.

import (
	"slices"
	"strings"
	"unicode"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/graphql"
	"ripple/engine/internal/lang/sql"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

const variableName = `([A-Z][A-Z0-9_]*[A-Z0-9])\b`

var (
	// variable matches from the word "env" on: a call or an index that is given a name, a member, or a field's tag.
	variable = lazy.Regexp(`^(?:(?i:env(?:iron|ironment)?(?:_?(?:var|variable|config|bool|int|str|string|secret|list))?)` +
		`(?:[A-Z_]\w*)?(?:(?:\.|::|->)\w+)?!?\s*[(\[:]\s*(?:\w+\s*[=:]\s*)?["'\x60]` + variableName +
		`["'\x60,]|env\??\.` + variableName + `)`)

	// destructured matches up to the word "env", where members are taken from what that names.
	destructured = lazy.Regexp(`\{([^{}]*)\}\s*=\s*[\w.]*$`)
	takenName    = lazy.Regexp(`(?:^|,)\s*` + variableName)
)

// readVariables records the variables of the environment that the file reads or sets.
func (r *Reader) readVariables() {
	const margin = 400
	text := r.Text.Content
	add := func(start, end int) {
		if _, inComment := syntax.SpanAt(r.File.Comments, start); !inComment {
			r.AddKey(start, index.Variables.Ref(text[start:end]), index.Require)
		}
	}
	for _, word := range []string{"env", "Env", "ENV"} {
		for at := indexFrom(text, word, 0); at >= 0; at = indexFrom(text, word, at+len(word)) {
			rest := text[at:min(at+margin, len(text))]
			if match := variable().FindStringSubmatchIndex(rest); match != nil {
				add(at+max(match[2], match[4]), at+max(match[3], match[5]))
				continue
			}
			if !strings.HasSuffix(text[:at], ".") || words.Of(rest[:min(len("env_"), len(rest))]) != "env" {
				continue
			}
			start := max(at-margin, 0)
			if list := destructured().FindStringSubmatchIndex(text[start:at]); list != nil {
				for _, name := range takenName().FindAllStringSubmatchIndex(text[start+list[2]:start+list[3]], -1) {
					add(start+list[2]+name[2], start+list[2]+name[3])
				}
			}
		}
	}
}

var isVariable = lazy.Regexp(`^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$`)

// readSetting records a variable that is read through a library for settings, or by a name that a constant holds.
func (r *Reader) readSetting(call *syntax.Expr) {
	name := call.Arg(0)
	switch {
	case name.Is(syntax.Name) && readsEnvironment(call):
		name = r.ValueOf(name)
	case !isAmong(call.Callee(), r.Settings):
		return
	case call.Callee() == "get" && !strings.Contains(strings.ToLower(call.Of.Of.Callee()), "config"):
		return
	}
	if isVariable().MatchString(TextOf(name)) {
		r.AddKey(r.offsetOf(call.Arg(0)), index.Variables.Ref(name.Text), index.Require)
	}
}

func readsEnvironment(call *syntax.Expr) bool {
	const names = "getenv Getenv LookupEnv GetEnvironmentVariable env environ ENV"
	return isAmong(call.Callee(), names) || call.Of.Is(syntax.Select) && isAmong(call.Of.Of.Callee(), names)
}

// indexFrom returns the offset of a word in a text, from some offset on, or -1.
func indexFrom(text, word string, from int) int {
	if i := strings.Index(text[from:], word); i >= 0 {
		return from + i
	}
	return -1
}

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
