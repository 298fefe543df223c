package gofacts

// This file puts Go's syntax in the form that package wiring reads. With types at hand, it
// leaves out the statements that move no function, router or URL, which are nearly all.

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A translator makes a program of one file.
type translator struct {
	*extractor
	meanings map[int][]wiring.Meaning
	matters  map[types.Type]bool
}

func (x *extractor) wire() {
	t := translator{x, map[int][]wiring.Meaning{}, map[types.Type]bool{}}
	program := &syntax.Expr{Args: t.statements(x.syntax)}
	source := wiring.Source{
		File: x.facts, Text: x.text, Program: program,
		Meanings: func(offset int) []wiring.Meaning { return t.meanings[offset] },
		OwnerAt:  func(offset int) int { return x.ownerAt(x.syntax.FileStart + token.Pos(offset)) },
	}
	conventions.Extract(source)
	new(naming.Rules).Extract(source)
}

// statements returns those inside a node that matter.
func (t translator) statements(root ast.Node) (list []*syntax.Expr) {
	var blocks []ast.Node
	assign := func(n ast.Node, targets, values []ast.Expr, declares bool) bool {
		if len(values) == 0 || !t.anyMatters(values...) && !t.anyMatters(targets[0]) {
			return true
		}
		for i, value := range values[:min(len(values), len(targets))] {
			e := t.newExpr(n, syntax.Assign, t.expr(value))
			list = append(list, e)
			e.Of = t.expr(targets[i])
			e.Declares = declares
			e.Branch = t.branchAround(n, blocks)
		}
		return false
	}
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if e := t.function(n, n.Name, n.Type, n.Body); len(e.Args) > 0 {
				list = append(list, e)
			}
			return false
		case *ast.AssignStmt:
			return assign(n, n.Lhs, n.Rhs, n.Tok == token.DEFINE)
		case *ast.ValueSpec:
			return assign(n, []ast.Expr{n.Names[0]}, n.Values, true)
		case *ast.RangeStmt:
			if n.Value != nil && t.anyMatters(n.Value) {
				assign(n, []ast.Expr{n.Value}, []ast.Expr{n.X}, true)
			}
		case *ast.ReturnStmt:
			if len(n.Results) > 0 && t.anyMatters(n.Results[0]) {
				list = append(list, t.newExpr(n, syntax.Return, t.expr(n.Results[0])))
				return false
			}
		case *ast.CallExpr:
			if t.callMatters(n) {
				list = append(list, t.expr(n))
				return false
			}
		case *ast.KeyValueExpr:
			if t.anyMatters(n.Value) {
				list = append(list, t.expr(n))
				return false
			}
		case *ast.FuncLit:
			list = append(list, t.expr(n))
			return false
		case *ast.BlockStmt, *ast.CaseClause:
			blocks = append(blocks, n)
		case *ast.TypeSpec, *ast.ImportSpec:
			return false
		}
		return true
	})
	return list
}

// branchAround returns the span of the last of some blocks that holds a node.
func (t translator) branchAround(n ast.Node, blocks []ast.Node) syntax.Span {
	for _, block := range slices.Backward(blocks) {
		if block.Pos() <= n.Pos() && n.End() <= block.End() {
			return syntax.Span{Start: t.offset(block.Pos()), End: t.offset(block.End())}
		}
	}
	return syntax.Span{}
}

func (t translator) callMatters(call *ast.CallExpr) bool {
	name := typeName(call.Fun)
	_, isFunction := t.info.Uses[name].(*types.Func)
	isValue := !isFunction && t.info.Types[call.Fun].IsValue()
	selector, _ := call.Fun.(*ast.SelectorExpr)
	isInTest := t.facts.Symbols[0].Flags&index.TestCode != 0
	return isValue || t.anyMatters(call.Args...) || isInTest && slices.ContainsFunc(call.Args, isRoot) ||
		selector != nil && conventions.Knows(name.Name) && t.anyMatters(selector.X)
}

