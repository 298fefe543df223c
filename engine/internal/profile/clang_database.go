package profile

// This file writes the compilation database that clangd reads. Of the project's own it
// keeps only the flags that say what source means: others can load a plug-in.

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/analysis"
	"ripple/engine/internal/language"
	"ripple/engine/internal/servers"
	"ripple/engine/internal/source"
)

const (
	clangProbe   = ".ripple-probe/probe.c"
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

// databases returns where a project has a database, or may come to, best first.
func databases(project servers.Project, _ []string) []string {
	files := []string{filepath.Join(project.Root, databaseName), filepath.Join(project.Root, "build", databaseName)}
	for _, pattern := range []string{"*/", "*/build/", "build*/*/", "out/*/", "out/build/*/"} {
		matches, _ := fs.Glob(os.DirFS(project.Root), pattern+databaseName) // the patterns are constants
		for _, match := range matches {
			files = append(files, filepath.Join(project.Root, match))
		}
	}
	return files
}

func setUpClang(tree analysis.Tree, project servers.Project, _ *servers.Server) Setup {
	sources := slices.DeleteFunc(slices.Clone(tree.Paths()), func(file string) bool { return language.Of(file) != language.C })
	basis := configFiles(tree, language.C)
	flags, gaps := readDatabase(project)
	basis["\x00"] = strings.Join(gaps, "\n")
	byFolder, dialects := map[string][]string{}, map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(flags)) {
		basis["\x00"+file] = strings.Join(flags[file], " ")
		for dir := file; dir != "."; {
			if dir = path.Dir(dir); byFolder[dir] == nil {
				byFolder[dir] = flags[file]
			}
		}
	}
	for file, text := range basis {
		if dir := path.Dir(file); file[0] != 0 && byFolder[dir] == nil {
			byFolder[dir] = meaningful(flagLines(text), filepath.Join(project.Root, dir), project.Root)
		}
	}
	for _, file := range sources {
		for dir := file; dir != "." && path.Ext(file) != ".h"; {
			if dir = path.Dir(dir); dialects[dir] != "c++" {
				dialects[dir] = dialectOf(file, nil)
			}
		}
	}

	database := []compilation{{Directory: Mirror, File: clangProbe, Arguments: []string{"clang", clangProbe}}}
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
		arguments := slices.Concat([]string{"clang", "-x", dialect, "-w", "-fno-spell-checking"}, own, []string{"@" + guessesFile, "./" + file})
		database = append(database, compilation{Directory: Mirror, File: file, Arguments: arguments})
	}
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(database) // it holds only strings
	return Setup{
		Files:  map[string]string{databaseName: data.String(), guessesFile: guessFolders(sources), fallbackFolder + "/gtest/gtest.h": googleTestHeader()},
		Basis:  basis,
		Gaps:   gaps,
		Borrow: func(name string, _ bool) bool { return name[0] != '.' },
	}
}

// flagLines returns the flags of a compile_flags.txt. Each has a line, so it may hold
// spaces, but a line that goes on to a second flag is read as a shell would.
func flagLines(text string) (flags []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		flag, value, _ := strings.Cut(line, " ")
		switch {
		case strings.Contains(line, " -"):
			flags = append(flags, shellWords(line)...)
		case value != "" && takesValue(flag):
			flags = append(flags, flag, strings.TrimSpace(value))
		case line != "":
			flags = append(flags, line)
		}
	}
	return flags
}

func takesValue(flag string) bool {
	return flag == "-D" || flag == "-U" || slices.Contains(pathFlags, flag)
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
	folders := set{".": true}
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

// readDatabase returns the flags of each file in the project's own databases. They are read
// from the disk, since build folders are ignored. It also says why any of them is of no use.
func readDatabase(project servers.Project) (flags map[string][]string, gaps []string) {
	var entries []compilation
	seen := set{}
	for _, file := range databases(project, nil) {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || seen[file] {
			continue
		}
		seen[file] = true
		more, err := readCompilations(file)
		if entries = append(entries, more...); err != nil {
			gaps = append(gaps, fmt.Sprintf("%s cannot be read, so uses may be missing; have the build write it again\t%v", inProject(file, "", project.Root), err))
		}
	}
	flags = map[string][]string{}
	for _, entry := range entries {
		if !filepath.IsAbs(entry.Directory) {
			entry.Directory = filepath.Join(project.Root, entry.Directory)
		}
		if entry.Arguments == nil {
			entry.Arguments = shellWords(entry.Command)
		}
		if file := inProject(entry.File, entry.Directory, project.Root); !filepath.IsAbs(file) && flags[file] == nil {
			flags[file] = meaningful(entry.Arguments, entry.Directory, project.Root)
		}
	}
	if len(entries) > 0 && len(flags) == 0 {
		gaps = append(gaps, databaseName+" lists no file of this project, so uses may be missing; have the build write it again in this folder")
	}
	return flags, gaps
}

func readCompilations(file string) (entries []compilation, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, errors.Unwrap(err) // without the path
	}
	text, err := source.Decode(data)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal([]byte(text.Content), &entries)
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, errors.New("it is not a list of commands")
	}
	return entries, err
}

// inProject returns a path from the project's root if it lies there, and else as absolute.
func inProject(file, dir, root string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	resolved, _ := filepath.EvalSymlinks(file) // it may not have been built yet
	for _, file := range []string{file, resolved} {
		if relative, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return file
}

var (
	pathFlags  = []string{"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "-isysroot", "--sysroot="}
	plainFlags = setOf(`-m32 -m64 -pthread -ansi -nostdinc -nostdinc++ -ffreestanding -fms-extensions -fblocks -fcoroutines -fchar8_t
		-fno-exceptions -fno-rtti -funsigned-char -fshort-wchar -msse4.2 -mavx -mavx2 -stdlib=libc++`)
)

// meaningful returns the flags that say where headers are, and how source is read.
func meaningful(arguments []string, dir, root string) []string {
	flags := []string{}
	arguments = slices.DeleteFunc(slices.Clone(arguments), func(flag string) bool { return flag == "-Xclang" }) // it can part a flag from its value
	for i := 0; i < len(arguments); i++ {
		flag := arguments[i]
		if takesValue(flag) && i+1 < len(arguments) {
			i++
			flag += arguments[i]
		}
		n := slices.IndexFunc(pathFlags, func(prefix string) bool { return strings.HasPrefix(flag, prefix) })
		switch {
		case strings.HasPrefix(flag, "-include-"): // a precompiled header
		case n >= 0 && flag != pathFlags[n]:
			file := inProject(flag[len(pathFlags[n]):], dir, root)
			if !filepath.IsAbs(file) {
				file = "./" + file
			}
			flags = append(flags, pathFlags[n]+file)
		case plainFlags[flag] || len(flag) > 2 && slices.ContainsFunc([]string{"-D", "-U", "-std=", "--target="}, func(prefix string) bool { return strings.HasPrefix(flag, prefix) }):
			flags = append(flags, flag)
		}
	}
	return flags
}

// shellWords splits a command as a database spells it: with quotes and backslashes.
func shellWords(command string) (words []string) {
	var word []byte
	var quote byte
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(command) && strings.IndexByte(`"\ '`, command[i+1]) >= 0:
			i++
			word = append(word, command[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 || c > ' ':
			word = append(word, c)
		case len(word) > 0:
			words, word = append(words, string(word)), word[:0]
		}
	}
	return append(words, string(word))
}
