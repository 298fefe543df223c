package verdict

// This file finds the uses of what a component's options no longer give it.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// isOnComponent reports whether a name is a member of the component itself, whose type no checker is shown.
func isOnComponent(f *file, offset int) bool {
	return isEmbedded(f) && sighting{file: f, offset: offset}.receiver() == "this"
}

func (j *judge) addLostOptions() {
	for _, changed := range j.change.Files {
		f := j.file(changed.Path)
		if f == nil || f.facts == nil || changed.Old == nil || f.language.Checks().Options == nil {
			continue
		}
		now := f.language.Checks().Options(f.path, f.Content)
		for name := range f.language.Checks().Options(f.path, changed.Old.Content) {
			if now != nil && !now[name] {
				j.addLostOption(f, name)
			}
		}
	}
}

func (j *judge) addLostOption(home *file, name string) {
	list := j.sightings(words.Set{name: true})
	gives := func(s sighting) bool {
		return s.file != home && s.language == home.language && s.language.Checks().Options(s.path, s.Content)[name]
	}
	// A mixin may give it, whether the component names that or all have it.
	isMixedIn := slices.ContainsFunc(symbolid.NamesOf(j.view)[name], func(id index.ID) bool {
		return j.g.Ref(id).Name != name && j.g.Info(id).Language == home.language.Info().Name
	})
	mayBeMixedIn := isMixedIn || lang.HoldsAny(home.Content, "mixins", "extends")
	for _, s := range list {
		var isSure bool
		switch {
		case s.isNew(s.offset) || s.language != home.language || isInString(s.facts, s.offset):
			continue
		case s.file == home && (s.receiver() == "this" || !s.isInScript() && j.isFree(s)):
			isSure = !mayBeMixedIn
		case s.file != home && s.receiver() != "" && strings.HasPrefix(s.after(), "(") && isDistinctive(name) &&
			lang.HoldsAny(s.lineBefore(), "$refs", "$parent", "$root") && !slices.ContainsFunc(list, gives):
			isSure = !isMixedIn
		default:
			continue
		}
		why := lang.Stem(home.path) + " no longer has " + name
		j.add(s.file, spanOf(s.offset, name), Finding{Why: why, Because: index.Ref{Path: home.path}, IsBroken: isSure})
	}
}
