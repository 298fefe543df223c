package csharp

import (
	"cmp"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

func (r reader) scan() {
	for n := range r.Names() {
		switch whole := syntax.Whole(n); {
		case n.Has("string"):
			r.AddQuoted(n.Span())
		case n.Has("label"), namesSpace(n):
		case n.Is("new"):
			if class := syntax.Head(typeOfNew(n.Parent())); class.Exists() {
				r.Add(class.Text(), n.Start(), syntax.Bare, index.Call|index.Unwritten)
			}
		case n.Has("mention"): // base() and this()
			r.Add(n.Text(), n.Start(), syntax.Bare, syntax.UseOf(n)).Scope.InFile = true
		case r.Declares(n):
			if says(n.Parent(), "override") && r.Owner(n.Start()).Kind.Callable() {
				r.AddOverride(n, n.Text())
			}
		case whole.Parent().Is("using_directive"):
			r.Add(n.Text(), n.Start(), syntax.Bare, index.Import)
		default:
			r.mentionName(n)
		}
	}
}

// namesSpace reports whether a name is part of a namespace's, where that is declared or imported.
func namesSpace(n tree.Node) bool {
	for n.Parent().Is("qualified_name", "alias_qualified_name") {
		n = n.Parent()
	}
	using := n.Parent()
	return n.Has("space") || using.Is("using_directive") && !using.Part("static", "=").Exists()
}

func (r reader) mentionName(n tree.Node) {
	m := r.Mention(n)
	m.Name = strings.TrimPrefix(m.Name, "@")
	m.Scope.Forget() // a name may be inherited in one class and not in the next
	switch outer := syntax.Whole(n).Parent(); {
	case m.Kind == index.Extend:
		m.Implied.Constructor = true
	case outer.Is("argument") && m.Place == syntax.Key: // only a record's parameter is a symbol
		m.Kind = index.Write
		if !syntax.IsCapitalized(m.Name) {
			m.Fallback.Silence = syntax.Harmless
		}
	case outer.Is("anonymous_object_creation_expression") && n.Next().Is("="):
		m.Scope.Local = true
	case outer.Is("attribute") && !strings.HasSuffix(m.Name, "Attribute"):
		r.Add(m.Name+"Attribute", m.Offset, m.Place, m.Kind)
	case m.Scope.Local && !m.Scope.Declares && r.isMemberToo(n):
		m.Scope.Local = false
	}
}

// isMemberToo reports whether a name is both a parameter of a primary constructor and a member
// of its type, which then hides it.
func (r reader) isMemberToo(n tree.Node) bool {
	if !r.Local(n).Parent().Parent().Parent().Has("type") {
		return false
	}
	class, _ := syntax.Split(r.Owner(n.Start()).Name)
	member, ok := r.Symbol(syntax.Join(class, n.Text()))
	return ok && member != r.OwnerAt(n.Start())
}

// typeOfNew returns the type of an object that is made, if that is written beside it.
func typeOfNew(creation tree.Node) (typ tree.Node) {
	switch holder := creation.Parent(); {
	case !creation.Is("implicit_object_creation_expression"):
		return creation.Field("type")
	case holder.Is("variable_declarator"):
		typ = holder.Parent().Field("type")
	case holder.Is("property_declaration"):
		typ = holder.Field("type")
	case holder.Is("arrow_expression_clause", "return_statement"):
		member := holder.Within(
			"method_declaration", "property_declaration", "local_function_statement", "lambda_expression")
		if !says(member, "async") {
			typ = cmp.Or(member.Field("returns"), member.Field("type"))
		}
	}
	if typ.Is("nullable_type") {
		return typ.Field("type")
	}
	return typ
}
