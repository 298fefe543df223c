package c

// This file reads the flags that a project compiles with. It keeps only those that say
// what source means: others can load a plug-in.

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/base/source"
	"ripple/index"
)

func dependencyFolders(project program.Project, _ []string) []string { return databases(project) }

// databases returns where a project has a database, or may come to, best first.
func databases(project program.Project) []string {
	files := []string{filepath.Join(project.Root, databaseName), filepath.Join(project.Root, "build", databaseName)}
	for _, pattern := range []string{"*/", "*/build/", "build*/*/", "out/*/", "out/build/*/"} {
		matches, _ := fs.Glob(os.DirFS(project.Root), pattern+databaseName) // the patterns are constants
		for _, match := range matches {
			files = append(files, filepath.Join(project.Root, match))
		}
	}
	return files
}

// readDatabase returns the flags of each file in the project's own databases. They are read
// from the disk, since build folders are ignored. It also says why any of them is of no use.
func readDatabase(project program.Project) (flags map[string][]string, gaps []index.Gap) {
	var entries []compilation
	seen := map[string]bool{}
	for _, file := range databases(project) {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || seen[file] {
			continue
		}
		seen[file] = true
		more, err := readCompilations(file)
		entries = append(entries, more...)
		if err != nil {
			gaps = append(gaps, index.Gap{
				Cause:  inProject(file, "", project.Root) + " cannot be read, so uses may be missing; have the build write it again",
				Detail: err.Error(),
			})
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
		gaps = append(gaps, index.Gap{
			Cause: databaseName + " lists no file of this project, so uses may be missing; have the build write it again in this folder",
		})
	}
	return flags, gaps
}

func readCompilations(file string) (entries []compilation, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, errors.Unwrap(err) // without the path
	}
	text, err := source.Decode(data, "")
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
	valueFlags = []string{"-D", "-U", "-std=", "--target="}
	plainFlags = strings.Fields(`-m32 -m64 -pthread -ansi -nostdinc -nostdinc++ -ffreestanding -fms-extensions -fblocks -fcoroutines -fchar8_t
		-fno-exceptions -fno-rtti -funsigned-char -fshort-wchar -msse4.2 -mavx -mavx2 -stdlib=libc++`)
)

// meaningful returns the flags that say where headers are, and how source is read.
func meaningful(arguments []string, dir, root string) []string {
	flags := []string{}
	arguments = slices.DeleteFunc(slices.Clone(arguments), func(flag string) bool {
		return flag == "-Xclang"
	}) // it can part a flag from its value
	for i := 0; i < len(arguments); i++ {
		flag := arguments[i]
		if takesValue(flag) && i+1 < len(arguments) {
			i++
			flag += arguments[i]
		}
		starts := func(prefix string) bool { return strings.HasPrefix(flag, prefix) }
		n := slices.IndexFunc(pathFlags, starts)
		switch {
		case strings.HasPrefix(flag, "-include-"): // a precompiled header
		case n >= 0 && flag != pathFlags[n]:
			file := inProject(flag[len(pathFlags[n]):], dir, root)
			if !filepath.IsAbs(file) {
				file = "./" + file
			}
			flags = append(flags, pathFlags[n]+file)
		case slices.Contains(plainFlags, flag) || len(flag) > 2 && slices.ContainsFunc(valueFlags, starts):
			flags = append(flags, flag)
		}
	}
	return flags
}

// shellWords splits a command as a database spells it: with quotes and backslashes. No shell reads
// that, and a shell's rules would take the backslashes out of Windows paths.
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
			words = append(words, string(word))
			word = word[:0]
		}
	}
	return append(words, string(word))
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
