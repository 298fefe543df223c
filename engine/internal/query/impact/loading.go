package impact

// This file leads from a file to the tests that can load it: by imports, by its path, or by starting the program.

import (
	"cmp"
	"path"
	"slices"

	"ripple/engine/internal/base/filepattern"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/openend"
	"ripple/index"
)

func (l *linker) modulesOf(id index.ID) *lang.Modules {
	return &l.Languages.OfSource(l.g.Ref(id).Path).Info().Modules
}

func (l *linker) loadingOf(id index.ID) lang.Loading { return l.modulesOf(id).Loading }

func (l *linker) householdOf(id index.ID) lang.Language {
	return openend.Household(l.Languages, l.g.Ref(id).Path)
}

func (l *linker) toTests(tests []int, why guess) (links []link) {
	for _, n := range tests {
		links = append(links, link{node(l.g.Len() + n), why, guesses[why].chance, nothing})
	}
	return links
}

// A loadersOf is the relay to the tests that load a source file.
type loadersOf struct {
	file   index.ID
	isOpen bool // a framework is known to be at work, and so may load what nothing imports
}

func (r loadersOf) links(l *linker) []link {
	g := l.g
	name := g.Ref(r.file).Path
	if l.loadingOf(r.file) == lang.AsData {
		return []link{l.guessed(readersOf{name}, byGap)}
	}
	if demand, ok := l.demandOf(r.file); ok && r.isOpen {
		return l.demanders(r.file, demand)
	}
	isTest := g.Is(r.file, index.TestCode)
	why := byLoading
	if r.isOpen {
		why = byOpenEnd
	}
	links := l.toTests(l.preloading(r.file, false), why)
	if l.loadingOf(r.file) == lang.ByName && !isTest && !l.ends.IsAside(name) {
		return append(links, l.guessed(testsOf{l.householdOf(r.file)}, why))
	}
	for _, importer := range l.ends.Importers(r.file) {
		links = append(links, link{l.nodeOf(loadersOf{importer, r.isOpen}), why, guesses[byLoading].chance, nothing})
	}
	if l.modulesOf(r.file).LoadsWithFolder {
		for _, mate := range l.ends.Mates(r.file) {
			if !isTest || g.Is(mate, index.TestCode) {
				links = append(links, link{l.nodeOf(loadersOf{mate, r.isOpen}), why, 1, nothing})
			}
		}
	}
	if isTest {
		return links
	}
	links = append(links, l.startersOf(r.file)...)
	if r.isOpen && l.loadingOf(r.file) == lang.ByImport && l.ends.IsForFramework(r.file) {
		language := l.householdOf(r.file)
		links = append(links, l.guessed(projectOf{l.FolderOf(name, language), language}, why))
	}
	return links
}

// startersOf returns links to the code that may load a source file without importing it.
func (l *linker) startersOf(file index.ID) (links []link) {
	g := l.g
	name := g.Ref(file).Path
	if l.loadingOf(file) == lang.ByLinking {
		if slices.ContainsFunc(slices.Collect(g.Siblings(file)), func(id index.ID) bool {
			return openend.IsMain(g, id)
		}) {
			links = append(links, l.guessed(launchersOf{l.householdOf(file)}, byLaunch))
		}
		return links
	}
	for _, r := range l.ends.Keys.Loading(name) {
		// A tool's configuration lists the files that the tool is to look at.
		if l.Languages.ConfiguredBy(g.Ref(r.User).Path) == nil {
			links = append(links, link{r.User, byPath, guesses[byPath].chance, nothing})
		}
	}
	if demand, ok := l.demandOf(file); ok && demand.IsLazy {
		return append(links, l.demanders(file, demand)...)
	}
	if !l.ends.IsImported(file, false) {
		links = append(links, l.guessed(launchersOf{l.householdOf(file)}, byLaunch))
	}
	return links
}

// preloading returns the tests of a symbol's file, and those for which a runner loads that. Set-up code
// is also run for all the tests that are built with it.
func (l *linker) preloading(id index.ID, isSetUp bool) []int {
	name := l.g.Ref(id).Path
	language := l.Languages.OfSource(name)
	tests := slices.Clone(l.In(name))
	var folders []string
	if preloadedFor := language.Tests().PreloadedFor; preloadedFor != nil {
		folders = preloadedFor(l.Project, name)
	}
	isFlat := isSetUp && language.Info().Modules.LoadsWithFolder
	if isFlat {
		folders = append(folders, path.Dir(name))
	}
	for _, folder := range folders {
		for other := range l.Below(folder) {
			if l.Languages.OfSource(other) == language && (!isFlat || path.Dir(other) == folder) {
				tests = append(tests, l.In(other)...)
			}
		}
	}
	return tests
}

// A testsOf is the relay to all the tests of a language and its guests.
type testsOf struct{ language lang.Language }

func (r testsOf) links(l *linker) (links []link) {
	for n, test := range l.Tests {
		if test.Language == r.language || test.Language.Info().Host == r.language.Info().Name {
			links = append(links, link{node(l.g.Len() + n), byOpenEnd, 1, nothing})
		}
	}
	return links
}

// A launchersOf is the relay to the tests of a language that may start a program or a framework.
type launchersOf struct{ language lang.Language }

