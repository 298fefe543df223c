package verdict

// This file follows the modules that pass on all the names of others.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// mayImportFromLibrary reports whether an error is about a module of the project that passes on all the names of a
// library. If that is not installed, the checker knows none of them.
func (j *judge) mayImportFromLibrary(f *file, e analysis.Error) bool {
	return slices.ContainsFunc(j.syntaxOf(f).Mentions, func(m syntax.Mention) bool {
		isNamed := m.Place == syntax.Module && strings.Contains(e.Message, m.Name)
		return isNamed && j.passesOnLibrary(j.moduleAt(f, m), map[*file]bool{})
	})
}

// passesOnLibrary reports whether a file, which may be nil, passes on all the names of another, and
// imports a library.
func (j *judge) passesOnLibrary(f *file, seen map[*file]bool) bool {
	if f == nil || f.facts == nil || seen[f] || !j.syntaxOf(f).Star {
		return false
	}
	seen[f] = true
	return slices.ContainsFunc(j.syntaxOf(f).Mentions, func(m syntax.Mention) bool {
		if m.Place != syntax.Module {
			return false
		}
		module := j.moduleAt(f, m)
		return module == nil || j.passesOnLibrary(module, seen)
	})
}

// moduleAt returns the file of the project that an import names, or nil.
func (j *judge) moduleAt(f *file, m syntax.Mention) *file {
	line, _ := f.Position(m.Offset)
	var module *file
	for _, use := range f.facts.Uses { // in a dotted path, the last is the module
		if use.Line == line && use.Kind == index.Import && !use.To.IsOutside() && use.To.Name == "" {
			module = j.file(use.To.Path)
		}
	}
	return module
}
