package gofacts

// This file records the uses that no identifier spells.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"ripple/index"
)

// addLiteral records the type of a literal that leaves it out, as in []T{{…}},
// and the fields of one that sets them by position.
func (x *extractor) addLiteral(literal *ast.CompositeLit) {
	typ := x.info.TypeOf(literal)
	if typ == nil {
		return
	}
	typ = types.Unalias(pointee(typ))
	if named, ok := typ.(*types.Named); ok {
		if name := typeName(literal.Type); name == nil || x.info.Uses[name] != named.Obj() {
			x.addObject(literal.Lbrace, named.Obj(), index.Construct|index.Unwritten)
		}
	}
	if st, ok := typ.Underlying().(*types.Struct); ok {
		for i, element := range literal.Elts {
			if _, keyed := element.(*ast.KeyValueExpr); !keyed && i < st.NumFields() {
				x.addObject(element.Pos(), st.Field(i), index.Write|index.Unwritten)
			}
		}
	}
}

// addCopy records that *p copies a struct, unless only a part of it is taken.
func (x *extractor) addCopy(star *ast.StarExpr, parent ast.Node) {
	switch parent.(type) {
	case *ast.ParenExpr, *ast.SelectorExpr, *ast.UnaryExpr:
		return
	}
	if value := x.info.Types[star]; value.IsValue() {
		if named, ok := types.Unalias(value.Type).(*types.Named); ok {
			if _, ok := named.Underlying().(*types.Struct); ok {
				x.addObject(star.Pos(), named.Obj(), index.Copy|index.Unwritten)
			}
		}
	}
}

// addAssertion records the methods that an assertion asks a value for, if its type is an interface.
func (x *extractor) addAssertion(wanted ast.Expr) {
	typ := x.info.Types[wanted].Type
	if typ == nil || !types.IsInterface(typ) {
		return
	}
	const kind = index.Convert | index.Unwritten
	for method := range typ.Underlying().(*types.Interface).Methods() {
		if ref, ok := x.refOf(method); ok {
			x.add(wanted.Pos(), ref, kind)
		} else if ref, ok := x.undeclaredMethod(method, typ); ok {
			x.add(wanted.Pos(), ref, kind)
		}
	}
}

func (x *extractor) addTypeSwitch(statement *ast.TypeSwitchStmt) {
	for _, clause := range statement.Body.List {
		for _, wanted := range clause.(*ast.CaseClause).List {
			x.addAssertion(wanted)
		}
	}
}

// addReflection records a call that takes a method by its number, or by a name that is not written out.
func (x *extractor) addReflection(call *ast.CallExpr) {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || selector.Sel.Name != "Method" && selector.Sel.Name != "MethodByName" || len(call.Args) != 1 {
		return
	}
	_, isSpelled := call.Args[0].(*ast.BasicLit)
	callee := x.info.Uses[selector.Sel]
	if callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "reflect" && !isSpelled {
		x.add(call.Lparen, index.Computed.Ref(index.AnyMethodAtHand), index.MayRequire|index.Unwritten)
	}
}

// addQuoted records the exported names that reflection may look up: a whole
// string, or a ".Name" in a template.
func (x *extractor) addQuoted(literal *ast.BasicLit) {
	if literal.Kind != token.STRING || len(literal.Value) < 2 {
		return
	}
	names := []string{literal.Value[1 : len(literal.Value)-1]}
	if _, template, ok := strings.Cut(literal.Value, "{{"); ok {
		names = strings.Split(template, ".")[1:]
		for i, rest := range names {
			if end := strings.IndexAny(rest, " }|)\n"); end >= 0 {
				names[i] = rest[:end]
			}
		}
		slices.Sort(names)
	}
	for _, name := range slices.Compact(names) {
		if token.IsExported(name) && token.IsIdentifier(name) {
			x.add(literal.Pos(), index.Quoted.Ref(strings.Clone(name)), index.Read)
		}
	}
}
