package php

// This file reads Composer's manifests. A class is found by the namespace that it declares, so
// they only tell which files can be loaded from where, if several declare the same.

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/sketch"
)

// An autoload is a manifest's section of that name.
type autoload struct {
	PSR4            map[string]any `json:"psr-4"`
	PSR0            map[string]any `json:"psr-0"`
	Classmap, Files []string
}

// paths returns the files and folders that it lists, from its manifest's folder.
func (a autoload) paths() []string {
	paths := slices.Concat(a.Classmap, a.Files)
	for _, prefixes := range []map[string]any{a.PSR4, a.PSR0} {
		for _, value := range prefixes {
			folders, _ := value.([]any)
			for _, folder := range append(folders, value) {
				if folder, ok := folder.(string); ok {
					paths = append(paths, folder)
				}
			}
		}
	}
	return paths
}

// packages holds the paths that each package lets others load, by its folder.
type packages map[string][]string

func readPackages(tree analysis.Tree) packages {
	all := packages{}
	for file, text := range info.ConfigFiles(tree) {
		var manifest struct{ Autoload autoload }
		if json.Unmarshal([]byte(text), &manifest) == nil {
			all[path.Dir(file)] = manifest.Autoload.paths()
		}
	}
	return all
}

// of returns the folder of a file's package.
func (all packages) of(file string) string {
	for dir := range lang.Upward(path.Dir(file)) {
		if _, ok := all[dir]; ok {
			return dir
		}
	}
	return ""
}

// sees reports whether two files are of one package, or else the second can be autoloaded.
func (all packages) sees(from, to string) bool {
	dir := all.of(to)
	return dir == "" || dir == all.of(from) || slices.ContainsFunc(all[dir], func(listed string) bool {
		listed = path.Join(dir, listed)
		return listed == "." || strings.HasPrefix(to+"/", listed+"/")
	})
}

func scopeRules(tree analysis.Tree, _ program.Project) *sketch.Rules {
	paths := tree.Paths()
	return &sketch.Rules{
		Queries: eloquent,
		Sees:    readPackages(tree).sees,
		Module: func(from, name string) (string, bool) {
			file := path.Join(path.Dir(from), name)
			if _, ok := slices.BinarySearch(paths, file); !ok {
				return "", false
			}
			return file, false
		},
	}
}
