package impact

// This file says where the search for tests starts, beside the changed symbols: at the files whose
// loading may now fail, at the types whose fields have changed, and at the gaps.

import (
	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// A start is the relay that leads from something changed or unknown to one node. A path ends with it.
type start struct {
	ref index.Ref
	to  link
}

func (s start) links(*linker) []link { return []link{s.to} }

// A starter gathers the starts.
type starter struct {
	*Tests
	view  *indexed.View
	found []link
}

func (s *starter) add(ref index.Ref, to node, why guess) {
	s.addLink(ref, link{to, why, guesses[why].chance, nothing})
}

func (s *starter) addLink(ref index.Ref, to link) {
	s.found = append(s.found, link{s.nodeOf(start{ref, to}), resolved, 1, nothing})
}

func (t *Tests) otherStarts(v *indexed.View, gaps coverage.Reach) []link {
	s := &starter{Tests: t, view: v}
	c := t.result.Change
	for _, seed := range c.Symbols {
		s.addSeed(seed)
	}
	for _, path := range c.Reimported {
		if file, ok := s.g.Lookup(index.Ref{Path: path}); ok {
			s.addLoading(s.g.Ref(file), file)
		}
	}
	for i := range t.result.Hits {
		if hit := &t.result.Hits[i]; hit.Broken {
			s.addLoading(t.result.ViaRef(hit.Link), hit.ID)
		}
	}
	for _, alarm := range c.Alarms {
		s.addAlarm(alarm)
	}
	s.addRemoved()
	for _, path := range c.Templates {
		s.add(index.Ref{Path: path}, s.nodeOf(readersOf{path}), byTemplate)
	}
	for _, path := range gaps.Files {
		s.addGap(path)
	}
	return s.found
}

func (s *starter) addSeed(seed change.Symbol) {
	r := s.result
	g, id := r.Change.Latest(s.g, seed)
	if g.Kind(id) == index.KindOutside {
		s.addOutside(seed, g.Users(id))
		return
	}
	if parent, exists := s.g.Lookup(g.Ref(g.Parent(id))); exists && s.g.Kind(parent).IsType() {
		mayBeAbstract := seed.ID.IsNone() && len(overridden(g, id)) > 0 // so that it can no longer be made
		if g.Kind(id) == index.KindField || g.Kind(id) == index.KindValue || mayBeAbstract {
			s.addType(seed.Ref, parent)
		}
	}
	if seed.ID.IsNone() {
		return
	}
	if g.Kind(id) == index.KindMethod {
		s.addMethod(seed, id)
	}
	switch {
	case g.Kind(id) == index.KindFile && !g.Is(id, index.TestCode) && s.loadingOf(id) == lang.ByImport:
		s.add(seed.Ref, s.nodeOf(loadersOf{id, true}), byLoading)
	case seed.Kind != change.Named && s.mayFailToLoad(seed, id):
		s.addLoading(seed.Ref, id)
	}
	if seed.Kind == change.Named || g.Kind(id).Callable() {
		return
	}
	for _, edge := range s.g.Users(id) { // a value that is made of this one
		if s.g.Kind(edge.Other) == index.KindValue && s.mayFailToLoad(seed, edge.Other) {
			s.addLoading(seed.Ref, edge.Other)
		}
	}
}

// addOutside adds the files that may not load with another version of a library, or another value of a setting.
func (s *starter) addOutside(seed change.Symbol, users []index.Edge) {
	for _, edge := range users {
		if seed.Kind == change.Dependency || seed.Ref.Space == index.Variables && !s.g.Kind(edge.Other).Callable() {
			s.addLoading(seed.Ref, edge.Other)
		}
	}
}

// addRemoved adds the tests that could run the symbols which are gone, or no longer registered as they were.
// Only the graph from before shows how.
func (s *starter) addRemoved() {
	c := s.result.Change
	undoing := c.Undoing(s.g)
	if len(undoing.Symbols) == 0 {
		return
	}
	numbers := make(map[index.Ref]int, len(s.Suite.Tests))
	for n, test := range s.Suite.Tests {
		numbers[test.Ref] = n
	}
	past := Of(c.Before, s.Languages, undoing).Tests(s.result.PastView(s.view), coverage.Reach{})
	for _, test := range past.List {
		if n, exists := numbers[test.Ref]; exists {
			way := past.Path(test)
			to := link{node(s.g.Len() + n), byPast, guesses[byPast].chance * float32(min(test.Chance, 1)), nothing}
			s.addLink(way[len(way)-1].Ref, to)
		}
	}
}

// addMethod adds the ways to a method that no use of it shows.
func (s *starter) addMethod(seed change.Symbol, id index.ID) {
	g := s.g
	if seed.Kind != change.Body {
		s.addAssertions(seed.Ref, id)
	}
	// People seldom edit dead code, so whatever has a value of its type may be what calls it.
	isUncalled := len(g.Users(id)) == 0 && len(overridden(g, id)) == 0 && len(s.ends.Served(id)) == 0
	if isUncalled && seed.Kind == change.Body && g.Is(id, index.Public) && g.Kind(g.Parent(id)) == index.KindType {
		for _, maker := range s.makersOf(g.Parent(id)).code {
			s.add(seed.Ref, maker, byImplicitCall)
		}
	}
}

// addAssertions adds the code that asks whether a value has an interface, to which a method belongs.
func (s *starter) addAssertions(ref index.Ref, method index.ID) {
	for _, base := range overridden(s.g, method) {
		for _, edge := range s.g.Users(base) {
			if edge.Kinds&index.Convert != 0 {
				to := link{edge.Other, byType, guesses[byType].chance, need{makes: index.Some(s.g.Parent(method))}}
				s.addLink(ref, to)
			}
		}
	}
}

// addAlarm adds what can run a place that is broken or suspect. Whether it compiles is left to [Result.Compiled].
func (s *starter) addAlarm(alarm change.Alarm) {
	id, isIndexed := s.g.Lookup(alarm.Owner)
	if !isIndexed {
		s.add(alarm.Because, s.nodeOf(readersOf{alarm.Owner.Path}), byAlarm)
		return
	}
	s.add(alarm.Because, id, byAlarm)
	if isBuilt := s.Languages.OfSource(alarm.Owner.Path).Tests().Build != nil; alarm.MayNotLoad && !isBuilt {
		s.addLoading(alarm.Because, id)
	}
}

// addLoading adds the tests that fail if a symbol's file does not load. Where classes are loaded one by
// one, those are the tests that use the symbol's.
func (s *starter) addLoading(ref index.Ref, id index.ID) {
	g := s.g
	if s.loadingOf(id) != lang.ByName {
		s.add(ref, s.nodeOf(loadersOf{file: g.FileOf(id)}), byLoading)
		return
	}
	for sibling := range g.Siblings(id) {
		if g.Kind(sibling).IsType() && (sibling == id || sibling == g.Parent(id) || id == g.FileOf(id)) {
			s.add(ref, sibling, byLoading)
		}
	}
}

// addType adds a type whose values have changed, and those that hold one in a field.
func (s *starter) addType(ref index.Ref, typ index.ID) {
	seen := map[index.ID]bool{typ: true}
	for queue := []index.ID{typ}; len(queue) > 0; queue = queue[1:] {
		s.add(ref, queue[0], byType)
		for _, edge := range s.g.Users(queue[0]) {
			holder := s.g.Parent(edge.Other)
			if s.g.Kind(edge.Other) == index.KindField && s.g.Kind(holder).IsType() && !seen[holder] {
				seen[holder] = true
				queue = append(queue, holder)
			}
		}
	}
}

// addGap adds all that can load a file which was not fully analysed, or that can run any of its symbols.
func (s *starter) addGap(path string) {
	ref := index.Ref{Path: path}
	file, isIndexed := s.g.Lookup(ref)
	if !isIndexed {
		s.add(ref, s.nodeOf(readersOf{path}), byGap)
		return
	}
	s.add(ref, s.nodeOf(loadersOf{file, true}), byGap)
	for id := range s.g.Siblings(file) {
		s.add(ref, id, byGap)
	}
}
