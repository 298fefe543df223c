package gofacts

// This file finds the comments that Go's tools obey, and the lines that govern a whole file.

import (
	"go/ast"
	"go/build/constraint"
	"slices"
	"strings"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
)

// linters holds the tools whose directives change no program.
var linters = strings.Fields("nolint lint revive nosec gosec exhaustive")

// directive knows "//tool:word", "//export" and "//line", and the "// +marker" of generators.
// The lines that constrain a build have two spellings, and are left to [constraintOf].
func directive(comment string) lexer.Directive {
	text, isLine := strings.CutPrefix(comment, "//")
	first, _, _ := strings.Cut(text, " ")
	tool, word, _ := strings.Cut(first, ":")
	marker, isMarked := strings.CutPrefix(strings.TrimSpace(text), "+")
	switch {
	case !isLine, constraint.IsGoBuild(comment), constraint.IsPlusBuild(comment), slices.Contains(linters, tool):
	case first == "export", first == "line", startsSmall(tool) && startsSmall(word), isMarked && startsSmall(marker):
		return lexer.Directive{Says: text, Governs: first == "go:debug"}
	}
	return lexer.Directive{}
}

func startsSmall(word string) bool { return word != "" && 'a' <= word[0] && word[0] <= 'z' }

// constraintOf returns the condition under which a file is built, as gofmt spells it.
func constraintOf(file *ast.File) string {
	var all constraint.Expr
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, comment := range group.List {
			switch expr, err := constraint.Parse(comment.Text); {
			case err != nil:
			case constraint.IsGoBuild(comment.Text):
				return expr.String()
			case all == nil:
				all = expr
			default:
				all = &constraint.AndExpr{X: all, Y: expr}
			}
		}
	}
	if all == nil {
		return ""
	}
	return all.String()
}

// addContext notes what governs the file, and its blank variables, whose values are made in order.
func (r reader) addContext() {
	r.Loading = syntax.Initialized
	r.GovernFile(checksum.String(checksum.String(0, r.file.Name.Name), constraintOf(r.file)))
	for _, decl := range r.file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.ValueSpec:
				r.Statements = append(r.Statements, syntax.Span{Start: r.offset(spec.Pos()), End: r.offset(spec.End())})
			case *ast.ImportSpec:
				if spec.Path.Value == `"C"` {
					r.GovernFile(checksum.String(0, group.Doc.Text()+spec.Doc.Text()))
				} else if spec.Name != nil && spec.Name.Name == "." {
					r.GovernFile(checksum.String(0, spec.Path.Value))
				}
			}
		}
	}
}
