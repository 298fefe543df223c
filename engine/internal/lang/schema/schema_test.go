package schema

import (
	"testing"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
)

// FuzzDeclarationsAreInPlace reads any text in every format.
func FuzzDeclarationsAreInPlace(f *testing.F) {
	f.Add("syntax = \"proto3\"; message A { oneof o { int32 b = 1; } map<string, A> c = 2; enum E { X = 0; } } service S { rpc R(A) returns (")
	f.Add("model A {\n  b Int @map(\"c\")\n  @@map(\"d\")\n}\nenum E {")
	f.Add("\"é\" type A { \"b\" b(c: Int): [A!] } extend type A { d: Int } scalar S")
	f.Add("query Q { a { ...F } } { b } fragment F on A { c }")
	f.Add("CREATE TABLE a (b INT); ALTER TABLE a RENAME b TO c; SELECT")
	f.Fuzz(func(t *testing.T, content string) {
		text := source.New(content)
		for extension := range formats {
			d := lang.Read(Language{}, syntax.Source{Path: "a" + extension, Text: text}, nil)
			syntax.Describe(d.File, text, d.Code)
			for _, symbol := range d.File.Symbols[1:] {
				for _, decl := range symbol.Decls {
					if decl.Start > decl.Name || decl.Name > decl.End || decl.End > len(text.Content) {
						t.Errorf("as %s, %s has the offsets %+v", extension, symbol.Name, decl)
					}
				}
			}
		}
	})
}
