package php

import (
	"path"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

func (r *reader) scan() {
	for n := range r.Names() {
		switch outer := syntax.Whole(n).Parent(); {
		case n.Has("string"):
			r.mentionString(n)
		case n.Is("variable_name"), n.Parent().Is("variable_name") && !n.Has("member"),
			n.Has("label"), n.Has("member") && n.Says("class"):
		case outer.Is("namespace_use_clause"):
			r.Add(n.Text(), n.Start(), syntax.Bare, index.Import)
		case !r.Declares(n):
			r.mentionName(n)
		}
	}
}

func (r *reader) mentionName(n tree.Node) {
	m := r.Mention(n)
	m.Scope.Forget()
	m.Receiver.IsName = false
	switch {
	case m.Place == syntax.Key: // only a constructor's parameter can be a symbol
		m.Kind = index.Write
		if !n.Parent().Parent().Parent().Is("object_creation_expression") {
			m.Fallback.Silence = syntax.Harmless
		}
	case m.Kind == index.Extend && n.Within("anonymous_class").Exists():
		m.Kind = index.Read
	case n.Role() == "name" && n.Parent().Is("method_declaration", "function_definition"): // it is no symbol
		m.Scope.Local = true
	case m.Place == syntax.Bare && n.Says("self", "static", "parent"):
		m.Scope.InFile = true
		m.Scope.Local = m.Kind != index.Call
		m.Kind |= index.Unwritten
	}
}

// mentionString adds the file that a string requires, or the method that it names.
func (r *reader) mentionString(n tree.Node) {
	text, offset := r.Unquote(n.Span())
	switch class := classOfCallable(n); {
	case n.Is("text"):
	case requires(n) && path.Ext(text) == ".php":
		r.Add(text, offset, syntax.Module, index.Import)
		r.Imported = append(r.Imported, strings.TrimSuffix(path.Base(text), ".php"))
	case class.Exists() && lexer.IsName(text):
		r.named[n] = class
		r.Add(text, offset, syntax.Member, index.Read)
	default:
		r.AddQuoted(n.Span())
	}
}

// requires reports whether a string is the path that is required, or follows __DIR__ in it.
func requires(n tree.Node) bool {
	outer := n.Parent()
	if outer.Is("binary_expression") && outer.Field("left").Says("__DIR__", "dirname(__FILE__)") {
		outer = outer.Parent()
	}
	return outer.Has("require") || outer.Is("parenthesized_expression") && outer.Parent().Has("require")
}

// classOfCallable returns the Cart of [Cart::class, 'total'] or the $this of [$this, 'total'], given the string.
func classOfCallable(name tree.Node) tree.Node {
	array := name.Parent().Parent()
	isPair := array.Is("array_creation_expression") && array.Child(1) == name.Parent() && !array.Child(2).Exists()
	if !isPair || name.Parent().Child(1).Exists() {
		return tree.Node{}
	}
	if first := array.Child(0).Child(0); first.Says("$this") {
		return first
	}
	return classIn(array.Child(0).Child(0))
}

// classIn returns the Cart of Cart::class.
func classIn(n tree.Node) tree.Node {
	if n.Is("class_constant_access_expression") && n.Child(1).Says("class") {
		return n.Child(0)
	}
	return tree.Node{}
}
