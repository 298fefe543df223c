package gofacts

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/bug"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A task checks one package in one build, to draw the facts of some of its files.
// The others take part without their bodies.
type task struct {
	project *project
	folder  *folder
	build   build
	stale   []*goFile
	others  []*goFile

	// visible holds what each project package that the task can see declares.
	visible map[*types.Package]map[types.Object]index.Ref
}

// tasks groups a folder's stale files by package and build. Tests are checked apart,
// so that no other file's facts depend on them.
func (p *project) tasks(dir *folder, stale []*goFile) []*task {
	var tasks []*task
	for _, f := range stale {
		i := slices.IndexFunc(tasks, func(t *task) bool {
			return t.takes(f) && t.build == p.buildOf(f) && t.stale[0].isTest() == f.isTest()
		})
		if i < 0 {
			i = len(tasks)
			tasks = append(tasks, &task{project: p, folder: dir, build: p.buildOf(f)})
		}
		tasks[i].stale = append(tasks[i].stale, f)
	}
	for _, t := range tasks {
		withTests := t.stale[0].isTest()
		for _, f := range dir.files {
			if t.takes(f) && t.build.allows(f.condition) && (withTests || !f.isTest()) && !slices.Contains(t.stale, f) {
				t.others = append(t.others, f)
			}
		}
	}
	return tasks
}

func (p *project) buildOf(f *goFile) build {
	b, _ := p.nearest(f.condition)
	return b
}

// takes reports whether a file belongs to the task's package.
func (t *task) takes(f *goFile) bool {
	first := t.stale[0]
	return f.Package == first.Package && !f.standsAlone() && !first.standsAlone()
}

// isExternalTest reports whether the task's package is a "_test" one.
func (t *task) isExternalTest() bool {
	return t.stale[0].isTest() && strings.HasSuffix(t.stale[0].Package, "_test")
}

// importPaths returns the imports that the task must resolve.
func (t *task) importPaths() []string {
	var paths []string
	for _, f := range t.stale {
		paths = append(paths, f.Imports...)
	}
	return sortedSet(append(paths, exposed(t.others)...))
}

func exposed(files []*goFile) []string {
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Exposed...)
	}
	return sortedSet(paths)
}

func sortedSet(s []string) []string {
	slices.Sort(s)
	return slices.Compact(s)
}

// read returns a file's text, if it is still the text that the tree was taken of.
func (p *project) read(f *goFile) (*source.Text, error) {
	text, err := p.tree.Read(f.path)
	if err == nil && text.Hash != f.hash {
		err = fmt.Errorf("%s changed while it was read", f.path)
	}
	return text, err
}

// loadBare makes sure that files have their source without bodies.
func (p *project) loadBare(files []*goFile) error {
	for _, f := range files {
		if f.bare == "" {
			text, err := p.read(f)
			if err != nil {
				return err
			}
			_, f.bare = scanHeader(text.Content)
		}
	}
	return nil
}

// run checks the package, given what it imports, and hands on each stale file.
func (t *task) run(ctx context.Context, imports map[string]*unit, finish func(*extractor)) (err error) {
	if err := checkAll(ctx, imports); err != nil {
		return err
	}
	t.visible = map[*types.Package]map[types.Object]index.Ref{}
	t.see(imports)
	onCPU(func() { err = t.check(imports, finish) })
	t.visible = nil
	return err
}

func (t *task) see(units map[string]*unit) {
	for _, u := range units {
		if u.declared != nil && t.visible[u.pkg] == nil {
			t.visible[u.pkg] = u.declared
			t.see(u.imports)
		}
	}
}

