package python

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ripple/engine/internal/lang"
)

func manifestReader(file string) lang.ManifestReader {
	switch name := path.Base(file); {
	case name == "pyproject.toml":
		return readPyproject
	case name == "uv.lock" || name == "poetry.lock" || name == "pdm.lock":
		return lang.ReadTOMLLock
	case name == "Pipfile.lock":
		return readPipfileLock
	case strings.HasPrefix(name, "requirements") && strings.HasSuffix(name, ".txt"):
		return func(content string) map[string]string { return readRequirements(strings.Split(content, "\n")) }
	}
	return nil
}

func readPyproject(content string) map[string]string {
	var fields map[string]any
	if toml.Unmarshal([]byte(content), &fields) != nil {
		return nil
	}
	project, _ := fields["project"].(map[string]any)
	listed, _ := project["dependencies"].([]any)
	var lines []string
	for _, requirement := range listed {
		line, _ := requirement.(string)
		lines = append(lines, line)
	}
	delete(project, "dependencies")
	versions := readRequirements(lines)
	tools, _ := fields["tool"].(map[string]any)
	poetry, _ := tools["poetry"].(map[string]any)
	table, _ := poetry["dependencies"].(map[string]any)
	addVersions(versions, table)
	delete(poetry, "dependencies")
	versions[""] += lang.Canonical(fields)
	return versions
}

func readPipfileLock(content string) map[string]string {
	var lock struct{ Default, Develop map[string]any }
	if json.Unmarshal([]byte(content), &lock) != nil {
		return nil
	}
	versions := map[string]string{}
	addVersions(versions, lock.Default)
	addVersions(versions, lock.Develop)
	return versions
}

func addVersions(versions map[string]string, table map[string]any) {
	for name, version := range lang.Versions(table) {
		versions[strings.ReplaceAll(name, "-", "_")] += version
	}
}

func readRequirements(lines []string) map[string]string {
	versions := map[string]string{}
	for _, line := range lines {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		name := line[:strings.IndexAny(line+" ", " <>=!~[;@(")]
		if strings.HasPrefix(line, "-") { // an option
			name = ""
		}
		versions[strings.ReplaceAll(name, "-", "_")] += line
	}
	return versions
}

// purposeOf goes by whether a project can be installed, and whether it has what a server starts.
func purposeOf(p *lang.Project, folder, _ string) lang.Purpose {
	isPackaged := p.HasAny(folder, "setup.py") ||
		strings.Contains(p.Config(path.Join(folder, "pyproject.toml")), "[build-system]")
	isServed := p.HasAny(folder, "manage.py", "wsgi.py", "asgi.py", "Procfile", "alembic.ini")
	switch {
	case isServed && !isPackaged:
		return lang.Application
	case isPackaged && !isServed:
		return lang.Library
	}
	return lang.Unstated
}
