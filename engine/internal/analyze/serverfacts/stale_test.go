package serverfacts

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
)

var (
	seedFlag  = flag.Uint64("seed", 1, "of the random edits")
	editsFlag = flag.Int("edits", 12, "how many rounds of random edits to make")
)

// A variedProject gives each file's possible texts. "[[a|b]]" stands for either
// a or b, and a file whose text is empty does not exist.
type variedProject map[string]string

var variedPython = variedProject{
	"pets.py": `class Animal:
    [[def __init__(self): ...|def feed(self): ...|pass]]
class Cat([[Animal|object]]):
    def speak(self): ...
class Dog(Animal):
    [[def speak(self): ...|def __enter__(self): ...|speak = 1]]
def declared() -> [[Cat|Dog]]: ...
def inferred():
    pet = [[Cat|Dog]]()
    return pet
[[def extra() -> Cat: ...|]]
`,
	"home.py": `from pets import [[Cat|Dog]] as Pet, inferred
[[from pets import *|]]
class Home:
    def __init__(self):
        self.pet = [[Pet|inferred]]()
def relay():
    return inferred()
`,
	"star.py":     "from home import *\nfrom late import [[Pet|Other]] as Late\n",
	"late.py":     "[[from pets import Cat as Pet|from pets import Dog as Other|]]",
	"by_field.py": "from home import Home\ndef f():\n    Home().pet.speak()\n",
	"by_relay.py": "import home\ndef f():\n    home.relay().speak()\n    with home.relay(): ...\n",
	"by_alias.py": "from star import Pet\nclass Pup(Pet): ...\ndef f():\n    Pup().speak()\n",
	"by_base.py":  "from by_alias import Pup\nclass Runt(Pup):\n    def bark(self): ...\ndef f():\n    Runt()\n",
	"by_star.py":  "import star\ndef f():\n    star.extra().speak()\n",
	"by_late.py":  "from star import Late\ndef f():\n    Late().speak()\n",
	"by_type.py":  "from pets import declared\ndef f(x):\n    declared().speak()\n    x.feed('extra')\n",
	"conftest.py": "[[|import pytest, pets\n@pytest.fixture\ndef pet():\n    return pets.Cat()|import pytest, pets\n@pytest.fixture(autouse=True)\ndef pet():\n    return pets.Dog()]]",
	"by_with.py":  "from pets import inferred\ndef f():\n    with inferred(): ...\n",
	"a_heir.py":   "[[|# a comment\n]]from z_heir import Heir\ndef f():\n    Heir()\n",
	"z_heir.py":   "import pets\nclass Heir(pets.[[Dog|Cat]]): ...\n",
	"by_index.py": "from pets import Cat, Dog\ndef f(pets: tuple[Cat, Dog]):\n    i = [[0|1]]\n    pets[i].speak()\n",
	"test_a.py":   "def test_a(pet):\n    pet.speak()\n",
	"test_b.py":   "def test_b(): ...\n",
}

