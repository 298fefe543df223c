package openend

// This file tells who loads a file.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// Importers returns the other files that load a file by naming it or, where files are not imported, what it declares.
func (e *Ends) Importers(file index.ID) (files []index.ID) {
	g := e.g
	modules := e.languages.OfSource(g.Ref(file).Path).Info().Modules
	byImport := modules.Loading == lang.ByImport || modules.ImportsFolders
	named := slices.Collect(g.Siblings(file))
	if modules.ImportsFolders && e.isProduct(file) {
		named = e.Mates(file)
	}
	for _, id := range named {
		for _, edge := range g.Users(id) {
			other := g.FileOf(edge.Other)
			isLoad := edge.Kinds&index.Import != 0 || !byImport && edge.Kinds != index.Override
			if isLoad && other != file && e.areHousemates(file, other) {
				files = append(files, other)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

var wildcard = lazy.Regexp(`\b(?:import|export) +\* *(?:$|[#;]|from\b)`)

// wholeImporters returns the files that import all of a file's names as their own, at any remove.
func (e *Ends) wholeImporters(file index.ID) []index.ID {
	return lang.Once(e.Project, "whole importers of "+e.g.Ref(file).Path, func() []index.ID {
		files := []index.ID{file}
		for i := 0; i < len(files); i++ {
			for _, edge := range e.g.Users(files[i]) {
				if !slices.Contains(files, edge.Other) && e.importsWhole(edge, files[i]) {
					files = append(files, edge.Other)
				}
			}
		}
		return files[1:]
	})
}

func (e *Ends) importsWhole(importer index.Edge, file index.ID) bool {
	if importer.Kinds&index.Import == 0 || e.g.Kind(importer.Other) != index.KindFile || !e.isProduct(importer.Other) {
		return false
	}
	text, err := e.Read(e.g.Ref(importer.Other).Path)
	if err != nil || text.Hash != e.g.Info(importer.Other).Hash {
		return false
	}
	for use := range e.g.Places(importer.Other) {
		if use.To == e.g.Ref(file) && wildcard().MatchString(text.Line(use.Line)) {
			return true
		}
	}
	return false
}

// Mates returns the files of a file's language in its folder, with itself.
func (e *Ends) Mates(file index.ID) []index.ID {
	name := e.g.Ref(file).Path
	language := e.languages.OfSource(name)
	return lang.Once(e.Project, path.Dir(name)+"\x00"+language.Info().Name, func() (mates []index.ID) {
		for other := range e.Below(path.Dir(name)) {
			if path.Dir(other) != path.Dir(name) || e.languages.OfSource(other) != language {
				continue
			}
			if id, ok := e.g.Lookup(index.Ref{Path: other}); ok {
				mates = append(mates, id)
			}
		}
		return mates
	})
}

func (e *Ends) areHousemates(a, b index.ID) bool {
	return Household(e.languages, e.g.Ref(a).Path) == Household(e.languages, e.g.Ref(b).Path)
}

// Household returns the language with which a source file shares its symbols: its own, or that one's host.
func Household(languages *lang.Set, file string) lang.Language {
	l := languages.OfSource(file)
	if l != nil && l.Info().Host != "" {
		return languages.Named(l.Info().Host)
	}
	return l
}

// IsImported reports whether any other file loads a file. Those of tests may be left out.
func (e *Ends) IsImported(file index.ID, withTests bool) bool {
	importers := lang.Once(e.Project, e.g.Ref(file).Path, func() []index.ID { return e.Importers(file) })
	return slices.ContainsFunc(importers, func(other index.ID) bool { return withTests || e.isProduct(other) })
}

// IsAside reports whether a source file is among its project's examples and scripts.
func (e *Ends) IsAside(file string) bool {
	folder := e.FolderOf(file, e.languages.OfSource(file))
	return lang.IsAside(file) || lang.IsAside(lang.Relative(folder, file))
}

// MayBeImported reports whether other projects may use what a source file makes public.
func (e *Ends) MayBeImported(file string) bool {
	return e.PurposeOf(file, e.languages.OfSource(file)) != lang.Application
}

// IsForFramework reports whether nothing shows how a file comes to be loaded: it is not imported, is no
// program, and is not offered to other projects. One that lies loose at the root, with no manifest, has no framework.
func (e *Ends) IsForFramework(file index.ID) bool {
	name := e.g.Ref(file).Path
	language := e.languages.OfSource(name)
	isLoose := path.Dir(name) == "." && !e.HasManifest(".", language) && e.PurposeOf(name, language) != lang.Application
	return !isLoose && !e.IsImported(file, true) && !e.isProgram(file) && !e.IsAside(name) &&
		e.PurposeOf(name, language) != lang.Library
}

// IsForTool reports whether a file lies among examples and scripts, is not imported and is no program. Then it is
// there for a tool to read, as the configuration of a manual is.
func (e *Ends) IsForTool(file index.ID) bool {
	name := e.g.Ref(file).Path
	isImported := e.languages.OfSource(name).Info().Modules.Loading == lang.ByImport
	return isImported && e.IsAside(name) && !e.IsImported(file, true) && !e.isProgram(file)
}

// isOnlyTested reports whether a file of an application is no program, and no file but a test imports it.
func (e *Ends) isOnlyTested(file index.ID) bool {
	name := e.g.Ref(file).Path
	return !e.MayBeImported(name) && !e.IsImported(file, false) && !e.isProgram(file) && !e.IsAside(name)
}

// isProgram reports whether a file is there to be run: it has a main function, is named for one, or calls its own code.
func (e *Ends) isProgram(file index.ID) bool {
	g := e.g
	for id := range g.Siblings(file) {
		if IsMain(g, id) {
			return true
		}
	}
	return strings.Trim(lang.Stem(g.Ref(file).Path), "_") == "main" || slices.ContainsFunc(g.Uses(file), func(edge index.Edge) bool {
		return edge.Kinds&(index.Call|index.Construct) != 0 && g.FileOf(edge.Other) == file
	})
}