// isRoot reports whether a value is the path "/", which is a URL only in a test's call.
func isRoot(value ast.Expr) bool {
	literal, ok := value.(*ast.BasicLit)
	return ok && literal.Value == `"/"`
}

// anyMatters reports whether any value may be a function, a router or a URL, or hold one.
func (t translator) anyMatters(values ...ast.Expr) bool {
	for _, value := range values {
		typ := t.info.TypeOf(value)
		if typ == nil || t.typeMatters(typ) || t.isURL(value, typ) {
			return true
		}
	}
	return false
}

func (t translator) isURL(value ast.Expr, typ types.Type) (found bool) {
	if basic, ok := typ.Underlying().(*types.Basic); !ok || basic.Info()&types.IsString == 0 {
		return false
	}
	ast.Inspect(value, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && wiring.IsURLName(id.Name) {
			found = true
		}
		e, ok := n.(ast.Expr)
		if ok && t.info.Types[e].Value != nil && t.info.Types[e].Value.Kind() == constant.String {
			text := strings.TrimLeft(constant.StringVal(t.info.Types[e].Value), "%sv")
			found = found || len(text) > 1 && text[0] == '/' || strings.HasPrefix(text, "http")
			return false
		}
		return true
	})
	return found
}

func (t translator) typeMatters(typ types.Type) bool {
	matters, known := t.matters[typ]
	if known {
		return matters
	}
	t.matters[typ] = false
	switch inner := types.Unalias(typ).(type) {
	case *types.Signature:
		matters = true
	case *types.Basic:
		matters = inner.Kind() == types.Invalid
	case *types.Named:
		matters = isWeb(inner) || t.typeMatters(inner.Underlying())
	case interface{ Elem() types.Type }:
		matters = t.typeMatters(inner.Elem())
	}
	t.matters[typ] = matters
	return matters
}

func (t translator) newExpr(n ast.Node, form syntax.Form, args ...*syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Form: form, Span: syntax.Span{Start: t.offset(n.Pos()), End: t.offset(n.End())}, Args: args}
}

// name gives an expression the name of an identifier, and notes what that means.
func (t translator) name(e *syntax.Expr, id *ast.Ident) *syntax.Expr {
	e.At = t.offset(id.Pos())
	e.Text = id.Name
	t.mean(e.At, t.info.ObjectOf(id))
	return e
}

func (t translator) mean(offset int, object types.Object) {
	if object == nil {
		return
	}
	if ref, ok := t.refOf(object); ok {
		m := wiring.Meaning{Ref: ref, Kind: index.KindValue}
		switch object.(type) {
		case *types.Func:
			m.Kind = index.KindFunction
		case *types.TypeName:
			m.Kind = index.KindType
		}
		t.meanings[offset] = []wiring.Meaning{m}
	}
}

func (t translator) expr(n ast.Expr) *syntax.Expr {
	if value := t.info.Types[n].Value; value != nil && value.Kind() == constant.String {
		e := t.newExpr(n, syntax.Literal)
		e.Text = constant.StringVal(value)
		return e
	}
	switch n := n.(type) {
	case *ast.Ident:
		return t.name(t.newExpr(n, syntax.Name), n)
	case *ast.SelectorExpr:
		e := t.name(t.newExpr(n, syntax.Select), n.Sel)
		e.Of = t.expr(n.X)
		return e
	case *ast.IndexExpr:
		e := t.newExpr(n, syntax.Index)
		e.Of = t.expr(n.X)
		return e
	case *ast.CallExpr:
		return t.call(n)
	case *ast.CompositeLit:
		return t.literal(n)
	case *ast.KeyValueExpr:
		e := t.newExpr(n, syntax.Pair, t.expr(n.Value))
		if key, ok := n.Key.(*ast.Ident); ok && (t.info.Uses[key] == nil || isField(t.info.Uses[key])) {
			t.name(e, key)
		}
		return e
	case *ast.FuncLit:
		return t.function(n, nil, n.Type, n.Body)
	case *ast.BasicLit:
		e := t.newExpr(n, syntax.Literal)
		if n.Kind == token.STRING {
			e.Text = strings.Trim(n.Value, "\"`")
			return e
		}
	case *ast.BinaryExpr:
		if n.Op == token.ADD {
			return t.newExpr(n, syntax.Concat, t.expr(n.X), t.expr(n.Y))
		}
	case *ast.ParenExpr:
		return t.expr(n.X)
	case *ast.UnaryExpr:
		return t.expr(n.X)
	case *ast.StarExpr:
		return t.expr(n.X)
	case *ast.TypeAssertExpr:
		return t.expr(n.X)
	}
	return t.newExpr(n, syntax.Other, t.statements(n)...)
}

