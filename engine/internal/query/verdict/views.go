package verdict

// This file finds the places that ask for a removed template by its short name, as in view("loans.show").

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

var (
	viewsFolder = lazy.Regexp(`(?i)^(?:.*/)?(?:views?|templates?)/`)
	rendering   = lazy.Regexp(`(?i)(?:view\w*|render\w*|include\w*|extends|partial|template|layout|@each|@component|View::make)` +
		`["']?[ (=:>\[]*\z`)
	viewStart = lazy.Regexp(`["'][\w./-]*\z`)
)

// viewName returns a template's path below its folder of views, without extensions or a partial's mark. It is ""
// for any other file.
func viewName(file string) string {
	folder := viewsFolder().FindString(file)
	if folder == "" || !template.Is(file) {
		return ""
	}
	return template.Stem(file[len(folder):])
}

func (j *judge) addLostViews() {
	lost := map[string]string{}
	for _, removed := range j.removedFiles() {
		if name := viewName(removed); name != "" {
			lost[name] = removed
		}
	}
	if len(lost) == 0 {
		return
	}
	j.addNamespacedViews(lost)
	for _, file := range j.view.Snapshot.Paths() {
		delete(lost, viewName(file))
	}
	lastWords := words.Set{}
	for name := range lost {
		lastWords[lastWord(name)], lastWords["_"+lastWord(name)] = true, true
	}
	for _, s := range j.sightings(lastWords) {
		line := s.lineBefore()
		j.addLostComponent(s, lost)
		start := viewStart().FindString(line)
		if start == "" || !strings.HasPrefix(s.after(), start[:1]) || s.facts == nil && !template.Is(s.path) {
			continue
		}
		spelled := start[1:] + s.word
		removed := lost[strings.ReplaceAll(strings.ReplaceAll("/"+spelled, ".", "/"), "/_", "/")[1:]]
		if beside := lost[path.Join(path.Dir(viewName(s.path)), spelled)]; removed == "" &&
			strings.HasPrefix(path.Base(beside), "_") {
			removed = j.unlessShared(beside, spelled)
		}
		asking := rendering().FindString(strings.TrimSuffix(line, start))
		if (removed == "" || asking == "") && s.facts != nil && !s.isNew(s.offset) {
			removed, asking = j.lostByEnd(lost, spelled), askingCall(strings.TrimSuffix(line, start), spelled)
		}
		if removed != "" && asking != "" && !lang.HoldsAny(asking, "If", "First", "Exists") {
			span := spanOf(s.offset+len(s.word)-len(spelled), spelled)
			j.addBroken(s.file, span, "the template "+spelled+" is gone", removed)
		}
	}
}

var (
	renderingCall = lazy.Regexp(`(?i)(?:render|template|\bview)\w*\((?:[\w.&]+, *){0,3}\z`)
	showingCall   = lazy.Regexp(`(?i)(?:page|view|html|show)\w*\((?:[\w.&]+, *){0,3}\z`)
	componentTag  = lazy.Regexp(`<x-([\w.-]*)\z`)
)

// askingCall returns the open call at the end of a text, if that may take a template's name. It is "" for any other.
func askingCall(text, name string) string {
	if strings.ContainsAny(name, "-_/") {
		return cmp.Or(renderingCall().FindString(text), showingCall().FindString(text))
	}
	return renderingCall().FindString(text)
}

// lostByEnd returns a removed template whose short name ends in a path, if no other's does.
func (j *judge) lostByEnd(lost map[string]string, spelled string) string {
	for _, name := range slices.Sorted(maps.Keys(lost)) {
		if strings.HasSuffix("/"+name, "/"+spelled) && !j.hasTemplate(spelled) {
			return lost[name]
		}
	}
	return ""
}

// hasTemplate reports whether a name may be that of a template, or of a part that the change defines in one.
func (j *judge) hasTemplate(name string) bool {
	for _, changed := range j.change.Files {
		for _, part := range template.Parts(contentOf(changed.New)) {
			if part == name {
				return true
			}
		}
	}
	return slices.ContainsFunc(j.view.Snapshot.Paths(), func(file string) bool {
		return template.Is(file) &&
			(strings.HasSuffix("/"+template.Stem(file), "/"+name) || strings.HasSuffix("/"+file, "/"+name))
	})
}

var viewSpace = lazy.Regexp(`@(\w+)/[\w./-]*\z`)

// addNamespacedViews adds the paths such as @Shop/loans/show.html, where a removed template of
// that name was below a folder that is named for the namespace, and no other is.
func (j *judge) addNamespacedViews(lost map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(lost)) {
		for _, s := range j.sightings(words.Set{lastWord(name): true}) {
			match := viewSpace().FindStringSubmatch(s.lineBefore())
			if match == nil || match[0]+s.word != "@"+match[1]+"/"+name || !strings.HasPrefix(s.after(), ".") {
				continue
			}
			isInSpace := func(file string) bool {
				return strings.HasSuffix(template.Stem(file), "/"+name) &&
					strings.Contains(fold(strings.ReplaceAll(file, "/", "")), fold(match[1]))
			}
			// An override of a library's template is in a folder of its own, and the library still has one.
			isOverride := strings.Contains(lost[name], "/bundles/") || strings.HasPrefix(lost[name], "app/Resources/")
			if isInSpace(lost[name]) && !isOverride && !slices.ContainsFunc(j.view.Snapshot.Paths(), isInSpace) {
				spelled := match[0] + s.word
				j.addBroken(s.file, spanOf(s.offset-len(match[0]), spelled), "the template "+spelled+" is gone", lost[name])
			}
		}
	}
}

// addLostComponent adds a sighting that ends the tag of a removed template, unless a class now stands for that.
func (j *judge) addLostComponent(s sighting, lost map[string]string) {
	match := componentTag().FindStringSubmatch(s.lineBefore())
	if match == nil || !lang.HasAnyPrefix(s.after(), " ", "\n", "/", ">") {
		return
	}
	tag := match[1] + s.word
	name := "components/" + strings.ReplaceAll(tag, ".", "/")
	key, isKnown := j.g.Lookup(index.Components.Ref(words.Kebab("x-" + tag)))
	if lost[name] != "" && !j.hasTemplate(name+"/index") && (!isKnown || len(keys.Providers(j.g, key)) == 0) {
		j.addBroken(s.file, spanOf(s.offset-len(match[1]), tag), "the component "+tag+" is gone", lost[name])
	}
}

// unlessShared returns a removed partial, or "" if another folder has one of its name, which may be inherited.
func (j *judge) unlessShared(removed, name string) string {
	if slices.ContainsFunc(j.view.Snapshot.Paths(), func(file string) bool {
		return path.Base(viewName(file)) == name
	}) {
		return ""
	}
	return removed
}
