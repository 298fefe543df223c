package python

// This file reads the folders that a project's tools are told to import from.

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ripple/engine/internal/base/lazy"
)

// rootSettings are where tools are told of import roots, in any of their files. A star is any key.
var rootSettings = []string{
	"extraPaths", "executionEnvironments.root", "executionEnvironments.extraPaths",
	"environment.root", "environment.extra-paths", "pytest.pythonpath",
	"tool.pyright.extraPaths", "tool.pyright.executionEnvironments.root", "tool.pyright.executionEnvironments.extraPaths",
	"tool.basedpyright.extraPaths", "tool.ty.environment.root", "tool.ty.environment.extra-paths",
	"tool.pytest.ini_options.pythonpath", "tool.pytest.pythonpath", "tool.mypy.mypy_path",
	"tool.setuptools.packages.find.where", "tool.setuptools.package-dir.", "tool.maturin.python-source",
	"tool.poetry.packages.from", "tool.pdm.build.package-dir", "tool.uv.build-backend.module-root",
	"tool.hatch.build.sources", "tool.hatch.build.targets.wheel.sources", "tool.hatch.build.dev-mode-dirs",
}

// packageSettings name packages, whose roots are the folders around them.
var packageSettings = []string{
	"tool.hatch.build.packages", "tool.hatch.build.targets.wheel.packages", "tool.hatch.build.targets.wheel.only-include",
	"tool.setuptools.package-dir.*", "tool.scikit-build.wheel.packages",
}

// pathSettings name other projects that are installed from their folders.
var pathSettings = []string{
	"tool.poetry.dependencies.*.path", "tool.poetry.dev-dependencies.*.path", "tool.poetry.group.*.dependencies.*.path",
	"tool.uv.sources.*.path",
}

// valuesAt returns the strings at some keys, through any lists on the way.
func valuesAt(value any, keys []string) (found []string) {
	switch value := value.(type) {
	case string:
		if len(keys) == 0 {
			return []string{value}
		}
	case []any:
		for _, item := range value {
			found = append(found, valuesAt(item, keys)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if len(keys) == 0 { // Hatch's table of sources
				found = append(found, key)
			} else if keys[0] == key || keys[0] == "*" && key != "" {
				found = append(found, valuesAt(value[key], keys[1:])...)
			}
		}
	}
	return found
}

// declaredRoots returns the roots that a file names, relative to its folder.
func declaredRoots(file, text string) []string {
	switch path.Ext(file) {
	case ".toml":
		return rootsInSettings(toml.Unmarshal, text)
	case ".json":
		return rootsInSettings(json.Unmarshal, text)
	case ".py":
		return rootsInSetup(text)
	case ".txt":
		return rootsInRequirements(text)
	}
	return rootsInINI(text)
}

func rootsInSettings(unmarshal func([]byte, any) error, text string) (roots []string) {
	var settings any
	if unmarshal([]byte(text), &settings) != nil {
		return nil
	}
	at := func(names []string) (values []string) {
		for _, name := range names {
			values = append(values, valuesAt(settings, strings.Split(name, "."))...)
		}
		return values
	}
	for _, value := range at(rootSettings) {
		roots = append(append(roots, value), splitPaths(value)...)
	}
	for _, folder := range at(packageSettings) {
		roots = append(roots, path.Dir(path.Clean(folder)))
	}
	for _, project := range at(pathSettings) {
		roots = append(roots, path.Join(project, "src"), project)
	}
	return roots
}

var placeholders = strings.NewReplacer("{toxinidir}", ".", "{tox_root}", ".", "$MYPY_CONFIG_FILE_DIR", ".", "{:}", ":")

// splitPaths splits a list of paths that is written as one string.
func splitPaths(list string) []string {
	return strings.FieldsFunc(placeholders.Replace(list), func(r rune) bool {
		return strings.ContainsRune(" \t\n:;,\"'", r)
	})
}

// rootsInINI reads the files of pytest, tox, mypy and setuptools.
func rootsInINI(text string) (roots []string) {
	key := ""
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';' {
			continue
		}
		value := line
		if line[0] != ' ' && line[0] != '\t' { // or else it goes on with the key above
			end := strings.IndexAny(line+"=", "=:")
			key = strings.TrimSpace(line[:end])
			value = line[min(end+1, len(line)):]
		}
		name, inner, _ := strings.Cut(value, "=")
		name = strings.TrimSpace(name)
		switch key {
		case "pythonpath", "python_paths", "mypy_path", "where":
			roots = append(roots, splitPaths(value)...)
		case "package_dir":
			roots = append(roots, rootOf(name, strings.TrimSpace(inner)))
		case "setenv", "set_env":
			if name == "PYTHONPATH" {
				roots = append(roots, splitPaths(inner)...)
			}
		}
	}
	return roots
}

// rootOf returns the root that holds a package, given its folder. The empty name stands for all.
func rootOf(name, folder string) string {
	root, ok := strings.CutSuffix("/"+path.Clean(folder), "/"+strings.ReplaceAll(name, ".", "/"))
	if name == "" || !ok {
		return folder
	}
	return strings.TrimPrefix(root, "/")
}

var (
	packageDirs = lazy.Regexp(`\bpackage_dir["']?\s*[=:]\s*\{[^}]*`)
	quotedPairs = lazy.Regexp(`["']([\w.]*)["']\s*:\s*["']([^"']*)["']`)
	searches    = lazy.Regexp(`\bfind_(?:namespace_)?packages\(\s*` +
		`(?:(?:[^()]|\([^()]*\))*\bwhere\s*=\s*)?["']([^"']*)["']`)
)

// rootsInSetup reads the literal arguments in a setup.py.
func rootsInSetup(text string) (roots []string) {
	for _, pair := range quotedPairs().FindAllStringSubmatch(packageDirs().FindString(text), -1) {
		roots = append(roots, rootOf(pair[1], pair[2]))
	}
	for _, search := range searches().FindAllStringSubmatch(text, -1) {
		roots = append(roots, search[1])
	}
	return roots
}

// rootsInRequirements reads lines such as "-e ../shared[extra]".
func rootsInRequirements(text string) (roots []string) {
	for line := range strings.Lines(text) {
		words := slices.DeleteFunc(strings.Fields(line), func(word string) bool {
			return word == "-e" || word == "--editable"
		})
		if len(words) > 0 && (len(words) < len(strings.Fields(line)) || strings.HasPrefix(words[0], ".")) {
			project, _, _ := strings.Cut(strings.TrimPrefix(words[0], "file:"), "[")
			roots = append(roots, path.Join(project, "src"), project)
		}
	}
	return roots
}
