package rust

// This file describes a project's crates to rust-analyzer, as a rust-project.json. Given
// a Cargo.toml it would run cargo, which writes a lock file, fetches what is missing and
// obeys the project's own configuration.

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/semver"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/servers"
	"ripple/index"
)

const probeFile = ".ripple-probe/lib.rs"

func (l Language) Setup(tree analysis.Tree, project program.Project, server *servers.Server) lang.Setup {
	manifests := info.ConfigFiles(tree)
	g := newCrateGraph(tree.Paths(), manifests, dependencyFolders(project, nil))
	description := map[string]any{"crates": g.crates}
	off := map[string]bool{"enable": false}
	settings := map[string]any{
		"linkedProjects": []string{"rust-project.json"}, "checkOnSave": false, "cachePriming": off, "diagnostics": off,
		"cargo":     map[string]any{"buildScripts": off, "sysroot": nil},
		"procMacro": map[string]any{"enable": false, "attributes": off}, // an item is read as if it had no such attribute
	}
	setup := lang.Setup{
		Basis: manifests, Initialization: settings, Settings: map[string]any{"rust-analyzer": settings},
		Borrow: func(name string, folder bool) bool { return !folder && path.Ext(name) == ".rs" },
	}
	if server != nil {
		if library := standardLibrary(server); library != "" {
			description["sysroot_src"] = library
			description["sysroot_project"] = map[string]any{"crates": standardCrates(library)}
			setup.Basis["\x00library"] = "found"
		} else {
			setup.Gaps = []index.Gap{{Cause: errNoLibrary.Error()}}
		}
	}
	data, _ := json.Marshal(description)
	setup.Files = map[string]string{"rust-project.json": string(data)}
	return setup
}

// A crate is one entry of a rust-project.json.
type crate struct {
	Name    string              `json:"display_name,omitempty"`
	Root    string              `json:"root_module"`
	Edition string              `json:"edition"`
	Deps    []crateID           `json:"deps"`
	Options []string            `json:"cfg"`
	Member  bool                `json:"is_workspace_member"`
	Source  map[string][]string `json:"source,omitempty"`
}

type crateID struct {
	Index int    `json:"crate"`
	Name  string `json:"name"`
}

// system is the configuration for which dependencies are read. The project's own code is read for all.
var system = []string{alwaysSet, "unix", `target_family="unix"`, `target_os="linux"`, `target_pointer_width="64"`, `target_has_atomic="ptr"`}

func standardCrates(library string) (crates []*crate) {
	deps := []crateID{}
	for i, name := range []string{"core", "alloc", "std"} {
		crates = append(crates, &crate{
			Name:    name,
			Root:    filepath.Join(library, name, "src", "lib.rs"),
			Edition: "2024",
			Deps:    deps,
			Options: system,
		})
		deps = append(slices.Clip(deps), crateID{i, name})
	}
	return crates
}

type crateGraph struct {
	crates    []*crate
	paths     []string
	manifests map[string]*cargoManifest // by folder; that of a downloaded crate is absolute
	libraries map[string]crateID        // by folder
	downloads map[string][]string       // folders, by package name
}

func newCrateGraph(paths []string, manifests map[string]string, registries []string) *crateGraph {
	g := &crateGraph{
		paths:     paths,
		manifests: map[string]*cargoManifest{},
		libraries: map[string]crateID{},
		downloads: downloadsIn(registries),
	}
	for file, text := range manifests {
		m := new(cargoManifest)
		if toml.Unmarshal([]byte(text), m) == nil && !slices.Contains(strings.Split(file, "/"), "vendor") {
			g.manifests[path.Dir(file)] = m
		}
	}
	packages := slices.DeleteFunc(slices.Sorted(maps.Keys(g.manifests)), func(dir string) bool {
		return g.manifests[dir].Package == nil
	})
	for _, dir := range packages {
		g.addLibrary(dir)
	}
	for _, dir := range packages { // these come first, as they must not lose to a cycle through tests
		if library, ok := g.libraries[dir]; ok {
			normal, _ := g.manifests[dir].needs()
			g.depend(library.Index, dir, normal)
		}
	}
	for _, dir := range packages {
		g.addTargets(dir)
	}
	for _, file := range paths {
		if name := path.Base(file); len(packages) == 0 && (name == "lib.rs" || name == "main.rs") {
			g.add(file, "2021")
		}
	}
	g.add(probeFile, "2021")
	return g
}

