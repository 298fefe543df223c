package gofacts

import (
	"cmp"
	"slices"

	"ripple/engine/internal/base/checksum"
)

// A view is a way of seeing the project's packages: in one build, and for an
// external test with the package under test enlarged by its own test files.
type view struct {
	build     build
	underTest *folder
}

// An importer makes the units for one update. It is not safe for concurrent use.
type importer struct {
	project      *project
	dependencies *dependencies

	kept  map[uint64]*unit // by id: those of the usual build, which outlive the update
	other map[uint64]*unit // by id: those of the other build
	aside build            // which that is
	seen  map[view]map[*folder]*unit
}

// filesOf returns the files that importers of a folder see.
func (v view) filesOf(dir *folder) []*goFile {
	i := slices.IndexFunc(dir.files, func(f *goFile) bool { return f.importable() && v.build.allows(f.condition) })
	if i < 0 && v.underTest == dir { // a test may import its own command
		i = slices.IndexFunc(dir.files, func(f *goFile) bool { return !f.isTest() && !f.standsAlone() })
	}
	if i < 0 {
		return nil
	}
	name := dir.files[i].Package
	return slices.DeleteFunc(slices.Clone(dir.files), func(f *goFile) bool {
		return f.Package != name || f.standsAlone() || !v.build.allows(f.condition) || f.isTest() && v.underTest != dir
	})
}

func (t *task) view() view {
	if t.isExternalTest() {
		return view{t.build, t.folder}
	}
	return view{build: t.build}
}

// byBuild puts the tasks of each build together, and those of the usual one first.
func (m *importer) byBuild(tasks []*task) []*task {
	order := map[build]int{m.project.usual: 1}
	for _, t := range tasks {
		order[t.build] = cmp.Or(order[t.build], len(order)+1)
	}
	return slices.SortedStableFunc(slices.Values(tasks), func(a, b *task) int {
		return order[a.build] - order[b.build]
	})
}

// outsidePlaces returns the dependencies that tasks may need, in any build.
func (m *importer) outsidePlaces(tasks []*task) []packageDir {
	var places []packageDir
	visited := map[*folder]bool{}
	var visit func(from *folder, importPaths []string)
	visit = func(from *folder, importPaths []string) {
		for _, importPath := range importPaths {
			if to := m.project.imported(from, importPath); to == nil {
				if p, ok := m.dependencies.find(from.module, importPath); ok && importPath != "unsafe" {
					places = append(places, p)
				}
			} else if !visited[to] {
				visited[to] = true
				visit(to, exposed(slices.DeleteFunc(slices.Clone(to.files), func(f *goFile) bool {
					return !f.importable()
				})))
			}
		}
	}
	for _, t := range tasks {
		visit(t.folder, t.importPaths())
		if t.isExternalTest() {
			visit(t.folder, exposed(t.view().filesOf(t.folder)))
		}
	}
	slices.SortFunc(places, func(a, b packageDir) int { return cmp.Compare(a.key, b.key) })
	return slices.Compact(places)
}

// importsOf returns the units that a task imports, unchecked.
func (m *importer) importsOf(t *task) (map[string]*unit, error) {
	if err := m.project.loadBare(t.others); err != nil {
		return nil, err
	}
	if t.build != m.project.usual && t.build != m.aside { // a project may have dozens, each with its own types
		clear(m.other)
		delete(m.seen, view{build: m.aside})
		m.aside = t.build
	}
	v := t.view()
	if v.underTest != nil { // no other task sees what it sees
		defer delete(m.seen, v)
	}
	return m.resolve(v, t.folder, t.importPaths())
}

func (m *importer) resolve(v view, from *folder, importPaths []string) (map[string]*unit, error) {
	units := map[string]*unit{}
	for _, importPath := range importPaths {
		var u *unit
		if to := m.project.imported(from, importPath); to != nil {
			var err error
			if u, err = m.unit(v, to); err != nil {
				return nil, err
			}
		} else if p, ok := m.dependencies.find(from.module, importPath); ok && importPath != "unsafe" {
			u = m.dependencies.unit(p)
		}
		if u != nil {
			units[importPath] = u
		}
	}
	return units, nil
}

// unit returns a project package. It is nil in an import cycle, which cuts that.
func (m *importer) unit(v view, dir *folder) (*unit, error) {
	if m.seen[v] == nil {
		m.seen[v] = map[*folder]*unit{}
	}
	if u, ok := m.seen[v][dir]; ok {
		return u, nil
	}
	m.seen[v][dir] = nil

	files := v.filesOf(dir)
	if i := slices.IndexFunc(dir.files, (*goFile).importable); len(files) == 0 && i >= 0 {
		files = view{build: m.project.buildOf(dir.files[i])}.filesOf(dir) // it is for other systems only
	}
	importPaths := exposed(files)
	imports, err := m.resolve(v, dir, importPaths)
	if err != nil {
		return nil, err
	}
	u := &unit{path: m.project.modules.importPath(dir.path), imports: imports}
	for _, f := range files {
		u.id = checksum.Mix(checksum.String(u.id, f.path), f.Surface)
	}
	for _, importPath := range importPaths {
		if imported := imports[importPath]; imported != nil {
			u.id = checksum.Mix(u.id, imported.id)
		}
	}
	if u, err = m.share(v, u, files); err == nil {
		m.seen[v][dir] = u
	}
	return u, err
}

// share returns the unit that was made before from the same sources, or else
// completes the new one.
func (m *importer) share(v view, u *unit, files []*goFile) (*unit, error) {
	if same := cmp.Or(m.kept[u.id], m.other[u.id]); same != nil {
		u = same
	} else {
		if err := m.project.loadBare(files); err != nil {
			return nil, err
		}
		var sources []sourceFile
		for _, f := range files {
			sources = append(sources, sourceFile{f.path, f.bare})
		}
		u.sources = func() []sourceFile { return sources }
	}
	if v == (view{build: m.project.usual}) {
		m.kept[u.id] = u
	} else if v.underTest == nil {
		m.other[u.id] = u
	}
	return u, nil
}
