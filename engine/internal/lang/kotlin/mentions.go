package kotlin

import (
	"strings"

	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

func (r reader) scan() {
	for n := range r.Names() {
		switch statement := n.Parent().Parent(); {
		case n.Has("string"):
			r.AddQuoted(n.Span())
		case n.Has("label"), n.Says("null", "true", "false", "class"), statement.Is("package_header"):
		case n.Parent().Is("import"): // its other name
			r.Add(n.Text(), n.Start(), syntax.Bare, index.Import)
		case statement.Is("import"):
			r.mentionImported(n, statement)
		case n.Has("mention"): // this() and super()
			r.Add(n.Text(), n.Start(), syntax.Bare, syntax.UseOf(n)).Scope.InFile = true
		case r.Declares(n), r.DeclaresAt(n.Start() + 1):
			if n.Parent().Is("function_declaration") && says(n.Parent(), "override") {
				r.AddOverride(n, n.Text())
			}
		default:
			r.mentionName(n)
		}
	}
	r.mentionTemplates()
}

func (r reader) mentionImported(n, statement tree.Node) {
	isLast := !n.Next().Exists()
	dependency := jvm.Dependency(statement.Child(0).Text())
	if !isLast && !syntax.IsCapitalized(n.Text()) {
		return
	}
	m := r.Add(n.Text(), n.Start(), syntax.Bare, index.Import)
	m.Fallback.Outside = dependency
	m.Scope.Local = statement.Part("*").Exists() && !syntax.IsCapitalized(n.Text())
	r.Libraries[n.Text()] = dependency
}

func (r reader) mentionName(n tree.Node) {
	m := r.Mention(n)
	m.Scope.Forget() // a name may be inherited in one class and not in the next
	if strings.HasPrefix(m.Name, "`") {
		m.Name = strings.Trim(m.Name, "`")
		m.Offset++
	}
	switch after := r.Text.Content[n.End():]; {
	case m.Kind == index.Extend && r.Owner(m.Offset).Kind.IsType() &&
		!n.Within("object_literal", "companion_object").Exists():
		m.Implied.Constructor = true
	case m.Kind == index.Extend:
		m.Kind = index.Read
	case m.Place == syntax.Key:
		callee := syntax.Head(n.Parent().Parent().Parent().Child(0)).Text()
		m.Kind = index.Write
		if !syntax.IsCapitalized(callee) && callee != "copy" {
			m.Fallback.Silence = syntax.Harmless
		}
	case m.Place == syntax.Bare && (n.Says("it") || n.Says("field") && n.Within("getter", "setter").Exists()):
		m.Scope.Local = true
	case n.Role() == "name" || n.Parent().Is("variable_declaration"): // it declares something that is no symbol
		m.Scope.Local = true
	case !n.Has("typename") && strings.HasPrefix(after, "<") && syntax.IsCapitalized(after[1:]):
		// As in f<T>(x) is read as comparisons
		m.Kind = index.Call
	}
}

// mentionTemplates adds the names after dollars in strings, which the grammar takes for text.
func (r reader) mentionTemplates() {
	type variable struct {
		name  string
		owner int
	}
	locals := map[variable]bool{}
	for _, m := range r.Mentions {
		if m.Scope.Local {
			locals[variable{m.Name, m.From}] = true
		}
	}
	for literal := range r.Tree.Captured("string") {
		for part := range literal.Children() {
			if name := templateName(part); name != "" {
				m := r.Add(name, part.Start(), syntax.Bare, index.Read)
				m.Scope.Local = name == "it" || locals[variable{name, m.From}]
			}
		}
	}
}

// templateName returns the name that starts a part of a string, if a dollar comes before it.
func templateName(part tree.Node) string {
	name, _, _ := strings.Cut(strings.ReplaceAll(lexer.WordAt(part.Text(), 0), "#", "$"), "$")
	if !part.Is("string_content") || !part.Previous().Says("$") || !lexer.IsName(name) {
		return ""
	}
	return name
}