func (t translator) call(n *ast.CallExpr) *syntax.Expr {
	if t.info.Types[n.Fun].IsType() && len(n.Args) == 1 { // a conversion
		return t.expr(n.Args[0])
	}
	e := t.newExpr(n, syntax.Call)
	e.Of = t.expr(n.Fun)
	for _, arg := range n.Args {
		e.Args = append(e.Args, t.expr(arg))
	}
	if last := len(n.Args) - 1; last > 0 && conventions.Knows(e.Callee()) {
		e.Args[last] = t.asHandler(n.Args[last], e.Args[last])
	}
	return e
}

// asHandler makes a value stand for its ServeHTTP method too, if the project declares that.
func (t translator) asHandler(n ast.Expr, value *syntax.Expr) *syntax.Expr {
	typ := t.info.TypeOf(n)
	if typ == nil || types.IsInterface(typ) {
		return value
	}
	method, _, _ := types.LookupFieldOrMethod(typ, true, nil, "ServeHTTP")
	name := t.newExpr(n, syntax.Name)
	name.At = name.End // where no name is
	t.mean(name.At, method)
	if len(t.meanings[name.At]) == 0 || t.meanings[name.At][0].Ref.IsOutside() {
		return value
	}
	return t.newExpr(n, syntax.List, name, value)
}

// literal returns a collection's elements. A struct's go to its fields, and not to the struct.
func (t translator) literal(n *ast.CompositeLit) *syntax.Expr {
	e := t.newExpr(n, syntax.List)
	var fields *types.Struct
	if typ := t.info.TypeOf(n); typ != nil {
		fields, _ = pointee(typ).Underlying().(*types.Struct)
	}
	for i, element := range n.Elts {
		pair, isKeyed := element.(*ast.KeyValueExpr)
		switch {
		case isKeyed && t.anyMatters(pair.Value), !isKeyed && fields == nil && t.anyMatters(element):
			e.Args = append(e.Args, t.expr(element))
		case !isKeyed && fields != nil && i < fields.NumFields() && t.anyMatters(element):
			item := t.newExpr(element, syntax.Pair, t.expr(element))
			item.At = item.Start - 1 // where no name is
			t.mean(item.At, fields.Field(i))
			e.Args = append(e.Args, item)
		default:
			e.Args = append(e.Args, t.newExpr(element, syntax.Other, t.statements(element)...))
		}
	}
	if fields != nil {
		e.Form = syntax.Other
	}
	return e
}

func (t translator) function(n ast.Node, name *ast.Ident, signature *ast.FuncType, body *ast.BlockStmt) *syntax.Expr {
	e := t.newExpr(n, syntax.Function)
	if body != nil {
		e.Args = t.statements(body)
	}
	if name != nil {
		e.At = t.offset(name.Pos())
		e.Text = name.Name
	}
	for _, field := range signature.Params.List {
		for _, param := range field.Names {
			e.Params = append(e.Params, &syntax.Expr{Form: syntax.Pair, Text: param.Name, At: t.offset(param.Pos())})
		}
	}
	return e
}
