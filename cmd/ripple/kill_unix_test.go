//go:build unix

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var kills = flag.Int("kills", 10, "how many times to kill the indexing")

// A crowd is a project in which every file calls one function, with its own home.
type crowd struct {
	*testing.T
	dir, home string
}

func newCrowd(t *testing.T, files int) crowd {
	c := crowd{t, t.TempDir(), t.TempDir()}
	c.write("go.mod", "module example.com/m\n")
	c.write("m.go", "package m\n\nfunc Hub() {}\n")
	for i := range files {
		c.addCaller(i)
	}
	return c
}

func (c crowd) write(name, text string) {
	if err := writeFiles(c.dir, map[string]string{name: text}); err != nil {
		c.Fatal(err)
	}
}

func (c crowd) addCaller(i int) {
	c.write(fmt.Sprintf("p%d/f%d.go", i%20, i), fmt.Sprintf("package p\n\nimport (\n\t\"io\"\n\n\t\"example.com/m\"\n)\n\nfunc F%d(io.Reader) { m.Hub() }\n", i))
}

func (c crowd) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = c.dir
	cmd.Env = environment(c.home)
	return cmd
}

func (c crowd) expect(cmd *exec.Cmd, callers int) {
	c.Helper()
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), fmt.Sprintf(": %d callers.", callers)) {
		c.Fatalf("want %d callers: %v\n%s", callers, err, out)
	}
}

func TestKillLeavesNoWrongAnswer(t *testing.T) {
	const files = 120
	c := newCrowd(t, files)
	began := time.Now()
	c.expect(c.command(binary, "impact", "Hub", "--strict"), files)
	whole := time.Since(began)
	random := rand.New(rand.NewPCG(1, 0))
	for i := range *kills {
		c.addCaller(files + i)
		if i%2 == 0 {
			_ = os.RemoveAll(filepath.Join(c.home, "ripple"))
		}
		c.killWithin(whole, random, "index")
		c.expect(c.command(binary, "impact", "Hub", "--strict"), files+i+1)
	}
}

func TestKillWhileAServerIsAskedLeavesNoWrongAnswer(t *testing.T) {
	const files = 12
	if _, err := exec.LookPath("ty"); err != nil {
		lack(t, "ty is missing: run `uv tool install ty`")
	}
	c := crowd{t, t.TempDir(), t.TempDir()}
	if err := writeFiles(c.home, map[string]string{"ripple/config/settings.toml": "servers.python = 'ty'"}); err != nil {
		t.Fatal(err)
	}
	addCaller := func(i int) {
		c.write(fmt.Sprintf("f%d.py", i), fmt.Sprintf("import m\n\ndef f%d():\n    m.hub()\n\ndef g%[1]d():\n    m.other()\n", i))
	}
	c.write("m.py", "def hub(): ...\ndef other(): ...\n")
	for i := range files {
		addCaller(i)
	}
	began := time.Now()
	c.expect(c.command(binary, "impact", "hub", "--depth", "1", "--strict"), files)
	whole := time.Since(began)
	random := rand.New(rand.NewPCG(1, 0))
	for i := range *kills {
		addCaller(files + i)
		if i%3 == 0 {
			_ = os.RemoveAll(filepath.Join(c.home, "ripple", "cache"))
		}
		c.killWithin(whole, random, "impact", []string{"hub", "other"}[random.IntN(2)], "--depth", "1")
		c.expect(c.command(binary, "impact", "hub", "--depth", fmt.Sprint(random.IntN(2)), "--strict"), files+i+1)
	}
}

func TestFullDiskStillAnswers(t *testing.T) {
	c := newCrowd(t, 30)
	c.expect(c.command(binary, "impact", "Hub"), 30)
	c.addCaller(30)
	c.expect(c.command("sh", "-c", `trap "" XFSZ; ulimit -f 1; exec "$0" impact Hub`, binary), 31)
	c.expect(c.command(binary, "impact", "Hub"), 31)
}

// A wrapper that logs each run of go shows that an unchanged project, and a copy of it,
// are answered without analysing anything.
func TestUnchangedFilesAreNotAnalysedAgain(t *testing.T) {
	c := newCrowd(t, 5)
	tools := t.TempDir()
	goBinary, _ := exec.LookPath("go")
	script := fmt.Sprintf("#!/bin/sh\necho ran >> %s/log\nexec %s \"$@\"\n", tools, goBinary)
	if err := os.WriteFile(filepath.Join(tools, "go"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	ask := func() {
		cmd := c.command(binary, "impact", "Hub", "--strict")
		cmd.Env = append(cmd.Env, "PATH="+tools+":"+os.Getenv("PATH"))
		c.expect(cmd, 5)
	}
	ask()
	ask()

	// The archive of dependencies' types is made again by any analysis.
	shared := filepath.Join(c.home, "ripple", "cache", "shared")
	copied := filepath.Join(t.TempDir(), "copy")
	if err := os.CopyFS(copied, os.DirFS(c.dir)); err != nil || !exists(shared) || os.RemoveAll(shared) != nil {
		t.Fatalf("cannot copy the project and drop %s: %v", shared, err)
	}
	c.dir = copied
	ask()
	if log, _ := os.ReadFile(filepath.Join(tools, "log")); string(log) != "ran\n" || exists(shared) {
		t.Errorf("go's log is %q, and the copy was analysed: %v", log, exists(shared))
	}
}

func TestKillWhileACompilerIsAskedLeavesNoWrongAnswer(t *testing.T) {
	const files = 12
	for extension, texts := range map[string]struct{ hub, caller string }{
		".java": {"class Hub { void hub() {} }\n", "class F%d { void f(Hub h) { h.hub(); } }\n"},
		".ts":   {"export class Hub { hub() {} }\n", "import { Hub } from './Hub'\nexport function f%d(h: Hub) { h.hub() }\n"},
	} {
		t.Run(extension, func(t *testing.T) {
			needServer(t, serverFor[extension])
			c := crowd{t, t.TempDir(), t.TempDir()}
			addCaller := func(i int) { c.write(fmt.Sprint("F", i, extension), fmt.Sprintf(texts.caller, i)) }
			c.write("Hub"+extension, texts.hub)
			for i := range files {
				addCaller(i)
			}
			began := time.Now()
			c.expect(c.command(binary, "impact", "Hub.hub", "--strict"), files)
			whole := time.Since(began)
			random := rand.New(rand.NewPCG(1, 0))
			for i := range (*kills + 2) / 3 {
				addCaller(files + i)
				c.killWithin(whole, random, "index")
				c.expect(c.command(binary, "impact", "Hub.hub", "--strict"), files+i+1)
			}
		})
	}
}

// killWithin runs ripple, and kills it at a random moment of some time.
func (c crowd) killWithin(most time.Duration, random *rand.Rand, args ...string) {
	victim := c.command(binary, args...)
	if err := victim.Start(); err != nil {
		c.Fatal(err)
	}
	time.Sleep(time.Duration(random.Float64() * float64(most)))
	_ = victim.Process.Kill()
	_ = victim.Wait()
}
