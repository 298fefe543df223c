package gofacts

import (
	"go/ast"
	"go/token"
	"iter"
	"slices"

	"ripple/index"
)

// A declaration is the syntax of one symbol.
type declaration struct {
	name             string
	kind             index.Kind
	ident            *ast.Ident
	start, body, end token.Pos
	hasParameters    bool
}

// declarations yields what a file declares, in source order, each type before
// its fields. Blank names declare nothing, so their code belongs to the file.
func declarations(file *ast.File) iter.Seq[declaration] {
	var all []declaration
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			all = append(all, function(decl))
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				all = appendSpec(all, decl, spec)
			}
		}
	}
	return slices.Values(slices.DeleteFunc(all, func(d declaration) bool { return d.ident.Name == "_" }))
}

func startOf(doc *ast.CommentGroup, node ast.Node) token.Pos {
	if doc != nil {
		return doc.Pos()
	}
	return node.Pos()
}

func function(decl *ast.FuncDecl) declaration {
	d := declaration{
		decl.Name.Name, index.KindFunction, decl.Name,
		startOf(decl.Doc, decl), decl.Type.End(), decl.End(), decl.Type.Params.NumFields() > 0,
	}
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		if receiver := typeName(decl.Recv.List[0].Type); receiver != nil {
			d.name, d.kind = receiver.Name+"."+d.name, index.KindMethod
		}
	}
	return d
}

// typeName returns the T of *T, T[P] and pkg.T.
func typeName(expr ast.Expr) *ast.Ident {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr
	case *ast.SelectorExpr:
		return expr.Sel
	case *ast.StarExpr:
		return typeName(expr.X)
	case *ast.IndexExpr:
		return typeName(expr.X)
	case *ast.IndexListExpr:
		return typeName(expr.X)
	}
	return nil
}

func appendSpec(all []declaration, decl *ast.GenDecl, spec ast.Spec) []declaration {
	start := func(doc *ast.CommentGroup) token.Pos {
		if decl.Lparen.IsValid() {
			return startOf(doc, spec)
		}
		return startOf(decl.Doc, decl)
	}
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		d := declaration{spec.Name.Name, index.KindType, spec.Name, start(spec.Doc), spec.End(), spec.End(), false}
		switch typ := spec.Type.(type) {
		case *ast.StructType:
			d.body = typ.Fields.Opening
		case *ast.InterfaceType:
			d.kind, d.body = index.KindInterface, typ.Methods.Opening
			return appendMethods(append(all, d), d.name, typ)
		}
		return appendFields(append(all, d), d.name, spec.Type)
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			d := declaration{name.Name, index.KindValue, name, start(spec.Doc), spec.End(), spec.End(), false}
			if len(spec.Values) > 0 {
				d.body = initializerBody(spec)
			}
			all = append(all, d)
		}
		if spec.Type != nil && len(spec.Names) == 1 && spec.Names[0].Name != "_" {
			all = appendFields(all, spec.Names[0].Name, spec.Type)
		}
	}
	return all
}

// initializerBody returns where a value's signature ends: at the first brace of
// what it is set to, since all before that can decide its type.
func initializerBody(spec *ast.ValueSpec) token.Pos {
	body := spec.End()
	ast.Inspect(spec, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CompositeLit:
			body = min(body, n.Lbrace)
		case *ast.BlockStmt:
			body = min(body, n.Lbrace)
		}
		return n != nil && n.Pos() < body
	})
	return body
}

func appendMethods(all []declaration, owner string, typ *ast.InterfaceType) []declaration {
	for _, method := range typ.Methods.List {
		for _, name := range method.Names {
			all = append(all, declaration{
				owner + "." + name.Name, index.KindMethod, name,
				startOf(method.Doc, method), method.End(), method.End(), false,
			})
		}
	}
	return all
}

// appendFields adds the fields of the struct types within a type, as "owner.a.b".
func appendFields(all []declaration, owner string, typ ast.Expr) []declaration {
	ast.Inspect(typ, func(n ast.Node) bool {
		st, ok := n.(*ast.StructType)
		if !ok {
			return true
		}
		for _, field := range st.Fields.List {
			names := field.Names
			if embedded := typeName(field.Type); len(names) == 0 && embedded != nil {
				names = []*ast.Ident{embedded}
			}
			for _, name := range names {
				all = append(all, declaration{
					owner + "." + name.Name, index.KindField, name,
					startOf(field.Doc, field), field.Type.End(), field.End(), false,
				})
			}
			if len(names) > 0 {
				all = appendFields(all, owner+"."+names[0].Name, field.Type)
			}
		}
		return false
	})
	return all
}
