package gofacts

// This file finds the folder of an import from go.mod files alone. `go list`
// would take longer than all the type checking that follows, would fail as a
// whole for one missing module, and would see one build at a time.

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"ripple/engine/internal/analysis"
	"ripple/engine/internal/limit"
)

// modules knows a project's modules and what they require. They are taken as one
// workspace, with or without a go.work: a module of the project always stands for
// itself, and a dependency has the highest version that any of them asks for.
type modules struct {
	root  string
	tools toolchain

	pathOf   map[string]string // the module path of each project folder that has a go.mod
	folderOf map[string]string // the reverse; of two with one path, the nearer to the root
	outside  map[string]string // the absolute folder of each dependency

	problem string // the first go.mod that cannot be read, and why

	key      uint64   // covers all of the above, but no path of this machine
	probes   []string // files and folders whose change may change the key
	editable []string // dependencies' folders that are neither in the project nor in the module cache
}

func isModuleFile(file string) bool {
	name := path.Base(file)
	return name == "go.mod" || name == "go.work" || name == "go.sum"
}

func loadModules(tree analysis.Tree, tools toolchain) *modules {
	m := &modules{root: tree.Root(), tools: tools, pathOf: map[string]string{}, folderOf: map[string]string{}, outside: map[string]string{}}
	m.key = analysis.MixString(0, tools.GOVERSION+tools.GOOS+tools.GOARCH)
	r := requirements{versions: map[string]string{}, replaced: map[string]module.Version{}, summed: map[string][]string{}}
	for _, file := range tree.Paths() {
		if _, watched := tree.Hash(file); !watched || !isModuleFile(file) {
			continue
		}
		if text, err := tree.Read(file); err == nil {
			m.key = analysis.Mix(analysis.MixString(m.key, file), text.Hash)
			m.read(file, text.Content, &r)
		}
	}
	if _, listed := tree.Hash("go.work"); !listed {
		m.readIgnoredWork(tree, &r)
	}
	m.locate(&r)
	return m
}

// readIgnoredWork reads the go.work at the root from the disk, as git is often told to ignore it.
func (m *modules) readIgnoredWork(tree analysis.Tree, r *requirements) {
	file := m.absolute(".", "go.work")
	m.probes = append(m.probes, file)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > limit.FileSize || slices.Contains(tree.Overlaid(), "go.work") {
		return
	}
	if content, err := os.ReadFile(file); err == nil {
		m.key = analysis.MixString(m.key, string(content))
		m.read("go.work", string(content), r)
	}
}

type requirements struct {
	versions map[string]string
	replaced map[string]module.Version // with no version, the path is an absolute folder
	summed   map[string][]string       // from go.sum, as go.mod before 1.17 lists only direct needs
}

func (m *modules) read(file, content string, r *requirements) {
	folder := path.Dir(file)
	switch path.Base(file) {
	case "go.sum":
		for line := range strings.Lines(content) {
			if f := strings.Fields(line); len(f) == 3 && !strings.HasSuffix(f[1], "/go.mod") {
				r.summed[f[0]] = append(r.summed[f[0]], f[1])
			}
		}
	case "go.work":
		if work, err := modfile.ParseWork(file, []byte(content), nil); err == nil {
			for _, use := range work.Use {
				m.useFolder(m.absolute(folder, use.Path), r)
			}
			m.replace(folder, work.Replace, r)
		}
	case "go.mod":
		m.addModule(folder, content, r)
	}
}

func (m *modules) addModule(folder, content string, r *requirements) {
	name := modfile.ModulePath([]byte(content))
	m.pathOf[folder] = name
	if other, ok := m.folderOf[name]; !ok || len(folder) < len(other) {
		m.folderOf[name] = folder
	}
	m.probes = append(m.probes, m.absolute(folder, "vendor/modules.txt"))

	file, err := modfile.Parse("go.mod", []byte(content), nil)
	if err != nil { // perhaps a directive newer than this parser
		if first, _, _ := strings.Cut(err.Error(), "\n"); m.problem == "" {
			m.problem = strings.TrimPrefix(folder+"/", "./") + first
		}
		if file, err = modfile.ParseLax("go.mod", []byte(content), nil); err != nil {
			return
		}
	}
	for _, need := range file.Require {
		r.versions[need.Mod.Path] = slices.MaxFunc([]string{r.versions[need.Mod.Path], need.Mod.Version}, semver.Compare)
	}
	m.replace(folder, file.Replace, r)
}

func (m *modules) useFolder(dir string, r *requirements) {
	if content, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
		r.replaced[modfile.ModulePath(content)] = module.Version{Path: dir}
	}
}

func (m *modules) replace(folder string, replacements []*modfile.Replace, r *requirements) {
	for _, replacement := range replacements {
		to := replacement.New
		if to.Version == "" {
			to.Path = m.absolute(folder, to.Path)
		}
		r.replaced[replacement.Old.Path] = to
	}
}

func (m *modules) absolute(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(m.root, filepath.FromSlash(folder), filepath.FromSlash(name))
}

