package typescript

import (
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// tableOfTags is the interface whose members are the tags of JSX.
const tableOfTags = "IntrinsicElements"

func (r *reader) scan() {
	names := r.Names()
	enclosed := r.enclosedNames()
	for n := range names {
		switch {
		case n.Has("module"):
			r.mentionModule(n)
		case n.Has("string"):
			r.mentionString(n)
		case r.clauses[n] && !n.Parent().Is("namespace_import"):
			m := r.Add(n.Text(), n.Start(), syntax.Bare, index.Import)
			m.Scope.InFile = true
			r.noteHolders(m, n)
		case n.Is("super"):
			r.Add(n.Text(), n.Start(), syntax.Bare, index.ExactCall).Scope.InFile = true
		case r.Declares(n):
			r.mentionDeclared(n)
		case n.Has("label"), n.Parent().Is("namespace_import", "namespace_export"), isNamelessMember(n):
			r.Add(n.Text(), n.Start(), syntax.Bare, index.Read).Scope.Local = true // it declares what is no symbol
		case n.Has("tag") && n.Is("identifier") && !syntax.IsCapitalized(n.Text()):
			r.Add(n.Text(), n.Start(), syntax.Key, index.Read).Receiver.Name = tableOfTags
		case n.Has("key"):
			r.mentionKey(n)
		default:
			m := r.Mention(n)
			r.noteHolders(m, n)
			if n.Has("imported") { // the x of require('a').x
				m.Kind = index.Import
			}
			m.Scope.InFile = m.Scope.InFile || m.Scope.TopLevel && enclosed[m.Name]
			if m.Scope.Local && m.Kind == index.Call && r.Sees(m.Name) { // it may hold what it is named after
				m.Scope.Local = false
				m.Scope.InFile = true
			}
		}
	}
}

// enclosedNames returns the members of namespaces and enums, which are in scope inside those.
func (r *reader) enclosedNames() map[string]bool {
	names := map[string]bool{}
	for _, symbol := range r.File.Symbols[1:] {
		parent, member := syntax.Split(symbol.Name)
		declaration := r.Tree.At(symbol.Decls[0].Name)
		isEnclosed := declaration.Within("internal_module", "module", "enum_body").Exists()
		if parent != "" && (isEnclosed || declaration.Has("imported")) {
			names[member] = true
		}
	}
	return names
}

// mentionDeclared adds what the name of a symbol also uses.
func (r *reader) mentionDeclared(n tree.Node) {
	switch {
	case n.Has("key") && n.Parent().Parent().Is("object"): // it may implement a member of the object's type
		r.Add(n.Text(), n.Start(), syntax.Key, index.Override)
	case n.Parent().Is("function_expression") && n.Parent().Parent().Is("arguments"): // the file hands it on
		r.Add(n.Text(), n.Start(), syntax.Declared, index.Read|index.Unwritten).From = 0
	case n.Is("shorthand_property_identifier_pattern"):
		r.Add(n.Text(), n.Start(), syntax.Key, index.Read)
	}
}

// isNamelessMember reports whether a name that declares no symbol declares a member of a type.
func isNamelessMember(n tree.Node) bool {
	return n.Has("key") && n.Parent().Parent().Is("object_type", "interface_body", "enum_body")
}

func (r *reader) mentionKey(n tree.Node) {
	isShorthand := strings.HasPrefix(n.Kind(), "shorthand")
	m := r.Add(n.Text(), n.Start(), syntax.Key, index.Write)
	m.Scope.InFile = isShorthand && r.Sees(m.Name) && !r.IsLocal(n)
	if m.Scope.InFile || strings.HasSuffix(n.Kind(), "pattern") || n.Parent().Is("pair_pattern") {
		m.Kind = index.Read
	}
}

// mentionString mentions a member that is named in brackets.
func (r *reader) mentionString(n tree.Node) {
	r.AddQuoted(n.Span())
	if name, offset := r.Unquote(n.Span()); n.Has("member") && lexer.IsName(name) {
		r.Add(name, offset, syntax.Member, syntax.UseOf(n))
	}
}
