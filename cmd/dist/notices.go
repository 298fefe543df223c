package main

// The licence notices of all that is linked into the program.

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// noticesName is that of the file which every package with the program carries.
const noticesName = "THIRD_PARTY_NOTICES.txt"

// A component is other people's code in the program. Its notices are in a folder, or below it.
type component struct {
	name, folder string
	isFlat       bool // those below the folder are of code that is not linked
}

// embedded lists the components that are kept in this module.
var embedded = []component{{name: "dagre", folder: "engine/internal/query/page/third_party"}}

// zigLibraries names, by system, the C library that zig links statically.
var zigLibraries = map[string]string{"linux": "musl", "windows": "mingw"}

// zigNotice is for zig's own support routines, as not every installation of it has its licence.
const zigNotice = "Copyright (c) Zig contributors. Used under the MIT License, whose terms are given here for dagre.\n"

var noticeFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|copyright|notice|patents)([-.][\w.-]*)?$|\.LEGAL\.txt$`)

// notices gathers those of a program that has been built. It fails if a component has none.
func (r release) notices(program file, goos string) (file, error) {
	components, err := goComponents(program)
	if err != nil {
		return file{}, err
	}
	components = append(components, embedded...)
	if library := zigLibraries[goos]; library != "" && !r.native {
		folder, err := zigFolder()
		if err != nil {
			return file{}, err
		}
		components = append(components, component{library, filepath.Join(folder, "libc", library), true})
	}
	var text bytes.Buffer
	text.WriteString("ripple holds the software below, each under its own terms.\n")
	for _, c := range components {
		if err := c.writeNotices(&text); err != nil {
			return file{}, err
		}
	}
	if !r.native {
		writeNotice(&text, "Zig's compiler runtime", []byte(zigNotice))
	}
	return file{name: noticesName, data: text.Bytes()}, nil
}

// goComponents returns Go itself, and the modules that the linker has recorded in a program.
func goComponents(program file) ([]component, error) {
	info, err := buildinfo.Read(bytes.NewReader(program.data))
	if err != nil {
		return nil, err
	}
	root, err := outputOf("go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	arguments := []string{"list", "-m", "-f", "{{.Path}} {{.Version}}\t{{.Dir}}"}
	for _, module := range info.Deps {
		arguments = append(arguments, module.Path)
	}
	modules, err := outputOf("go", arguments...)
	if err != nil {
		return nil, err
	}
	components := []component{{"Go " + strings.TrimPrefix(info.GoVersion, "go"), root, true}}
	for line := range strings.SplitSeq(modules, "\n") {
		name, folder, _ := strings.Cut(line, "\t")
		components = append(components, component{name: name, folder: folder})
	}
	return components, nil
}

// zigFolder returns that of zig's libraries, which `zig env` gives as JSON or, since 0.15, as ZON.
func zigFolder() (string, error) {
	env, err := outputOf("zig", "env")
	if err != nil {
		return "", err
	}
	match := regexp.MustCompile(`lib_dir"?\s*[:=]\s*(".*")`).FindStringSubmatch(env)
	if match == nil {
		return "", fmt.Errorf("`zig env` names no lib_dir, where the C library's licence is:\n%s", env)
	}
	return strconv.Unquote(match[1])
}

func outputOf(program string, arguments ...string) (string, error) {
	cmd := exec.Command(program, arguments...)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, arguments[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}

func (c component) writeNotices(text *bytes.Buffer) error {
	before := text.Len()
	files := os.DirFS(c.folder)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (c.isFlat || entry.Name() == "testdata"):
			return fs.SkipDir
		case entry.IsDir() || !noticeFile.MatchString(entry.Name()) || strings.HasSuffix(path, ".go"):
			return nil
		}
		notice, err := fs.ReadFile(files, path)
		writeNotice(text, c.name+": "+path, notice)
		return err
	})
	if err != nil {
		return fmt.Errorf("the licence of %s, in %s: %w", c.name, c.folder, err)
	}
	if text.Len() == before {
		return fmt.Errorf("%s has no licence in %s, so it cannot be shipped", c.name, c.folder)
	}
	return nil
}

func writeNotice(text *bytes.Buffer, title string, notice []byte) {
	rule := strings.Repeat("=", 80)
	fmt.Fprintf(text, "\n%s\n%s\n%s\n\n%s\n", rule, title, rule, bytes.TrimRight(notice, "\r\n"))
}
