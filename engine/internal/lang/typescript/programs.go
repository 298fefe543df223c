package typescript

// This file writes the configuration that the server reads.
//
// A project's own says what its compiler checks, which is less than what runs: tests and
// scripts are left out, and aliases are given to other tools. So each folder with any
// configuration becomes one program, of all the source below it and with all its aliases.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang"
)

const (
	mainConfig = "tsconfig.json"
	sourceList = "tsconfig.ripple-files.json"
)

// A layout is a project's programs.
type layout struct {
	configs map[string]*tsconfig // by path
	folders map[string]*folder   // by path
}

// A folder is one that has a program.
type folder struct {
	configs []string // the main one first
	tools   aliases  // given to bundlers and test runners
	sources []string
	guests  []string // the configurations elsewhere that include some of its files
}

func isTSConfig(file string) bool {
	name := path.Base(file)
	return path.Ext(name) == ".json" && (strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig"))
}

func isMainConfig(file string) bool {
	return path.Base(file) == mainConfig || path.Base(file) == "jsconfig.json"
}

func newLayout(r *configReader, texts map[string]string) *layout {
	l := &layout{configs: map[string]*tsconfig{}, folders: map[string]*folder{".": {tools: aliases{}}}}
	at := func(dir string) *folder {
		l.folders[dir] = cmp.Or(l.folders[dir], &folder{tools: aliases{}})
		return l.folders[dir]
	}
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		if !isTSConfig(file) {
			if dir, found := toolAliases(r, file, texts); len(found) > 0 {
				at(dir).tools.merge(found)
			}
			continue
		}
		f := at(path.Dir(file))
		l.configs[file] = cmp.Or(r.read(file, path.Dir(file)), new(tsconfig))
		if isMainConfig(file) {
			f.configs = slices.Insert(f.configs, 0, file)
		} else {
			f.configs = append(f.configs, file)
		}
	}
	for _, file := range r.tree.Paths() {
		if _, isRead := r.tree.Hash(file); isRead && (info.Owns(file) || info.Embeds(file)) {
			f := l.folders[l.around(path.Dir(file))]
			f.sources = append(f.sources, inMirror(".", info.ShownAs(file)))
		}
	}
	for _, file := range slices.Sorted(maps.Keys(l.configs)) {
		for _, pattern := range l.configs[file].Include {
			host := l.folders[l.around(inProject(pattern))]
			if !isUnder(pattern, path.Dir(file)) && !host.hasMain() && !slices.Contains(host.guests, file) {
				host.guests = append(host.guests, file)
			}
		}
	}
	return l
}

func (f *folder) hasMain() bool { return len(f.configs) > 0 && isMainConfig(f.configs[0]) }

func isUnder(anchored, dir string) bool {
	return strings.HasPrefix(anchored+"/", inMirror(".", dir)+"/")
}

// around returns the nearest folder with a program, from one upward.
func (l *layout) around(dir string) string {
	for dir := range lang.Upward(dir) {
		if l.folders[dir] != nil {
			return dir
		}
	}
	return "."
}

// write returns each configuration for the server. All get some last aliases.
func (l *layout) write(last aliases) map[string]string {
	files := map[string]string{}
	for dir, f := range l.folders {
		for _, file := range f.configs {
			c := *l.configs[file]
			c.Options = lenientOptions(c.Options, c.aliases().merge(l.aliasesIn(dir)).merge(last))
			files[file] = c.String()
		}
		c := l.program(dir)
		c.Options = lenientOptions(c.Options, l.aliasesIn(dir).merge(last))
		files[path.Join(dir, mainConfig)] = c.String()
	}
	return files
}

// lists returns the files that name each program's source.
func (l *layout) lists() map[string]string {
	files := map[string]string{}
	for dir, f := range l.folders {
		list := &tsconfig{
			Options: map[string]any{},
			Files:   append([]string{}, f.sources...),
		}
		files[path.Join(dir, sourceList)] = list.String()
	}
	return files
}

// aliasesIn returns all that apply in a folder, the nearest first. Those of the compiler
// stop at a main configuration, and those of other tools do not.
func (l *layout) aliasesIn(dir string) aliases {
	all := aliases{}
	inherits := true
	for dir := range lang.Upward(dir) {
		f := l.folders[dir]
		if f == nil {
			continue
		}
		for _, file := range f.configs {
			if inherits {
				all.merge(l.configs[file].aliases())
			}
		}
		all.merge(f.tools)
		inherits = inherits && !f.hasMain()
	}
	return all
}

// program joins a folder's configurations. One that gives an alias another meaning, for
// files of its own, stays a program apart.
func (l *layout) program(dir string) *tsconfig {
	f := l.folders[dir]
	joined := &tsconfig{Options: map[string]any{}, Include: []string{}, Extends: "./" + sourceList}
	seen := aliases{}
	apart := slices.Clone(f.guests)
	var included []string
	for _, file := range f.configs {
		c := l.configs[file]
		overlaps := slices.ContainsFunc(c.Include, func(pattern string) bool {
			return slices.Contains(included, pattern)
		})
		if seen.conflicts(c.aliases()) && len(c.Include)+len(c.Files) > 0 && !overlaps {
			apart = append(apart, file)
			continue
		}
		seen.merge(c.aliases())
		included = slices.Concat(included, c.Include, c.Files)
		if c.Include == nil && c.Files == nil {
			included = append(included, inMirror(dir, "."))
		}
		joined.fillIn(c, dir)
	}
	if len(f.configs) == 0 {
		included = []string{inMirror(dir, ".")}
	}
	for _, pattern := range included {
		joined.Include = append(joined.Include, declarationsIn(pattern, dir))
	}
	for _, file := range apart {
		joined.References = append(joined.References, reference{inMirror(".", file)})
	}
	return joined
}

// fillIn adds what another configuration of the same folder says, and this one does not.
func (c *tsconfig) fillIn(other *tsconfig, dir string) {
	for name, value := range other.Options {
		if _, ok := c.Options[name]; !ok {
			c.Options[name] = value
		} else if name == "lib" || name == "types" {
			c.Options[name] = slices.Concat(asList(c.Options[name]), asList(value))
		}
	}
	if c.Exclude == nil {
		c.Exclude = other.Exclude
	}
	for _, r := range other.References {
		isSibling := path.Ext(r.Path) == ".json" && path.Dir(inProject(r.Path)) == dir
		if !isSibling && !slices.Contains(c.References, r) {
			c.References = append(c.References, r)
		}
	}
}

func asList(value any) []any {
	list, _ := value.([]any)
	return list
}

// declarationsIn narrows a pattern inside a folder to the declaration files. The source is
// listed by name, so a pattern only serves to find generated globals, and must not find builds.
func declarationsIn(pattern, dir string) string {
	if !isUnder(pattern, dir) || info.Owns(pattern) && !strings.Contains(pattern, "*") {
		return pattern
	}
	if fixed, _, isWild := strings.Cut(pattern, "*"); isWild {
		pattern = fixed[:strings.LastIndexByte(fixed, '/')]
	}
	return pattern + "/**/*.d.ts"
}
