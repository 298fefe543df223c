package typescript

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/servers"
	"ripple/engine/internal/lang/typescript/tscapi"
)

var description = &servers.Description{
	Language: info.Name,
	Products: products(),
	IDs: map[string]string{
		".tsx": "typescriptreact", ".jsx": "javascriptreact", ".js": "javascript", ".mjs": "javascript", ".cjs": "javascript",
		".vue": "typescriptreact", ".svelte": "typescriptreact", ".astro": "typescriptreact",
	},
	// To resolve a key takes most kinds of request that the API is asked.
	Probe:   servers.Probe{Path: ".ripple-probe/probe.ts", Text: "export const a: { probe: 0 } = { probe: 0 }"},
	Loading: servers.Loading{FewOpen: true},
	Gaps: servers.Gaps{
		Unimported: "install the dependencies, or give the alias under `paths` in tsconfig.json or jsconfig.json, as imports were not found",
	},
	Quirks: servers.Quirks{Adapt: adapt},
}

// products are two ways to ask one program: through its own API where that works, and over LSP
// alone. A build that has no parser needs LSP for its outlines.
func products() []*servers.Product {
	quickest := servers.Product{
		Name: "tsc", Args: []string{"--lsp", "--stdio"}, Pinned: "typescript@7.1.2",
		NPM: "typescript", Links: []string{"tsc"}, Entry: nativeCompiler,
		Env: []string{"GOGC=300", "GOMEMLIMIT=2GiB"}, // or else collecting takes a sixth of its time
	}
	overLSP := quickest
	overLSP.Name = "tsc-lsp"
	if _, parses := any(Language{}).(lang.Parser); parses {
		quickest.Compiler = &servers.CompilerInterface{Args: []string{"--api", "--async"}, Connect: tscapi.Connect}
	}
	return []*servers.Product{&quickest, &overLSP}
}

// nativeCompiler returns the program that TypeScript's own script would start.
// Versions before 7 have none, and no language server.
func nativeCompiler(dir string) string {
	platform := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(runtime.GOOS + "-" + runtime.GOARCH)
	compiler := filepath.Join("@typescript", "typescript-"+platform, "lib", program.Executable("tsc"))
	if nested := filepath.Join(dir, "node_modules", compiler); program.IsFile(nested) {
		return nested
	}
	return filepath.Join(filepath.Dir(dir), compiler)
}

// A workspace is what a project's configuration says of its programs and packages.
type workspace struct {
	programs  *layout
	manifests map[string]string // by path, pointed at the source
	links     map[string]string // see linkPackages
	packages  map[string]string // their folders, by name
}

func readWorkspace(tree analysis.Tree, project program.Project) *workspace {
	texts := info.ConfigFiles(tree)
	w := &workspace{manifests: maps.Clone(texts)}
	maps.DeleteFunc(w.manifests, func(file, _ string) bool { return path.Base(file) != "package.json" })
	w.links, w.packages = linkPackages(w.manifests, tree.Paths(), project.Root)
	reader := &configReader{tree: tree, packages: w.packages, known: map[string]*tsconfig{}}
	if root, err := os.OpenRoot(project.Root); err == nil {
		defer root.Close()
		reader.disk = root.FS()
	}
	w.programs = newLayout(reader, texts)
	return w
}

func (Language) Setup(tree analysis.Tree, project program.Project, _ *servers.Server) lang.Setup {
	w := readWorkspace(tree, project)
	programs := w.programs
	manifests := w.manifests
	links := w.links
	files := programs.write(nil)
	maps.Copy(files, manifests)
	files[".ripple-probe/tsconfig.json"] = `{"compilerOptions": {"noLib": true, "types": []}}`
	offline := map[string]any{
		"disableAutomaticTypeAcquisition": true,
		"tsserver":                        map[string]any{"automaticTypeAcquisition": map[string]any{"enabled": false}},
		"suggest":                         map[string]any{"autoImports": false},
	}
	return lang.Setup{
		Files:        files,
		Lists:        programs.lists(),
		Links:        links,
		Variants:     codeBehindTypes(manifests),
		WithoutLinks: func() map[string]string { return programs.write(linksAsAliases(links, manifests)) },
		Borrow: func(name string, folder bool) bool {
			return folder && name != ".git" || path.Ext(name) == ".json" || info.Owns(name)
		},
		Initialization: map[string]any{"disablePushDiagnostics": true},
		Settings:       map[string]any{"js/ts": offline, "typescript": offline},
	}
}
