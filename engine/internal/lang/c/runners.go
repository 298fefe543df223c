package c

// This file writes the commands that build and run tests.

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/index"
)

var (
	googleTest = lazy.Regexp(`\b(?:TYPED_)?TEST(?:_[FP])?\(`)
	makeTarget = lazy.Regexp(`(?m)^(check|test|tests)\s*:`)
	ctestUse   = lazy.Regexp(`(?i)enable_testing|include\s*\(\s*CTest|add_tests?\s*\(|_discover_tests`)
)

func testRunner(p *lang.Project, file string) *lang.Runner {
	always := func(folder, command string) *lang.Runner {
		return &lang.Runner{
			Folder:   folder,
			Name:     command,
			Commands: func([]lang.Test, bool) []string { return []string{command} },
		}
	}
	if top, ok := topmost(p, file, "CMakeLists.txt"); ok && ctestUse().MatchString(cmakeText(p, top)) {
		return ctestRunner(p, top)
	}
	if top, ok := topmost(p, file, "meson.build"); ok {
		if build, ok := buildFolder(p, top, "meson-private"); ok {
			return always(top, prose.Command("meson", "test", "-C", build))
		}
		return always(top, "meson setup build && meson test -C build")
	}
	for folder := range lang.Upward(path.Dir(file)) {
		if m := makeTarget().FindStringSubmatch(p.Config(path.Join(folder, "Makefile"))); m != nil {
			return always(folder, "make "+m[1])
		}
	}
	return nil
}

func launches(p *lang.Project, file index.FileInfo) bool {
	return p.Spells(file, "system", "popen", "execv", "execvp", "execl", "posix_spawn", "dlopen")
}

func buildOf(p *lang.Project, file string) (lang.Build, bool) {
	if top, ok := topmost(p, file, "CMakeLists.txt"); ok {
		build, isConfigured := buildFolder(p, top, "CMakeCache.txt")
		command := prose.Command("cmake", "--build", build)
		if !isConfigured {
			command = "cmake -S . -B build && " + command
		}
		return lang.Build{Folder: top, Command: command}, true
	}
	if top, ok := topmost(p, file, "meson.build"); ok {
		if build, isConfigured := buildFolder(p, top, "meson-private"); isConfigured {
			return lang.Build{Folder: top, Command: prose.Command("meson", "compile", "-C", build)}, true
		}
		return lang.Build{Folder: top, Command: "meson setup build && meson compile -C build"}, true
	}
	top, ok := topmost(p, file, "Makefile")
	return lang.Build{Folder: top, Command: "make"}, ok
}

// topmost returns the highest folder above a file that has a file of some name.
func topmost(p *lang.Project, file, name string) (top string, ok bool) {
	for folder := range lang.Upward(path.Dir(file)) {
		if p.Has(path.Join(folder, name)) {
			top, ok = folder, true
		}
	}
	return top, ok
}

func cmakeText(p *lang.Project, top string) string {
	return lang.Once(p, "CMake's scripts in "+top, func() string {
		var text strings.Builder
		for _, file := range p.Named("CMakeLists.txt", "*.cmake") {
			if lang.Within(top, file) {
				text.WriteString(p.Text(file) + "\n")
			}
		}
		return text.String()
	})
}

// buildFolder returns one that has been configured, which leaves a marker in it.
func buildFolder(p *lang.Project, top, marker string) (string, bool) {
	project := os.DirFS(filepath.Join(p.Root(), top))
	for _, pattern := range []string{"build", "*", "build/*", "out/build/*"} {
		if found, _ := fs.Glob(project, pattern+"/"+marker); len(found) > 0 { // the patterns are good
			return strings.Replace(lang.PathFrom(".", path.Dir(found[0])), "./build", "build", 1), true
		}
	}
	return "build", false
}

func ctestRunner(p *lang.Project, top string) *lang.Runner {
	build, isConfigured := buildFolder(p, top, "CMakeCache.txt")
	start := prose.Command("cmake", "--build", build) + " && "
	if !isConfigured {
		start = "cmake -S . -B build && " + start
	}
	return &lang.Runner{Folder: top, Name: "ctest", Commands: func(tests []lang.Test, all bool) []string {
		ctest := func(folder string, tests []lang.Test) string {
			tree := path.Join(build, folder)
			command := []string{"ctest", "--test-dir", tree, "--output-on-failure", "--no-tests=error"}
			if all || slices.ContainsFunc(tests, func(t lang.Test) bool { return !isListed(p, top, t.Path) }) {
				return prose.Command(command...)
			}
			// A name may have a prefix and a suffix, and a type or a parameter in its middle.
			return prose.Command(append(command, "-R", strings.Join(lang.Distinct(tests, func(t lang.Test) string {
				suite, name, _ := strings.Cut(t.Name, ".")
				if t.Whole != "" {
					name = ""
				}
				return regexp.QuoteMeta(suite) + `[/0-9]*\.` + regexp.QuoteMeta(name)
			}), "|"))...)
		}
		lines := lang.Grouped(tests, func(t lang.Test) string {
			return testingFolder(p, top, t.Path)
		}, func(folder string, tests []lang.Test) []string {
			return []string{ctest(folder, tests)}
		})
		return []string{start + strings.Join(lines, " && ")}
	}}
}

// testingFolder returns the highest folder above a file in which testing is enabled, from the top.
// CTest knows no test in any above that.
func testingFolder(p *lang.Project, top, file string) string {
	found := top
	for folder := range lang.Upward(path.Dir(file)) {
		if lang.HoldsAny(strings.ToLower(p.Config(path.Join(folder, "CMakeLists.txt"))), "enable_testing", "(ctest)") {
			found = folder
		}
	}
	return lang.Relative(top, found)
}

// isListed reports whether CTest knows each of a file's cases by its name, and not just the program.
func isListed(p *lang.Project, top, file string) bool {
	return lang.Once(p, "CTest lists "+file, func() bool {
		text := cmakeText(p, top)
		if !googleTest().MatchString(p.Text(file)) || !lang.HoldsAny(text, "gtest_discover_tests", "gtest_add_tests") {
			return false
		}
		if !strings.Contains(strings.ToLower(strings.ReplaceAll(text, "gtest_add_tests", "")), "add_test") {
			return true
		}
		target := regexp.MustCompile(`add_executable\s*\(\s*([\w-]+)[^)]*\b` + regexp.QuoteMeta(path.Base(file))).FindStringSubmatch(text)
		return target != nil && regexp.MustCompile(`gtest_(?:discover|add)_tests\s*\(\s*(?:TARGET\s+)?`+target[1]+`[\s)]`).MatchString(text)
	})
}
