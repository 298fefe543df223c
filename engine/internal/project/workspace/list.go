package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/project/git"
)

// A listing is the names in a project, and what must be watched to keep them true.
type listing struct {
	workspace *Workspace

	files     []string
	folders   []string // all in which a new file would count, even empty ones
	rules     []string // absolute paths of files outside those that decide what counts
	omissions []Omission
}

// list asks git which files count, and walks the folders to see which exist.
func (w *Workspace) list(ctx context.Context) (*listing, error) {
	l := &listing{workspace: w}
	repo, err := w.Git(false)
	if err != nil {
		if repo, err = git.Plain(w.root, filepath.Join(w.cacheDir, "git")); err != nil {
			return nil, fmt.Errorf("cannot write to the cache: %w; set RIPPLE_HOME to a folder that ripple may write to", err)
		}
	}
	if err := l.add(ctx, repo, "."); err != nil {
		return nil, err
	}
	slices.Sort(l.files)
	slices.SortFunc(l.omissions, func(a, b Omission) int { return strings.Compare(a.Path, b.Path) })
	return l, nil
}

// A walk lists one repository: the project's own, or one inside it.
type walk struct {
	*listing
	repo   git.Repo
	prefix string // its folder in the project

	noGit      bool
	wanted     map[string]bool // the files that git lists, until they are found
	unwanted   []string        // those on the disk that it does not
	occupied   map[string]bool // folders that hold wanted files
	submodules []string
	unsure     []string // folders that may be ignored, or merely empty
	inner      []string // repositories inside this one
}

func (l *listing) add(ctx context.Context, repo git.Repo, prefix string) error {
	rules := make(chan []string, 1)
	go func() { rules <- repo.RuleFiles(ctx) }()
	files, submodules, sparse, err := repo.Files(ctx, l.workspace.installed)
	l.rules = append(l.rules, <-rules...)
	w := &walk{
		listing:    l,
		repo:       repo,
		prefix:     prefix,
		submodules: submodules,
		wanted:     map[string]bool{},
		occupied:   map[string]bool{},
	}
	w.noGit = errors.Is(err, git.ErrMissing)
	if err != nil && !w.noGit {
		return err
	}
	for _, file := range slices.Concat(files, submodules) {
		w.wanted[file] = true
		for dir := path.Dir(file); dir != "." && !w.occupied[dir]; dir = path.Dir(dir) {
			w.occupied[dir] = true
		}
	}

	for next := []string{"."}; len(next) > 0; {
		for _, folder := range next {
			w.visit(folder)
		}
		if len(l.files) > limit.Files {
			return fmt.Errorf("the project has more than %d files: point ripple at a smaller folder, or have git ignore some", limit.Files)
		}
		if next, err = w.unignored(ctx); err != nil {
			return err
		}
	}
	w.addRespelled()
	w.omitSparse(sparse)
	for _, folder := range w.inner {
		if err := l.add(ctx, repo.Sub(folder), path.Join(prefix, folder)); err != nil {
			w.omit(folder, "a repository that git cannot read", true)
		}
	}
	return ctx.Err()
}

func (w *walk) omit(folder, reason string, gap bool) {
	w.omissions = append(w.omissions, Omission{Path: path.Join(w.prefix, folder), Reason: reason, Gap: gap})
}

// addRespelled adds the files that git lists in another case, or another form of Unicode.
func (w *walk) addRespelled() {
	missing := map[string]bool{}
	for file := range w.wanted {
		missing[git.Fold(file)] = true
	}
	for _, file := range w.unwanted {
		if len(missing) > 0 && missing[git.Fold(file)] {
			w.files = append(w.files, path.Join(w.prefix, file))
		}
	}
}

// omitSparse notes the outermost folders, or else the files, that a sparse checkout leaves out.
func (w *walk) omitSparse(files []string) {
	present := map[string]bool{}
	for _, folder := range w.folders {
		present[folder] = true
	}
	absent := map[string]Omission{}
	for _, file := range files {
		if !w.wanted[file] {
			continue
		}
		file = path.Join(w.prefix, file)
		outermost := file
		for !present[path.Dir(outermost)] && path.Dir(outermost) != "." {
			outermost = path.Dir(outermost)
		}
		isCode := w.workspace.languages.IsSource(file) || w.workspace.languages.ConfiguredBy(file) != nil
		absent[outermost] = Omission{
			Path:   outermost,
			Reason: sparseReason,
			Gap:    isCode || absent[outermost].Gap,
			IsFile: outermost == file,
		}
	}
	w.omissions = slices.AppendSeq(w.omissions, maps.Values(absent))
}

const sparseReason = "outside the sparse checkout; see `git sparse-checkout add`"

func (w *walk) visit(folder string) {
	dir := filepath.Join(w.repo.Dir, filepath.FromSlash(folder))
	entries, err := os.ReadDir(dir)
	has := func(name string) bool {
		return folder != "." && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	switch {
	case slices.Contains(w.workspace.installed, path.Base(folder)) || slices.ContainsFunc(w.workspace.markers, has):
		w.omit(folder, "installed dependencies", false)
		return
	case has(".git") && w.visitRepository(folder, dir):
		return
	case slices.Contains(w.submodules, folder):
		w.omit(folder, "a submodule that is not checked out; run `git submodule update --init`", true)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		w.omit(folder, "a folder that cannot be read: "+withoutPath(err).Error(), true)
	}
	w.folders = append(w.folders, path.Join(w.prefix, folder))
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case entry.Name() == ".git":
		case !entry.IsDir():
			// Git lists no named pipe or socket, but one with a source file's name is news.
			if w.wanted[name] || w.noGit || entry.Type()&^fs.ModeSymlink != 0 && w.workspace.languages.Of(name) != nil {
				w.files = append(w.files, path.Join(w.prefix, name))
				delete(w.wanted, name)
			} else {
				w.unwanted = append(w.unwanted, name)
			}
		case w.occupied[name] || w.wanted[name]:
			w.visit(name)
		default:
			w.unsure = append(w.unsure, name)
		}
	}
}

// visitRepository deals with a folder that has a repository of its own, if it has.
// Agents keep linked worktrees inside a project, and those would double every symbol.
func (w *walk) visitRepository(folder, dir string) bool {
	top, _ := git.Top(w.repo.Dir)
	switch git.CommonDir(dir) {
	case "":
		return false
	case git.CommonDir(top):
		w.omit(folder, "another worktree", false)
	default:
		w.inner = append(w.inner, folder)
	}
	return true
}

// unignored empties the list of unsure folders, and returns those that count.
func (w *walk) unignored(ctx context.Context) ([]string, error) {
	folders := w.unsure
	w.unsure = nil
	if w.noGit || len(folders) == 0 {
		return slices.DeleteFunc(folders, func(name string) bool { return path.Base(name)[0] == '.' }), nil
	}
	ignored, err := w.repo.Ignored(ctx, folders)
	slices.Sort(ignored)
	return slices.DeleteFunc(folders, func(name string) bool {
		_, found := slices.BinarySearch(ignored, name)
		return found
	}), err
}
