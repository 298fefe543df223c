package python

import (
	"path"
	"slices"
	"strings"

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

// preloadedFor knows of a conftest.py, and of the plug-ins that one names, or a configuration does.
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
	module := moduleName(".", strings.TrimSuffix(file, "/__init__.py"))
	for module != "" {
		folders = append(folders, plugins[module]...)
		_, module, _ = strings.Cut(module, ".")
	}
	return folders
}

var (
	pluginList = lang.Pattern(`pytest_plugins\s*\+?=\s*(?:\[[^\]]*|\([^)]*|.*)|` +
		`[\s"']-p[\s"',]*[\w.]+|pytest11.*(?:\n.+)*`)
	dottedName = lang.Pattern(`[\w.]+`)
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

// imports reports whether any file imports a library.
func imports(p *lang.Project, library string) bool {
	_, ok := p.Graph.Lookup(index.Modules.Ref("python:" + library))
	return ok
}
