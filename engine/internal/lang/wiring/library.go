package wiring

// This file records what a file gives to libraries: its classes, as heirs of theirs, and values that they may call.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// extend records a class as the heir of a library's class, or as decorated by a library.
func (x *extractor) extend(class int, base string) {
	heir := Heir{class, base, x.Views[base]}
	isClass := x.File.Symbols[class].Kind.IsType()
	if isClass && base != "" && !slices.Contains(x.PlainBases, base) && !slices.Contains(x.Heirs, heir) {
		x.Heirs = append(x.Heirs, heir)
	}
}

// noteBases records those of a class's bases and decorators that are a library's.
func (x *extractor) noteBases(class *syntax.Expr) {
	for _, base := range slices.Concat(class.Params, class.Decorators) {
		for base.Is(syntax.Index, syntax.Call) {
			base = base.Of
		}
		if base.Is(syntax.Name, syntax.Select) && len(x.meanings(base)) == 0 {
			x.extend(x.OwnerAt(class.At), base.Text)
		}
	}
}

// noteOverride records a method that is marked as an override, or calls its namesake in a base.
func (x *extractor) noteOverride(method *syntax.Expr) {
	if x.class == 0 || method.Text == "" || x.declaredBy(method) == 0 {
		return
	}
	isMarked := slices.ContainsFunc(method.Decorators, func(e *syntax.Expr) bool {
		return strings.EqualFold(e.Callee(), "override")
	}) || slices.Contains(strings.Fields(x.Text.Content[method.Start:max(method.At, method.Start)]), "override")
	body := x.Text.Content[method.Start:method.End]
	callsBase := slices.ContainsFunc([]string{"super().", "super.", "parent::", "base."}, func(base string) bool {
		return strings.Contains(body, base+method.Text+"(")
	})
	if isMarked || callsBase {
		x.Overrides = append(x.Overrides, x.OwnerAt(method.At))
	}
}

// handOver records what a call gives to a function that the project does not declare.
func (x *extractor) handOver(c *callSite, given []Node) {
	name := c.Callee()
	if name == "" || x.File.Symbols[x.OwnerAt(c.Start)].Flags&index.TestCode != 0 {
		return
	}
	if c.target != nil && x.File.Symbols[x.OwnerAt(c.target.At)].Flags&index.Registered != 0 {
		given = append(given, c.target.node)
	}
	if slices.Contains(visiting, name) || slices.Contains(x.PlainCalls, name) {
		return
	}
	root := c.Of
	for root.Is(syntax.Select, syntax.Call) && root.Of != nil {
		root = root.Of
	}
	isItself := func(arg *syntax.Expr) bool { return arg.Is(syntax.Name) && x.isReceiver(arg.Text) }
	if x.class != 0 && slices.ContainsFunc(c.Args, isItself) {
		given = append(given, x.derived(x.class, x.class.Result()))
	}
	isBuiltInClass := root == c.Of && syntax.IsCapitalized(name) && !strings.HasSuffix(name, "Error")
	isLibrary := root.Is(syntax.Name) && (x.Libraries[root.Text] != "" || isBuiltInClass)
	for _, node := range given {
		x.Handovers = append(x.Handovers, Handover{node, name, isLibrary})
	}
}
