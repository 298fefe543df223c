package infer

// This file finds the members of values, along the ancestry of their types.

import (
	"path"
	"slices"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// selected returns what a member names. A symbol's own members come before those of its value.
func (r *Reasoner) selected(f *File, t *sketch.Term) value {
	holder := r.evaluate(f, t.Of)
	if holder.kind == named && holder.name != "" && !holder.entity.kind().IsType() {
		if own, ok := holder.member(t.Name); ok {
			return value{kind: named, entity: own}
		}
		if itself := holder.file.Sketch().Exports.Imports[sketch.Itself]; r.evaluate(holder.file, itself) == holder {
			return r.exported(entity{file: holder.file}, t, map[*sketch.Scope]bool{})
		}
	}
	return r.memberOf(f, r.held(holder), t)
}

func (r *Reasoner) memberOf(f *File, holder value, t *sketch.Term) value {
	switch holder.kind {
	case space:
		return r.inOutside(f, holder, t)
	case outside:
		_, typeName := syntax.Split(holder.name)
		if len(r.attached()[t.Name]) > 0 {
			return r.attachedTo(f, holder, t)
		} else if t.IsOpen || slices.Contains(anything, typeName) ||
			r.types.ModulesAreValues && holder.name != "" && r.types.Plain[typeName] == "" {
			return value{} // it may be a protocol, or stand for any type
		}
		return value{kind: typeOf, element: new(value)}
	case named:
		if holder.entity.kind() == index.KindFile {
			return r.exported(holder.entity, t, map[*sketch.Scope]bool{})
		}
		fallthrough
	case instance, super:
		if v := r.inherited(f, holder, t); v.kind != unknown {
			return v
		}
		return r.attachedTo(f, holder, t)
	}
	return value{}
}

// anything holds the names of the types that tell nothing of a value.
var anything = []string{"dynamic", "mixed", "object"}

// inherited returns a member that a type declares or inherits.
func (r *Reasoner) inherited(f *File, holder value, t *sketch.Term) value {
	for i, class := range r.ancestryOf(holder) {
		if i == 0 && holder.kind == super {
			continue
		}
		v := r.declaredIn(f, class, t)
		if v.kind == named {
			side := v.sketch().Side
			if side == sketch.OnType && holder.kind != named || side == sketch.OnValue && holder.kind == named {
				continue
			}
		}
		if v.kind != unknown {
			return v
		}
	}
	return value{}
}

// declaredIn returns a member of a type's own, in whichever of its parts.
func (r *Reasoner) declaredIn(f *File, class entity, t *sketch.Term) value {
	if class.is(syntax.Partial) {
		return r.choose(f, r.qualified(f, syntax.Join(class.fullName(), t.Name)), t)
	}
	if t.Alias != "" && path.Ext(f.Path) != path.Ext(class.file.Path) {
		if member, ok := class.member(t.Alias); ok {
			return value{kind: named, entity: member}
		}
	}
	if t.IsField {
		if field, ok := class.member(syntax.Join(sketch.FieldQualifier, t.Name)); ok {
			return value{kind: named, entity: field}
		}
	}
	if member, ok := class.member(t.Name); ok && r.suits(member, t) {
		return value{kind: named, entity: member}
	}
	return value{}
}

// attachedTo returns a member that is declared apart from a value's type, or from one of its bases.
func (r *Reasoner) attachedTo(f *File, holder value, t *sketch.Term) value {
	var found []entity
	for _, e := range r.attached()[t.Name] {
		if !r.sees(f, e.file) || !r.suits(e, t) {
			continue
		}
		qualifier, _ := syntax.Split(e.name)
		extended := r.read(e.file, e.sketch().Extends)
		if e.sketch().Extends == nil {
			extended = r.typeCalled(e.file, qualifier, e.sketch().Scope)
		}
		isBase := extended.kind == named && slices.ContainsFunc(r.ancestryOf(holder), func(class entity) bool {
			return slices.Contains(r.parts(f, class), extended.entity)
		})
		isSameName := holder.name == extended.name && holder.name != ""
		if isBase || extended.kind == space && holder.kind == outside && isSameName {
			found = append(found, e)
		}
	}
	if len(found) != 1 {
		return value{}
	}
	return value{kind: named, entity: found[0]}
}

// parts returns all the declarations of a type, of which most have one.
func (r *Reasoner) parts(f *File, e entity) []entity {
	if e.is(syntax.Partial) {
		if parts := r.qualified(f, e.fullName()); slices.Contains(parts, e) {
			return parts
		}
	}
	return []entity{e}
}

// ancestryOf returns a value's type and its bases in the project, each before its own bases.
func (r *Reasoner) ancestryOf(v value) []entity {
	if v.kind != named && v.kind != instance && v.kind != super {
		return nil
	}
	if order, known := r.ancestries[v.entity]; known {
		return order
	}
	r.ancestries[v.entity] = []entity{v.entity} // so that a circle ends
	order := index.Ancestry(v.entity, r.basesOf)
	r.ancestries[v.entity] = order
	return order
}

// basesOf returns the project's types that a type extends, in any of its parts.
func (r *Reasoner) basesOf(class entity) (bases []entity) {
	for _, part := range r.parts(class.file, class) {
		for _, term := range part.sketch().Bases {
			if base := r.read(part.file, term); base.kind == named && base.entity.kind().IsType() {
				bases = append(bases, base.entity)
			}
		}
	}
	return bases
}
