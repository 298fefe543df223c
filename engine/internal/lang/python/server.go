package python

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/semver"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/servers"
)

var description = &servers.Description{
	Language: info.Name,
	Products: []*servers.Product{
		{
			Name: "ty", Args: []string{"server"}, Program: "ty", Remedy: fromPyPI("ty"), Merit: quick,
			Settings: tyInference,
			Withheld: []string{"TY_UV"}, // it would have uv fetch and build the dependencies of scripts
		},
		{
			// The pyright on PyPI is not accepted: it downloads this one when it is run.
			Name: "pyright", Args: []string{"--stdio"}, Pinned: "pyright@1.1.414", Merit: exact,
			NPM: "pyright", Links: []string{"pyright-langserver", "pyright"}, Entry: pyrightScript,
		},
		{
			Name: "basedpyright", Args: []string{"--stdio"}, Program: "basedpyright-langserver",
			Remedy: fromPyPI("basedpyright"), Merit: exact,
			NPM: "basedpyright", Links: []string{"basedpyright-langserver"}, Entry: pyrightScript,
		},
	},
	Probe:   servers.Probe{Path: probeFile, Text: inference + "\nmake", Inference: inference},
	Answers: servers.Answers{SyntaxFirst: servers.EveryFile},
	Gaps: servers.Gaps{
		Unimported: "install the project in .venv, or list the module's folder under `pythonpath` or `extraPaths` in pyproject.toml, as imports were not found",
	},
	Quirks: servers.Quirks{HoldsClass: holdsClass, Adapt: withoutScriptMetadata},
}

// The trade between the servers, as docs/measurements.md has it.
const (
	exact = "would find about one call in a hundred more, and take several times as long to index"
	quick = "would index several times as fast, and find about one call in a hundred fewer"
)

const (
	probeFile = "_ripple_probe.py"
	inference = "class Probe:\n    def member(self): ...\ndef make(): return Probe()\nmake().member"
)

// withoutScriptMetadata hides the comment that makes a file a script with dependencies of its own.
// From 0.0.72 on, ty would read such a file apart from its project.
func withoutScriptMetadata(_ string, text *source.Text) string {
	return strings.ReplaceAll(text.Content, "# /// script\n", "# --- script\n")
}

// tyInference returns the settings that have a version of ty infer the results of functions. One
// that is too old would reject all its configuration for the sake of that.
func tyInference(version string) map[string]any {
	const since = "v0.0.89"
	number, _, _ := strings.Cut(version, " ") // a commit and a date may follow
	if semver.Compare("v"+number, since) < 0 {
		return nil
	}
	analysis := map[string]any{"return-type-inference": "always"}
	return map[string]any{"ty": map[string]any{"configuration": map[string]any{"analysis": analysis}}}
}

func pyrightScript(dir string) string { return filepath.Join(dir, "langserver.index.js") }

func fromPyPI(name string) func(program.Project) string {
	return func(program.Project) string {
		return fmt.Sprintf("run `uv tool install %s` or `pip install %[1]s`", name)
	}
}

// Setup writes each server's configuration anew. The project's own could
// name an interpreter to run, or leave files out. No interpreter is needed: the
// servers are told where packages are, and pointed at one that does not exist.
func (Language) Setup(tree analysis.Tree, project program.Project, server *servers.Server) lang.Setup {
	environments := newLayout(tree, project).environments()
	pyright, _ := json.Marshal(map[string]any{
		"include":               []string{probeFile}, // others are loaded as they are opened or imported
		"executionEnvironments": environments,
		"pythonPlatform":        "All",
		"venvPath":              ".",
		"venv":                  ".ripple",
	})
	files := map[string]string{"pyrightconfig.json": string(pyright)}
	var folders []string
	var initialization any
	if server != nil && server.Name == "ty" {
		if !project.Trusted { // ty then starts no program. A version that lacks the option passes over it
			initialization = map[string]any{"untrustedWorkspace": true}
		}
		for _, e := range tyWorkspace(environments) {
			files[path.Join(e.Root, "ty.toml")] = tySettings(e)
			folders = append(folders, e.Root)
		}
	}
	for _, module := range standardModules(server) {
		files[".ripple/lib/site-packages/"+module] = ""
	}
	return lang.Setup{
		Initialization: initialization,

		Files:   files,
		Folders: slices.DeleteFunc(folders, func(dir string) bool { return dir == "." }),
		Borrow: func(name string, folder bool) bool {
			return info.Owns(name) || folder && lexer.IsName(name) && !slices.Contains(environmentNames, name)
		},
		Settings: map[string]any{"python": map[string]any{"pythonPath": filepath.Join(os.DevNull, "python")}},
	}
}

// tyWorkspace returns the folders of ty's workspace, each of which has one environment. ty gives
// a file to the last folder that sorts before it, even if that does not hold it. So each
// is followed by an empty one, which takes up the environment around the two again.
func tyWorkspace(environments []environment) []environment {
	folders := slices.Clone(environments)
	for i, e := range environments[:len(environments)-1] {
		rest := environments[i+1:]
		outer := slices.IndexFunc(rest, func(outer environment) bool { return isInside(e.Root, outer.Root) })
		folders = append(folders, environment{e.Root + "!", rest[outer].Paths})
	}
	return folders
}

func tySettings(e environment) string {
	paths := slices.Clone(e.Paths)
	for i, folder := range paths {
		if !filepath.IsAbs(folder) {
			paths[i] = strings.Repeat("../", len(slices.Collect(lang.Upward(e.Root)))-1) + folder
		}
	}
	text, _ := toml.Marshal(map[string]any{
		"environment": map[string]any{"extra-paths": paths, "python-platform": "all", "python-version": "3.13"},
		"src":         map[string]any{"respect-ignore-files": false},
	})
	return string(text)
}

// standardModules returns the source files that pyright's stubs of the standard
// library stand for. For each answer that lies in a stub it looks for the source,
// and takes 100 times as long if there is none. An empty file satisfies it.
func standardModules(server *servers.Server) []string {
	if server == nil {
		return nil
	}
	dir := filepath.Dir(server.Path)
	places := []string{dir} // as npm installs it, and then as pip does
	for _, packages := range packagesUnder(filepath.Dir(dir)) {
		places = append(places, filepath.Join(packages, server.Name))
	}
	var modules []string
	for _, place := range places {
		stubs := os.DirFS(filepath.Join(place, "dist", "typeshed-fallback", "stdlib"))
		_ = fs.WalkDir(stubs, ".", func(file string, _ fs.DirEntry, err error) error {
			if path.Ext(file) == ".pyi" {
				modules = append(modules, strings.TrimSuffix(file, "i"))
			}
			return err // most places have none
		})
	}
	return modules
}
