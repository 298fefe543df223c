package infer

// This file tells the answers that no type checker would give otherwise, so that it need not be asked.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// Certain returns the one symbol that a term of a file names, if a checker is certain to agree.
func (r *Reasoner) Certain(file string, t *sketch.Term) (index.Ref, bool) {
	if t == nil || t.Op == sketch.Variable {
		return index.Ref{}, false
	}
	v := r.evaluate(r.files[file], t)
	if v.kind != named {
		return index.Ref{}, false
	}
	if _, isSymbol := v.file.Lookup(v.name); !isSymbol {
		return index.Ref{}, false
	}
	if v.name != "" && (v.sketch().HasRivals || v.is(syntax.Assigned|syntax.Partial)) || r.isRedeclared(v.entity) {
		return index.Ref{}, false
	}
	_, word := syntax.Split(v.name)
	isOnlyOne := len(r.byWord[word]) == 1
	return v.ref(), isOnlyOne || !mayBeNarrowed(t, 0)
}

// isRedeclared reports whether another file declares a symbol again, and a checker may go by that
// one: a file that differs only in its extension, or any that announces what is no function's definition.
func (r *Reasoner) isRedeclared(e entity) bool {
	stem := strings.TrimSuffix(e.file.Path, path.Ext(e.file.Path))
	if e.name == "" {
		return r.stems()[stem] > 1
	}
	_, word := syntax.Split(e.name)
	linkage := e.sketch().Linkage
	return slices.ContainsFunc(r.byWord[word], func(other entity) bool {
		switch {
		case other.name != e.name || other.file == e.file:
			return false
		case linkage == 0 && (e.is(syntax.Linked) || e.sketch().Macro != nil || other.is(syntax.Linked)):
			return true
		case linkage == 0:
			return strings.HasPrefix(other.file.Path, stem+".")
		case other.kind() != e.kind() || other.sketch().Macro != nil: // what looks like a declaration may be a use
			return true
		case linkage == index.Provide:
			return !e.kind().Callable()
		}
		return e.kind().IsType() || other.sketch().Linkage == index.Require
	})
}

// countStems returns how many files have each path, less its extension.
func (p *Project) countStems() map[string]int {
	counts := make(map[string]int, len(p.files))
	for file := range p.files {
		counts[strings.TrimSuffix(file, path.Ext(file))]++
	}
	return counts
}

// mayBeNarrowed reports whether a term rests on a value that may have a narrower type than is written.
func mayBeNarrowed(t *sketch.Term, depth int) bool {
	const maxDepth = 12 // variables may form circles
	switch {
	case t == nil || t.Op == sketch.Instance || t.Op == sketch.Free:
		return false
	case t.IsOpen || depth == maxDepth:
		return true
	}
	isNarrowed := func(part *sketch.Term) bool { return mayBeNarrowed(part, depth+1) }
	return isNarrowed(t.Of) || slices.ContainsFunc(t.Args, isNarrowed)
}

// IsCertainLocal reports whether a term of a file is a local variable, and the file can see no symbol
// of that name. If it can, a macro may have made a use of that look like a declaration.
func (r *Reasoner) IsCertainLocal(file string, t *sketch.Term, name string) bool {
	return t != nil && t.Op == sketch.Variable && !slices.ContainsFunc(r.byWord[name], func(e entity) bool {
		mayBeIncluded := path.Ext(e.file.Path) != path.Ext(file)
		return e.name == name && (e.file.Path == file || mayBeIncluded || e.sketch().Macro != nil)
	})
}
