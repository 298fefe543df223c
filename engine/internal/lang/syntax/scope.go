package syntax

import (
	"math"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/tree"
)

// This file tells the names that mean locals, by these captures:
//
//	@scope            holds locals; a @scope.function is a function, and no scope inside a
//	                  @scope.class sees that one's locals
//	@scope.closed     one of those that sees no locals from further out
//	@outside          a part of a scope that belongs to the one around it, as a default value does
//	@local            a name or a pattern that declares locals in the whole of its scope
//	@local.ordered    the same, from the end of its parent on
//	@local.function   the same, in the whole of its function
//	@local.first      the same, from there on, unless a local of that name is already seen
//	@local.outer      the same, in the whole of the scope around its own
//	@local.type       the same, for the names that are captured as @typename
//	@nonlocal         a name that its scope takes from further out, though it assigns to it
//	@imported         a name that is bound as a local is, but stands for a symbol

type scope struct {
	node   tree.Node
	outer  *scope
	locals map[local]*variable
}

// A variable is one declaration of a local.
type variable struct {
	from  int       // the offset from which it is seen
	name  tree.Node // where it is declared
	hides *variable // an earlier one of its scope
}

type local struct {
	name   string
	isType bool
}

const never = math.MaxInt

// findNames returns what [Reader.Names] yields, and notes which of them mean locals.
func (r *Reader) findNames() (names []tree.Node) {
	type frame struct {
		node  tree.Node
		scope *scope
	}
	var scopes []*scope // of each name
	stack := []frame{{node: r.Tree.Root()}}
	r.Tree.Root().Walk(func(n tree.Node) bool {
		for !stack[len(stack)-1].node.Holds(n) {
			stack = stack[:len(stack)-1]
		}
		in := stack[len(stack)-1].scope
		if in != nil && n.Has("outside") {
			in = in.outer
			stack = append(stack, frame{n, in})
		}
		// It may have been taken for a keyword.
		isLost := n.IsLeaf() && n.Parent().Is(tree.Error) && lexer.IsName(n.Text())
		if n.Start() < n.End() && (n.Has("identifier") || n.Has("string") || n.Has("mention") || isLost) {
			names = append(names, n)
			scopes = append(scopes, in)
			r.declareLocal(n, in)
		}
		if n.Has("scope") || n.Has("scope.function") || n.Has("scope.class") {
			stack = append(stack, frame{n, &scope{n, in, map[local]*variable{}}})
		}
		return !n.Has("comment")
	})
	r.locals = map[tree.Node]*variable{}
	for i, n := range names {
		if v := scopes[i].find(n); v != nil {
			r.locals[n] = v
		}
	}
	return names
}

func (r *Reader) declareLocal(name tree.Node, in *scope) {
	if in == nil || name.Has("member") || name.Has("imported") || r.Declares(name) {
		return
	}
	whole := Whole(name)
	has := func(capture string) bool { return name.Has(capture) || whole.Has(capture) }
	switch {
	case has("nonlocal"):
		in.locals[local{name: name.Text()}] = &variable{from: never}
	case has("local"):
		in.declare(local{name: name.Text()}, name)
	case has("local.outer") && in.outer != nil:
		in.outer.declare(local{name: name.Text()}, name)
	case has("local.first") && in.find(name) == nil:
		in.locals[local{name: name.Text()}] = &variable{from: name.Start(), name: name}
	case has("local.ordered"):
		l := local{name: name.Text()}
		in.locals[l] = &variable{whole.Parent().End(), name, in.locals[l]}
		name.Mark("local")
	case has("local.function"):
		for in.outer != nil && !in.node.Has("scope.function") {
			in = in.outer
		}
		in.declare(local{name: name.Text()}, name)
	}
	if has("local.type") {
		in.declare(local{name.Text(), true}, name)
	}
}

func (s *scope) declare(l local, name tree.Node) {
	if s.locals[l] == nil {
		s.locals[l] = &variable{name: name}
	}
}

// find returns the local that a name means, or nil.
func (s *scope) find(name tree.Node) *variable {
	wanted := local{name.Text(), name.Has("typename")}
	for in := s; in != nil; in = in.outer {
		for v := in.locals[wanted]; v != nil && (in == s || !in.node.Has("scope.class")); v = v.hides {
			if v.from <= name.Start() || v.name == name {
				return v
			}
		}
		if in.node.Has("scope.closed") {
			break
		}
	}
	return nil
}
