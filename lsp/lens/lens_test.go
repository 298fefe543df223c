package lens

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine"
	"ripple/lsp/protocol"
)

const (
	total     = "package shop\n\nfunc Total() int { return 1 }\n"
	totalLens = "1 caller · 1 impacted · 1 test"
)

var shop = map[string]string{
	"total.go":     total,
	"checkout.go":  "package shop\n\nfunc Checkout() int { return Total() }\n",
	"shop_test.go": "package shop\n\nimport \"testing\"\n\nfunc TestCheckout(*testing.T) { Checkout() }\n",
}

// It asks about real code, with interfaces, generics and tests: this module's.
func TestNumbersAreThoseOfImpact(t *testing.T) {
	dir := t.TempDir()
	for _, folder := range []string{"lsp/protocol", "lsp/lens", "index"} {
		check(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS("../../"+folder)))
	}
	write(t, filepath.Join(dir, "go.mod"), "module ripple\n\ngo 1.26\n")
	e := start(t, "{}", dir)
	other, err := engine.New(engine.Options{Dir: dir})
	check(t, err)
	defer other.Close()

	files, err := filepath.Glob(filepath.Join(dir, "*", "*", "*.go"))
	check(t, err)
	compared := 0
	for _, file := range append(files, filepath.Join(dir, "index", "graph.go")) {
		for _, lens := range e.lenses(file) {
			symbol := lens.Command.Arguments[0].Symbol
			answer, err := other.Impact(t.Context(), engine.ImpactOptions{
				Symbols: []string{symbol},
				Format:  engine.FormatJSON,
			})
			check(t, err)
			var impact struct {
				Roles     struct{ Caller int }
				Total     int
				TestCases int `json:"test_cases"`
			}
			check(t, json.Unmarshal([]byte(answer.Text), &impact))
			var got [3]int
			for i, part := range strings.Split(strings.ReplaceAll(lens.Command.Title, "?", "0"), " · ")[:3] {
				_, err := fmt.Sscanf(part, "%d", &got[i])
				check(t, err)
			}
			compared++
			if got != [3]int{impact.Roles.Caller, impact.Total, impact.TestCases} {
				t.Errorf("%s: the lens says %q, and impact %+v", symbol, lens.Command.Title, impact)
			}
		}
	}
	if compared < 100 {
		t.Errorf("only %d lenses were compared", compared)
	}
}

