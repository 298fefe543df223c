package infer

// This file finds what is called by the text that a macro stands for.

import (
	"ripple/engine/internal/lang/sketch"
	"ripple/index"
)

// An Expansion is what a use of a macro comes to.
type Expansion struct {
	Calls  []index.Ref // the functions that it calls
	Macros []index.Ref // those whose text it holds
	Words  []string    // that were looked up
}

// Expand follows a symbol that a file uses, and perhaps calls. It finds nothing unless that is a macro.
func (r *Reasoner) Expand(file string, symbol index.Ref, isCalled bool) Expansion {
	x := expander{Reasoner: r, user: r.files[file], seen: map[step]bool{}}
	if e := (entity{r.files[symbol.Path], symbol.Name}); e.sketch().Macro != nil {
		x.visit(step{e, isCalled})
	}
	return x.Expansion
}

type expander struct {
	*Reasoner
	Expansion
	user *File
	seen map[step]bool
}

// A step is a symbol that is named on the way.
type step struct {
	entity
	isCalled bool
}

func (x *expander) visit(s step) {
	if x.seen[s] {
		return
	}
	x.seen[s] = true
	macro := s.sketch().Macro
	if macro == nil {
		if s.isCalled && s.kind().Callable() {
			x.Calls = append(x.Calls, s.ref())
		}
		return
	}
	x.Macros = append(x.Macros, s.ref())
	for _, name := range macro.Called {
		x.follow(name, true)
	}
	for _, name := range macro.Named {
		x.follow(name, s.isCalled && name == macro.Alias)
	}
}

func (x *expander) follow(name string, isCalled bool) {
	x.Words = append(x.Words, name)
	if v := x.lookUp(x.user, &sketch.Term{Name: name, Scope: x.user.Sketch().Top}); v.kind == named && v.name != "" {
		x.visit(step{v.entity, isCalled})
	}
}
