package python

import (
	"slices"
	"strconv"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A scanner adds a file's mentions.
type scanner struct {
	*reader
	at      map[tree.Node]syntax.Link // the mention of each identifier that is called, or a member
	steady  map[string]bool           // of methods: whether self is one thing throughout
	repeats syntax.Repeats
}

func (r *reader) scan() {
	s := scanner{r, map[tree.Node]syntax.Link{}, map[string]bool{}, syntax.Repeats{}}
	r.KeepsNames = true
	var statement tree.Node // the last import
	ahead := r.imports
	for n := range r.Names() {
		switch {
		case len(ahead) > 0 && n == ahead[0].node:
			statement = n
			r.mentionImport(ahead[0])
			ahead = ahead[1:]
		case statement.Holds(n), r.Declares(n):
		case n.Has("string"):
			s.mentionString(n)
		default:
			s.mentionName(n)
		}
	}
	s.mentionFixtures()
	s.mentionAliases()
}

func (s scanner) mentionName(n tree.Node) {
	m := s.Mention(n)
	call := syntax.Whole(n).Parent()
	switch {
	case m.Kind == index.Extend && !s.Owner(m.Offset).Kind.IsType(): // of a class inside a function
		m.Kind = index.Read
	case n.Role() == "name" && n.Parent().Is("function_definition", "class_definition"):
		m.Kind = index.Write
	}
	switch {
	case s.callsOwnClass(n):
		m.Place = syntax.Own
		m.Scope.Local = false
	case m.Place == syntax.Bare:
		if s.isClassMember(n) {
			m.Scope = syntax.Scope{Declares: m.Scope.Declares, InFile: true}
		}
	case m.Place == syntax.Key:
		m.Links.Callee = s.at[calleeOf(n.Parent().Parent().Parent())]
		if n.Parent().Is("keyword_argument") {
			m.Kind = index.Write
		}
	case n.Parent().Field("object").Says("self") && s.hasSteadySelf(n):
		class, _ := syntax.Split(s.Owner(m.Offset).Name)
		s.repeats.Note(s.Document, class, m.Name, strconv.Itoa(int(m.Kind)))
	}
	if m.Place == syntax.Member || m.Kind&(index.Call|index.ExactCall) != 0 {
		s.at[n] = s.LinkToLast()
	}
	isMethodCall := m.Place == syntax.Member && m.Kind == index.Call
	m.Receiver.IsPassed = isMethodCall && call.Field("arguments").Child(0).Says("self", "cls")
	m.Implied.Methods, m.Implied.OnResult = s.operatorsOn(n)
}

// isClassMember reports whether a name is one of the class in whose body, outside any
// method's, it stands.
func (r *reader) isClassMember(n tree.Node) bool {
	owner := r.Owner(n.Start())
	class, _ := syntax.Split(owner.Name)
	if owner.Kind.IsType() {
		class = owner.Name
	}
	isInClass := class != "" && !r.IsLocal(n) && !r.InBody(n.Start())
	return isInClass && r.Sees(syntax.Join(class, n.Text())) && !isInInnerScope(n)
}

// isInInnerScope reports whether a node is in the part of a lambda or a comprehension that
// cannot see the names of a class around it.
func isInInnerScope(n tree.Node) bool {
	for outer := n.Parent(); outer.Exists(); outer = outer.Parent() {
		if outer.Is("lambda") && outer.Field("body").Holds(n) {
			return true
		}
		if first := outer.Part("for_in_clause"); first.Exists() && !first.Field("right").Holds(n) {
			return true
		}
	}
	return false
}

// hasSteadySelf reports whether a node is in a method in which self is a plain value
// of the method's class throughout: never annotated, narrowed, hidden or assigned to.
func (s scanner) hasSteadySelf(n tree.Node) bool {
	owner := s.Owner(n.Start())
	steady, known := s.steady[owner.Name]
	if known {
		return steady
	}
	steady = owner.Kind == index.KindMethod || owner.Kind == index.KindConstructor
	for _, decl := range owner.Decls {
		method := s.Tree.At(decl.Name).Parent()
		steady = steady && method.Field("parameters").Child(0).Says("self")
		for inner := range method.Field("body").All() {
			if inner.Is("identifier") && inner.Says("self") && !inner.Parent().Is("attribute", "return_statement") {
				steady = false
			}
		}
	}
	s.steady[owner.Name] = steady
	return steady
}

// callsOwnClass recognises cls(), type(self)() and self.__class__() in a method.
func (s scanner) callsOwnClass(n tree.Node) bool {
	if !n.Says("cls", "type", "__class__") || !syntax.Whole(n).Has("call") {
		return false
	}
	owner := s.Owner(n.Start())
	outer := n.Parent()
	switch {
	case owner.Kind != index.KindMethod && owner.Kind != index.KindConstructor:
		return false
	case n.Has("member"):
		return outer.Says("self.__class__")
	case n.Says("type"):
		return outer.Says("type(self)") && outer.Has("call")
	}
	class, _ := syntax.Split(owner.Name)
	// In a metaclass, cls is a value of the class and not the class itself.
	isMeta := slices.ContainsFunc(baseNames(s.classes[class]), func(base string) bool {
		return base == "type" || strings.Contains(base, "Meta")
	})
	return n.Says("cls") && firstParameter(s.functions[owner.Name]).Says("cls") && !isMeta
}

// operands maps captures to the methods that the language calls on them. The first that fits counts.
var operands = []struct {
	capture string
	methods []string
}{
	{"contains", []string{"__contains__"}},
	{"iterate.async", []string{"__aiter__", "__anext__"}}, {"iterate", []string{"__iter__", "__next__"}},
	{"enter.async", []string{"__aenter__", "__aexit__"}}, {"enter", []string{"__enter__", "__exit__"}},
}

// builtinOperators maps built-in functions to what they call on their argument.
var builtinOperators = map[string][]string{
	"len": {"__len__"}, "str": {"__str__"}, "repr": {"__repr__"}, "bool": {"__bool__"}, "hash": {"__hash__"},
	"next": {"__next__"}, "iter": {"__iter__"}, "list": {"__iter__"}, "tuple": {"__iter__"}, "set": {"__iter__"},
	"sorted": {"__iter__"}, "enumerate": {"__iter__"}, "reversed": {"__reversed__"}, "abs": {"__abs__"},
}

// operatorsOn returns the methods that Python calls on a name's value, or on
// the result of calling it.
func (s scanner) operatorsOn(n tree.Node) (methods []string, onResult bool) {
	value := syntax.Whole(n)
	if value.Role() == "function" {
		value = syntax.Whole(value.Parent())
		onResult = true
	}
	for _, operand := range operands {
		if value.Has(operand.capture) {
			return operand.methods, onResult
		}
	}
	switch outer := value.Parent(); {
	case outer.Is("argument_list") && outer.Child(0) == value:
		if function := outer.Parent().Field("function"); !s.Sees(function.Text()) && !s.IsLocal(function) {
			return builtinOperators[function.Text()], onResult
		}
	case !outer.Is("subscript") || value.Role() != "value" || !onResult && syntax.IsCapitalized(n.Text()):
	case syntax.Whole(outer).Parent().Is("delete_statement"):
		return []string{"__delitem__"}, onResult
	case syntax.Whole(outer).Parent().Is("augmented_assignment") && syntax.UseOf(outer) == index.Write:
		return []string{"__getitem__", "__setitem__"}, onResult
	case syntax.UseOf(outer) == index.Write:
		return []string{"__setitem__"}, onResult
	default:
		return []string{"__getitem__"}, onResult
	}
	return nil, onResult
}

// mentionString mentions the names in what may be a type written as a string.
func (s scanner) mentionString(n tree.Node) {
	const signs = "[]|,. "
	s.AddQuoted(n.Span())
	content, offset := s.Unquote(n.Span())
	isStray := func(r rune) bool { return !lexer.InWord(r) && !strings.ContainsRune(signs, r) }
	if !n.Has("annotation") || strings.ContainsFunc(content, isStray) {
		return
	}
	known := false // whether the dotted name starts with one in scope
	for start := 0; start < len(content); start++ {
		end := start + strings.IndexAny(content[start:]+" ", signs)
		name := content[start:end]
		if start == 0 || content[start-1] != '.' {
			known = s.Sees(name)
		}
		if known && name != "" {
			s.Add(name, offset+start, syntax.Bare, index.Read).Scope.InFile = true
		}
		start = end
	}
}

// mentionAliases makes a function the implementation of another name for it, as in
// "__radd__ = __add__": whoever calls the one runs the other.
func (s scanner) mentionAliases() {
	for alias := range s.Tree.Captured("write") {
		value := alias.Parent().Field("right")
		if !alias.Is("identifier") || !value.Is("identifier") || !s.Declares(alias) {
			continue
		}
		scope, _ := syntax.Split(s.Owner(alias.Start()).Name)
		if function, ok := s.Symbol(syntax.Join(scope, value.Text())); ok && s.File.Symbols[function].Kind.Callable() {
			s.Add(alias.Text(), alias.Start(), syntax.Declared, index.Override).From = function
		}
	}
}
