package main

import (
	"flag"
	"math/rand/v2"
	"os/exec"
	"path"
	"regexp"
	"testing"

	"golang.org/x/tools/txtar"
)

var breakAll = flag.Bool("break-all", false, "break every function of the projects in testdata/habits, and not a few")

// A habit is a small project, and how to break its functions.
type habit struct {
	language, extension, suite string
	heading                    *regexp.Regexp // of a function, to the end of its line
	fault                      string         // a statement for the start of its body; $1 is the heading's indentation
}

// habits describes the projects of testdata/habits, whose code is run in ways that no call shows.
var habits = []habit{
	{"go", ".go", "go test ./...", regexp.MustCompile(`(?m)^()func .*\{\n`), "\tif true {\n\t\tpanic(0)\n\t}\n"},
	{"python", ".py", "pytest", regexp.MustCompile(`(?m)^( *)def .*:\n`), "${1}    raise SystemError\n"},
	{"typescript", ".js", "node --test", regexp.MustCompile(`(?m)^( *)(?:export |function |\w+\(|\[Symbol).*\) \{\n`), "${1}  throw new Error()\n"},
}

// breakings returns a copy of a file for each of its functions, with that one broken.
func (h habit) breakings(file txtar.File) (copies []txtar.File) {
	if path.Ext(file.Name) != h.extension || regexp.MustCompile(`test[_.]`).MatchString(file.Name) {
		return nil
	}
	for _, at := range h.heading.FindAllSubmatchIndex(file.Data, -1) {
		broken := h.heading.Expand(file.Data[:at[1]:at[1]], []byte(h.fault), file.Data, at)
		copies = append(copies, txtar.File{Name: file.Name, Data: append(broken, file.Data[at[1]:]...)})
	}
	return copies
}

// TestCommandsFailWheneverTheSuiteDoes breaks one function at a time.
func TestCommandsFailWheneverTheSuiteDoes(t *testing.T) {
	const sample = 6
	for _, h := range habits {
		t.Run(h.language, func(t *testing.T) {
			t.Parallel()
			needServer(t, h.language)
			if _, err := exec.LookPath("pytest"); err != nil && h.language == "python" {
				lack(t, "install pytest")
			}
			archive, err := txtar.ParseFile("testdata/habits/" + h.language + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			files := map[string]string{}
			var edits []txtar.File
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
				edits = append(edits, h.breakings(file)...)
			}
			p := newRepository(t, files)
			p.env = append(p.env, "PYTHONDONTWRITEBYTECODE=1")
			p.output(t, "sh", "-c", h.suite)
			rand.New(rand.NewPCG(26, 1)).Shuffle(len(edits), func(i, j int) { edits[i], edits[j] = edits[j], edits[i] })
			if !*breakAll {
				edits = edits[:sample]
			}
			caught := 0
			for _, edit := range edits {
				if err := writeFiles(p.dir, map[string]string{edit.Name: string(edit.Data)}); err != nil {
					t.Fatal(err)
				}
				script := p.output(t, binary, "impact", "--format", "commands")
				if p.command(t, "sh", "-c", script).Run() != nil {
					caught++
				} else if p.command(t, "sh", "-c", h.suite).Run() != nil {
					t.Errorf("the suite fails, and these commands do not:\n%s\n%s", script, p.output(t, "git", "diff"))
				}
				p.output(t, "git", "checkout", "--quiet", ".")
			}
			t.Logf("%d of %d were caught", caught, len(edits))
			if caught == 0 {
				t.Error("no edit broke a test")
			}
		})
	}
}
