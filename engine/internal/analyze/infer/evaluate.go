package infer

import (
	"cmp"
	"slices"

	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A value is what a term stands for. The zero value is unknown.
type value struct {
	kind kind
	entity
	element *value // of a collection, or the type that a typeOf stands for
}

type kind uint8

const (
	unknown  kind = iota
	named         // the entity itself
	instance      // a value of the entity, a type
	super         // the same, less that type's own members
	space         // a dotted name that is no symbol: a namespace, or something outside the project
	outside       // a value whose type is outside the project
	typeOf        // the type of a type
	rows          // some of the entity, a model
	method        // one of an ORM's, which gives the element
	null
	unsure // unknown, and it hides what is further out
	open   // it is being worked out
)

// A Reasoner answers questions about one file's names, one at a time. Its answers may depend
// on their order only where definitions are circular.
type Reasoner struct {
	*Project
	values     map[*sketch.Term]value
	ancestries map[entity][]entity
	meanings   map[question]value
	folders    map[string]*File // the modules that have no file
	depth      int
}

// Reasoner returns a new one.
func (p *Project) Reasoner() *Reasoner {
	return &Reasoner{
		Project: p, values: map[*sketch.Term]value{}, ancestries: map[entity][]entity{},
		meanings: map[question]value{}, folders: map[string]*File{},
	}
}

// A Meaning is what a name is certain to stand for. The zero value says nothing.
type Meaning struct {
	Refs    []index.Ref
	IsOther bool // it is a local, or is not in the project
}

// Meaning returns what one of a file's terms names.
func (r *Reasoner) Meaning(file string, t *sketch.Term) Meaning {
	if t != nil && t.Op == sketch.Variable {
		return Meaning{IsOther: true}
	}
	v := r.evaluate(r.files[file], t)
	if v.kind == super && len(r.ancestryOf(v)) > 1 {
		v = value{kind: named, entity: r.ancestryOf(v)[1]}
	}
	return r.meaningOf(r.files[file], v)
}

// Export returns what other files get from a file under a name.
func (r *Reasoner) Export(file, name string) Meaning {
	f := r.files[file]
	return r.meaningOf(f, r.exported(entity{file: f}, &sketch.Term{Name: name}, map[*sketch.Scope]bool{}))
}

// TypeOf returns the type of a term's value, or what it is if that is a type or a function.
func (r *Reasoner) TypeOf(file string, t *sketch.Term) (m Meaning, isInstance bool) {
	v := r.read(r.files[file], t)
	return r.meaningOf(r.files[file], v), v.kind == instance
}

// maxParts is the number of files that may declare one type, past which it is only a
// namespace, and its mentions are left as possible uses of each.
const maxParts = 16

func (r *Reasoner) meaningOf(from *File, v value) (m Meaning) {
	switch v.kind {
	case named, instance:
		parts := r.parts(from, v.entity)
		if _, isSymbol := v.file.Lookup(v.name); !isSymbol || len(parts) > maxParts {
			return Meaning{IsOther: !isSymbol}
		}
		for _, part := range parts {
			if !part.is(syntax.Wrapping) {
				m.Refs = append(m.Refs, part.ref())
			}
		}
	case space, outside, typeOf:
		m.IsOther = true
	}
	return m
}

// evaluate returns what a term of a file stands for.
func (r *Reasoner) evaluate(f *File, t *sketch.Term) value {
	const maxDepth = 400
	v, known := r.values[t]
	switch {
	case t == nil || v.kind == open || r.depth > maxDepth:
		return value{}
	case known:
		return v
	}
	r.values[t] = value{kind: open}
	r.depth++
	v = r.compute(f, t)
	if v.kind == unsure {
		v = value{}
	}
	r.depth--
	r.values[t] = v
	return v
}

// read is like evaluate, but gives what a variable holds, and what an alias stands for.
func (r *Reasoner) read(f *File, t *sketch.Term) value { return r.held(r.evaluate(f, t)) }

func (r *Reasoner) held(v value) value {
	if v.kind != named || v.entity.kind() == index.KindFile {
		return v
	}
	symbol := v.sketch()
	kind := v.entity.kind()
	switch {
	case v.is(syntax.Accessor):
		return r.read(v.file, cmp.Or(symbol.Result, symbol.Type))
	case kind.IsType() && symbol.Linkage == index.Require:
		v.entity = r.definition(v.entity)
	case symbol.Type != nil:
		if held := r.evaluate(v.file, symbol.Type); held.kind != unknown && held != v {
			return held
		}
	}
	if kind.Callable() || kind.IsType() || r.hasMembers(v.entity) {
		return v
	}
	return value{}
}

// hasMembers reports whether a variable is an object whose members are symbols.
func (r *Reasoner) hasMembers(e entity) bool {
	return r.types.ModulesAreValues && slices.ContainsFunc(e.file.Symbols, func(s index.Symbol) bool {
		parent, _ := syntax.Split(s.Name)
		return parent == e.name
	})
}

func (r *Reasoner) compute(f *File, t *sketch.Term) value {
	switch t.Op {
	case sketch.Free:
		return r.lookUp(f, t)
	case sketch.Member:
		if v := r.selected(f, t); v.kind != unknown {
			return v
		}
		return r.queried(f, t)
	case sketch.Call:
		return r.resultOf(r.evaluate(f, t.Of))
	case sketch.Instance:
		return instanceOf(r.read(f, t.Of))
	case sketch.Element, sketch.Unwrapped:
		return r.inside(f, t)
	case sketch.Array:
		return value{kind: space, element: new(instanceOf(r.read(f, t.Of)))}
	case sketch.Generic:
		return r.generic(f, t)
	case sketch.Either:
		return agreed(f, t.Args, r.read)
	case sketch.Each:
		return agreed(f, t.Args, r.evaluate)
	case sketch.First:
		return r.first(f, t.Args)
	case sketch.Variable:
		r.assumeRows(f, t)
		return r.read(f, t.Of)
	case sketch.Self, sketch.OwnType, sketch.Super:
		return r.own(f, t)
	case sketch.Module, sketch.Whole:
		return r.module(f, t)
	case sketch.Space:
		return value{kind: space, entity: entity{name: t.Name}}
	case sketch.Plain:
		return value{kind: outside}
	case sketch.Rows:
		return rowsOf(r.read(f, t.Of))
	case sketch.Row:
		return rowOf(r.read(f, t.Of))
	case sketch.Listed:
		if v := r.read(f, t.Of); v.kind == rows {
			return v
		}
		return value{}
	case sketch.Model:
		return r.model(t.Name)
	}
	return value{kind: null}
}

func (r *Reasoner) first(f *File, terms []*sketch.Term) (v value) {
	for _, t := range terms {
		v = r.evaluate(f, t)
		if v.kind == named || v.kind == unknown {
			break
		}
	}
	return v
}

func instanceOf(typ value) value {
	switch {
	case typ.kind == named && typ.entity.kind().IsType():
		typ.kind = instance
	case typ.kind == space:
		typ.kind = outside
	case typ.kind == typeOf:
		return *typ.element
	case typ.kind != outside && typ.kind != null && typ.kind != instance:
		return value{}
	}
	return typ
}

// resultOf returns what a call gives.
func (r *Reasoner) resultOf(callee value) value {
	if callee.kind == method {
		return *callee.element
	}
	if callee.kind == named && callee.sketch().IsRelation { // where to read a member is to call it
		return r.read(callee.file, cmp.Or(callee.sketch().Result, callee.sketch().Type))
	}
	if callee.kind == named && (!callee.entity.kind().Callable() || callee.is(syntax.Accessor)) {
		callee = r.held(callee)
	}
	if callee.kind != named {
		return value{}
	}
	if callee.entity.kind().IsType() {
		return instanceOf(callee)
	}
	return r.read(callee.file, callee.sketch().Result)
}

func (r *Reasoner) inside(f *File, t *sketch.Term) value {
	switch whole := r.read(f, t.Of); {
	case whole.kind == rows && t.Op == sketch.Element:
		return rowOf(whole)
	case whole.kind == outside && whole.element != nil:
		return *whole.element
	case t.Op == sketch.Element || whole.kind == outside && t.Name != "":
		return value{}
	case t.Name != "":
		return r.resultOf(r.memberOf(f, whole, t))
	default:
		return whole
	}
}

func (r *Reasoner) generic(f *File, t *sketch.Term) value {
	base := r.read(f, t.Of)
	if t.Of == nil || len(t.Args) == 0 || base.kind == named {
		return base
	}
	switch name := t.Of.Name; {
	case slices.Contains(r.rules.Wrappers, name):
		return agreed(f, t.Args, r.read)
	case slices.Contains(r.rules.Collections, name):
		return value{kind: space, entity: entity{name: name}, element: new(instanceOf(r.read(f, t.Args[0])))}
	case slices.Contains(r.rules.TypesOf, name):
		return value{kind: typeOf, element: new(r.read(f, t.Args[0]))}
	case base.kind == space && r.types.Plain[name] == "":
		return value{} // it may pass on the members of its argument, as a smart pointer does
	}
	return base
}

// agreed returns what all of some terms stand for, apart from those that are no value.
func agreed(f *File, terms []*sketch.Term, valueOf func(*File, *sketch.Term) value) (all value) {
	for _, t := range terms {
		switch v := valueOf(f, t); {
		case v.kind == null:
		case v.kind == unknown || all.kind != unknown && !all.equals(v):
			return value{}
		default:
			all = v
		}
	}
	return all
}

func (v value) equals(other value) bool {
	return v.kind == other.kind && v.entity == other.entity &&
		(v.element == other.element || v.element != nil && other.element != nil && v.element.equals(*other.element))
}

// own returns self, or its type.
func (r *Reasoner) own(f *File, t *sketch.Term) value {
	holder := t.In
	if !(entity{f, holder}).kind().IsType() {
		holder, _ = syntax.Split(holder)
	}
	v := r.typeCalled(f, holder, t.Scope)
	switch {
	case v.kind != named || t.Op == sketch.OwnType:
	case !v.entity.kind().IsType():
		if t.Op == sketch.Super {
			return value{}
		}
	case t.Op == sketch.Super:
		v.kind = super
	default:
		v.kind = instance
	}
	return v
}

// typeCalled returns what the qualifier of some of a file's symbols stands for. It may be
// declared in another file.
func (r *Reasoner) typeCalled(f *File, qualifier string, scope *sketch.Scope) value {
	if qualifier == "" {
		return value{}
	}
	if _, ok := f.Lookup(qualifier); ok {
		return value{kind: named, entity: entity{f, qualifier}}
	}
	if f.Sketch().Inner[qualifier] != nil {
		return value{}
	}
	outer, name := syntax.Split(qualifier)
	t := &sketch.Term{Name: name, Scope: scope, IsType: true}
	if holder := r.typeCalled(f, outer, scope); holder.kind == named {
		return r.held(r.memberOf(f, holder, t))
	}
	if v := r.held(r.lookUp(f, t)); v.kind == named {
		return v
	}
	return value{}
}

func (r *Reasoner) module(f *File, t *sketch.Term) value {
	if r.rules.Module == nil {
		return value{}
	}
	file, isOutside := r.rules.Module(f.Path, t.Name)
	if isOutside {
		return value{kind: space, entity: entity{name: "/" + t.Name}}
	}
	v := r.moduleAt(file)
	if t.Op == sketch.Whole && v.kind == named {
		if itself := r.evaluate(v.file, v.file.Sketch().Exports.Imports[sketch.Itself]); itself.kind == named {
			return itself
		}
	}
	return v
}

var blankSketch = &sketch.File{Top: new(sketch.Scope)}

// moduleAt returns the module of a file, which may only stand for its folder.
func (r *Reasoner) moduleAt(file string) value {
	if file == "" {
		return value{}
	}
	f := r.files[file]
	if f == nil {
		f = &File{
			Path:   file,
			Lookup: func(string) (int, bool) { return 0, false },
			Sketch: func() *sketch.File { return blankSketch },
		}
		r.folders[file] = cmp.Or(r.folders[file], f)
		f = r.folders[file]
	}
	return value{kind: named, entity: entity{file: f}}
}
