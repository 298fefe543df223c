package unused

// This file tells the symbols that may run though no resolved use leads to them.

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/source"
	"ripple/index"
)

// A judge reads declarations for what the graph does not say of them.
type judge struct {
	*marker
	reader  indexed.Reader
	foreign map[index.ID]map[index.ID]bool // by file, its types that name a base from outside the project
}

// isEntry reports whether the language itself runs a symbol, or whether it is not for us to judge.
func (j *judge) isEntry(id index.ID) bool {
	name := j.g.Ref(id).Member()
	g := j.g
	isMember := g.Kind(g.Parent(id)).IsType()
	isSpecial := name == "_" || strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
	isImplicit := !isMember && (g.Is(id, index.Implicit) || isSpecial)
	return !g.Is(id, index.TestCode) && (g.Is(id, index.Generated) || isImplicit)
}

var attribute = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*(@\w|#\[)`) })

// isRegistered reports whether merely declaring a symbol may hand it to someone: it has a decorator or an
// attribute, is a value made by a call, or is a type with a base from a library.
func (j *judge) isRegistered(id index.ID) bool {
	if j.g.Is(id, index.TestCode) {
		return false
	}
	text, ok := j.reader.Plain(j.g.Ref(id).Path)
	if !ok {
		return true
	}
	if j.hasForeignBase(id, map[index.ID]bool{}) {
		return true
	}
	return slices.ContainsFunc(j.g.Symbol(id).Decls, func(d index.Decl) bool {
		isComputed := j.g.Kind(id) == index.KindValue && strings.Contains(text[d.Name:d.End], "(")
		return isComputed || attribute().MatchString(text[d.Start:d.Name])
	})
}

var counted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w+[ \t]*(?://.*)?$|\biota\b`) })

// holdsPlace reports whether a symbol is one of a run of counted constants: to delete it would renumber the rest.
func (j *judge) holdsPlace(id index.ID) bool {
	if j.g.Kind(id) != index.KindValue || j.g.Is(id, index.TestCode) {
		return false
	}
	text, ok := j.reader.Plain(j.g.Ref(id).Path)
	d := j.g.Symbol(id).Decls[0]
	return ok && counted().MatchString(text[d.Name:d.End])
}

// hasForeignBase reports whether a type inherits from outside the project.
// The library may then call any of its methods.
func (j *judge) hasForeignBase(typ index.ID, seen map[index.ID]bool) bool {
	if !j.g.Kind(typ).IsType() || seen[typ] {
		return false
	}
	seen[typ] = true
	file := j.g.FileOf(typ)
	if j.foreign[file] == nil {
		j.foreign[file] = j.withForeignBases(file)
	}
	return j.foreign[file][typ] || slices.ContainsFunc(j.g.Uses(typ), func(e index.Edge) bool {
		return e.Kinds&index.Extend != 0 && j.hasForeignBase(e.Other, seen)
	})
}

// withForeignBases returns the types of a file that name a base which is not resolved to one of the project's types.
func (j *judge) withForeignBases(file index.ID) map[index.ID]bool {
	types := map[index.ID]bool{}
	path := j.g.Ref(file).Path
	text, ok := j.reader.Plain(path)
	if !ok {
		return types
	}
	d := j.reader.View.Snapshot.Languages.Read(path, source.New(text))
	resolved := map[int]bool{}
	for _, use := range j.g.Facts(file).Uses {
		if base, ok := j.g.Lookup(use.To); use.Kind&index.Extend != 0 && ok && j.g.Kind(base).IsType() {
			resolved[d.Text.LineStart(use.Line)+use.Col-1] = true
		}
	}
	var unknown []int
	for _, m := range d.Mentions {
		if m.Kind&index.Extend != 0 && !resolved[m.Offset] {
			unknown = append(unknown, m.Offset)
		}
	}
	slices.Sort(unknown)
	for id := range j.g.Siblings(file) {
		for _, decl := range j.g.Symbol(id).Decls {
			if i, _ := slices.BinarySearch(unknown, decl.Name); i < len(unknown) && unknown[i] < decl.Body {
				types[id] = true
			}
		}
	}
	return types
}

// nameStart matches a string that a name may be built from: "visit_" + kind, or "on${event}".
var nameStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("[\"'`]([A-Za-z_]\\w+)(?:[\"'`]\\s*\\+|%s|\\$?\\{)")
})

// computedNames returns a test for the functions whose names may be put together at run time.
func (j *judge) computedNames() func(index.ID) bool {
	starts := map[string]bool{}
	for file := range j.g.Files() {
		text, _ := j.reader.Plain(file.Path)
		for _, literal := range j.g.Facts(file.ID).Strings {
			const margin = 8 // for its quotes, and for what follows them
			if literal.End > len(text) {
				break
			}
			around := text[max(literal.Start-1, 0):min(literal.End+margin, len(text))]
			for _, match := range nameStart().FindAllStringSubmatch(around, -1) {
				starts[match[1]] = true
			}
		}
	}
	return func(id index.ID) bool {
		name := j.g.Ref(id).Member()
		for i, r := range name {
			if i > 0 && (name[i-1] == '_' || unicode.IsUpper(r)) && starts[name[:i]] {
				return j.g.Kind(id).Callable()
			}
		}
		return false
	}
}

// isPublic reports whether code outside the project may use a symbol.
func (j *judge) isPublic(id index.ID) bool {
	ref := j.g.Ref(id)
	g := j.g
	if g.Is(id, index.Public|index.TestCode) {
		return !g.Is(id, index.TestCode)
	}
	// Where nothing hides a member, whoever is handed a value can use it, though its type has no public name.
	l := j.reader.View.Snapshot.Languages.OfSource(ref.Path)
	if parent := g.Parent(id); g.Kind(parent).IsType() {
		isOpen := l != nil && l.Info().Types.ModulesAreValues && !strings.ContainsAny(ref.Member()[:1], "_#")
		if !isOpen || g.Is(parent, index.Public) {
			return false
		}
		return j.reach[parent] != unreached || j.hasUser(parent, false) || j.isPublic(parent)
	}
	return slices.ContainsFunc(g.Users(id), func(e index.Edge) bool { return j.passesOn(e, id) })
}

// passesOn reports whether an edge is the import of a symbol by a file that makes no use of it.
func (j *judge) passesOn(edge index.Edge, id index.ID) bool {
	file := j.g.FileOf(edge.Other)
	if edge.Kinds != index.Import || j.g.Is(file, index.TestCode) {
		return false
	}
	return !slices.ContainsFunc(j.g.Users(id), func(e index.Edge) bool {
		return e.Kinds != index.Import && j.g.FileOf(e.Other) == file
	})
}
