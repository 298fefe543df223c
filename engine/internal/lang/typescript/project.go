package typescript

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
)

func dependencyFolders(project program.Project, configs []string) []string {
	var folders []string
	for _, config := range configs {
		if path.Base(config) == "package.json" {
			dir := filepath.Join(project.Root, path.Dir(config), "node_modules")
			folders = append(folders, dir, filepath.Join(dir, "@types"))
		}
	}
	return folders
}

// A manifest is the part of a package.json that says who needs whom.
type manifest struct {
	Name                                            string
	Workspaces                                      any
	Dependencies, DevDependencies, PeerDependencies map[string]string
}

// linkPackages makes the packages of a monorepo find each other's source, as if
// they were installed and needed no build. It rewrites their manifests in files,
// and returns the links that a package manager would make, and each package's folder.
func linkPackages(files map[string]string, paths []string, root string) (links, folders map[string]string) {
	manifests := map[string]manifest{}
	folders = map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		var m manifest
		if json.Unmarshal([]byte(files[file]), &m) != nil {
			continue
		}
		manifests[path.Dir(file)] = m
		if _, taken := folders[m.Name]; !taken && filepath.IsLocal(m.Name) {
			folders[m.Name] = path.Dir(file)
		}
		files[file] = pointAtSource(files[file], path.Dir(file), paths)
	}
	_, workspace := slices.BinarySearch(paths, "pnpm-workspace.yaml")
	for _, m := range manifests {
		workspace = workspace || m.Workspaces != nil
	}

	links = map[string]string{}
	link := func(from, name string) {
		at := path.Join(from, "node_modules", name)
		if installed, err := os.Lstat(filepath.Join(root, at)); err != nil || !installed.IsDir() {
			links[at] = folders[name]
		}
	}
	for name, dir := range folders {
		if workspace && dir != "." {
			link(".", name)
		}
	}
	for dir, m := range manifests {
		for _, needs := range []map[string]string{m.Dependencies, m.DevDependencies, m.PeerDependencies} {
			for name, version := range needs {
				protocol, _, _ := strings.Cut(version, ":")
				isLocal := workspace || protocol == "file" || protocol == "link" || protocol == "workspace"
				if _, ours := folders[name]; ours && isLocal {
					link(dir, name)
				}
			}
		}
	}
	return links, folders
}

// linksAsAliases returns the aliases that do the work of some links.
func linksAsAliases(links, manifests map[string]string) aliases {
	all := aliases{}
	for _, dir := range slices.Compact(slices.Sorted(maps.Values(links))) {
		all.merge(entryPoints(manifests[path.Join(dir, "package.json")], dir))
	}
	return all
}

// entryPoints returns the files that the package in a folder exports, by what imports call them.
func entryPoints(manifest, dir string) aliases {
	var m struct {
		Name    string
		Exports any
	}
	decode(manifest, &m)
	all := aliases{}
	var add func(name string, value any)
	add = func(name string, value any) {
		for _, file := range stringsIn(value) {
			all.add(name, inMirror(dir, file))
		}
		table, _ := value.(map[string]any)
		conditions := []string{"types", "import", "require", "node", "default"}
		for _, key := range append(conditions, slices.Sorted(maps.Keys(table))...) {
			if strings.HasPrefix(key, ".") {
				add(path.Join(name, key), table[key])
			} else if slices.Contains(conditions, key) && table[key] != nil {
				add(name, table[key])
			}
		}
	}
	if m.Name != "" {
		add(m.Name, m.Exports)
		all.addFolder(m.Name, inMirror(dir, "."))
	}
	return all
}

// pointAtSource rewrites the entry points of a manifest that are built files. It
// edits the text, since the order of a manifest's conditions matters.
func pointAtSource(text, dir string, paths []string) string {
	var replacements []string
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		token, err := decoder.Token()
		if err != nil {
			return strings.NewReplacer(replacements...).Replace(text)
		}
		if entry, ok := token.(string); ok && isBuilt(entry) && !strings.Contains(text, `"`+entry+`":`) {
			if source := sourceOf(entry, dir, paths); source != "" {
				replacements = append(replacements, `"`+entry+`"`, `"./`+source+`"`)
			}
		}
	}
}

func isBuilt(entry string) bool {
	return info.Owns(entry) && !strings.Contains(entry, " ")
}

// sourceOf returns the file of a package that an entry point such as
// ./dist/esm/a.js is built from, if the entry point is not in the tree itself.
func sourceOf(entry, dir string, paths []string) string {
	exists := func(pattern string) bool {
		prefix, suffix, wild := strings.Cut(path.Join(dir, pattern), "*")
		i, found := slices.BinarySearch(paths, prefix)
		for ; wild && !found && i < len(paths) && strings.HasPrefix(paths[i], prefix); i++ {
			found = strings.HasSuffix(paths[i], suffix)
		}
		return found
	}
	if exists(entry) {
		return ""
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(path.Clean(entry), path.Ext(entry)), ".d")
	for more := true; more; _, stem, more = strings.Cut(stem, "/") {
		for _, base := range []string{"src/" + stem, stem} {
			for _, extension := range info.Extensions {
				if exists(base + extension) {
					return base + extension
				}
			}
		}
	}
	return ""
}
