//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// manual returns the text of each page of the manual, by path.
func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(data)
	}
	return pages
}

var (
	fenced     = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	indented   = regexp.MustCompile(`(?m)^ {2,}(ripple .*)$`)
	unindented = regexp.MustCompile(`(?m)^(ripple .*)$`)
	link       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
)

// examples returns the command lines of the manual and of the help.
func examples(t *testing.T) (lines []string) {
	add := func(pattern *regexp.Regexp, text string) {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			line, _, _ := strings.Cut(match[1], "  #")
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	for _, page := range manual(t) {
		add(indented, page)
		for _, block := range fenced.FindAllStringSubmatch(page, -1) {
			if block[1] == "sh" {
				add(unindented, block[2])
			}
		}
	}
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		add(indented, command.Example)
		for _, sub := range command.Commands() {
			visit(sub)
		}
	}
	visit(newRoot())
	slices.Sort(lines)
	return slices.Compact(lines)
}

// sample holds what the examples name.
var sample = map[string]string{
	"go.mod":           "module api\n\ngo 1.22\n",
	"context.go":       "package api\n\ntype Context struct{}\n\n// Get retries until the deadline.\nfunc (Context) Get() {}\n",
	"context_test.go":  "package api\n\nimport \"testing\"\n\nfunc TestGet(t *testing.T) { Context{}.Get() }\n",
	"src/db.py":        "class Session:\n    def close(self): ...\n" + strings.Repeat("# A line.\n", 80),
	"src/test_db.py":   "def test_nothing(): ...\n",
	"src/app.ts":       "export const app = 1\n",
	"src/auth/user.py": "def log_in(): ...\n",
	"Makefile":         "all check:\n\t@true\n",
	"README.md":        "# API\n",
	"ci.log":           "context.go:6:1: undefined: x\n",
}

// The examples that serve until they are ended, use the network, are for another
// shell, or take a record to another checkout are only read.
var unrunnable = regexp.MustCompile(`^ripple (install|lsp|learn --(to|from)|mcp .*--http|completion (fish|powershell))[^|]*`)

func TestExamplesRun(t *testing.T) {
	home, tools := t.TempDir(), t.TempDir()
	p := project{dir: filepath.Join(home, "src", "api"), env: environment(home)}
	for dir, files := range map[string]map[string]string{
		p.dir: sample,
		home:  {"src/web/a.txt": "", "src/libs/a.txt": "", ".bashrc": "", ".cursor/argv.json": ""},
		tools: {"pbcopy": "#!/bin/sh\ncat >/dev/null\n", "wl-copy": "#!/bin/sh\ncat >/dev/null\n"},
	} {
		if err := writeFiles(dir, files); err != nil {
			t.Fatal(err)
		}
	}
	p.env = append(p.env, "SHELL=/bin/bash", "WAYLAND_DISPLAY=none", "GITHUB_BASE_REF=main", "RUNNER_TEMP="+tools)
	p.output(t, "sh", "-ec", `git init -q -b main; git add .; git commit -qm First; git update-ref refs/remotes/origin/main HEAD
		printf '\nfunc Put() { Context{}.Get() }\n' >>context.go`)
	if doctor, err := p.command(t, binary, "doctor", "--strict").CombinedOutput(); err != nil {
		lack(t, string(doctor))
	}
	if _, err := exec.LookPath("pytest"); err != nil {
		lack(t, "pytest is missing: run `uv tool install pytest`")
	}

	lines := examples(t)
	if len(lines) < 50 {
		t.Fatalf("only these examples were found: %q", lines)
	}
	for _, line := range lines {
		if command := unrunnable.FindString(line); command != "" {
			line = command + " --help"
		}
		if output, err := p.command(t, "sh", "-c", `PATH="$0:$PATH"; `+line, tools).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", line, err, output)
		}
	}
}

// A page's console blocks run in order, in a copy of testdata/example. In their output, a line
// that is only "…" stands for any lines, and one that ends in it for any with that start.
func TestTranscriptsAreTrue(t *testing.T) {
	t.Parallel()
	found := 0
	if _, err := exec.LookPath("pytest"); err != nil {
		lack(t, "pytest is missing: run `uv tool install pytest`")
	}
	for path, page := range manual(t) {
		blocks := slices.DeleteFunc(fenced.FindAllStringSubmatch(page, -1), func(block []string) bool {
			return block[1] != "console"
		})
		if len(blocks) == 0 {
			continue
		}
		p := newProject(t, nil)
		if err := os.CopyFS(p.dir, os.DirFS("../../testdata/example")); err != nil {
			t.Fatal(err)
		}
		p.output(t, "sh", "-ec", "git init -q -b main; git add .; git commit -qm 'Open the shop'")
		if doctor, err := p.command(t, binary, "doctor", "--strict").CombinedOutput(); err != nil {
			lack(t, string(doctor))
		}
		for _, block := range blocks {
			for _, exchange := range strings.Split("\n"+block[2], "\n$ ")[1:] {
				command, want, _ := strings.Cut(exchange, "\n")
				output, _ := p.command(t, "sh", "-c", command).CombinedOutput() // it may be shown failing
				got := strings.NewReplacer(p.dir, "/src/shop", binary, "/usr/local/bin/ripple", strings.TrimPrefix(p.env[0], "HOME="), "/home/me").Replace(string(output))
				pattern := strings.NewReplacer("\n…\n", "\n(?s:.*)", "…\n", ".*\n").Replace("\n" + regexp.QuoteMeta(strings.TrimSpace(want)) + "\n")
				found++
				if !regexp.MustCompile("^" + pattern + "$").MatchString("\n" + strings.TrimSpace(got) + "\n") {
					t.Errorf("%s: %s prints\n%s", path, command, got)
				}
			}
		}
	}
	if found < 15 {
		t.Errorf("only %d commands were found", found)
	}
}

func TestSettingsInTheManualAreAccepted(t *testing.T) {
	found := 0
	for path, page := range manual(t) {
		for _, block := range fenced.FindAllStringSubmatch(page, -1) {
			if block[1] != "toml" || filepath.Base(path) == "editors.md" { // those are an editor's
				continue
			}
			home := t.TempDir()
			file := "project/.ripple.toml"
			if strings.Contains(block[2], "[servers]") || strings.Contains(block[2], "[languages.") {
				file = "ripple/config/settings.toml"
			}
			if err := writeFiles(home, map[string]string{file: block[2], "project/a.txt": ""}); err != nil {
				t.Fatal(err)
			}
			project{filepath.Join(home, "project"), environment(home)}.output(t, binary, "index")
			found++
		}
	}
	if found < 2 {
		t.Errorf("%d examples of settings were found", found)
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	notInAnchor := regexp.MustCompile(`[^a-z0-9 #\n-]`)
	for path, page := range manual(t) {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			data, _ := os.ReadFile(target) // it may be a folder
			headings := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(string(data)), ""), " ", "-")
			if !exists(target) || match[2] != "" && !strings.Contains(headings, "#-"+match[2]+"\n") {
				t.Errorf("%s links to %s", path, match[0])
			}
		}
	}
}
