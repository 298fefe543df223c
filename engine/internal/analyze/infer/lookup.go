package infer

// This file looks bare names up in scopes, and in the modules and namespaces that those import.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// lookUp returns what a bare name means.
func (r *Reasoner) lookUp(f *File, t *sketch.Term) value {
	if v := r.inTypesAround(f, t); v.kind != unknown {
		return v
	}
	q := question{scope: t.Scope, name: t.Name, arguments: t.Arguments, isType: t.IsType}
	v, known := r.meanings[q]
	if !known {
		v = r.inScopes(f, t)
		if r.depth == 1 { // or else it may have met a circle
			r.meanings[q] = v
		}
	}
	if t.Of != nil && v.kind == named && v.is(syntax.Attached) {
		// It extends another type, and the receiver may have such a member.
		return value{}
	}
	mayBeOutside := t.IsType || syntax.IsCapitalized(t.Name) || r.types.ModulesAreValues
	if v.kind != unknown || r.mayName(t.Name) || t.Of != nil || !mayBeOutside {
		return v
	}
	return value{kind: space, entity: entity{name: t.Name}}
}

// A question is all that the meaning of a bare name depends on, outside types.
type question struct {
	scope     *sketch.Scope
	name      string
	arguments sketch.Count
	isType    bool
}

func (r *Reasoner) inScopes(f *File, t *sketch.Term) value {
	for scope := t.Scope; scope != nil; scope = scope.Outer {
		if v := r.inScope(f, scope, t, map[*sketch.Scope]bool{}); v.kind != unknown {
			return v
		}
	}
	if v := r.inPrelude(f, t); v.kind != unknown {
		return v
	}
	if r.rules.NamesModules {
		if v := r.module(f, &sketch.Term{Op: sketch.Module, Name: t.Name}); v.kind == named {
			return v
		}
	}
	return value{}
}

// inTypesAround looks a bare name up among the members of the types that it stands in.
func (r *Reasoner) inTypesAround(f *File, t *sketch.Term) value {
	if t.Of != nil {
		if v := r.memberOf(f, r.read(f, t.Of), t); v.kind == named || v.kind == unsure {
			return v
		}
	}
	for name := t.In; name != ""; name, _ = syntax.Split(name) {
		class := r.typeCalled(f, name, t.Scope)
		if class.kind != named || !class.entity.kind().IsType() {
			continue
		}
		v := r.declaredIn(f, class.entity, t)
		if v.kind == unknown && !t.IsBase {
			v = r.inherited(f, value{kind: super, entity: class.entity}, t)
		}
		if v.kind == named && t.IsApart && !v.entity.kind().IsType() {
			return value{kind: unsure}
		} else if v.kind != unknown {
			return v
		}
	}
	return value{}
}

// inScope returns what a scope declares or imports under a name.
func (r *Reasoner) inScope(f *File, scope *sketch.Scope, t *sketch.Term, seen map[*sketch.Scope]bool) value {
	if seen[scope] {
		return value{}
	}
	seen[scope] = true
	imported, isImported := scope.Imports[t.Name]
	isImported = isImported && r.values[imported].kind != open // or else it is imported from its namesake
	own, ok := entity{f, scope.Prefix}.member(t.Name)
	if ok && !scope.IsBlock && own.sketch().Scope.Space == scope.Space && r.suits(own, t) {
		if isImported { // which of the two counts differs between languages
			return value{kind: unsure}
		}
		return value{kind: named, entity: own}
	}
	if inner := syntax.Join(scope.Prefix, t.Name); f.Sketch().Inner[inner] != nil && !scope.IsBlock {
		return value{kind: named, entity: entity{f, inner}}
	}
	if isImported {
		if v := r.evaluate(f, imported); v.kind != named || v.entity.kind() == index.KindFile || r.suits(v.entity, t) {
			return certain(v)
		}
	}
	if scope.IsShared {
		if v := r.inSpace(f, scope.Space, t); v.kind != unknown {
			return v
		}
	}
	return r.inStars(f, scope.Stars, t, seen)
}

// definition returns the one symbol that defines what another declares, or else that one.
func (r *Reasoner) definition(e entity) entity {
	_, word := syntax.Split(e.name)
	found := slices.DeleteFunc(slices.Clone(r.byWord[word]), func(other entity) bool {
		return other.name != e.name || other.kind() != e.kind() || other.sketch().Linkage != index.Provide
	})
	if len(found) != 1 {
		return e
	}
	return found[0]
}

// certain keeps a lookup from going on past a name that is bound to something unknown.
func certain(v value) value {
	if v.kind == unknown {
		v.kind = unsure
	}
	return v
}

