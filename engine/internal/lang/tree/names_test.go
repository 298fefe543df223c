//go:build cgo

package tree

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	kotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
	csharp "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"
	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// grammars holds those whose trees each folder of lang reads.
var grammars = map[string][]unsafe.Pointer{
	"c":          {c.Language(), cpp.Language()},
	"csharp":     {csharp.Language()},
	"java":       {java.Language()},
	"kotlin":     {kotlin.Language()},
	"php":        {php.LanguagePHP()},
	"python":     {python.Language()},
	"ruby":       {ruby.Language()},
	"rust":       {rust.Language()},
	"typescript": {typescript.LanguageTypescript(), typescript.LanguageTSX(), javascript.Language()},
}

// A query is checked when it is compiled. A name in Go code that no grammar has would only never match.
func TestNamesInGoAreThoseOfTheGrammar(t *testing.T) {
	known := map[string]names{}
	for folder, list := range grammars {
		for _, grammar := range list {
			more := loadNames(grammar)
			for _, reader := range []string{folder, "syntax"} {
				all := known[reader]
				all.kinds = append(all.kinds, more.kinds...)
				all.fields = append(all.fields, more.fields...)
				known[reader] = all
			}
		}
	}
	parsers, _ := filepath.Glob("../*/grammar.go")
	for _, file := range parsers {
		if folder := filepath.Base(filepath.Dir(file)); known[folder].kinds == nil {
			t.Errorf("the grammar of %s is not listed here", folder)
		}
	}
	for folder, grammar := range known {
		positions := token.NewFileSet()
		found := findNames(parseFolder(t, positions, folder))
		if len(found) == 0 {
			t.Errorf("found no names in %s", folder)
		}
		for _, name := range found {
			if name.isField && !slices.Contains(grammar.fields, name.text) {
				t.Errorf("%s: there is no field %q", positions.Position(name.at), name.text)
			} else if !name.isField && !slices.Contains(grammar.kinds, name.text) {
				t.Errorf("%s: there is no kind %q", positions.Position(name.at), name.text)
			}
		}
	}
}

