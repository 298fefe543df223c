package ripple_test

import (
	"go/ast"
	"go/token"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const langFolder = "engine/internal/lang"

// mayNameLanguages lists the code outside langFolder whose strings may name a language.
var mayNameLanguages = []string{
	"cmd",                                // help, and tools that are not shipped
	"mcpserver/server.go",                // help
	"engine/internal/query/rank/fit",     // writes a Go file, and is not shipped
	"engine/internal/base/program",       // what trust keeps from any server, whatever its language
	"engine/internal/project/credential", // which names are those of secrets
}

var languageWord = regexp.MustCompile(`^(go|c|cpp)$|\bGo\b|C\+\+|` +
	`(?i:\b(golang|python|typescript|javascript|rust|java|kotlin|csharp|php|ruby|vue|svelte|pytest|cargo|node_modules|site-packages|package\.json)\b)|` +
	`\.(go|mod|pyi?|[cm]?[jt]sx?|rs|cc|cpp|hpp|java)\b|^\.[ch]$`)

// withoutExamples takes out the examples that messages give of an argument.
var withoutExamples = strings.NewReplacer("./src/auth.py:Class.method", "", "such as *.go", "", `"**/*.pb.go"`, "")

func TestOnlyLangNamesLanguages(t *testing.T) {
	for path, file := range sources(t) {
		if within(path, langFolder) || within(path, mayNameLanguages...) {
			continue
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value)
				if word := languageWord.FindString(withoutExamples.Replace(text)); word != "" {
					t.Errorf("%s names %q, which belongs in a folder of %s", path, word, langFolder)
				}
			}
			_, isImport := node.(*ast.ImportSpec)
			return !isImport
		})
	}
}

// The languages are the folders that the one list imports.
func TestOnlyTheListImportsLanguages(t *testing.T) {
	const list = langFolder + "/builtin/builtin.go"
	files := sources(t)
	var folders []string
	for _, spec := range files[list].Imports {
		if folder := strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), "ripple/"); strings.HasPrefix(folder, langFolder+"/") && folder != langFolder+"/defined" {
			folders = append(folders, folder)
		}
	}
	if len(folders) == 0 {
		t.Fatalf("%s imports no language", list)
	}
	for path, file := range files {
		for _, spec := range file.Imports {
			imported := strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), "ripple/")
			for _, folder := range folders {
				if within(imported, folder) && path != list && !within(path, folder) {
					t.Errorf("%s may not import %s: use an interface of package lang", path, imported)
				}
			}
		}
	}
}
