package sql

import (
	"fmt"
	"strings"
	"testing"
)

func TestAlterations(t *testing.T) {
	for script, want := range map[string]string{
		"CREATE TABLE a (x INT, key TEXT, KEY k (x), UNIQUE (x), y DECIMAL(1, 2))": "+a +a.x +a.key +a.y",
		"create table if not exists [dbo].[A] ([X] int)":                           "+a +a.x",
		"CREATE TABLE db.a ON CLUSTER c (x UUID) ENGINE = MergeTree":               "+a +a.x",
		"CREATE TABLE a AS SELECT (1)":                                             "=a",
		"CREATE TABLE a (LIKE b, x INT)":                                           "=a +a.x",
		"DROP VIEW a; CREATE OR REPLACE VIEW a (x) AS SELECT 1":                    "-a =a",
		"ALTER TABLE a DROP COLUMN x, y, ALGORITHM = COPY":                         "-a.x -a.y",
		"CREATE TEMPORARY TABLE a (x INT)":                                         "",
		"ALTER TABLE a ADD x INT, DROP COLUMN IF EXISTS y, ADD CONSTRAINT z":       "+a.x -a.y",
		"ALTER TABLE a ADD COLUMN key TEXT; ALTER TABLE a DROP INDEX i":            "+a.key",
		"ALTER TABLE `a` CHANGE `x` `y` INT, MODIFY z INT":                         ">a.x:y ~a.z",
		"ALTER TABLE ONLY a RENAME x TO y; ALTER TABLE a RENAME TO b":              ">a.x:y >a:b",
		"RENAME TABLE a TO b, c TO d; DROP TABLE IF EXISTS e, f":                   ">a:b >c:d -e -f",
		"-- DROP TABLE a\nINSERT INTO b VALUES ('DROP TABLE c')":                   "",
		"DROP TABLE a;\n-- migrate:down\nDROP TABLE b":                             "-a",
	} {
		var got []string
		for _, a := range Alterations(script) {
			name := strings.TrimSuffix(a.Table.Text+"."+a.Column.Text, ".")
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%c%s:%s", "+~>-="[a.Op], name, a.To.Text), ":"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gives %q, want %q", script, got, want)
		}
	}
}

// FuzzNamesAreInPlace requires each name to be spelled at its offset, whatever the text.
func FuzzNamesAreInPlace(f *testing.F) {
	f.Add("SELECT é, `a`.`b`, \"c\" . d FROM a AS x, y JOIN z ON x.e = :f WHERE g::text = '")
	f.Add("CREATE TABLE a (b INT, ; ALTER TABLE a RENAME")
	f.Fuzz(func(t *testing.T, text string) {
		var names []Name
		fragment := Read(text)
		for _, table := range fragment.Tables {
			names = append(names, table.Name)
		}
		for _, column := range fragment.Columns {
			names = append(names, column.Name)
		}
		for _, a := range Alterations(text) {
			names = append(names, a.Table, a.Column, a.To)
		}
		for _, name := range names {
			if !strings.HasPrefix(strings.ToLower(text[name.Offset:]), name.Text) {
				t.Errorf("%q is not at %d of %q", name.Text, name.Offset, text)
			}
		}
	})
}
