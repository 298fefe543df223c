//go:build cgo

package builtin

import (
	"slices"
	"strings"
	"testing"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/syntax"
)

func TestAnUnknownConstructLosesNothingElse(t *testing.T) {
	for _, c := range []struct{ file, text, symbols, mentions string }{
		{"accessor.ts", `
class A {
  static accessor x = one()
  private static accessor #y: Two
  override accessor z
  f() {}
}`, "A A.x A.#y A.z A.f", "one Two"},
		{"accessor.js", `
class A {
  static accessor x = one()
  accessor y
}`, "A A.x A.y", "one"},
		{"using.ts", `
export async function f() {
  for (await using a of one()) { two(a) }
  for (using b of three()) {}
  await using c: Four = five()
}
export function g() {}`, "f g", "one two three Four five"},
		{"using.js", `
export async function f() {
  for await (await using a of one()) { two(a) }
  using b = three()
}
export function g() {}`, "f g", "one two three"},
		{"extension.cs", `
public static class A {
    extension(One a) {
        public bool IsEmpty => Two(a);
        public int Count() { return Three(); }
    }
    extension<T>(List<T>) where T : Four {
        public static int Zero { get { return 0; } }
    }
    static void F() { extension(1); }
}`, "A A.IsEmpty A.Count A.Zero A.F", "One Two Three Four extension"},
		{"guard.kt", `
class A {
    fun f(a: Any) = when (a) {
        is One if two(a) -> three()
        is List<*> if a.size > 1 -> if (four()) 1 else 2
        else if five() -> 0
        else -> 1
    }
    fun g() {}
}
fun h() {}`, "A A.f A.g h", "One two three four five"},
		{"later.kt", `
class A {
    fun f(a: Any) = when (a) {
        is One unless two(a) is -> three()
        else -> 1
    }
    fun g() {}
}
fun h() {}`, "A A.f A.g h", "One two three"},
		{"later.ts", `
export async function f() {
  for (await borrowing a of one()) { two(a) }
  three()
}
export class A {
  g() {}
}`, "f A A.g", "one two three"},
		{"later.cs", `
class A {
    void F() {}
    shape of (One a) {
        public bool B { get { return Two(a); } }
    }
    void G() {}
}
class C {}`, "A A.F A.G C", "One Two"},
		{"later.java", `
class A {
    int f(Object a) {
        return a match {
            case One(var b) if two(b) -> three();
        };
    }
    void g() {}
}`, "A A.f A.g", "One two three"},
		{"later.py", `
class A:
    def f(self):
        attempt one() unless two:
            three()

    def g(self):
        pass
`, "A A.f A.g", "one two three"},
		{"later.rs", `
fn f() {
    let a = gen fn |one| yields { two() };
}
pub impl(crate) trait T {
}
fn g() {}`, "f g", "two"},
	} {
		d := Languages().Read(c.file, source.New(c.text))
		var symbols []string
		for _, symbol := range d.File.Symbols[1:] {
			symbols = append(symbols, symbol.Name)
		}
		// The files named "later" are in syntax that no language has, of which more may be made out.
		want := strings.Fields(c.symbols)
		if strings.HasPrefix(c.file, "later.") {
			symbols = slices.DeleteFunc(symbols, func(name string) bool { return !slices.Contains(want, name) })
		} else if len(d.File.Gaps) > 0 {
			t.Errorf("%s has the gaps %q", c.file, d.File.Gaps)
		}
		if !slices.Equal(symbols, want) {
			t.Errorf("%s declares %q, want %q", c.file, symbols, want)
		}
		for name := range strings.FieldsSeq(c.mentions) {
			if !slices.ContainsFunc(d.Mentions, func(m syntax.Mention) bool { return m.Name == name }) {
				t.Errorf("%s does not mention %s", c.file, name)
			}
		}
	}
}
