//go:build unix

package main

import (
	"archive/zip"
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// checkout is this module, in the environment of whoever runs the tests.
var checkout = project{dir: filepath.Join("..", ".."), env: os.Environ()}

// bare returns a project whose user has an empty home, and only some programs on PATH.
func bare(t *testing.T, files map[string]string, programs ...string) project {
	t.Helper()
	p := newProject(t, files)
	bin := t.TempDir()
	p.env = []string{"HOME=" + t.TempDir(), "PATH=" + bin}
	for _, name := range programs {
		path, err := exec.LookPath(name)
		if err != nil {
			lack(t, name+" is missing: put it on PATH")
		}
		if err := os.Symlink(path, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

// doesMainJob checks that a program finds and shows the caller of a symbol.
func doesMainJob(t *testing.T, p project, program, symbol, caller string) {
	t.Helper()
	for _, command := range []string{"impact", "context"} {
		if got := p.output(t, program, command, symbol, "--strict"); !strings.Contains(got, caller) {
			t.Errorf("%s %s lacks %s:\n%s", command, symbol, caller, got)
		}
	}
}

var taxes = map[string]string{"tax.py": "def total():\n    return 1\n", "cart.py": "import tax\n\ndef checkout():\n    return tax.total()\n"}

func TestRunsFromEachPackage(t *testing.T) {
	t.Parallel()
	release := project{dir: t.TempDir(), env: os.Environ()}
	checkout.output(t, "go", "run", "./cmd/dist", "-native", "-out", release.dir, "-version", "1.2.3",
		"-name", "com.example/ripple", "-author", "Example", "-url", "https://example.com/v1", runtime.GOOS+"/"+runtime.GOARCH)
	base := fmt.Sprintf("ripple_1.2.3_%s_%s", runtime.GOOS, runtime.GOARCH)
	sum := func(name string) string {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(release.output(t, "cat", name))))
	}
	listed := strings.Fields(release.output(t, "cat", "checksums.txt"))
	if len(listed) != 2*5 {
		t.Errorf("the checksums are %q, want those of five packages", listed)
	}
	for pair := range slices.Chunk(listed, 2) {
		if sum(pair[1]) != pair[0] {
			t.Errorf("the checksum of %s is wrong", pair[1])
		}
	}
	var entry struct {
		Packages []struct{ Identifier, FileSha256 string }
	}
	err := json.Unmarshal([]byte(release.output(t, "cat", "server.json")), &entry)
	if want := fmt.Sprintf("[{https://example.com/v1/%s.mcpb %s}]", base, sum(base+".mcpb")); err != nil || fmt.Sprint(entry.Packages) != want {
		t.Errorf("server.json has %v (%v), want %s", entry.Packages, err, want)
	}

	release.output(t, "tar", "-xzf", base+".tar.gz")
	program := filepath.Join(release.dir, "ripple")
	if got := release.output(t, program, "version"); got != "ripple version 1.2.3\n" {
		t.Errorf("got %q", got)
	}
	checkNotices(t, release, program, base)
	doesMainJob(t, bare(t, shop, "git", "go"), program, "Total", "Checkout")
	doesMainJob(t, bare(t, taxes, "git", "ty"), program, "total", "checkout")

	t.Run("npm", func(t *testing.T) {
		user := bare(t, taxes, "git", "ty", "node")
		packed, _ := filepath.Glob(filepath.Join(release.dir, "*.tgz"))
		release.output(t, "npm", append([]string{"install", "--offline", "--ignore-scripts", "--no-audit", "--prefix", "node"}, packed...)...)
		doesMainJob(t, user, filepath.Join(release.dir, "node", "node_modules", ".bin", "ripple"), "total", "checkout")
	})
	t.Run("wheel", func(t *testing.T) {
		if exec.Command("python3", "-m", "pip", "--version").Run() != nil {
			lack(t, "pip is missing: install Python with it")
		}
		release.output(t, "python3", "-m", "pip", "install", "--no-index", "--find-links", ".", "--target", "python", "example-ripple==1.2.3")
		doesMainJob(t, bare(t, taxes, "git", "ty"), filepath.Join(release.dir, "python", "bin", "ripple"), "total", "checkout")
	})
}

// checkNotices checks that the archive has a notice for all that its program links, and the other packages the same.
func checkNotices(t *testing.T, release project, program, base string) {
	t.Helper()
	const name = "THIRD_PARTY_NOTICES.txt"
	notices := release.output(t, "cat", name)
	info, err := buildinfo.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	wanted := []string{"\nGo 1.", "\ndagre: ", "Chris Pettitt", "src/unicode/LICENSE", "Apache License"}
	for _, module := range info.Deps {
		wanted = append(wanted, "\n"+module.Path+" "+module.Version+": ")
	}
	for _, text := range wanted {
		if !strings.Contains(notices, text) {
			t.Errorf("the notices lack %q", text)
		}
	}
	only := func(pattern string) string {
		files, _ := filepath.Glob(filepath.Join(release.dir, pattern))
		if len(files) != 1 {
			t.Fatalf("%s is %q, want one file", pattern, files)
		}
		return files[0]
	}
	if release.output(t, "tar", "-xzOf", only("*-"+runtime.GOOS+"-*.tgz"), "package/"+name) != notices {
		t.Error("the npm package has other notices")
	}
	zipped := map[string]string{base + ".mcpb": "", "*.whl": "example_ripple-1.2.3.dist-info/licenses/"}
	for file, folder := range zipped {
		archive, err := zip.OpenReader(only(file))
		if err != nil {
			t.Fatal(err)
		}
		data, err := fs.ReadFile(archive, folder+name)
		if err := errors.Join(err, archive.Close()); err != nil || string(data) != notices {
			t.Errorf("%s has other notices (%v)", file, err)
		}
	}
}

func TestLongInstallFromAClone(t *testing.T) {
	needLong(t)
	top := strings.TrimSpace(checkout.output(t, "git", "rev-parse", "--show-toplevel"))
	bin := t.TempDir()
	clone := project{dir: t.TempDir(), env: append(os.Environ(), "GOBIN="+bin)}
	clone.output(t, "git", "clone", "--quiet", "file://"+top, ".")
	clone.output(t, "go", "install", "./cmd/ripple")
	doesMainJob(t, bare(t, shop, "git", "go"), filepath.Join(bin, "ripple"), "Total", "Checkout")
	doesMainJob(t, bare(t, taxes, "git", "ty"), filepath.Join(bin, "ripple"), "total", "checkout")
}
