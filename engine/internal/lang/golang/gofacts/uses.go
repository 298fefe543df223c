package gofacts

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sort"
	"strings"

	"ripple/index"
)

func (x *extractor) addUses() {
	ast.PreorderStack(x.syntax, nil, func(n ast.Node, stack []ast.Node) bool {
		if n.Pos() >= x.passive.end && x.isPassive(n, stack) {
			x.passive.start = n.Pos()
			x.passive.end = n.End()
		}
		x.addConversions(n, stack)
		switch n := n.(type) {
		case *ast.ImportSpec:
			x.addImport(n)
			return false
		case *ast.Ident:
			x.addIdent(n, stack)
		case *ast.CompositeLit:
			x.addLiteral(n)
		case *ast.StarExpr:
			x.addCopy(n, stack[len(stack)-1])
		case *ast.BasicLit:
			x.addQuoted(n)
		case *ast.TypeAssertExpr:
			x.addAssertion(n.Type)
		case *ast.TypeSwitchStmt:
			x.addTypeSwitch(n)
		case *ast.CallExpr:
			x.addReflection(n)
		}
		return true
	})
	x.addEmbeds()
	slices.SortStableFunc(x.facts.Uses, func(a, b index.Use) int { return cmp.Or(a.Line-b.Line, a.Col-b.Col) })
	x.facts.Uses = slices.Clone(x.facts.Uses) // without the spare capacity
}

// isPassive reports whether a node only checks a type: in an assertion, or as "var _ I = T{}" does.
func (x *extractor) isPassive(n ast.Node, stack []ast.Node) bool {
	if len(stack) == 0 {
		return false
	} else if assertion, ok := stack[len(stack)-1].(*ast.TypeAssertExpr); ok {
		return assertion.Type == n
	}
	spec, ok := n.(*ast.ValueSpec)
	isNamed := func(name *ast.Ident) bool { return name.Name != "_" }
	if !ok || spec.Type == nil || slices.ContainsFunc(spec.Names, isNamed) {
		return false
	}
	for inner := range ast.Preorder(spec) {
		call, ok := inner.(*ast.CallExpr)
		if ok && !x.info.Types[call.Fun].IsType() && !x.info.Types[call.Fun].IsBuiltin() {
			return false
		}
	}
	return true
}

// ownerAt returns the innermost symbol around a position.
func (x *extractor) ownerAt(pos token.Pos) int {
	i := sort.Search(len(x.owners), func(i int) bool { return x.owners[i].start > pos }) - 1
	for i >= 0 && pos >= x.owners[i].end {
		i = x.owners[i].outer
	}
	if i < 0 {
		return 0
	}
	return x.owners[i].symbol
}

func (x *extractor) add(pos token.Pos, to index.Ref, kind index.UseKind) {
	use := index.Use{From: x.ownerAt(pos), To: to, Kind: kind, Passive: x.passive.start <= pos && pos < x.passive.end}
	use.Line, use.Col = x.text.Position(x.offset(pos))
	x.facts.Uses = append(x.facts.Uses, use)
	for _, use.To = range x.twins(to) {
		x.facts.Uses = append(x.facts.Uses, use)
	}
}

func (x *extractor) addObject(pos token.Pos, object types.Object, kind index.UseKind) bool {
	ref, ok := x.refOf(object)
	if ok {
		x.add(pos, ref, kind)
	}
	return ok
}

// refOf names an object that the project declares at the top level, or as a member.
func (x *extractor) refOf(object types.Object) (index.Ref, bool) {
	switch o := object.(type) {
	case *types.Func:
		object = o.Origin()
	case *types.Var:
		object = o.Origin()
	}
	declared := x.declared
	if object.Pkg() != x.pkg {
		declared = x.visible[object.Pkg()]
	}
	ref, ok := declared[object]
	return ref, ok
}

func (x *extractor) addImport(spec *ast.ImportSpec) {
	importPath := strings.Trim(spec.Path.Value, "\"`")
	if folder := x.project.imported(x.file.folder, importPath); folder != nil {
		if i := slices.IndexFunc(folder.files, (*goFile).importable); i >= 0 {
			x.add(spec.Path.Pos(), index.Ref{Path: folder.files[i].path}, index.Import)
		}
	} else {
		x.addModule(spec.Path.Pos(), importPath, index.Import)
	}
}

func (x *extractor) addModule(pos token.Pos, importPath string, kind index.UseKind) {
	if !looksStandard(importPath) && x.project.imported(x.file.folder, importPath) == nil {
		x.add(pos, index.Modules.Ref("go:"+importPath), kind)
	}
}

