package rust

// This file reads what cargo keeps on the disk: manifests, and downloaded crates.

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
)

// A cargoManifest is the part of a Cargo.toml that says what its crates are, and need.
type cargoManifest struct {
	cargoNeeds
	Package *struct {
		Name    string
		Edition any // a table, if it is the workspace's

		Autobins, Autotests, Autoexamples, Autobenches *bool
	}
	Lib                       cargoTarget
	Bin, Test, Example, Bench []cargoTarget
	Target                    map[string]cargoNeeds
	Features                  map[string][]string
	Patch                     map[string]map[string]any // by registry and package
	Workspace                 *struct {
		Package      struct{ Edition string }
		Dependencies map[string]any
	}
}

type cargoTarget struct {
	Name, Path string
	Required   []string `toml:"required-features"`
}

type cargoNeeds struct {
	Dependencies map[string]any
	Dev          map[string]any `toml:"dev-dependencies"`
	Build        map[string]any `toml:"build-dependencies"`
}

// needs returns the dependencies for all systems. Those for tests and builds come apart.
func (m *cargoManifest) needs() (normal, other map[string]any) {
	normal = map[string]any{}
	other = map[string]any{}
	for _, system := range append(slices.Sorted(maps.Keys(m.Target)), "") {
		needs, ok := m.Target[system]
		if !ok {
			needs = m.cargoNeeds
		}
		maps.Copy(normal, needs.Dependencies)
		maps.Copy(other, needs.Build)
		maps.Copy(other, needs.Dev)
	}
	return normal, other
}

func (m *cargoManifest) discovers(folder string) bool {
	on := map[string]*bool{
		"src/bin":  m.Package.Autobins,
		"tests":    m.Package.Autotests,
		"examples": m.Package.Autoexamples,
		"benches":  m.Package.Autobenches,
	}[folder]
	return on == nil || *on
}

// dependencyFolders returns the folders that hold the source of downloaded crates.
func dependencyFolders(project program.Project, _ []string) []string {
	home, _ := os.UserHomeDir() // without one, nothing is found there
	cargoHome := cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo"))
	registries, _ := filepath.Glob(filepath.Join(cargoHome, "registry", "src", "*"))
	return append(registries, filepath.Join(project.Root, "vendor"))
}

func downloadsIn(registries []string) map[string][]string {
	downloads := map[string][]string{}
	for _, registry := range registries {
		entries, _ := os.ReadDir(registry) // none are downloaded if it is missing
		for _, entry := range entries {
			name, _ := splitVersion(entry.Name())
			downloads[name] = append(downloads[name], filepath.Join(registry, entry.Name()))
		}
	}
	return downloads
}

// splitVersion cuts "sha-1-0.10.1" into a name and a version such as "v0.10.1".
func splitVersion(folder string) (name, version string) {
	head, _, dotted := strings.Cut(folder, ".")
	if dash := strings.LastIndexByte(head, '-'); dotted && dash > 0 {
		return folder[:dash], "v" + folder[dash+1:]
	}
	return folder, ""
}
