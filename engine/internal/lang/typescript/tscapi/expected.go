package tscapi

// This file finds what a generic function expects of a literal in its arguments.
//
// The compiler infers a type parameter from the literal itself, so that each key is its own declaration.
// The language server then asks again without that inference, which the API cannot. So the way from
// the parameter's declared type down to the literal is followed here.

import (
	"context"
	"slices"
)

// An expectation is the types that an expression may have.
type expectation struct {
	types []*typeInfo

	call      node // whose type parameters they may hold
	signature int  // of that call, as it is declared
}

// A walk finds expectations. After its first failure it asks nothing more, and finds nothing.
type walk struct {
	ctx     context.Context
	program *program
	err     error
}

func get[T any](w *walk, method string, about params) (result T) {
	if w.err == nil {
		result, w.err = askOnce[T](w.ctx, w.program, method, about)
	}
	return result
}

func (w *walk) typeBy(method string, about params) []*typeInfo {
	if t := get[*typeInfo](w, method, about); t != nil {
		return []*typeInfo{t}
	}
	return nil
}

// expected returns the types that an expression is expected to have, none of them a union or a variable.
func (w *walk) expected(n node) expectation {
	var e expectation
	switch holder := n.parent(); {
	case holder.is(parenthesized, conditional, spreadAssignment):
		return w.expected(holder)
	case holder.is(propertyAssignment):
		e = w.inside(w.expected(holder.parent()), func(t *typeInfo) []*typeInfo {
			return w.memberOf(t, holder)
		})
	case holder.is(arrayLiteral):
		e = w.inside(w.expected(holder), w.elementOf)
	case holder.is(arrowFunction, returnStatement):
		e = w.expectedResult(n)
	case holder.is(callExpression, newExpression, jsxOpening, jsxSelfClosing):
		e = w.expectedArgument(holder, n)
	default:
		e = w.expectedByContext(n)
	}
	return w.inside(e, func(t *typeInfo) []*typeInfo { return w.concrete(e, t) })
}

func (w *walk) expectedByContext(n node) expectation {
	return expectation{types: w.typeBy("getContextualType", params{Location: n.address()})}
}

// inside replaces each of an expectation's types by some others.
func (w *walk) inside(e expectation, parts func(*typeInfo) []*typeInfo) expectation {
	var all []*typeInfo
	for _, t := range e.types {
		all = append(all, parts(t)...)
	}
	e.types = all
	return e
}

// memberOf returns the type that another has for one of a literal's members.
func (w *walk) memberOf(t *typeInfo, member node) []*typeInfo {
	return w.typeBy("getTypeOfPropertyOfType", params{Type: t.ID, Name: member.ownName().word()})
}

func (w *walk) elementOf(list *typeInfo) []*typeInfo {
	const byNumber = 1
	index := get[struct{ ValueType *typeInfo }](w, "getIndexInfoOfType", params{Type: list.ID, Kind: byNumber})
	if index.ValueType == nil {
		return nil
	}
	return []*typeInfo{index.ValueType}
}

// expectedResult is for an expression that a function returns.
func (w *walk) expectedResult(n node) expectation {
	function := n.parent()
	for function.exists() && !function.kind().isFunction() {
		function = function.parent()
	}
	var e expectation
	switch {
	case function.hasResultType():
		return w.expectedByContext(n)
	case function.is(arrowFunction, functionExpression):
		e = w.expected(function)
	case function.is(methodDeclaration) && function.parent().is(objectLiteral):
		e = w.inside(w.expected(function.parent()), func(t *typeInfo) (types []*typeInfo) {
			for _, method := range w.memberOf(t, function) {
				types = append(types, w.split(method)...)
			}
			return types
		})
	}
	return w.inside(e, func(t *typeInfo) (results []*typeInfo) {
		for _, s := range get[[]signature](w, "getSignaturesOfType", params{Type: t.ID}) {
			results = append(results, w.typeBy("getReturnTypeOfSignature", params{Object: s.ID})...)
		}
		return results
	})
}

func (w *walk) expectedArgument(call, argument node) expectation {
	resolved := get[signature](w, "getResolvedSignature", params{Location: call.address()})
	if resolved.Target == 0 || call.hasTypeArguments() {
		return w.expectedByContext(argument)
	}
	index := 0
	if !argument.is(jsxAttributes) {
		for other := call.tree.at(argument.field(parentField)).firstChild(); other.exists() && other != argument; {
			other = other.next()
			index++
		}
	}
	generic := get[signature](w, "getTargetOfSignature", params{Object: resolved.ID})
	types := w.typeBy("getParameterType", params{Signature: generic.ID, Index: index})
	return expectation{types: types, call: call, signature: generic.ID}
}

// split returns the types of which one is a union, or else itself. It leaves out those that have no members.
func (w *walk) split(t *typeInfo) []*typeInfo {
	parts := []*typeInfo{t}
	if t.Flags&unionFlag != 0 {
		parts = slices.Clone(get[[]*typeInfo](w, "getTypesOfType", params{Object: t.ID}))
	}
	return slices.DeleteFunc(parts, func(part *typeInfo) bool { return part.Flags&(anyFlags|unitFlags) != 0 })
}

// concrete puts what is known of a type's variables in their place: what the call's own context
// expects of them, or else their constraints.
func (w *walk) concrete(e expectation, t *typeInfo) (types []*typeInfo) {
	for _, part := range w.split(t) {
		if part.Flags&genericFlags == 0 {
			types = append(types, part)
			continue
		}
		known := w.impliedByResult(e, part)
		if len(known) == 0 {
			known = w.typeBy("getBaseConstraintOfType", params{Type: part.ID})
		}
		for _, bound := range known {
			types = append(types, w.split(bound)...)
		}
	}
	return types
}

// impliedByResult returns the types that a variable must have for a call's result to be as expected,
// where that result is the variable, or a list or a promise of it.
func (w *walk) impliedByResult(e expectation, variable *typeInfo) (types []*typeInfo) {
	if e.signature == 0 || variable.Flags&variableFlag == 0 {
		return nil
	}
	for _, result := range w.typeBy("getReturnTypeOfSignature", params{Object: e.signature}) {
		if result.standsFor(variable) {
			return w.expected(e.call).types
		}
		if argument := w.onlyArgument(result); len(argument) == 1 && argument[0].standsFor(variable) {
			return w.inside(w.expected(e.call), w.onlyArgument).types
		}
	}
	return nil
}

// standsFor reports whether a type is a variable, or a condition on it alone, as Awaited<T> is.
func (t *typeInfo) standsFor(variable *typeInfo) bool {
	return t.ID == variable.ID || t.Flags&conditionFlag != 0 && slices.Equal(t.AliasTypeArguments, []int{variable.ID})
}

// onlyArgument returns the T of a type such as Array<T>.
func (w *walk) onlyArgument(t *typeInfo) []*typeInfo {
	if t.Flags&objectFlag == 0 || t.ObjectFlags&referenceFlag == 0 {
		return nil
	}
	if arguments := get[[]*typeInfo](w, "getTypeArguments", params{Type: t.ID}); len(arguments) == 1 {
		return arguments
	}
	return nil
}
