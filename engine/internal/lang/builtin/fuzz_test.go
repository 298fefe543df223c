package builtin

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
)

func FuzzGo(f *testing.F)         { fuzzSyntax(f, ".go") }
func FuzzPython(f *testing.F)     { fuzzSyntax(f, ".py") }
func FuzzTypeScript(f *testing.F) { fuzzSyntax(f, ".ts", ".tsx", ".js") }
func FuzzRust(f *testing.F)       { fuzzSyntax(f, ".rs") }
func FuzzC(f *testing.F)          { fuzzSyntax(f, ".c", ".cpp", ".h") }
func FuzzJava(f *testing.F)       { fuzzSyntax(f, ".java") }
func FuzzKotlin(f *testing.F)     { fuzzSyntax(f, ".kt") }
func FuzzCSharp(f *testing.F)     { fuzzSyntax(f, ".cs") }
func FuzzPHP(f *testing.F)        { fuzzSyntax(f, ".php") }
func FuzzRuby(f *testing.F)       { fuzzSyntax(f, ".rb") }
func FuzzComponent(f *testing.F)  { fuzzSyntax(f, ".vue", ".svelte", ".astro") }
func FuzzNotebook(f *testing.F)   { fuzzSyntax(f, ".ipynb") }

// fuzzSyntax reads any text as a file with each of the extensions. Its seeds are the
// analyzers' test files, whole and cut short.
func fuzzSyntax(f *testing.F, extensions ...string) {
	f.Helper()
	archives, _ := filepath.Glob("../../analyze/serverfacts/testdata/*.txtar")
	alone, _ := filepath.Glob("../../analyze/serverfacts/testdata/alone/*.txtar")
	seeds := 0
	for _, name := range append(archives, alone...) {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if slices.Contains(extensions, path.Ext(file.Name)) {
				f.Add(file.Data)
				f.Add(file.Data[:len(file.Data)*2/3])
				f.Add(file.Data[len(file.Data)/3:])
				seeds++
			}
		}
	}
	if seeds == 0 {
		f.Fatal("no seeds")
	}
	languages := Languages()
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := source.Decode(data, "")
		if err != nil {
			return
		}
		for _, extension := range extensions {
			path := "test_a" + extension
			checkDocument(t, lang.Read(languages.Of(path), syntax.Source{Path: path, Text: text, Sketched: true}, nil))
		}
	})
}

// checkDocument holds a document to what its users rely on.
func checkDocument(t *testing.T, d *syntax.Document) {
	size, end := len(d.Text.Content), 0
	for _, token := range d.Tokens {
		if token.Start < end || token.End < token.Start || token.End > size {
			t.Fatalf("%s: token %v follows offset %d, in %d bytes", d.Path, token, end, size)
		}
		end = token.End
	}
	names := map[string]bool{}
	for _, symbol := range d.File.Symbols {
		if names[symbol.Name] || len(symbol.Decls) == 0 {
			t.Fatalf("%s: symbol %q is listed twice, or has no declaration", d.Path, symbol.Name)
		}
		names[symbol.Name] = true
		for _, decl := range symbol.Decls {
			if !slices.IsSorted([]int{0, decl.Start, decl.Name, decl.End, size}) || decl.Body > decl.End {
				t.Fatalf("%s: %q is at %+v, in %d bytes", d.Path, symbol.Name, decl, size)
			}
		}
	}
	for _, m := range d.Mentions {
		if m.Offset < 0 || m.Offset > size || m.From >= len(d.File.Symbols) {
			t.Fatalf("%s: mention %+v is out of range", d.Path, m)
		}
		for _, link := range []syntax.Link{m.Links.Same, m.Links.Producer, m.Links.Callee} {
			if i, exists := link.Get(); exists && (i < 0 || i >= len(d.Mentions)) {
				t.Fatalf("%s: a link of mention %+v is out of range", d.Path, m)
			}
		}
	}
	d.Contexts()
	if moved := syntax.Reordered(d, d); len(moved) > 0 {
		t.Fatalf("%s: %q have moved, though nothing has changed", d.Path, moved)
	}
	syntax.Describe(d.File, d.Text, d.Code)
}

// Markup and notebooks are taken apart by hand, and an editor saves them at any stage.
func TestEmbeddedCodeIsReadHoweverItIsCut(t *testing.T) {
	languages := Languages()
	for _, name := range []string{"components", "notebook"} {
		archive, err := txtar.ParseFile("../../analyze/serverfacts/testdata/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			whole := string(file.Data)
			for i := 0; i < len(whole) && languages.Of(file.Name).Info().Embeds(file.Name); i++ {
				for _, cut := range []string{whole[:i], whole[:i] + whole[i+1:]} {
					d := languages.Read(file.Name, source.New(strings.ToValidUTF8(cut, "")))
					if checkDocument(t, d); len(d.Script.Content) != len(d.Text.Content) {
						t.Fatalf("the script of %q has another length", cut)
					}
				}
			}
		}
	}
}
