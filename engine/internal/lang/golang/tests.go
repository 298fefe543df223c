package golang

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/golang/gofacts"
	"ripple/index"
)

func testRunner(p *lang.Project, file string) *lang.Runner {
	tags, runsHere := gofacts.TagsFor(file, p.Text(file))
	if !runsHere {
		return &lang.Runner{}
	}
	module, _ := p.Above(file, "go.mod")
	start := "go test"
	if len(tags) > 0 {
		start += " " + prose.Command("-tags="+strings.Join(tags, ","))
	}
	return &lang.Runner{Folder: module, Name: start, Commands: func(tests []lang.Test, _ bool) []string {
		// The tests that are picked by name have a command for each package, and the others share one.
		wholes := map[string]string{}
		for _, test := range tests {
			if folder := path.Dir(test.Path); test.Whole == test.Path && wholes[folder] == "" && isLong(tests, folder) {
				wholes[folder] = lang.PathFrom(module, folder)
			} else if test.Whole != "" && test.Whole != test.Path {
				wholes[folder] = pattern(module, test.Whole, folder)
			}
		}
		narrowed := func(test lang.Test) string {
			if wholes[path.Dir(test.Path)] != "" {
				return ""
			}
			return lang.PathFrom(module, path.Dir(test.Path))
		}
		return lang.Grouped(tests, narrowed, func(folder string, tests []lang.Test) []string {
			if folder == "" {
				return []string{start + " " + prose.Command(lang.Distinct(tests, func(t lang.Test) string {
					return wholes[path.Dir(t.Path)]
				})...)}
			}
			names := lang.Distinct(tests, func(t lang.Test) string { return t.Name })
			return []string{start + " " + prose.Command(folder, "-run", "^("+strings.Join(names, "|")+")$")}
		})
	}}
}

// buildOf has the tests of a package built and linked, and then has "true" run in their place.
func buildOf(p *lang.Project, file string) (lang.Build, bool) {
	tags, runsHere := gofacts.TagsFor(file, p.Text(file))
	module, inModule := p.Above(file, "go.mod")
	command := []string{"go", "test", "-exec", "true"}
	if len(tags) > 0 {
		command = append(command, "-tags="+strings.Join(tags, ","))
	}
	pkg := lang.PathFrom(module, path.Dir(file))
	build := lang.Build{Folder: module, Command: prose.Command(command...), Argument: pkg, Unit: pkg}
	return build, runsHere && inModule && !slices.Contains(tags, "ignore")
}

// launches passes over a file whose only commands are the go tool's that run no program of the project.
func launches(p *lang.Project, file index.FileInfo) bool {
	if !p.Spells(file, "exec", "testscript", "gexec", "icmd") {
		return false
	}
	text := toolCommand().ReplaceAllString(p.Text(file.Path), "")
	return lang.HoldsAny(text, "exec.Command", "exec.Cmd{", `/testscript"`, `/gexec"`, `/icmd"`)
}

var toolCommand = lazy.Regexp(`exec\.Command(?:Context)?\((?:[\w.()]+, )?(?:"go", "(?:env|list|mod|test|version|vet)"|"git")`)

// isLong reports whether a package has too many tests on a list to name them. Go cannot be
// told to run a file.
func isLong(tests []lang.Test, folder string) bool {
	const many = 12
	n := 0
	for i := 0; i < len(tests) && n <= many; i++ {
		if path.Dir(tests[i].Path) == folder {
			n++
		}
	}
	return n > many
}

// pattern returns one for all the packages below a folder, unless that would pass over a package.
func pattern(module, folder, pkg string) string {
	isHidden := strings.Contains("/"+pkg, "/.") && pkg != "."
	if isHidden || lang.HoldsAny("/"+lang.Relative(module, pkg)+"/", "/_", "/testdata/", "/vendor/") {
		return lang.PathFrom(module, pkg)
	}
	return lang.PathFrom(module, folder) + "/..."
}

func (Language) Output() lang.Output {
	return lang.Output{
		Alarm:          `^(?:panic:|fatal error:|\S+\.go:\d+:\d+: )`,
		FailedTest:     `--- FAIL: (?P<name>[\pL\pN_]+)`,
		Library:        `pkg/mod|src/(?:runtime|testing|reflect)|(?:local|lib|sdk)/go(?:lang)?[-\d.]*/src|libexec/src`,
		Receiver:       `\(\*(?P<type>[\pL\pN_]+)(?:\[\.\.\.\])?\)\.`,
		FrameLines:     frameLines,
		PackagePattern: packagePattern,
	}
}

// frameLines takes in the function, which stands above its place.
func frameLines(lines []string, i int, file string) (before, after int) {
	if i > 0 && lines[i][0] == '\t' && info.Owns(file) {
		return 1, 0
	}
	return 0, 0
}

func packagePattern(folder string) string { return `FAIL\s+\S*/` + folder + `\s` }
