package gofacts

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"reflect"
	"strconv"
	"strings"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// This file reads Go's syntax alone, with no types.

// Spelling describes Go's literals and comments.
var Spelling = &lexer.Syntax{
	LineComment:  "//",
	BlockComment: [2]string{"/*", "*/"},
	Quotes: []lexer.Quote{
		{Open: `"`, Close: `"`},
		{Open: "'", Close: "'"},
		{Open: "`", Close: "`", Multiline: true, Raw: true},
	},
	Directive: directive,
}

// spell fills in the code of a file, in the memory that it has.
func spell(code *syntax.Code, file *ast.File, text string) {
	code.Tokens = lexer.Append(code.Tokens[:0], text, Spelling)
	code.Words = code.Words[:0]
	start, role := 0, syntax.InCode
	add := func(label string, pos token.Pos, depth int) {
		start = max(start, int(pos-file.FileStart)) // a method's type starts before its name
		w := syntax.NewWord(label, start, depth)
		w.Role = role
		code.Words = append(code.Words, w)
	}
	depths := []int{0}
	visit := func(n ast.Node) bool {
		depth := depths[len(depths)-1]
		switch n.(type) {
		case nil:
			depths = depths[:len(depths)-1]
			return false
		case *ast.CommentGroup, *ast.EmptyStmt:
			return false
		case *ast.ParenExpr:
			depths = append(depths, depth)
			return true
		}
		add(labelOf(n), n.Pos(), depth)
		code.Words[len(code.Words)-1].Hash += shapeOf(n)
		depths = append(depths, depth+1)
		return true
	}
	for _, decl := range file.Decls {
		role = syntax.InCode
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			role = syntax.InImport
		}
		ast.Inspect(decl, visit)
	}
}

// labelOf returns a leaf's text, or else the kind of a node.
func labelOf(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Ident:
		return n.Name
	case *ast.BasicLit:
		if n.Kind == token.STRING || n.Kind == token.CHAR {
			return n.Value
		}
		return strings.ToLower(n.Value)
	}
	return reflect.TypeOf(n).String()
}

// shapeOf returns what a node says beyond its kind and its list of children: its operator,
// or which of its parts those children are.
func shapeOf(n ast.Node) uint64 {
	shape := func(number int, present ...bool) uint64 {
		sum := uint64(number)
		for _, is := range present {
			sum *= 2
			if is {
				sum++
			}
		}
		return checksum.Mix(0, sum)
	}
	switch n := n.(type) {
	case *ast.BinaryExpr:
		return shape(int(n.Op))
	case *ast.UnaryExpr:
		return shape(int(n.Op))
	case *ast.IncDecStmt:
		return shape(int(n.Tok))
	case *ast.BranchStmt:
		return shape(int(n.Tok))
	case *ast.GenDecl:
		return shape(int(n.Tok))
	case *ast.AssignStmt:
		return shape(int(n.Tok) + len(n.Lhs)<<8)
	case *ast.RangeStmt:
		return shape(int(n.Tok))
	case *ast.ChanType:
		return shape(int(n.Dir))
	case *ast.ValueSpec:
		return shape(len(n.Names), n.Type != nil)
	case *ast.TypeSpec:
		return shape(0, n.Assign.IsValid())
	case *ast.CallExpr:
		return shape(0, n.Ellipsis.IsValid())
	case *ast.CompositeLit:
		return shape(0, n.Type != nil)
	case *ast.FuncType:
		return shape(0, n.TypeParams != nil)
	case *ast.SliceExpr:
		return shape(0, n.Low != nil, n.High != nil, n.Max != nil)
	case *ast.ForStmt:
		return shape(0, n.Init != nil, n.Cond != nil, n.Post != nil)
	}
	return 0
}

// Read returns the syntax of a file. A language server's answers are asked for at its mentions.
func Read(s syntax.Source) *syntax.Document {
	const mode = parser.ParseComments | parser.SkipObjectResolution
	file, err := parser.ParseFile(token.NewFileSet(), s.Path, s.Text.Content, mode)
	var code syntax.Code
	spell(&code, file, s.Text.Content)
	r := reader{syntax.NewDocument(s, code), file}
	r.Global = true
	if err != nil {
		r.File.Gaps = append(r.File.Gaps, index.Gap{Cause: syntax.SyntaxErrors})
	}
	for d := range declarations(file) {
		decl := &syntax.Declaration{
			Span:   syntax.Span{Start: r.offset(d.start), End: r.offset(d.end)},
			NameAt: r.offset(d.ident.Pos()),
			BodyAt: r.offset(d.body),
			Name:   d.name, Kind: d.kind, Flags: flagsOf(d, s.Path, file.Name.Name),
		}
		surface := decl.Span
		if d.kind.Callable() {
			surface = decl.Heading()
		}
		r.Expose(r.Declare(decl), surface)
	}
	r.EndOutline()
	r.addContext()
	r.addImports()
	r.addMentions()
	return r.Document
}

type reader struct {
	*syntax.Document
	file *ast.File
}

func (r reader) offset(pos token.Pos) int {
	return min(max(int(pos-r.file.FileStart), 0), len(r.Text.Content))
}

func (r reader) addImports() {
	for _, spec := range r.file.Imports {
		module, _ := strconv.Unquote(spec.Path.Value) // a broken one is empty
		name := path.Base(module)
		r.Imported = append(r.Imported, name)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		r.Import(name, name, module)
		r.Add(module, r.offset(spec.Path.Pos()+1), syntax.Module, index.Import).Fallback.Outside = module
	}
}

func (r reader) addMentions() {
	declared := r.DeclaredNames()
	kinds := map[*ast.Ident]index.UseKind{}
	places := map[*ast.Ident]syntax.Place{}
	visit := func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.SelectorExpr:
			places[n.Sel] = syntax.Member
		case *ast.CallExpr:
			kinds[typeName(n.Fun)] = index.Call
		case *ast.CompositeLit:
			kinds[typeName(n.Type)] = index.Construct
		case *ast.IncDecStmt:
			kinds[typeName(n.X)] = index.Write
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				kinds[typeName(target)] = index.Write
			}
		case *ast.KeyValueExpr:
			if key, ok := n.Key.(*ast.Ident); ok {
				kinds[key] = index.Write
				places[key] = syntax.Key
			}
		case *ast.Field:
			if embedded := typeName(n.Type); len(n.Names) == 0 && embedded != nil {
				delete(declared, r.offset(embedded.Pos()))
			}
		case *ast.BasicLit:
			r.AddQuoted(syntax.Span{Start: r.offset(n.Pos()), End: r.offset(n.End())})
		case *ast.Ident:
			if !declared[r.offset(n.Pos())] {
				r.Add(n.Name, r.offset(n.Pos()), places[n], cmp.Or(kinds[n], index.Read))
			}
		}
		return true
	}
	for _, decl := range r.file.Decls {
		ast.Inspect(decl, visit)
	}
}
