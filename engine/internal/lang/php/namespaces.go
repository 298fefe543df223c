package php

// This file spells names out in full, which in PHP takes nothing but their own file.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

// A namespace is the part of a file from one "namespace" to the next. Its names have dots for backslashes.
type namespace struct {
	start   int
	name    string
	imports map[string]string // full names, by their short ones
}

func dotted(name string) string { return strings.ReplaceAll(strings.Trim(name, `\`), `\`, ".") }

func (r *reader) readNamespaces() {
	r.spaces = []*namespace{{imports: map[string]string{}}}
	for n := range r.Tree.Captured("space") {
		r.spaces = append(r.spaces, &namespace{n.Start(), dotted(n.Field("name").Text()), map[string]string{}})
		r.Expose(0, n.Field("name").Span())
	}
	for statement := range r.Tree.Captured("import") {
		for clause := range cmp.Or(statement.Field("body"), statement).Children() {
			if clause.Is("namespace_use_clause") {
				full := importedBy(clause)
				original := syntax.Head(clause.Child(0))
				short := cmp.Or(clause.Field("alias"), original).Text()
				r.spaceAt(clause.Start()).imports[short] = full
				r.Import(short, original.Text(), full)
			}
		}
	}
}

// importedBy returns the full name that a clause of a "use" imports.
func importedBy(clause tree.Node) string {
	prefix := ""
	if group := clause.Parent(); group.Is("namespace_use_group") {
		prefix = dotted(group.Parent().Part("namespace_name").Text())
	}
	return syntax.Join(prefix, dotted(clause.Child(0).Text()))
}

func (r *reader) spaceAt(offset int) *namespace {
	for _, space := range slices.Backward(r.spaces[1:]) {
		if space.start <= offset {
			return space
		}
	}
	return r.spaces[0]
}

// fullName returns what a name that is written at an offset stands for, and whether that
// rests on nothing but its namespace.
func (r *reader) fullName(written string, offset int) (full string, isDefault bool) {
	space := r.spaceAt(offset)
	name := dotted(written)
	first, rest, isQualified := strings.Cut(name, ".")
	switch imported, isImported := space.imports[first]; {
	case strings.HasPrefix(written, `\`):
		return name, false
	case first == "namespace":
		return syntax.Join(space.name, rest), false
	case isImported:
		return imported + name[len(first):], false
	}
	return syntax.Join(space.name, name), !isQualified
}
