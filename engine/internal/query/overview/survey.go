package overview

// This file gathers all that a map may show.

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/suite"
	"ripple/engine/internal/query/testplan"
	"ripple/index"
)

// A Survey is what is known of a folder, with each list in the order of importance.
type Survey struct {
	view         *indexed.View
	g            *index.Graph
	folder, root string
	coverage     coverage.Coverage

	product, tests, generated, schemas, other []item // files; a schema's is one of the product too
	routes                                    []item

	links map[link]int // the number of pairs of files
	core  []Symbol

	entryPoints, tables, types, commands []string
}

// A link leads from a folder to one whose code it uses.
type link struct{ from, to string }

// Take surveys a folder of a project, which is "." for all of it.
func Take(v *indexed.View, folder string) *Survey {
	s := &Survey{view: v, g: v.Graph, folder: folder, root: v.Snapshot.Root(), coverage: coverage.Of(v)}
	product := s.sortFiles()
	s.followUses(product)
	s.entryPoints = s.findEntryPoints(product)
	s.routes = s.findRoutes()
	s.tables = s.declared(index.Columns)
	s.types = s.declared(index.Fields)
	s.commands = s.testCommands()
	return s
}

// isProduct reports whether a symbol is the project's own, written by hand, and no test's.
func (s *Survey) isProduct(id index.ID) bool {
	const aside = index.TestCode | index.Generated
	return s.g.Kind(id) != index.KindOutside && !s.g.Is(id, aside) && !s.g.Is(s.g.FileOf(id), aside)
}

func (s *Survey) holds(id index.ID) bool { return lang.Within(s.folder, s.g.Ref(id).Path) }

// sortFiles puts each file in its list, and returns those of the product.
func (s *Survey) sortFiles() (product []index.ID) {
	for file := range s.view.Project().Below(s.folder) {
		it := item{folder: path.Dir(file), kind: path.Ext(file), weight: 1}
		id, isSource := s.g.Lookup(index.Ref{Path: file})
		switch {
		case !isSource, strings.Contains(path.Base(file), ".min."):
			s.other = append(s.other, it)
		case s.g.Is(id, index.Generated):
			s.generated = append(s.generated, it)
		case s.g.Is(id, index.TestCode):
			s.tests = append(s.tests, it)
		case s.view.Snapshot.Languages.IsSchema(file):
			s.schemas = append(s.schemas, it)
			fallthrough
		default:
			it.name, it.weight = s.describe(id)
			s.product = append(s.product, it)
			product = append(product, id)
		}
	}
	return product
}

// describe names a file, and weighs it by how much its symbols use. The name is empty where it would
// say nothing: of a file that stands for its folder, and of one of a numbered series, which also weighs least.
func (s *Survey) describe(file index.ID) (name string, weight int) {
	const least, most = 4, 400
	full := s.g.Ref(file).Path
	name = strings.TrimSuffix(path.Base(full), path.Ext(full))
	if strings.IndexFunc(name, unicode.IsDigit) == 0 {
		return "", 1
	}
	weight = least
	for id := range s.g.Siblings(file) {
		weight += len(s.g.Uses(id))
	}
	if l := s.view.Snapshot.Languages.OfSource(full); l != nil && slices.Contains(l.Info().Modules.IndexFiles, name) {
		name = ""
	}
	return name, min(weight, most)
}

// naming holds the uses by which code depends on a symbol. The others may lead from a library to its callers' code.
const naming = index.Call | index.ExactCall | index.Read | index.Write | index.Construct | index.Import | index.Extend

