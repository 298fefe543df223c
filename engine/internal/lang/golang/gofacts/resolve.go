package gofacts

// This file finds the folder of an import, given the modules.

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// moduleOf returns the folder of the go.mod that governs a project folder.
func (m *modules) moduleOf(folder string) (string, bool) {
	for ; ; folder = path.Dir(folder) {
		if _, ok := m.pathOf[folder]; ok || folder == "." {
			return folder, ok
		}
	}
}

// importPath returns the path by which a project folder is imported.
func (m *modules) importPath(folder string) string {
	home, _ := m.moduleOf(folder)
	name := m.pathOf[home]
	if name == "std" {
		name = ""
	}
	if home != "." {
		folder = strings.TrimPrefix(folder, home)
	}
	return strings.TrimPrefix(path.Join(name, folder), "/")
}

// inProject returns the project folder that an import from a folder means.
func (m *modules) inProject(from, importPath string, exists func(folder string) bool) (string, bool) {
	if strings.HasPrefix(importPath, ".") {
		folder := path.Join(from, importPath)
		return folder, exists(folder)
	}
	home, hasModule := m.moduleOf(from)
	for name := importPath; name != "." && name != "/"; name = path.Dir(name) {
		folder, ok := m.folderOf[name]
		if hasModule && m.pathOf[home] == name {
			folder, ok = home, true
		}
		folder = path.Join(folder, importPath[len(name):])
		if ok && exists(folder) {
			return folder, true
		}
	}
	if std, ok := m.folderOf["std"]; ok && looksStandard(importPath) {
		return path.Join(std, importPath), exists(path.Join(std, importPath))
	}
	// Before modules, a project's place under GOPATH gave the start of its paths.
	for rest, more := importPath, !hasModule && !looksStandard(importPath); more; {
		_, rest, more = strings.Cut(rest, "/")
		if more && exists(rest) {
			return rest, true
		}
	}
	return "", false
}

// A packageDir is where a dependency's package is. Its key is its import path, after
// the vendor folder that it lies in, if any.
type packageDir struct {
	key, dir string
	vendor   string // the project folder whose vendor folder serves its imports
}

// standardVendor is the packageDir.vendor of the standard library's packages.
const standardVendor = "/"

// outsideProject finds an import among vendored code, the standard library and the
// dependencies. The vendor argument is the importer's module folder, or its place.vendor.
func (m *modules) outsideProject(vendor, importPath string) (packageDir, bool) {
	if !filepath.IsLocal(filepath.FromSlash(importPath)) {
		return packageDir{}, false
	}
	standard := filepath.Join(m.tools.GOROOT, "src")
	dir := filepath.Join(standard, filepath.FromSlash(importPath))
	if m.tools.GOROOT != "" && looksStandard(importPath) && isFolder(dir) {
		return packageDir{importPath, dir, standardVendor}, true
	}
	if vendor != "" {
		dir := m.absolute(vendor, "vendor/"+importPath)
		if vendor == standardVendor {
			dir = filepath.Join(standard, "vendor", filepath.FromSlash(importPath))
		}
		if isFolder(dir) {
			return packageDir{path.Join(vendor, "vendor", importPath), dir, vendor}, true
		}
	}
	for name := importPath; name != "."; name = path.Dir(name) {
		if root, ok := m.outside[name]; ok {
			if dir := filepath.Join(root, filepath.FromSlash(importPath[len(name):])); isFolder(dir) {
				return packageDir{key: importPath, dir: dir}, true
			}
		}
	}
	if dir := m.unindexed(importPath); isFolder(dir) {
		return packageDir{key: importPath, dir: dir}, true
	}
	return packageDir{}, false
}

// unindexed returns the folder in which one of the project's modules would have a
// package, or "" if that is none of theirs.
func (m *modules) unindexed(importPath string) string {
	for name := importPath; name != "." && name != "/"; name = path.Dir(name) {
		if _, ok := m.outside[name]; ok {
			break
		}
		if folder, ok := m.folderOf[name]; ok && name != importPath {
			return m.absolute(folder, importPath[len(name)+1:])
		}
	}
	return ""
}

func isFolder(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.IsDir()
}
