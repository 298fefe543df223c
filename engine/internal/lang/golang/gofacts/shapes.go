package gofacts

import (
	"go/types"
	"strings"

	"ripple/engine/internal/base/checksum"
	"ripple/index"
)

// addTypeShape records the methods of a declared type, promoted ones included.
func (x *extractor) addTypeShape(name *types.TypeName) {
	ref, ok := x.refOf(name)
	if !ok || name.IsAlias() {
		return
	}
	typ := name.Type()
	if iface, ok := typ.Underlying().(*types.Interface); ok {
		x.addInterfaceShape(ref, iface, index.Project)
		return
	}
	shape := index.Shape{Type: ref}
	for selection := range types.NewMethodSet(types.NewPointer(typ)).Methods() {
		method := selection.Obj().(*types.Func)
		decl, _ := x.refOf(method)
		for _, decl := range append(x.twins(decl), decl) {
			shape.Methods = append(shape.Methods, index.Method{
				Name:      method.Id(),
				Signature: fingerprint(method.Signature()),
				Decl:      decl,
			})
		}
	}
	if len(shape.Methods) > 0 {
		x.facts.Shapes = append(x.facts.Shapes, shape)
	}
}

// addInterfaceShape records what an interface requires. Given a space, the methods
// that the project does not declare are named there, after the interface.
func (x *extractor) addInterfaceShape(ref index.Ref, iface *types.Interface, space index.Space) {
	if x.shaped[ref] || iface.NumMethods() == 0 {
		return
	}
	x.shaped[ref] = true
	shape := index.Shape{Type: ref, Interface: true}
	for method := range iface.Methods() {
		decl, ok := x.refOf(method)
		if !ok && space != index.Project {
			decl = index.Ref{Space: space, Name: ref.Name + "." + method.Name()}
		}
		shape.Methods = append(shape.Methods, index.Method{
			Name:      method.Id(),
			Signature: fingerprint(method.Signature()),
			Decl:      decl,
		})
	}
	x.facts.Shapes = append(x.facts.Shapes, shape)
}

// undeclaredMethod names a method that the project does not declare, if it is
// called through an interface. The operand's own interface is used where it can
// be, as fewer types are an io.ReadCloser than an io.Closer.
func (x *extractor) undeclaredMethod(method *types.Func, operand types.Type) (index.Ref, bool) {
	receiver := method.Signature().Recv()
	if receiver == nil || !types.IsInterface(receiver.Type()) {
		return index.Ref{}, false
	}
	if param, ok := operand.(*types.TypeParam); ok {
		operand = param.Constraint()
	}
	if operand == nil || !types.IsInterface(operand) {
		operand = receiver.Type()
	}
	iface := operand.Underlying().(*types.Interface)

	ref := index.Ref{Space: index.Unnamed}
	named, ok := types.Unalias(operand).(*types.Named)
	switch {
	case ok && named.Obj().Pkg() == nil: // error
		ref = index.Foreign.Ref(named.Obj().Name())
	case ok && named.Obj().Pkg().Scope().Lookup(named.Obj().Name()) == named.Obj():
		if _, declared := x.refOf(named.Obj()); !declared {
			ref.Space = index.Foreign
		}
		ref.Name = named.Obj().Pkg().Path() + "." + named.Obj().Name()
		iface = named.Origin().Underlying().(*types.Interface)
	default:
		var methods []string
		for m := range iface.Methods() {
			signature := types.TypeString(m.Signature(), (*types.Package).Name)
			methods = append(methods, m.Name()+strings.TrimPrefix(signature, "func"))
		}
		ref.Name = "interface{" + strings.Join(methods, "; ") + "}"
	}
	x.addInterfaceShape(ref, iface, ref.Space)
	return ref.Space.Ref(ref.Name + "." + method.Name()), true
}

// fingerprint hashes a signature's types, and not its parameters' names. It is
// zero, which matches any other, for a signature with type parameters in it.
func fingerprint(signature *types.Signature) uint64 {
	var f fingerprinter
	f.add(signature)
	if f.generic {
		return 0
	}
	return f.hash | 1
}

type fingerprinter struct {
	hash    uint64
	generic bool
	invalid bool // a type is unknown
}

func (f *fingerprinter) mark(tag string, n int64) {
	f.hash = checksum.Mix(checksum.String(f.hash, tag), uint64(n))
}

func (f *fingerprinter) add(typ types.Type) {
	switch t := types.Unalias(typ).(type) {
	case *types.Basic:
		f.mark("basic", int64(t.Kind()))
		f.invalid = f.invalid || t.Kind() == types.Invalid
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil {
			f.mark(pkg.Path(), 0)
		}
		f.mark(t.Obj().Name(), 0)
		for arg := range t.TypeArgs().Types() {
			f.add(arg)
		}
	case *types.TypeParam:
		f.generic = true
	case *types.Pointer:
		f.mark("*", 0)
		f.add(t.Elem())
	case *types.Slice:
		f.mark("[]", -1)
		f.add(t.Elem())
	case *types.Array:
		f.mark("[]", t.Len())
		f.add(t.Elem())
	case *types.Chan:
		f.mark("chan", int64(t.Dir()))
		f.add(t.Elem())
	case *types.Map:
		f.mark("map", 0)
		f.add(t.Key())
		f.add(t.Elem())
	case *types.Signature:
		if t.Variadic() {
			f.mark("...", 0)
		}
		f.add(t.Params())
		f.add(t.Results())
	case *types.Tuple:
		f.mark("()", int64(t.Len()))
		for v := range t.Variables() {
			f.add(v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			f.mark(field.Name(), 0)
			f.add(field.Type())
		}
	case *types.Interface: // by names alone, as a literal one can hold itself
		f.mark("interface", 0)
		for method := range t.Methods() {
			f.mark(method.Name(), 0)
		}
	}
}
