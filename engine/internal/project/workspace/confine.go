package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"ripple/engine/internal/base/home"
	"ripple/engine/internal/project/git"
)

// A Fence holds the folders that requests may name: the open projects, their linked
// worktrees, and those that the user allowed.
type Fence struct {
	dir     string // where ripple was started
	allowed []string
	open    atomic.Pointer[[]string] // the projects, of which the first is the default
	notBare sync.Map                 // the roots that have passed checkNotBare
}

// NewFence returns the fence around the project of a folder.
func NewFence(dir string, allow []string) (*Fence, error) {
	dir, err := realFolder(dir)
	if err != nil {
		return nil, err
	}
	f := &Fence{dir: dir}
	f.Open(nil)
	for _, folder := range allow {
		if folder, err = realFolder(folder); err != nil {
			return nil, fmt.Errorf("--allow: %w", err)
		}
		f.allowed = append(f.allowed, folder)
	}
	return f, nil
}

// Open moves the fence to the projects of some folders. The default is the one in which ripple
// was started, or else the first. If none can be a project, the fence is where it began.
func (f *Fence) Open(folders []string) {
	var projects []string
	start, _ := git.Top(f.dir)
	for _, folder := range folders {
		dir, err := realFolder(folder)
		if err != nil || !filepath.IsAbs(folder) {
			continue
		}
		if top, _ := git.Top(dir); canBeProject(top) && top == start {
			projects = slices.Insert(projects, 0, top)
		} else if canBeProject(top) {
			projects = append(projects, top)
		}
	}
	if len(projects) == 0 && canBeProject(start) {
		projects = []string{start}
	}
	f.open.Store(&projects)
}

// Root returns the root of the project around a folder, or of the default project.
// A relative path starts at the default project.
func (f *Fence) Root(folder string) (string, error) {
	projects := *f.open.Load()
	if folder == "" {
		if len(projects) == 0 {
			return "", fmt.Errorf("there is no project, as ripple was started in %s: start it in a repository, or name one with --repo DIR or --allow DIR", f.dir)
		}
		return projects[0], f.checkNotBare(projects[0])
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(append(slices.Clip(projects), f.dir)[0], folder)
	}
	dir, err := realFolder(folder)
	if err != nil {
		if _, inside := f.bound(projects, filepath.Clean(folder)); inside {
			return "", err
		}
		dir = filepath.Clean(folder) // whether it exists is none of the caller's business
	}
	bound, ok := f.bound(projects, dir)
	if !ok {
		return "", fmt.Errorf("%s is outside the project: start ripple with --allow DIR to let it read there", folder)
	}
	top, inRepository := git.Top(dir)
	if !Within(bound, top) || !inRepository && slices.Contains(projects, bound) {
		top = bound
	}
	if !canBeProject(top) {
		return "", fmt.Errorf("%s is too wide to be a project: name a repository inside it", top)
	}
	return top, f.checkNotBare(top)
}

// checkNotBare looks at each root once, as that would be a sixth of a quick answer's time.
func (f *Fence) checkNotBare(root string) error {
	if _, ok := f.notBare.Load(root); ok {
		return nil
	}
	err := git.CheckNotBare(root)
	if err == nil {
		f.notBare.Store(root, nil)
	}
	return err
}

// bound returns the permitted folder that holds a path.
func (f *Fence) bound(projects []string, path string) (string, bool) {
	for _, folder := range slices.Concat(projects, f.allowed) {
		if Within(folder, path) {
			return folder, true
		}
	}
	top, _ := git.Top(path)
	common := git.CommonDir(top)
	return top, common != "" && slices.ContainsFunc(projects, func(project string) bool {
		return git.CommonDir(project) == common
	})
}

// Within reports whether a clean absolute path is a folder or lies below it.
func Within(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

func canBeProject(dir string) bool { return dir != filepath.Dir(dir) && !home.IsIn(dir) }

// realFolder returns the absolute path of a folder, with no links in it.
func realFolder(folder string) (string, error) {
	dir, err := filepath.Abs(folder)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the folder %s does not exist: check the path", folder)
	} else if err != nil {
		return "", fmt.Errorf("cannot open the folder %s: %w", folder, err)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder: name the repository's folder", folder)
	}
	return dir, nil
}
