package gofacts

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// An extractor draws the facts of one file from a checked package.
type extractor struct {
	*task
	*checker
	file   *goFile
	text   *source.Text
	syntax *ast.File
	facts  *index.File

	syntaxError error

	owners []owner            // the declarations, in source order
	shaped map[index.Ref]bool // the interfaces that have a shape in facts

	passive struct{ start, end token.Pos } // the last code that only checks a type
}

// An owner is the range of one declaration.
type owner struct {
	start, end token.Pos
	symbol     int
	outer      int // the index of the owner around it, or -1
}

func (x *extractor) offset(pos token.Pos) int {
	return min(max(int(pos-x.syntax.FileStart), 0), len(x.text.Content))
}

var codeBuffers = sync.Pool{New: func() any { return new(syntax.Code) }}

func (x *extractor) addSymbols() {
	var common index.Flags
	if x.file.isTest() {
		common |= index.TestCode
	}
	if ast.IsGenerated(x.syntax) {
		common |= index.Generated
	}
	x.facts.Symbols[0].Flags = common

	numbers := map[string]int{}
	for d := range declarations(x.syntax) {
		n, ok := numbers[d.name]
		if !ok {
			n = len(x.facts.Symbols)
			numbers[d.name] = n
			x.facts.Symbols = append(x.facts.Symbols, index.Symbol{
				Name:  d.name,
				Kind:  d.kind,
				Flags: common | flagsOf(d, x.file.path, x.file.Package),
			})
		}
		start := x.offset(d.start)
		end := max(x.offset(d.end), start)
		symbol := &x.facts.Symbols[n]
		symbol.Decls = append(symbol.Decls, index.Decl{
			Start: start,
			Name:  x.offset(d.ident.Pos()),
			Body:  min(max(x.offset(d.body), start), end),
			End:   end,
		})
		x.addOwner(d, n)
	}

	code := codeBuffers.Get().(*syntax.Code)
	defer codeBuffers.Put(code)
	spell(code, x.syntax, x.text.Content)
	code.AddDirectives(x.text.Content, Spelling)
	syntax.Describe(x.facts, x.text, *code)
	x.hashTopLevel(*code)
	x.facts.Doc = index.Span{Start: x.offset(startOf(x.syntax.Doc, x.syntax)), End: x.offset(x.syntax.Name.End())}

	for d := range declarations(x.syntax) {
		switch object := x.info.Defs[d.ident].(type) {
		case *types.Const: // with iota, a constant's place decides its value
			symbol := &x.facts.Symbols[numbers[d.name]]
			symbol.CodeHash = checksum.String(symbol.CodeHash, object.Val().ExactString())
		case *types.Func:
			x.hashFunction(&x.facts.Symbols[numbers[d.name]], d, object)
		case *types.TypeName:
			x.addTypeShape(object)
		}
	}
}

// hashFunction amends a function's hashes by what only Go can know: its parameters'
// names are no part of its signature, and an example's comments are what it must print.
func (x *extractor) hashFunction(symbol *index.Symbol, d declaration, function *types.Func) {
	var f fingerprinter
	signature := function.Signature()
	f.add(signature)
	if signature.Recv() != nil && !types.IsInterface(signature.Recv().Type()) {
		f.add(signature.Recv().Type())
	}
	if !f.generic && !f.invalid {
		symbol.SignatureHash = f.hash
	}
	for _, group := range x.syntax.Comments {
		isExample := symbol.Flags&index.TestCase != 0 && strings.HasPrefix(d.name, "Example")
		if isExample && d.body < group.Pos() && group.End() < d.end {
			symbol.CodeHash = checksum.String(symbol.CodeHash, group.Text())
		}
	}
}

func (x *extractor) addOwner(d declaration, symbol int) {
	outer := len(x.owners) - 1
	for outer >= 0 && x.owners[outer].end < d.end {
		outer = x.owners[outer].outer
	}
	x.owners = append(x.owners, owner{d.start, d.end, symbol, outer})
}

