package gofacts

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/tools/go/gcexportdata"

	"ripple/engine/internal/base/cache"
	"ripple/engine/internal/base/home"
)

// dependencies provides the packages outside the project, all in the usual build.
//
// They come either all from source or all from the export data that an earlier
// run saved. A mix would give one type two identities.
type dependencies struct {
	modules *modules
	build   build
	archive string // the file of export data; empty if there is to be none

	places sync.Map // of the two arguments of modules.outsideProject, to a packageDir
	reads  sync.Map // of a place's key, to a function that returns its outsidePackage

	mu       sync.Mutex
	units    map[string]*unit          // by key; nil while being built
	wanted   map[string]bool           // the keys that the project imports
	saved    map[string][]byte         // export data, by key
	imported map[string]*types.Package // non-nil if packages come from saved
}

// An outsidePackage is a dependency's source, read but not checked.
type outsidePackage struct {
	sources []sourceFile
	imports map[string]packageDir
}

func newDependencies(m *modules, b build, key uint64) *dependencies {
	d := &dependencies{
		modules: m,
		build:   b,
		wanted:  map[string]bool{},
		saved:   map[string][]byte{},
		units:   map[string]*unit{},
	}
	if shared, err := cache.Shared(); err == nil {
		d.archive = filepath.Join(shared, fmt.Sprintf("go-%016x", key))
		d.load()
	}
	return d
}

// find returns the place of an import, and starts to read it if that will be needed.
func (d *dependencies) find(vendor, importPath string) (packageDir, bool) {
	key := [2]string{vendor, importPath}
	found, ok := d.places.Load(key)
	if !ok {
		found, _ = d.modules.outsideProject(vendor, importPath)
		d.places.Store(key, found)
	}
	p := found.(packageDir)
	return p, p.dir != ""
}

// prepare readies the places that an update will ask for. It reports false if
// the packages handed out before must be forgotten.
func (d *dependencies) prepare(places []packageDir) (kept bool) {
	kept = true
	if d.imported != nil && slices.ContainsFunc(places, func(p packageDir) bool { return !d.importSaved(p) }) {
		d.imported = nil
		d.units = map[string]*unit{}
		kept = false
	}
	if d.imported == nil {
		for _, p := range places {
			d.wanted[p.key] = true
			d.read(p)
		}
	}
	return kept
}

// unit returns the package at a place that was prepared.
func (d *dependencies) unit(p packageDir) *unit {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.unitLocked(p)
}

func (d *dependencies) unitLocked(p packageDir) *unit {
	if u, ok := d.units[p.key]; ok {
		return u // nil in a cycle, which cuts it
	}
	d.units[p.key] = nil
	read := d.read(p)()
	u := &unit{id: xxhash.Sum64String(p.key), path: p.key, imports: map[string]*unit{}}
	u.sources = func() []sourceFile {
		sources := read.sources
		read.sources = nil
		return sources
	}
	for importPath, p := range read.imports {
		if imported := d.unitLocked(p); imported != nil {
			u.imports[importPath] = imported
		}
	}
	d.units[p.key] = u
	return u
}

// read starts to read a package and all that it exposes, and returns a function
// that waits for the package itself.
func (d *dependencies) read(p packageDir) func() *outsidePackage {
	wait, started := d.reads.LoadOrStore(p.key, sync.OnceValue(func() (read *outsidePackage) {
		onCPU(func() { read = d.readFolder(p) })
		for _, imported := range read.imports {
			d.read(imported)
		}
		return read
	}))
	if !started {
		go wait.(func() *outsidePackage)()
	}
	return wait.(func() *outsidePackage)
}

func (d *dependencies) readFolder(p packageDir) *outsidePackage {
	entries, _ := os.ReadDir(p.dir) // an unreadable package is an empty one
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		isBuilt := strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
		if entry.Type().IsRegular() && isBuilt && name[0] != '_' && name[0] != '.' {
			names = append(names, name)
		}
	}
	read := d.readFiles(p, names, d.build)
	for _, system := range []string{"windows", "darwin", "linux", "js"} { // such as x/sys/windows
		if other := d.build; len(read.sources) == 0 {
			other.system = system
			read = d.readFiles(p, names, other)
		}
	}
	return read
}

func (d *dependencies) readFiles(p packageDir, names []string, b build) *outsidePackage {
	read := &outsidePackage{imports: map[string]packageDir{}}
	for _, name := range names {
		if !b.allows(conditionOf(name, "")) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(p.dir, name))
		if err != nil {
			continue
		}
		h, bare := scanHeader(string(data))
		if h.Package == "main" || !b.allows(conditionOf("", h.Build)) {
			continue
		}
		read.sources = append(read.sources, sourceFile{text: bare})
		for _, importPath := range h.Exposed {
			if imported, ok := d.find(p.vendor, importPath); ok && importPath != "unsafe" {
				read.imports[importPath] = imported
			}
		}
	}
	return read
}

// importSaved makes a unit from export data, and reports whether there was any.
func (d *dependencies) importSaved(p packageDir) bool {
	if d.units[p.key] != nil {
		return true
	}
	pkg, err := gcexportdata.Read(bytes.NewReader(d.saved[p.key]), token.NewFileSet(), d.imported, p.key)
	if err == nil {
		d.units[p.key] = &unit{id: xxhash.Sum64String(p.key), path: p.key, pkg: pkg}
	}
	return err == nil
}

// The archive is a gob of the saved map, followed by that gob's hash.

func (d *dependencies) load() {
	data, err := os.ReadFile(d.archive)
	n := len(data) - xxhash.New().Size()
	if err != nil || n < 0 || !bytes.Equal(data[n:], sum(data[:n])) {
		return
	}
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&d.saved) == nil {
		d.imported = map[string]*types.Package{}
	}
}

func sum(data []byte) []byte {
	digest := xxhash.New()
	_, _ = digest.Write(data) // it cannot fail
	return digest.Sum(nil)
}

// save adds the packages that were checked from source to the archive. It is a
// cache, so a failure costs only time.
func (d *dependencies) save() {
	added := false
	for key := range d.wanted {
		var data bytes.Buffer
		if u := d.units[key]; d.saved[key] == nil && u != nil && u.pkg != nil && export(&data, u.pkg) {
			d.saved[key] = data.Bytes()
			added = true
		}
	}
	var archive bytes.Buffer
	if added && d.archive != "" && gob.NewEncoder(&archive).Encode(d.saved) == nil {
		_ = home.WriteCache(d.archive, append(archive.Bytes(), sum(archive.Bytes())...))
	}
}

func export(data *bytes.Buffer, pkg *types.Package) (ok bool) {
	defer func() { ok = recover() == nil && ok }() // a package with errors can make it panic
	return gcexportdata.Write(data, nil, pkg) == nil
}
