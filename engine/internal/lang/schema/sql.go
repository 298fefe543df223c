package schema

import (
	"cmp"
	"slices"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/sql"
	"ripple/engine/internal/lang/syntax"
)

// undoing matches the path of a script that undoes a migration.
var undoing = lazy.Regexp(`(?i:(?:^|[/._-])(?:down|undo|rollback|revert)\.|(?:^|/)(?:down|undo|rollbacks?|revert)/)|` +
	`(?:^|/)U\d[\d._]*__`)

// readSQL declares what a script makes or renames. The queries of a migration are for the schema as it was then,
// so only those of other scripts are recorded.
func readSQL(d *syntax.Document) func(*naming.Reader) {
	text := d.Text.Content
	if undoing().MatchString(d.Path) {
		return func(*naming.Reader) {}
	}
	alterations := sql.Alterations(text)
	for _, a := range alterations {
		span := syntax.Span{Start: a.Start, End: a.End}
		switch {
		case a.Op == sql.Drop:
		case a.Column.Text == "":
			name := cmp.Or(a.To, a.Table)
			declareType(d, "", name.Text, name.Offset, span)
		default:
			name := cmp.Or(a.To, a.Column)
			declareField(d, a.Table.Text, name.Text, name.Offset, span)
		}
	}
	return func(r *naming.Reader) {
		r.AddAlterations(alterations, 0)
		isOfTable := func(a sql.Alteration) bool { return a.Column.Text != "" }
		if !slices.ContainsFunc(alterations, isOfTable) && !lang.IsMigration(d.Path) {
			addQueries(d, r)
		}
	}
}

// addQueries records each statement of a script.
func addQueries(d *syntax.Document, r *naming.Reader) {
	text := d.Text.Content
	start := 0
	add := func(end int) {
		if f := r.FragmentOf(text[start:end], start); len(f.Tables) > 0 {
			r.Queries = append(r.Queries, naming.Query{Fragments: []naming.Fragment{f}})
		}
		start = end
	}
	for _, t := range d.Tokens {
		if t.Is(text, ';') {
			add(t.End)
		}
	}
	add(len(text))
}
