package wiring

// This file reads the project's own subclasses of a framework's routers and clients.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
)

// baseRule returns the rule that makes a router or a client of a base which a class's signature names.
// A base of the project's counts if its name ends in the framework's.
func (x *extractor) baseRule(class Meaning) (candidate, bool) {
	_, bases, _ := strings.Cut(class.Signature, " "+class.Ref.Member())
	for base := range strings.FieldsFuncSeq(bases, func(r rune) bool { return !lexer.IsName(string(r)) }) {
		for i := range base {
			for _, c := range x.rulesNamed(base[i:]) {
				makes := c.Does == NewRouter && c.Role != 0 || c.Does == NewClient && i == 0
				if makes && !c.Decorates && syntax.IsCapitalized(base[i:]) && x.fits(c, &syntax.Expr{}) {
					return c, true
				}
			}
		}
	}
	return candidate{}, false
}

// construct returns the router or the client that a call makes, if that is of such a subclass.
// It also records what the subclass's constructor gives its base's.
func (x *extractor) construct(call *callSite) []Node {
	if call.target != nil {
		return nil
	}
	if x.class != 0 &&
		(call.Callee() == "super" && len(call.Args) > 0 || call.Of.Of.Callee() == "super" && call.Callee() == x.scope.name) {
		x.constructBase(call)
		return nil
	}
	meanings := x.meanings(call.Of)
	i := slices.IndexFunc(meanings, func(m Meaning) bool { return m.Kind.IsType() })
	if i < 0 || !call.Of.Is(syntax.Name, syntax.Select) {
		return nil
	}
	rule, ok := x.baseRule(meanings[i])
	if !ok {
		return nil
	}
	before := len(x.Routers)
	nodes := action{x, rule, *call}.do()
	if rule.Does == NewRouter {
		x.Routers[before].Class = SymbolNode(meanings[i].Ref)
		x.Routers[before].Args = x.argumentsOf(call.Expr)
		x.Routers[before].Method = ""
	}
	return nodes
}

func (x *extractor) constructBase(call *callSite) {
	class := x.code[x.class]
	if class == nil || len(x.meanings(class)) == 0 {
		return
	}
	rule, ok := x.baseRule(x.meanings(class)[0])
	if !ok || rule.Does != NewRouter {
		return
	}
	a := action{x, rule, *call}
	a.guard([]Node{x.class}, nil, Site{})
	if prefix := a.path(); prefix != nil {
		x.Constants = append(x.Constants, Constant{x.class.Prefix().Result(), x.scope.node, prefix})
	}
}
