package typescript

import (
	"encoding/json"
	"path"

	"ripple/engine/internal/lang"
)

func manifestReader(file string) lang.ManifestReader {
	switch path.Base(file) {
	case "package.json":
		return readPackageJSON
	case "package-lock.json", "npm-shrinkwrap.json":
		return readPackageLock
	case "bun.lock":
		return readBunLock
	case "yarn.lock":
		return readYarnLock
	case "pnpm-lock.yaml":
		return readPNPMLock
	}
	return nil
}

// isMalformed holds a package.json to plain JSON, though a tsconfig.json may have comments.
func isMalformed(file, text string) bool {
	return path.Base(file) == "package.json" && !json.Valid([]byte(text))
}

func readPackageJSON(content string) map[string]string {
	var fields map[string]any
	if json.Unmarshal([]byte(content), &fields) != nil {
		return nil
	}
	versions := map[string]string{}
	for _, key := range []string{"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"} {
		group, _ := fields[key].(map[string]any)
		for name, version := range group {
			versions[name] += lang.Canonical(version)
		}
		delete(fields, key)
	}
	versions[""] = lang.Canonical(fields)
	return versions
}
