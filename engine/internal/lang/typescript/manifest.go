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

// projectPurpose goes by whether a package offers anything to import.
func projectPurpose(p *lang.Project, folder, _ string) lang.Purpose {
	var manifest struct {
		Private                             bool
		Main, Module, Types, Exports, Files any
	}
	if json.Unmarshal([]byte(p.Config(path.Join(folder, "package.json"))), &manifest) != nil {
		return lang.Unstated
	}
	isOffered := manifest.Module != nil || manifest.Types != nil || manifest.Exports != nil || manifest.Files != nil
	switch {
	case isOffered:
		return lang.Library
	case manifest.Private && manifest.Main == nil:
		return lang.Application
	}
	return lang.Unstated
}