var variedTypeScript = variedProject{
	"tsconfig.json": `{"compilerOptions": {"module": "preserve", "paths": {"@pet": ["./[[pets|late]].ts"]}}}`,
	"pets.ts": `export class Animal { [[constructor() {}|feed() {}|]] }
export class Cat [[extends Animal|]] { speak() {} }
export class Dog extends Animal { [[speak() {}|static speak() {}|speak = 1]] }
[[export|]] function declared(): [[Cat|Dog]] { throw 1 }
export const inferred = () => { const pet = new [[Cat|Dog]](); return pet }
export interface Box { pet: [[Cat|Dog]]; [[open(): void|]] }
export default [[Cat|Dog]]
`,
	"home.ts": `import { [[Cat|Dog]] as Pet, inferred, type Box } from './pets'
[[export * from './pets'|export * from './late'|]]
export { Pet }
export class Home { pet = [[new Pet|inferred]]() }
export function relay() { return inferred() }
export type Content = Box['pet']
`,
	"late.ts":       "[[export { Dog as Cat } from './pets'|export class Cat { speak() {} }|]]",
	"globals.d.ts":  "[[declare const stray: import('./pets').Cat|declare const stray: import('./pets').Dog|]]",
	"by_field.ts":   "import { Home } from './home'\nnew Home().pet.speak()\n",
	"by_relay.ts":   "import * as home from './home'\nhome.relay().speak()\n",
	"by_alias.ts":   "import { Pet } from './home'\nexport class Pup extends Pet {}\nnew Pup().speak()\n",
	"by_base.ts":    "import { Pup } from './by_alias'\nclass Runt extends Pup { bark() {} }\nnew Runt()\n",
	"by_star.ts":    "import { Cat } from './home'\nnew Cat().speak()\n",
	"by_default.ts": "import Pet from './pets'\nnew Pet().speak()\n",
	"by_type.ts":    "import { declared } from './pets'\ndeclared().speak();\n(0 as any).feed('open')\n",
	"by_content.ts": "import type { Content } from './home'\nexport const f = (c: Content) => c.speak()\n",
	"by_path.ts":    "import { Cat } from '@pet'\nnew Cat().speak()\n",
	"by_index.ts": `import { Cat, Dog } from './pets'
[[|// a comment]]
export function f(pets: [Cat, Dog], named: { 'a cat': Cat; 'a dog': Dog }) {
  const i = [[0|1]], key = 'a [[cat|dog]]'
  pets[i].speak()
  named[key].speak()
}
`,
	"by_global.ts": "export const f = () => stray.speak()\n",
}

var variedRust = variedProject{
	"Cargo.toml": "[package]\nname = 'pets'\nedition = '2021'\n",
	"src/lib.rs": "mod pets; mod home; mod by_alias; mod by_field; mod by_type; [[mod by_trait;|]]\npub use pets::[[Cat|Dog]] as Pet;\n",
	"src/pets.rs": `pub trait Speak { fn speak(&self) {} }
pub struct Cat;
pub struct Dog;
impl Speak for Cat { [[fn speak(&self) {}|]] }
impl [[Dog|Speak for Dog]] { [[pub|]] fn speak(&self) {} }
pub fn declared() -> [[Cat|Dog]] { loop {} }
`,
	"src/home.rs":     "use crate::pets::[[Cat|Dog]] as Kept;\npub struct Home { pub pet: Kept }\n",
	"src/by_alias.rs": "use crate::{Pet, pets::Speak};\nfn f(pet: Pet) { pet.speak() }\n",
	"src/by_field.rs": "use crate::pets::Speak;\nfn f(home: crate::home::Home) { home.pet.speak() }\n",
	"src/by_type.rs":  "use crate::pets::Speak;\nfn f() { crate::pets::declared().speak() }\n",
	"src/by_trait.rs": "struct Fox;\nimpl crate::pets::Speak for Fox { fn speak(&self) {} }\n",
}

var variedC = variedProject{
	"config.h": "#define LOUD [[0|1]]\n#define PET [[Cat|Dog]]\n",
	"pets.h": `#pragma once
#include "config.h"
struct Animal { virtual void speak(); };
struct Cat : Animal { [[void speak() override;|]] };
struct Dog [[: Animal|]] { void speak(); };
[[Cat|Dog]] declared();
`,
	"pets.cc":     "#include \"pets.h\"\nvoid Dog::speak() {}\n[[void Animal::speak() {}|]]\n",
	"home.h":      "#include \"[[pets|late]].h\"\nstruct Home { [[Cat|Dog]] pet; };\n",
	"late.h":      "[[struct Cat { void speak(); };|]]",
	"by_field.cc": "#include \"home.h\"\nvoid f(Home home) { home.pet.speak(); }\n",
	"by_macro.cc": "#include \"pets.h\"\nvoid f(PET pet) { pet.speak(); }\n#if LOUD\nvoid shout(Dog dog) { dog.speak(); }\n#endif\n",
	"by_type.cc":  "#include \"pets.h\"\nvoid f() { declared().speak(); }\n",
}

