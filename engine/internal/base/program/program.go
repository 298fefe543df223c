// Package program finds the programs that ripple runs, and never one from inside a project
// that is not trusted.
package program

import (
	"bufio"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A Project is the code that a server will read. Unless it is trusted, nothing
// inside it may be run. The zero value is no project at all.
type Project struct {
	Root    string // absolute, with symlinks resolved
	Trusted bool
}

// forbids reports whether a path is in the project, or leads there, untrusted.
func (p Project) forbids(path string) bool {
	if p.Trusted || p.Root == "" {
		return false
	}
	resolved, err := filepath.EvalSymlinks(path)
	return p.holds(path) || err == nil && p.holds(resolved)
}

// holds compares files and not names, which some file systems fold.
func (p Project) holds(path string) bool {
	root, err := os.Stat(p.Root)
	if err != nil {
		return false
	}
	for dir := filepath.Clean(path); ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(root, info) {
			return true
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}

// Usable resolves the path of a file, if there is one and it may be run.
func (p Project) Usable(path string) (string, bool) {
	if !IsFile(path) || p.forbids(path) {
		return "", false
	}
	resolved, err := filepath.EvalSymlinks(path)
	return resolved, err == nil
}

// Find is like [Project.Usable] for a program in a folder, and its interpreter.
func (p Project) Find(dir, name string) (string, bool) {
	if name == "" {
		return "", false
	}
	path, ok := p.Usable(filepath.Join(dir, Executable(name)))
	if !ok {
		return "", false
	}
	file, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || runtime.GOOS != "windows" && info.Mode()&0o111 == 0 {
		return "", false
	}
	line, _ := bufio.NewReaderSize(file, 512).ReadSlice('\n')
	if interpreter, ok := strings.CutPrefix(string(line), "#!"); ok {
		return path, !slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool {
			return filepath.IsAbs(word) && p.forbids(word)
		})
	}
	return path, true
}

// LookPath returns the first program of that name on PATH that may be run.
func (p Project) LookPath(name string) (string, bool) {
	for _, dir := range p.SearchPath() {
		if _, ok := p.Find(dir, name); ok {
			// Unresolved, since a version manager's shim goes by its name.
			return filepath.Join(dir, Executable(name)), true
		}
	}
	return "", false
}

// SearchPath returns PATH less its relative folders, which could be anywhere.
func (Project) SearchPath() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return !filepath.IsAbs(dir)
	})
}

// ToolFolders returns where a trusted project keeps programs of its own.
func (p Project) ToolFolders() []string {
	if !p.Trusted || p.Root == "" {
		return nil
	}
	var folders []string
	for _, dir := range []string{"node_modules/.bin", ".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts"} {
		folders = append(folders, filepath.Join(p.Root, dir))
	}
	return folders
}

// loaderVariables make an interpreter or a server load code from elsewhere.
var loaderVariables = []string{
	"NODE_OPTIONS", "NODE_PATH", "PYTHONPATH", "PYTHONHOME", "PYTHONSTARTUP", "PYTHONUSERBASE", "VIRTUAL_ENV", "CONDA_PREFIX",
	"CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "CLANGD_FLAGS",
}

// helpers are the programs that servers start by name.
var helpers = []string{"node", "npm", "go", "git", "python", "python3", "uv"}

// Environment returns this process's, less what leads into an untrusted project.
func (p Project) Environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(setting), "=")
		return name == "PATH" || slices.Contains(loaderVariables, name)
	})
	folders := slices.DeleteFunc(p.SearchPath(), func(dir string) bool {
		return p.forbids(dir) || slices.ContainsFunc(helpers, func(name string) bool {
			path := filepath.Join(dir, Executable(name))
			return IsFile(path) && p.forbids(path)
		})
	})
	return append(env, "PATH="+strings.Join(folders, string(filepath.ListSeparator)))
}

// Executable returns the name of a program's file on this system.
func Executable(name string) string {
	switch {
	case runtime.GOOS != "windows" || filepath.Ext(name) != "":
		return name
	case name == "npm":
		return name + ".cmd"
	}
	return name + ".exe"
}

// IsFile reports whether a path leads to a regular file.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
