package c

// This file writes the compilation database that clangd reads.

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/servers"
)

const (
	probeFile    = ".ripple-probe/probe.c"
	databaseName = "compile_commands.json"
	guessesFile  = ".ripple-probe/guesses.rsp"
)

// A compilation is one entry of a database.
type compilation struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Arguments []string `json:"arguments"`
	Command   string   `json:"command,omitempty"`
}

func (Language) Setup(tree analysis.Tree, project program.Project, _ *servers.Server) lang.Setup {
	sources := slices.DeleteFunc(slices.Clone(tree.Paths()), func(file string) bool { return !info.Owns(file) })
	flags, gaps := readDatabase(project)
	flagFiles := info.ConfigFiles(tree)
	byFolder := folderFlags(flags, flagFiles, project.Root)
	dialects := folderDialects(sources)

	basis := map[string]string{"\x00": fmt.Sprint(gaps)} // no file's name has that byte
	maps.Copy(basis, flagFiles)
	for file, own := range flags {
		basis["\x00"+file] = strings.Join(own, " ")
	}

	database := []compilation{{Directory: lang.Mirror, File: probeFile, Arguments: []string{"clang", probeFile}}}
	for _, file := range sources {
		own, listed := flags[file]
		if !listed {
			own = nearest(byFolder, file)
		}
		dialect := dialectOf(file, dialects)
		own = slices.DeleteFunc(slices.Clone(own), func(flag string) bool {
			return strings.HasPrefix(flag, "-std=") && strings.Contains(flag, "++") != (dialect == "c++")
		})
		if isHeader(file) {
			dialect += "-header"
		}
		arguments := []string{"clang", "-x", dialect, "-w", "-fno-spell-checking"}
		arguments = append(append(arguments, own...), "@"+guessesFile, "./"+file)
		database = append(database, compilation{Directory: lang.Mirror, File: file, Arguments: arguments})
	}
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(database) // it holds only strings
	return lang.Setup{
		Files: map[string]string{
			databaseName:                      data.String(),
			guessesFile:                       guessFolders(sources),
			fallbackFolder + "/gtest/gtest.h": googleTestHeader(),
		},
		Basis:  basis,
		Gaps:   gaps,
		Borrow: func(name string, _ bool) bool { return name[0] != '.' },
	}
}

// folderFlags returns the flags for the files that no database lists, by folder: those of the
// first listed file under it, or else those of its compile_flags.txt.
func folderFlags(listed map[string][]string, flagFiles map[string]string, root string) map[string][]string {
	byFolder := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(listed)) {
		for dir := file; dir != "."; {
			dir = path.Dir(dir)
			if byFolder[dir] == nil {
				byFolder[dir] = listed[file]
			}
		}
	}
	for file, text := range flagFiles {
		if dir := path.Dir(file); byFolder[dir] == nil {
			byFolder[dir] = meaningful(flagLines(text), filepath.Join(root, dir), root)
		}
	}
	return byFolder
}

// folderDialects returns "c++" for each folder with such source under it, and "c" for one with only C.
func folderDialects(sources []string) map[string]string {
	dialects := map[string]string{}
	for _, file := range sources {
		for dir := file; dir != "." && path.Ext(file) != ".h"; {
			dir = path.Dir(dir)
			if dialects[dir] != "c++" {
				dialects[dir] = dialectOf(file, nil)
			}
		}
	}
	return dialects
}

// nearest returns the value of the nearest folder above a file that has one.
func nearest[T any](byFolder map[string]T, file string) (value T) {
	for ok := false; !ok && file != "."; value, ok = byFolder[file] {
		file = path.Dir(file)
	}
	return value
}

// dialectOf returns "c" or "c++". A .h file is C++ if any of the source nearest to it is.
func dialectOf(file string, byFolder map[string]string) string {
	if path.Ext(file) == ".c" || path.Ext(file) == ".h" && nearest(byFolder, file) == "c" {
		return "c"
	}
	return "c++"
}

// guessFolders returns the flags that make every folder above a header the last resort of
// an #include, the shallowest first.
func guessFolders(sources []string) string {
	const maxFolders = 500
	folders := map[string]bool{".": true}
	for _, file := range sources {
		for dir := path.Dir(file); isHeader(file) && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	sorted := slices.Sorted(maps.Keys(folders))
	slices.SortStableFunc(sorted, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	var flags strings.Builder
	for _, dir := range sorted[:min(len(sorted), maxFolders)] {
		switch {
		case strings.ContainsAny(dir, "\"\\\n"):
		case path.Base(dir) == "include": // before the system's, where an older copy may be installed
			fmt.Fprintf(&flags, "\"-I./%s\"\n", dir)
		default:
			fmt.Fprintf(&flags, "\"-idirafter./%s\"\n", dir)
		}
	}
	return flags.String() + "-idirafter./" + fallbackFolder + "\n"
}