// inStars returns what the modules, namespaces and types that are imported whole have under a name.
func (r *Reasoner) inStars(f *File, stars []*sketch.Term, t *sketch.Term, seen map[*sketch.Scope]bool) (found value) {
	for _, star := range stars {
		var v value
		switch from := r.read(f, star); {
		case from.kind == space:
			v = r.inSpace(f, from.name, t)
		case from.kind == named && from.entity.kind() == index.KindFile:
			v = r.exported(from.entity, t, seen)
		case from.kind == named:
			v = r.inherited(f, from, t)
		}
		switch {
		case v.kind == unknown || v.equals(found):
		case found.kind == unknown:
			found = v
		case v.kind != named || found.kind != named || v.name != found.name,
			v.sketch().Linkage == 0 || found.sketch().Linkage == 0:
			return value{kind: unsure}
		}
	}
	return found
}

// inPrelude looks a name up in what is imported on a file's behalf.
func (r *Reasoner) inPrelude(f *File, t *sketch.Term) value {
	for _, prelude := range r.preludes {
		if r.rules.Shares != nil && r.rules.Shares(f.Path, prelude.Path) {
			scope := &prelude.Sketch().Everywhere
			if imported, ok := scope.Imports[t.Name]; ok {
				return r.evaluate(prelude, imported)
			}
			if v := r.inStars(prelude, scope.Stars, t, map[*sketch.Scope]bool{}); v.kind != unknown {
				return v
			}
		}
	}
	if r.rules.Prelude != nil {
		for _, name := range r.rules.Prelude(f.Path) {
			if v := r.inSpace(f, name, t); v.kind != unknown {
				return v
			}
		}
	}
	return value{}
}

// inSpace returns the symbol of a namespace that has a name.
func (r *Reasoner) inSpace(f *File, name string, t *sketch.Term) value {
	return r.choose(f, r.qualified(f, syntax.Join(name, t.Name)), t)
}

// choose returns the one of some symbols with the same full name that a term means.
func (r *Reasoner) choose(f *File, found []entity, t *sketch.Term) value {
	found = slices.DeleteFunc(found, func(e entity) bool { return !r.suits(e, t) })
	switch {
	case len(found) == 0:
		return value{}
	case len(found) == 1 || found[0].is(syntax.Partial):
		return value{kind: named, entity: found[0]}
	}
	if e, ok := nearest(f, found); ok && e.kind().IsType() {
		return value{kind: named, entity: e}
	}
	return value{kind: unsure}
}

// suits reports whether a symbol of the right name can be what a term means.
func (r *Reasoner) suits(e entity, t *sketch.Term) bool {
	kind := e.kind()
	if kind == index.KindConstructor && r.types.NamesConstructors {
		return false
	}
	return (!t.IsType || kind.IsType() || r.types.ModulesAreValues) && e.takes(t)
}

// exported returns what other files get from a module under a name.
func (r *Reasoner) exported(module entity, t *sketch.Term, seen map[*sketch.Scope]bool) value {
	f := module.file
	s := f.Sketch()
	scope := s.Top
	if module.name != "" {
		scope = s.Inner[module.name]
	} else if exported, ok := s.Exports.Imports[t.Name]; ok {
		return certain(r.evaluate(f, exported))
	}
	if v := r.inScope(f, scope, t, seen); v.kind != unknown || module.name != "" {
		return v
	}
	if !seen[&s.Exports] && t.Name != sketch.Default {
		seen[&s.Exports] = true
		if v := r.inStars(f, s.Exports.Stars, t, seen); v.kind != unknown {
			return v
		}
	}
	if r.rules.Inside != nil {
		return r.moduleAt(r.rules.Inside(f.Path, t.Name))
	}
	return value{}
}

// inOutside returns a member of a namespace, or of something that is not in the project.
func (r *Reasoner) inOutside(f *File, outer value, t *sketch.Term) value {
	if v := r.inSpace(f, outer.name, t); v.kind != unknown {
		return v
	}
	if t.Scope != nil && !strings.HasPrefix(outer.name, "/") { // the name may go on from a namespace around it
		for scope := t.Scope; scope != nil; scope = scope.Outer {
			if v := r.inSpace(f, syntax.Join(scope.Space, outer.name), t); scope.IsShared && v.kind != unknown {
				return v
			}
		}
	}
	_, holder := syntax.Split(outer.name)
	for _, e := range r.byWord[t.Name] {
		switch {
		case e.name == t.Name && holder != "" && e.file.Sketch().Holder == holder:
			return value{kind: named, entity: e}
		case e.sketch().Scope.IsShared && e.fullName() == syntax.Join(outer.name, t.Name):
			return value{} // it is in the project, though it seems to be out of reach
		}
	}
	isDeep := strings.Contains(outer.name, ".") || !strings.HasPrefix(outer.name, "/")
	mayBeInModule := r.types.ModulesAreValues && isDeep && len(r.byWord[t.Name]) > 0 && r.types.Plain[t.Name] == ""
	if mayBeInModule || len(r.attached()[t.Name]) > 0 {
		return value{} // it may be a value, of any type
	}
	return value{kind: space, entity: entity{name: syntax.Join(outer.name, t.Name)}}
}
