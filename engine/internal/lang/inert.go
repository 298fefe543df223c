package lang

// This file tells the files that have no part in a program, by their paths.

import (
	"path"
	"slices"
	"strings"
)

var (
	proseExtensions = []string{".adoc", ".asciidoc", ".markdown", ".md", ".org", ".pdf", ".rdoc", ".rst"}
	proseNames      = []string{
		"authors", "changelog", "changes", "codeowners", "contributing", "contributors", "copying", "history",
		"licence", "license", "maintainers", "news", "notice", "patents", "readme", "thanks", "todo", "unlicense",
	}
	pictures = []string{".avif", ".bmp", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".tiff", ".webp"}
	opaque   = []string{
		".a", ".class", ".dll", ".eot", ".exe", ".gz", ".jar", ".lock", ".lockb", ".map", ".mo", ".mp3", ".mp4", ".o", ".otf",
		".so", ".sum", ".tar", ".tgz", ".ttf", ".wasm", ".webm", ".woff", ".woff2", ".xz", ".zip",
	}
	fixtureFolders = []string{"__fixtures__", "__snapshots__", "__tests__", "fixtures", "test", "testdata", "tests"}
)

// IsProse reports whether a file is there for people to read or look at. One among tests'
// files is not, as a test may read all that a folder holds.
func IsProse(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	isReadable := slices.Contains(proseExtensions, extension) || slices.Contains(pictures, extension)
	isResource := strings.Contains("/"+file, "/resources/")
	return IsAboutProject(file) || isReadable && !IsFixture(file) && !isResource
}

// IsAboutProject reports whether a file has one of the names under which a project speaks of itself, such as README.
func IsAboutProject(file string) bool {
	name := strings.ToLower(path.Base(file))
	stem, _, _ := strings.Cut(strings.TrimSuffix(name, ".txt"), "-")
	return slices.Contains(proseNames, stem) || name == "readme.md"
}

// IsFixture reports whether a file is in a folder that holds what tests read.
func IsFixture(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return slices.Contains(fixtureFolders, folder)
	})
}

// MayNameSymbols reports whether a file that is not source may name a symbol, as configuration
// and templates do. Prose, archives and lock files do not.
func MayNameSymbols(file string) bool {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	isLock := strings.HasSuffix(strings.TrimSuffix(name, extension), "-lock")
	return !IsProse(file) && !isLock && !slices.Contains(pictures, extension) && !slices.Contains(opaque, extension)
}

var (
	asides = []string{
		"bench", "benches", "benchmark", "benchmarks", "bin", "build", "demo", "demos", "doc", "docs", "example", "examples",
		"hack", "sample", "samples", "script", "scripts", "tools",
	}
	toolFolders = []string{".changeset", ".circleci", ".claude", ".cursor", ".devcontainer", ".github", ".gitlab", ".husky", ".idea", ".vscode"}
	toolFiles   = []string{
		".dockerignore", ".editorconfig", ".eslintrc*", ".gitattributes", ".gitlab-ci.yml", ".golangci.*", ".goreleaser.*",
		".pre-commit-config.yaml", ".prettierignore", ".prettierrc*", ".rubocop*.yml", ".stylelintrc*", "Dockerfile*",
	}
)

// IsAside reports whether a file, given by its path in its project, is among the programs that people
// run by hand, such as examples and scripts. No framework looks there.
func IsAside(file string) bool {
	top, _, isInFolder := strings.Cut(file, "/")
	return isInFolder && slices.Contains(asides, top)
}

// IsForTools reports whether a file configures an editor, a linter or CI, and so no run of the tests.
func IsForTools(file string) bool {
	top, _, _ := strings.Cut(file, "/")
	return slices.Contains(toolFolders, top) || matchesName(toolFiles, file)
}

// IsMigration reports whether a file records how a schema was changed, and so speaks of things as they were.
func IsMigration(file string) bool {
	return HoldsAny("/"+strings.ToLower(file), "migrations/", "/migrate/", "/migration/", "/alembic/")
}
