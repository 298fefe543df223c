package join

// This file finds the project's classes by their bases, their heirs and their names.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A lineage knows which classes extend which.
type lineage struct {
	*joiner
	bases, heirs map[symbol][]symbol
	byName       map[string][]symbol // by the last part of the name, in small letters; made when first needed
}

func newLineage(j *joiner) *lineage {
	l := &lineage{joiner: j, bases: map[symbol][]symbol{}, heirs: map[symbol][]symbol{}}
	for u := range j.notableUses() {
		if u.Kind&index.Extend == 0 {
			continue
		}
		heir := u.site().owner()
		if base, ok := j.symbols[wiring.SymbolNode(u.To)]; ok && heir.isClass() &&
			!slices.Contains(l.bases[heir], base) {
			l.bases[heir] = append(l.bases[heir], base)
			l.heirs[base] = append(l.heirs[base], heir)
		}
	}
	return l
}

func (s symbol) isClass() bool     { return s.file != nil && s.facts().Kind.IsType() }
func (s symbol) node() wiring.Node { return wiring.SymbolNode(s.ref()) }

// ancestry returns a class and its bases, in the order in which a member is looked for.
func (l *lineage) ancestry(class symbol) []symbol {
	return index.Ancestry(class, func(c symbol) []symbol { return l.bases[c] })
}

// descent returns a class and all its heirs.
func (l *lineage) descent(class symbol) []symbol {
	return index.Ancestry(class, func(c symbol) []symbol { return l.heirs[c] })
}

// declared returns the member of a name that a class has itself.
func (l *lineage) declared(class symbol, name string) (symbol, bool) {
	member, ok := l.symbols[wiring.SymbolNode(index.Ref{Path: class.Path, Name: class.facts().Name + "." + name})]
	return member, ok
}

// member returns the member of a name that a class has or inherits.
func (l *lineage) member(class symbol, name string) (symbol, bool) {
	for _, c := range l.ancestry(class) {
		if member, ok := l.declared(c, name); ok {
			return member, true
		}
	}
	return symbol{}, false
}

// allMembers returns those that a class has or inherits.
func (l *lineage) allMembers(class symbol) (members []symbol) {
	seen := map[string]bool{}
	for _, c := range l.ancestry(class) {
		for _, member := range c.members() {
			if name := member.ref().Member(); !seen[name] {
				seen[name] = true
				members = append(members, member)
			}
		}
	}
	return members
}

// classOf returns the class that a symbol is a member of.
func (l *lineage) classOf(s symbol) (symbol, bool) {
	if s.file == nil {
		return symbol{}, false
	}
	parent, _ := syntax.Split(s.facts().Name)
	class := l.symbols[wiring.SymbolNode(index.Ref{Path: s.Path, Name: parent})]
	return class, class.isClass()
}

// inheritsOnly reports whether a class has bases that are a library's, and all of those are among some.
func (l *lineage) inheritsOnly(class symbol, names []string) bool {
	found := false
	for _, c := range l.ancestry(class) {
		for _, heir := range c.wiring.Heirs {
			if heir.Class == c.i && !slices.Contains(names, heir.Base) {
				return false
			}
			found = found || heir.Class == c.i
		}
	}
	return found
}

// inheritsVerb reports whether a library's class handles a method of HTTP for its heir.
func (l *lineage) inheritsVerb(class symbol, verb string) bool {
	return slices.ContainsFunc(l.ancestry(class), func(c symbol) bool {
		return slices.ContainsFunc(c.wiring.Heirs, func(heir wiring.Heir) bool {
			return heir.Class == c.i && strings.Contains(heir.Verbs, verb)
		})
	})
}

// classesNamed returns those that a framework may mean by a name, whatever its capitals: the ones
// that have just that name, or else those whose names end in it.
func (l *lineage) classesNamed(name, language string) []symbol {
	if l.byName == nil {
		l.indexNames()
	}
	name = strings.ToLower(name)
	_, last := syntax.Split(name)
	var exact, ending []symbol
	for _, class := range l.byName[last] {
		switch own := strings.ToLower(class.facts().Name); {
		case class.Language != language:
		case own == name:
			exact = append(exact, class)
		case strings.HasSuffix(own, "."+name):
			ending = append(ending, class)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return ending
}

// classesAt returns the class whose file's path, less its extension, ends most as a path does. Of several, that is the
// one in the fewest folders.
func (l *lineage) classesAt(place, language string) []symbol {
	classes := l.classesNamed(path.Base(place), language)
	wanted := strings.Split(strings.ToLower(path.Dir(place)), "/")
	distance := func(class symbol) (unshared, depth int) {
		own := strings.Split(strings.ToLower(path.Dir(class.Path)), "/")
		unshared = len(wanted)
		for depth = len(own); unshared > 0 && depth > 0 && own[depth-1] == wanted[unshared-1]; depth-- {
			unshared--
		}
		return unshared, depth
	}
	slices.SortStableFunc(classes, func(a, b symbol) int {
		unsharedA, depthA := distance(a)
		unsharedB, depthB := distance(b)
		return cmp.Or(unsharedA-unsharedB, depthA-depthB)
	})
	return classes[:min(len(classes), 1)]
}

func (l *lineage) indexNames() {
	l.byName = map[string][]symbol{}
	for _, f := range l.files {
		for i := range f.Symbols {
			if s := (symbol{f, i}); s.isClass() {
				name := strings.ToLower(s.ref().Member())
				l.byName[name] = append(l.byName[name], s)
			}
		}
	}
}
