package python

// This file writes the commands of pytest, Django and unittest.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/index"
)

var manifestNames = []string{"pyproject.toml", "setup.py", "setup.cfg"}

func testRunner(p *lang.Project, file string) *lang.Runner {
	if slices.Contains(documents(p), file) {
		return pytestRunner(p, file)
	}
	text := p.Text(file)
	hasTestFunction := strings.HasPrefix(text, "def test") || lang.HoldsAny(text, "\ndef test", "\nasync def test")
	needsPytest := hasTestFunction || lang.HoldsAny(text, "import pytest", "from pytest")
	if id, ok := p.Graph.Lookup(index.Ref{Path: file}); ok {
		for class := range p.Graph.Siblings(id) {
			needsPytest = needsPytest || p.Graph.Kind(class).IsType() && holdsTests(file) && classOf(p, class) == byName
		}
	}
	if !needsPytest && holdsTests(file) {
		if runner := djangoRunner(p, file); runner != nil {
			return runner
		}
	}
	if needsPytest || usesPytest(p) {
		return pytestRunner(p, file)
	}
	return unittestRunner(p, file)
}

// declares reports whether any configuration or list of requirements holds any of some words.
func declares(p *lang.Project, words ...string) bool {
	return lang.Once(p, "declares "+strings.Join(words, " "), func() bool {
		names := []string{"setup.py", "conftest.py", "Pipfile", "*requirements*.txt", "*requirements*.in"}
		files := p.Named(append(names, configNames...)...)
		files = slices.AppendSeq(slices.Clone(files), p.Below("requirements"))
		return slices.ContainsFunc(files, func(file string) bool { return lang.HoldsAny(p.Text(file), words...) })
	})
}

func usesPytest(p *lang.Project) bool {
	return imports(p, "pytest") || len(p.Named("conftest.py", "pytest.ini", "pytest.toml")) > 0 || declares(p, "pytest")
}

// pytestFolder returns the folder in which pytest is run for a file.
func pytestFolder(p *lang.Project, file string) string {
	if config := configOf(p, path.Dir(file)); config.folder != "" {
		return config.folder
	}
	folder, _ := p.AboveAny(file, manifestNames...)
	return folder
}

// importRoot returns the folder that pytest imports a file from.
func importRoot(p *lang.Project, file string) string {
	root := path.Dir(file)
	for root != "." && p.Has(path.Join(root, "__init__.py")) {
		root = path.Dir(root)
	}
	return root
}

// session returns the folder from which a file is imported, if the tests from there need a
// process of their own: one cannot hold two modules of the same name.
func session(p *lang.Project, file string) string {
	folder := pytestFolder(p, file)
	clashes := lang.Once(p, "clashes in "+folder, func() bool {
		roots := map[string]string{}
		for other := range p.Below(folder) {
			root := importRoot(p, other)
			if isCollected(other) && pytestFolder(p, other) == folder && other != path.Join(root, "conftest.py") {
				top, _, _ := strings.Cut(moduleName(root, other), ".")
				roots[top] = cmp.Or(roots[top], root)
				if roots[top] != root {
					return true
				}
			}
		}
		return false
	})
	if clashes {
		return importRoot(p, file)
	}
	return ""
}

func isCollected(file string) bool {
	return path.Ext(file) == ".py" && holdsTests(file) || path.Base(file) == "conftest.py"
}

// A pytest is one process of pytest.
type pytest struct {
	*lang.Project
	folder, session string
}

func pytestRunner(p *lang.Project, file string) *lang.Runner {
	r := pytest{p, pytestFolder(p, file), session(p, file)}
	config := configOf(p, r.folder)
	var options []string
	for _, filter := range []string{"-m", "-k"} {
		if slices.Contains(config.words("addopts"), filter) {
			options = append(options, filter, "")
		}
	}
	measures := func(option string) bool { return option == "--cov" || strings.HasPrefix(option, "--cov=") }
	if slices.ContainsFunc(config.words("addopts"), measures) {
		options = append(options, "--cov-fail-under=0") // a part of the tests would miss the bar, wherever it is set
	}
	needsPath := func(t lang.Test) bool { return importRoot(p, t.Path) != r.folder && importsFrom(p, t.Path, r.folder) }
	name := "pytest " + r.session
	return &lang.Runner{Folder: r.folder, Name: name, Commands: func(tests []lang.Test, _ bool) []string {
		start := []string{"pytest"}
		setsPath := p.Has(path.Join(r.folder, "conftest.py")) || config.words("pythonpath") != nil
		if !setsPath && slices.ContainsFunc(tests, needsPath) {
			start = []string{"python", "-m", "pytest"} // this puts the folder on the path
		}
		mode := func(t lang.Test) string {
			if t.Example && !t.IsDocument() {
				return "--doctest-modules"
			}
			return ""
		}
		return lang.Grouped(tests, mode, func(mode string, tests []lang.Test) []string {
			return []string{prose.Command(slices.Concat(start, options, strings.Fields(mode), r.arguments(tests))...)}
		})
	}}
}

