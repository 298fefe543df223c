package join

// This file works out a database's tables from its migrations and schema files, and joins queries to them.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/sql"
	"ripple/index"
)

// A stored is a table or a column.
type stored struct {
	declarations []site
	models       []symbol // the classes or the fields that stand for it
	columns      database // of a table
	schemas      []string // that have a table of its name. It stands for the one in the first
	isDerived    bool     // it takes columns from others, so any may be there
}

func newStored() *stored { return &stored{columns: database{}} }

// A database holds tables by name, or a table's columns.
type database map[string]*stored

// A history is the files that make one database: its migrations in order, and then the files that restate it whole.
type history struct {
	tables  database
	dropped map[string]bool // by a migration, and not made again. A file that restates the schema may lag behind
}

var (
	version = lazy.Regexp(`(?:^|/)[vV]?\d`)
	number  = lazy.Regexp(`\d+`)
)

// historyOf returns the folder of the history that a file is a part of, and whether it is a step in that.
func historyOf(file string) (folder string, isStep bool) {
	var kept []string
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		if !version().MatchString(name) && !lang.IsMigration(name+"/") {
			kept = append(kept, name)
		}
	}
	return path.Join(kept...), version().MatchString(file)
}

// inOrder spells a path so that its numbers sort by their values.
func inOrder(file string) string {
	const width = 20
	return number().ReplaceAllStringFunc(file, func(digits string) string {
		return strings.Repeat("0", max(width-len(digits), 0)) + digits
	})
}

// turns numbers the migrations that name those which they follow, so that each comes after those.
func (j *joiner) turns() map[*file]int {
	byRevision := map[string][]*file{}
	for _, f := range j.files {
		if f.naming.Revision != "" {
			byRevision[f.naming.Revision] = append(byRevision[f.naming.Revision], f)
		}
	}
	turns := map[*file]int{}
	var turnOf func(f *file) int
	turnOf = func(f *file) int {
		if _, isKnown := turns[f]; !isKnown {
			turns[f] = 0 // which ends a cycle
			for _, revision := range f.naming.Follows {
				for _, earlier := range byRevision[revision] {
					turn := turnOf(earlier) + 1
					turns[f] = max(turns[f], turn)
				}
			}
		}
		return turns[f]
	}
	for _, f := range j.files {
		if f.naming.Revision != "" {
			turnOf(f)
		}
	}
	return turns
}

// replay returns the tables of all histories together.
func (j *joiner) replay() database {
	type script struct {
		*file
		folder, order string
		isStep        bool
	}
	var scripts []script
	turns := j.turns()
	for _, f := range j.files {
		if len(f.naming.Alterations) > 0 {
			s := script{file: f, order: "whole"}
			s.folder, s.isStep = historyOf(f.Path)
			if turn, ok := turns[f]; ok {
				s.isStep, s.order = true, "step "+inOrder(strconv.Itoa(turn))
			} else if s.isStep {
				s.order = "step " + inOrder(f.Path)
			}
			scripts = append(scripts, s)
		}
	}
	slices.SortStableFunc(scripts, func(a, b script) int { return cmp.Compare(a.order, b.order) })
	histories := map[string]*history{}
	for _, s := range scripts {
		if histories[s.folder] == nil {
			histories[s.folder] = &history{database{}, map[string]bool{}}
		}
		for _, a := range s.naming.Alterations {
			if s.isStep || !lags(s.Path, a, histories[s.folder], histories) {
				histories[s.folder].apply(s.at(a.Place), a, s.isStep)
			}
		}
	}
	all := database{}
	for _, folder := range slices.Sorted(maps.Keys(histories)) {
		all.merge(histories[folder].tables)
	}
	return all
}

// lags reports whether a file that restates a schema has what a migration has taken away. A copy
// that is kept aside, as among the docs, may be that of any history.
func lags(file string, a naming.Alteration, own *history, all map[string]*history) bool {
	for _, h := range all {
		if (h == own || lang.IsAside(file)) && h.hasDropped(a) {
			return true
		}
	}
	return false
}

// hasDropped reports whether a migration has taken away what an alteration is for.
func (h *history) hasDropped(a naming.Alteration) bool {
	return h.dropped[a.Table] || h.dropped[a.Table+"."+a.Column]
}

// apply makes one alteration. Only a step takes anything away: any other script drops a table to make it anew.
func (h *history) apply(at site, a naming.Alteration, isStep bool) {
	if h.tables[a.Table].isNamesake(a) {
		return
	}
	set, name, qualifier := h.tables, a.Table, ""
	if a.Column != "" {
		h.tables[a.Table] = cmp.Or(h.tables[a.Table], newStored())
		set, name, qualifier = h.tables[a.Table].columns, a.Column, a.Table+"."
	}
	old := set[name]
	if a.Op == sql.Rename || a.Op == sql.Drop && (isStep || a.Column != "") {
		delete(set, name)
		h.mark(qualifier+name, old, isStep)
	}
	if a.Op == sql.Rename {
		name = a.To
	}
	if a.Op == sql.Drop || name == "" {
		return
	}
	// A step cannot make a table that is there: it does so only if that is missing, or in another schema.
	if old == nil || a.Op == sql.Create && (!isStep || a.Column != "") {
		old = newStored()
	} else if a.Op == sql.Modify && a.Column == "" { // only its columns change
		return
	}
	set[name] = old
	if a.Column == "" && !slices.Contains(old.schemas, a.Schema) {
		old.schemas = append(old.schemas, a.Schema)
		slices.Sort(old.schemas)
	}
	old.isDerived = old.isDerived || a.Op == sql.Derive
	old.declarations = append(old.declarations, at)
	h.mark(qualifier+name, old, false)
}

