package serverfacts

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"ripple/engine/internal/lang"
	"ripple/index"
)

// aloneHarness analyses a tree with no server.
func aloneHarness(t *testing.T, l lang.Language, tree *testTree) *harness {
	options := Options{Language: l, Guests: languages.GuestsOf(l), Root: tree.root, Server: "none"}
	return harnessFor(t, New(options), l, tree)
}

func TestFactsFromSyntax(t *testing.T) {
	cases, _ := filepath.Glob("testdata/alone/*.txtar")
	for _, path := range append(cases, "testdata/components.txtar", "testdata/notebook.txtar") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			comment, files, l := readCase(t, path)
			h := aloneHarness(t, languages.HostOf(l), newTree(t, files))
			h.update(t)
			h.expect(t, comment)
			for _, file := range h.facts {
				if len(file.Gaps) != 1 || file.Gaps[0].Reach != index.OnlyDoubts {
					t.Errorf("%s has the gaps %v", file.Path, file.Gaps)
				}
				for _, use := range file.Uses {
					if use.Origin == 0 && !use.To.IsOutside() {
						t.Errorf("%s:%d: the use of %s claims a type checker's word", file.Path, use.Line, use.To)
					}
				}
			}
		})
	}
}

var variedFromSyntax = map[string]variedProject{
	"csharp": {
		"Pets.cs": `namespace [[Pets|Wild]];
class Animal { [[public void Speak() {}|public void Feed() {}]] }
partial class Cat [[: Animal|]] { }
class Dog { public void Speak() {} public static [[Cat|Dog]] Make() => null; }
`,
		"More.cs":   "namespace Pets;\npartial class Cat { [[public void Speak() {}|]] }\nstatic class More { public static void Feed(this [[Cat|Dog]] pet) {} }\n",
		"Usings.cs": "[[global using Pets;|global using Wild;|]]\n",
		"Home.cs":   "class Home { void A(Cat cat) { cat.Speak(); cat.Feed(); } }\n",
		"Yard.cs":   "using Pets;\nclass Yard { void A() => Dog.Make().Speak(); }\n",
	},
	"kotlin": {
		"Animal.java": "package pets;\npublic class Animal { [[public void speak() {}|public String getName() { return null; }]] }\n",
		"Pets.kt": `package [[pets|wild]]
class Cat [[: Animal()|]]
class Dog {
  [[fun speak() {}|val name = 1]]
}
fun make() = [[Cat|Dog]]()
`,
		"Home.kt":   "import pets.*\nfun a() = make().speak()\nfun b(cat: Cat) = cat.name\n",
		"Yard.java": "package pets;\nclass Yard { void a(Dog dog) { dog.getName(); PetsKt.make().speak(); } }\n",
	},
	"php": {
		"pets.php": `<?php namespace [[Pets|Wild]];
trait Loud { [[function speak() {}|]] }
class Cat { [[use Loud;|]] }
class Dog {
  function speak() {}
  /** @return [[Cat|Dog]] */
  static function make() {}
}
`,
		"home.php": "<?php use Pets\\Cat;\nfunction a(Cat $cat) { $cat->speak(); }\n",
		"yard.php": "<?php function b() { Pets\\Dog::make()->speak(); }\n",
	},
	"ruby": {
		"pets.rb": `module Loud
  [[def speak; end|def self.speak; end|]]
end
class Cat
  [[include Loud|]]
end
PET = [[Cat|Dog]].new
`,
		"more.rb": "class [[Cat|Dog]]\n  def [[speak|self.speak|feed]]; end\nend\n",
		"home.rb": "def a = Cat.new.speak\n",
		"yard.rb": "def b = PET.speak\n",
	},
}

