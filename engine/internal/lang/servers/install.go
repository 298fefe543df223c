package servers

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"ripple/engine/internal/base/home"
	"ripple/engine/internal/base/program"
)

// folder returns where Install puts a product. It is whole if it exists.
func (p *Product) folder() (string, error) {
	name := strings.ReplaceAll(path.Base(p.Pinned), "@", "-")
	if dir := os.Getenv("RIPPLE_SERVERS"); dir != "" {
		return filepath.Abs(filepath.Join(dir, name))
	}
	cache, err := home.Cache()
	return filepath.Join(cache, "servers", name), err
}

// pinned returns the product that Install fetches, or nil.
func (d *Description) pinned() *Product {
	for _, p := range d.Products {
		if p.Pinned != "" {
			return p
		}
	}
	return nil
}

// Install fetches the pinned server of a language, unless it is there already,
// and reports whether it did. No package's install script is run, and nothing
// from the project, which is only where the user happens to be.
func (d *Description) Install(ctx context.Context, project program.Project) (server *Server, fetched bool, err error) {
	p := d.pinned()
	if p == nil {
		return nil, false, fmt.Errorf("ripple installs no server for %s itself: %s", d.Language, d.Remedy("", project))
	}
	dir, err := p.folder()
	if err != nil {
		return nil, false, err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return nil, false, err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, false, err
	}
	defer lock.Close()

	if server := p.installedIn(dir); server != nil && server.Check(ctx) == nil {
		return server, false, nil
	}
	staging := dir + ".partial"
	defer os.RemoveAll(staging)
	if err := d.fetch(ctx, p, staging, project); err != nil {
		return nil, false, err
	}
	server = p.installedIn(staging)
	if server == nil {
		return nil, false, fmt.Errorf("%s was fetched, but has no program for this system", p.Pinned)
	}
	if err := server.Check(ctx); err != nil {
		return nil, false, fmt.Errorf("%s was fetched, but %w", p.Pinned, err)
	}
	if err := os.RemoveAll(dir); err != nil {
		return nil, false, err
	}
	if err := os.Rename(staging, dir); err != nil {
		return nil, false, err
	}
	version := server.Version
	server = p.installedIn(dir)
	if server == nil {
		return nil, false, fmt.Errorf("%s was removed while it was being installed", dir)
	}
	server.Version = version
	return server, true, nil
}

func (p *Product) installedIn(dir string) *Server {
	if p.NPM != "" {
		return p.inPackage(filepath.Join(dir, "node_modules", p.NPM), program.Project{})
	}
	return p.in(dir, program.Project{})
}

// fetch runs the registry's own client to fill a new folder.
func (d *Description) fetch(ctx context.Context, p *Product, dir string, project program.Project) error {
	tool := "go"
	args := []string{"install", p.Pinned}
	if p.NPM != "" {
		tool = "npm"
		args = []string{
			"install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier",
			"--include=optional", "--global=false", "--prefix", dir, p.Pinned,
		}
	}
	binary, ok := project.LookPath(tool)
	if !ok && tool == "go" {
		return fmt.Errorf("installing %s needs the go command, which is not on PATH: install Go first", p.Name)
	} else if !ok {
		return fmt.Errorf("installing %s needs npm, which is not on PATH: %s", p.Name, d.Remedy("", project))
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir = dir
	cmd.Env = append(project.Environment(), "GOBIN="+dir, "GOFLAGS=", "GOOS=", "GOARCH=")
	cmd.WaitDelay = time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s could not install %s (%w):\n%s", tool, p.Pinned, err,
			strings.TrimSpace(string(output[max(0, len(output)-1500):])))
	}
	return nil
}
