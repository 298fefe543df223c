package join

// This file reads a function that registers the route which it is given, once for each of its calls.

import (
	"slices"

	"ripple/engine/internal/lang/wiring"
)

// byCall returns a route as each call of a helper makes it, if the helper is given both its path and its handler.
// Any other stays as it is.
func (r *registry) byCall(route wiring.Route) (routes []wiring.Route) {
	var helper wiring.Node
	route.Path.Any(func(p wiring.Part) bool {
		if p.Form == wiring.Parameter {
			helper = p.Node
		}
		return helper != 0
	})
	calls := r.supplies[helper]
	if helper == 0 || !slices.ContainsFunc(calls, func(call supply) bool { return len(call.handlers) > 0 }) {
		return []wiring.Route{route}
	}
	given := map[wiring.Node]bool{}
	for _, call := range calls {
		for _, handler := range call.handlers {
			given[handler] = true
		}
	}
	wrappers := slices.DeleteFunc(slices.Clone(route.Handlers), func(node wiring.Node) bool {
		return slices.ContainsFunc(r.trace(node)[1:], func(s step) bool { return given[s.node] })
	})
	for _, call := range calls {
		own, in := route, &frame{function: helper, args: call.args, caller: anyCall}
		own.Path, own.Methods = r.within(route.Path, in), nil
		for _, method := range route.Methods {
			own.Methods = append(own.Methods, r.within(method, in))
		}
		if len(call.handlers) > 0 {
			own.Handlers = slices.Concat(wrappers, call.handlers)
		}
		routes = append(routes, own)
	}
	return routes
}
