package wiring

// This file records clients, and the requests that they send.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/syntax"
)

func (a action) newClient() []Node {
	client := Client{a.newNode(), a.call.nodes(a.rule.App), a.textOf(a.arg(a.rule.Path))}
	if a.call.target.isClass() { // its methods declare requests, as a controller's declare routes
		client.Node = a.call.target.node
	}
	a.Clients = append(a.Clients, client)
	a.built[client.Node] = true
	return []Node{client.Node}
}

var clientName = lazy.Regexp(`(?i)client|api|http|request|agent|session|axios|reqwest|rest|template|mock|server|instance|^(ky|got|c|ac|\$|this|self)$`)

func (a action) send() {
	address := a.arg(a.rule.Path)
	mayBeInTable := len(a.urls) > 0 && address.Is(syntax.Name, syntax.Select, syntax.Index)
	isSure := a.rule.Sure || a.call.Of.Is(syntax.Select) && a.isClient(a.call.Of.Of)
	if address == nil || !a.isString(address) && !mayBeInTable && !a.mayBeURL(address) &&
		(!isSure || address.Is(syntax.Function)) {
		return
	}
	r := Request{
		Site:    a.siteOfCall(a.call.Expr),
		Client:  a.call.receiver,
		App:     a.call.nodes(a.rule.App),
		URL:     a.textOf(address).bounded(),
		Usual:   a.rule.Method,
		Follows: a.arg(a.rule.Follows) != nil && !IsFalse(a.arg(a.rule.Follows)),
	}
	r.Sure = isSure || !a.call.Of.Is(syntax.Select)
	if a.rule.IsClient {
		if a.namesCode(a.call.Of) {
			return
		}
		r.Client, r.Sure = a.read(a.call.Of, nil), false
	}
	if !r.URL.isURL() && !r.Sure && !r.URL.hasNode() {
		return
	}
	if r.Sure && !r.URL.hasLiteral() && !address.Is(syntax.Call) {
		r.Table = a.urls
	}
	if methods := a.methods(); len(methods) > 0 {
		r.Method = methods[0]
	}
	options := a.call.Args[len(a.call.Args)-1]
	lacksMethod := a.arg(a.rule.Methods) == nil && verbIn(a.call.Callee()) == ""
	isOpen := options != address && lacksMethod && strings.Contains(a.rule.Methods, "method")
	isUnknown := func(e *syntax.Expr) bool { return e.Is(syntax.Other) }
	if isOpen && (!options.Is(syntax.List, syntax.Pair) || slices.ContainsFunc(options.Args, isUnknown)) {
		r.Method = nil // its options are made elsewhere
	}
	if a.rule.Methods == "chain" {
		r.Method = a.methodInChain(r.Method)
	}
	if address.Is(syntax.Call) && a.rule.Methods != "" && argument(address, "method") != nil {
		r.Method = a.verbOf(argument(address, "method"))
	}
	// What was recorded for the URL alone now has a method.
	a.Requests = slices.DeleteFunc(a.Requests, func(old Request) bool {
		isSame := func(p Part) bool { return p.Form == RouteName && p.Literal == old.URL[0].Literal }
		return old.From == r.From && old.Method == nil && len(old.URL) == 1 && old.URL[0].Form == RouteName &&
			r.URL.mayHave(isSame)
	})
	a.Requests = append(a.Requests, r)
}

// isClient reports whether an expression is named as clients are.
func (x *extractor) isClient(e *syntax.Expr) bool {
	if e.Is(syntax.List) {
		return slices.ContainsFunc(e.Args, x.isClient)
	}
	return clientName().MatchString(e.Callee())
}

// methodInChain returns the method that any call of a builder's chain names.
func (x *extractor) methodInChain(method Text) Text {
	for call := x.chain; call.Is(syntax.Call); call = call.Of.Of {
		if name := call.Callee(); strings.EqualFold(name, "method") {
			return x.verbOf(call.Arg(0))
		} else if slices.Contains(Verbs, strings.ToUpper(name)) {
			return literal(strings.ToUpper(name))
		}
	}
	return method
}
