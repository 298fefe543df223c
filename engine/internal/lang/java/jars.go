package java

// This file finds a project's libraries among those that Maven and Gradle have downloaded.

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/jvm"
)

// An artifact is a library, of any version.
type artifact struct{ group, name string }

var gradleCoordinates = lazy.Regexp(`["']([\w-]+(?:\.[\w-]+)*)(?::|["']\s*,\s*name\s*[:=]\s*["'])([\w-][\w.-]*)[:"']`)

// jars returns those in the project, and the newest that has been downloaded of each
// library that the build names, or that those pass on, as junit-jupiter does its API.
func jars(tree analysis.Tree, project program.Project) []string {
	found := map[string]bool{}
	for _, file := range tree.Paths() {
		if path.Ext(file) == ".jar" && !strings.Contains(file, "wrapper") {
			found[filepath.Join(project.Root, file)] = true
		}
	}
	var wanted []artifact
	for file, text := range info.ConfigFiles(tree) {
		if path.Ext(file) == ".xml" {
			wanted = append(wanted, dependenciesIn(text, "")...)
			continue
		}
		for _, m := range gradleCoordinates().FindAllStringSubmatch(text, -1) {
			wanted = append(wanted, artifact{m[1], m[2]})
		}
	}
	seen := map[artifact]bool{}
	for i := 0; i < len(wanted); i++ {
		if a := wanted[i]; !seen[a] {
			seen[a] = true
			found[a.newest(".jar")] = true
			pom, _ := os.ReadFile(a.newest(".pom")) // without one, it passes nothing on
			wanted = append(wanted, dependenciesIn(string(pom), a.group)...)
		}
	}
	delete(found, "")
	return slices.Sorted(maps.Keys(found))
}

// A pomDependencies is a part of a POM that lists dependencies.
type pomDependencies struct {
	Dependencies []struct {
		Group    string `xml:"groupId"`
		Name     string `xml:"artifactId"`
		Scope    string `xml:"scope"`
		Optional string `xml:"optional"`
	} `xml:"dependencies>dependency"`
}

// dependenciesIn returns those of a POM. Of a library's, whose group is given, it
// returns only those that its users can compile against.
func dependenciesIn(text, library string) (artifacts []artifact) {
	var pom struct {
		pomDependencies
		Managed  pomDependencies   `xml:"dependencyManagement"`
		Profiles []pomDependencies `xml:"profiles>profile"`
	}
	jvm.DecodePOM(text, &pom)
	parts := append([]pomDependencies{pom.pomDependencies}, pom.Profiles...)
	if library == "" {
		parts = append(parts, pom.Managed)
	}
	for _, part := range parts {
		for _, d := range part.Dependencies {
			group := strings.ReplaceAll(strings.TrimSpace(d.Group), "${project.groupId}", library)
			a := artifact{group, strings.TrimSpace(d.Name)}
			scope := cmp.Or(strings.TrimSpace(d.Scope), "compile")
			isPassedOn := scope == "compile" && strings.TrimSpace(d.Optional) != "true"
			isValid := a.group != "" && filepath.IsLocal(a.name) && !strings.ContainsAny(a.group+a.name, `/\`)
			if isValid && (library == "" || isPassedOn) {
				artifacts = append(artifacts, a)
			}
		}
	}
	return artifacts
}

// newest returns the artifact's downloaded file with an extension, or "".
func (a artifact) newest(extension string) (file string) {
	home, _ := os.UserHomeDir() // without one, nothing is found there
	gradle := cmp.Or(os.Getenv("GRADLE_USER_HOME"), filepath.Join(home, ".gradle"))
	newest := ""
	for _, store := range []struct{ dir, pattern string }{
		{filepath.Join(home, ".m2/repository", strings.ReplaceAll(a.group, ".", "/"), a.name), "*/*"},
		{filepath.Join(gradle, "caches/modules-2/files-2.1", a.group, a.name), "*/*/*"},
	} {
		matches, _ := fs.Glob(os.DirFS(store.dir), store.pattern+extension) // the patterns are constants
		for _, match := range matches {
			version, _, _ := strings.Cut(match, "/")
			if path.Base(match) == a.name+"-"+version+extension && semver.Compare("v"+version, newest) >= 0 {
				file = filepath.Join(store.dir, match)
				newest = "v" + version
			}
		}
	}
	return file
}
