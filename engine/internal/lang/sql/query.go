package sql

// This file reads queries, which programs put together from many strings.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
)

// A Fragment is the names in a query, or in a part of one.
type Fragment struct {
	Tables  []Table
	Columns []Column // all the other names, of which some are no column
}

// A Table is one that a query reads or writes.
type Table struct {
	Name
	Alias string
}

// A Column is a name, with that of the table or the alias before it.
type Column struct {
	Name
	Qualifier string
}

// verbs holds the pairs of words by which a statement is known. Prose has them too, but seldom in one case.
var verbs = [][2]string{
	{"SELECT", "FROM"}, {"INSERT", "INTO"}, {"REPLACE", "INTO"}, {"UPDATE", "SET"}, {"DELETE", "FROM"},
	{"select", "from"}, {"insert", "into"}, {"update", "set"}, {"delete", "from"},
}

// HasStatement reports whether some strings, in their order, may make up a statement.
func HasStatement(texts []string) bool {
	return slices.ContainsFunc(verbs, func(pair [2]string) bool {
		first := slices.IndexFunc(texts, func(text string) bool { return hasWord(text, pair[0]) })
		return first >= 0 &&
			slices.ContainsFunc(texts[first:], func(text string) bool { return hasWord(text, pair[1]) })
	})
}

func hasWord(text, word string) bool {
	for {
		before, after, found := strings.Cut(text, word)
		if !found {
			return false
		}
		if strings.TrimRight(before, " \t\n(") != before || before == "" {
			if after == "" || strings.TrimLeft(after, " \t\n") != after {
				return true
			}
		}
		text = after
	}
}

var (
	signs = lazy.Regexp("[=<>?`\"]|\\w\\.\\w|^[\\s,]*\\w+(?:\\s*,\\s*\\w+)*[\\s,]*$|\\n\\s|" +
		`\b(?:SELECT|FROM|WHERE|JOIN|INTO|SET|AND|OR|BY|IN|IS|AS|ASC|DESC|RETURNING)\b|` +
		`^\s*(?:select|from|where|insert|update|delete|and|or|order by|group by|(?:left|inner) join|join)\b`)
	condition = lazy.Regexp("\\w[`\"]?\\.[`\"]?\\w+[`\"]?\\s*" +
		`(?:[=<>!]=? *[?:$%\w]|(?i:in *\(|is (?:not )?null|like |desc\b|asc\b))`)
)

// MayBeFragment reports whether a string that stands beside a statement looks like a part of it, and not like a
// message.
func MayBeFragment(text string) bool { return signs().MatchString(text) }

// IsCondition reports whether a string, by itself, looks like a condition on a qualified column.
func IsCondition(text string) bool {
	return strings.Contains(text, ".") && strings.Contains(text, " ") && condition().MatchString(text)
}

var reserved = strings.Fields(`all and as asc between by case conflict cross delete desc distinct do else end exists for
	from full group having ignore ilike in inner insert into is join lateral left like limit natural not nothing offset
	on only or order outer returning right select set then union update using values when where with`)

// Read returns the names in a text.
func Read(text string) (f Fragment) {
	tokens := scan(text)
	for i := 0; i < len(tokens); i++ {
		t, before := tokens[i], tokens.at(i-1)
		isParameter := before.end == t.start && before.is(":", "::", "{", "$", "@", "%")
		switch {
		case len(t.names) == 0 || t.is(reserved...) || before.is("as") || isParameter:
		case before.is("from", "join", "into", "update"):
			i += f.readTables(tokens[i:], before.is("from")) - 1
		case tokens.at(i + 1).is("("), strings.HasSuffix(t.text, "."): // a function, or all of a table's columns
		case len(t.names) > 1:
			f.Columns = append(f.Columns, Column{t.name(), t.names[len(t.names)-2].Text})
		default:
			f.Columns = append(f.Columns, Column{Name: t.name()})
		}
	}
	return f
}

// readTables takes a table with its alias, or a list of those, and returns the number of their tokens.
func (f *Fragment) readTables(tokens run, isList bool) (n int) {
	for {
		table := Table{Name: tokens[n].name()}
		n++
		if tokens.at(n).is("as") {
			n++
		}
		if alias := tokens.at(n); len(alias.names) == 1 && !alias.is(reserved...) {
			table.Alias = alias.name().Text
			n++
		}
		f.Tables = append(f.Tables, table)
		if !isList || !tokens.at(n).is(",") || len(tokens.at(n+1).names) == 0 {
			return n
		}
		n++
	}
}
