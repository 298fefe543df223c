package jvm

import (
	"os"
	"path/filepath"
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
	if home := os.Getenv("JAVA_HOME"); filepath.IsAbs(home) {
		folders = append(folders, filepath.Join(home, "bin"))
	}
	system, _ := filepath.Glob("/usr/lib/jvm/*/bin") // the pattern is constant
	for _, dir := range append(append(folders, project.SearchPath()...), system...) {
		java, ok := project.Find(dir, "java")
		if !ok {
			continue
		}
		release, _ := os.ReadFile(filepath.Join(java, "..", "..", "release")) // a shim has none, and is passed over
		_, version, _ := strings.Cut(string(release), `JAVA_VERSION="`)
		major, _ := strconv.Atoi(version[:max(strings.IndexAny(version, `."-`), 0)])
		if OldestJava <= major && major <= newest {
			return java
		}
	}
	return ""
}