func TestNamesAreFoundInEachForm(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", `package p
var list, split, table = []string{"k1"}, strings.Fields("k2 k3"), map[string]int{"k4": 1}
var rules = map[string]syntax.Rule{"k5": {Form: syntax.Index, Of: "f1|(k6)|0|."}}
var grammar = syntax.Grammar{Query: "no", Same: map[string]string{"k7": "k8"}}
func f() {
	n.Field("f2").Within(list...).Part("k9").Is("k10", tree.Error)
	_ = slices.Contains(split, n.Kind()) && table[n.Kind()] > 0 && n.Role() != "f3" && n.Says("no")
	switch n.Kind() { case "k11": }
}`, 0)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, name := range findNames([]*ast.File{file}) {
		got = append(got, name.text)
		if name.isField != (name.text[0] == 'f') {
			t.Errorf("%s is taken for the wrong sort of name", name.text)
		}
	}
	slices.Sort(got)
	if want := strings.Fields("f1 f2 f3 k1 k10 k11 k2 k3 k4 k5 k6 k7 k8 k9"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func parseFolder(t *testing.T, positions *token.FileSet, folder string) (files []*ast.File) {
	paths, _ := filepath.Glob(filepath.Join("..", folder, "*.go"))
	for _, path := range paths {
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

// A grammarName is a string that Go code takes for a kind of node, or for a field.
type grammarName struct {
	text    string
	isField bool
	at      token.Pos
}

// A nameFinder gathers those of one package.
type nameFinder struct {
	values map[string]ast.Expr // of its variables and constants
	found  []grammarName
}

func findNames(files []*ast.File) []grammarName {
	f := &nameFinder{values: map[string]ast.Expr{}}
	for _, file := range files {
		for n := range ast.Preorder(file) {
			if spec, ok := n.(*ast.ValueSpec); ok && len(spec.Names) == len(spec.Values) {
				for i, name := range spec.Names {
					f.values[name.Name] = spec.Values[i]
				}
			}
		}
	}
	for _, file := range files {
		for n := range ast.Preorder(file) {
			f.visit(n)
		}
	}
	return f.found
}

func (f *nameFinder) visit(n ast.Node) {
	switch n := n.(type) {
	case *ast.CallExpr:
		switch selected(n.Fun) {
		case "Is", "Part", "Within":
			if method, ok := n.Fun.(*ast.SelectorExpr); ok && selected(method.X) != "lang" { // whose Within is of paths
				f.add(false, n.Args...)
			}
		case "Field":
			f.add(true, n.Args...)
		case "Contains":
			f.addCompared(n.Args[len(n.Args)-1], n.Args[0])
		case "partOf":
			f.addParts(n.Args[1])
		}
	case *ast.BinaryExpr:
		f.addCompared(n.X, n.Y)
	case *ast.IndexExpr:
		f.addCompared(n.Index, n.X)
	case *ast.SwitchStmt:
		for _, clause := range n.Body.List {
			f.addCompared(n.Tag, clause.(*ast.CaseClause).List...)
		}
	case *ast.CompositeLit:
		f.visitLiteral(n)
	}
}

// visitLiteral reads the tables of a dialect and of a grammar.
func (f *nameFinder) visitLiteral(literal *ast.CompositeLit) {
	table, isMap := literal.Type.(*ast.MapType)
	for _, element := range literal.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		switch {
		case !ok:
		case selected(literal.Type) == "Rule":
			f.addParts(pair.Value)
		case isMap && selected(table.Value) == "Rule":
			f.add(false, pair.Key)
			if rule, ok := pair.Value.(*ast.CompositeLit); ok && rule.Type == nil {
				f.visitLiteral(&ast.CompositeLit{Type: table.Value, Elts: rule.Elts})
			}
		case selected(literal.Type) == "Grammar" && selected(pair.Key) == "Same":
			for n := range ast.Preorder(pair.Value) {
				if text, ok := n.(*ast.BasicLit); ok {
					f.add(false, text)
				}
			}
		}
	}
}

// addCompared adds the strings that an expression is held against, if that is a node's kind or role.
func (f *nameFinder) addCompared(subject ast.Expr, others ...ast.Expr) {
	if call, ok := subject.(*ast.CallExpr); ok && (selected(call.Fun) == "Kind" || selected(call.Fun) == "Role") {
		f.add(selected(call.Fun) == "Role", others...)
	}
}

// addParts adds the names in a part of a syntax.Rule.
func (f *nameFinder) addParts(where ast.Expr) {
	for _, text := range f.stringsOf(where) {
		for choice := range strings.SplitSeq(text, "|") {
			if kind, ok := strings.CutPrefix(choice, "("); ok {
				f.found = append(f.found, grammarName{strings.TrimSuffix(kind, ")"), false, where.Pos()})
			} else if token.IsIdentifier(choice) || token.IsKeyword(choice) {
				f.found = append(f.found, grammarName{choice, true, where.Pos()})
			}
		}
	}
}

func (f *nameFinder) add(isField bool, expressions ...ast.Expr) {
	for _, e := range expressions {
		for _, text := range f.stringsOf(e) {
			f.found = append(f.found, grammarName{text, isField, e.Pos()})
		}
	}
}

// stringsOf returns the strings of a literal, a list or a map's keys, or of a variable that is set to one.
func (f *nameFinder) stringsOf(e ast.Expr) (texts []string) {
	switch e := e.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(e.Value); err == nil && e.Kind == token.STRING && text != "" {
			return []string{text}
		}
	case *ast.Ident:
		return f.stringsOf(f.values[e.Name])
	case *ast.KeyValueExpr:
		return f.stringsOf(e.Key)
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			texts = append(texts, f.stringsOf(element)...)
		}
	case *ast.CallExpr:
		if selected(e.Fun) == "Fields" {
			return strings.Fields(strings.Join(f.stringsOf(e.Args[0]), " "))
		}
	}
	return texts
}

// selected returns the last name of an expression such as a.b.
func selected(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}