func (x *extractor) addIdent(id *ast.Ident, stack []ast.Node) {
	selector, _ := stack[len(stack)-1].(*ast.SelectorExpr)
	if selector != nil && selector.Sel != id {
		selector = nil
	}
	switch object := x.info.Uses[id].(type) {
	case nil:
		x.addUnresolved(id, selector, stack)
	case *types.PkgName:
		importPath := object.Imported().Path()
		if _, vendored, ok := strings.Cut("/"+importPath, "/vendor/"); ok {
			importPath = vendored
		}
		x.addModule(id.Pos(), importPath, index.Read)
	default:
		var operand types.Type
		if selection := x.info.Selections[selector]; selection != nil {
			operand = selection.Recv()
			x.addPromotion(id, selection)
		}
		ref, ok := x.refOf(object)
		if method, isFunc := object.(*types.Func); isFunc && !ok {
			ref, ok = x.undeclaredMethod(method, operand)
		}
		if ok {
			x.add(id.Pos(), ref, x.kindOf(id, object, stack))
		}
	}
}

// addUnresolved notes a name that the type checker could not resolve, unless it is known to
// be none of the project's: a local's declaration, or a member of another's package.
func (x *extractor) addUnresolved(id *ast.Ident, selector *ast.SelectorExpr, stack []ast.Node) {
	space := index.Unresolved
	switch parent := stack[len(stack)-1].(type) {
	case *ast.File, *ast.LabeledStmt, *ast.BranchStmt:
		return
	case *ast.KeyValueExpr:
		if parent.Key == id {
			space = index.Keywords
		}
	}
	if _, declares := x.info.Defs[id]; declares || id.Name == "_" {
		return
	}
	if selector != nil {
		space = index.Untyped
		qualifier, _ := selector.X.(*ast.Ident)
		if pkg, ok := x.info.Uses[qualifier].(*types.PkgName); ok {
			space = index.Unimported
			if x.isOthers(pkg.Imported().Path()) {
				return
			}
		}
	}
	x.add(id.Pos(), index.Ref{Space: space, Name: strings.Clone(id.Name)}, index.Read)
}

// isOthers reports whether a package is known to be none of the project's.
func (x *extractor) isOthers(importPath string) bool {
	if x.project.imported(x.file.folder, importPath) != nil {
		return false
	}
	isOwn := x.project.modules.unindexed(importPath) != ""
	return x.imports[importPath] != nil || !isOwn && looksStandard(importPath) || x.project.modules.isAbsent(importPath)
}

// addPromotion records the embedded fields that a selector passes through.
func (x *extractor) addPromotion(id *ast.Ident, selection *types.Selection) {
	typ := selection.Recv()
	steps := selection.Index()
	for _, step := range steps[:len(steps)-1] {
		st, ok := pointee(typ).Underlying().(*types.Struct)
		if !ok {
			return
		}
		x.addObject(id.Pos(), st.Field(step), index.Read|index.Unwritten)
		typ = st.Field(step).Type()
	}
}

func pointee(typ types.Type) types.Type {
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return typ
}

// kindOf says how an identifier is used, from the syntax around it.
func (x *extractor) kindOf(id *ast.Ident, object types.Object, stack []ast.Node) index.UseKind {
	_, isType := object.(*types.TypeName)
	var expr ast.Expr = id
	indexed := false
	for _, parent := range slices.Backward(stack) {
		switch p := parent.(type) {
		case *ast.SelectorExpr:
			if p.Sel != expr {
				return index.Read
			}
		case *ast.IndexExpr:
			indexed = true
			if p.X != expr {
				return index.Read
			}
		case *ast.IndexListExpr, *ast.ParenExpr:
			if parent.Pos() < expr.Pos()-1 { // it is a type argument
				return index.Read
			}
		default:
			if isType {
				return x.typeUse(expr, parent)
			}
			_, isFunc := object.(*types.Func)
			return valueUse(expr, parent, isFunc || !indexed, isField(object))
		}
		expr = parent.(ast.Expr)
	}
	return index.Read
}

func isField(object types.Object) bool {
	v, ok := object.(*types.Var)
	return ok && v.IsField()
}

func (x *extractor) typeUse(expr ast.Expr, parent ast.Node) index.UseKind {
	switch p := parent.(type) {
	case *ast.CompositeLit:
		return index.Construct
	case *ast.ValueSpec:
		if len(p.Values) == 0 {
			return index.Construct
		}
	case *ast.CallExpr:
		if p.Fun == expr { // a conversion
			return index.Copy
		}
		if name, ok := p.Fun.(*ast.Ident); ok && x.info.Uses[name] == types.Universe.Lookup("new") {
			return index.Construct
		}
	}
	return index.Read
}

func valueUse(expr ast.Expr, parent ast.Node, callable, field bool) index.UseKind {
	switch p := parent.(type) {
	case *ast.CallExpr:
		if p.Fun == expr && callable {
			return index.Call
		}
	case *ast.AssignStmt:
		if slices.Contains(p.Lhs, expr) && p.Tok == token.ASSIGN {
			return index.Write
		} else if slices.Contains(p.Lhs, expr) {
			return index.Read | index.Write
		}
	case *ast.IncDecStmt:
		return index.Read | index.Write
	case *ast.RangeStmt:
		if p.X != expr {
			return index.Write
		}
	case *ast.KeyValueExpr:
		if _, bare := expr.(*ast.Ident); p.Key == expr && field && bare {
			return index.Write
		}
	}
	return index.Read
}
