package python

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
)

// A subproject is a folder with a manifest or settings of its own.
type subproject struct {
	dir      string
	roots    []string // the folders that its imports start from, the first first
	packages []string // of an environment in its folder
}

// A layout says where the imports of each part of a repository start from.
type layout struct {
	projects []subproject        // the outermost first
	roots    []string            // of them all
	modules  map[string][]string // the names that each folder gives, if it is a root
}

func newLayout(tree analysis.Tree, project program.Project) *layout {
	l := &layout{modules: map[string][]string{}}
	configs := info.ConfigFiles(tree)
	candidates := map[string][]string{}
	isPackage := map[string]bool{}
	isListed := map[string]bool{}
	for _, file := range tree.Paths() {
		dir := path.Dir(file)
		name := path.Base(file)
		isPackage[dir] = isPackage[dir] || name == "__init__.py"
		if info.IsConfig(file) || name == "manage.py" || name == "Pipfile" {
			candidates[dir] = append(candidates[dir], "src", ".")
		}
		if text, ok := configs[file]; ok {
			candidates[dir] = append(declaredRoots(file, text), candidates[dir]...)
		}
		for part := file; info.Owns(file) && part != "." && !isListed[part]; part = path.Dir(part) {
			isListed[part] = true
			l.modules[path.Dir(part)] = append(l.modules[path.Dir(part)], lang.Stem(part))
		}
	}
	candidates["."] = append(candidates["."], ".", "src")
	for _, dir := range slices.SortedFunc(maps.Keys(candidates), byDepth) {
		p := subproject{dir: dir, packages: ownPackages(filepath.Join(project.Root, dir))}
		if dir == "." {
			p.packages = sitePackages(project)
		}
		var roots []string
		for _, root := range candidates[dir] {
			roots = append(roots, path.Join(dir, root))
		}
		p.roots = slices.DeleteFunc(distinct(roots, editableRoots(p.packages, project.Root)), func(root string) bool {
			return root != "." && (l.modules[root] == nil || isPackage[root])
		})
		if len(p.roots) > 0 {
			l.projects = append(l.projects, p)
			l.roots = append(l.roots, p.roots...)
		}
	}
	l.roots = distinct([]string{"."}, l.roots)
	return l
}

func byDepth(a, b string) int {
	depth := func(dir string) int { return len(slices.Collect(lang.Upward(dir))) }
	return cmp.Or(depth(a)-depth(b), strings.Compare(a, b))
}

// distinct joins lists, and keeps the first of what is repeated.
func distinct(lists ...[]string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// An environment is the places in which the imports below a folder are looked for.
type environment struct {
	Root  string   `json:"root"`
	Paths []string `json:"extraPaths"`
}

// environments returns that of the top, and one for each project that it would not serve: one
// with packages of its own, or with a module whose name an earlier root gives too. The
// innermost come first.
func (l *layout) environments() (all []environment) {
	providers := map[string]string{}
	for _, root := range slices.Backward(l.roots) {
		for _, module := range l.modules[root] {
			providers[module] = root
		}
	}
	isHidden := func(root string) bool {
		return slices.ContainsFunc(l.modules[root], func(module string) bool {
			return providers[module] != root && !slices.Contains(neverImported, module)
		})
	}
	for _, p := range slices.Backward(l.projects) {
		if p.dir != "." && p.packages == nil && !slices.ContainsFunc(p.roots, isHidden) {
			continue
		}
		var roots, packages []string
		for _, outer := range slices.Backward(l.projects) {
			if isInside(p.dir, outer.dir) {
				roots = append(roots, outer.roots...)
				packages = append(packages, outer.packages...)
			}
		}
		all = append(all, environment{p.dir, distinct(roots, l.roots, packages)})
	}
	return all
}

func isInside(dir, outer string) bool { return outer == "." || strings.HasPrefix(dir+"/", outer+"/") }

// neverImported are the names that many projects have, and none imports.
var neverImported = []string{"setup", "manage", "noxfile", "src", "docs"}

// editableRoots returns the project's folders that are installed as editable among some packages.
func editableRoots(packages []string, project string) (roots []string) {
	add := func(folder string) {
		resolved, _ := filepath.EvalSymlinks(folder) // "" on failure
		root, err := filepath.Rel(project, resolved)
		if err == nil && filepath.IsAbs(folder) && filepath.IsLocal(root) {
			roots = append(roots, filepath.ToSlash(root))
		}
	}
	for _, dir := range packages {
		entries, _ := os.ReadDir(dir) // none are installed if it is missing
		for _, entry := range entries {
			name := entry.Name()
			isFinder := strings.HasPrefix(name, "__editable__") && path.Ext(name) == ".py"
			if !entry.Type().IsRegular() || !isFinder && path.Ext(name) != ".pth" && path.Ext(name) != ".egg-link" {
				continue
			}
			data, _ := os.ReadFile(filepath.Join(dir, name)) // an unreadable one installs nothing
			for line := range strings.Lines(string(data)) {
				if !isFinder {
					add(strings.TrimSpace(line))
				} else if strings.HasPrefix(line, "MAPPING") {
					for _, pair := range quotedPairs().FindAllStringSubmatch(line, -1) {
						add(rootOf(pair[1], strings.ReplaceAll(pair[2], `\\`, "/")))
					}
				}
			}
		}
	}
	return roots
}

var environmentNames = []string{".venv", "venv", "env", ".env"}

// sitePackages returns the packages of the project's virtual environment, or
// else of the active one, or else of the Python on PATH. It only looks.
func sitePackages(project program.Project) []string {
	if found := ownPackages(project.Root); found != nil {
		return found
	}
	for _, prefix := range []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")} {
		if found := packagesUnder(prefix); found != nil {
			return found
		}
	}
	for _, name := range []string{"python3", "python"} {
		if program, ok := project.LookPath(name); ok {
			dir := filepath.Dir(program)
			return append(packagesUnder(filepath.Dir(dir)), packagesUnder(dir)...)
		}
	}
	return nil
}

// ownPackages returns those of a virtual environment in a folder.
func ownPackages(dir string) []string {
	for _, name := range environmentNames {
		if found := packagesUnder(filepath.Join(dir, name)); found != nil {
			return found
		}
	}
	return nil
}

func packagesUnder(prefix string) []string {
	if !filepath.IsAbs(prefix) {
		return nil
	}
	var found []string
	for _, pattern := range []string{"Lib/site-packages", "lib/python3*/site-packages", "lib/python3*/dist-packages"} {
		matches, _ := fs.Glob(os.DirFS(prefix), pattern) // the patterns are constants
		if len(matches) > 0 {
			found = append(found, filepath.Join(prefix, matches[len(matches)-1]))
		}
	}
	return found
}

func dependencyFolders(project program.Project, configs []string) []string {
	folders := sitePackages(project)
	for _, config := range configs {
		folders = append(folders, ownPackages(filepath.Join(project.Root, path.Dir(config)))...)
	}
	return distinct(folders)
}