// followUses finds which folders use which, and the symbols that most files use.
func (s *Survey) followUses(product []index.ID) {
	g := s.g
	s.links = map[link]int{}
	users := map[index.ID]int{}
	lastUser := make([]index.Optional, g.Len())
	isNew := func(used, file index.ID) bool {
		last := lastUser[used]
		lastUser[used] = index.Some(file)
		return last != index.Some(file)
	}
	for _, file := range product {
		folder := path.Dir(g.Ref(file).Path)
		for id := range g.Siblings(file) {
			for _, edge := range g.Uses(id) {
				other := g.FileOf(edge.Other)
				isWritten := edge.Kinds&naming != 0 && !g.Is(id, index.TestCode)
				if !isWritten || other == file || !s.isProduct(edge.Other) || s.isCallback(id, edge) {
					continue
				}
				if isNew(other, file) {
					s.links[link{folder, path.Dir(g.Ref(other).Path)}]++
				}
				if outer := s.outermost(edge.Other); outer != other && isNew(outer, file) && s.holds(outer) {
					users[outer]++
				}
			}
		}
	}
	for _, id := range heaviest(users) {
		if users[id] > 1 {
			s.core = append(s.core, Symbol{g.Ref(id).String(), users[id]})
		}
	}
}

// isCallback reports whether a symbol only calls a function that it was handed, and so does not depend on it.
func (s *Survey) isCallback(caller index.ID, edge index.Edge) bool {
	isHandedOn := func(user index.Edge) bool { return user.Kinds&index.Read != 0 }
	if edge.Kinds&naming != index.Call || !s.g.Kind(edge.Other).Callable() {
		return false
	}
	if !slices.ContainsFunc(s.g.Users(edge.Other), isHandedOn) { // which spares reading the caller's facts
		return false
	}
	callee := s.g.Ref(edge.Other)
	for use := range s.g.Places(caller) {
		if use.To == callee && use.Origin != index.ByStorage {
			return false
		}
	}
	return true
}

// outermost returns the top-level symbol that one is, or is a member of.
func (s *Survey) outermost(id index.ID) index.ID {
	for s.g.Kind(id) != index.KindFile && s.g.Kind(s.g.Parent(id)) != index.KindFile {
		id = s.g.Parent(id)
	}
	return id
}

// provider returns a symbol in the folder, and outside its tests, that provides a key. One written by hand comes first.
func (s *Survey) provider(key index.ID) (id index.ID, found bool) {
	for _, edge := range s.g.Users(key) {
		if edge.Kinds&index.Provide == 0 || s.g.Is(edge.Other, index.TestCode) || !s.holds(edge.Other) {
			continue
		}
		if !found || !s.isProduct(id) {
			id, found = edge.Other, true
		}
	}
	return id, found
}

// findRoutes lists the endpoints, each in the folder of its path's start.
func (s *Survey) findRoutes() (routes []item) {
	const maxSegments = 3
	for id := range s.g.Space(index.Routes) {
		handler, ok := s.provider(id)
		if !ok {
			continue
		}
		_, url, _ := strings.Cut(s.g.Ref(id).Name, " ")
		segments := strings.FieldsFunc(url, func(r rune) bool { return r == '/' })
		segments = slices.DeleteFunc(segments, func(segment string) bool { return strings.Trim(segment, ".") == "" })
		start := path.Join(".", path.Join(segments[:min(len(segments), maxSegments)]...))
		routes = append(routes, item{folder: start, kind: path.Dir(s.g.Ref(handler).Path), weight: 1})
	}
	return routes
}

// declared names the tables or types that the folder declares in a space, the most used first.
func (s *Survey) declared(space index.Space) []string {
	users := map[string]int{}
	for id := range s.g.Space(space) {
		if _, ok := s.provider(id); ok {
			owner, _, _ := strings.Cut(s.g.Ref(id).Name, ".")
			users[owner] += len(s.g.Users(id))
		}
	}
	return heaviest(users)
}

// testCommands returns those that run all the tests in the folder.
func (s *Survey) testCommands() []string {
	all := suite.Of(s.view)
	inside := slices.DeleteFunc(all.All(), func(n int) bool { return !lang.Within(s.folder, all.Tests[n].Path) })
	return testplan.For(all, inside, 0).Commands
}
