package verdict

// This file finds the code that asks for a translation which is gone.

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/catalog"
	"ripple/engine/internal/lang/template"
	"ripple/index"
)

// lostTranslations returns the keys that no catalog of the source language has any more, each with the file that
// had it.
func (j *judge) lostTranslations() map[string]string {
	lost := map[string]string{}
	for _, changed := range j.change.Files {
		if !catalog.Is(changed.Path) {
			continue
		}
		old, wasRead := catalog.Keys(changed.Path, contentOf(changed.Old))
		now, isRead := catalog.Keys(changed.Path, contentOf(changed.New))
		if f := j.file(changed.Path); !isRead && wasRead && f != nil && path.Ext(f.path) == ".json" && contentOf(changed.Old) != "" {
			j.addBroken(f, index.Span{}, "the catalog is no longer valid JSON", f.path)
		}
		if !isRead && wasRead {
			j.gaps = append(j.gaps, changed.Path+" cannot be read, so its translations are not known: mend its syntax")
			continue
		}
		for key := range old {
			if !now[key] && !catalog.IsEnglish(lost[key]) {
				lost[key] = changed.Path
			}
		}
	}
	if len(lost) == 0 {
		return nil
	}
	catalogs := slices.DeleteFunc(slices.Clone(j.view.Snapshot.Paths()), func(file string) bool {
		return !catalog.Is(file)
	})
	if slices.ContainsFunc(catalogs, catalog.IsEnglish) { // the others fall back on it
		catalogs = slices.DeleteFunc(catalogs, func(file string) bool { return !catalog.IsEnglish(file) })
		maps.DeleteFunc(lost, func(_, file string) bool { return !catalog.IsEnglish(file) })
	}
	for _, file := range catalogs {
		if f := j.file(file); f != nil {
			provided, _ := catalog.Keys(file, f.Content)
			maps.DeleteFunc(lost, func(key, _ string) bool { return provided[key] })
		}
	}
	return lost
}

var (
	translating = lazy.Regexp(`(?i)(?:` +
		`(?:\b|\$)(?:t|tc|tr|_|__|getMessage|instant|(?:trans_)?choice|trans(?:lat\w*)?|i18n\w*|keypath)` +
		`["']?[ (=:{]*|` +
		`\b(?:lang|Lang::get|_t|\w*(?:Translat|Locali[sz])\w*)\(\s*|` +
		`(?:FormattedMessage\s+|formatMessage\(\{\s*)id[=: {]*)\z`)
	filtering = lazy.Regexp(`\A.\s*\|\s*(?:t|trans\w*|i18n)\b`)
	labelling = lazy.Regexp(`(?i)\b(?:id|label|message|placeholder|help)["']?[ =:>{]+\z`)
	keyStart  = lazy.Regexp(`["'\x60][\w.:-]*\z`)
)

func (j *judge) addLostTranslations() {
	lost := j.lostTranslations()
	lastWords := words.Set{}
	for key := range lost {
		lastWords[lastWord(key)] = true
	}
	for _, s := range j.sightings(lastWords) {
		line := s.lineBefore()
		start := keyStart().FindString(line)
		if start == "" || !strings.HasPrefix(s.after(), start[:1]) || s.facts == nil && !template.Is(s.path) {
			continue
		}
		spelled := start[1:] + s.word
		lead := sighting{file: s.file, offset: s.offset - len(start)}.near()
		isAsked := translating().MatchString(strings.TrimRight(lead, " \t\n")) || filtering().MatchString(s.after()) ||
			strings.Contains(spelled, ".") && labelling().MatchString(lead)
		for _, key := range meanings(s, spelled, isAsked) {
			if file := lost[key]; file != "" && (isAsked || strings.Contains(spelled, ".")) {
				finding := Finding{Why: "no translation has the key " + key, Because: index.Ref{Path: file}, IsBroken: isAsked}
				j.add(s.file, spanOf(s.offset+len(s.word)-len(spelled), spelled), finding)
			}
		}
	}
}

var scoping = lazy.Regexp(`(?:useTranslations|getTranslations|keyPrefix|namespace)\s*[(:=]\s*["']([\w.-]+)["']`)

// meanings returns the keys that a string may stand for: after a namespace, in a scope that its file
// sets, or below the path of its template.
func meanings(s sighting, spelled string, isAsked bool) []string {
	if _, key, hasNamespace := strings.Cut(spelled, ":"); hasNamespace {
		return []string{key}
	}
	if _, view, isView := strings.Cut(s.path, "views/"); isView && strings.HasPrefix(spelled, ".") {
		name, _, _ := strings.Cut(path.Base(view), ".")
		return []string{
			strings.ReplaceAll(path.Join(path.Dir(view), strings.TrimPrefix(name, "_")), "/", ".") + spelled,
		}
	}
	if scopes := scoping().FindAllStringSubmatch(s.Content, 2); len(scopes) == 1 && isAsked {
		return []string{scopes[0][1] + "." + spelled}
	}
	return []string{spelled}
}
