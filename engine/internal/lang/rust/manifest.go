package rust

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ripple/engine/internal/lang"
)

func manifestReader(file string) lang.ManifestReader {
	switch path.Base(file) {
	case "Cargo.toml":
		return readVersions
	case "Cargo.lock":
		return lang.ReadTOMLLock
	}
	return nil
}

func readVersions(content string) map[string]string {
	var fields map[string]any
	if toml.Unmarshal([]byte(content), &fields) != nil {
		return nil
	}
	versions := map[string]string{}
	takeVersions(fields, versions)
	versions[""] = lang.Canonical(fields)
	return versions
}

// takeVersions moves the dependencies out of a table, and of those for a target or a workspace in it.
func takeVersions(table map[string]any, versions map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		inner, isTable := table[key].(map[string]any)
		if strings.HasSuffix(key, "dependencies") {
			for name, version := range lang.Versions(inner) {
				versions[strings.ReplaceAll(name, "-", "_")] += key + version
			}
			clear(inner)
		}
		takeVersions(inner, versions)
		if isTable && len(inner) == 0 {
			delete(table, key)
		}
	}
}
