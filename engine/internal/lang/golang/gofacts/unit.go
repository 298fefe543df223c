package gofacts

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"runtime"
	"sync"

	"ripple/index"
)

// A unit is the declarations of one package in one build, as importers see them.
// The units' imports have no cycles, so checking them in parallel cannot deadlock.
type unit struct {
	id      uint64 // of a project's unit: covers its sources and its imports' ids
	path    string
	imports map[string]*unit
	sources func() []sourceFile // without bodies; called at most once

	once     sync.Once
	pkg      *types.Package
	declared map[types.Object]index.Ref // nil outside the project
}

type sourceFile struct {
	path string // in the project, or empty outside it
	text string
}

// cpu admits as many parsers and checkers as there are cores, which also bounds
// the number of syntax trees in memory.
var cpu = make(chan struct{}, runtime.GOMAXPROCS(0))

func onCPU(work func()) {
	cpu <- struct{}{}
	defer func() { <-cpu }()
	work()
}

// checkAll checks units and what they import, in parallel. It returns early only
// if the context ends, and the work then goes on, to be found done next time.
func checkAll(ctx context.Context, units map[string]*unit) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		checkEach(units)
	}()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func checkEach(units map[string]*unit) {
	var wg sync.WaitGroup
	for _, u := range units {
		wg.Go(func() { u.once.Do(u.check) })
	}
	wg.Wait()
}

func (u *unit) check() {
	if u.pkg != nil { // it came from export data
		return
	}
	checkEach(u.imports)
	onCPU(func() {
		c := newChecker(u.path, u.imports)
		for _, file := range u.sources() {
			c.parse(file, 0)
		}
		u.sources = nil
		c.check(true)
		u.pkg, u.declared = c.pkg, c.declared
	})
}

// A checker parses and type-checks one package. Errors are ordinary: go/types
// resolves all that it can around them.
type checker struct {
	fset     *token.FileSet
	imports  map[string]*unit
	files    []parsedFile
	pkg      *types.Package
	info     *types.Info
	declared map[types.Object]index.Ref
	crashed  bool          // go/types gave up half-way
	errors   []types.Error // unless bodies are skipped
}

type parsedFile struct {
	path   string
	syntax *ast.File
	err    error
}

func newChecker(path string, imports map[string]*unit) *checker {
	return &checker{fset: token.NewFileSet(), imports: imports, pkg: types.NewPackage(path, ""), info: &types.Info{}}
}

func (c *checker) parse(file sourceFile, mode parser.Mode) parsedFile {
	syntax, err := parser.ParseFile(c.fset, "", file.text, mode|parser.SkipObjectResolution|parser.AllErrors)
	parsed := parsedFile{file.path, syntax, err}
	if syntax.Name.Name != "" {
		c.files = append(c.files, parsed)
	}
	return parsed
}

var errNotImported = errors.New("not imported")

// Import implements [types.Importer].
func (c *checker) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if u := c.imports[path]; u != nil {
		return u.pkg, nil
	}
	return nil, errNotImported
}

func (c *checker) check(skipBodies bool) {
	var files []*ast.File
	for _, file := range c.files {
		files = append(files, file.syntax)
		if file.path != "" && c.info.Defs == nil {
			c.info.Defs = map[*ast.Ident]types.Object{}
		}
	}
	c.run(files, skipBodies)
	if c.info.Defs == nil {
		return
	}
	c.declared = map[types.Object]index.Ref{}
	for _, file := range c.files {
		for d := range declarations(file.syntax) {
			if object := c.info.Defs[d.ident]; object != nil {
				c.declared[object] = index.Ref{Path: file.path, Name: d.name}
			}
		}
	}
}

func (c *checker) run(files []*ast.File, skipBodies bool) {
	defer func() { c.crashed = recover() != nil }()
	config := &types.Config{
		Importer:                 c,
		IgnoreFuncBodies:         skipBodies,
		FakeImportC:              true,
		DisableUnusedImportCheck: skipBodies,
		Error: func(err error) {
			if e, ok := errors.AsType[types.Error](err); ok && !skipBodies {
				c.errors = append(c.errors, e)
			}
		},
	}
	_ = types.NewChecker(config, c.fset, c.pkg, c.info).Files(files) // it returns the first of those errors
}
