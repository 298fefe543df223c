package rust

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang/servers"
	"ripple/lsp/protocol"
)

var description = &servers.Description{
	Language: info.Name,
	Products: []*servers.Product{rustAnalyzer},
	Probe:    servers.Probe{Path: probeFile, Text: "const A: u8 = 0;\nconst B: u8 = A;\n"},
	Loading:  servers.Loading{ReadsDisk: true},
	Answers:  servers.Answers{Direct: true, SyntaxFirst: servers.EveryFile, Overridden: "textDocument/declaration"},
	Gaps:     servers.Gaps{NothingResolved: "no crate has it as a module, so its uses are missing"},
	Quirks:   servers.Quirks{Locate: locateDefinition, Adapt: adapt},
}

var rustAnalyzer = &servers.Product{
	Name: "rust-analyzer",
	Locate: func(dir string, project program.Project) *servers.Server {
		if isRustupProxy(dir) {
			return nil
		}
		return servers.In(project, dir, "rust-analyzer")
	},
	Folders: func() []string { return inToolchains("bin") },
	Remedy: func(project program.Project) string {
		const add = "run `rustup component add rust-analyzer rust-src`"
		if slices.ContainsFunc(project.SearchPath(), isRustupProxy) {
			return "the rust-analyzer on PATH is only rustup's proxy, so " + add
		}
		return add + ", or install your system's rust-analyzer package"
	},
	Lacks: func(server *servers.Server) error {
		if standardLibrary(server) == "" {
			return errNoLibrary
		}
		return nil
	},
	Experimental: map[string]any{"serverStatusNotification": true},
	Ready: func(method string, params json.RawMessage) (ready, said bool) {
		var status struct{ Quiescent bool }
		said = method == "experimental/serverStatus" && json.Unmarshal(params, &status) == nil
		return status.Quiescent, said
	},
	// It is told all that the toolchain would say, which is therefore kept from it:
	// a configuration file in any folder above can make cargo run a program.
	Env: []string{
		"PATH=", "CARGO=" + noProgram, "RUSTC=" + noProgram,
		"CARGO_HOME=" + servers.ScratchFolder, "RUSTUP_AUTO_INSTALL=0",
	},
}

var noProgram = filepath.Join(servers.ScratchFolder, "none")

// isRustupProxy reports whether the rust-analyzer of a folder is rustup itself, which
// puts it there whether or not the server is installed.
func isRustupProxy(dir string) bool {
	proxy, err := os.Stat(filepath.Join(dir, program.Executable("rust-analyzer")))
	if err != nil {
		return false
	}
	rustup, err := os.Stat(filepath.Join(dir, program.Executable("rustup")))
	return err == nil && proxy.Size() == rustup.Size() // it is a link or a copy
}

// inToolchains returns a folder of each of rustup's toolchains that has it, stable first.
func inToolchains(folder string) []string {
	home, _ := os.UserHomeDir() // without one, only the variable counts
	rustup := cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup"))
	if !filepath.IsAbs(rustup) {
		return nil
	}
	found, _ := filepath.Glob(filepath.Join(rustup, "toolchains", "*", folder)) // a bad pattern matches nothing
	slices.Reverse(found)
	return found
}

var errNoLibrary = errors.New("the standard library's source was not found, so many types are unknown: " +
	"run `rustup component add rust-src`, or install your system's rust-src package")

// standardLibrary returns the source of the standard library that best suits a server, or "".
func standardLibrary(server *servers.Server) string {
	library := filepath.FromSlash("lib/rustlib/src/rust/library")
	beside := filepath.Join(filepath.Dir(filepath.Dir(server.Path)), library)
	for _, dir := range append([]string{os.Getenv("RUST_SRC_PATH"), beside}, inToolchains(library)...) {
		if filepath.IsAbs(dir) && program.IsFile(filepath.Join(dir, "core", "src", "lib.rs")) {
			resolved, _ := filepath.EvalSymlinks(dir) // it has just been looked into
			return resolved
		}
	}
	return ""
}

// locateDefinition spells a module's file as other servers do: they give no range, and not all of it.
func locateDefinition(
	ctx context.Context, call servers.Call, params lsp.TextDocumentPositionParams,
) (places protocol.Locations, err error) {
	err = call(ctx, "textDocument/definition", params, &places)
	for i, place := range places {
		if place.Range.Start == (lsp.Position{}) {
			places[i].Range = lsp.Range{}
		}
	}
	return places, err
}
