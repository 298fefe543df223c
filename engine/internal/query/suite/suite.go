// Package suite lists a project's tests as their runners see them: each under every class
// that runs it, and with the examples in documentation.
package suite

import (
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// A Suite is all the tests of a project. A test is known by its index in Tests.
type Suite struct {
	*lang.Project
	Languages *lang.Set
	Tests     []lang.Test // in the order of their files

	declared, held   map[index.ID][]int
	examples, inFile map[string][]int
}

// Of returns the suite of a view.
func Of(v *indexed.View) *Suite {
	return indexed.Derive(v, func(v *indexed.View) *Suite {
		return New(v.Project(), v.Snapshot.Languages)
	})
}

// Collected returns a function that reports whether [lang.Tests.Collects] takes a symbol as a
// test. Unlike [Of], it looks at no other symbol.
func Collected(v *indexed.View) func(index.ID) bool {
	g := v.Graph
	p := v.Project()
	return func(id index.ID) bool {
		collects := v.Snapshot.Languages.OfSource(g.Ref(id).Path).Tests().Collects
		return collects != nil && g.Kind(id).Callable() && collects(p, g.Parent(id), id)
	}
}

// New lists the tests of a project.
func New(p *lang.Project, languages *lang.Set) *Suite {
	s := &Suite{
		Project:   p,
		Languages: languages,
		declared:  map[index.ID][]int{},
		held:      map[index.ID][]int{},
		examples:  map[string][]int{},
		inFile:    map[string][]int{},
	}
	g := p.Graph
	for file := range g.Files() {
		tests := languages.OfSource(file.Path).Tests()
		for id := range g.Siblings(file.ID) {
			kind := g.Kind(id)
			parent := g.Parent(id)
			switch {
			case tests.Collects == nil || kind == index.KindFile:
				if g.Is(id, index.TestCase) {
					s.add(lang.Test{Ref: g.Ref(id), Decl: id, Holder: parent})
				}
			case kind.IsType():
				if g.Is(id, index.TestCase) { // its tests are no symbols
					s.add(lang.Test{Ref: g.Ref(id), Decl: id, Holder: id})
				}
				s.addClass(tests, id)
			case kind.Callable() && parent == file.ID && tests.Collects(p, parent, id):
				s.add(lang.Test{Ref: g.Ref(id), Decl: id, Holder: parent})
			}
		}
		if tests.Examples != nil && g.Is(file.ID, index.Exemplified) {
			s.addExamples(tests, file.ID)
		}
	}
	for _, l := range languages.All() {
		s.addDocuments(l)
	}
	return s
}

func (s *Suite) add(test lang.Test) {
	test.Language = s.Languages.OfSource(test.Path)
	n := len(s.Tests)
	s.Tests = append(s.Tests, test)
	if !test.Example {
		s.declared[test.Decl] = append(s.declared[test.Decl], n)
	}
	s.held[test.Holder] = append(s.held[test.Holder], n)
	s.inFile[test.Path] = append(s.inFile[test.Path], n)
}

func (s *Suite) addClass(tests lang.Tests, class index.ID) {
	ref := s.Graph.Ref(class)
	for member := range s.Members(class) {
		if s.Graph.Kind(member).Callable() && tests.Collects(s.Project, class, member) {
			inherited := index.Ref{Path: ref.Path, Name: ref.Name + "." + s.Graph.Ref(member).Member()}
			s.add(lang.Test{Ref: inherited, Decl: member, Holder: class})
		}
	}
}

// addExamples adds one test for all the examples that document each symbol of a file.
func (s *Suite) addExamples(tests lang.Tests, file index.ID) {
	for i, comment := range Documentation(s.Graph.Facts(file), s.Text(s.Graph.Ref(file).Path)) {
		id := file + index.ID(i)
		ref := s.Graph.Ref(id)
		code := tests.Examples(s.Project, ref.Path, string(comment))
		if code == "" {
			continue
		}
		s.add(lang.Test{Ref: ref, Decl: id, Holder: file, Example: true})
		s.noteWords(code + " " + ref.Member())
	}
}

// addDocuments adds one test for each file of prose whose examples a language's runner takes.
func (s *Suite) addDocuments(l lang.Language) {
	tests := l.Tests()
	if tests.Documents == nil {
		return
	}
	for _, file := range tests.Documents(s.Project) {
		s.inFile[file] = append(s.inFile[file], len(s.Tests))
		s.Tests = append(s.Tests, lang.Test{Ref: index.Ref{Path: file}, Example: true, Language: l})
		s.noteWords(tests.Examples(s.Project, file, s.Text(file)))
	}
}

// noteWords records the code of the example that was added last.
func (s *Suite) noteWords(code string) {
	n := len(s.Tests) - 1
	for _, word := range words.All(code) {
		if list := s.examples[word]; len(list) == 0 || list[len(list)-1] != n {
			s.examples[word] = append(list, n)
		}
	}
}

// Documentation returns the comments of each symbol of a file, less those of its members.
func Documentation(facts *index.File, text string) [][]byte {
	owners := make([]int, len(facts.Comments))
	for i, symbol := range facts.Symbols { // a member comes after what it is in
		for _, decl := range symbol.Decls {
			n, _ := slices.BinarySearchFunc(facts.Comments, decl.Start, func(c index.Span, start int) int {
				return c.Start - start
			})
			for ; n < len(owners) && facts.Comments[n].Start < decl.End; n++ {
				owners[n] = i
			}
		}
	}
	texts := make([][]byte, len(facts.Symbols))
	for n, comment := range facts.Comments {
		if comment.End <= len(text) {
			line := strings.TrimSuffix(text[comment.Start:comment.End], "\n") + "\n"
			texts[owners[n]] = append(texts[owners[n]], line...)
		}
	}
	return texts
}

// All returns every test.
func (s *Suite) All() []int {
	all := make([]int, len(s.Tests))
	for i := range all {
		all[i] = i
	}
	return all
}

// Declared returns the tests that a symbol is the code of.
func (s *Suite) Declared(id index.ID) []int { return s.declared[id] }

// Held returns the tests that a class runs, or that a file has outside its classes.
func (s *Suite) Held(holder index.ID) []int { return s.held[holder] }

// Exemplifying returns the examples whose code has a word.
func (s *Suite) Exemplifying(word string) []int { return s.examples[word] }

// In returns the tests of a file.
func (s *Suite) In(file string) []int { return s.inFile[file] }
