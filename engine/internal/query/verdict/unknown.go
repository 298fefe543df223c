package verdict

// This file judges the names that a checker cannot find, though something unseen may provide them: a page's
// other scripts, a bundler's imports, or the options of a component.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// gradeOfUnknown grades a name that means nothing to the checker, and that the change has not ended.
func (j *judge) gradeOfUnknown(f *file, name string) grade {
	switch {
	case j.isAmbient(f, name):
		return fine
	case !isEmbedded(f) && j.isProjectName(f, name):
		return broken
	case !isEmbedded(f):
		return suspect
	case j.mayBeOfComponent(f, name):
		return fine
	case j.wasImported(f, name):
		return broken
	}
	return suspect
}

// isEmbedded reports whether a file has code among other text, so that its checker sees only a likeness of it.
func isEmbedded(f *file) bool { return f.language != nil && f.language.Info().Embeds(f.path) }

// isAmbient reports whether code used a name before the change, with nothing to declare or import it.
func (j *judge) isAmbient(f *file, name string) bool {
	if f.language.Info().Modules.Loading != lang.ByImport {
		return false
	}
	if j.unfound[index.Ref{Path: f.path, Name: name}] {
		return true
	}
	isAmbient, isKnown := j.ambient[name]
	if !isKnown {
		isAmbient = slices.ContainsFunc(j.sightings(words.Set{name: true}), func(s sighting) bool {
			return s.language == f.language && s.oldLines == nil && !isEmbedded(s.file) && j.isFree(s)
		})
		j.ambient[name] = isAmbient
	}
	return isAmbient
}

// isFree reports whether a sighting is a bare name that its file does not account for.
func (j *judge) isFree(s sighting) bool {
	d := j.syntaxOf(s.file)
	isBound := func(m syntax.Mention) bool {
		return m.Name == s.word && (m.Scope.Local || m.Scope.Declares || m.Scope.InFile)
	}
	isHere := func(m syntax.Mention) bool { return m.Offset == s.offset && m.Place == syntax.Bare }
	return !d.Star && slices.ContainsFunc(d.Mentions, isHere) && !slices.ContainsFunc(d.Mentions, isBound)
}

// mayBeOfComponent reports whether a framework may give a file's markup a name: it is the framework's
// own, or a variable of the markup, or the file has it as a member, a key or a string.
func (j *judge) mayBeOfComponent(f *file, name string) bool {
	if !lexer.IsName(name) || name[0] == '$' {
		return true
	}
	for offset, word := range (words.Set{name: true}).In(f.Content) {
		if s := (sighting{f, offset, word}); isInString(f.facts, offset) || strings.HasSuffix(s.before(), ` ref="`) ||
			s.isKey() || s.isBound() {
			return true
		}
	}
	return slices.ContainsFunc(symbolid.NamesOf(j.view)[name], func(id index.ID) bool {
		return j.g.Ref(id).Name != name && (j.g.Ref(id).Path == f.path || !j.wasImported(f, name))
	})
}

// wasImported reports whether a file imported a name before the change.
func (j *judge) wasImported(f *file, name string) bool { return j.lostImports(f)[name] }

// lostImports returns the names that a file took from other modules before the change, and no longer does.
func (j *judge) lostImports(f *file) words.Set {
	changed, _ := j.change.File(f.path)
	lost := words.Set{}
	if changed.Old == nil {
		return lost
	}
	for _, binding := range j.view.Snapshot.Languages.Read(f.path, changed.Old).Bindings {
		if lexer.IsName(binding.Name) {
			lost[binding.Name] = true
		}
	}
	for _, binding := range j.syntaxOf(f).Bindings {
		delete(lost, binding.Name)
	}
	return lost
}

// addLostImports adds the names that a file still uses and no longer imports, where a checker lets that pass.
func (j *judge) addLostImports() {
	for _, changed := range j.change.Files {
		f := j.file(changed.Path)
		if f == nil || f.facts == nil || !f.language.Checks().RunsInPages || j.checked[f.path] && isCompiled(f) {
			continue
		}
		for offset, name := range syntax.Loose(f.facts, f.Text, j.lostImports(f).In(f.Content)) {
			if !j.isFree(sighting{f, offset, name}) || j.isAmbient(f, name) ||
				isEmbedded(f) && j.mayBeOfComponent(f, name) {
				continue
			}
			// What a library gave may now be the runtime's.
			finding := Finding{Why: name + " is no longer imported", Because: index.Ref{Path: f.path}}
			finding.IsBroken = j.wasOfProject(changed, name)
			j.add(f, spanOf(offset, name), finding)
		}
	}
}

// wasOfProject reports whether the line that first spelled a name in a file's old text led into the project.
func (j *judge) wasOfProject(changed change.File, name string) bool {
	id, wasIndexed := j.change.Before.Lookup(index.Ref{Path: changed.Path})
	for offset := range (words.Set{name: true}).In(changed.Old.Content) {
		line, _ := changed.Old.Position(offset)
		return wasIndexed && slices.ContainsFunc(j.change.Before.Facts(id).Uses, func(use index.Use) bool {
			return use.Line == line && !use.To.IsOutside() && use.To.Path != changed.Path
		})
	}
	return false
}

// isProjectName reports whether the project declares a name at its top level, or the file did before the change.
func (j *judge) isProjectName(f *file, name string) bool {
	isTopLevel := func(id index.ID) bool {
		return j.g.Parent(id) == j.g.FileOf(id) && j.g.Info(id).Language == f.language.Info().Name
	}
	changed, _ := j.change.File(f.path)
	for range (words.Set{name: true}).In(contentOf(changed.Old)) {
		return true
	}
	// Where nothing is compiled, a name that means nothing must fail, unless an import of everything brings it.
	return slices.ContainsFunc(symbolid.NamesOf(j.view)[name], isTopLevel) || !isCompiled(f) && !j.syntaxOf(f).Star
}
