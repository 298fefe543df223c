package java

// This file asks the JDK's own compiler, through the program in RippleJavac.java.

import (
	"context"
	_ "embed"
	"path/filepath"
	"strconv"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/servers"
)

//go:embed RippleJavac.java
var javacProgram string

const (
	javacProgramName = "RippleJavac.java"
	libraryList      = "ripple-libraries.txt" // in the mirror, with a jar on each line
	oldestJDK        = 17
)

var javac = &servers.Product{
	Name:    "javac",
	Locate:  locateJDK,
	Homes:   jvm.ChosenFolders,
	Folders: jvm.SystemFolders,
	Remedy: func(program.Project) string {
		return "install a JDK, " + strconv.Itoa(oldestJDK) + " or later, and put it on PATH or in JAVA_HOME"
	},
	Compiler: &servers.CompilerInterface{
		Only:  true,
		Files: map[string]string{javacProgramName: javacProgram},
		Args: []string{
			// A run is too short for the second compiler of hot code to pay.
			"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m", "-XX:-UsePerfData", "-Xss16m",
			"-Djava.io.tmpdir=" + servers.ScratchFolder, "-Duser.language=en",
			"--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED",
			"--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED",
			"--class-path", servers.ScratchFolder, // in place of CLASSPATH
			filepath.Join(servers.ScratchFolder, javacProgramName), servers.RootFolder, libraryList,
		},
		Connect: func(_ context.Context, call servers.Call) (servers.Compiler, error) {
			return &javacClient{call: call}, nil
		},
	},
}

// locateJDK finds the java that is beside a javac, unless it is too old.
func locateJDK(dir string, project program.Project) *servers.Server {
	compiler, ok := project.Find(dir, "javac")
	if !ok {
		return nil
	}
	java, ok := project.Find(filepath.Dir(compiler), "java")
	version, major := jvm.VersionOf(java)
	if !ok || major < oldestJDK {
		return nil
	}
	return &servers.Server{Path: compiler, Version: version, Command: []string{java}}
}

// A javacClient implements [servers.Compiler].
type javacClient struct {
	call servers.Call

	// edition counts the edits. Each request has it, and the program reads the source anew when it changes.
	edition int
}

// A javacRequest holds the parameters of any method.
type javacRequest struct {
	Edition   int      `json:"edition"`
	File      string   `json:"file"`
	Positions [][2]int `json:"positions,omitempty"`
}

// Load does nothing, as javac reads each file when it first needs it.
func (*javacClient) Load([]string) {}

func (c *javacClient) Changed(files []string) {
	if len(files) > 0 {
		c.edition++
	}
}

func (c *javacClient) Definitions(ctx context.Context, file string, at []lsp.Position) ([][]servers.Location, error) {
	return c.locate(ctx, "definitions", file, at)
}

func (c *javacClient) Types(ctx context.Context, file string, at []lsp.Position) ([][]servers.Location, error) {
	return c.locate(ctx, "types", file, at)
}

func (c *javacClient) locate(
	ctx context.Context, method, file string, at []lsp.Position,
) ([][]servers.Location, error) {
	request := javacRequest{Edition: c.edition, File: file}
	for _, position := range at {
		request.Positions = append(request.Positions, [2]int{position.Line, position.Character})
	}
	var answer struct {
		Locations []servers.Location
		Found     [][]int // for each position, the indexes of its locations
	}
	if err := c.call(ctx, method, request, &answer); err != nil {
		return nil, err
	}
	found := make([][]servers.Location, len(answer.Found))
	for i, indexes := range answer.Found {
		for _, index := range indexes {
			found[i] = append(found[i], answer.Locations[index])
		}
	}
	return found, nil
}

func (c *javacClient) Errors(ctx context.Context, file string) (found []servers.Diagnostic, err error) {
	err = c.call(ctx, "errors", javacRequest{Edition: c.edition, File: file}, &found)
	return found, err
}
