// Package ripple_test holds the checks on the repository as a whole.
package ripple_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers gives, for each folder, the folders of this module that it may import
// besides its own. A folder stands for all that is in it.
var layers = map[string][]string{
	"cmd/ripple":   {"engine", "mcpserver", "lsp/lens", "internal"},
	"cmd/bench":    {}, // It times the binary from outside.
	"cmd/dist":     {},
	"cmd/runtests": {},
	"mcpserver":    {"engine", "internal"},
	"lsp/lens":     {"engine", "lsp/protocol"},
	"engine":       {"index", "lsp/client", "lsp/protocol", "internal"},
	"index":        {"internal"},
	"internal":     {},
	"lsp/client":   {"lsp/protocol"},
	"lsp/protocol": {},
}

// rows lists the folders of engine/internal from the top down. Each imports only those below it.
var rows = []string{"view", "terminal", "query", "analyze", "answer", "project", "lang", "base"}

// row returns the index in rows of a file or a package, and whether it is in engine/internal.
func row(path string) (int, bool) {
	rest, internal := strings.CutPrefix(path, "engine/internal/")
	name, _, _ := strings.Cut(rest, "/")
	return slices.Index(rows, name), internal
}

// owners gives, for some libraries, the only folders that may import them.
var owners = map[string][]string{
	"C":                                      {"engine/internal/lang/tree"},
	"github.com/tree-sitter":                 {"engine/internal/lang"},
	"github.com/blevesearch":                 {"index"},
	"github.com/modelcontextprotocol/go-sdk": {"mcpserver", "cmd/ripple/internal/hosts"},
	"github.com/sourcegraph":                 {"lsp", "engine/internal"},
	"github.com/spf13":                       {"cmd"},
	"go/types":                               {"engine/internal"},
	"golang.org/x/tools":                     {"engine/internal"},
	"os/exec":                                {"cmd/bench", "cmd/dist", "cmd/ripple/internal/hosts", "cmd/ripple/script.go", "cmd/runtests", "engine", "lsp/client"},
}

func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") })
}

// allowed reports whether a file of this module may import a package.
func allowed(file, imported string) bool {
	if target, ours := strings.CutPrefix(imported, "ripple/"); ours {
		from, fromInternal := row(file)
		if to, toInternal := row(target); fromInternal && (toInternal || target == "engine") {
			return from >= 0 && from <= to
		}
		for layer, below := range layers {
			if within(file, layer) {
				return within(target, layer) || within(target, below...)
			}
		}
		return false
	}
	for library, folders := range owners {
		if within(imported, library) {
			return within(file, folders...)
		}
	}
	return true
}

// sources parses the module's files, less its tests, and returns them by path. They are not
// loaded, so that the files for other systems count too.
func sources(t *testing.T) map[string]*ast.File {
	files := map[string]*ast.File{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name := entry.Name(); entry.IsDir() && path != "." && (name[0] == '.' || name == "testdata" || name == "node_modules") {
			return filepath.SkipDir
		}
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			files[filepath.ToSlash(path)], err = parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("parsed %d files: %v", len(files), err)
	}
	return files
}

func TestImportDirections(t *testing.T) {
	for path, file := range sources(t) {
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); !allowed(path, imported) {
				t.Errorf("%s may not import %s", path, imported)
			}
		}
	}
}

func TestWrongDirectionsAreRefused(t *testing.T) {
	for file, imported := range map[string]string{
		"cmd/ripple/a.go":                  "ripple/index",
		"mcpserver/a.go":                   "ripple/lsp/client",
		"engine/a.go":                      "github.com/modelcontextprotocol/go-sdk/mcp",
		"index/a.go":                       "os/exec",
		"index/b.go":                       "ripple/lsp/protocol",
		"lsp/client/a.go":                  "ripple/engine",
		"engine/internal/project/git/a.go": "ripple/engine/internal/analyze/indexer",
		"engine/internal/base/top/a.go":    "ripple/engine",
		"engine/internal/new/a.go":         "ripple/engine/internal/base/top",
		"new/a.go":                         "ripple/engine",
	} {
		if allowed(file, imported) {
			t.Errorf("%s may import %s", file, imported)
		}
	}
}