// hashTopLevel hashes the only code of a Go file that is in no symbol, and does not govern
// them all: its loose directives and its blank declarations. The "var (" around a group is not code.
func (x *extractor) hashTopLevel(code syntax.Code) {
	var hash uint64
	for _, w := range code.Words {
		if w.Role == syntax.InDirective && x.ownerAt(x.syntax.FileStart+token.Pos(w.Start)) == 0 {
			hash = checksum.Mix(hash, w.Hash)
		}
	}
	for _, decl := range x.syntax.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			if value, ok := spec.(*ast.ValueSpec); ok && len(value.Values) > 0 && x.ownerAt(spec.Pos()) == 0 {
				hash = code.Hash(hash, syntax.Span{Start: x.offset(spec.Pos()), End: x.offset(spec.End())})
			}
		}
	}
	x.facts.Symbols[0].CodeHash = hash
}

// The methods that libraries look for in any value that they are given, without parameters and with.
var (
	askedByReflection = strings.Fields(`String GoString Error Unwrap LogValue Value IsZero
		MarshalJSON MarshalText MarshalBinary MarshalYAML GobEncode`)
	givenByReflection = strings.Fields(`Format Is As Scan AppendText AppendBinary MarshalXML MarshalXMLAttr
		UnmarshalJSON UnmarshalText UnmarshalBinary UnmarshalXML UnmarshalXMLAttr UnmarshalYAML GobDecode`)
)

func (d declaration) isCalledByReflection() bool {
	if d.hasParameters {
		return slices.Contains(givenByReflection, d.ident.Name)
	}
	return slices.Contains(askedByReflection, d.ident.Name)
}

func flagsOf(d declaration, file, packageName string) (flags index.Flags) {
	name := d.ident.Name
	isTest := strings.HasSuffix(file, "_test.go")
	hidden := isTest || packageName == "main" || slices.Contains(strings.Split(file, "/"), "internal")
	if token.IsExported(name) && !hidden {
		flags |= index.Public
	}
	switch {
	case d.kind == index.KindMethod && d.isCalledByReflection(), d.isLinked:
		flags |= index.Implicit
	case d.isDeferred:
		flags |= index.Deferred
	case d.kind != index.KindFunction:
	case isTest && (name == "init" || name == "TestMain"):
		flags |= index.Implicit | index.SetUp
	case name == "init", name == "main" && packageName == "main":
		flags |= index.Implicit
	case isTest && isTestName(name):
		flags |= index.TestCase
	}
	return flags
}

// isTestName reports whether `go test -run` can run a function of this name.
func isTestName(name string) bool {
	return slices.ContainsFunc([]string{"Test", "Example", "Fuzz"}, func(prefix string) bool {
		rest, ok := strings.CutPrefix(name, prefix)
		next, _ := utf8.DecodeRuneInString(rest)
		return ok && !unicode.IsLower(next)
	})
}

// addEmbeds records the patterns of each //go:embed line as uses by its variable.
func (x *extractor) addEmbeds() {
	for _, group := range x.syntax.Comments {
		for _, comment := range group.List {
			rest, ok := strings.CutPrefix(comment.Text, "//go:embed ")
			for rest = strings.TrimSpace(rest); ok && rest != ""; rest = strings.TrimSpace(rest) {
				pattern, _, _ := strings.Cut(strings.ReplaceAll(rest, "\t", " "), " ")
				length := len(pattern)
				if quoted, err := strconv.QuotedPrefix(rest); err == nil {
					pattern, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
					length = len(quoted)
				}
				pattern = path.Join(path.Dir(x.file.path), strings.TrimPrefix(pattern, "all:"))
				x.add(comment.Pos(), index.Files.Ref("/"+pattern), index.Require)
				rest = rest[length:]
			}
		}
	}
}