func (r launchersOf) links(l *linker) (links []link) {
	if r.language.Info().Modules.Loading == lang.ByName {
		return []link{{l.nodeOf(testsOf(r)), byLaunch, 1, nothing}}
	}
	launches := r.language.Tests().Launches
	if launches == nil {
		return nil
	}
	for file := range l.g.Files() {
		if l.householdOf(file.ID) != r.language || !l.servesTests(file.ID) || !launches(l.Project, file) {
			continue
		}
		for id := range l.g.Siblings(file.ID) {
			if id != file.ID || r.language.Info().Modules.Loading == lang.ByImport {
				links = append(links, link{id, byLaunch, 1, nothing})
			}
		}
	}
	return links
}

// servesTests reports whether a file is a test's, or is in a folder of helpers that only tests import.
func (l *linker) servesTests(file index.ID) bool {
	if l.g.Is(file, index.TestCode) {
		return true
	}
	return l.modulesOf(file).ImportsFolders && l.ends.IsImported(file, true) && !l.ends.IsImported(file, false)
}

// A projectOf is the relay to the tests that load any file of a language in a folder.
type projectOf struct {
	folder   string
	language lang.Language
}

func (r projectOf) links(l *linker) (links []link) {
	for name := range l.Below(r.folder) {
		if id, ok := l.g.Lookup(index.Ref{Path: name}); ok && l.householdOf(id) == r.language {
			links = append(links, link{l.nodeOf(loadersOf{file: id}), byOpenEnd, 1, nothing})
		} else if tests := l.In(name); !ok && len(tests) > 0 && l.Tests[tests[0]].Language == r.language {
			links = append(links, l.toTests(tests, byOpenEnd)...)
		}
	}
	return links
}

// A hostsOf is the relay to the projects of other languages that have a file of native code inside them.
type hostsOf struct{ file index.ID }

func (r hostsOf) links(l *linker) (links []link) {
	name := l.g.Ref(r.file).Path
	for _, language := range l.Languages.Programming() {
		folder := l.FolderOf(name, language)
		if language != l.householdOf(r.file) && language.Info().Host == "" && l.HasManifest(folder, language) {
			links = append(links, link{l.nodeOf(projectOf{folder, language}), byOtherLanguage, 1, nothing})
		}
	}
	return links
}

// A readersOf is the relay to the code that can load a file of which the graph knows nothing.
// Unless some code is seen to name it, that is all of its project.
type readersOf struct{ path string }

func (r readersOf) links(l *linker) []link {
	g := l.g
	links := l.toTests(l.In(r.path), resolved)
	isNamed := len(links) > 0
	for _, requirer := range l.ends.Keys.Loading(r.path) {
		if l.Languages.ConfiguredBy(g.Ref(requirer.User).Path) != nil {
			continue
		}
		isVague := filepattern.IsVague(g.Ref(requirer.Key).Name)
		isNamed = isNamed || !isVague && (!g.Is(requirer.User, index.TestCode) || lang.IsFixture(r.path))
		links = append(links, link{requirer.User, byPath, 1, nothing})
		if l.runsOnLoading(index.Edge{Other: requirer.User, Kinds: index.Call}) {
			links = append(links, l.guessed(loadersOf{file: g.FileOf(requirer.User)}, byLoading))
		}
	}
	if lang.IsForTools(r.path) {
		return links
	}
	for _, place := range l.ends.Keys.Outside(g, index.Files.Ref(r.path)) {
		isNamed = isNamed || template.Is(place.Path)
		if !lang.IsProse(r.path) {
			links = append(links, link{l.nodeOf(readersOf{place.Path}), byPath, 1, nothing})
		}
	}
	if !template.Is(r.path) {
		for _, user := range l.ends.Keys.Listing(r.path) {
			links = append(links, link{user, byPath, guesses[byPath].chance, nothing})
		}
	}
	if isNamed && !l.configures(r.path) && !template.IsPartial(r.path) && !l.Languages.IsSchema(r.path) ||
		lang.IsProse(r.path) {
		return links
	}
	for _, project := range l.projectsAround(r.path) {
		links = append(links, l.guessed(project, byGap))
	}
	return links
}

// configures reports whether a file is some language's configuration or manifest.
func (l *linker) configures(file string) bool { return len(l.configuredBy(file)) > 0 }

func (l *linker) configuredBy(file string) []lang.Language {
	return slices.DeleteFunc(slices.Clone(l.Languages.All()), func(language lang.Language) bool {
		return !language.Info().IsConfig(file) && language.Manifests().ReaderOf(file) == nil
	})
}

// projectsAround returns the projects that a file may be a part of. Configuration is for its own language. Any
// other file is for those that have the nearest manifest, and for those that have none of their own below that.
func (l *linker) projectsAround(file string) (projects []projectOf) {
	all := l.Languages.Programming()
	if own := l.configuredBy(file); len(own) > 0 {
		all = own
	} else if own := openend.Household(l.Languages, file); own != nil && path.Ext(file) != "" && !own.Info().IsSchema() {
		all = []lang.Language{own}
	}
	folder := l.FolderOf(file, all...)
	isBare := !slices.ContainsFunc(all, func(language lang.Language) bool { return l.HasManifest(folder, language) })
	for _, language := range all {
		hasOwn := func(manifest string) bool { return lang.Within(folder, manifest) }
		isApart := slices.ContainsFunc(l.Named(language.Manifests().Names...), hasOwn)
		if isBare || l.HasManifest(folder, language) || !isApart {
			projects = append(projects, projectOf{folder, l.Languages.Named(cmp.Or(language.Info().Host, language.Info().Name))})
		}
	}
	return projects
}
