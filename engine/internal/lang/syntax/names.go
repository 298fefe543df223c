package syntax

// This file yields the names of a tree, and makes mentions of them as the captures describe.

import (
	"iter"
	"strings"

	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// Names ends the outline, and yields the identifiers, the strings and whatever is captured
// as @mention, in source order. It mentions by itself the names that the grammar did not see.
func (r *Reader) Names() iter.Seq[tree.Node] {
	r.EndOutline()
	r.declared = r.DeclaredNames()
	r.visible = map[string]bool{}
	for name := range r.symbols {
		r.visible[name] = true
	}
	for _, binding := range r.Bindings {
		r.visible[binding.Name] = true
	}
	r.names = r.findNames()
	return func(yield func(tree.Node) bool) {
		for _, n := range r.names {
			r.mentionUnread(n.Start())
			if !yield(n) {
				return
			}
		}
		r.mentionUnread(len(r.shown))
	}
}

func (r *Reader) mentionUnread(before int) {
	for ; len(r.unread) > 0 && r.unread[0].Start < before; r.unread = r.unread[1:] {
		r.AddLexed(r.unread[0])
	}
}

// Declares reports whether a node is the name in a symbol's declaration.
func (r *Reader) Declares(n tree.Node) bool { return r.DeclaresAt(n.Start()) }

// DeclaresAt is like [Reader.Declares], for an offset.
func (r *Reader) DeclaresAt(offset int) bool { return r.declared[offset] }

// Sees reports whether the file declares or imports a name.
func (r *Reader) Sees(name string) bool { return r.visible[name] }

// IsLocal reports whether an identifier means a local.
func (r *Reader) IsLocal(n tree.Node) bool { return r.locals[n] != nil }

// Local returns the name that declares the local which an identifier means, if it means one.
func (r *Reader) Local(n tree.Node) tree.Node {
	if v := r.locals[n]; v != nil {
		return v.name
	}
	return tree.Node{}
}

// Mention adds the mention that an identifier makes, as the captures describe it.
func (r *Reader) Mention(n tree.Node) *Mention {
	place := Bare
	if before := n.Previous(); n.Has("member") || n.Parent().Is(tree.Error) && before.Says(".", "?.", "->") {
		place = Member
	} else if n.Has("key") {
		place = Key
	}
	m := r.Add(n.Text(), n.Start(), place, UseOf(n))
	m.Passive = Whole(n).Has("passive")
	switch place {
	case Bare:
		m.Scope.Local = r.IsLocal(n)
		m.Scope.Declares = Whole(n).Has("local") || Whole(n).Has("local.function")
		m.Scope.InFile = !m.Scope.Local && r.Sees(m.Name)
		m.Scope.TopLevel = !m.Scope.Local && !n.Parent().Is(tree.Error)
	case Member:
		receiver := n.Parent().Child(0)
		m.Receiver.IsName = r.Last() > 0 && receiver.IsLeaf() && r.Mentions[r.Last()-1].Offset == receiver.Start()
	}
	return m
}

// AddOverride mentions what a declared name overrides. If that is not in the project, it goes by the other name.
func (r *Reader) AddOverride(name tree.Node, outside string) {
	r.Add(name.Text(), name.Start(), Inherited, index.Override|index.Unwritten).Fallback.Outside = outside
}

var uses = []struct {
	capture string
	kind    index.UseKind
}{
	{"call.exact", index.ExactCall}, {"call", index.Call}, {"decorate", index.Call | index.Decorate},
	{"construct", index.Construct}, {"extends", index.Extend}, {"write", index.Write},
}

// UseOf returns how an expression is used.
func UseOf(n tree.Node) index.UseKind {
	if n.Parent().Is(tree.Error) && strings.HasPrefix(n.Next().Text(), "(") {
		return index.Call
	}
	for ; ; n = n.Parent() {
		for _, use := range uses {
			if n.Has(use.capture) {
				return use.kind
			}
		}
		if !n.Has("head") {
			return index.Read
		}
	}
}

// Whole returns the largest expression that a node is the head of, which may be itself.
func Whole(n tree.Node) tree.Node {
	for n.Has("head") {
		n = n.Parent()
	}
	return n
}

// Heads returns the identifiers that an expression or a pattern has as its heads.
func Heads(whole tree.Node) (names []tree.Node) {
	whole.Walk(func(n tree.Node) bool {
		isHead := n == whole || n.Has("head")
		if isHead && n.Has("identifier") {
			names = append(names, n)
		}
		return isHead
	})
	return names
}

// Head returns the first of [Heads]: the c of a.b.c.
func Head(whole tree.Node) tree.Node {
	if names := Heads(whole); len(names) > 0 {
		return names[0]
	}
	return tree.Node{}
}
