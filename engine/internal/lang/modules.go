package lang

// This file holds how files make up modules, and how a project names those that it depends on.

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// ModuleName returns the last word of an import of a file.
func ModuleName(l Language, file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	if slices.Contains(l.Info().Modules.IndexFiles, stem) {
		return path.Base(path.Dir(file))
	}
	return stem
}

// Manifests is the part of a language that reads the descriptions of projects.
type Manifests struct {
	// Names holds patterns for the names of the files that make their folder a project.
	Names []string

	// Purpose says what the project in a folder is for, as far as one of its files is concerned.
	Purpose func(p *Project, folder, file string) Purpose

	// Reader returns how to read a file, or nil if it is no manifest.
	Reader func(file string) ManifestReader

	// ModuleSeparator follows a dependency's name in that of a module inside it.
	ModuleSeparator string
}

// A Purpose says whether others may import a project's code.
type Purpose uint8

// The purposes.
const (
	Unstated    Purpose = iota
	Application         // it is run, and nobody imports it
	Library
)

// ReaderOf is like Reader, and allows for a language that has none.
func (m Manifests) ReaderOf(file string) ManifestReader {
	if m.Reader == nil {
		return nil
	}
	return m.Reader(file)
}

// A ManifestReader returns the version of each dependency, and under "" whatever else in
// the file matters. It returns nil if it cannot read the file.
type ManifestReader func(content string) map[string]string

// Canonical spells decoded data with its keys in order.
func Canonical(value any) string {
	data, _ := json.Marshal(value) // what cannot be spelled counts as unchanged
	return string(data)
}

// Versions spells each value of a table of dependencies. It returns nil for none.
func Versions(table map[string]any) map[string]string {
	if table == nil {
		return nil
	}
	versions := map[string]string{}
	for name, value := range table {
		versions[name] = Canonical(value)
	}
	return versions
}

// ReadTOMLLock is a [ManifestReader] for the lock files that have a [[package]] for each
// dependency, whose name is imported with "_" for "-".
func ReadTOMLLock(content string) map[string]string {
	var lock struct {
		Package []struct {
			Name, Version string
			Source        any
		}
	}
	if toml.Unmarshal([]byte(content), &lock) != nil {
		return nil
	}
	versions := map[string]string{}
	for _, p := range lock.Package {
		versions[strings.ReplaceAll(p.Name, "-", "_")] += p.Version + Canonical(p.Source)
	}
	return versions
}
