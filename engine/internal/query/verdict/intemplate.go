package verdict

// This file grades a sighting of an ended name in a template.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/template"
	"ripple/index"
)

func (n *name) inTemplate(s sighting, e ended) grade { return n.inTemplateText(s, e, s.Content, 0) }

// inTemplateText is for a template that starts at an offset of a sighting's file.
func (n *name) inTemplateText(s sighting, e ended, text string, start int) grade {
	loading := n.languageOf(e).Info().Modules.Loading
	isInPath := lang.HasAnyPrefix(s.after(), "/", "-") || strings.HasSuffix(s.before(), "/") ||
		strings.HasSuffix(s.before(), "-")
	if isInPath || s.provides() || !e.isMember && loading != lang.ByName && !e.kind.Callable() {
		return fine
	}
	isCalled := strings.HasPrefix(s.after(), "(")
	isCode := s.isTemplateCode(text, start) ||
		n.languageOf(e).Checks().RunsInPages && (isCalled && s.isInScript() || n.isHelper(s, e))
	isOnValue := strings.HasSuffix(s.before(), ".") || strings.HasSuffix(s.before(), "->")
	switch {
	case !isCode || n.isLocalIn(s.file) && !isOnValue || isOnValue && !e.isMember && loading != lang.ByName:
		return fine
	case !isOnValue && template.IsBuiltIn(s.word):
		return min(n.byNameAlone(e), suspect)
	case !isOnValue && e.kind == index.KindFunction && n.isCalledAsGiven(s, e) && n.byNameAlone(e) != fine:
		return broken
	case !e.isCode() && loading == lang.ByImport && n.languageOf(e).Checks().IsCompiled != nil:
		return min(n.byNameAlone(e), suspect) // it may be data, which a type only describes
	}
	return n.byNameAlone(e)
}

// isLocalIn reports whether a template gives the name a value itself.
func (n *name) isLocalIn(f *file) bool {
	isLocal, isKnown := n.local[f]
	if !isKnown {
		isLocal = slices.ContainsFunc(n.sightings, func(s sighting) bool {
			return s.file == f && (s.provides() || s.isBound())
		})
		n.local[f] = isLocal
	}
	return isLocal
}

// isCalledAsGiven reports whether a sighting calls a function that any template could: a global or a registered one.
func (n *name) isCalledAsGiven(s sighting, e ended) bool {
	isGlobal := e.language.Info().Modules.Loading == lang.ByName && strings.HasPrefix(s.after(), "(") &&
		e.language.Info().Owns(s.path)
	return (e.isGivenToTemplates || isGlobal) && template.IsCalled(s.Content, s.offset, s.word, false)
}

// isHelper reports whether a sighting is a template's variable that a method gave, as no other language spells it.
func (n *name) isHelper(s sighting, e ended) bool {
	isForeign := func(other sighting) bool { return other.facts != nil && other.language != n.languageOf(e) }
	if !e.isMember || !e.kind.Callable() || slices.ContainsFunc(n.sightings, isForeign) {
		return false
	}
	for offset := range template.Variables(s.path, s.Content) {
		if offset == s.offset {
			return true
		}
	}
	return false
}

// isInScript reports whether a sighting is in a script of a page.
func (s sighting) isInScript() bool {
	return strings.LastIndex(s.before(), "<script") > strings.LastIndex(s.before(), "</script")
}

// isTemplateCode reports whether a sighting is in the code of a template that starts at an offset of its file.
func (s sighting) isTemplateCode(text string, start int) bool {
	if s.templateCode[start] == nil {
		s.templateCode[start] = template.NameOffsets(s.path, text)
	}
	return s.templateCode[start][s.offset-start] || lang.HasAnySuffix(s.before(), "|", "{% ")
}

var binding = lazy.Regexp(`(?:\bfor|\bas|\bwith|\blet|\bconst|\bfunction|\bmacro|\|)\s*(?:[\w, ]*,\s*)?\z`)

// isBound reports whether a sighting is the variable of a loop or a block.
func (s sighting) isBound() bool {
	line := s.lineBefore()
	return binding().MatchString(line) && (!strings.HasSuffix(line, "|") || lang.HasAnyPrefix(s.after(), "|", ","))
}
