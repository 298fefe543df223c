package kotlin

// This file holds what resolves names where there is no server.

import (
	"cmp"
	"path"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

type sketcher struct{ *syntax.Sketcher }

func (r reader) sketch() {
	s := sketcher{r.StartSketch()}
	s.Holder = s.holder()
	s.SeesMembers = true
	s.Top.IsShared = true
	s.Special = s.special
	for statement := range r.Tree.Captured("import") {
		dotted := statement.Child(0)
		switch imported := s.Spelled(sketch.Root(), dotted); {
		case statement.Is("package_header"):
			s.Top.Space = dotted.Text()
		case statement.Part("*").Exists():
			s.Top.Stars = append(s.Top.Stars, imported)
		default:
			name := cmp.Or(statement.Child(1), lastName(dotted))
			s.Terms[name.Start()] = imported
			s.Top.Import(name.Text(), imported)
		}
	}
	for _, kind := range []string{"function", "value"} {
		for declaration := range r.Tree.Captured(kind) {
			name := cmp.Or(declaration.Field("name"), declaration.Part("variable_declaration").Child(0))
			if symbol, receiver := s.DeclaredBy(name), receiverOf(declaration); symbol != nil && receiver.Exists() {
				symbol.Extends = sketch.Or(symbol.Extends, s.Type(receiver))
			}
		}
	}
	for _, m := range r.Mentions {
		switch n := r.Tree.At(m.Offset); {
		case m.Place == syntax.Key && m.Fallback.Silence != syntax.Harmless:
			s.Terms[m.Offset] = s.holderOfKey(n).Dot(m.Name)
		case n.Parent().Is("user_type"):
			s.Terms[m.Offset] = s.typeUpTo(n)
		}
	}
	s.Finish()
	s.addAccessors()
}

// holder returns the class of which Java takes the file's top-level declarations for members.
func (s sketcher) holder() string {
	for annotation := range s.Tree.Root().Children() {
		call := annotation.Part("constructor_invocation")
		if annotation.Is("file_annotation") && annotationName(call) == "JvmName" {
			name, _ := s.Unquote(call.Child(1).Child(0).Span())
			return name
		}
	}
	stem := strings.TrimSuffix(path.Base(s.Path), ".kt") + "Kt"
	return strings.ToUpper(stem[:1]) + stem[1:]
}

func (s sketcher) special(n tree.Node) *sketch.Term {
	switch {
	case n.Is("user_type"):
		t := s.typeUpTo(lastName(n))
		if arguments := lastName(n).Next(); arguments.Is("type_arguments") {
			return &sketch.Term{Op: sketch.Generic, Of: t, Args: []*sketch.Term{s.Term(arguments.Child(0))}}
		}
		return t
	case n.Is("parenthesized_expression") && strings.HasSuffix(s.Text.Content[:n.Start()], ">"):
		// The arguments of f<T>(x).
		return syntax.Unknown("")
	case n.Is("this_expression") && n.Says("this"):
		return s.receiverAt(n)
	case n.Is("identifier") && !n.Has("member") && !n.Has("key") && !s.IsLocal(n) && !n.Says("null"):
		if t := s.Free(n.Text(), n.Start()); t.Op == sketch.Free && !syntax.IsCapitalized(t.Name) {
			t.Of = s.receiverAt(n)
			return t
		}
	}
	return nil
}

// typeUpTo returns the term for a dotted type, as far as one of its names.
func (s sketcher) typeUpTo(name tree.Node) (t *sketch.Term) {
	for part := range name.Parent().Children() {
		switch {
		case !part.Is("identifier") || part.Start() > name.Start():
		case t == nil:
			t = s.Free(part.Text(), part.Start())
		default:
			t = t.Dot(part.Text())
		}
	}
	if t != nil {
		t.IsType = true
	}
	return t
}

// receiverAt returns the value that the extension around a node is called on, or nil.
func (s sketcher) receiverAt(n tree.Node) *sketch.Term {
	for outer := n; outer.Exists(); outer = outer.Parent() {
		if receiver := receiverOf(outer); receiver.Exists() && s.IsApart(n) {
			return syntax.Unknown("")
		} else if receiver.Exists() {
			return &sketch.Term{Op: sketch.Instance, Of: s.Type(receiver)}
		}
	}
	return nil
}

// holderOfKey returns the class that a named argument is given to, or the value that is copied.
func (s sketcher) holderOfKey(key tree.Node) *sketch.Term {
	callee := key.Parent().Parent().Parent().Child(0)
	if syntax.Head(callee).Says("copy") && callee.Is("navigation_expression") {
		callee = callee.Child(0)
	}
	return s.Term(callee)
}

// addAccessors lets each property stand for the methods that a Java class has in its place.
func (s sketcher) addAccessors() {
	for _, m := range s.Mentions {
		t := s.Terms[m.Offset]
		if t == nil || m.Scope.Local || m.Kind&(index.Read|index.Write) == 0 || syntax.IsCapitalized(m.Name) {
			continue
		}
		getter, setter := jvm.Accessors(m.Name)
		t.Alias = getter
		if m.Kind == index.Write {
			t.Alias = setter
		}
	}
}

func scopeRules(analysis.Tree, program.Project) *sketch.Rules { return jvm.Rules() }
