package typescript

// This file follows the objects that are put together by assignment, which the server
// takes for values of any type.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

// objectName returns the name of the symbol that holds the members of an expression: "View"
// for View.prototype, and "" for the module's exports.
func objectName(n tree.Node) (string, bool) {
	if !isDotted(n) || strings.ContainsAny(n.Text(), " \n?") || strings.HasPrefix(n.Text()+".", "this.") {
		return "", false
	}
	return strings.TrimSuffix(respellName(n.Text()+"."), "."), true
}

// respellName reads "View.prototype.lookup" as "View.lookup", and "exports.f" as "f".
func respellName(name string) string {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "module.exports."), "exports.")
	return strings.ReplaceAll(name, ".prototype.", ".")
}

// madeFrom returns the object that a value inherits from: the A of Object.create(A) or new A.
func madeFrom(value tree.Node) tree.Node {
	if value.Field("function").Says("Object.create") {
		return value.Field("arguments").Child(0)
	}
	return value.Field("constructor")
}

// noteObjects notes what top-level objects inherit from, and the literals that give them members.
func (r *reader) noteObjects() {
	declared := map[string]bool{}
	relate := func(object, other tree.Node) {
		name, ok := objectName(object)
		isOwn := name == "" || declared[name] || object.Field("property").Says("prototype")
		if base, isNamed := objectName(other); ok && isNamed {
			r.bases[name] = append(r.bases[name], base)
		} else if ok && other.Is("object") && isOwn {
			r.holders[other] = &syntax.Found{Node: other, Declaration: syntax.Declaration{Name: name}}
		}
	}
	for statement := range r.Tree.Root().Children() {
		for declarator := range statement.Children() {
			if declarator.Is("variable_declarator") {
				_, value := chain(declarator.Field("value"))
				declared[declarator.Field("name").Text()] = true
				relate(declarator.Field("name"), madeFrom(value))
				if value.Field("property").Says("prototype") { // each has the members that the other is given
					relate(declarator.Field("name"), value)
					relate(value, declarator.Field("name"))
				}
			}
		}
		targets, value := assignment(statement)
		for _, target := range targets {
			relate(target, madeFrom(value))
			if target.Field("property").Says("prototype") {
				relate(target, value)
			}
		}
		arguments := slices.Collect(value.Field("arguments").Children())
		if len(arguments) > 1 && syntax.Head(value.Field("function")).Says("inherits", "setPrototypeOf", "assign") {
			for _, other := range arguments[1:] {
				relate(arguments[0], other)
			}
		}
	}
}

// noteHolders says where to look for a member, or for a name that is taken from a module.
func (r *reader) noteHolders(m *syntax.Mention, n tree.Node) {
	switch taken, isTaken := r.taken[m.Name]; {
	case r.hasTypes:
	case m.Place == syntax.Member:
		m.Receiver.Holders = r.holdersOf(n.Parent().Field("object"))
	case m.Place == syntax.Bare && m.Scope.InFile && isTaken:
		m.Receiver.Holders = []string{syntax.ModuleKey(taken.module)}
		m.Receiver.Member = taken.name
	}
}

// holdersOf returns the names of the objects that the members of a receiver are looked up in.
func (r *reader) holdersOf(receiver tree.Node) []string {
	const maxHolders = 16
	name, ok := r.objectOf(receiver)
	if !ok {
		return nil
	}
	names := []string{name}
	for i := 0; i < len(names) && len(names) < maxHolders; i++ {
		names = append(names, r.bases[names[i]]...)
	}
	return names
}

func (r *reader) objectOf(receiver tree.Node) (string, bool) {
	if module := receiver.Field("arguments").Child(0); module.Has("module") && receiver.Child(0).Says("require") {
		specifier, _ := r.Unquote(module.Span())
		return syntax.ModuleKey(specifier), true
	}
	root := receiver
	for root.Is("member_expression") {
		root = root.Field("object")
	}
	if !r.IsLocal(root) {
		if name, ok := objectName(receiver); ok {
			return name, name == "" || r.Sees(root.Text())
		}
	} else if root == receiver {
		receiver = r.onlyValue(receiver)
	}
	if class := receiver.Field("constructor"); class.Is("identifier") && !r.IsLocal(class) {
		return class.Text(), true
	}
	if !receiver.Is("this") {
		return "", false
	}
	function := functionAround(receiver)
	for isBoundToThis(function) {
		function = functionAround(function)
	}
	owner := r.Owner(receiver.Start())
	isOutermost := function.Exists() && !functionAround(function).Exists()
	if !isOutermost || !owner.Kind.Callable() || function.Within("class_body").Exists() {
		return "", false
	}
	if parent, _ := syntax.Split(owner.Name); parent != "" || !syntax.IsCapitalized(owner.Name) {
		standsAlone := function.Is("function_declaration") || function.Parent().Is("variable_declarator")
		return parent, parent != "" || !standsAlone
	}
	return owner.Name, true // a constructor
}

// functionAround returns the function that gives this its meaning at a node.
func functionAround(n tree.Node) tree.Node {
	return n.Within("function_expression", "function_declaration", "method_definition",
		"generator_function", "generator_function_declaration")
}

// isBoundToThis reports whether a function is followed by ".bind(this)", or is given to an
// array's method together with this.
func isBoundToThis(function tree.Node) bool {
	outer := function.Parent()
	if outer.Is("arguments") {
		method := syntax.Head(outer.Parent().Field("function"))
		return outer.Child(1).Is("this") && method.Says("forEach", "map", "flatMap", "filter", "some", "every", "find")
	}
	first := outer.Parent().Field("arguments").Child(0)
	return outer.Field("property").Says("bind", "call", "apply") && first.Is("this")
}

// onlyValue returns what a local is set to, if the top-level statement that it is in binds that
// name to nothing else.
func (r *reader) onlyValue(local tree.Node) tree.Node {
	statement := local
	for statement.Parent().Parent().Exists() {
		statement = statement.Parent()
	}
	if r.values[statement] == nil {
		r.values[statement] = valuesIn(statement)
	}
	return r.values[statement][local.Text()]
}

func valuesIn(statement tree.Node) map[string]tree.Node {
	values := map[string]tree.Node{}
	for n := range statement.All() {
		whole := syntax.Whole(n)
		isSet := whole.Has("local") || whole.Has("local.function") || whole.Has("write")
		if !isSet || !n.Is("identifier", "shorthand_property_identifier_pattern") {
			continue
		}
		if _, again := values[n.Text()]; again || !n.Parent().Is("variable_declarator") {
			values[n.Text()] = tree.Node{}
		} else {
			values[n.Text()] = n.Parent().Field("value")
		}
	}
	return values
}