func (t *task) check(imports map[string]*unit, finish func(*extractor)) (err error) {
	defer bug.Recover(&err)
	importPath := t.project.modules.importPath(t.folder.path)
	if t.isExternalTest() {
		importPath += "_test"
	}
	c := newChecker(importPath, imports)

	// Files go in by path: of two that declare a name, the same one must win
	// whichever of them is stale.
	var extractors []*extractor
	for _, f := range t.folder.files {
		if slices.Contains(t.others, f) {
			c.parse(sourceFile{f.path, f.bare}, 0)
		} else if slices.Contains(t.stale, f) {
			x, err := t.parse(c, f)
			if err != nil {
				return err
			}
			extractors = append(extractors, x)
		}
	}
	c.info.Uses = map[*ast.Ident]types.Object{}
	c.info.Types = map[ast.Expr]types.TypeAndValue{}
	c.info.Selections = map[*ast.SelectorExpr]*types.Selection{}
	c.check(false)

	for _, x := range extractors {
		finish(x)
	}
	return nil
}

// extract returns the facts of a file that has been checked.
func (x *extractor) extract() *index.File {
	x.addSymbols()
	x.addUses()
	x.addGaps()
	x.wire()
	syntax.NoteLoose(x.facts, x.text)
	return x.facts
}

func (t *task) parse(c *checker, f *goFile) (*extractor, error) {
	text, err := t.project.read(f)
	if err != nil {
		return nil, err
	}
	parsed := c.parse(sourceFile{f.path, text.Content}, parser.ParseComments)
	x := &extractor{task: t, checker: c, file: f, text: text, syntax: parsed.syntax, shaped: map[index.Ref]bool{}}
	x.facts = syntax.NewFile(f.path, "go", text)
	x.facts.Memo = f.memo()
	x.syntaxError = parsed.err
	if parsed.err != nil {
		x.facts.Gaps = append(x.facts.Gaps, index.Gap{Cause: syntax.SyntaxErrors})
	}
	return x, nil
}

func (x *extractor) addGaps() {
	if x.crashed {
		x.facts.Gaps = append(x.facts.Gaps, index.Gap{Cause: "the Go type checker gave up on the package"})
	}
	for _, importPath := range x.file.Imports {
		if importPath != "unsafe" && x.imports[importPath] == nil {
			x.facts.Gaps = append(x.facts.Gaps, x.gapOfImport(importPath))
			break
		}
	}
}

// gapOfImport returns the gap of a file whose import was not found.
func (x *extractor) gapOfImport(importPath string) index.Gap {
	switch {
	case x.project.imported(x.file.folder, importPath) != nil:
		return index.Gap{Cause: "an import cycle may hide some uses"}
	case x.project.modules.problem != "":
		return index.Gap{Cause: "imports were not found; mend " + x.project.modules.problem}
	case x.project.modules.tools.Binary == "":
		return index.Gap{Cause: "Go is not on PATH, so imported types are unknown; install it from go.dev/dl"}
	}
	where := ""
	if module := x.file.folder.module; module != "." && module != "" {
		where = " in " + module
	}
	return index.Gap{
		Cause: "run `go mod download`" + where + ", as imports were not found", Detail: importPath,
		Reach: index.OnlyNames, Names: x.unknownNames(),
	}
}

// unknownNames returns the names that the file uses and the type checker could not resolve.
func (x *extractor) unknownNames() []string {
	var names []string
	for _, use := range x.facts.Uses {
		if use.To.Space.IsDoubt() && use.To.Space != index.Quoted {
			names = append(names, use.To.Name)
		}
	}
	return sortedSet(names)
}

// twins returns the symbols that other builds declare in place of one, as far as
// those builds have the file at hand too.
func (x *extractor) twins(ref index.Ref) []index.Ref {
	dir := x.project.folders[path.Dir(ref.Path)]
	if dir == nil || len(dir.variants[ref.Name]) < 2 {
		return nil
	}
	variants := dir.variants[ref.Name]
	i := slices.IndexFunc(variants, func(f *goFile) bool { return f.path == ref.Path })
	var twins []index.Ref
	for j, f := range variants {
		if i < 0 || i == j || f.Package != variants[i].Package || f.isTest() && !x.file.isTest() {
			continue
		}
		if _, ok := x.project.nearest(both(x.file.condition, f.condition)); ok {
			twins = append(twins, index.Ref{Path: f.path, Name: ref.Name})
		}
	}
	return twins
}
