// Package python holds all that ripple knows of Python.
package python

import (
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/servers"
)

// Language implements [lang.Language].
type Language struct{ lang.Plain }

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
		Constructors: []string{"__init__", "__new__", "__post_init__"},
		CallMethod:   "__call__",
		Inert: []string{"asynccontextmanager", "cache", "cached_property", "classmethod", "contextmanager",
			"lru_cache", "property", "staticmethod"},
		Bases:       bases,
		HeirFinders: []string{"__init_subclass__", "__subclasses__", "metaclass"},
		Structural:  true, ModulesAreValues: true, Receivers: []string{"self", "cls"},
		Plain: map[string]string{
			"str": "str", "bytes": "bytes", "int": "number", "float": "number", "bool": "number", "None": lang.Nothing,
			"list": lang.List, "List": lang.List, "dict": "dict", "Dict": "dict", "set": "set", "Set": "set",
		},
	},
	Modules: lang.Modules{Loading: lang.ByImport, IndexFiles: []string{"__init__"}},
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

func (Language) Files() lang.Files {
	return lang.Files{
		RunsScript: runsScript,
		Refuse:     refuse,
		Title:      titleOf,
		Extract:    extractCode,
		Sections:   cellsOf,
	}
}

func (Language) Resolving() lang.Resolving {
	return lang.Resolving{
		Rules:        scopeRules,
		Providers:    fixtureProviders,
		Dependencies: dependencyFolders,
		Conventions:  conventions, Naming: namingRules,
	}
}

func (Language) Tests() lang.Tests {
	return lang.Tests{
		Runner:        testRunner,
		Collects:      collects,
		Examples:      examplesIn,
		Documents:     documents,
		ReadsComments: readsDocstring,
		DemandOf:      demandOf,
		Launches:      launches,
		PreloadedFor:  preloadedFor,
		Recording:     recording,
	}
}

func (Language) Manifests() lang.Manifests {
	return lang.Manifests{
		Names: append([]string{"manage.py"}, manifestNames...), Purpose: purposeOf,
		Reader: manifestReader, ModuleSeparator: ".",
	}
}

func runsScript(line string) bool {
	return strings.Contains(line, "python") || strings.Contains(line, "uv run")
}

// holdsClass reports whether a hover's first line gives a class as the type:
// "x: type[Cart]", "<class 'Cart'>", or "class Cart(" where it is called.
func holdsClass(hover string) bool {
	line, _, _ := strings.Cut(strings.TrimPrefix(hover, "```python\n"), "\n")
	return strings.Contains(line, "type[") || strings.Contains(line, "<class '") || strings.HasPrefix(line, "class ")
}
