package jvm

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ripple/engine/internal/base/program"
)

// OldestJava is the version that the servers need to run, whatever the project's is.
const OldestJava = 21

// FindJava returns a java that is new enough, and no newer than some version: the one that was
// installed with the server, or else that of JAVA_HOME, or one on PATH, or one of the system's.
func FindJava(prefix string, newest int, project program.Project) string {
	folders := []string{filepath.Join(prefix, "bin"), filepath.Join(prefix, "..", "..", "..", "opt", "openjdk", "bin")}
	for _, dir := range slices.Concat(folders, ChosenFolders(), project.SearchPath(), SystemFolders()) {
		java, ok := project.Find(dir, "java")
		if !ok {
			continue
		}
		if _, major := VersionOf(java); OldestJava <= major && major <= newest {
			return java
		}
	}
	return ""
}

// ChosenFolders returns the folder of programs under JAVA_HOME, if that is set.
func ChosenFolders() []string {
	if home := os.Getenv("JAVA_HOME"); filepath.IsAbs(home) {
		return []string{filepath.Join(home, "bin")}
	}
	return nil
}

// SystemFolders returns the folders of programs of the runtimes that the system has installed.
func SystemFolders() []string {
	linux, _ := filepath.Glob("/usr/lib/jvm/*/bin") // the patterns are constant
	macOS, _ := filepath.Glob("/Library/Java/JavaVirtualMachines/*/Contents/Home/bin")
	return append(linux, macOS...)
}

// VersionOf returns the version of the runtime that a java belongs to. A shim has none, and gives zero.
func VersionOf(java string) (version string, major int) {
	release, _ := os.ReadFile(filepath.Join(java, "..", "..", "release"))
	_, version, _ = strings.Cut(string(release), `JAVA_VERSION="`)
	major, _ = strconv.Atoi(version[:max(strings.IndexAny(version, `."-`), 0)])
	version, _, _ = strings.Cut(version, `"`)
	return version, major
}
