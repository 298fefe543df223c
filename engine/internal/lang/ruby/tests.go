package ruby

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/index"
)

var testBlock = lazy.Regexp(`(?m)^\s*(?:(?:it|test|specify|scenario|should)[ (]+["'{d]|(?:RSpec\.)?describe\b)`)

func isTestFile(file string) bool {
	name := path.Base(file)
	isMarked := strings.HasSuffix(name, "_spec.rb") || strings.HasSuffix(name, "_test.rb")
	return isMarked || strings.HasPrefix(name, "test_")
}

func startsTest(line string) bool {
	return testBlock().MatchString(line) && !strings.Contains(line, "describe")
}

func collects(p *lang.Project, holder, function index.ID) bool {
	return p.Graph.Is(function, index.TestCase) && !strings.HasPrefix(p.Graph.Symbol(holder).Signature, "module ")
}

func preloadedFor(_ *lang.Project, file string) []string {
	for dir := range lang.Upward(path.Dir(file)) {
		isHelper := dir == path.Dir(file) && strings.HasSuffix(file, "_helper.rb")
		isSupport := isHelper || lang.Within(path.Join(dir, "support"), file)
		if name := path.Base(dir); isSupport && (name == "spec" || name == "test") {
			return []string{dir}
		}
	}
	return nil
}

// testRunner knows RSpec, and Minitest with and without Rails.
func testRunner(p *lang.Project, file string) *lang.Runner {
	folder, isBundled := p.Above(file, "Gemfile")
	var start []string
	if isBundled {
		start = []string{"bundle", "exec"}
	} else {
		folder, _ = p.AboveAny(file, ".rspec", "Rakefile")
	}
	isRSpec := strings.HasSuffix(file, "_spec.rb") && !lang.HoldsAny(p.Text(file), "minitest", "test_helper")
	switch {
	case isRSpec:
		start = append(start, "rspec")
	case p.Has(path.Join(folder, "bin/rails")):
		return railsRunner(folder)
	default:
		return minitest(folder, append(start, "ruby", "-Ilib", "-Itest", "-Ispec"))
	}
	title := prose.Command(start...)
	return &lang.Runner{Folder: folder, Name: title, Commands: func(tests []lang.Test, _ bool) []string {
		paths := lang.Distinct(tests, func(t lang.Test) string {
			return lang.PathFrom(folder, cmp.Or(t.Whole, t.Path))
		})
		return []string{prose.Command(slices.Concat(start, paths)...)}
	}}
}

// railsPath matches the only arguments that Rails up to 7.0 takes for paths. It passes over any other,
// and then runs its usual tests, which leave out the system's.
var railsPath = lazy.Regexp(`^\w+/`)

func railsRunner(folder string) *lang.Runner {
	place := func(t lang.Test) string {
		name := lang.Relative(folder, t.Path)
		if t.Whole != "" && t.Whole != folder && strings.HasSuffix(t.Path, "_test.rb") { // a folder runs only those
			name = lang.Relative(folder, t.Whole)
		}
		switch {
		case railsPath().MatchString(name):
			return name
		case railsPath().MatchString(name + "/"): // before 6.1, a path may not end in its slash
			return name + "/."
		}
		return "bin/../" + name
	}
	return &lang.Runner{Folder: folder, Name: "rails", Commands: func(tests []lang.Test, _ bool) []string {
		return []string{prose.Command(append([]string{"bin/rails", "test"}, lang.Distinct(tests, place)...)...)}
	}}
}

// minitest runs each file by itself, or else loads all of the usual names in some folders.
func minitest(folder string, start []string) *lang.Runner {
	return &lang.Runner{Folder: folder, Name: "minitest", Commands: func(tests []lang.Test, _ bool) []string {
		place := func(t lang.Test) string {
			if !isTestFile(t.Path) {
				return t.Path
			}
			return cmp.Or(t.Whole, t.Path)
		}
		return lang.Grouped(tests, place, func(place string, tests []lang.Test) []string {
			command := append(slices.Clip(start), lang.PathFrom(folder, place))
			switch isNamed := !slices.ContainsFunc(tests, func(t lang.Test) bool {
				return t.Whole != "" || !strings.HasPrefix(t.Member(), "test_")
			}); {
			case place != tests[0].Path:
				const loadAll = `dir = ARGV.shift; Dir.glob("**/{*_test,*_spec,test_*}.rb", base: dir).sort.each { |f| require File.expand_path(f, dir) }`
				command = slices.Insert(command, len(start), "-e", loadAll)
			case isNamed:
				names := lang.Distinct(tests, func(t lang.Test) string { return regexp.QuoteMeta(t.Member()) })
				command = append(command, "-n", "/^("+strings.Join(names, "|")+")$/")
			}
			return []string{prose.Command(command...)}
		})
	}}
}