// arguments names some tests. pytest drops one that is inside another, so a place is whole for
// all its tests or for none.
func (r pytest) arguments(tests []lang.Test) []string {
	wholeFiles := map[string]bool{}
	partFolders := map[string]bool{}
	for _, t := range tests {
		wholeFiles[t.Path] = wholeFiles[t.Path] || t.Whole != "" || t.Example || !isSurelyNamed(r.Project, t)
		if t.Whole != "" && t.Whole != t.Path && (t.Example || !r.covers(t.Whole, t.Path)) {
			partFolders[t.Whole] = true
		}
	}
	return lang.Distinct(tests, func(t lang.Test) string {
		id := lang.Relative(r.folder, t.Path)
		if t.Whole != "" && t.Whole != t.Path && !partFolders[t.Whole] {
			id = lang.Relative(r.folder, t.Whole)
		} else if !wholeFiles[t.Path] {
			id += "::" + strings.ReplaceAll(t.Name, ".", "::")
		}
		if strings.ContainsAny(id[:1], "-@") { // an option, or a file of arguments
			id = "./" + id
		}
		return id
	})
}

// covers reports whether naming a folder runs a file, and nothing that would stop the run.
func (r pytest) covers(whole, file string) bool {
	p := r.Project
	return configOf(p, r.folder).findsFile(file) && !declares(p, "--ignore", "norecursedirs", "collect_ignore") &&
		lang.Once(p, "one session in "+whole+"\x00"+r.folder+"\x00"+r.session, func() bool {
			for other := range p.Below(whole) {
				if isCollected(other) && (pytestFolder(p, other) != r.folder || session(p, other) != r.session) {
					return false
				}
			}
			return true
		})
}

// importsFrom reports whether a file imports a module that is found through a folder.
func importsFrom(p *lang.Project, file, folder string) bool {
	id, ok := p.Graph.Lookup(index.Ref{Path: file})
	return ok && slices.ContainsFunc(p.Graph.Uses(id), func(edge index.Edge) bool {
		isOwnImport := edge.Kinds&index.Import != 0 && p.Graph.Kind(edge.Other) != index.KindOutside
		return isOwnImport && importRoot(p, p.Graph.Ref(edge.Other).Path) == folder
	})
}

// isSurelyNamed reports whether a runner finds a test by its name. If it did not, it would run nothing.
func isSurelyNamed(p *lang.Project, t lang.Test) bool {
	if p.Graph.Kind(t.Holder) == index.KindFile {
		return t.Name != ""
	}
	outer := p.Graph.Parent(t.Holder)
	isReached := p.Graph.Kind(outer) == index.KindFile || classOf(p, outer) == byName
	if !isReached || classOf(p, t.Holder) < byName {
		return false
	}
	return lang.Once(p, "keeps "+p.Graph.Ref(t.Holder).String(), func() bool {
		return !strings.Contains(p.Text(t.Path), "\ndel ")
	})
}

// pytestKnowsDjango reports whether the project sets pytest up for Django, where a file is.
func pytestKnowsDjango(p *lang.Project, file string) bool {
	return declares(p, "pytest-django", "pytest_django", "django.setup(") ||
		configOf(p, path.Dir(file)).words("DJANGO_SETTINGS_MODULE") != nil
}

