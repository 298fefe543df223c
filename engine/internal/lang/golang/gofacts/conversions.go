package gofacts

import (
	"go/ast"
	"go/types"
	"slices"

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
		}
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
