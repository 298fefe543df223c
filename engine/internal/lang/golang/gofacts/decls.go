package gofacts

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"ripple/index"
)

// A declaration is the syntax of one symbol.
type declaration struct {
	name             string
	kind             index.Kind
	ident            *ast.Ident
	start, body, end token.Pos
	hasParameters    bool
	isLinked         bool // a directive lets code in another language or package call it
	isDeferred       bool // see [index.Deferred]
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
		name: decl.Name.Name, kind: index.KindFunction, ident: decl.Name,
		start: startOf(decl.Doc, decl), body: decl.Type.End(), end: decl.End(),
		hasParameters: decl.Type.Params.NumFields() > 0, isLinked: isLinked(decl),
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
		d := declaration{
			name: spec.Name.Name, kind: index.KindType, ident: spec.Name,
			start: start(spec.Doc), body: spec.End(), end: spec.End(),
		}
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
			d := declaration{
				name: name.Name, kind: index.KindValue, ident: name,
				start: start(spec.Doc), body: spec.End(), end: spec.End(),
			}
			if len(spec.Values) > 0 {
				d.body, d.isDeferred = initializerBody(spec), isDeferred(spec)
			}
			all = append(all, d)
		}
		if spec.Type != nil && len(spec.Names) == 1 && spec.Names[0].Name != "_" {
			all = appendFields(all, spec.Names[0].Name, spec.Type)
		}
	}
	return all
}

func isLinked(decl *ast.FuncDecl) bool {
	return decl.Doc != nil && decl.Body != nil && slices.ContainsFunc(decl.Doc.List, func(comment *ast.Comment) bool {
		directive, _, _ := strings.Cut(comment.Text, " ")
		return directive == "//export" || directive == "//go:linkname" || directive == "//go:wasmexport"
	})
}

// isDeferred reports whether a variable's value has function literals, and makes no call that could run one.
func isDeferred(spec *ast.ValueSpec) bool {
	hasLiteral, hasCall := false, false
	ast.Inspect(spec, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			hasLiteral = true
			return false
		case *ast.CallExpr:
			_, callsResult := n.Fun.(*ast.CallExpr)
			hasCall = hasCall || callsResult || !strings.HasPrefix(types.ExprString(n.Fun), "sync.Once")
		}
		return !hasCall
	})
	return hasLiteral && !hasCall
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
				name: owner + "." + name.Name, kind: index.KindMethod, ident: name,
				start: startOf(method.Doc, method), body: method.End(), end: method.End(),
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
					name: owner + "." + name.Name, kind: index.KindField, ident: name,
					start: startOf(field.Doc, field), body: field.Type.End(), end: field.End(),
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
