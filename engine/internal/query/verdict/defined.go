package verdict

// This file finds the uses of names that were defined with no symbol, and no longer are: a template's
// macros and parts, the functions that code gives templates, and those that it assigns to an object.

import (
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

func (j *judge) addLostDefinitions() {
	for _, changed := range j.change.Files {
		l := j.view.Snapshot.Languages.OfSource(changed.Path)
		switch {
		case changed.Old == nil:
		case template.Is(changed.Path):
			j.addLostParts(changed)
			j.addLostFunctions(changed, template.Macros, true)
		case l != nil && !l.Info().IsTest(changed.Path):
			j.addLostFunctions(changed, template.Registered, false)
			j.addLostAssignments(changed, l)
		}
		for name := range lostIn(changed, routeNamesIn) {
			j.addUnreadReversals(name, changed.Path)
		}
	}
}

// lostIn returns the names that a reader finds in a file's old text, and not in its new one.
func lostIn(changed change.File, read func(string) template.Words) words.Set {
	lost := words.Set{}
	for _, name := range read(contentOf(changed.Old)) {
		lost[name] = true
	}
	if len(lost) > 0 {
		for _, name := range read(contentOf(changed.New)) {
			delete(lost, name)
		}
	}
	return lost
}

// isDefined reports whether a reader finds a name in any file that spells it.
func isDefined(name string, list []sighting, read func(string) template.Words) bool {
	for i, s := range list {
		if i > 0 && list[i-1].file == s.file {
			continue
		}
		for _, defined := range read(s.Content) {
			if defined == name {
				return true
			}
		}
	}
	return false
}

// addLostParts adds the places that run a named part of a template, which none defines any more.
func (j *judge) addLostParts(changed change.File) {
	for name := range lostIn(changed, template.Parts) {
		list := j.sightings(words.Set{lastWord(name): true})
		if isDefined(name, list, template.Parts) || j.hasTemplate(name) {
			continue
		}
		for _, s := range list {
			start := max(s.offset+len(s.word)-len(name), 0)
			if strings.HasPrefix(s.Content[start:], name+`"`) &&
				runsPart().MatchString(sighting{file: s.file, offset: start}.near()) {
				j.addBroken(s.file, spanOf(start, name), "no template defines "+name, changed.Path)
			}
		}
	}
}

var runsPart = lazy.Regexp(`(?:\{\{-?\s*template\s+|ExecuteTemplate\([^()]*)"\z`)

// addLostFunctions adds the calls, in templates, of the functions that a file no longer gives them.
func (j *judge) addLostFunctions(changed change.File, read func(string) template.Words, areMacros bool) {
	for name := range lostIn(changed, read) {
		list := j.sightings(words.Set{name: true})
		isGiven := slices.ContainsFunc(list, func(s sighting) bool {
			return s.facts != nil && (s.isNew(s.offset) || s.path == changed.Path) || template.Is(s.path) && s.isBound()
		})
		if isGiven || template.IsBuiltIn(name) || isDefined(name, list, template.Registered) ||
			j.mayBeTemplateFunction(name) {
			continue
		}
		for _, s := range list {
			if template.Is(s.path) && !s.isNew(s.offset) && template.IsCalled(s.Content, s.offset, name, areMacros) {
				j.addBroken(s.file, spanOf(s.offset, name), "templates no longer have "+name, changed.Path)
			}
		}
	}
}

// mayBeTemplateFunction reports whether a function of the project may be given to templates under its own name.
func (j *judge) mayBeTemplateFunction(name string) bool {
	return slices.ContainsFunc(symbolid.NamesOf(j.view)[name], func(id index.ID) bool {
		_, isOld := j.change.Before.Lookup(j.g.Ref(id))
		return j.g.Kind(id).Callable() && (!isOld || hasDecorator(j.g, id))
	})
}

// addLostAssignments adds the uses of a function or a constant that a file no longer assigns.
func (j *judge) addLostAssignments(changed change.File, l lang.Language) {
	if l.Checks().Assigning == nil {
		return
	}
	for name := range lostIn(changed, func(text string) template.Words {
		return matchesIn(text, l.Checks().Assigning())
	}) {
		if len(j.ended[name]) > 0 || len(symbolid.NamesOf(j.view)[name]) > 0 || !isDistinctive(name) {
			continue
		}
		list := j.sightings(words.Set{name: true})
		mayGive := func(s sighting) bool {
			return s.provides() || s.isNew(s.offset) || l.Checks().Assigning().MatchString(s.lineAt(s.offset))
		}
		if slices.ContainsFunc(list, mayGive) {
			continue
		}
		for _, s := range list {
			isUse := s.receiver() == "" && !strings.HasSuffix(s.before(), "$") &&
				!strings.Contains(s.Content, "defined(")
			if l.Checks().RunsInPages {
				isUse = s.receiver() != "" && strings.HasPrefix(s.after(), "(")
			}
			if s.language == l && isUse && !isInString(s.facts, s.offset) {
				j.addBroken(s.file, spanOf(s.offset, name), name+" is gone", changed.Path)
			}
		}
	}
}

// matchesIn yields the first group of each match of a pattern.
func matchesIn(text string, pattern *regexp.Regexp) template.Words {
	return func(yield func(int, string) bool) {
		for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
			if !yield(at[2], text[at[2]:at[3]]) {
				return
			}
		}
	}
}
