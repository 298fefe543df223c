// Package servers finds, installs and checks the language servers that ripple
// can use. Finding one runs nothing, and never yields a program from inside a
// project that is not trusted.
package servers

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/lsp/client"
)

// A Server is a language server that is present on this machine.
type Server struct {
	Name    string
	Path    string // of its program or script, with symlinks resolved
	Version string // empty if only running it would tell
	Command []string

	project program.Project
	product *Product
}

// These stand, in a command or a variable, for the folder that the server reads, and for
// one that it may fill.
const (
	RootFolder    = "\x00root"
	ScratchFolder = "\x00scratch"
)

// Options returns how to run the server on a folder. It is run in the scratch folder,
// which must exist, and where no file of the project can be found by chance.
func (s *Server) Options(root, scratch string) client.Options {
	options := client.Options{Command: slices.Clone(s.Command), Env: s.project.Environment(), Root: root, Dir: scratch}
	if p := s.product; p != nil {
		options.Env = append(options.Env, p.Env...)
		options.Ready = p.Ready
		options.VersionSettings = p.Settings
		options.Experimental = p.Experimental
		if !s.project.Trusted {
			options.Env = slices.DeleteFunc(append(options.Env, p.Untrusted...), func(setting string) bool {
				name, _, _ := strings.Cut(strings.ToUpper(setting), "=")
				return slices.Contains(p.Withheld, name)
			})
		}
	}
	for _, words := range [][]string{options.Command, options.Env} {
		for i := range words {
			words[i] = strings.NewReplacer(RootFolder, root, ScratchFolder, scratch).Replace(words[i])
		}
	}
	return options
}

// A Product is a server that ripple knows how to run.
type Product struct {
	Name string
	Args []string // which make it speak LSP

	// Compiler is a quicker way to ask it than LSP, or nil. It lists no declarations, so only a
	// language that has a parser may give one.
	Compiler *CompilerInterface

	// A product is found as a program of its own, or in an npm package. Links holds
	// the names that npm links to the package on PATH, and Entry returns the file to
	// run, given its folder: a script, or a program.
	Program string
	NPM     string
	Links   []string
	Entry   func(dir string) string

	// A product that is neither has its own way to be found in a folder of programs,
	// and may have folders to be found in that are not on PATH: Homes come before that, and Folders after.
	Locate         func(dir string, project program.Project) *Server
	Homes, Folders func() []string

	Pinned string                               // what Install fetches, if it offers this product
	Remedy func(project program.Project) string // how to get it otherwise
	Merit  string                               // what it does better than the language's other products, if anything
	Lacks  func(*Server) error                  // what it needs to do well, and is not there

	Ready        func(method string, params json.RawMessage) (ready, said bool)
	Experimental map[string]any
	Settings     func(version string) map[string]any // those that only some versions know

	Env       []string // settings of the environment that it always gets
	Untrusted []string // those that keep it from the network and the project's code
	Withheld  []string // the variables that would let it at those, and that it gets only with trust
}

// Lacks returns what a server that starts still needs in order to do well, or nil.
func (s *Server) Lacks() error {
	if s.product == nil || s.product.Lacks == nil {
		return nil
	}
	return s.product.Lacks(s)
}

// Trade returns a clause on what another product would give in place of a server, or "".
func (d *Description) Trade(server *Server, project program.Project) string {
	for _, p := range d.Products {
		if p.Merit == "" || server.product == nil || p.Merit == server.product.Merit {
			continue
		}
		how := fmt.Sprintf("set %s = %q under [servers] in your settings", d.Language, p.Name)
		if d.find(p.Name, project) == nil {
			how = "install it, and " + how
		}
		return fmt.Sprintf("; %s %s: %s", p.Name, p.Merit, how)
	}
	return ""
}

// Names returns the names of the products, best first.
func (d *Description) Names() []string {
	var names []string
	for _, p := range d.Products {
		names = append(names, p.Name)
	}
	return names
}

