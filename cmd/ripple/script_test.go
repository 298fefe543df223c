package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with cmp")

// TestScript runs the cases in testdata/script, whose README lists the commands.
func TestScript(t *testing.T) { testscript.Run(t, scriptParams(t, "script")) }

func scriptParams(t *testing.T, folder string) testscript.Params {
	return testscript.Params{
		Dir:           filepath.Join("..", "..", "testdata", folder),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			home := t.TempDir() // outside the work folder, which is often the project
			env.Vars = append(env.Vars, environment(home)...)
			env.Setenv("TMPDIR", home)
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"commit":  positive(commit),
			"exits":   positive(exits),
			"program": positive(program),
			"need":    positive(need),
		},
	}
}

type testKey struct{}

func positive(command func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		command(ts, args)
	}
}

func commit(ts *testscript.TestScript, args []string) {
	if !exists(ts.MkAbs(".git")) {
		ts.Check(ts.Exec("git", "init", "--quiet", "--initial-branch=main"))
	}
	message := "Commit"
	if len(args) > 0 {
		message = strings.Join(args, " ")
	}
	ts.Check(ts.Exec("git", "add", "."))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", message))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func exits(ts *testscript.TestScript, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
		err = nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func program(ts *testscript.TestScript, args []string) {
	for _, name := range args {
		if _, err := exec.LookPath(name); err != nil {
			lack(ts.Value(testKey{}).(ender), "install "+name+", and put it on PATH")
		}
	}
}

// verdicts holds a func() error for each choice of server, so that each is tried once.
var verdicts sync.Map

func need(ts *testscript.TestScript, args []string) {
	if len(args) < 1 || len(args) > 2 || samples[args[0]] == nil {
		ts.Fatalf("usage: need LANGUAGE [SERVER]")
	}
	settings := map[string]string{}
	if len(args) == 2 {
		settings["config/settings.toml"] = fmt.Sprintf("servers.%s = %q\n", args[0], args[1])
	}
	if err := verdictOn(args[0], settings); err != nil {
		lack(ts.Value(testKey{}).(ender), err.Error())
	}
	ts.Check(writeFiles(ts.Getenv("RIPPLE_HOME"), settings))
}

func verdictOn(language string, settings map[string]string) error {
	verdict, _ := verdicts.LoadOrStore(fmt.Sprint(language, settings), sync.OnceValue(func() error {
		return doctor(samples[language], settings)
	}))
	return verdict.(func() error)()
}

// needServer ends a test unless a language's best server works.
func needServer(t *testing.T, language string) {
	if err := verdictOn(language, nil); err != nil {
		lack(t, err.Error())
	}
}

// samples holds the least project in each language.
var samples = map[string]map[string]string{
	"go":         shop,
	"python":     {"a.py": "x = 1\n"},
	"typescript": {"a.ts": "export const x = 1\n"},
	"rust":       {"lib.rs": "fn f() {}\n"},
	"c":          {"a.c": "int x;\n"},
	"java":       {"A.java": "class A {}\n"},
}

// doctor returns what "ripple doctor" says of a project, if that is not all well.
func doctor(files, settings map[string]string) error {
	home, err := os.MkdirTemp("", "ripple-doctor-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	cmd := exec.Command(binary, "doctor", "--strict")
	cmd.Dir = filepath.Join(home, "project")
	cmd.Env = environment(home)
	if err := errors.Join(writeFiles(cmd.Dir, files), writeFiles(filepath.Join(home, "ripple"), settings)); err != nil {
		return err
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w:\n%s", err, output)
	}
	return nil
}
