package jvm

// This file says what the build files of Maven and Gradle make of a project.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang"
)

// Manifests are the names of the files that make a folder a module.
var Manifests = append([]string{"pom.xml"}, scripts("build")...)

// Build returns the command that compiles all the modules of a file's build, and their tests.
func Build(p *lang.Project, file string) (lang.Build, bool) {
	module, ok := p.AboveAny(file, Manifests...)
	if !p.HasAny(module, "pom.xml") {
		top, hasSettings := p.AboveAny(file, scripts("settings")...)
		if !hasSettings {
			top = module
		}
		task := " testClasses"
		if isAndroid(scriptText(p, module, "build")) {
			task = " assembleUnitTest"
		}
		return lang.Build{Folder: top, Command: launcher(p, top, "gradlew", "gradle") + task, Unit: module}, ok
	}
	chain := []string{module}
	for {
		above, _, isPart := aggregator(p, chain[len(chain)-1])
		if !isPart || slices.Contains(chain, above) {
			break
		}
		chain = append(chain, above)
	}
	top := chain[len(chain)-1]
	return lang.Build{Folder: top, Command: launcher(p, top, "mvnw", "mvn") + " test-compile", Unit: module}, true
}

func isAndroid(script string) bool {
	return lang.HoldsAny(script, "com.android.", "android {", "plugins.android")
}

// Purpose goes by the plug-ins that package a module as a program.
func Purpose(p *lang.Project, module, _ string) lang.Purpose {
	text := p.Config(path.Join(module, "pom.xml")) + scriptText(p, module, "build")
	switch {
	case lang.HoldsAny(text, "maven-publish", "java-library", "<distributionManagement>"):
		return lang.Library
	case lang.HoldsAny(text, "spring-boot-maven-plugin", "<packaging>war", "android.application", "mainClass",
		`id("org.springframework.boot")`, "id 'org.springframework.boot'"):
		return lang.Application
	}
	return lang.Unstated
}

// PlainBases are the library types and annotations of classes that call no method by its name.
var PlainBases = strings.Fields(`AutoCloseable Callable Cloneable Closeable Comparable Comparator Consumer Exception Function
	Iterable Iterator Predicate Runnable RuntimeException Serializable Supplier
	AllArgsConstructor Builder Component Configuration Controller Data Deprecated FunctionalInterface Getter JvmInline
	NoArgsConstructor Repository RequestMapping RequiredArgsConstructor RestController Service Setter Singleton Slf4j
	Suppress SuppressWarnings Transactional Value`)

// Inert names the annotations that give a method to no framework.
var Inert = strings.Fields("Deprecated JvmOverloads JvmStatic NonNull NotNull Nullable SafeVarargs Synchronized Throws")