func (g *crateGraph) has(file string) bool {
	_, ok := slices.BinarySearch(g.paths, file)
	return ok
}

func (g *crateGraph) add(root, edition string) int {
	c := &crate{Root: root, Edition: edition, Deps: []crateID{}, Options: system, Member: !filepath.IsAbs(root)}
	if c.Member { // a module may be anywhere in the project
		c.Options = append(slices.Clip(system), "test")
		c.Source = map[string][]string{"include_dirs": {"."}, "exclude_dirs": {}}
	}
	g.crates = append(g.crates, c)
	return len(g.crates) - 1
}

// workspaceOf returns the folder of the nearest workspace around a package.
func (g *crateGraph) workspaceOf(dir string) (string, bool) {
	for ; !filepath.IsAbs(dir); dir = path.Dir(dir) {
		if m := g.manifests[dir]; m != nil && m.Workspace != nil {
			return dir, true
		} else if dir == "." {
			break
		}
	}
	return "", false
}

func (g *crateGraph) edition(dir string) string {
	edition, _ := g.manifests[dir].Package.Edition.(string)
	if workspace, ok := g.workspaceOf(dir); ok && edition == "" && g.manifests[dir].Package.Edition != nil {
		edition = g.manifests[workspace].Workspace.Package.Edition
	}
	if edition == "" {
		return "2015"
	} else if !slices.Contains([]string{"2015", "2018", "2021"}, edition) {
		return "2024" // the server rejects a project for one that it does not know
	}
	return edition
}

func (g *crateGraph) addLibrary(dir string) {
	m := g.manifests[dir]
	if root := path.Join(dir, cmp.Or(m.Lib.Path, "src/lib.rs")); filepath.IsAbs(dir) || g.has(root) {
		g.libraries[dir] = crateID{g.add(root, g.edition(dir)), crateName(cmp.Or(m.Lib.Name, m.Package.Name))}
	}
}

func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// addTargets adds a package's programs, tests, examples and build script.
func (g *crateGraph) addTargets(dir string) {
	m := g.manifests[dir]
	normal, other := m.needs()
	library, hasLibrary := g.libraries[dir]
	if hasLibrary {
		g.depend(library.Index, dir, other)
	}
	maps.Copy(other, normal)
	roots := []string{path.Join(dir, "src/main.rs"), path.Join(dir, "build.rs")}
	for _, target := range slices.Concat(m.Bin, m.Test, m.Example, m.Bench) {
		roots = append(roots, path.Join(dir, target.Path))
	}
	for _, folder := range []string{"src/bin", "tests", "examples", "benches"} {
		prefix := path.Join(dir, folder) + "/"
		first, _ := slices.BinarySearch(g.paths, prefix)
		for i := first; i < len(g.paths) && strings.HasPrefix(g.paths[i], prefix); i++ {
			rest := g.paths[i][len(prefix):]
			found := !strings.Contains(rest, "/") || strings.Count(rest, "/") == 1 && path.Base(rest) == "main.rs"
			if found && m.discovers(folder) {
				roots = append(roots, g.paths[i])
			}
		}
	}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
		if path.Ext(root) != ".rs" || !g.has(root) {
			continue
		}
		target := g.add(root, g.edition(dir))
		if hasLibrary {
			g.link(target, library)
		}
		g.depend(target, dir, other)
	}
}

