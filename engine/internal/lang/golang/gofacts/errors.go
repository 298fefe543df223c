package gofacts

import (
	"context"
	"errors"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ast/astutil"

	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/lexer"
	"ripple/index"
)

// The codes of errors. go/types keeps its own to itself, so these go by how its messages start.
const (
	SyntaxError  = "syntax"
	NoImport     = "import"
	ImportCycle  = "cycle"
	Undefined    = "undefined"
	Unpromoted   = "unpromoted" // a member that a missing package may bring, through an embedded type
	NotUsed      = "unused"
	AnyTypeError = "type"
)

func (a *analyzer) Errors(ctx context.Context, job *analysis.Job, paths []string) (map[string][]analysis.Error, error) {
	p, tasks, err := a.plan(ctx, job, func(f *goFile) bool { return slices.Contains(paths, f.path) })
	if err != nil || len(tasks) == 0 {
		return nil, err
	}
	found := map[string][]analysis.Error{}
	var mu sync.Mutex
	err = a.run(ctx, p, queue{tasks: tasks, wanted: func() []string { return nil }}, func(x *extractor) {
		mu.Lock()
		defer mu.Unlock()
		if !x.crashed {
			found[x.file.path] = x.ownErrors()
		}
	})
	return found, err
}

// ownErrors returns the errors in a file. After one of syntax, the others mean little.
func (x *extractor) ownErrors() (found []analysis.Error) {
	isNewer := x.project.modules.newer[x.file.folder.module]
	add := func(offset int, spelled, code, message string) {
		isTimeless := code == NoImport || code == ImportCycle || code == NotUsed || message == "undefined: "+spelled
		found = append(found, analysis.Error{
			Span: index.Span{Start: offset, End: offset + len(spelled)}, Code: code, Message: message,
			MayBeNewer: isNewer && !isTimeless,
		})
	}
	text := x.text.Content
	if list, ok := errors.AsType[scanner.ErrorList](x.syntaxError); ok && len(list) > 0 {
		offset := min(list[0].Pos.Offset, len(text))
		add(offset, lexer.WordAt(text, offset), SyntaxError, list[0].Msg)
		return found
	}
	// go/types reports a package that is not found in only one of the files that import it.
	var missing []string
	for _, spec := range x.syntax.Imports {
		path := strings.Trim(spec.Path.Value, "\"`")
		own := x.project.imported(x.file.folder, path)
		isInPackage := !x.file.standsAlone() && !strings.HasSuffix(x.syntax.Name.Name, "_test")
		switch pkg, _ := x.Import(path); {
		case isInPackage && x.project.leadsTo(own, x.file.folder, map[*folder]bool{}):
			add(x.offset(spec.Path.Pos()), spec.Path.Value, ImportCycle, "the import of "+path+" makes a cycle")
		case path != "C" && (pkg == nil && own == nil || pkg != nil && pkg.Name() == ""):
			add(x.offset(spec.Path.Pos()), spec.Path.Value, NoImport, "could not import "+path)
			missing = append(missing, strings.ReplaceAll(path, "-", ""))
		}
	}
	for _, e := range x.errors {
		isContinued := strings.HasPrefix(e.Msg, "\t")
		if e.Pos < x.syntax.FileStart || e.Pos > x.syntax.FileEnd || isContinued || codeOf(e.Msg) == NoImport {
			continue
		}
		offset := min(x.offset(e.Pos), len(text))
		name := lexer.WordAt(text, offset)
		// Such a package may have any name in its path, as "github.com/labstack/echo/v5" has.
		isPackage := e.Msg == "undefined: "+name && strings.HasPrefix(text[offset:], name+".")
		switch {
		case isPackage && slices.ContainsFunc(missing, func(path string) bool { return strings.Contains(path, name) }):
		case codeOf(e.Msg) == Undefined && embedsUnknown(x.operandAt(e.Pos), map[types.Type]bool{}):
			add(offset, name, Unpromoted, e.Msg)
		default:
			add(offset, name, codeOf(e.Msg), e.Msg)
		}
	}
	slices.SortStableFunc(found, func(a, b analysis.Error) int { return a.Start - b.Start })
	return found
}

// operandAt returns the type of the value whose member is named at a position, or nil.
func (x *extractor) operandAt(pos token.Pos) types.Type {
	path, _ := astutil.PathEnclosingInterval(x.syntax, pos, pos)
	for _, n := range path {
		if selector, ok := n.(*ast.SelectorExpr); ok && selector.Sel.Pos() == pos {
			return x.info.Types[selector.X].Type // a package's name has no entry
		}
	}
	return nil
}

// embedsUnknown reports whether a type, which may be nil, embeds one that was not found, at any depth.
func embedsUnknown(typ types.Type, seen map[types.Type]bool) bool {
	if typ == nil || seen[typ] {
		return false
	}
	seen[typ] = true
	switch typ := pointee(typ).Underlying().(type) {
	case *types.Basic:
		return typ.Kind() == types.Invalid
	case *types.Struct:
		for field := range typ.Fields() {
			if field.Embedded() && embedsUnknown(field.Type(), seen) {
				return true
			}
		}
	case *types.Interface:
		for embedded := range typ.EmbeddedTypes() {
			if embedsUnknown(embedded, seen) {
				return true
			}
		}
	}
	return false
}

// leadsTo reports whether a package, which may be nil, is another or imports it in every build.
func (p *project) leadsTo(from, to *folder, seen map[*folder]bool) bool {
	if from == nil || from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(from.files, func(f *goFile) bool {
		isAlwaysBuilt := !f.isTest() && !f.standsAlone() && f.condition == nil
		return isAlwaysBuilt && slices.ContainsFunc(f.Imports, func(path string) bool {
			return p.leadsTo(p.imported(from, path), to, seen)
		})
	})
}

func codeOf(message string) string {
	switch {
	case strings.HasPrefix(message, "could not import"):
		return NoImport
	case strings.HasPrefix(message, "undefined:"), strings.Contains(message, " undefined (type"),
		strings.HasPrefix(message, "unknown field"):
		return Undefined
	case strings.HasPrefix(message, "declared and not used"), strings.HasSuffix(message, "and not used"):
		return NotUsed
	}
	return AnyTypeError
}
