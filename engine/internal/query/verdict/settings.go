package verdict

// This file judges the paths by which strings and settings name a type, and the arguments that settings give one.

import (
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

var namespace = lazy.Regexp(`(?m)^(?:<\?\w+\s+)?(?:namespace|package)\s+([\w.\\]+)`)

// namespaceOf returns the one that a text declares, or "".
func namespaceOf(text string) string {
	if match := namespace().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// inNamespace grades an ended type's name after a namespace. It is false if the type was in none.
func (n *name) inNamespace(e ended, spelled string) (grade, bool) {
	changed, _ := n.change.File(e.Path)
	old := namespaceOf(contentOf(changed.Old))
	spelled = strings.TrimLeft(strings.ReplaceAll(spelled, `\\`, `\`), `@?\`)
	isThere := slices.ContainsFunc(symbolid.NamesOf(n.view)[n.word], func(id index.ID) bool {
		f := n.file(n.g.Ref(id).Path)
		return f == nil || namespaceOf(f.Content) == old
	})
	switch {
	case old == "" || !e.kind.IsType() || e.isMember || !strings.ContainsAny(spelled, `.\`) && spelled != old:
		return fine, false
	case spelled == old && !isThere:
		return broken, true
	}
	return fine, true
}

// addNamedArguments adds the settings that give a constructor an argument by a name that it has lost.
func (j *judge) addNamedArguments(c callee) {
	if j.g.Kind(c.id) != index.KindConstructor || len(c.old) != 1 || len(c.now) != 1 {
		return
	}
	lost := words.Set{}
	for _, p := range c.old[0].parameters {
		lost[p.name] = true
	}
	for _, p := range c.now[0].parameters {
		delete(lost, p.name)
	}
	// The type is named above it, in the same paragraph, and no other one is named between them.
	holder := j.g.Ref(j.g.Parent(c.id)).Member()
	above := regexp.MustCompile(`\\` + regexp.QuoteMeta(holder) + `["']?:?[ \t]*\n` +
		`(?:[ \t]+[$a-z_-][^\n]*\n)*[ \t]+\$\z`)
	for _, s := range j.sightings(lost) {
		if s.facts == nil && strings.HasPrefix(s.after(), ":") && above.MatchString(s.paragraphBefore()) {
			finding := Finding{Why: holder + " has no parameter " + s.word, Because: c.Ref, IsBroken: true}
			j.add(s.file, spanOf(s.offset, s.word), finding)
		}
	}
}

// paragraphBefore returns the text between a sighting and the last blank line before it.
func (s sighting) paragraphBefore() string {
	return s.before()[strings.LastIndex(s.before(), "\n\n")+1:]
}