// djangoRunner returns nil unless a file is of a Django project that pytest is not set up for.
func djangoRunner(p *lang.Project, file string) *lang.Runner {
	if usesPytest(p) && pytestKnowsDjango(p, file) {
		return nil
	}
	if folder, ok := p.Above(file, "manage.py", "django", "DJANGO"); ok {
		return &lang.Runner{
			Folder:   folder,
			Name:     "manage.py",
			Commands: labelled(p, folder, "python", "manage.py", "test"),
		}
	}
	if !imports(p, "django") {
		return nil
	}
	folder, _ := p.AboveAny(file, manifestNames...)
	for _, script := range p.Named("runtests.py", "run_tests.py") {
		if lang.Within(folder, script) { // what arguments it takes is not known
			return &lang.Runner{Folder: folder, Name: script, Commands: func([]lang.Test, bool) []string {
				return []string{prose.Command("python", lang.PathFrom(folder, script))}
			}}
		}
	}
	for _, script := range p.Named("manage.py") {
		if lang.Within(folder, script) {
			return &lang.Runner{Folder: folder, Name: script, Commands: func(tests []lang.Test, _ bool) []string {
				folders := lang.Distinct(tests, func(t lang.Test) string {
					return lang.PathFrom(folder, path.Dir(t.Path))
				})
				start := []string{"python", lang.PathFrom(folder, script), "test"}
				return []string{prose.Command(append(start, folders...)...)}
			}}
		}
	}
	for above := range lang.Upward(path.Dir(file)) {
		for _, name := range []string{"test_settings.py", "settings.py"} {
			if settings := path.Join(above, name); p.Has(settings) && lang.Within(folder, settings) {
				option := "--settings=" + moduleName(folder, settings)
				return &lang.Runner{
					Folder:   folder,
					Name:     settings,
					Commands: labelled(p, folder, "python", "-m", "django", "test", option),
				}
			}
		}
	}
	return nil
}

// labelled returns the commands of a runner that takes the dotted names of tests and of modules.
// It is never given a package, in which it would look only at some of the files.
func labelled(p *lang.Project, folder string, start ...string) func([]lang.Test, bool) []string {
	return func(tests []lang.Test, all bool) []string {
		isMissed := func(t lang.Test) bool {
			return !strings.HasPrefix(path.Base(t.Path), "test") || importRoot(p, t.Path) != folder
		}
		if all && !slices.ContainsFunc(tests, isMissed) {
			return []string{prose.Command(start...)}
		}
		return []string{prose.Command(slices.Concat(start, lang.Distinct(tests, func(t lang.Test) string {
			if t.Whole != "" || !isSurelyNamed(p, t) {
				return moduleName(folder, t.Path)
			}
			return moduleName(folder, t.Path) + "." + t.Name
		}))...)}
	}
}

// runDoctests imports the modules that it is given, which "python -m doctest" cannot do inside a package.
const runDoctests = "import doctest, importlib, sys; " +
	"sys.exit(any([doctest.testmod(importlib.import_module(m)).failed for m in sys.argv[1:]]))"

func unittestRunner(p *lang.Project, file string) *lang.Runner {
	folder, _ := p.AboveAny(file, manifestNames...)
	root := importRoot(p, file)
	if !lang.Within(folder, root) {
		folder = root
	}
	setPath := ""
	if root != folder { // as "discover -s" has it, for the test may import what lies beside it
		setPath = "PYTHONPATH=" + prose.Command(lang.Relative(folder, root)) + `"${PYTHONPATH:+:$PYTHONPATH}" `
	}
	name := "unittest " + root
	return &lang.Runner{Folder: folder, Name: name, Commands: func(tests []lang.Test, all bool) (lines []string) {
		examples := slices.DeleteFunc(slices.Clone(tests), func(t lang.Test) bool { return !t.Example })
		tests = slices.DeleteFunc(slices.Clone(tests), func(t lang.Test) bool { return t.Example })
		if len(tests) > 0 {
			commands := labelled(p, root, "python", "-m", "unittest")
			lines = append(lines, setPath+commands(tests, all && root == folder)[0])
		}
		modules := lang.Distinct(examples, func(t lang.Test) string {
			return strings.TrimSuffix(moduleName(root, t.Path), ".__init__")
		})
		if len(modules) > 0 {
			lines = append(lines, setPath+prose.Command(append([]string{"python", "-c", runDoctests}, modules...)...))
		}
		return lines
	}}
}