// locate gives each dependency its folder, and notes which are missing.
func (m *modules) locate(r *requirements) {
	wanted := map[string]module.Version{}
	for name, versions := range r.summed {
		wanted[name] = module.Version{Path: name, Version: slices.MaxFunc(versions, semver.Compare)}
	}
	for name, version := range r.versions {
		wanted[name] = module.Version{Path: name, Version: version}
	}
	maps.Copy(wanted, r.replaced)

	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		dir := wanted[name].Path
		if wanted[name].Version != "" {
			dir = m.cached(wanted[name])
		} else if folder, err := filepath.Rel(m.root, dir); err == nil && filepath.IsLocal(folder) {
			m.folderOf[name] = filepath.ToSlash(folder)
			continue
		} else {
			m.editable = append(m.editable, dir)
		}
		if isFolder(dir) {
			m.outside[name], m.key = dir, analysis.MixString(m.key, name)
		} else if _, listed := r.versions[name]; listed && dir != "" {
			m.probes = append(m.probes, dir)
		}
	}
}

func (m *modules) cached(v module.Version) string {
	name, errName := module.EscapePath(v.Path)
	version, errVersion := module.EscapeVersion(v.Version)
	if errName != nil || errVersion != nil || m.tools.GOMODCACHE == "" {
		return ""
	}
	return filepath.Join(m.tools.GOMODCACHE, filepath.FromSlash(name)+"@"+version)
}

// moduleOf returns the folder of the go.mod that governs a project folder.
func (m *modules) moduleOf(folder string) (string, bool) {
	for ; ; folder = path.Dir(folder) {
		if _, ok := m.pathOf[folder]; ok || folder == "." {
			return folder, ok
		}
	}
}

// importPath returns the path by which a project folder is imported.
func (m *modules) importPath(folder string) string {
	home, _ := m.moduleOf(folder)
	name := m.pathOf[home]
	if name == "std" {
		name = ""
	}
	if home != "." {
		folder = strings.TrimPrefix(folder, home)
	}
	return strings.TrimPrefix(path.Join(name, folder), "/")
}

// inProject returns the project folder that an import from a folder means.
func (m *modules) inProject(from, importPath string, exists func(folder string) bool) (string, bool) {
	if strings.HasPrefix(importPath, ".") {
		folder := path.Join(from, importPath)
		return folder, exists(folder)
	}
	home, hasModule := m.moduleOf(from)
	for name := importPath; name != "." && name != "/"; name = path.Dir(name) {
		folder, ok := m.folderOf[name]
		if hasModule && m.pathOf[home] == name {
			folder, ok = home, true
		}
		if folder = path.Join(folder, importPath[len(name):]); ok && exists(folder) {
			return folder, true
		}
	}
	if std, ok := m.folderOf["std"]; ok && looksStandard(importPath) {
		return path.Join(std, importPath), exists(path.Join(std, importPath))
	}
	// Before modules, a project's place under GOPATH gave the start of its paths.
	for rest, more := importPath, !hasModule && !looksStandard(importPath); more; {
		if _, rest, more = strings.Cut(rest, "/"); more && exists(rest) {
			return rest, true
		}
	}
	return "", false
}

// A place is where a dependency's package is. Its key is its import path, after
// the vendor folder that it lies in, if any.
type place struct {
	key, dir string
	vendor   string // the project folder whose vendor folder serves its imports
}

// standardVendor is the place.vendor of the standard library's packages.
const standardVendor = "/"

// outsideProject finds an import among vendored code, the standard library and the
// dependencies. The vendor argument is the importer's module folder, or its place.vendor.
func (m *modules) outsideProject(vendor, importPath string) (place, bool) {
	if !filepath.IsLocal(filepath.FromSlash(importPath)) {
		return place{}, false
	}
	standard := filepath.Join(m.tools.GOROOT, "src")
	if dir := filepath.Join(standard, filepath.FromSlash(importPath)); m.tools.GOROOT != "" && looksStandard(importPath) && isFolder(dir) {
		return place{importPath, dir, standardVendor}, true
	}
	if vendor != "" {
		dir := m.absolute(vendor, "vendor/"+importPath)
		if vendor == standardVendor {
			dir = filepath.Join(standard, "vendor", filepath.FromSlash(importPath))
		}
		if isFolder(dir) {
			return place{path.Join(vendor, "vendor", importPath), dir, vendor}, true
		}
	}
	for name := importPath; name != "."; name = path.Dir(name) {
		if root, ok := m.outside[name]; ok {
			if dir := filepath.Join(root, filepath.FromSlash(importPath[len(name):])); isFolder(dir) {
				return place{key: importPath, dir: dir}, true
			}
		}
	}
	if dir := m.unindexed(importPath); isFolder(dir) {
		return place{key: importPath, dir: dir}, true
	}
	return place{}, false
}

// unindexed returns the folder in which one of the project's modules would have a
// package, or "" if that is none of theirs.
func (m *modules) unindexed(importPath string) string {
	for name := importPath; name != "." && name != "/"; name = path.Dir(name) {
		if _, ok := m.outside[name]; ok {
			break
		}
		if folder, ok := m.folderOf[name]; ok && name != importPath {
			return m.absolute(folder, importPath[len(name)+1:])
		}
	}
	return ""
}

func isFolder(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.IsDir()
}
