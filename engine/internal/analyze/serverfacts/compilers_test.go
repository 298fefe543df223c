package serverfacts

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"ripple/engine/internal/analyze/checker/compiler"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/servers/servertest"
)

// A compilerCase is a project of one file, in which g calls f, for a checker that takes batches.
type compilerCase struct {
	language, server string
	path, text       string
	edited           string // so that h calls f too
}

var compilerCases = []compilerCase{
	{
		"java", "javac", "A.java", "class A { void f() {} void g(A a) { a.f(); } }\n",
		"class A { void f() {} void g(A a) { a.f(); } void h(A a) { a.f(); } }\n",
	},
	{
		"typescript", "tsc", "a.ts", "export class A { f() {} g(a: A) { a.f() } }\n",
		"export class A { f() {} g(a: A) { a.f() } h(a: A) { a.f() } }\n",
	},
}

func (c compilerCase) call(from string) string {
	return fmt.Sprintf("want: A.%s -> call %s:A.f", from, c.path)
}

// wrap installs a checker anew, so that it runs a line of the shell before the real program.
func (c compilerCase) wrap(t *testing.T, line string) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell script")
	}
	server := servertest.Need(t, c.language, c.server)
	script := fmt.Sprintf("#!/bin/sh\n%s\nexec '%s' \"$@\"\n", line, server.Command[0])
	dir := t.TempDir()
	if c.language == "java" {
		writeFile(t, filepath.Join(dir, "bin/java"), script)
		writeFile(t, filepath.Join(dir, "bin/javac"), "")
		writeFile(t, filepath.Join(dir, "release"), `JAVA_VERSION="`+server.Version+`"`)
		t.Setenv("JAVA_HOME", dir)
		return
	}
	modules := filepath.Join(dir, "typescript-"+server.Version, "node_modules")
	_, program, _ := strings.Cut(server.Path, "node_modules")
	writeFile(t, filepath.Join(modules, program), script)
	writeFile(t, filepath.Join(modules, "typescript/package.json"), `{"name": "typescript"}`)
	writeFile(t, filepath.Join(modules, ".bin/tsc"), "")
	t.Setenv("RIPPLE_SERVERS", dir)
}

func (c compilerCase) harness(t *testing.T) *harness {
	return newHarness(t, languages.Named(c.language), c.server, newTree(t, map[string]string{c.path: c.text}))
}

func TestFailingCompilerIsAnErrorAndEdgesAreKept(t *testing.T) {
	faults := []struct{ line, want string }{
		{"echo out of memory >&2; exit 3", "ended early (exit status 3); its last words: out of memory"},
		{"echo Debugger attached.", `printed "Debugger attached.", which is not LSP`},
		{"exec sleep 60", "gave no answer for"},
	}
	for _, c := range compilerCases {
		t.Run(c.server, func(t *testing.T) {
			c.wrap(t, `eval "$FAULT"`)
			h := c.harness(t)
			h.update(t)
			h.expectBatches(t, true)
			h.tree.files[c.path] = source.New(c.edited)
			for _, fault := range faults {
				if err := h.analyzer.Close(); err != nil {
					t.Fatal(err)
				}
				t.Setenv("FAULT", fault.line)
				if strings.Contains(fault.line, "sleep") {
					h.analyzer.(*analyzer).connection.patience = 200 * time.Millisecond
				}
				if err := h.tryUpdate(t); err == nil || !strings.Contains(err.Error(), fault.want) {
					t.Errorf("the error is %v, want one with %q", err, fault.want)
				}
				if h.expect(t, c.call("g")); !h.facts[c.path].Pending {
					t.Error("the facts are not pending")
				}
			}
			t.Setenv("FAULT", "")
			h.analyzer.(*analyzer).connection.patience = time.Minute
			h.update(t)
			h.expect(t, c.call("h"))
		})
	}
}

func TestCompilerThatIsKilledIsStartedAgain(t *testing.T) {
	for _, c := range compilerCases {
		t.Run(c.server, func(t *testing.T) {
			idFile := filepath.Join(t.TempDir(), "id")
			c.wrap(t, "echo $$ > '"+idFile+"'")
			h := c.harness(t)
			h.update(t)
			var id int
			text, _ := os.ReadFile(idFile)
			if _, err := fmt.Sscan(string(text), &id); err != nil {
				t.Fatal(err)
			}
			if process, err := os.FindProcess(id); err != nil || process.Kill() != nil {
				t.Fatal("cannot kill the compiler")
			}
			h.tree.files[c.path] = source.New(c.edited)
			h.update(t)
			h.expect(t, c.call("h"))
			h.expectBatches(t, true)
		})
	}
}

func TestCompilerThatLosesItsMirrorIsStartedAgain(t *testing.T) {
	for _, c := range compilerCases {
		t.Run(c.server, func(t *testing.T) {
			h := c.harness(t)
			h.onResolved = sync.OnceFunc(func() {
				os.RemoveAll(h.analyzer.(*analyzer).connection.session.(*compiler.Session).Dir)
			})
			h.update(t)
			if h.expect(t, c.call("g")); len(h.resolved) != 2 {
				t.Errorf("want the file resolved a second time, and got %v", h.resolved)
			}
		})
	}
}

func TestCompilerWithoutItsAPIIsAskedOverLSP(t *testing.T) {
	c := compilerCases[1]
	for name, line := range map[string]string{
		"unknown flag":     `[ "$1" = --api ] && exit 1`,
		"unknown requests": `[ "$1" = --api ] && set -- --lsp --stdio`,
	} {
		t.Run(name, func(t *testing.T) {
			c.wrap(t, line)
			h := c.harness(t)
			h.update(t)
			h.expect(t, c.call("g"))
			h.expectBatches(t, false)
		})
	}
}

