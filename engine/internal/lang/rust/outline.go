package rust

import (
	"cmp"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A reader reads one file.
type reader struct{ *syntax.Reader }

func read(grammar *syntax.Grammar, s syntax.Source) *syntax.Document {
	r := reader{grammar.Parse(s)}
	// A path needs no import.
	r.Global = true
	r.Star = true
	for f := range r.Declarations() {
		r.declare(f)
	}
	for statement := range r.Tree.Captured("import") {
		r.bindUse(statement)
	}
	for module := range r.Tree.Captured("module") {
		r.Imported = append(r.Imported, module.Text())
		r.Bind(module.Text(), module.Text(), "mod")
	}
	r.MarkExamples("```", "~~~")
	r.countExamples()
	r.scan()
	r.noteTraits()
	r.ReadProgram(dialect)
	if s.Sketched {
		r.sketch()
	}
	r.NoteFaults()
	return r.Document
}

func (r reader) declare(f *syntax.Found) {
	if f.Node.Is("impl_item") {
		f.SetName(typeName(f.NameNode))
	}
	f.Name = strings.TrimPrefix(f.Name, "r#")
	f.Flags = f.Outer.Flags & index.TestCode
	isExported := r.readAttributes(f)
	inherits := f.Outer.Kind == index.KindInterface || f.Node.Is("enum_variant")
	isPublic := f.Node.Part("visibility_modifier").Says("pub") || inherits && f.Outer.Flags&index.Public != 0
	// A field's attribute names only the module of these.
	isCodec := f.Kind == index.KindFunction && (f.Name == "serialize" || f.Name == "deserialize")
	f.Flags |= syntax.If(isExported || isPublic && f.Flags&index.TestCode == 0, index.Public) |
		syntax.If(f.FullName() == "main" || isCodec, index.Implicit)

	if f.Node.Is("impl_item", "mod_item") && f.Body.Exists() { // its attributes and bounds are those of its items
		r.Govern(f.Body.Span(), r.Hash(0, f.Heading()))
	}
	r.noteAttached(f)
	switch _, declared := r.Symbol(f.FullName()); {
	case f.Node.Is("mod_item"), f.Name == "_":
		return
	case f.Node.Is("impl_item") && !declared: // it is one more declaration only of a type in this file
		r.Expose(0, f.Heading())
		return
	case f.Node.Is("macro_definition"): // it may declare anything
		r.Expose(0, f.Span)
	}
	r.Expose(r.Declare(&f.Declaration), f.Heading())
}

// readAttributes adds an item's attributes to it, with the flags that they give it.
// It reports whether they export a macro.
func (r reader) readAttributes(f *syntax.Found) (exported bool) {
	for item := f.Node.Previous(); item.Is("attribute_item") || item.Has("comment"); item = item.Previous() {
		if item.Has("comment") {
			continue
		}
		f.Start = item.Start()
		name := syntax.Head(item.Child(0).Child(0))
		condition := strings.Join(strings.Fields(item.Child(0).Field("arguments").Text()), "")
		switch {
		case f.Kind == index.KindFunction &&
			(strings.HasSuffix(name.Text(), "test") || name.Says("test_case", "bench", "quickcheck")):
			f.Flags |= index.TestCode | index.TestCase
		case name.Says("cfg") && (condition == "(test)" || strings.HasPrefix(condition, "(all(test,")):
			f.Flags |= index.TestCode
		}
		exported = exported || name.Says("macro_export")
	}
	return exported
}

// typeName returns the node that names a type: c in "&'a mut b::c<d>".
func typeName(typ tree.Node) tree.Node {
	for n := range typ.All() {
		if n.Is("type_identifier", "primitive_type") {
			return n
		}
	}
	return typ
}

// bindUse binds the names that a use declaration brings in.
func (r reader) bindUse(statement tree.Node) {
	var bind func(n tree.Node, from string)
	bind = func(n tree.Node, from string) {
		switch n.Kind() {
		case "use_wildcard":
			r.Expose(0, statement.Span())
		case "scoped_use_list":
			bind(n.Field("list"), from+n.Field("path").Text()+"::")
		case "use_list":
			for item := range n.Children() {
				bind(item, from)
			}
		default:
			original := cmp.Or(n.Field("path"), n.Field("name"), n)
			if n.Is("scoped_identifier") {
				original = n
			}
			last := cmp.Or(syntax.Head(original), original)
			r.Import(cmp.Or(n.Field("alias"), last).Text(), last.Text(), from+original.Text())
		}
	}
	bind(cmp.Or(statement.Field("argument"), statement), "")
}
