package gofacts

// This file learns where the modules are from go.mod files alone. `go list`
// would take longer than all the type checking that follows, would fail as a
// whole for one missing module, and would see one build at a time.

import (
	"go/version"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/analysis"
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

	newer map[string]bool // the folders of the modules that are in a later Go than ripple was built with

	absent []string // the paths of dependencies that are not on this machine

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
	m := &modules{
		root:     tree.Root(),
		tools:    tools,
		pathOf:   map[string]string{},
		newer:    map[string]bool{},
		folderOf: map[string]string{},
		outside:  map[string]string{},
	}
	m.key = checksum.String(0, tools.GOVERSION+tools.GOOS+tools.GOARCH)
	r := requirements{
		versions: map[string]string{},
		replaced: map[string]module.Version{},
		summed:   map[string][]string{},
	}
	for _, file := range tree.Paths() {
		if _, watched := tree.Hash(file); !watched || !isModuleFile(file) {
			continue
		}
		if text, err := tree.Read(file); err == nil {
			m.key = checksum.Mix(checksum.String(m.key, file), text.Hash)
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
	info, err := os.Lstat(file)
	isReadable := err == nil && info.Mode().IsRegular() && info.Size() <= limit.FileSize
	if !isReadable || slices.Contains(tree.Overlaid(), "go.work") {
		return
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return
	}
	if text, err := source.Decode(data, ""); err == nil {
		m.key = checksum.Mix(m.key, text.Hash)
		m.read("go.work", text.Content, r)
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
	if file.Go != nil {
		m.newer[folder] = version.Compare(version.Lang("go"+file.Go.Version), version.Lang(runtime.Version())) > 0
	}
	for _, need := range file.Require {
		versions := []string{r.versions[need.Mod.Path], need.Mod.Version}
		r.versions[need.Mod.Path] = slices.MaxFunc(versions, semver.Compare)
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
			m.outside[name] = dir
			m.key = checksum.String(m.key, name)
		} else if _, listed := r.versions[name]; listed && dir != "" {
			m.probes = append(m.probes, dir)
			m.absent = append(m.absent, name)
			m.key = checksum.String(m.key+1, name)
		}
	}
}

// isAbsent reports whether a package belongs to a dependency that is not on this machine.
func (m *modules) isAbsent(importPath string) bool {
	return slices.ContainsFunc(m.absent, func(name string) bool { return strings.HasPrefix(importPath+"/", name+"/") })
}

func (m *modules) cached(v module.Version) string {
	name, errName := module.EscapePath(v.Path)
	version, errVersion := module.EscapeVersion(v.Version)
	if errName != nil || errVersion != nil || m.tools.GOMODCACHE == "" {
		return ""
	}
	return filepath.Join(m.tools.GOMODCACHE, filepath.FromSlash(name)+"@"+version)
}
