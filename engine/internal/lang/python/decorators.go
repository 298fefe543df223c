package python

// This file tells the decorators that only wrap a function from those that may hand it to a framework.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/tree"
)

// wrappers are the decorators of the standard library and of Django that only say how a function is called.
var wrappers = strings.Fields(`
	abstractmethod asynccontextmanager cache cached_property classmethod contextmanager deleter deprecated final
	lru_cache no_type_check overload override property setter staticmethod wraps

	atomic cache_control cache_page csrf_exempt csrf_protect ensure_csrf_cookie gzip_page login_not_required
	login_required never_cache non_atomic_requests permission_required require_GET require_POST require_http_methods
	require_safe sensitive_post_parameters sensitive_variables staff_member_required user_passes_test vary_on_cookie
	vary_on_headers xframe_options_deny xframe_options_exempt xframe_options_sameorigin`)

// inspectors are the functions that look at a function or return it, and do not keep it.
var inspectors = strings.Fields("callable cast getattr hasattr iscoroutinefunction signature update_wrapper")

// decorators returns the expression of each of a definition's decorators.
func decorators(definition tree.Node) (found []tree.Node) {
	if !definition.Parent().Is("decorated_definition") {
		return nil
	}
	for part := range definition.Parent().Children() {
		if part.Is("decorator") {
			found = append(found, part.Child(0))
		}
	}
	return found
}

// calls reports whether some code calls a name.
func calls(code tree.Node, name string) bool {
	for n := range code.All() {
		if n.Is("identifier") && n.Has("call") && n.Says(name) {
			return true
		}
	}
	return false
}

// onlyWraps reports whether a function is a decorator, or makes one, that only returns a wrapper of what it is given.
func onlyWraps(function tree.Node) bool {
	body := function.Field("body")
	var inner []tree.Node
	for statement := range body.Children() {
		if statement.Is("function_definition", "decorated_definition") {
			inner = slices.DeleteFunc(slices.Collect(body.All()), func(n tree.Node) bool {
				return !n.Is("function_definition")
			})
			break
		}
	}
	if len(inner) == 0 {
		return false
	}

	var names []string // of the function that is given, and of those around it
	for _, taker := range append(inner, function) {
		if given := firstParameter(taker).Text(); calls(taker.Field("body"), given) {
			names = append(names, given)
		}
	}
	if len(names) == 0 {
		return false
	}
	for _, definition := range inner {
		if slices.ContainsFunc(decorators(definition), func(n tree.Node) bool {
			return !calleeOf(n).Says(wrappers...)
		}) {
			return false
		}
		names = append(names, definition.Field("name").Text())
	}
	for n := range body.All() {
		if n.Is("identifier") && n.Says(names...) && mayKeep(n) {
			return false
		}
		// A lambda or a class that calls one may be kept in its place.
		isCalled := func(name string) bool { return calls(n, name) }
		if n.Is("lambda", "class_definition") && slices.ContainsFunc(names, isCalled) {
			return false
		}
	}
	return true
}

// mayKeep reports whether the code around the name of a function may store that, or give it away.
func mayKeep(name tree.Node) bool {
	outer := name.Parent()
	switch {
	case outer.Is("argument_list"):
		callee := calleeOf(outer.Parent().Field("function"))
		return !callee.Says(wrappers...) && !callee.Says(inspectors...) || mayKeep(outer.Parent())
	case outer.Is("attribute"):
		return outer.Field("attribute").Says("__call__", "__func__", "__get__", "__wrapped__")
	case outer.Is("conditional_expression"):
		return mayKeep(outer)
	case outer.Is("default_parameter", "typed_default_parameter"):
		return name.Role() != "name"
	}
	return !outer.Is("function_definition", "parameters", "typed_parameter", "call", "return_statement",
		"comparison_operator", "not_operator", "if_statement", "expression_statement", "decorator")
}