var variedJava = variedProject{
	"pets/Animal.java": "package pets;\npublic class Animal { public void speak() {} }\n",
	"pets/Cat.java":    "package pets;\npublic class Cat extends Animal { [[@Override public void speak() {}|]] }\n",
	"pets/Dog.java":    "package pets;\npublic class Dog extends [[Animal|Cat]] { public static [[Cat|Dog]] declared() { return null; } }\n",
	"Home.java":        "class Home { pets.[[Cat|Dog]] pet; }\n",
	"ByField.java":     "class ByField { void f(Home home) { home.pet.speak(); } }\n",
	"ByType.java":      "import pets.Dog;\nclass ByType { void f() { Dog.declared().speak(); } }\n",
}

// A choice is one "[[…]]" of a file.
type choice struct {
	path string
	n    int
}

// render returns the files for some choices, and lists all that can be made.
func (p variedProject) render(chosen map[choice]int) (files map[string]*source.Text, choices []choice) {
	files = map[string]*source.Text{}
	for _, path := range slices.Sorted(maps.Keys(p)) {
		parts := strings.Split(p[path], "[[")
		for n := 1; n < len(parts); n++ {
			list, rest, _ := strings.Cut(parts[n], "]]")
			options := strings.Split(list, "|")
			parts[n] = options[chosen[choice{path, n}]%len(options)] + rest
			choices = append(choices, choice{path, n})
		}
		if text := strings.Join(parts, ""); text != "" {
			files[path] = source.New(text)
		}
	}
	return files, choices
}

var variedProjects = map[string]variedProject{
	"python": variedPython, "typescript": variedTypeScript, "rust": variedRust, "c": variedC, "java": variedJava,
}

func TestUpdatedFactsEqualFreshOnes(t *testing.T) {
	for name, project := range variedProjects {
		l, rounds, most := languages.Named(name), *editsFlag, 2
		if name == "rust" || name == "java" { // their servers are slow to start
			rounds, most = (rounds+11)/12, 6
		}
		forEachServer(t, l, func(t *testing.T, server string) {
			project.editAtRandom(t, rounds, most, func(tree *testTree) *harness { return newHarness(t, l, server, tree) })
		})
	}
}

// editAtRandom makes rounds of up to so many edits, and compares the facts with fresh ones after each.
func (p variedProject) editAtRandom(t *testing.T, rounds, most int, start func(*testTree) *harness) {
	random, chosen := rand.New(rand.NewPCG(*seedFlag, 0)), map[choice]int{}
	h := start(newTree(t, nil))
	h.shuffle(rand.New(rand.NewPCG(*seedFlag, 1)))
	var choices []choice
	h.tree.files, choices = p.render(chosen)
	h.update(t)
	for round := range rounds {
		var made []choice
		for range 1 + random.IntN(most) {
			made = append(made, choices[random.IntN(len(choices))])
			chosen[made[len(made)-1]] += 1 + 4*random.IntN(2) // any other option of two or three
			h.tree.files, _ = p.render(chosen)
			h.update(t)
		}
		fresh := start(h.tree)
		fresh.update(t)
		if err := fresh.analyzer.Close(); err != nil {
			t.Fatal(err)
		}
		if diff := udiff.Unified("fresh", "updated", fresh.describe(), h.describe()); diff != "" {
			t.Fatalf("round %d, after changing %v:\n%s", round, made, diff)
		}
	}
}

// Each of these edits leaves the names as they were, and random ones would seldom make it alone.
func TestALiteralOrTheOrderOfFilesChangesNoFact(t *testing.T) {
	for name, path := range map[string]string{"python": "by_index.py", "typescript": "by_index.ts"} {
		l, project := languages.Named(name), variedProjects[name]
		forEachServer(t, l, func(t *testing.T, server string) {
			h, chosen := newHarness(t, l, server, newTree(t, nil)), map[choice]int{}
			h.analyzer.(*analyzer).connection.batch = 1
			h.tree.files, _ = project.render(chosen)
			h.update(t)
			for n := range strings.Count(project[path], "[[") {
				chosen[choice{path, n + 1}] = 1
				h.tree.files, _ = project.render(chosen)
				h.update(t)
				fresh := newHarness(t, l, server, h.tree)
				fresh.update(t)
				if diff := udiff.Unified("fresh", "updated", fresh.describe(), h.describe()); diff != "" {
					t.Fatalf("after choice %d:\n%s", n+1, diff)
				}
			}
		})
	}
}

