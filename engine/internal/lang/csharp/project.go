package csharp

// This file reads project files, without evaluating their properties or conditions.

import (
	"encoding/xml"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/sketch"
)

// A project is the source under the folder of a project file.
type project struct {
	references []string // the folders of the projects that it names
	usings     []string // the namespaces that it imports for all its files
	sees       map[*project]bool
	isOpen     bool // it names a project in a way that cannot be followed, and so may see any
}

// projects holds them by folder.
type projects map[string]*project

func readProjects(tree analysis.Tree) projects {
	all := projects{}
	texts := info.ConfigFiles(tree)
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		if path.Ext(file) != ".csproj" {
			continue
		}
		dir := path.Dir(file)
		if all[dir] == nil {
			all[dir] = &project{sees: map[*project]bool{}}
		}
		all[dir].read(dir, texts[file])
		for outer := range lang.Upward(dir) {
			if shared, ok := texts[path.Join(outer, "Directory.Build.props")]; ok {
				all[dir].read(dir, shared)
			}
		}
	}
	for _, p := range all {
		all.reach(p, p)
	}
	return all
}

func (p *project) read(dir, text string) {
	type item struct {
		Include string `xml:",attr"`
		Alias   string `xml:",attr"`
	}
	var file struct {
		References []item `xml:"ItemGroup>ProjectReference"`
		Usings     []item `xml:"ItemGroup>Using"`
		Sources    []item `xml:"ItemGroup>Compile"`
	}
	if xml.Unmarshal([]byte(text), &file) != nil {
		p.isOpen = true
	}
	for _, reference := range file.References {
		p.references = append(p.references, path.Dir(path.Join(dir, strings.ReplaceAll(reference.Include, `\`, "/"))))
	}
	for _, using := range file.Usings {
		if using.Include != "" && using.Alias == "" {
			p.usings = append(p.usings, using.Include)
		}
	}
	p.isOpen = p.isOpen || slices.ContainsFunc(file.Sources, func(source item) bool {
		return strings.HasPrefix(source.Include, "..") || strings.HasPrefix(source.Include, "$")
	})
}

// reach lets one project see another, and all that the other names.
func (all projects) reach(from, to *project) {
	if to == nil || to.isOpen {
		from.isOpen = true
	} else if !from.sees[to] {
		from.sees[to] = true
		for _, dir := range to.references {
			all.reach(from, all[dir])
		}
	}
}

// of returns the project of a file, or nil.
func (all projects) of(file string) *project {
	for dir := range lang.Upward(path.Dir(file)) {
		if p := all[dir]; p != nil {
			return p
		}
	}
	return nil
}

func scopeRules(tree analysis.Tree, _ program.Project) *sketch.Rules {
	all := readProjects(tree)
	return &sketch.Rules{
		Sees: func(from, to string) bool {
			user, used := all.of(from), all.of(to)
			return user == nil || used == nil || user.isOpen || user.sees[used]
		},
		Shares: func(file, other string) bool { return all.of(file) == all.of(other) },
		Prelude: func(file string) []string {
			if p := all.of(file); p != nil {
				return p.usings
			}
			return nil
		},
		Wrappers: []string{"Nullable"},
		Collections: strings.Fields(`Task ValueTask IEnumerable IAsyncEnumerable IQueryable ICollection IReadOnlyCollection
			IList IReadOnlyList List ISet HashSet Queue Stack Span ReadOnlySpan ImmutableArray ImmutableList DbSet`),
	}
}
