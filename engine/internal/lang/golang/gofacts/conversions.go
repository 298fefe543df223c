package gofacts

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"ripple/index"
)

// addConversions records where a node passes values as interfaces. Those are the
// places that stop compiling when a type no longer fits.
func (x *extractor) addConversions(n ast.Node, stack []ast.Node) {
	switch n := n.(type) {
	case *ast.CallExpr:
		x.convertArguments(n)
	case *ast.AssignStmt:
		for i := 0; i < len(n.Rhs) && len(n.Lhs) == len(n.Rhs); i++ {
			x.convert(n.Rhs[i], x.info.TypeOf(n.Lhs[i]))
		}
	case *ast.ValueSpec:
		for _, value := range n.Values {
			x.convert(value, x.info.Types[n.Type].Type)
		}
	case *ast.ReturnStmt:
		results := x.resultsAround(stack)
		for i := 0; i < len(n.Results) && len(n.Results) == results.Len(); i++ {
			x.convert(n.Results[i], results.At(i).Type())
		}
	case *ast.CompositeLit:
		x.convertElements(n)
	}
}

func (x *extractor) convertArguments(call *ast.CallExpr) {
	callee := x.info.Types[call.Fun]
	signature, isFunction := callee.Type.(*types.Signature)
	for i, arg := range call.Args {
		switch {
		case callee.IsType():
			x.convert(arg, callee.Type)
		case isFunction && signature.Params().Len() > 0:
			last := signature.Params().Len() - 1
			param := signature.Params().At(min(i, last)).Type()
			if slice, ok := param.(*types.Slice); ok && signature.Variadic() && i >= last {
				param = slice.Elem()
			}
			x.convert(arg, param)
			if wanted, ok := types.Unalias(param).(*types.Interface); ok && wanted.Empty() && x.callsLibrary(call) {
				x.handOver(arg)
			}
		}
	}
}

// callsLibrary reports whether a call is of a function from elsewhere that may look for methods on what it is given.
// Most of the standard library asks only for its own interfaces, which types are matched with anyway.
func (x *extractor) callsLibrary(call *ast.CallExpr) bool {
	callee := typeutil.Callee(x.info, call)
	if callee == nil || callee.Pkg() == nil || x.isOwn(callee) || x.facts.Symbols[0].Flags&index.TestCode != 0 {
		return false
	}
	first, _, _ := strings.Cut(callee.Pkg().Path(), "/")
	isVendored := strings.Contains(callee.Pkg().Path(), "vendor/")
	return isVendored || strings.Contains(first, ".") ||
		slices.Contains([]string{"reflect", "rpc", "template"}, callee.Pkg().Name())
}

func (x *extractor) isOwn(object types.Object) bool {
	_, ok := x.refOf(object)
	return ok
}

// handOver records that a library is given a value with no interface, and so may call any of its methods.
func (x *extractor) handOver(value ast.Expr) {
	typ := types.Unalias(x.info.TypeOf(value))
	if pointer, ok := typ.(*types.Pointer); ok {
		typ = types.Unalias(pointer.Elem())
	}
	if named, ok := typ.(*types.Named); ok && !types.IsInterface(named) && named.NumMethods() > 0 {
		x.addObject(value.Pos(), named.Obj(), index.Convert|index.Unwritten)
	}
}

func (x *extractor) convertElements(literal *ast.CompositeLit) {
	typ := x.info.TypeOf(literal)
	if typ == nil {
		return
	}
	container, _ := typ.Underlying().(interface{ Elem() types.Type })
	for _, element := range literal.Elts {
		var wanted types.Type
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element = pair.Value
			wanted = x.info.TypeOf(pair.Key)
		}
		if container != nil {
			wanted = container.Elem()
		}
		x.convert(element, wanted)
	}
}

func (x *extractor) resultsAround(stack []ast.Node) *types.Tuple {
	for _, n := range slices.Backward(stack) {
		var typ types.Type
		switch n := n.(type) {
		case *ast.FuncLit:
			typ = x.info.TypeOf(n)
		case *ast.FuncDecl:
			typ = x.info.TypeOf(n.Name)
		}
		if signature, ok := typ.(*types.Signature); ok {
			return signature.Results()
		}
	}
	return nil
}

// convert records a value's use as an interface. With a foreign one, as in
// sort.Sort(s), the methods are handed to code whose calls are never seen, so that
// counts as a use of them in its own right.
func (x *extractor) convert(value ast.Expr, wanted types.Type) {
	named, ok := types.Unalias(wanted).(*types.Named)
	if !ok || !types.IsInterface(named) {
		return
	}
	given := x.info.TypeOf(value)
	if given == nil || types.IsInterface(given) || x.info.Types[value].IsNil() {
		return
	}
	kind := index.Convert | index.Unwritten
	if !x.addObject(value.Pos(), named.Obj(), kind) {
		kind |= index.Read
	}
	for want := range named.Underlying().(*types.Interface).Methods() {
		if method, _, _ := types.LookupFieldOrMethod(given, false, want.Pkg(), want.Name()); method != nil {
			x.addObject(value.Pos(), method, kind)
		}
	}
}
