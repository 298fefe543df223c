package python

import (
	"cmp"
	"strconv"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// An item is one of the things that a statement imports.
type item struct {
	dotted, alias tree.Node
}

func itemsOf(statement tree.Node) (items []item) {
	for part := range statement.Children() {
		if part.Is("aliased_import") {
			items = append(items, item{part.Field("name"), part.Field("alias")})
		} else if part.Role() == "name" {
			items = append(items, item{dotted: part})
		}
	}
	return items
}

func identifiers(n tree.Node) (names []tree.Node) {
	for inner := range n.All() {
		if inner.Is("identifier") {
			names = append(names, inner)
		}
	}
	return names
}

func (r *reader) bindImport(statement tree.Node) {
	from := statement.Field("module_name")
	for _, name := range identifiers(statement) {
		if name.Role() != "alias" {
			r.Imported = append(r.Imported, name.Text())
		}
	}
	if strings.HasSuffix(from.Text(), ".") {
		r.Imported = append(r.Imported, "__init__")
	}
	if statement.Part("wildcard_import").Exists() {
		r.Star = true
		r.Expose(0, statement.Span())
	}
	var condition string // under which the file has these names, such as TYPE_CHECKING
	if !statement.Within("function_definition").Exists() {
		condition = strconv.FormatUint(r.ContextAt(statement.Start()), 36)
	}
	for _, item := range itemsOf(statement) {
		first := item.dotted.Child(0).Text()
		r.Imports[cmp.Or(item.alias.Text(), first)] += condition
		if !from.Is("relative_import") {
			r.Libraries[cmp.Or(item.alias.Text(), first)] = cmp.Or(from.Child(0).Text(), first)
		}
		if item.alias.Exists() {
			r.Import(item.alias.Text(), first, from.Text()+" "+item.dotted.Text())
			continue
		}
		r.Bind(first, first, from.Text()) // of "import a.b", only a is bound
		r.Imports[first] += from.Text() + " " + item.dotted.Text() + ";"
	}
}

// bindNameLists reads the lists of the names that a module exports, and of the modules whose
// fixtures it wants.
func (r *reader) bindNameLists() {
	for list := range r.Tree.Captured("write") {
		if !list.Says("__all__", "pytest_plugins") || list.Within("function_definition", "class_definition").Exists() {
			continue
		}
		for n := range list.Parent().All() {
			name, _ := r.Unquote(n.Span())
			switch {
			case n.Is("identifier"):
				r.Expose(0, n.Span())
			case !n.Is("string") || name == "":
			case list.Says("__all__"):
				r.Bind(name, name, "__all__")
			default:
				r.Imported = append(r.Imported, strings.Split(name, ".")...)
			}
		}
	}
}

func (r *reader) mentionImport(statement tree.Node) {
	if statement.Is("future_import_statement") {
		return
	}
	from := statement.Field("module_name")
	r.mentionModule(from)
	for _, item := range itemsOf(statement) {
		if !from.Exists() {
			r.mentionModule(item.dotted)
			continue
		}
		m := r.Add(item.dotted.Text(), item.dotted.Start(), syntax.Bare, index.Import)
		m.Scoped, m.Named = true, true
		if original := r.Last(); item.alias.Exists() {
			r.Add(item.alias.Text(), item.alias.Start(), syntax.Bare, index.Import).Same = original
		}
	}
}

// mentionModule mentions a module and its packages, which are run first.
func (r *reader) mentionModule(module tree.Node) {
	names := identifiers(module)
	if module.Exists() && len(names) == 0 {
		r.Add(".", module.End()-1, syntax.Module, index.Import)
	}
	for i, name := range names {
		m := r.Add(name.Text(), name.Start(), syntax.Module, index.Import)
		m.Named = true
		if i == len(names)-1 && !module.Is("relative_import") {
			m.Dependency = names[0].Text()
		}
	}
}

// orderStarImports notes that an import of all of a module's names may replace any name that is bound
// before it: by a declaration, by an import, or by another of its kind.
func (r *reader) orderStarImports() {
	var order uint64
	for statement := range r.Tree.Captured("import") {
		if statement.Part("wildcard_import").Exists() {
			order = r.Hash(order, statement.Span())
			r.Govern(syntax.Span{End: statement.Start()}, r.Hash(0, statement.Span()))
		}
	}
	r.GovernFile(order)
}