// isNamesake reports whether an alteration takes something from a table of the same name in another schema. The table
// may be nil.
func (s *stored) isNamesake(a naming.Alteration) bool {
	takesAway := a.Op == sql.Drop || a.Op == sql.Rename
	return s != nil && takesAway && a.Schema != "" && len(s.schemas) > 0 && a.Schema != s.schemas[0]
}

// mark says whether a table with its columns, or one column, has been dropped.
func (h *history) mark(name string, s *stored, isDropped bool) {
	h.dropped[name] = isDropped
	if s != nil {
		for column := range s.columns {
			h.dropped[name+"."+column] = isDropped
		}
	}
}

func (d database) merge(other database) {
	for name, own := range other {
		if d[name] == nil {
			d[name] = own
			continue
		}
		d[name].declarations = append(d[name].declarations, own.declarations...)
		d[name].isDerived = d[name].isDerived || own.isDerived
		d[name].columns.merge(own.columns)
	}
}

// addModel ties a model to its table. Where migrations make that, the model needs it. Otherwise the model declares it.
func (d database) addModel(m *schemaType, fields []*schemaField) {
	isDeclared := d[m.Stored] != nil && len(d[m.Stored].declarations) > len(d[m.Stored].models)
	d[m.Stored] = cmp.Or(d[m.Stored], newStored())
	table := d[m.Stored]
	tie := func(s *stored, at site, name string) {
		if isDeclared {
			s.addUse(at, name)
		} else {
			s.declarations = append(s.declarations, at)
		}
		s.models = append(s.models, at.owner())
	}
	tie(table, m.site, m.Stored)
	for _, field := range fields {
		if field.Stored != "" && table.columns[field.Stored] == nil && !isDeclared &&
			(field.target == nil || m.Schema == naming.Models) {
			table.columns[field.Stored] = newStored()
		}
		if column := table.columns[field.Stored]; column != nil {
			tie(column, field.site, m.Stored+"."+field.Stored)
		}
	}
}

// provide records the keys of all tables and columns.
func (d database) provide() {
	for name, table := range d {
		for _, at := range table.declarations {
			at.infer(index.Columns.Ref(name), index.Provide, index.BySchema)
		}
		for own, column := range table.columns {
			for _, at := range column.declarations {
				at.infer(index.Columns.Ref(name+"."+own), index.Provide, index.BySchema)
			}
		}
	}
}

// addUse records a site that names a table or a column. It uses the symbols that stand for just that.
func (s *stored) addUse(at site, key string) {
	at.spell(index.Columns.Ref(key), index.Require, index.BySchema)
	for _, declaration := range s.declarations {
		if owner := declaration.owner(); owner.facts().Kind == index.KindField || owner.facts().Kind == index.KindType {
			at.spell(owner.ref(), index.Read, index.BySchema)
		}
	}
	for _, model := range s.models {
		at.spell(model.ref(), index.Read, index.BySchema)
	}
}

// addQuery joins a symbol's SQL. A column is looked for in the tables of its own string, and then in those of all.
func (d database) addQuery(f *file, q naming.Query) {
	var all []naming.Qualified
	for _, fragment := range q.Fragments {
		all = append(all, fragment.Tables...)
	}
	for _, name := range all {
		if table := d[name.Text]; table != nil {
			table.addUse(f.at(name.Place), name.Text)
		}
	}
	for _, fragment := range q.Fragments {
		for _, column := range fragment.Columns {
			tables := d.having(column, fragment.Tables)
			if len(tables) == 0 {
				tables = d.having(column, all)
			}
			if len(tables) == 0 && column.Qualifier != "" {
				tables = d.having(column, []naming.Qualified{{Name: naming.Name{Text: column.Qualifier}}})
			}
			if len(tables) == 0 {
				d.addDerived(f.at(column.Place), column, all)
			}
			for _, table := range tables {
				key := table + "." + column.Text
				if len(tables) == 1 {
					d[table].columns[column.Text].addUse(f.at(column.Place), key)
				} else {
					f.at(column.Place).infer(index.Columns.Ref(key), index.MayRequire, index.BySchema)
				}
			}
		}
	}
}

// addDerived records that a column may be one of those tables whose columns are not known.
func (d database) addDerived(at site, column naming.Qualified, tables []naming.Qualified) {
	for _, table := range tables {
		if d[table.Text] != nil && d[table.Text].isDerived && mayMean(column, table) {
			at.infer(index.Columns.Ref(table.Text+"."+column.Text), index.MayRequire, index.BySchema)
		}
	}
}

// mayMean reports whether a column's qualifier, if it has one, is that of a table.
func mayMean(column, table naming.Qualified) bool {
	return column.Qualifier == "" || column.Qualifier == cmp.Or(table.Qualifier, table.Text)
}

// having returns those of some tables that have a column, and that its qualifier may mean.
func (d database) having(column naming.Qualified, tables []naming.Qualified) (names []string) {
	for _, table := range tables {
		hasIt := d[table.Text] != nil && d[table.Text].columns[column.Text] != nil
		if hasIt && mayMean(column, table) && !slices.Contains(names, table.Text) {
			names = append(names, table.Text)
		}
	}
	return names
}

// tableFor returns the table that a class has by convention, or "".
func (d database) tableFor(class string) string {
	name := words.Snake(class)
	for _, plural := range []string{words.Plural(name), name} {
		if d[plural] != nil {
			return plural
		}
	}
	return ""
}
