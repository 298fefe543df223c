package syntax

import (
	"cmp"

	"ripple/engine/internal/lang/tree"
)

// This file finds the calls and the members. A language's query describes each in one pattern,
// which serves its mentions, its sketch and its program alike:
//
//	@select   the @member of @of
//	@invoke   a call of @call, or of the @member of @of, with the children of @args
//	@new      the same, where it makes a value of the type that is called
//
// A @name takes the place of @member, and @of that of @call, where the mention is to be
// neither. The first pattern that fits a node counts.

// An access is a call or a member, by its parts.
type access struct {
	kind     accessKind
	of, name tree.Node // a call that has no name is of the first alone
	args     tree.Node
}

type accessKind uint8

const (
	selects accessKind = iota + 1
	invokes
	constructs
)

var accessKinds = map[string]accessKind{"select": selects, "invoke": invokes, "new": constructs}

// callee returns the node that stands for what a call runs.
func (a access) callee() tree.Node { return cmp.Or(a.name, a.of) }

// noteAccess keeps the call or the member that a match has found, if it is one.
func (r *Reader) noteAccess(m tree.Match) {
	for _, capture := range m {
		kind := accessKinds[capture.Name]
		if kind == 0 || r.accesses[capture.Node].kind != 0 {
			continue
		}
		a := access{kind: kind, of: m.Node("of"), name: cmp.Or(m.Node("member"), m.Node("name")), args: m.Node("args")}
		if !a.name.Exists() {
			a.of = cmp.Or(a.of, m.Node("call"))
		}
		r.accesses[capture.Node] = a
	}
}

// Access returns the expression of a call or a member, or nil if a node is neither.
func (r *Reader) Access(n tree.Node) *Expr {
	a, ok := r.accesses[n]
	switch {
	case !ok:
		return nil
	case a.kind == selects:
		return r.selection(a, n.Span())
	}
	call := &Expr{Form: Call, Span: n.Span()}
	if a.name.Exists() {
		call.Of = r.selection(a, Span{Start: n.Start(), End: a.name.End()})
	} else {
		call.Of = r.Expr(a.of)
	}
	call.Args = r.Exprs(a.args)
	return call
}

func (r *Reader) selection(a access, span Span) *Expr {
	return &Expr{Form: Select, Span: span, Of: r.Expr(a.of), Text: a.name.Text(), At: a.name.Start()}
}
