package hosts

// This file finds the hosts on this machine, and their files.

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Installed returns the hosts that have their program on PATH, or a folder of settings.
func Installed() []Host {
	return slices.DeleteFunc(slices.Clone(all), func(h Host) bool {
		if _, err := exec.LookPath(h.program); err == nil {
			return false
		}
		files, _ := h.Files() // without a home folder it has none
		return !slices.ContainsFunc(files, func(file string) bool {
			return exists(file) || exists(filepath.Dir(file)) && filepath.Dir(file) != expand("$HOME")
		})
	})
}

// Files returns the paths of the host's files for this user: one, unless it is installed in several ways.
func (h Host) Files() ([]string, error) {
	if dir := expand(h.moved); dir != "" {
		return []string{filepath.Join(dir, h.file)}, nil
	}
	var files []string
	for _, folder := range h.folders {
		variable, pattern, _ := strings.Cut(folder, "/")
		if base := expand(variable); base != "" {
			found, _ := fs.Glob(os.DirFS(base), cmp.Or(pattern, ".")) // The patterns are well formed.
			for _, dir := range found {
				files = append(files, filepath.Join(base, dir, h.file))
			}
		}
	}
	if len(files) > 0 {
		return files, nil
	} else if dir := expand(h.folders[0]); dir != "" {
		return []string{filepath.Join(dir, h.file)}, nil
	}
	return nil, errNoHome
}

var errNoHome = errors.New("there is no home folder: set HOME")

// expand returns the absolute form of a path that starts with a variable, or "" if that is not set.
func expand(path string) string {
	variable, rest, _ := strings.Cut(path, "/")
	base := os.Getenv(strings.TrimPrefix(variable, "$"))
	switch variable {
	case "$HOME":
		base, _ = os.UserHomeDir()
	case "$CONFIG":
		base, _ = os.UserConfigDir()
	case "$XDG_CONFIG_HOME":
		base = cmp.Or(base, expand("$HOME/.config"))
	}
	if base == "" {
		return ""
	}
	abs, _ := filepath.Abs(filepath.Join(base, rest)) // "" without a working folder
	return abs
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
