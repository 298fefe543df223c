package java

import (
	"cmp"
	"strings"

	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A scanner adds a file's mentions.
type scanner struct {
	reader
	anonymous map[tree.Node]syntax.Link // the mention of the type of each anonymous class, by its body
}

func (r reader) scan() {
	s := scanner{r, map[tree.Node]syntax.Link{}}
	for n := range r.Names() {
		switch statement := syntax.Whole(n).Within("import_declaration", "package_declaration"); {
		case n.Has("string"):
			r.AddQuoted(n.Span())
		case n.Has("label"), statement.Is("package_declaration"):
		case statement.Exists():
			isLast := n.End() == statement.Child(0).End() && !statement.Part("asterisk").Exists()
			if syntax.IsCapitalized(n.Text()) || isLast {
				m := r.Add(n.Text(), n.Start(), syntax.Bare, index.Import)
				m.Fallback.Outside = jvm.Dependency(statement.Child(0).Text())
				r.Libraries[n.Text()] = jvm.Dependency(statement.Child(0).Text())
			} else if n.End() == statement.Child(0).End() { // all of a package, which the server is not asked about
				m := r.Add(n.Text(), n.Start(), syntax.Bare, index.Import)
				m.Scope.Local = true
				m.Fallback.Outside = jvm.Dependency(statement.Child(0).Text())
			}
		case n.Has("mention"): // this(), super() and Type::new
			r.Add(n.Text(), n.Start(), syntax.Bare, syntax.UseOf(n)).Scope.InFile = true
		case r.Declares(n):
			s.mentionDeclared(n)
		default:
			s.mentionName(n)
		}
	}
}

// declaredBy gives the class of the JDK that declares each of some methods, among [jvm.PlainBases].
var declaredBy = map[string]string{
	"clone": "Object", "equals": "Object", "finalize": "Object", "hashCode": "Object", "toString": "Object",
	"accept": "Consumer", "apply": "Function", "call": "Callable", "close": "Closeable", "compare": "Comparator",
	"compareTo": "Comparable", "get": "Supplier", "getMessage": "Exception", "hasNext": "Iterator",
	"iterator": "Iterable", "next": "Iterator", "run": "Runnable", "test": "Predicate",
}

// overridesUnmarked reports whether a method overrides one of those, though no annotation says so.
func overridesUnmarked(method tree.Node) bool {
	base, isKnown := declaredBy[method.Field("name").Text()]
	class := method.Parent().Parent()
	bases := class.Field("superclass").Text() + class.Field("interfaces").Text() + " Object"
	return isKnown && strings.Contains(bases, base) && says(method, "public", "protected") && !says(method, "static")
}

// mentionDeclared adds the mention of what a method says that it overrides, of the constructor
// that an enum's constant runs, or of the class whose set-up JUnit runs for a nested one.
func (s scanner) mentionDeclared(name tree.Node) {
	switch declaration := name.Parent(); {
	case declaration.Is("method_declaration") && (isAnnotated(declaration, "Override") || overridesUnmarked(declaration)):
		s.AddOverride(name, name.Text())
	case declaration.Has("type") && isAnnotated(declaration, "Nested"):
		s.Add(name.Text(), name.Start(), syntax.Own, index.Read|index.Unwritten)
	case declaration.Is("enum_constant"):
		s.Add(name.Text(), name.Start(), syntax.Own, index.Call|index.Unwritten)
	}
}

func (s scanner) mentionName(n tree.Node) {
	m := s.Mention(n)
	m.Scope.Forget() // a name may be inherited in one class and not in the next
	switch outer := syntax.Whole(n).Parent(); {
	case m.Kind == index.Extend && s.Owner(m.Offset).Kind.IsType():
		m.Implied.Constructor = true
	case m.Kind == index.Extend: // of a class inside a method
		m.Kind = index.Read
	case outer.Is("method_reference") && m.Place == syntax.Member:
		holder := outer.Child(0)
		if holder.Is("this", "super") || syntax.Head(holder).Exists() {
			m.Receiver.Offset = cmp.Or(syntax.Head(holder), holder).Start()
		}
	case outer.Is("object_creation_expression") && m.Kind == index.Call && outer.Part("class_body").Exists():
		m.Place = syntax.Typed
		s.anonymous[outer.Part("class_body")] = s.LinkToLast()
	case outer.Is("method_declaration") && n.Role() == "name":
		s.amendInner(m, outer.Parent())
	case outer.Is("method_invocation") && n.Role() == "name":
		m.Scope.Local = false
	case outer.Is("element_value_pair") && n.Role() == "key":
		m.Scope.Local = false
		m.Fallback.Silence = syntax.Harmless
	case n.Role() == "name" && m.Place == syntax.Bare && !outer.Is("annotation", "marker_annotation"):
		m.Scope.Local = true // it declares something that is no symbol
	}
}

// amendInner reads the name of a method that is no symbol. The code around it overrides
// what it does, if it is in an anonymous class or the body of an enum's constant.
func (s scanner) amendInner(m *syntax.Mention, body tree.Node) {
	m.Kind = index.Override | index.Unwritten
	m.Links.Producer = s.anonymous[body]
	m.Scope.Local = !m.Links.Producer.Exists()
	if m.Scope.Local && body.Parent().Is("enum_constant") {
		m.Place = syntax.Inherited
	}
}
