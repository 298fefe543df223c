//go:build unix

package main

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestPagesInChromium(t *testing.T) {
	t.Parallel()
	browser, _ := filepath.Abs(filepath.Join("testdata", "browser"))
	chromium, err := exec.LookPath("chromium")
	if err != nil || !exists(filepath.Join(browser, "node_modules")) {
		lack(t, "install chromium, and run make test, or npm ci in "+browser)
	}
	secret := "ghp_" + strings.Repeat("aB3xY9", 6)
	files := maps.Clone(shop)
	files["<img src=x>.go"] = `package shop

func Render() {
	_ = "</script><script>document.title='taken'</script><!--{data}"
	_ = Total(len("` + secret + `"))
	_ = "-----BEGIN RSA PRIVATE KEY-----"
}

func Outer() { Render() }
`
	files["close.go"] = `package shop

import "io"

type File struct{}

func (File) Close() error  { return nil }
func closeAll(c io.Closer) { c.Close() }
func Shutdown() any        { return closeAll }
`
	files["jobs.yml"] = "run: Total\n"
	files["core/core.go"] = "package core\n\nfunc Hub() {}\n"
	for i := range 5000 {
		name := fmt.Sprintf("area%d/part%d/users.go", i%10, i%50)
		if files[name] == "" {
			files[name] = "package part\n\nimport \"shop/core\"\n"
		}
		files[name] += fmt.Sprintf("\nfunc User%d() { core.Hub() }\n", i)
	}
	p := newProject(t, files)
	folder := t.TempDir()
	for name, command := range map[string]string{
		"impact": "impact Total", "path": "path Shutdown File.Close", "calls": "calls Outer", "large": "impact Hub",
	} {
		page := p.output(t, binary, append(strings.Fields(command), "--format", "html")...)
		if strings.Contains(page, secret) || strings.Contains(page, p.dir) {
			t.Errorf("the page of %q holds a secret, or the project's path", command)
		}
		if err := writeFiles(folder, map[string]string{name + ".html": page}); err != nil {
			t.Fatal(err)
		}
	}
	p.output(t, "node", filepath.Join(browser, "page.mjs"), chromium, folder)
}
