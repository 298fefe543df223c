package java

// This file describes the source as one project: to javac by its libraries, and to jdtls as
// Eclipse would. Importing a Maven or Gradle build would run its plug-ins, and fetch what they need.

import (
	"fmt"
	"html"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/program"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/servers"
)

const (
	probeFolder    = "ripple-probe"
	eclipseProject = `<projectDescription><name>ripple</name><natures><nature>org.eclipse.jdt.core.javanature</nature></natures></projectDescription>`
)

func (Language) Setup(tree analysis.Tree, project program.Project, server *servers.Server) lang.Setup {
	if server != nil && server.Name == javac.Name {
		libraries := strings.Join(jars(tree, project), "\n")
		return lang.Setup{Files: map[string]string{libraryList: libraries}, Borrow: isGeneratedSource}
	}
	return eclipseSetup(tree, project)
}

// isGeneratedSource says what to borrow of all that a project holds beside its own source.
func isGeneratedSource(name string, folder bool) bool { return !folder && path.Ext(name) == ".java" }

func eclipseSetup(tree analysis.Tree, project program.Project) lang.Setup {
	roots := append(sourceRoots(tree), probeFolder)
	var classpath strings.Builder
	entry := func(kind, file, more string) {
		fmt.Fprintf(&classpath, "<classpathentry kind=%q path=\"%s\"%s/>\n", kind, html.EscapeString(file), more)
	}
	for _, root := range roots {
		prefix := strings.TrimPrefix(root+"/", "./")
		nested := []string{"ripple-output/"}
		for _, other := range roots {
			if rest, ok := strings.CutPrefix(other, prefix); ok && other != root {
				nested = append(nested, rest+"/")
			}
		}
		entry("src", strings.TrimSuffix(prefix, "/"), ` excluding="`+html.EscapeString(strings.Join(nested, "|"))+`"`)
	}
	entry("con", "org.eclipse.jdt.launching.JRE_CONTAINER", "")
	for _, jar := range jars(tree, project) {
		entry("lib", filepath.ToSlash(jar), "")
	}
	entry("output", "ripple-output", "")

	off := map[string]bool{"enabled": false}
	settings := map[string]any{"java": map[string]any{
		"import": map[string]any{"maven": off, "gradle": off}, "autobuild": off,
		"references": map[string]any{"includeDecompiledSources": false, "includeAccessors": false},
		"edit":       map[string]any{"validateAllOpenBuffersOnChanges": false},
	}}
	return lang.Setup{
		Files: map[string]string{
			".project": eclipseProject, ".classpath": "<classpath>\n" + classpath.String() + "</classpath>\n",
			".settings/org.eclipse.jdt.core.prefs": "org.eclipse.jdt.core.compiler.source=21\norg.eclipse.jdt.core.compiler.compliance=21\n" +
				"org.eclipse.jdt.core.compiler.codegen.targetPlatform=21\n",
		},
		Borrow: isGeneratedSource,
		Initialization: map[string]any{
			"settings":                   settings,
			"extendedClientCapabilities": map[string]any{"classFileContentsSupport": true},
		},
		Settings: settings,
	}
}

// sourceRoots returns the folders that packages start from, as the first file of each
// folder declares. That holds for Maven's and Gradle's layouts, and for any other.
func sourceRoots(tree analysis.Tree) []string {
	roots := map[string]bool{}
	seen := map[string]bool{}
	for _, file := range tree.Paths() {
		dir := path.Dir(file)
		if !info.Owns(file) || seen[dir] || path.Base(file) == "module-info.java" {
			continue
		}
		text, err := tree.Read(file)
		if err != nil {
			continue
		}
		folder := ""
		if name := packageOf(text); name != "" {
			folder = "/" + strings.ReplaceAll(name, ".", "/")
		}
		root, _ := strings.CutSuffix("./"+dir, folder)
		seen[dir] = true
		roots[path.Clean(root)] = true
	}
	return slices.Sorted(maps.Keys(roots))
}

// packageLine matches a file's start up to its package's name, which comes before any brace.
var packageLine = lazy.Regexp(`\A(?://.*\n|/\*(?:[^*]|\*+[^*/])*\*+/|[^{/])*?\bpackage\s+([\pL\pN_$.]+)`)

// packageOf returns the name of the package that a file declares, or "".
func packageOf(text *source.Text) string {
	if match := packageLine().FindStringSubmatch(text.Content); match != nil {
		return match[1]
	}
	return ""
}