func TestUpdatedFactsFromSyntaxEqualFreshOnes(t *testing.T) {
	all := maps.Clone(variedProjects)
	maps.Copy(all, variedFromSyntax)
	for name, project := range all {
		t.Run(name, func(t *testing.T) {
			l := languages.HostOf(languages.Named(name))
			start := func(tree *testTree) *harness { return aloneHarness(t, l, tree) }
			project.editAtRandom(t, 2**editsFlag, 2, start)
		})
	}
}

// A place is where a file names something.
type place struct {
	path      string
	line, col int
}

// meanings returns the symbols that each place names, and the places that only may name one.
func (h *harness) meanings() (named map[place][]index.Ref, doubted map[place]bool) {
	named, doubted = map[place][]index.Ref{}, map[place]bool{}
	for path, file := range h.facts {
		for _, use := range file.Uses {
			if at := (place{path, use.Line, use.Col}); use.To.IsOutside() {
				doubted[at] = doubted[at] || use.To.Space.IsDoubt()
			} else if use.Kind&index.Unwritten == 0 && use.To.Name != "" {
				named[at] = append(named[at], use.To)
			}
		}
	}
	return named, doubted
}

// compareAlone sorts the places that a server resolves by what syntax makes of them.
func compareAlone(served, alone *harness) map[string][]string {
	truth, unsure := served.meanings()
	named, doubted := alone.meanings()
	verdicts := map[string][]string{}
	note := func(verdict string, at place, refs ...[]index.Ref) {
		verdicts[verdict] = append(verdicts[verdict], fmt.Sprintf("%s:%d:%d %v", at.path, at.line, at.col, refs))
	}
	for at, refs := range truth {
		switch {
		case slices.ContainsFunc(named[at], func(ref index.Ref) bool {
			isDeclaration := alone.language == languages.Named("c") && ref.Name == refs[0].Name
			return slices.Contains(refs, ref) || isDeclaration
		}):
			note("same", at)
		case len(named[at]) > 0:
			note("different", at, named[at], refs)
		case doubted[at]:
			note("possible", at, refs)
		default:
			note("lost", at, refs)
		}
	}
	for at, refs := range named {
		if len(truth[at]) == 0 && !unsure[at] {
			note("only by syntax", at, refs)
		}
	}
	return verdicts
}

// TestSyntaxAgreesWithServer holds what syntax resolves against what a server does, in
// the repository that -repo names, or else in the projects of testdata.
func TestSyntaxAgreesWithServer(t *testing.T) {
	if *repoFlag != "" {
		expectAgreement(t, languages.Named(*languageFlag), *serverFlag, loadTree(t, *repoFlag))
		return
	}
	for _, name := range []string{
		"alone/keys", "alone/python", "alone/typescript", "aliases", "commonjs", "exports", "monorepo", "prototypes",
		"python", "python_projects", "python_roots", "tsconfig", "typescript",
	} {
		t.Run(name, func(t *testing.T) {
			_, files, l := readCase(t, "testdata/"+name+".txtar")
			expectAgreement(t, l, "", newTree(t, files))
		})
	}
}

// expectAgreement fails if syntax loses any place that a server resolves, or gets many wrong.
func expectAgreement(t *testing.T, l lang.Language, server string, tree *testTree) {
	served, alone := newHarness(t, l, server, tree), aloneHarness(t, l, tree)
	served.update(t)
	alone.update(t)
	verdicts := compareAlone(served, alone)
	for _, verdict := range slices.Sorted(maps.Keys(verdicts)) {
		places := slices.Sorted(slices.Values(verdicts[verdict]))
		t.Logf("%s: %d", verdict, len(places))
		for i := 0; i < len(places) && verdict != "same"; i += len(places) / *examplesFlag + 1 {
			t.Log("  ", places[i])
		}
	}
	if lost := len(verdicts["lost"]); lost > 0 {
		t.Errorf("%d places are neither resolved nor possible", lost)
	}
	if wrong := len(verdicts["different"]); wrong*50 > len(verdicts["same"]) {
		t.Errorf("%d places are wrong, which is more than one in fifty", wrong)
	}
}
