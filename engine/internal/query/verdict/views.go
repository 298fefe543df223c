package verdict

// This file finds the places that ask for a removed template by its short name, as in view("loans.show").

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/template"
	"ripple/index"
)

var (
	viewsFolder = lazy.Regexp(`(?i)^(?:.*/)?(?:views|templates)/`)
	rendering   = lazy.Regexp(`(?i)(?:view\w*|render\w*|include\w*|extends|partial|template|layout|@each|@component|View::make)` +
		`["']?[ (=:>\[]*\z`)
	viewStart = lazy.Regexp(`["'][\w./-]*\z`)
)

// viewName returns a template's path below its folder of views, without extensions or a partial's mark. It is "" for any other file.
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
	for _, file := range j.view.Snapshot.Paths() {
		delete(lost, viewName(file))
	}
	lastWords := words.Set{}
	for name := range lost {
		lastWords[lastWord(name)], lastWords["_"+lastWord(name)] = true, true
	}
	for _, s := range j.sightings(lastWords) {
		line := s.lineBefore()
		start := viewStart().FindString(line)
		if start == "" || !strings.HasPrefix(s.after(), start[:1]) || s.facts == nil && !template.Is(s.path) {
			continue
		}
		spelled := start[1:] + s.word
		removed := lost[strings.ReplaceAll(strings.ReplaceAll("/"+spelled, ".", "/"), "/_", "/")[1:]]
		if beside := lost[path.Join(path.Dir(viewName(s.path)), spelled)]; removed == "" && strings.HasPrefix(path.Base(beside), "_") {
			removed = j.unlessShared(beside, spelled)
		}
		asking := rendering().FindString(strings.TrimSuffix(line, start))
		if removed != "" && asking != "" && !lang.HoldsAny(asking, "If", "First", "Exists") {
			finding := Finding{Why: "the template " + spelled + " is gone", Because: index.Ref{Path: removed}, IsBroken: true}
			j.add(s.file, spanOf(s.offset+len(s.word)-len(spelled), spelled), finding)
		}
	}
}

// unlessShared returns a removed partial, or "" if another folder has one of its name, which may be inherited.
func (j *judge) unlessShared(removed, name string) string {
	if slices.ContainsFunc(j.view.Snapshot.Paths(), func(file string) bool { return path.Base(viewName(file)) == name }) {
		return ""
	}
	return removed
}
