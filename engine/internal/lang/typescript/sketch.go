package typescript

// This file holds what resolves names where there is no server.

import (
	"cmp"
	"strings"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

type sketcher struct{ *syntax.Sketcher }

func (r *reader) sketch() {
	s := sketcher{r.StartSketch()}
	for namespace := range r.Tree.Captured("namespace") {
		if name := namespace.Field("name"); r.Declares(name) {
			s.Enclose(namespace.Field("body").Span(), &sketch.Scope{Prefix: r.Owner(name.Start()).Name})
		}
	}
	s.Special = s.loaded
	for module := range r.Tree.Captured("module") {
		name, offset := r.Unquote(module.Span())
		s.Terms[offset] = &sketch.Term{Op: sketch.Module, Name: name}
		if statement := module.Parent(); statement.Is("arguments") {
			s.bindLoaded(statement.Parent())
		} else {
			s.bindStatement(statement, s.Terms[offset])
		}
	}
	for statement := range r.Tree.Root().Children() {
		s.bindExports(statement)
	}
	for _, binding := range r.Bindings {
		if _, isOwn := r.Symbol(binding.Original); isOwn && binding.Name == syntax.Default {
			s.export(syntax.Default, s.Free(binding.Original, 0))
			if strings.Contains(r.Text.Content, "module.exports") {
				s.export(sketch.Itself, s.Free(binding.Original, 0))
			}
		}
	}
	s.bindKeys()
	s.Finish()
}

// bindKeys makes the keys of a literal the members of the type that is written for it.
func (s sketcher) bindKeys() {
	for key := range s.Tree.Captured("key") {
		object := key.Parent()
		if !key.Is("shorthand_property_identifier") {
			object = object.Parent()
		} else if !s.IsLocal(key) {
			continue // its term is that of its value
		}
		if expected := s.expected(object); expected != nil && key.Has("identifier") {
			s.Terms[key.Start()] = expected.Dot(key.Text())
		}
	}
}

// expected returns the term for the value that an object literal is written to be, or nil.
func (s sketcher) expected(object tree.Node) *sketch.Term {
	var written tree.Node
	switch outer := object.Parent(); {
	case !object.Is("object"):
	case outer.Is("variable_declarator", "public_field_definition"):
		written = outer.Field("type")
	case outer.Is("as_expression", "satisfies_expression"):
		written = outer.Child(1)
	case outer.Is("pair"):
		if holder := s.expected(outer.Parent()); holder != nil {
			return holder.Dot(outer.Field("key").Text())
		}
	}
	if !written.Exists() {
		return nil
	}
	return &sketch.Term{Op: sketch.Instance, Of: s.Type(written)}
}

// loaded returns the term for a call of require or import.
func (s sketcher) loaded(n tree.Node) *sketch.Term {
	if module := n.Field("arguments").Child(0); module.Has("module") {
		name, _ := s.Unquote(module.Span())
		return &sketch.Term{Op: sketch.Whole, Name: name}
	}
	return nil
}

func (s sketcher) export(name string, t *sketch.Term) {
	if s.Exports.Imports[name] == nil {
		s.Exports.Import(name, t)
	}
}

// bindStatement binds the names of an import or an export statement, given its module if it has one.
func (s sketcher) bindStatement(statement tree.Node, module *sketch.Term) {
	scope := s.Top
	if statement.Is("export_statement") {
		scope = &s.Exports
	}
	bind := func(name tree.Node, t *sketch.Term) {
		s.Terms[name.Start()] = t
		scope.Import(name.Text(), t)
	}
	statement.Walk(func(n tree.Node) bool {
		switch original := n.Field("name"); {
		case n.Is("import_specifier", "export_specifier"):
			s.Terms[original.Start()] = module.Dot(original.Text())
			if module == nil {
				s.Terms[original.Start()] = s.Free(original.Text(), original.Start())
			}
			bind(cmp.Or(n.Field("alias"), original), s.Terms[original.Start()])
		case module == nil:
		case n.Is("namespace_import", "namespace_export"):
			bind(n.Child(0), module)
		case n.Is("identifier") && statement.Is("import_require_clause"):
			bind(n, &sketch.Term{Op: sketch.Whole, Name: module.Name})
		case n.Is("identifier"):
			bind(n, module.Dot(syntax.Default))
		case n.Is("*"):
			scope.Stars = append(scope.Stars, module)
		}
		return n == statement || n.Is("import_clause", "named_imports", "export_clause")
	})
}

// bindLoaded binds the names that are given a module, or its members, by require or import().
func (s sketcher) bindLoaded(call tree.Node) {
	declarator := call.Within("variable_declarator")
	target := declarator.Field("name")
	value := s.Term(declarator.Field("value"))
	for _, name := range syntax.Heads(target) {
		if !name.Has("imported") {
			continue
		}
		t := value
		if key := cmp.Or(name.Parent().Field("key"), name); name != target {
			t = value.Dot(key.Text())
			s.Terms[key.Start()] = t
		}
		s.Terms[name.Start()] = t
		s.Top.Import(name.Text(), t)
	}
}

// bindExports reads a statement that exports what is declared elsewhere in the file.
func (s sketcher) bindExports(statement tree.Node) {
	if statement.Is("export_statement") && !statement.Field("source").Exists() {
		s.bindStatement(statement, nil)
		if value := statement.Field("value"); isDotted(value) {
			s.export(syntax.Default, s.Term(value))
		} else if value := statement.Part("=").Next(); isDotted(value) {
			s.export(sketch.Itself, s.Term(value))
		}
	}
	targets, value := assignment(statement)
	for _, target := range targets {
		switch {
		case isExports(target.Field("object")) && !s.Declares(target.Field("property")):
			name := target.Field("property")
			s.export(name.Text(), s.Term(value))
			if isDotted(value) {
				s.Terms[name.Start()] = s.Term(value)
			}
		case !isExports(target):
		case value.Is("object"):
			for member := range value.Children() {
				if key := cmp.Or(member.Field("key"), member); key.Has("identifier") && !s.Declares(key) {
					s.export(key.Text(), s.Term(cmp.Or(member.Field("value"), member)))
				}
			}
		case !isFunction(value) && !value.Is("class"):
			s.export(sketch.Itself, s.Term(value))
			s.export(syntax.Default, s.Term(value))
		}
	}
}
