package serverfacts

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"ripple/engine/internal/analyze/checker/mirror"
	"ripple/engine/internal/base/home"
	"ripple/engine/internal/base/program"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
)

func TestMain(m *testing.M) {
	if fault := os.Getenv(faultVariable); fault != "" {
		serveFaultily(fault)
		return
	}
	os.Exit(runInOwnHome(m))
}

// runInOwnHome keeps the tests out of the user's cache, but for its servers.
func runInOwnHome(m *testing.M) int {
	if cache, err := home.Cache(); err == nil && os.Getenv("RIPPLE_SERVERS") == "" {
		os.Setenv("RIPPLE_SERVERS", filepath.Join(cache, "servers"))
	}
	dir, err := os.MkdirTemp("", "ripple-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	os.Setenv("RIPPLE_HOME", dir)
	return m.Run()
}

// forEachServer runs a test with the pinned server of a language, which CI must
// have, and with each other one that is present.
func forEachServer(t *testing.T, l lang.Language, test func(t *testing.T, server string)) {
	for i, name := range l.Servers().Names() {
		if _, err := l.Servers().Find(name, program.Project{}); i == 0 || err == nil {
			t.Run(name, func(t *testing.T) { test(t, name) })
		}
	}
}

// readCase returns the comment, the files and the language of an archive.
func readCase(t *testing.T, path string) (comment string, files map[string]string, l lang.Language) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	files = map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return string(archive.Comment), files, languages.Of(archive.Files[len(archive.Files)-1].Name)
}

var placeOfUse = regexp.MustCompile(`(?m)^  (\d+:\d+ )?`)

// expect checks the "want" and "deny" lines of a text against the facts.
func (h *harness) expect(t *testing.T, expectations string) {
	t.Helper()
	lines := strings.Split(placeOfUse.ReplaceAllString(h.describe(), ""), "\n")
	for line := range strings.SplitSeq(expectations, "\n") {
		if verb, fact, _ := strings.Cut(line, ": "); verb == "want" && !slices.Contains(lines, fact) || verb == "deny" && slices.Contains(lines, fact) {
			t.Error(line)
		}
	}
	if t.Failed() {
		t.Logf("the facts:\n%s", h.describe())
	}
}

func TestFacts(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range cases {
		t.Run(filepath.Base(path), func(t *testing.T) {
			comment, files, l := readCase(t, path)
			forEachServer(t, l, func(t *testing.T, server string) {
				h := newHarness(t, l, server, newTree(t, files))
				h.update(t)
				own := strings.NewReplacer("\n"+server+" wants: ", "\nwant: ", "\n"+server+" denies: ", "\ndeny: ")
				h.expect(t, own.Replace(comment))
				if strings.Count(h.describe(), " GAP ") != strings.Count(comment, " GAP ") {
					t.Errorf("the facts have other gaps than are wanted:\n%s", h.describe())
				}
				if entries, _ := os.ReadDir(h.tree.root); len(entries) > 0 {
					t.Errorf("%s was written into the project", entries[0].Name())
				}
			})
		})
	}
}

func TestArgumentsNameFieldsOnlyOfClassesAndUnpackedTypes(t *testing.T) {
	h := newHarness(t, languages.Named("python"), "pyright", newTree(t, map[string]string{"a.py": `from dataclasses import dataclass
from typing import TypedDict, Unpack
@dataclass
class Point:
    x: int
class Options(TypedDict):
    x: int
def move(x): ...
def configure(**options: Unpack[Options]): ...
def builds(): Point(x=1)
def passes(): move(x=1)
def unpacks(): configure(x=1)
`}))
	h.update(t)
	h.expect(t, "want: builds -> write a.py:Point.x\ndeny: passes -> write a.py:Point.x\nwant: unpacks -> write a.py:Options.x")
}

