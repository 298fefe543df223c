package typescript

// This file reads the version that each package manager has chosen of each package.

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"ripple/engine/internal/lang"
)

func readPackageLock(content string) map[string]string {
	var lock struct {
		Packages     map[string]struct{ Version, Resolved string }
		Dependencies map[string]any // all that its first format has
	}
	decode(content, &lock)
	versions := map[string]string{}
	for _, place := range slices.Sorted(maps.Keys(lock.Packages)) {
		if at := strings.LastIndex(place, "node_modules/"); at >= 0 {
			versions[strings.TrimPrefix(place[at:], "node_modules/")] += lang.Canonical(lock.Packages[place])
		}
	}
	if lock.Packages != nil {
		return versions
	}
	return lang.Versions(lock.Dependencies)
}

func readBunLock(content string) map[string]string {
	var lock struct{ Packages map[string]any }
	decode(content, &lock)
	return lang.Versions(lock.Packages)
}

// packageIn returns the name in "@scope/name@1.0", or the older "/@scope/name/1.0".
func packageIn(entry string) string {
	entry = strings.TrimLeft(entry, ` "'/`)
	name := packageOf(entry)
	if at := strings.LastIndexByte(name[:strings.IndexAny(name+",", ",(:")], '@'); at > 0 {
		name = name[:at]
	}
	return name
}

func readYarnLock(content string) map[string]string {
	versions := map[string]string{}
	name := ""
	for line := range strings.Lines(content) {
		if !strings.HasPrefix(line, " ") {
			name = packageIn(line)
		} else if strings.HasPrefix(line, "  version") || strings.HasPrefix(line, "  resol") {
			versions[name] += line
		}
	}
	return versions
}

// pnpmUses holds the packages that one package of the project takes, each with its version.
type pnpmUses struct {
	Dependencies map[string]any `yaml:"dependencies"`
	Development  map[string]any `yaml:"devDependencies"`
	Optional     map[string]any `yaml:"optionalDependencies"`
}

func readPNPMLock(content string) map[string]string {
	versions := map[string]string{}
	for documents := yaml.NewDecoder(strings.NewReader(content)); ; {
		var lock struct {
			Own       pnpmUses                            `yaml:",inline"`
			Importers map[string]pnpmUses                 `yaml:"importers"`
			Packages  map[string]struct{ Resolution any } `yaml:"packages"`
		}
		if err := documents.Decode(&lock); errors.Is(err, io.EOF) {
			return versions
		} else if err != nil {
			return nil
		}
		for _, entry := range slices.Sorted(maps.Keys(lock.Packages)) {
			versions[packageIn(entry)] += entry + lang.Canonical(lock.Packages[entry].Resolution)
		}
		lock.Own.addTo(versions)
		for _, folder := range slices.Sorted(maps.Keys(lock.Importers)) {
			lock.Importers[folder].addTo(versions)
		}
	}
}

func (uses pnpmUses) addTo(versions map[string]string) {
	for _, group := range []map[string]any{uses.Dependencies, uses.Development, uses.Optional} {
		for name, version := range group {
			versions[name] += lang.Canonical(version)
		}
	}
}
