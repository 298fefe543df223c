package python

// This file decides which functions pytest and unittest take as tests.

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// configNames are those of the files that may configure pytest, in the order in which it tries them.
var configNames = []string{
	"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg",
}

// A pytestConfig is the section of a file that configures pytest. The zero value has its defaults.
type pytestConfig struct{ folder, text string }

var pytestSection = lazy.Regexp(`(?m)^\[(?:tool[.:])?pytest(?:\.ini_options)?\].*\n?(?:(?:[^\[\n].*)?(?:\n|\z))*`)

// configOf returns the configuration that pytest finds from a folder.
func configOf(p *lang.Project, folder string) pytestConfig {
	return lang.Once(p, folder, func() pytestConfig {
		for _, name := range configNames {
			file := path.Join(folder, name)
			text := pytestSection().FindString(p.Text(file))
			if text != "" || strings.Contains(name, "pytest") && p.Has(file) {
				return pytestConfig{folder, text}
			}
		}
		if folder == "." {
			return pytestConfig{}
		}
		return configOf(p, path.Dir(folder))
	})
}

// words returns those of an option's value, as INI or TOML spells it, or else its defaults.
func (c pytestConfig) words(option string, defaults ...string) []string {
	_, rest, ok := strings.Cut(c.text, "\n"+option)
	if rest, isSet := strings.CutPrefix(strings.TrimLeft(rest, " \t"), "="); ok && isSet {
		if end := nextOption().FindStringIndex(rest); end != nil {
			rest = rest[:end[0]]
		}
		return strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"',[]", r) })
	}
	return defaults
}

var nextOption = lazy.Regexp(`\n\w+[ \t]*=`)

// findsFile reports whether pytest looks into a file that it is not given by name.
func (c pytestConfig) findsFile(file string) bool {
	return slices.ContainsFunc(c.words("python_files", "test_*.py", "*_test.py"), func(pattern string) bool {
		return doublestar.MatchUnvalidated("**/"+pattern, file)
	})
}

// findsName reports whether a name fits an option, which holds prefixes and patterns.
func (c pytestConfig) findsName(option, prefix, name string) bool {
	return slices.ContainsFunc(c.words(option, prefix), func(pattern string) bool {
		isGlob := strings.Contains(pattern, "*")
		return strings.HasPrefix(name, pattern) || isGlob && doublestar.MatchUnvalidated(pattern, name)
	})
}

func collects(p *lang.Project, holder, function index.ID) bool {
	g := p.Graph
	file := g.Ref(holder).Path
	name := g.Ref(function).Member()
	c := configOf(p, path.Dir(file))
	isNamed := c.findsName("python_functions", "test", name)
	if !isNamed && !strings.HasPrefix(name, "test") || g.Is(function, index.Implicit) { // a fixture
		return false
	}
	if !c.findsFile(file) && (!g.Is(holder, index.TestCode) || !holdsTests(file)) {
		return false
	}
	if g.Kind(holder) == index.KindFile {
		return isNamed
	}
	return classOf(p, holder) != neverRun
}

// holdsTests reports whether pytest or unittest looks into a file by default.
func holdsTests(file string) bool {
	return strings.HasPrefix(path.Base(file), "test") || strings.HasSuffix(file, "_test.py")
}

// A testClass says why the tests of a class are run.
type testClass int

const (
	neverRun   testClass = iota
	mayRun               // it has a base from outside the project, which may be a TestCase
	byName               // pytest takes it by its name
	isTestCase           // it derives from unittest's
)

var (
	testSwitch   = lazy.Regexp(`__test__\b[^=]*=\s*(\w+)`)
	testCaseBase = lazy.Regexp(`\(.*TestCase\b`)
	plainBase    = lazy.Regexp(`\b(?:abc\.|typing\.)?(?:ABC|object|Protocol|Generic\[[^\]]*\])[,)\s]|` +
		`metaclass\s*=[^,)]*`)
	baseName = lazy.Regexp(`[\w.]+(?:\[[^\]]*\])?`)
)

func classOf(p *lang.Project, class index.ID) testClass {
	g := p.Graph
	ref := g.Ref(class)
	return lang.Once(p, ref.String(), func() testClass {
		kind, mayBeAbstract := byBases(p, class)
		isNamed := configOf(p, path.Dir(ref.Path)).findsName("python_classes", "Test", ref.Member())
		for member := range p.Members(class) {
			switch {
			case g.Ref(member).Member() == "__test__":
				if m := testSwitch().FindStringSubmatch(p.Code(member)); m != nil && m[1] == "False" {
					return neverRun
				}
				isNamed = true
			case mayBeAbstract && g.Kind(member).Callable() && isAbstract(p.Code(member)):
				return neverRun
			case g.Kind(member) == index.KindConstructor && kind == neverRun:
				return neverRun
			}
		}
		if isNamed {
			kind = max(kind, byName)
		}
		return kind
	})
}

// byBases returns what the bases of a class from outside the project say of it.
func byBases(p *lang.Project, class index.ID) (kind testClass, mayBeAbstract bool) {
	g := p.Graph
	for _, ancestor := range p.Ancestry(class) {
		_, bases, _ := strings.Cut(g.Symbol(ancestor).Signature, "class "+g.Ref(ancestor).Member())
		own := len(g.Bases(ancestor))
		if len(baseName().FindAllString(plainBase().ReplaceAllString(bases, ""), -1)) > own {
			kind = max(kind, mayRun)
			if testCaseBase().MatchString(bases) {
				kind = isTestCase
			}
		}
		mayBeAbstract = mayBeAbstract || strings.Contains(bases, "ABC")
	}
	return kind, mayBeAbstract
}

func isAbstract(function string) bool {
	decorators, _, _ := strings.Cut(function, "def ")
	return strings.Contains(decorators, "abstract")
}
