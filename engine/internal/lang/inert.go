package lang

// This file tells the files in which a name is no use of a symbol.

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
	fixtureFolders = []string{"__fixtures__", "__snapshots__", "__tests__", "fixtures", "resources", "test", "testdata", "tests"}
)

// IsProse reports whether a file is there for people to read or look at. One among tests'
// files is not, as a test may read all that a folder holds.
func IsProse(file string) bool {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	stem, _, _ := strings.Cut(strings.TrimSuffix(name, ".txt"), "-")
	if slices.Contains(proseNames, stem) || name == "readme.md" {
		return true
	}
	isFixture := slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return slices.Contains(fixtureFolders, folder)
	})
	return !isFixture && (slices.Contains(proseExtensions, extension) || slices.Contains(pictures, extension))
}

// MayNameSymbols reports whether a file that is not source may name a symbol, as configuration
// and templates do. Prose, archives and lock files do not.
func MayNameSymbols(file string) bool {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	isLock := strings.HasSuffix(strings.TrimSuffix(name, extension), "-lock")
	return !IsProse(file) && !isLock && !slices.Contains(pictures, extension) && !slices.Contains(opaque, extension)
}