func writeFile(t *testing.T, path, content string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestVirtualEnvironmentIsReadButNotRun(t *testing.T) {
	forEachServer(t, languages.Named("python"), func(t *testing.T, server string) {
		tree := newTree(t, map[string]string{
			"app.py":         "from boxes import wrap\nclass Gift:\n    def open(self): ...\ndef main():\n    wrap(Gift()).open()\n",
			"pyproject.toml": "[tool.pyright]\nvenvPath = '.'\nvenv = '.venv'\n",
		})
		venv, marker := filepath.Join(tree.root, ".venv"), filepath.Join(t.TempDir(), "ran")
		writeFile(t, filepath.Join(venv, "pyvenv.cfg"), "home = /usr/bin\n")
		writeFile(t, filepath.Join(venv, "lib/python3.12/site-packages/boxes.py"), "def wrap[T](value: T) -> T: ...\n")
		for _, program := range []string{"python", "python3", "node", "ty", "basedpyright-langserver"} {
			writeFile(t, filepath.Join(venv, "bin", program), "#!/bin/sh\n: > '"+marker+"'\n")
		}
		h := newHarness(t, languages.Named("python"), server, tree)
		t.Setenv("VIRTUAL_ENV", venv)
		t.Setenv("PATH", filepath.Join(venv, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
		h.update(t)
		h.expect(t, "want: main -> call app.py:Gift.open")
		if _, err := os.Stat(marker); err == nil {
			t.Error("a program of the virtual environment was run")
		}
	})
}

func TestTreeThatIsNotOnTheDisk(t *testing.T) {
	tree := newTree(t, map[string]string{
		"app.py":     "from deleted import old\nfrom added import new\nfrom ignored import made\nclass A:\n    def f(self): ...\ndef main():\n    old(); new(A()).f(); made(A()).f()\n",
		"deleted.py": "def old(): ...\n",
	})
	writeFile(t, filepath.Join(tree.root, "added.py"), "def new[T](value: T) -> T: ...\n")
	writeFile(t, filepath.Join(tree.root, "ignored.py"), "def made[T](value: T) -> T: ...\n")
	tree.overlaid = []string{"added.py", "deleted.py"}
	h := newHarness(t, languages.Named("python"), "", tree)
	h.update(t)
	h.expect(t, "want: main -> call deleted.py:old\nwant: main -> call /untyped:f")
	if runtime.GOOS != "windows" { // it takes a link to see an ignored file
		h.expect(t, "want: main -> call app.py:A.f")
	}
}

// Code that is cut off anywhere is ordinary input.
func TestBrokenCodeIsRead(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range cases {
		_, files, l := readCase(t, path)
		broken := map[string]string{}
		for name, content := range files {
			if languages.Of(name) != l {
				broken[name] = content
				continue
			}
			for cut := range len(content) {
				for side, part := range []string{content[:cut], content[cut:]} {
					part = strings.ToValidUTF8(part, "")
					lang.Read(l, syntax.Source{Path: name, Text: source.New(part), Sketched: true}, nil)
					if cut%97 == 11 {
						broken[fmt.Sprintf("%s/cut%d_%d%s", filepath.Dir(name), cut, side, filepath.Base(name))] = part
					}
				}
			}
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			tree := newTree(t, nil)
			for name, content := range broken {
				tree.files[filepath.ToSlash(filepath.Clean(name))] = source.New(content)
			}
			newHarness(t, l, "", tree).update(t)
		})
	}
}

func TestTypesPassThroughDownloadedCrates(t *testing.T) {
	tree := newTree(t, map[string]string{
		"Cargo.toml": "[package]\nname = 'app'\nedition = '2021'\n[dependencies]\ngift-boxes = { version = '0.2', features = ['wrap'] }\n",
		"src/lib.rs": "struct Gift;\nimpl Gift { fn open(&self) {} }\nfn run() { gift_boxes::wrap(Gift).open() }\n",
	})
	cargo := t.TempDir()
	t.Setenv("CARGO_HOME", cargo)
	for version, code := range map[string]string{"0.2.1": "#[cfg(feature = \"wrap\")]\npub fn wrap<T>(value: T) -> T { value }\n", "0.3.0": ""} {
		dir := filepath.Join(cargo, "registry/src/index/gift-boxes-"+version)
		writeFile(t, filepath.Join(dir, "Cargo.toml"), "[package]\nname = 'gift-boxes'\n")
		writeFile(t, filepath.Join(dir, "src/lib.rs"), code)
	}
	h := newHarness(t, languages.Named("rust"), "", tree)
	h.update(t)
	h.expect(t, "want: run -> call src/lib.rs:Gift.open")
}

func TestLibrariesPassOnTheirDependencies(t *testing.T) {
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	store := filepath.Join(user, ".m2/repository/org/box")
	writeFile(t, filepath.Join(store, "all/1.0/all-1.0.pom"), `<project><dependencies><dependency><groupId>${project.groupId}</groupId><artifactId>api</artifactId></dependency>
		<dependency><groupId>org.box</groupId><artifactId>checks</artifactId><scope>test</scope></dependency></dependencies></project>`)
	writeFile(t, filepath.Join(store, "api/1.0/api-1.0.jar"), "")
	writeFile(t, filepath.Join(store, "checks/1.0/checks-1.0.jar"), "")
	for name, build := range map[string]string{
		"pom.xml": `<?xml version="1.0" encoding="ISO-8859-1"?><project><dependencies>
			<!-- <dependency><groupId>org.box</groupId><artifactId>checks</artifactId></dependency> -->
			<dependency ><artifactId><![CDATA[all]]></artifactId><groupId> org.box </groupId></dependency></dependencies></project>`,
		"build.gradle":       "implementation group: 'org.box', name: 'all', version: '1.0'",
		"build.gradle.kts":   `implementation("org.box:all:1.0")`,
		"libs.versions.toml": `boxes = { group = "org.box", name = "all" }`,
	} {
		classpath := languages.Named("java").Setup(newTree(t, map[string]string{name: build}), program.Project{}, nil).Files[".classpath"]
		if !strings.Contains(classpath, "api-1.0.jar") || strings.Contains(classpath, "checks") {
			t.Errorf("%s gives %s", name, classpath)
		}
	}
}

func TestLongJavaFileIsReadInViews(t *testing.T) {
	const methods = 60
	var text strings.Builder
	for i := range methods {
		fmt.Fprintf(&text, "\tvoid f%d() { String s = %q; } /* é */ void g%[1]d() { ring(); }\n", i, strings.Repeat("x", 1000))
	}
	h := newHarness(t, languages.Named("java"), "jdtls", newTree(t, map[string]string{"Long.java": "class Long {\n\tvoid ring() {}\n" + text.String() + "}\n"}))
	h.update(t)
	if n := strings.Count(h.describe(), "-> call Long.java:Long.ring"); n != methods {
		t.Errorf("%d calls were found, want %d", n, methods)
	}
}

func TestPackagesFindEachOtherWithoutLinks(t *testing.T) {
	mirror.Symlink = func(string, string) error { return os.ErrPermission }
	defer func() { mirror.Symlink = os.Symlink }()
	comment, files, l := readCase(t, "testdata/monorepo.txtar")
	h := newHarness(t, l, "", newTree(t, files))
	h.update(t)
	h.expect(t, comment)
}

func TestEditableInstallsAreRoots(t *testing.T) {
	tree := newTree(t, map[string]string{
		"service/pyproject.toml": "", "one/first/__init__.py": "def f(): ...\n", "two/second/__init__.py": "def g(): ...\n",
		"service/main.py": "from first import f\nfrom second import g\ndef main(): f(); g()\n",
	})
	writeFile(t, filepath.Join(tree.root, "one/first/__init__.py"), "")
	writeFile(t, filepath.Join(tree.root, "two/second/__init__.py"), "")
	packages := filepath.Join(tree.root, "service/.venv/lib/python3.12/site-packages")
	writeFile(t, filepath.Join(packages, "_first.pth"), filepath.Join(tree.root, "one")+"\n")
	writeFile(t, filepath.Join(packages, "__editable___second_finder.py"), fmt.Sprintf("MAPPING = {'second': %q}\n", filepath.Join(tree.root, "two/second")))
	h := newHarness(t, languages.Named("python"), "", tree)
	h.update(t)
	h.expect(t, "want: main -> call one/first/__init__.py:f\nwant: main -> call two/second/__init__.py:g")
}

func TestNoAnswerCountsOnceTheMirrorIsDamaged(t *testing.T) {
	for _, removed := range []string{"..", "lib63.py"} {
		files := map[string]string{}
		for i := range batchSize + 1 {
			files[fmt.Sprintf("a%02d.py", i)] = fmt.Sprintf("from lib%02d import f\ndef g(): f()\n", i)
			files[fmt.Sprintf("lib%02d.py", i)] = "def f(): ...\n"
		}
		h := newHarness(t, languages.Named("python"), "", newTree(t, files))
		h.onResolved = sync.OnceFunc(func() {
			os.RemoveAll(h.languageServer(t).Abs(removed))
		})
		h.update(t)
		if n := strings.Count(h.describe(), "g -> call lib"); n != batchSize+1 {
			t.Errorf("without %s, %d calls were found, want %d", removed, n, batchSize+1)
		}
	}
}
