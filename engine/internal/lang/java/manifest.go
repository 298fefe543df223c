package java

// This file reads the versions of a build's libraries. A library is known by the start of its
// group, as that is most often the start of its packages too.

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
)

func manifestReader(file string) lang.ManifestReader {
	switch name := path.Base(file); {
	case name == "pom.xml":
		return readPOM
	case info.IsConfig(file), name == "gradle.lockfile":
		return readGradle
	}
	return nil
}

var unlikeTheirGroups = map[string]string{
	"junit": "org.junit", "org.projectlombok": "lombok", "com.google.guava": "com.google.common",
	"com.google.code.gson": "com.google.gson", "com.squareup.okhttp3": "okhttp3", "commons-io": "org.apache.commons.io",
}

// packagesOf returns the start of the packages of a group's libraries.
func packagesOf(group string) string {
	if known, ok := unlikeTheirGroups[group]; ok {
		return known
	}
	parts := strings.Split(group, ".")
	hostsOfMany := []string{"apache", "google", "github", "eclipse"}
	if len(parts) > 2 && slices.Contains(hostsOfMany, parts[1]) {
		return strings.Join(parts[:3], ".")
	}
	return strings.Join(parts[:min(len(parts), 2)], ".")
}

// A library is the text that declares one, with its group.
type library struct{ group, text string }

// versionsOf returns each library's text, with the values of the variables that it names.
// The rest of the file, and the variables that no library names, go under "".
func versionsOf(libraries []library, variables map[string]string, rest string) map[string]string {
	versions := map[string]string{}
	unused := maps.Clone(variables)
	for _, l := range libraries {
		name := packagesOf(l.group)
		versions[name] += strings.Join(strings.Fields(l.text), "")
		for _, word := range words().FindAllString(l.text, -1) {
			versions[name] += variables[word]
			delete(unused, word)
		}
	}
	versions[""] += strings.Join(strings.Fields(rest), "") + lang.Canonical(unused)
	return versions
}

var (
	words          = lazy.Regexp(`[\w.-]+`)
	xmlComments    = lazy.Regexp(`(?s)<!--.*?-->`)
	pomLibraries   = lazy.Regexp(`(?s)<dependency\s*>.*?</dependency>`)
	pomGroup       = lazy.Regexp(`<groupId>\s*([^<\s]*)`)
	pomExclusions  = lazy.Regexp(`(?s)<exclusions>.*</exclusions>`)
	pomProperties  = lazy.Regexp(`(?s)<properties>.*?</properties>`)
	pomProperty    = lazy.Regexp(`<([\w.-]+)>([^<]*)</`)
	gradleVariable = lazy.Regexp(`^\s*(?:def |va[lr] |ext\.)?([\w.-]+)\s*=\s*["'](\d[^"']*)["']\s*$`)
	lockedLibrary  = lazy.Regexp(`^([\w.-]+):[\w.-]+:`)
)

func readPOM(content string) map[string]string {
	var libraries []library
	variables := map[string]string{}
	rest := pomLibraries().ReplaceAllStringFunc(xmlComments().ReplaceAllString(content, ""), func(text string) string {
		group := pomGroup().FindStringSubmatch(pomExclusions().ReplaceAllString(text, ""))
		if group == nil {
			return text
		}
		libraries = append(libraries, library{group[1], text})
		return ""
	})
	rest = pomProperties().ReplaceAllStringFunc(rest, func(text string) string {
		for _, property := range pomProperty().FindAllStringSubmatch(text, -1) {
			variables[property[1]] += property[2]
		}
		return ""
	})
	return versionsOf(libraries, variables, rest)
}

// readGradle reads a build script, a catalog of versions or a lock file, line by line.
func readGradle(content string) map[string]string {
	var libraries []library
	var rest strings.Builder
	variables := map[string]string{}
	for line := range strings.Lines(content) {
		coordinates := gradleCoordinates().FindStringSubmatch(line)
		if coordinates == nil {
			coordinates = lockedLibrary().FindStringSubmatch(line)
		}
		switch variable, text := gradleVariable().FindStringSubmatch(line), strings.TrimSpace(line); {
		case strings.HasPrefix(text, "//") || strings.HasPrefix(text, "#"):
		case variable != nil:
			variables[variable[1]] += variable[2]
		case coordinates != nil:
			libraries = append(libraries, library{coordinates[1], line})
		default:
			rest.WriteString(line)
		}
	}
	return versionsOf(libraries, variables, rest.String())
}
