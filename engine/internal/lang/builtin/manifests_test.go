package builtin

import (
	"slices"
	"strings"
	"testing"
)

// Each text is read with two versions in the place of VERSION.
func TestNewVersionChangesOneDependency(t *testing.T) {
	for _, c := range []struct{ file, want, text string }{
		{"package-lock.json", "@a/b", `{"packages": {"": {"version": "VERSION"}, "node_modules/c": {}, "node_modules/c/node_modules/@a/b": {"version": "VERSION"}}}`},
		{"npm-shrinkwrap.json", "b", `{"dependencies": {"b": {"version": "VERSION"}, "c": {}}}`},
		{"bun.lock", "b", `{"packages": {"b": ["b@VERSION"], "c": ["c@1"],},}`},
		{"yarn.lock", "@a/b", "# v1\n\n\"@a/b@^1\", \"@a/b@^1.1\":\n  version \"VERSION\"\n\nc@^1:\n  version \"1\"\n"},
		{"yarn.lock", "b", "__metadata:\n  version: 8\n\n\"b@npm:^1, b@npm:@c/d@1\":\n  version: VERSION\n"},
		{"pnpm-lock.yaml", "@a/b", "importers:\n  .:\n    dependencies:\n      '@a/b':\n        version: VERSION\npackages:\n\n  '@a/b@VERSION':\n    resolution: {}\n  c@1: {}\n"},
		{"pnpm-lock.yaml", "b", "packages:\n  /b/VERSION:\n    dev: true\n  /c@1(b@1):\n    dev: true\n"},
		{"uv.lock", "a_b", "[[package]]\nname = 'a-b'\nversion = 'VERSION'\n[[package]]\nname = 'c'\n"},
		{"Pipfile.lock", "a_b", `{"_meta": {"hash": "VERSION"}, "default": {"a-b": {"version": "==VERSION"}}}`},
		{"pyproject.toml", "b", "[tool.poetry.dependencies]\nb = '^VERSION'\nc = '1'\n"},
		{"Cargo.lock", "b", "[[package]]\nname = 'b'\nversion = 'VERSION'\n"},
		{"Cargo.toml", "a_b", "[dependencies]\nc = '1'\n[target.'cfg(unix)'.dev-dependencies]\na-b = {version = 'VERSION'}\n"},
		{"Cargo.toml", "", "[package]\nedition = 'VERSION'\n"},
		{"pom.xml", "com.google.gson", "<project><properties><g.version>VERSION</g.version></properties><dependency>" +
			"<groupId>com.google.code.gson</groupId><version>${g.version}</version></dependency></project>"},
		{"pom.xml", "", "<project><properties><release>VERSION</release></properties></project>"},
		{"build.gradle", "org.apache.commons", "implementation 'org.apache.commons:commons-lang3:VERSION'\napi 'a.b:c:1'\n"},
		{"build.gradle.kts", "org.slf4j", "val logging = \"VERSION\"\napi(\"org.slf4j:slf4j-api:$logging\")\n"},
		{"libs.versions.toml", "org.junit", "[versions]\nj = 'VERSION'\n[libraries]\nj = {module = 'org.junit.jupiter:api', version.ref = 'j'}\n"},
		{"gradle.lockfile", "org.slf4j", "org.slf4j:slf4j-api:VERSION=compileClasspath\n"},
	} {
		var changed []string
		for _, l := range Languages().All() {
			read := l.Manifests().ReaderOf(c.file)
			if read == nil {
				continue
			}
			old := read(strings.ReplaceAll(c.text, "VERSION", "1.1"))
			for name, version := range read(strings.ReplaceAll(c.text, "VERSION", "1.2")) {
				if old[name] != version {
					changed = append(changed, name)
				}
			}
		}
		if !slices.Equal(changed, []string{c.want}) {
			t.Errorf("%s changes %q, want %q:\n%s", c.file, changed, c.want, c.text)
		}
	}
}