// depend links a crate to those of its dependencies that are on the disk.
func (g *crateGraph) depend(from int, dir string, needs map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(needs)) {
		base, need := dir, needs[name]
		table, _ := need.(map[string]any)
		features, _ := table["features"].([]any)
		if workspace, ok := g.workspaceOf(dir); ok && table["workspace"] == true {
			base = workspace
			need = g.manifests[workspace].Workspace.Dependencies[name]
			table, _ = need.(map[string]any)
			shared, _ := table["features"].([]any)
			features = slices.Concat(features, shared)
		}
		version, isVersion := need.(string)
		if !isVersion {
			version, _ = table["version"].(string)
		}
		renamed, _ := table["package"].(string)
		folder, isLocal := table["path"].(string)
		folder = path.Join(base, folder)
		if !isLocal || filepath.IsAbs(dir) {
			folder, isLocal = g.patched(dir, cmp.Or(renamed, name))
			if !isLocal {
				folder = g.download(cmp.Or(renamed, name), version)
			}
		}
		library, ok := g.libraries[folder]
		if !ok {
			continue
		}
		for _, feature := range append(features, "default") {
			if feature, ok := feature.(string); ok {
				g.enable(folder, feature)
			}
		}
		if renamed != "" {
			library.Name = crateName(name)
		}
		g.link(from, library)
	}
}

// patched returns the folder that a package's workspace puts in the place of a registry's package.
func (g *crateGraph) patched(dir, name string) (string, bool) {
	if workspace, ok := g.workspaceOf(dir); ok {
		dir = workspace
	}
	patches := g.manifests[dir].Patch
	for _, registry := range slices.Sorted(maps.Keys(patches)) {
		patch, _ := patches[registry][name].(map[string]any)
		if folder, ok := patch["path"].(string); ok {
			return path.Join(dir, folder), true
		}
	}
	return "", false
}

// download returns the folder of the newest version of a package that fits a requirement
// and is on the disk, after adding its library.
func (g *crateGraph) download(name, requirement string) (dir string) {
	wanted := "v" + strings.TrimLeft(requirement, "^~= ")
	newest := ""
	for _, folder := range g.downloads[name] {
		_, version := splitVersion(filepath.Base(folder))
		fits := version == "" || !semver.IsValid(wanted) ||
			semver.Major(version) == semver.Major(wanted) &&
				(semver.Major(wanted) != "v0" || semver.MajorMinor(version) == semver.MajorMinor(wanted))
		if fits && semver.Compare(version, newest) >= 0 {
			dir, newest = folder, version
		}
	}
	if dir == "" || g.manifests[dir] != nil {
		return dir
	}
	m := new(cargoManifest)
	data, err := os.ReadFile(filepath.Join(dir, "Cargo.toml"))
	if err == nil && toml.Unmarshal(data, m) == nil && m.Package != nil {
		g.manifests[dir] = m
		g.addLibrary(dir)
		normal, _ := m.needs()
		g.depend(g.libraries[dir].Index, dir, normal)
	}
	return dir
}

// enable turns on a feature of a package, and those that it implies.
func (g *crateGraph) enable(dir, feature string) {
	c := g.crates[g.libraries[dir].Index]
	option := `feature="` + feature + `"`
	if slices.Contains(c.Options, option) || strings.ContainsAny(feature, `/:"=`) {
		return
	}
	c.Options = append(slices.Clip(c.Options), option)
	for _, implied := range g.manifests[dir].Features[feature] {
		g.enable(dir, implied)
	}
}

// link adds a dependency, unless it would close a cycle.
func (g *crateGraph) link(from int, to crateID) {
	seen := map[int]bool{}
	var leadsBack func(crateID) bool
	leadsBack = func(c crateID) bool {
		first := !seen[c.Index]
		seen[c.Index] = true
		return c.Index == from || first && slices.ContainsFunc(g.crates[c.Index].Deps, leadsBack)
	}
	if c := g.crates[from]; lexer.IsName(to.Name) && !slices.Contains(c.Deps, to) && !leadsBack(to) {
		c.Deps = append(c.Deps, to)
	}
}
