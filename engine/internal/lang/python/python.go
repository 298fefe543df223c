// Package python holds all that ripple knows of Python.
package python

import (
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/servers"
)

// Language implements [lang.Language].
type Language struct{}

var info = &lang.Info{
	Name:       "python",
	Title:      "Python",
	Extensions: []string{".py", ".pyi"},
	Syntax:     spelling,
	Embedded:   map[string]string{".ipynb": ".py"},
	UsedBy:     []string{".pyx"},
	Config: []string{
		"pyproject.toml", "pyrightconfig.json", "ty.toml", "setup.cfg", "setup.py", "requirements*.txt",
		"pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "mypy.ini", ".mypy.ini",
	},
	Tests: lang.TestLayout{
		Files:   []string{"test_*.py", "*_test.py", "tests.py", "conftest.py"},
		Folders: []string{"tests", "test"},
	},
	Libraries: lang.Libraries{Installed: []string{"site-packages"}, Markers: []string{"pyvenv.cfg"}},
	Types: lang.Types{
		Structural: true, ModulesAreValues: true, Receivers: []string{"self", "cls"},
		Plain: map[string]string{
			"str": "str", "bytes": "bytes", "int": "number", "float": "number", "bool": "number", "None": lang.Nothing,
			"list": lang.List, "List": lang.List, "dict": "dict", "Dict": "dict", "set": "set", "Set": "set",
		},
	},
}

var spelling = &lexer.Syntax{
	LineComment: "#",
	Quotes: []lexer.Quote{
		{Open: `"""`, Close: `"""`, Multiline: true, Hole: "{", HolePrefixes: "fFtT"},
		{Open: "'''", Close: "'''", Multiline: true, Hole: "{", HolePrefixes: "fFtT"},
		{Open: `"`, Close: `"`, Hole: "{", HolePrefixes: "fFtT"},
		{Open: "'", Close: "'", Hole: "{", HolePrefixes: "fFtT"},
	},
	QuotePrefixes: "rRbBuUfFtT",
	Directive:     directive,
	Indented:      true,
	Docstrings:    true,
}

func (Language) Info() *lang.Info              { return info }
func (Language) Servers() *servers.Description { return description }

var _ interface {
	lang.Scripted
	lang.Embedder
	lang.Divided
	lang.Refuser
	lang.Family
	lang.Dependent
	lang.FolderModules
	lang.Constructing
	lang.InstanceCaller
	lang.Injector
	lang.Wired
	lang.Collector
	lang.Exemplifier
	lang.Preloader
	lang.Sketched
	lang.Versioned
	lang.Tester
	lang.Printer
	lang.LongFramer
} = Language{}

func (Language) IndexFiles() []string   { return []string{"__init__"} }
func (Language) Constructors() []string { return []string{"__init__", "__new__", "__post_init__"} }
func (Language) CallMethod() string     { return "__call__" }

func (Language) RunsScript(line string) bool {
	return strings.Contains(line, "python") || strings.Contains(line, "uv run")
}

// HoldsClass reports whether a hover's first line gives a class as the type:
// "x: type[Cart]", "<class 'Cart'>", or "class Cart(" where it is called.
func (Language) HoldsClass(hover string) bool {
	line, _, _ := strings.Cut(strings.TrimPrefix(hover, "```python\n"), "\n")
	return strings.Contains(line, "type[") || strings.Contains(line, "<class '") || strings.HasPrefix(line, "class ")
}
