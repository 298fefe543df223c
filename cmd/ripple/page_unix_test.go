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
	files["web.go"] = `package shop

import "net/http"

func Serve() { http.HandleFunc("GET /stock", stock) }
func Fetch() { http.Get("http://localhost/stock") }

func stock(http.ResponseWriter, *http.Request) { Shutdown() }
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
		"impact": "impact Total --limit 100", "path": "path Fetch File.Close", "calls": "calls Outer", "large": "impact Hub",
	} {
		page := p.output(t, binary, append(strings.Fields(command), "--format", "html")...)
		if strings.Contains(page, secret) || strings.Contains(page, p.dir) {
			t.Errorf("the page of %q holds a secret, or the project's path", command)
		}
		if err := writeFiles(folder, map[string]string{name + ".html": page}); err != nil {
			t.Fatal(err)
		}
	}
	if strings.Contains(p.output(t, binary, "impact", "Total", "--format", "html"), "jobs.yml") {
		t.Error("with no limit given, the page has an unlikely use")
	}
	if err := writeFiles(folder, reviews(t)); err != nil {
		t.Fatal(err)
	}
	p.output(t, "node", filepath.Join(browser, "page.mjs"), chromium, folder)
}

// reviews returns the page and the text for a diff of several symbols, and the page for a diff of none.
func reviews(t *testing.T) map[string]string {
	t.Helper()
	long := "package shop\n\nfunc Long() (n int) {\n" + strings.Repeat("\tn++\n", 80) + "\treturn n + %d\n}\n"
	files := maps.Clone(shop)
	files["long.go"] = fmt.Sprintf(long, 1) + "\nfunc Gone() {}\n"
	files["users.go"] = "package shop\n\nfunc LongAgo() { Long() }\n\nfunc Ago() { LongAgo() }\n"
	files["long_test.go"] = `package shop

import "testing"

func helper()                { Ago() }
func TestLong(t *testing.T)  { helper() }
func TestOther(t *testing.T) {}
`
	files["rates.csv"] = "1\n"
	p := newProject(t, files)
	p.output(t, "git", "init", "--quiet")
	p.output(t, "git", "add", ".")
	p.output(t, "git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "--quiet", "-m", "Start")
	edit := func(files map[string]string) {
		if err := writeFiles(p.dir, files); err != nil {
			t.Fatal(err)
		}
	}
	written := map[string]string{}
	edit(map[string]string{"rates.csv": "2\n"})
	written["data.html"] = p.output(t, binary, "impact", "--format", "html")
	edit(map[string]string{
		"long.go":  fmt.Sprintf(long, 2) + "\nfunc New() {}\n",
		"total.go": "package shop\n\nfunc Total(net, rate int) int { return net * rate / 100 }\n",
	})
	written["review.html"] = p.output(t, binary, "impact", "--tests", "--format", "html")
	written["review.txt"] = p.output(t, binary, "impact", "--tests")
	return written
}
