package syntax

// This file yields the declarations that a query has found.

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/tree"
)

// A Found is a declaration that the query found.
type Found struct {
	Declaration
	Node, NameNode, Body tree.Node
	Outer                *Found // the one around it; a blank one at the top

	// Scope is the qualifier of the declarations inside it. If left empty, it is its full name.
	Scope string
}

// Declarations yields the declarations outside functions, in source order. Each is named
// and made a member after the one around it, as the caller has left that.
func (r *Reader) Declarations() iter.Seq[*Found] {
	return func(yield func(*Found) bool) {
		outer := &Found{Node: r.Tree.Root()}
		more := true
		r.Tree.Root().Walk(func(n tree.Node) bool {
			if match := r.matches[n]; match != nil && more {
				for !outer.Node.Holds(n) {
					outer = outer.Outer
				}
				outer = r.newFound(n, match, outer)
				more = yield(outer)
			}
			return more && !n.IsLeaf() && !n.Has("scope.function")
		})
	}
}

func (r *Reader) newFound(n tree.Node, match tree.Match, outer *Found) *Found {
	f := &Found{Node: n, Outer: outer}
	f.Span = r.SpanOf(n)
	f.Qualifier = cmp.Or(outer.Scope, outer.FullName())
	f.Qualifier = strings.TrimSuffix(f.Qualifier, ".") // the one around it has no name
	for _, capture := range match {
		if capture.Node == n {
			f.Kind = cmp.Or(f.Kind, declarationKinds[capture.Name])
		}
	}
	if outer.Kind.IsType() {
		f.MakeMember()
	}
	if n.Has("counted") {
		f.Count = r.count(n)
	}
	f.SetName(match.Node("name"))
	r.SetBody(f, match.Node("body"))
	return f
}

// count returns a hash of the last value that is written out before a member, and of how far back that is.
func (r *Reader) count(member tree.Node) uint64 {
	before := member.Previous()
	for before.Exists() && r.matches[before] == nil {
		before = before.Previous()
	}
	last, isCounted := r.counts[before]
	if !isCounted {
		last = r.Hash(0, before.Span())
	}
	r.counts[member] = last + 1
	return last + 1
}

// SetName names a declaration after a node.
func (f *Found) SetName(n tree.Node) {
	f.Name = n.Text()
	f.NameAt = n.Start()
	f.NameNode = n
}

// SetBody ends a declaration's heading with the brace that opens its body, or else with the
// token before that. Without a body, it is all heading.
func (r *Reader) SetBody(f *Found, body tree.Node) {
	f.Body = body
	switch {
	case !body.Exists():
		f.BodyAt = f.End
	case strings.HasPrefix(body.Text(), "{"):
		f.BodyAt = body.Start() + 1
	default:
		f.BodyAt = r.trimmed(Span{Start: f.Start, End: body.Start()}, false).End
	}
}

// SpanOf returns a node's span, less the comments that end it. A docstring stays.
func (r *Reader) SpanOf(n tree.Node) Span { return r.trimmed(n.Span(), true) }

func (r *Reader) trimmed(span Span, docstrings bool) Span {
	for _, t := range slices.Backward(r.TokensIn(span)) {
		if t.Kind != lexer.Comment || docstrings && r.Tree.At(t.Start).Within("string").Exists() {
			return Span{Start: span.Start, End: min(t.End, span.End)}
		}
	}
	return span
}