func TestAnEditCostsOnlyWhatDependsOnIt(t *testing.T) {
	type edit struct{ path, old, new, want string }
	for _, test := range []struct {
		language lang.Language
		project  variedProject
		edits    []edit
	}{
		{languages.Named("python"), variedPython, []edit{
			{"pets.py", "class Animal:", "# A comment.\nclass Animal:", "pets.py"},
			{"pets.py", "-> Cat: ...", "-> Cat:\n    return Cat()", "pets.py"},
			{"pets.py", "    return pet", "    print(pet)\n    return pet", "pets.py"},
			{"pets.py", "class Animal:", "import os\ndef unheard_of(): ...\nclass Animal:", "pets.py"},
			{"pets.py", "declared() -> Cat", "declared() -> Dog", "by_type.py pets.py"},
			{"pets.py", "pet = Cat()", "pet = Dog()", "by_relay.py by_with.py home.py pets.py"},
		}},
		{languages.Named("typescript"), variedTypeScript, []edit{
			{"pets.ts", "throw 1", "return new Cat()", "pets.ts"},
			{"pets.ts", "; return pet", "; console.log(pet); return pet", "pets.ts"},
			{"pets.ts", "declared(): Cat", "declared(): Dog", "by_type.ts pets.ts"},
		}},
		{languages.Named("rust"), variedRust, []edit{
			{"src/pets.rs", "loop {}", "Cat", "src/pets.rs"},
			{"src/pets.rs", "declared() -> Cat", "declared() -> Dog", "src/by_type.rs src/pets.rs"},
		}},
		{languages.Named("c"), variedC, []edit{
			{"pets.cc", "Dog::speak() {}", "Dog::speak() { declared(); }", "pets.cc"},
			{"pets.h", "Cat declared", "Dog declared", "by_type.cc pets.cc pets.h"},
		}},
	} {
		t.Run(test.language.Info().Name, func(t *testing.T) {
			server := map[string]string{"python": "pyright"}[test.language.Info().Name] // which infers results
			h := newHarness(t, test.language, server, newTree(t, nil))
			h.tree.files, _ = test.project.render(nil)
			h.update(t)
			for _, e := range test.edits {
				h.tree.files[e.path] = source.New(strings.Replace(h.tree.files[e.path].Content, e.old, e.new, 1))
				h.update(t)
				if got := strings.Join(slices.Sorted(slices.Values(h.resolved)), " "); got != e.want {
					t.Errorf("writing %q cost %q, want %q", e.new, got, e.want)
				}
			}

			// Another checkout of the same files needs no server.
			other := newHarness(t, test.language, server, newTree(t, nil))
			other.tree.files, other.facts = h.tree.files, h.facts
			if other.update(t); len(other.resolved) > 0 || other.analyzer.(*analyzer).connection.session != nil {
				t.Errorf("another checkout cost %v", other.resolved)
			}
		})
	}
}

func TestABodyCostsOnlyItsFileUnlessTheServerInfersResults(t *testing.T) {
	forEachServer(t, languages.Named("python"), func(t *testing.T, server string) {
		h := newHarness(t, languages.Named("python"), server, newTree(t, nil))
		h.tree.files, _ = variedPython.render(nil)
		h.update(t)
		h.tree.files["pets.py"] = source.New(strings.Replace(h.tree.files["pets.py"].Content, "    return pet", "    other = pet\n    return other", 1))
		h.update(t)

		want := "by_relay.py by_with.py home.py pets.py"
		if server == "ty" {
			want = "pets.py"
		}
		if got := strings.Join(slices.Sorted(slices.Values(h.resolved)), " "); got != want {
			t.Errorf("the edit cost %q, want %q", got, want)
		}
	})
}
