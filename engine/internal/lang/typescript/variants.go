package typescript

import (
	"path"
	"slices"
	"strings"
)

// variantsOf returns the code behind a declaration file, and a module's files for each platform
// unless one of those is imported by its whole name.
func variantsOf(file string, imported []string) (paths []string) {
	stem := strings.TrimSuffix(file, path.Ext(file))
	endings := append([]string{""}, platforms...)
	if declared, ok := strings.CutSuffix(stem, ".d"); ok {
		stem = declared
	} else if slices.Contains(platforms, path.Ext(stem)) {
		if slices.Contains(imported, path.Base(stem)) || slices.Contains(imported, path.Base(file)) {
			return nil
		}
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	} else {
		endings = platforms
	}
	for _, ending := range endings {
		for _, extension := range info.Extensions {
			if other := stem + ending + extension; other != file {
				paths = append(paths, other)
			}
		}
	}
	return paths
}

// codeBehindTypes returns the entry points that some manifests give beside each declaration file.
func codeBehindTypes(manifests map[string]string) map[string][]string {
	behind := map[string][]string{}
	var visit func(dir string, table map[string]any)
	visit = func(dir string, table map[string]any) {
		for _, types := range slices.Concat(stringsIn(table["types"]), stringsIn(table["typings"])) {
			file := path.Join(dir, types)
			for _, key := range []string{"main", "module", "import", "require", "default"} {
				for _, entry := range stringsIn(table[key]) {
					code := path.Join(dir, entry)
					behind[file] = append(behind[file], code, code+".js", code+"/index.js")
				}
			}
			slices.Sort(behind[file])
			behind[file] = slices.DeleteFunc(slices.Compact(behind[file]), func(code string) bool {
				return code == file
			})
		}
		for _, value := range table {
			if inner, ok := value.(map[string]any); ok {
				visit(dir, inner)
			}
		}
	}
	for file, text := range manifests {
		manifest := map[string]any{"main": "index.js"}
		decode(text, &manifest)
		visit(path.Dir(file), manifest)
	}
	return behind
}
