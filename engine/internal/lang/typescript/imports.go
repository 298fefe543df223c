package typescript

import (
	"cmp"
	"path"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// bindImports reads imports, and exports of what is declared elsewhere.
func (r *reader) bindImports() {
	isModule := false
	for module := range r.Tree.Captured("module") {
		from, _ := r.Unquote(module.Span())
		r.Imported = append(r.Imported, moduleWords(from)...)
		if statement := module.Parent(); statement.Is("arguments") {
			isModule = isModule || !statement.Parent().Child(0).Is("import")
			r.bindLoaded(statement.Parent(), from)
		} else {
			isModule = true
			r.bindStatement(statement, from)
		}
	}
	for n := range r.Tree.Root().All() {
		switch {
		case n.Is("export_statement") && !n.Field("source").Exists():
			isModule = true
			r.bindStatement(n, "")
		case n.Has("identifier") && n.Says("exports"):
			isModule = true
		case n.Is("ambient_declaration") && n.Part("global", "module").Exists():
			r.Global = true
		}
	}
	r.Global = r.Global || !isModule
}

// bindStatement binds the names of an import or an export statement.
func (r *reader) bindStatement(statement tree.Node, from string) {
	isExport := statement.Is("export_statement")
	bound := len(r.clauses)
	bind := func(name tree.Node, original, how string) {
		r.clauses[name] = true
		if isExport {
			r.Bind(name.Text(), original, from+"export")
		} else {
			r.Import(name.Text(), original, from+how)
			r.Imports[name.Text()] += mannerOf(statement, name.Parent())
			r.Libraries[name.Text()] = dependencyOf(from)
		}
	}
	statement.Walk(func(n tree.Node) bool {
		switch n.Kind() {
		case "import_specifier", "export_specifier":
			original := n.Field("name")
			r.clauses[original] = true
			bind(cmp.Or(n.Field("alias"), original), original.Text(), "")
		case "identifier":
			if !isExport {
				bind(n, "default", n.Parent().Kind())
			}
		case "*", "namespace_export":
			if isExport {
				r.Star = true
				r.Expose(0, statement.Span())
				r.Bind(cmp.Or(n.Child(0), n).Text(), "*", from)
			}
		}
		return n == statement || n.Is("import_clause", "named_imports", "namespace_import", "export_clause")
	})
	if !isExport && len(r.clauses) == bound {
		r.Imports[from] += ";"
	}
}

// mannerOf returns how a statement imports one of its names: only as a type, or with attributes.
func mannerOf(statement, specifier tree.Node) string {
	manner := []string{cmp.Or(statement.Part("type"), specifier.Part("type")).Text()}
	for _, word := range words.All(statement.Part("import_attribute").Text()) {
		manner = append(manner, word)
	}
	return strings.Join(manner, " ")
}

// bindLoaded binds the names that are given a module which require or import() loads.
func (r *reader) bindLoaded(call tree.Node, from string) {
	value, taken := call, "default"
	isDynamic := call.Child(0).Is("import")
	if isDynamic && call.Parent().Is("await_expression") {
		value = call.Parent()
	}
	if !isDynamic && value.Role() == "object" && value.Parent().Is("member_expression") {
		value = value.Parent()
		taken = value.Field("property").Text()
	}
	target := value.Parent().Field("name")
	if !value.Parent().Is("variable_declarator") || isDynamic && !target.Is("object_pattern") {
		return
	}
	if value.Is("member_expression") {
		value.Field("property").Mark("imported")
	}
	for _, name := range syntax.Heads(target) {
		original := taken
		if key := name.Within("pair_pattern").Field("key"); target.Holds(key) {
			original = key.Text()
			r.clauses[key] = true
		} else if name != target {
			original = name.Text()
		}
		r.clauses[name] = true
		name.Mark("imported")
		r.Bind(name.Text(), original, from)
		r.Libraries[name.Text()] = dependencyOf(from)
		if original == syntax.Default {
			r.bases[name.Text()] = append(r.bases[name.Text()], syntax.ModuleKey(from))
		} else {
			r.taken[name.Text()] = takenMember{from, original}
		}
	}
}

// moduleWords returns the names of the files and folders that a specifier may mean.
func moduleWords(specifier string) []string {
	last := path.Base(specifier)
	if last == "." || last == ".." {
		return []string{"index"}
	}
	stem, _, _ := strings.Cut(last, ".")
	return []string{stem, last}
}

func (r *reader) mentionModule(module tree.Node) {
	specifier, offset := r.Unquote(module.Span())
	if specifier == "" {
		return
	}
	m := r.Add(specifier, offset, syntax.Module, index.Import)
	call := module.Parent().Parent()
	isInMarkup := info.Embeds(r.Path) && call.Parent().Is("expression_statement") // where a block takes its value
	m.Implied.Default = takesDefault(call) || isInMarkup && call.Child(0).Is("import")
	m.Fallback.Outside = dependencyOf(specifier)
}

// dependencyOf returns the package that a specifier may mean, or "" if it is a path or an alias.
func dependencyOf(specifier string) string {
	if specifier == "" || strings.ContainsAny(specifier[:1], "./#~") || strings.HasPrefix(specifier, "@/") {
		return ""
	}
	return packageOf(specifier)
}

// takesDefault reports whether a call is an import() whose default export is used: it is
// handed on whole, as to React's lazy, or the code around it says so.
func takesDefault(call tree.Node) bool {
	if !call.Is("call_expression") || !call.Child(0).Is("import") {
		return false
	}
	outer := call.Parent()
	for outer.Field("property").Says("catch", "finally") {
		outer = outer.Parent().Parent()
	}
	if outer.Is("await_expression") {
		outer = outer.Parent()
	}
	if outer.Is("variable_declarator") {
		return outer.Field("name").Is("object_pattern") && strings.Contains(outer.Field("name").Text(), syntax.Default)
	}
	if outer.Field("property").Says("then") {
		return strings.Contains(outer.Parent().Field("arguments").Text(), syntax.Default)
	}
	return outer.Is("arrow_function", "return_statement", "pair", "arguments", "ternary_expression")
}

// packageOf returns the start of a specifier that names a package.
func packageOf(specifier string) string {
	parts := strings.SplitN(specifier, "/", 3)
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}
