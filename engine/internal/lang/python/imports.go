package python

import (
	"cmp"
	"strconv"
	"strings"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// An importStatement is what one says. Its bindings, its mentions and its sketch are all made from this.
type importStatement struct {
	node   tree.Node
	from   tree.Node // the module of "from a import b"
	items  []importItem
	isStar bool
}

// An importItem is one of the things that a statement imports.
type importItem struct {
	dotted, alias tree.Node
}

// first returns the a of "import a.b".
func (item importItem) first() string { return item.dotted.Child(0).Text() }

// bound returns the name that the item gets in the file.
func (item importItem) bound() string { return cmp.Or(item.alias.Text(), item.first()) }

// readImports returns a file's statements of imports, in source order.
func readImports(t *tree.Tree) (statements []importStatement) {
	for n := range t.Captured("import") {
		statement := importStatement{node: n, from: n.Field("module_name")}
		for part := range n.Children() {
			switch {
			case part.Is("wildcard_import"):
				statement.isStar = true
			case part.Is("aliased_import"):
				statement.items = append(statement.items, importItem{part.Field("name"), part.Field("alias")})
			case part.Role() == "name":
				statement.items = append(statement.items, importItem{dotted: part})
			}
		}
		statements = append(statements, statement)
	}
	return statements
}

func identifiers(n tree.Node) (names []tree.Node) {
	for inner := range n.All() {
		if inner.Is("identifier") {
			names = append(names, inner)
		}
	}
	return names
}

func (r *reader) bindImport(statement importStatement) {
	from := statement.from
	for _, name := range identifiers(statement.node) {
		if name.Role() != "alias" {
			r.Imported = append(r.Imported, name.Text())
		}
	}
	if strings.HasSuffix(from.Text(), ".") {
		r.Imported = append(r.Imported, "__init__")
	}
	if statement.isStar {
		r.Star = true
		r.Expose(0, statement.node.Span())
	}
	var condition string // under which the file has these names, such as TYPE_CHECKING
	if !statement.node.Within("function_definition").Exists() {
		condition = strconv.FormatUint(r.ContextAt(statement.node.Start()), 36)
	}
	for _, item := range statement.items {
		name, first := item.bound(), item.first()
		r.Imports[name] += condition
		if !from.Is("relative_import") {
			r.Libraries[name] = cmp.Or(from.Child(0).Text(), first)
		}
		if item.alias.Exists() {
			r.Import(name, first, from.Text()+" "+item.dotted.Text())
			continue
		}
		r.Bind(name, first, from.Text())
		r.Imports[name] += from.Text() + " " + item.dotted.Text() + ";"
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

// mentionImport mentions the modules and the names of a statement, and notes the term of each for the sketch.
func (r *reader) mentionImport(statement importStatement) {
	if statement.node.Is("future_import_statement") { // it binds names, and uses nothing of the project
		for _, item := range statement.items {
			r.imported.Import(item.bound(), moduleTerm(item.first()))
		}
		return
	}
	from := r.mentionModule(statement.from)
	if statement.isStar {
		r.imported.Stars = append(r.imported.Stars, from)
	}
	for _, item := range statement.items {
		r.imported.Import(item.bound(), r.mentionItem(item, from))
	}
}

// mentionItem mentions what is imported, from a module unless that is nil. It returns the term for the bound name.
func (r *reader) mentionItem(item importItem, from *sketch.Term) *sketch.Term {
	if from == nil {
		whole := r.mentionModule(item.dotted)
		if !item.alias.Exists() {
			return moduleTerm(item.first())
		}
		return whole
	}
	member := from.Dot(item.first())
	r.Add(item.dotted.Text(), item.dotted.Start(), syntax.Bare, index.Import).Scope.InFile = true
	r.importTerms[item.dotted.Start()] = member
	if original := r.LinkToLast(); item.alias.Exists() {
		r.Add(item.alias.Text(), item.alias.Start(), syntax.Bare, index.Import).Links.Same = original
		r.importTerms[item.alias.Start()] = member
	}
	return member
}

// mentionModule mentions a module and its packages, which are run first. It returns the module's term, if there is one.
func (r *reader) mentionModule(module tree.Node) *sketch.Term {
	if !module.Exists() {
		return nil
	}
	names := identifiers(module)
	if len(names) == 0 {
		r.Add(".", module.End()-1, syntax.Module, index.Import)
		r.importTerms[module.End()-1] = moduleTerm(module.Text())
	}
	for i, name := range names {
		m := r.Add(name.Text(), name.Start(), syntax.Module, index.Import)
		r.importTerms[name.Start()] = moduleTerm(module.Text()[:name.End()-module.Start()])
		if i == len(names)-1 && !module.Is("relative_import") {
			m.Fallback.Outside = names[0].Text()
		}
	}
	return moduleTerm(module.Text())
}

func moduleTerm(name string) *sketch.Term { return &sketch.Term{Op: sketch.Module, Name: name} }

// orderStarImports notes that an import of all of a module's names may replace any name that is bound
// before it: by a declaration, by an import, or by another of its kind.
func (r *reader) orderStarImports() {
	var order uint64
	for _, statement := range r.imports {
		if span := statement.node.Span(); statement.isStar {
			order = r.Hash(order, span)
			r.Govern(syntax.Span{End: span.Start}, r.Hash(0, span))
		}
	}
	r.GovernFile(order)
}
