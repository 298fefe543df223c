//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var slowRunners = flag.Bool("slow-runners", false, "also run Gradle, Maven and CTest; see make test-runners")

// TestRunners gives the commands that ripple prints to the real test runners. The README of
// testdata/runners has the form of its cases.
func TestRunners(t *testing.T) {
	params := scriptParams(t, "runners")
	params.Condition = func(condition string) (bool, error) {
		if condition != "slow" {
			return false, fmt.Errorf("unknown condition %q", condition)
		}
		return *slowRunners, nil
	}
	params.Cmds["packages"] = positive(linkPackages)
	params.Cmds["plugin"] = positive(plugin)
	params.Cmds["repeat"] = positive(repeat)
	params.Cmds["breaking"] = positive(breaking)
	params.Cmds["lists"] = positive(lists)
	params.Cmds["replace"] = positive(replace)
	testscript.Run(t, params)
}

// plugin ends a test unless pytest has a plug-in.
func plugin(ts *testscript.TestScript, args []string) {
	if output, _ := exec.Command("pytest", "-VV").CombinedOutput(); !strings.Contains(string(output), args[0]) {
		lack(ts.Value(testKey{}).(ender), "install "+args[0]+" beside pytest")
	}
}

// linkPackages gives the project the installed JavaScript runners.
func linkPackages(ts *testscript.TestScript, _ []string) {
	installed, err := filepath.Abs("testdata/runners/node_modules")
	ts.Check(err)
	if !exists(installed) {
		lack(ts.Value(testKey{}).(ender), "run npm ci in cmd/ripple/testdata/runners")
	}
	ts.Check(os.Symlink(installed, ts.MkAbs("node_modules")))
	ts.Setenv("npm_config_offline", "true")
}

func repeat(ts *testscript.TestScript, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: repeat COUNT FILE LINE")
	}
	count, err := strconv.Atoi(args[0])
	ts.Check(err)
	text := []byte(ts.ReadFile(args[1]))
	for i := range count {
		text = append(text, strings.ReplaceAll(args[2], "%", strconv.Itoa(i))+"\n"...)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), text, 0o600))
}

// breaking edits a file twice: in a way that breaks nothing, which the safe commands must pass,
// and then for the worse, which both they and the quick ones must fail on.
func breaking(ts *testscript.TestScript, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: breaking FILE NUMBER FAILURE")
	}
	file := args[0]
	number := args[1]
	failure := regexp.MustCompile(args[2])
	original := ts.ReadFile(file)
	change := func(to string) {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(strings.Replace(original, number, to, 1)), 0o600))
	}
	defer change(number)

	change(number + " * 1")
	safe := printed(ts, "--format", "commands")
	if output, err := runShell(ts, safe); err != nil {
		ts.Fatalf("%s fails before anything is broken: %v\n%s", safe, err, output)
	}

	change(number + " * 2")
	var answer struct {
		Tests struct {
			Quick []string `json:"quick_commands"`
		}
	}
	ts.Check(json.Unmarshal([]byte(printed(ts, "--tests", "--format", "json")), &answer))
	if text := printed(ts, "--tests"); len(text) >= 8000 {
		ts.Fatalf("the answer has %d bytes", len(text))
	}
	scripts := map[string]bool{printed(ts, "--format", "commands"): true, strings.Join(answer.Tests.Quick, " &&\n") + "\n": true}
	for script := range scripts {
		if output, err := runShell(ts, script); err == nil || !failure.MatchString(output) {
			ts.Fatalf("%s does not fail with %s: %v\n%s", script, failure, err, output)
		}
	}
}

// printed returns an impact whose coverage is complete, so that the whole suite is no way out.
// One from syntax is never complete, and then only the quick commands are narrow.
func printed(ts *testscript.TestScript, args ...string) string {
	if ts.Getenv("FROM_SYNTAX") == "" {
		args = append(args, "--strict")
	}
	ts.Check(ts.Exec("ripple", append([]string{"impact"}, args...)...))
	return ts.ReadFile("stdout")
}

func runShell(ts *testscript.TestScript, script string) (string, error) {
	file := filepath.Join(ts.Getenv("TMPDIR"), "commands.sh")
	ts.Check(os.WriteFile(file, []byte(script), 0o600))
	ts.Logf("%s", script)
	err := ts.Exec("sh", "-c", `sh <"$0" 2>&1`, file)
	return ts.ReadFile("stdout"), err
}

// lists checks which tests are listed for a symbol, or with "." for the uncommitted changes.
func lists(ts *testscript.TestScript, args []string) {
	if len(args) == 0 {
		ts.Fatalf("usage: lists SYMBOL [TEST...]")
	}
	command := []string{"impact", "--tests", "--format", "json"}
	if args[0] != "." {
		command = append(command, args[0])
	}
	ts.Check(ts.Exec("ripple", command...))
	var answer struct {
		Tests struct{ Cases []struct{ ID string } }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &answer))
	var got []string
	for _, test := range answer.Tests.Cases {
		got = append(got, test.ID[strings.LastIndexAny(test.ID, "/:")+1:])
	}
	slices.Sort(got)
	if want := slices.Sorted(slices.Values(args[1:])); !slices.Equal(got, want) {
		ts.Fatalf("the tests are %v, want %v", got, want)
	}
}

func replace(ts *testscript.TestScript, args []string) {
	if len(args) != 3 || !strings.Contains(ts.ReadFile(args[0]), args[1]) {
		ts.Fatalf("usage: replace FILE OLD NEW, where the file has the old text")
	}
	text := strings.Replace(ts.ReadFile(args[0]), args[1], strings.ReplaceAll(args[2], `\n`, "\n"), 1)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}