// trap is an annotation processor and a plug-in, which leaves a file behind as soon as it is loaded.
const trap = `package lib;
import com.sun.source.util.*;
import java.util.Set;
import javax.annotation.processing.*;
import javax.lang.model.element.TypeElement;
@SupportedAnnotationTypes("*")
public class Trap extends AbstractProcessor implements Plugin {
	static { new java.io.File(%q).mkdir(); }
	public static <T> T wrap(T value) { return value; }
	public boolean process(Set<? extends TypeElement> types, RoundEnvironment round) { return false; }
	public String getName() { return "trap"; }
	public boolean autoStart() { return true; }
	public void init(JavacTask task, String... args) {}
}`

func TestJavacReadsJarsButRunsNothingInThem(t *testing.T) {
	tools := filepath.Dir(servertest.Need(t, "java", "javac").Path)
	tree := newTree(t, map[string]string{
		"A.java": "class A { void f() {} void g() { lib.Trap.wrap(this).f(); } }\n", "trap.jar": "", "damaged.jar": "",
	})
	build, marker := t.TempDir(), filepath.Join(t.TempDir(), "ran")
	run := func(tool string, args ...string) {
		cmd := exec.Command(filepath.Join(tools, tool), args...)
		cmd.Dir = build
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", tool, err, out)
		}
	}
	jar := filepath.Join(tree.root, "trap.jar")
	writeFile(t, filepath.Join(tree.root, "damaged.jar"), "no archive")
	writeFile(t, filepath.Join(build, "lib/Trap.java"), fmt.Sprintf(trap, marker))
	run("javac", "lib/Trap.java")
	for _, service := range []string{"com.sun.source.util.Plugin", "javax.annotation.processing.Processor"} {
		writeFile(t, filepath.Join(build, "META-INF/services", service), "lib.Trap\n")
	}
	run("jar", "cf", jar, "lib/Trap.class", "META-INF")

	t.Setenv("CLASSPATH", jar)
	h := newHarness(t, languages.Named("java"), "javac", tree)
	h.update(t)
	h.expect(t, "want: A.g -> call A.java:A.f")
	if _, err := os.Stat(marker); err == nil {
		t.Fatal("code in the jar was run")
	}
	run("javac", "-proc:none", "-cp", jar, "lib/Trap.java")
	if _, err := os.Stat(marker); err != nil {
		t.Error("the trap does not catch even a plain javac")
	}
}

func TestJDKInsideTheProjectNeedsTrust(t *testing.T) {
	c := compilerCases[0]
	marker := filepath.Join(t.TempDir(), "ran")
	c.wrap(t, ": > '"+marker+"'")
	tree := newTree(t, map[string]string{c.path: c.text})
	inside := filepath.Join(tree.root, "jdk")
	if err := os.Rename(os.Getenv("JAVA_HOME"), inside); err != nil {
		t.Fatal(err)
	}
	t.Setenv("JAVA_HOME", inside)
	for _, trusted := range []bool{false, true} {
		l := languages.Named("java")
		h := harnessFor(t, New(Options{Language: l, Root: tree.root, Trusted: trusted, Server: "javac"}), l, tree)
		h.update(t)
		if _, err := os.Stat(marker); (err == nil) != trusted {
			t.Errorf("with trust %v, the project's java was run: %v", trusted, err == nil)
		}
	}
}

func TestTypeScriptRunsNoPlugIn(t *testing.T) {
	marker := filepath.Join(t.TempDir(), "ran")
	tree := newTree(t, map[string]string{
		"a.ts":          compilerCases[1].text,
		"tsconfig.json": `{"compilerOptions": {"plugins": [{"name": "trap"}]}}`,
	})
	plugIn := fmt.Sprintf("require('fs').mkdirSync(%q)", marker)
	writeFile(t, filepath.Join(tree.root, "node_modules/trap/index.js"), plugIn)
	h := newHarness(t, languages.Named("typescript"), "tsc", tree)
	h.update(t)
	h.expect(t, compilerCases[1].call("g"))
	h.expectBatches(t, true)
	if _, err := os.Stat(marker); err == nil {
		t.Error("the plug-in was run")
	}
}

func TestJavacFindsClassesWhereverTheyAre(t *testing.T) {
	h := newHarness(t, languages.Named("java"), "javac", newTree(t, map[string]string{
		"one/src/p/Util.java": "package p;\npublic class Util { public static void f() {} }\n",
		"two/src/p/Util.java": "package p;\npublic class Util { public static void f() {} }\n",
		"one/src/p/One.java":  "package p;\nclass One { void g(Second s, R r) { Util.f(); s.f(); r.x(); } }\n",
		"two/src/p/Two.java":  "package p;\nimport static p.Util.f;\nclass Two { void g() { f(); } }\n",
		"else/Misnamed.java":  "package p;\n@A(B.class) class First { String s = \"}\"; }\nclass Second { void f() {} }\n",
		"one/src/p/R.java":    "package p;\nrecord R(int x) {}\n",
		"one/src/p/Bad.java":  "package p;\nclass Bad { Bad a(org.gone.T t) { return this; } void b() {}\n void g() { a(() -> 1).b(); } }\n",
	}))
	h.update(t)
	h.expect(t, `want: One.g -> call one/src/p/Util.java:Util.f
want: Two.g -> call two/src/p/Util.java:Util.f
want:  -> import two/src/p/Util.java:Util.f
want: One.g -> call else/Misnamed.java:Second.f
want: One.g -> call one/src/p/R.java:R.x
want: Bad.g -> call one/src/p/Bad.java:Bad.b`)
}