// Find returns the server of that name, or with an empty name the best one
// present. It looks among the installed servers, then on PATH, then in the
// project if that is trusted. Its error is a sentence that ends in the remedy.
func (d *Description) Find(name string, project program.Project) (*Server, error) {
	if d.Custom != nil {
		return d.findCustom(project)
	}
	names := d.Names()
	language := d.Language
	if d.IsEmpty() {
		return nil, fmt.Errorf("ripple knows no language server for %s: %s", language, d.Remedy("", project))
	}
	if name != "" && !slices.Contains(names, name) {
		return nil, fmt.Errorf("ripple's settings name %q as the server for %s: choose one of %s",
			name, language, strings.Join(names, ", "))
	}
	if server := d.find(name, project); server != nil {
		return server, nil
	}
	what := "no language server for " + language + " was found"
	remedy := d.Remedy(name, project)
	if name != "" {
		what = name + ", the chosen server for " + language + ", was not found"
	}
	project.Trusted = true
	if d.find(name, project) != nil {
		remedy += ", or `ripple trust` to use the one inside this repository"
	}
	return nil, fmt.Errorf("%s: %s", what, remedy)
}

func (d *Description) find(name string, project program.Project) *Server {
	for _, p := range d.Products {
		if name != "" && p.Name != name {
			continue
		}
		var folders []string
		if dir, err := p.folder(); err == nil && p.Pinned != "" {
			folders = append(folders, dir, filepath.Join(dir, "node_modules", ".bin"))
		}
		if p.Homes != nil {
			folders = append(folders, p.Homes()...)
		}
		folders = append(folders, project.SearchPath()...)
		if p.Folders != nil {
			folders = append(folders, p.Folders()...)
		}
		for _, dir := range append(folders, project.ToolFolders()...) {
			if server := p.in(dir, project); server != nil {
				server.Name = p.Name
				server.project = project
				server.product = p
				return server
			}
		}
	}
	return nil
}

// in returns the product, if it is in a folder of programs.
func (p *Product) in(dir string, project program.Project) *Server {
	if p.Locate != nil {
		return p.Locate(dir, project)
	}
	for _, name := range p.Links {
		link, ok := project.Usable(filepath.Join(dir, name))
		if !ok {
			continue
		}
		// npm links to a file of the package. On Windows it writes a script,
		// beside node_modules or in a folder of it.
		for _, pkg := range []string{
			filepath.Dir(link), filepath.Dir(filepath.Dir(link)),
			filepath.Join(dir, "node_modules", p.NPM), filepath.Join(dir, "..", p.NPM),
		} {
			if server := p.inPackage(pkg, project); server != nil {
				return server
			}
		}
	}
	if server := In(project, dir, p.Program, p.Args...); server != nil && !isScript(server.Path) {
		server.Name = p.Name
		return server
	}
	return nil
}

func (p *Product) inPackage(dir string, project program.Project) *Server {
	var manifest struct{ Name, Version string }
	data, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err != nil || json.Unmarshal(data, &manifest) != nil || manifest.Name != p.NPM {
		return nil
	}
	path, ok := project.Usable(p.Entry(dir))
	if !ok {
		return nil
	}
	command := []string{path}
	if isScript(path) {
		node, ok := project.LookPath("node")
		if !ok {
			return nil
		}
		// Pyright drops its caches as its heap nears this limit.
		command = []string{node, "--max-old-space-size=2560", "--max-semi-space-size=64", path}
	}
	return &Server{Name: p.Name, Path: path, Version: manifest.Version, Command: append(command, p.Args...)}
}

func isScript(path string) bool { return filepath.Ext(path) == ".js" }

// Remedy says how to get the server of that name, or with an empty name any.
func (d *Description) Remedy(name string, project program.Project) string {
	if d.Custom != nil {
		return "install it, or correct languages." + d.Language + ".command in your settings"
	}
	if d.IsEmpty() {
		return "name one under [languages." + d.Language + "] in your settings"
	}
	_, hasNode := project.LookPath("node")
	_, hasNPM := project.LookPath("npm")
	install := "run `ripple install " + d.Language + "`"
	if name == "" && d.pinned() != nil && hasNode && hasNPM {
		return install
	}
	for _, p := range d.Products {
		switch {
		case name != "" && p.Name != name:
		case p.Remedy != nil:
			return p.Remedy(project)
		case p.NPM == "" || hasNode && hasNPM:
			return install
		}
	}
	return "install Node.js with npm, then " + install
}

// In returns a program of a folder as a server, or nil if it may not be run.
func In(p program.Project, dir, name string, args ...string) *Server {
	path, ok := p.Find(dir, name)
	if !ok {
		return nil
	}
	return &Server{
		Name:    name,
		Path:    path,
		Command: append([]string{filepath.Join(dir, program.Executable(name))}, args...),
		project: p,
	}
}
