package python

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// fixtureProviders returns the files whose fixtures a test file may use.
func fixtureProviders(file string) []string {
	var files []string
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		files = append(files, path.Join(dir, "conftest.py"))
		if dir == "." {
			return files
		}
	}
}

func (Language) Output() lang.Output {
	return lang.Output{
		Alarm: `^(?:E  |>   |Traceback )`,
		FailedTest: `(?:FAILED|ERROR) (?P<file>[^\n:]+?\.py)::(?P<name>[\pL\pN_:]+)|` +
			`^(?:FAIL|ERROR): (?P<name>[\pL\pN_]+) \(`,
		Library:       `site-packages|dist-packages|lib/python[\d.]+`,
		Frame:         `File "(?P<file>[^"\n]+)", line (?P<line>\d+)(?:, in (?P<function>[\pL\pN_]+))?`,
		InnermostLast: `most recent call last|\nE   |\.py", line (?s:.*)\.py", line `,
		FrameLines:    frameLines,
	}
}

// frameLines takes in the code, which is indented below its place.
func frameLines(lines []string, i int, _ string) (before, after int) {
	if !strings.Contains(lines[i], `File "`) {
		return 0, 0
	}
	indent := func(n int) int { return len(lines[n]) - len(strings.TrimLeft(lines[n], " \t")) }
	for i+after+1 < len(lines) && indent(i+after+1) > indent(i) {
		after++
	}
	return 0, after
}

// preloadedFor knows of a conftest.py, of the package that tests are in, and of the plug-ins that one names, or a
// configuration does.
func preloadedFor(p *lang.Project, file string) []string {
	if path.Base(file) == "conftest.py" {
		return []string{path.Dir(file)}
	}
	plugins := lang.Once(p, "pytest's plug-ins", func() map[string][]string {
		folders := map[string][]string{}
		for _, config := range p.Named(append([]string{"conftest.py", "setup.py"}, configNames...)...) {
			for _, list := range pluginList().FindAllString(p.Text(config), -1) {
				for _, module := range dottedName().FindAllString(list, -1) {
					folders[module] = append(folders[module], path.Dir(config))
				}
			}
		}
		return folders
	})
	var folders []string
	if path.Base(file) == "__init__.py" {
		folders = append(folders, path.Dir(file))
	}
	module := moduleName(".", strings.TrimSuffix(file, "/__init__.py"))
	for module != "" {
		folders = append(folders, plugins[module]...)
		_, module, _ = strings.Cut(module, ".")
	}
	return folders
}

var (
	pluginList = lazy.Regexp(`pytest_plugins\s*\+?=\s*(?:\[[^\]]*|\([^)]*|.*)|` +
		`[\s"']-p[\s"',]*[\w.]+|pytest11.*(?:\n.+)*`)
	dottedName = lazy.Regexp(`[\w.]+`)
)

// moduleName spells a file or a folder as it is imported from a folder above it.
func moduleName(folder, file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(lang.Relative(folder, file), ".py"), "/", ".")
}

// examplesIn returns the code of doctests, if the project says anywhere that it has any.
func examplesIn(p *lang.Project, _, comment string) string {
	runs := lang.Once(p, "runs doctests", func() bool {
		names := []string{"conftest.py", "setup.py", "noxfile.py", "Makefile", "justfile", "*.sh", "*.yml", "*.yaml"}
		scripts := p.Named(append(names, configNames...)...)
		return imports(p, "doctest") || slices.ContainsFunc(scripts, func(file string) bool {
			return strings.Contains(p.Text(file), "doctest")
		})
	})
	var code strings.Builder
	for line := range strings.Lines(comment) {
		line = strings.TrimLeft(line, " \t\"'r")
		if runs && (strings.HasPrefix(line, ">>>") || strings.HasPrefix(line, "... ")) {
			code.WriteString(line[3:])
		}
	}
	return code.String()
}

