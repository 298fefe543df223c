package impact

// This file finds the code that can make a framework run something: a command, or the handler of a request.

import (
	"slices"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/openend"
	"ripple/index"
)

// demandOf returns what runs the code of a symbol's file, if a framework finds that by its path for one job.
func (l *linker) demandOf(id index.ID) (lang.Demand, bool) {
	demand, ok := l.declaredDemand(id)
	return demand, ok && !demand.IsTemplate && !l.ends.IsImported(l.g.FileOf(id), false)
}

func (l *linker) declaredDemand(id index.ID) (lang.Demand, bool) {
	name := l.g.Ref(id).Path
	if demandOf := l.Languages.OfSource(name).Tests().DemandOf; demandOf != nil {
		return demandOf(name)
	}
	return lang.Demand{}, false
}

// isRunByTemplates reports whether a symbol is registered for templates to run, and some are seen to name it.
func (l *linker) isRunByTemplates(id index.ID) bool {
	demand, _ := l.declaredDemand(id)
	if demand.Renames != nil && demand.Renames().MatchString(l.Code(id)) {
		return false
	}
	return demand.IsTemplate && slices.ContainsFunc(l.ends.Of(id), func(end openend.End) bool {
		return end.Cause == openend.InTemplate
	})
}

// demanders returns links to the tests that import such a file, and to the code that may have the framework run it.
func (l *linker) demanders(loaded index.ID, demand lang.Demand) (links []link) {
	for _, importer := range l.ends.Importers(loaded) {
		links = append(links, l.guessed(loadersOf{file: importer}, byLoading))
	}
	if demand.IsRequest {
		links = append(links, l.guessed(unjoined{}, byUnjoinedRequest))
	}
	for file := range l.g.Files() {
		if l.householdOf(file.ID) != l.householdOf(loaded) || !l.Spells(file, demand.Words...) {
			continue
		}
		spells := func(id index.ID) bool { return id != file.ID && lang.HoldsAny(l.Code(id), demand.Words...) }
		symbols := slices.Collect(l.g.Siblings(file.ID))
		isRenamed := !slices.ContainsFunc(symbols, spells) // by an import, so any function may use it
		for _, id := range symbols {
			if l.g.Is(id, index.TestCode) || isRenamed && l.g.Kind(id).Callable() || spells(id) {
				links = append(links, link{id, byLaunch, 1, nothing})
			}
		}
	}
	return links
}

// minRequesters is the number of tests with joined requests from which a suite's way of sending them counts as known.
const minRequesters = 20

var (
	spellsPath  = lazy.Regexp("[\"'`}](?:/[\\w{$\"'`]|https?://(?:localhost|127\\.))")
	namesClient = lazy.Regexp(`(?i)client|browser|driver|selenium|playwright|[wa]sgi|(?:sub|child_)process|spawn|` +
		`(?:\b|live|_)server|request_?factory|\b(?:app|page|visit|urlopen|urlpatterns|resolve|get_resolver)\b`)
)

// mayRequest returns links to the test code that shows any sign of a request: a path, or the name of
// something that sends one. Set-up makes a client for all its tests, so there only a path counts.
func (l *linker) mayRequest() (links []link) {
	for file := range l.g.Files() {
		if !l.g.Is(file.ID, index.TestCode) {
			continue
		}
		for id := range l.g.Siblings(file.ID) {
			isWhole := id == file.ID && !l.g.Is(id, index.TestCase) || l.g.Kind(id).IsType()
			if isWhole {
				continue
			}
			code := l.Code(id)
			isShared := l.g.Is(id, index.SetUp) || !l.g.Kind(id).Callable() && id != file.ID
			if spellsPath().MatchString(code) || !isShared && namesClient().MatchString(code) {
				links = append(links, link{to: id})
			}
		}
	}
	return links
}
