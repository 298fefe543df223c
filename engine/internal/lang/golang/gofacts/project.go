package gofacts

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"go/build/constraint"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"ripple/engine/internal/base/bug"
	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/analysis"
	"ripple/index"
)

// A project is the Go files of one tree, with how they depend on one another.
type project struct {
	tree    analysis.Tree
	modules *modules
	usual   build // the user's system and tags
	folders map[string]*folder
	order   []*folder // by path

	everything uint64   // a hash of every file's surface
	resolved   sync.Map // of a module's folder and an import path, to a *folder
	builds     sync.Map // of a condition's text, to its nearest build
}

type folder struct {
	path, module string
	files        []*goFile
	variants     map[string][]*goFile // the files with a condition that declare each name

	keys     [2]uint64 // of what it shows to other files, without and with its tests
	visiting bool
}

type goFile struct {
	*header
	path      string
	hash      uint64
	folder    *folder
	condition constraint.Expr // nil if it is in every build
	key       uint64          // of all that its facts depend on
	bare      string          // its source without bodies, if that is at hand
}

func (f *goFile) isTest() bool { return strings.HasSuffix(f.path, "_test.go") }

// standsAlone reports whether the go command leaves a file out of its package,
// as it does a generator that is run by name.
func (f *goFile) standsAlone() bool {
	name := path.Base(f.path)
	return name[0] == '_' || name[0] == '.' || slices.Contains(strings.Fields(f.Build), "ignore")
}

func (f *goFile) importable() bool {
	return !f.isTest() && !f.standsAlone() && f.Package != "main" && f.Package != ""
}

// A file's memo is its key, then its header as JSON.
const keySize = 8

func (f *goFile) memo() []byte {
	data, _ := json.Marshal(f.header) // it holds only strings and numbers
	return append(binary.LittleEndian.AppendUint64(nil, f.key), data...)
}

// current reports whether facts are still the file's.
func (f *goFile) current(facts *index.File) bool {
	isWhole := facts != nil && !facts.Pending && len(facts.Memo) > keySize
	return isWhole && binary.LittleEndian.Uint64(facts.Memo) == f.key
}

// loadFiles fills in the folders. It reads only the files that have changed.
func (p *project) loadFiles(ctx context.Context, job *analysis.Job, known map[string]*goFile) error {
	files := make([]*goFile, len(job.Paths))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range job.Paths {
		f := &goFile{path: name}
		files[i] = f
		f.hash, _ = p.tree.Hash(name)
		if old := known[name]; old != nil && old.hash == f.hash {
			f.header = old.header
			f.condition = old.condition
			f.bare = old.bare
			continue
		}
		group.Go(func() (err error) {
			defer bug.Recover(&err)
			if err := p.loadHeader(f, job.Previous[name]); err != nil {
				return err
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, f := range files {
		p.addFile(f)
	}
	return nil
}

func (p *project) loadHeader(f *goFile, previous *index.File) (err error) {
	defer bug.Recover(&err)
	isCurrent := previous != nil && previous.Hash == f.hash && !previous.Pending && len(previous.Memo) > keySize
	if isCurrent && json.Unmarshal(previous.Memo[keySize:], &f.header) == nil {
		f.condition = conditionOf(f.path, f.Build)
		return nil
	}
	text, err := p.read(f)
	if err != nil {
		return err
	}
	h, bare := scanHeader(text.Content)
	f.header = &h
	f.bare = bare
	f.condition = conditionOf(f.path, h.Build)
	if f.condition != nil {
		for d := range declarations(newChecker("", nil).parse(sourceFile{text: bare}, 0).syntax) {
			h.Names = append(h.Names, d.name)
		}
		h.Names = sortedSet(h.Names)
	}
	return nil
}

func (p *project) addFile(f *goFile) {
	name := path.Dir(f.path)
	f.folder = p.folders[name]
	if f.folder == nil {
		f.folder = &folder{path: name, variants: map[string][]*goFile{}}
		f.folder.module, _ = p.modules.moduleOf(name)
		p.folders[name] = f.folder
		p.order = append(p.order, f.folder)
	}
	f.folder.files = append(f.folder.files, f)
	p.everything = checksum.Mix(checksum.String(p.everything, f.path), f.Surface)
	for _, name := range f.Names {
		if !f.standsAlone() && name != "init" {
			f.folder.variants[name] = append(f.folder.variants[name], f)
		}
	}
}

// imported returns the project's folder that an import means, or nil.
func (p *project) imported(from *folder, importPath string) *folder {
	key := [2]string{from.module, importPath}
	if strings.HasPrefix(importPath, ".") {
		key[0] = from.path
	}
	found, ok := p.resolved.Load(key)
	if !ok {
		var to *folder
		isFolder := func(name string) bool { return p.folders[name] != nil }
		if name, ok := p.modules.inProject(from.path, importPath, isFolder); ok && importPath != "unsafe" {
			to = p.folders[name]
		}
		found, _ = p.resolved.LoadOrStore(key, to)
	}
	return found.(*folder)
}

// unindexedImports returns the absolute folders of the packages that are imported
// from within the project's modules but are not indexed: test data, or generated
// code that git ignores. They serve as dependencies do.
func (p *project) unindexedImports() []string {
	var dirs []string
	for _, from := range p.order {
		for _, f := range from.files {
			for _, importPath := range f.Imports {
				if p.imported(from, importPath) == nil {
					dirs = append(dirs, importPath)
				}
			}
		}
	}
	dirs = sortedSet(dirs)
	for i, importPath := range dirs {
		dirs[i] = p.modules.unindexed(importPath)
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" })
}

// nearest returns the build nearest to the usual one that meets a condition.
func (p *project) nearest(condition constraint.Expr) (build, bool) {
	if p.usual.allows(condition) {
		return p.usual, true
	}
	text := condition.String()
	found, ok := p.builds.Load(text)
	if !ok {
		found, _ = p.usual.nearest(condition)
		p.builds.Store(text, found)
	}
	return found.(build), found != p.usual
}

// setKeys gives each file a key that covers its own text, the declarations of its
// package, and those of the packages that it can see through its imports. An
// edit inside a body therefore changes one key.
func (p *project) setKeys(environment uint64) {
	for _, dir := range p.order {
		for _, f := range dir.files {
			f.key = checksum.Mix(checksum.Mix(environment, f.hash), p.folderKey(dir, f.isTest()))
			f.key = p.mixImports(f.key, dir, f.Imports)
		}
	}
}

func (p *project) mixImports(key uint64, from *folder, imports []string) uint64 {
	for _, importPath := range imports {
		if to := p.imported(from, importPath); to != nil {
			key = checksum.Mix(key, p.folderKey(to, false))
		}
	}
	return key
}

func (p *project) folderKey(dir *folder, tests bool) uint64 {
	key := &dir.keys[0]
	if tests {
		key = &dir.keys[1]
	} else if dir.visiting { // an import cycle, in which anything may matter
		return p.everything
	}
	if *key != 0 {
		return *key
	}
	dir.visiting = !tests
	sum := uint64(1)
	for _, f := range dir.files {
		if (tests || !f.isTest()) && !f.standsAlone() {
			sum = p.mixImports(checksum.Mix(checksum.String(sum, f.path), f.Surface), dir, f.Exposed)
		}
	}
	*key, dir.visiting = sum|1, false
	return *key
}