func TestOtherLanguages(t *testing.T) {
	for language, test := range map[string]struct {
		name, text string
		want       []string
	}{
		"python": {
			"a.py", "class Cart:\n    @staticmethod\n    def total(): ...\n\ndef pay(thing):\n    Cart.total()\n    thing.total()\n",
			[]string{"0:6-10 0 callers · 1 impacted · 0 tests", "2:8-13 1 caller · 1 impacted · 0 tests · 1 possible use", "4:4-7 0 callers · 1 impacted · 0 tests"},
		},
		"typescript": {
			"a.ts", "export const total = () => 1;\nexport function pay() {\n  return total();\n}\n",
			[]string{"0:13-18 1 caller · 1 impacted · 0 tests", "1:16-19 0 callers · 1 impacted · 0 tests"},
		},
		"rust": {
			"lib.rs", "fn total() {}\nfn pay() { total() }\n",
			[]string{"0:3-8 1 caller · 1 impacted · 0 tests", "1:3-6 0 callers · 1 impacted · 0 tests"},
		},
		"c": {
			"a.c", "int total(void) { return 1; }\nint pay(void) { return total(); }\n",
			[]string{"0:4-9 1 caller · 1 impacted · 0 tests", "1:4-7 0 callers · 1 impacted · 0 tests"},
		},
		"java": {
			"A.java", "class A {\nvoid total() {}\nvoid pay() { total(); }\n}\n",
			[]string{"0:6-7 0 callers · 0 impacted · 0 tests · 0 possible uses", "1:5-10 1 caller · 1 impacted · 0 tests", "2:5-8 0 callers · 1 impacted · 0 tests"},
		},
	} {
		t.Run(language, func(t *testing.T) {
			dir := repository(t, map[string]string{test.name: test.text})
			e := start(t, "{}", dir)
			file := filepath.Join(dir, test.name)
			reply := e.request("ripple/places", document(file))
			if said := fmt.Sprint(string(reply.Result), reply.Error); strings.Contains(said, "no language server") && os.Getenv("CI") != "true" {
				t.Skipf("a language server is missing: %s", said)
			}
			if got := e.titles(file); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestSubmoduleCountsItsOuterUsers(t *testing.T) {
	dir := repository(t, map[string]string{
		"go.mod":  "module outer\n\ngo 1.22\n\nrequire shop v0.0.0\n\nreplace shop => ./shop\n",
		"sell.go": "package outer\n\nimport \"shop\"\n\nfunc Sell() int { return shop.Total() }\n",
	})
	git(t, dir, "-c", "protocol.file.allow=always", "submodule", "add", repository(t, shop), "shop")
	git(t, dir, "commit", "--no-gpg-sign", "--message", "Add the shop")
	start(t, "{}", dir).expect(filepath.Join(dir, "shop", "total.go"), "2:5-10 2 callers · 2 impacted · 1 test")
}

func TestLensesFollowTheBuffer(t *testing.T) {
	file := filepath.Join(repository(t, shop), "total.go")
	e := start(t, "{}", filepath.Dir(file))
	e.open(file, total)
	e.expect(file, "2:5-10 "+totalLens)
	edit := func(text string) {
		e.tell("textDocument/didChange", object{
			"textDocument":   document(file),
			"contentChanges": []object{{"text": text}},
		})
	}
	edit("// a\r\n// b\r\n" + total)
	e.expect(file, "4:5-10 "+totalLens)
	edit("package shop\n")
	e.expect(file)
	e.tell("textDocument/didClose", object{"textDocument": document(file)})
	e.expect(file, "2:5-10 "+totalLens)
}

func TestColumnsAreUTF16(t *testing.T) {
	const text = "package shop; /*😀é*/ func 𝒜() {}\r\nfunc B() { _ = \"😀\"; 𝒜() }\r\n"
	dir := repository(t, map[string]string{"a.go": "\uFEFF" + text})
	e := start(t, "{}", dir)
	file := filepath.Join(dir, "a.go")
	e.open(file, text)
	e.expect(file, "0:27-29 1 caller · 1 impacted · 0 tests", "1:5-6 0 callers · 1 impacted · 0 tests")
	e.open(file, "\uFEFF"+text)
	e.expect(file, "0:28-30 1 caller · 1 impacted · 0 tests", "1:5-6 0 callers · 1 impacted · 0 tests")
	e.open(file, "\r\n"+text)
	var found struct{ Places []labelledLocation }
	e.ask("ripple/places", object{"uri": protocol.URI(file), "symbol": "./a.go:𝒜"}, &found)
	if len(found.Places) != 1 || spell(found.Places[0].Range) != "2:21-23" || found.Places[0].Label != "B (caller)" {
		t.Errorf("the places are %+v", found.Places)
	}
}

func TestLensesRefresh(t *testing.T) {
	dir := repository(t, shop)
	e := start(t, able, dir)
	file := filepath.Join(dir, "total.go")
	e.open(file, total)
	if want := "2:5-10 " + totalLens; !slices.Equal(e.titles(file), []string{want}) {
		e.refreshTo(file, want)
	}

	write(t, filepath.Join(dir, "refund.go"), "package shop\n\nfunc Refund() int { return -Total() }\n")
	const now = "2 callers · 2 impacted · 1 test"
	e.refreshTo(file, "2:5-10 "+now)

	write(t, file, strings.Replace(total, "1", "2", 1))
	e.tell("textDocument/didSave", object{"textDocument": document(file)})
	e.refreshTo(file, "2:5-10 ● changed · "+now)

	git(t, dir, "commit", "--no-gpg-sign", "--all", "--message", "Raise it")
	e.refreshTo(file, "2:5-10 "+now)

	write(t, file, strings.Replace(total, "()", "(...int)", 1))
	e.refreshTo(file, "2:5-10 ● signature changed · "+now)
}

func TestGapsShowNoZero(t *testing.T) {
	dir := repository(t, map[string]string{"a.go": "package shop\nfunc A() { B() }\nfunc B() {}\n", "b.go": "\x00\x01\x02"})
	e := start(t, "{}", dir)
	e.expect(filepath.Join(dir, "a.go"),
		"1:5-6 ? callers · 1+ impacted · ? tests · partial coverage", "2:5-6 1+ callers · 1+ impacted · ? tests · partial coverage")
	e.expect(filepath.Join(dir, "b.go"), "0:0-0 ripple: not analysed: it is binary")

	write(t, filepath.Join(dir, ".ripple.toml"), "=")
	if titles := e.titles(filepath.Join(dir, "a.go")); len(titles) != 1 || !strings.Contains(titles[0], ".ripple.toml") {
		t.Errorf("with broken settings, the lenses are %q", titles)
	}
}

func TestFolders(t *testing.T) {
	one, two := repository(t, shop), repository(t, shop)
	write(t, filepath.Join(one, ".gitignore"), "ignored.go\n")
	write(t, filepath.Join(one, "ignored.go"), total)
	e := start(t, "{}", one)
	e.expect(filepath.Join(one, "total.go"), "2:5-10 "+totalLens)
	for _, file := range []string{filepath.Join(two, "total.go"), filepath.Join(one, "go.mod"), filepath.Join(one, "ignored.go"), filepath.Join(one, "no", "such.go")} {
		e.expect(file)
	}
	if reply := e.request("textDocument/codeLens", object{"textDocument": object{"uri": "untitled:1"}}); string(reply.Result) != "[]" {
		t.Errorf("an unnamed buffer got %s, %v", reply.Result, reply.Error)
	}

	e.tell("workspace/didChangeWorkspaceFolders", object{"event": object{"added": asFolders(two)}})
	e.expect(filepath.Join(two, "total.go"), "2:5-10 "+totalLens)
	e.tell("workspace/didChangeWorkspaceFolders", object{"event": object{"removed": asFolders(one)}})
	e.expect(filepath.Join(one, "total.go"))
	e.expect(filepath.Join(two, "total.go"), "2:5-10 "+totalLens)
}

func TestPlacesKeepTheEditorsPaths(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(repository(t, shop), link); err != nil {
		t.Skip(err)
	}
	var found struct{ Places []labelledLocation }
	start(t, "{}", link).ask("ripple/places", object{
		"uri":    protocol.URI(filepath.Join(link, "total.go")),
		"symbol": "./total.go:Total",
	}, &found)
	if len(found.Places) != 2 || found.Places[0].URI != protocol.URI(filepath.Join(link, "checkout.go")) {
		t.Errorf("the places are %+v", found.Places)
	}
}

func TestHoverAndActions(t *testing.T) {
	dir := repository(t, shop)
	e := start(t, able, dir)
	file := filepath.Join(dir, "total.go")
	e.ask("ripple/places", document(file), new(any)) // it waits for the index

	var hover *struct{ Contents struct{ Value string } }
	e.ask("textDocument/hover", object{
		"textDocument": document(file),
		"position":     lsp.Position{Line: 2, Character: 7},
	}, &hover)
	want := "```text\n" + totalLens + "\nCheckout (caller)  checkout.go:3\nTestCheckout (test, via Checkout)  shop_test.go:5\n```"
	if hover == nil || hover.Contents.Value != want {
		t.Errorf("the hover is %+v", hover)
	}
	e.ask("textDocument/hover", object{"textDocument": document(file), "position": lsp.Position{Line: 2}}, &hover)
	if hover != nil {
		t.Errorf("a keyword has the hover %+v", hover)
	}

	var actions []command
	e.ask("textDocument/codeAction", object{
		"textDocument": document(file),
		"range":        rangeOf(engine.Span{Line: 2, Start: 20, End: 20}),
	}, &actions)
	if len(actions) != 2 {
		t.Fatalf("the actions are %+v", actions)
	}
	var path string
	for i, want := range []string{"caller ./checkout.go:Checkout", "func Checkout() int { return Total() }"} {
		e.ask("workspace/executeCommand", object{
			"command":   actions[i].Command,
			"arguments": actions[i].Arguments,
		}, new(any))
		var shown subject
		j := slices.IndexFunc(e.heard, func(m *message) bool { return m.Method == "window/showDocument" })
		check(t, json.Unmarshal(e.heard[j].Params, &shown))
		path, _ = protocol.Path(shown.URI)
		if text, err := os.ReadFile(path); !strings.Contains(string(text), want) {
			t.Errorf("%s opened %q (%v)", actions[i].Title, text, err)
		}
		e.heard = nil
	}
	e.ask("shutdown", nil, new(any))
	if _, err := os.Stat(path); err == nil {
		t.Error("a report outlived the session")
	}
}
