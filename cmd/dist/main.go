// Dist builds a release: an archive, an MCP bundle, an npm package and a wheel for each
// platform, their checksums, and the MCP registry's server.json. "make dist" runs it, from
// the module's root. It is not shipped.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A release is one version of ripple, and where it is to be published.
type release struct {
	version   string
	name      string // in the MCP registry
	npmName   string
	pypiName  string
	author    string
	url       string // of the folder that will hold the files
	platforms []string
	out       string
	native    bool // use the machine's own C compiler, and not zig
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("dist: ")
	var r release
	flag.StringVar(&r.version, "version", "", "the semantic `version`, without a v")
	flag.StringVar(&r.name, "name", "", "the server's `name` in the MCP registry, as namespace/name")
	flag.StringVar(&r.npmName, "npm", "@example/ripple", "the `name` of the npm package")
	flag.StringVar(&r.pypiName, "pypi", "example-ripple", "the `name` of the package on PyPI")
	flag.StringVar(&r.author, "author", "", "the `author` that the bundles name")
	flag.StringVar(&r.url, "url", "", "the `URL` of the folder where the files will be published")
	flag.StringVar(&r.out, "out", "dist", "the `folder` to write to")
	flag.BoolVar(&r.native, "native", false, "use this machine's own C compiler, not zig: for trying a release here, not for publishing")
	flag.Parse()
	r.platforms = flag.Args()
	if err := r.build(); err != nil {
		log.Fatal(err)
	}
}

func (r release) check() error {
	switch {
	case !regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.-]+)?$`).MatchString(r.version):
		return fmt.Errorf("bad version %q: give one such as 1.2.0 or 1.2.0-rc.1", r.version)
	case !regexp.MustCompile(`^(@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*$`).MatchString(r.npmName):
		return fmt.Errorf("bad npm name %q: give one such as @example/ripple", r.npmName)
	case !regexp.MustCompile(`^[a-zA-Z0-9]([\w.-]*[a-zA-Z0-9])?$`).MatchString(r.pypiName):
		return fmt.Errorf("bad PyPI name %q: give one such as example-ripple", r.pypiName)
	case !regexp.MustCompile(`^[a-zA-Z0-9.-]+/[\w.-]+$`).MatchString(r.name):
		return fmt.Errorf("bad name %q: give one such as com.example/ripple", r.name)
	case !strings.HasPrefix(r.url, "https://"):
		return fmt.Errorf("bad URL %q: it must start with https://", r.url)
	case r.author == "" || len(r.platforms) == 0:
		return errors.New("name an author, and at least one platform such as linux/amd64")
	}
	for _, platform := range r.platforms {
		if err := r.checkCompiler(platform); err != nil {
			return err
		}
	}
	return nil
}

func (r release) build() error {
	if err := errors.Join(r.check(), os.MkdirAll(r.out, 0o755)); err != nil {
		return err
	}
	docs, err := manual()
	if err != nil {
		return err
	}
	var sums strings.Builder
	publish := func(files ...file) (err error) {
		for _, f := range files {
			fmt.Fprintf(&sums, "%s  %s\n", f.sum(), f.name)
			err = errors.Join(err, r.save(f))
		}
		return err
	}
	var bundles []object
	for _, platform := range r.platforms {
		p, err := r.pack(platform, docs)
		if err == nil {
			err = publish(p.archive, p.bundle, p.npm, p.wheel)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		bundles = append(bundles, r.registryPackage(p.bundle))
	}
	npm, errNPM := r.npmLauncher(docs[0])
	server, errServer := jsonFile("server.json", r.registryEntry(bundles))
	if err := errors.Join(errNPM, errServer, publish(npm)); err != nil {
		return err
	}
	return errors.Join(r.save(server), r.save(file{name: "checksums.txt", data: []byte(sums.String())}))
}

// packages are those of one platform.
type packages struct{ archive, bundle, npm, wheel file }

// pack builds the program for a platform, and packs it.
func (r release) pack(platform string, docs []file) (p packages, err error) {
	goos, goarch, _ := strings.Cut(platform, "/")
	program, err := r.compile(goos, goarch)
	if err != nil {
		return p, err
	}
	notices, err := r.notices(program, goos)
	if err != nil {
		return p, err
	}
	compress, suffix := tarGzip, ".tar.gz"
	if goos == "windows" {
		compress, suffix = zipFiles, ".zip"
	}
	base := fmt.Sprintf("ripple_%s_%s_%s", r.version, goos, goarch)
	p.archive.name, p.bundle.name = base+suffix, base+".mcpb"
	archived := append([]file{program, notices}, docs...)

	var group errgroup.Group
	group.Go(func() (err error) { p.archive.data, err = compress(archived); return err })
	group.Go(func() (err error) { p.npm, err = r.npmProgram(platform, program, notices); return err })
	group.Go(func() (err error) { p.wheel, err = r.wheel(platform, program, notices, docs[0]); return err })
	manifest, err := jsonFile("manifest.json", r.bundleManifest(goos, program.name))
	if err == nil {
		p.bundle.data, err = zipFiles([]file{manifest, program, notices})
	}
	err = errors.Join(err, group.Wait())
	return p, err
}

// manual returns the files that go beside the program in an archive, the README first.
func manual() ([]file, error) {
	var files []file
	for _, pattern := range []string{"README*", "LICENSE*", "docs/*.*"} {
		paths, _ := filepath.Glob(pattern) // The patterns are well formed.
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: filepath.ToSlash(path), data: data})
		}
	}
	if len(files) == 0 {
		return nil, errors.New("there is no README here: run this from the module's root")
	}
	return files, nil
}

func (r release) save(f file) error {
	path := filepath.Join(r.out, f.name)
	log.Print(path)
	return os.WriteFile(path, f.data, 0o644)
}

// A file is one to be published, or one inside an archive.
type file struct {
	name       string
	data       []byte
	executable bool
}

func (f file) sum() string { return fmt.Sprintf("%x", sha256.Sum256(f.data)) }