// documents returns the files that pytest is told to search for doctests.
func documents(p *lang.Project) []string {
	return lang.Once(p, "documents with doctests", func() []string { return findDocuments(p) })
}

func findDocuments(p *lang.Project) (files []string) {
	for _, config := range p.Named(configNames...) {
		folder := path.Dir(config)
		options := strings.Join(configOf(p, folder).words("addopts"), " ")
		for _, glob := range doctestGlob().FindAllStringSubmatch(options, -1) {
			for _, file := range p.Named(glob[1]) {
				if lang.Within(folder, file) && !slices.Contains(files, file) && strings.Contains(p.Text(file), ">>>") {
					files = append(files, file)
				}
			}
		}
	}
	return files
}

var doctestGlob = lazy.Regexp(`--doctest-glob[= ]+(\S+)`)

// readsDocstring reports whether the words of a docstring differ, where a program may see that: its symbol is
// given to a framework, as for a command's help or a schema, or the code of its file or of a user reads
// docstrings. So is the output that a doctest expects.
func readsDocstring(p *lang.Project, id index.ID, old, now string) bool {
	g := p.Graph
	wordsOf := func(comments string) []string { return strings.Fields(hashComment().ReplaceAllString(comments, "")) }
	if slices.Equal(wordsOf(old), wordsOf(now)) {
		return false
	}
	reads := func(id index.ID) bool { return p.Spells(g.Info(id), "__doc__", "getdoc") }
	isReadBy := func(edge index.Edge) bool { return g.Kind(edge.Other) != index.KindOutside && reads(edge.Other) }
	isReadByBase := func(edge index.Edge) bool {
		return edge.Kinds&(index.Decorate|index.Extend) != 0 && isReadBy(edge)
	}
	isSchema := g.Kind(id).IsType() && lang.HoldsAny(g.Symbol(id).Signature, "BaseModel", "APIView", "ViewSet")
	isGrammar := p.Spells(g.Info(id), "ply") && lang.HasAnyPrefix(g.Ref(id).Member(), "t_", "p_")
	return g.Is(id, index.Registered) || isSchema || isGrammar || examplesIn(p, "", now) != "" || reads(id) ||
		slices.ContainsFunc(g.Users(id), isReadBy) || slices.ContainsFunc(g.Uses(id), isReadByBase)
}

// hashComment matches the comments that are no docstrings, and the quotes of those that are.
var hashComment = lazy.Regexp(`(?m)^#.*|["']`)

// launches knows that Django loads its applications for every test.
func launches(p *lang.Project, file index.FileInfo) bool {
	_, isManaged := p.Above(file.Path, "manage.py")
	return isManaged || p.Spells(file, "django", "django_db", "subprocess", "pexpect", "runpy", "pytester", "testdir",
		"script_runner", "selenium", "playwright", "importlib", "pkgutil")
}

var renamedTag = lazy.Regexp(`@\w+\.(?:(?:filter|tag)\(\s*["']|\w+\([^)]*\bname\s*=)`)

// demandOf knows what runs Django's management commands, its template tags and its admin site.
func demandOf(file string) (lang.Demand, bool) {
	switch {
	case strings.Contains(file, "/management/commands/"):
		words := strings.Fields("call_command execute_from_command_line load_command_class subprocess pexpect runpy")
		isRunForTests := lang.HasAnySuffix(file, "/test.py", "/migrate.py", "/check.py", "/createcachetable.py")
		return lang.Demand{Words: words, IsLazy: true}, !isRunForTests
	case strings.Contains(file, "/templatetags/"):
		return lang.Demand{IsTemplate: true, Renames: renamedTag}, true
	case path.Base(file) == "admin.py":
		return lang.Demand{Words: []string{"_registry", "get_model_admin", "selenium", "playwright"}, IsRequest: true}, true
	}
	return lang.Demand{}, false
}

// imports reports whether any file imports a library.
func imports(p *lang.Project, library string) bool {
	_, ok := p.Graph.Lookup(index.Modules.Ref("python:" + library))
	return ok
}
