package typescript

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// This file reads the top-level statements that export by assignment, or give an object a method.

// assignment returns the targets of a statement such as "a.x = b.y = value", and its value.
func assignment(statement tree.Node) (targets []tree.Node, value tree.Node) {
	return chain(statement.Child(0))
}

// chain is like [assignment], for an expression.
func chain(n tree.Node) (targets []tree.Node, value tree.Node) {
	for value = n; value.Is("assignment_expression"); value = value.Field("right") {
		targets = append(targets, value.Field("left"))
	}
	return targets, value
}

func isExports(n tree.Node) bool { return n.Says("exports", "module.exports") }

func (r *reader) declareAssigned(statement *syntax.Found) {
	targets, value := assignment(statement.Node)
	for _, target := range targets {
		f := &syntax.Found{Node: statement.Node, Declaration: statement.Declaration}
		f.SetName(target.Field("property"))
		if r.nameAssigned(f, target, value) {
			function := r.classify(f, value)
			if f.Qualifier != "" {
				f.MakeMember()
			}
			r.expose(r.Declare(&f.Declaration), f, function)
		}
	}
}

// nameAssigned names the symbol that an assignment to a target declares, and reports whether there is one.
func (r *reader) nameAssigned(f *syntax.Found, target, value tree.Node) bool {
	object := target.Field("object")
	isLoaded := value.Child(0).Says("require") || value.Field("object").Child(0).Says("require")
	switch {
	case !target.Is("member_expression"):
		return false
	case isExports(target) && (isFunction(value) || value.Is("class")):
		f.Name, f.Flags = "default", index.Public
		if name := value.Field("name"); name.Exists() {
			f.SetName(name)
		}
		r.Bind(syntax.Default, f.Name, "")
		return true
	case isExports(target):
		if value.Is("object") { // its members are the module's own
			r.holders[value] = &syntax.Found{Node: f.Node, Declaration: syntax.Declaration{Flags: index.Public}}
		}
		return false
	case isExports(object):
		f.Flags = index.Public
		return !isDotted(value) && !isLoaded
	}
	holder, isNamed := objectName(object)
	f.Qualifier = holder
	original, _ := objectName(value)
	_, isSecondName := r.Symbol(original)
	return isNamed && (isFunction(value) || isSecondName && holder != "" && strings.HasPrefix(original, holder+"."))
}

// exposeExports makes a statement that exports what is declared elsewhere a part of the file's
// surface, and binds the second names that it gives.
func (r *reader) exposeExports(statement tree.Node) {
	targets, value := assignment(statement)
	exports := slices.ContainsFunc(targets, func(n tree.Node) bool {
		return isExports(n) || isExports(n.Field("object"))
	})
	switch {
	case statement.Is("export_statement"):
		value = cmp.Or(statement.Field("value"), statement.Part("=").Next())
		exports = isDotted(value)
	case value.Is("call_expression"):
		exports = exports || strings.HasPrefix(value.Text(), "Object.") && isExports(value.Field("arguments").Child(0))
	}
	if !exports || isFunction(value) {
		return
	}
	bind := func(name, original tree.Node) {
		if original.Is("member_expression") {
			original = original.Field("property")
		}
		if original.Has("identifier") && !name.Says("exports", original.Text()) {
			r.Bind(name.Text(), original.Text(), "exports")
		}
	}
	var own []syntax.Span // of the members that are symbols
	for member := range value.Children() {
		if !value.Is("object") {
			break
		}
		if member.Is("method_definition") || isFunction(member.Field("value")) {
			own = append(own, member.Span())
		}
		bind(member.Field("key"), member.Field("value"))
		if member.Is("shorthand_property_identifier") {
			r.Bind(member.Text(), member.Text(), "exports")
		}
	}
	for _, target := range targets {
		bind(syntax.Head(target), value)
	}
	if value.Is("identifier") && (len(targets) == 0 || slices.ContainsFunc(targets, isExports)) {
		r.Bind(syntax.Default, value.Text(), "")
	}
	if _, declares := r.Symbol(syntax.Head(cmp.Or(append(targets, value)...)).Text()); !declares || isDotted(value) {
		r.Expose(0, syntax.Without([]syntax.Span{statement.Span()}, own)...)
	}
}
