//go:build cgo

package builtin

import (
	"fmt"
	"testing"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/syntax"
)

// frames holds, by extension, a file in which statements may stand.
var frames = map[string]string{
	"py": "%s\n", "tsx": "function f() {\n%s\n}\n", "go": "package p\nfunc f() {\n%s\n}\n",
	"rs": "fn f() {\n%s\n}\n", "c": "int f(void) {\n%s\n}\n", "java": "class A { void f() {\n%s\n} }\n",
	"kt": "fun f() {\n%s\n}\n", "cs": "class A { void F() {\n%s\n} }\n", "php": "<?php\n%s\n", "rb": "%s\n",
	"js": "%s\n", "vue": "<template>%s</template>\n", "svelte": "%s\n",
}

func hashOf(extension, code string) uint64 {
	text := source.New(fmt.Sprintf(frames[extension], code))
	return Languages().Read("a."+extension, text).Hash(0, syntax.Span{End: len(text.Content)})
}

// An edit is two texts, and whether they are the same code.
type edit struct {
	extension, a, b string
	same            bool
}

func checkEdits(t *testing.T, edits []edit) {
	t.Helper()
	for _, c := range edits {
		if (hashOf(c.extension, c.a) == hashOf(c.extension, c.b)) != c.same {
			t.Errorf("%q and %q in .%s: same should be %v", c.a, c.b, c.extension, c.same)
		}
	}
}

func TestOnlyLayoutIsSetAside(t *testing.T) {
	checkEdits(t, []edit{
		{"py", "if(a): x = 0XF; y = u'it\\'s'", "if a:\n  x = 0xf\n  y = \"it's\"", true},
		{"py", "for (a, b) in c:\n\treturn (\n a + b\n)", "for a, b in c:\n  return a + b", true},
		{"py", "x = (a + b) * c", "x = a + b * c", false},
		{"py", "x = a == (b or c)", "x = a == b or c", false},
		{"py", "x = (a,)", "x = (a)", false},
		{"py", "x = f(a)", "x = f(a,)", true},
		{"py", "x = a[1,]", "x = a[1]", false},
		{"py", "f((a, b))", "f(a, b)", false},
		{"py", "x = 1", "x = 1.0", false},
		{"py", "if a:\n  b\n  c", "if a:\n  b\nc", false},
		{"tsx", "f(n => a && b || c, {'k': 1.50})", "f((n) => (a && b) || c, { k: 1.5, },);", true},
		{"tsx", "x = (a || b) && c", "x = a || b && c", false},
		{"tsx", "x = (a + b)\n * c", "x = a + b\n * c", false},
		{"tsx", "x = (a ? b : c) ? d : e", "x = a ? b : c ? d : e", false},
		{"tsx", "f = (a) => ({ a });", "f = a => ({\n  a,\n})", true},
		{"tsx", "f = (a) => ({ a });", "f = (a) => { a };", false},
		{"go", "if (a) { return (b) }", "if a {\n\treturn b\n}", true},
		{"go", `x = 'a'`, `x = "a"`, false},
		{"py", "x = (a,) * 3", "x = (a) * 3", false},
		{"py", "x in (a,)", "x in (a)", false},
		{"py", "x in (a,)", "x in (\n a,\n)", true},
		{"py", "x = [a]", "x = [\n a,\n]", true},
		{"py", "x = a,", "x = a", false},
		{"py", "return a, b", "return (\n a,\n b,\n)", true},
		{"py", "from a import b", "from a import (\n b,\n)", true},
		{"py", "[(x for x in y)]", "[x for x in y]", false},
		{"py", "f\"'{a}'\"", "f\"'{a}\"", false},
		{"py", "def f():\n    a\nb", "\fdef f():\n\ta\n\fb", true},
		{"py", "if a:\n  b", "if (\n a\n): b", true},
		{"tsx", "return x", "return\nx", false},
		{"tsx", "return x", "return; x", false},
		{"tsx", "return; x", "return\nx", true},
		{"tsx", "return x", "return (\n x\n);", true},
		{"tsx", "{ return }", "{\n return;\n}", true},
		{"tsx", "if (a) b()", "if (a)\n b();", true},
		{"tsx", "a();\n[b].c()", "a()\n[b].c()", false},
		{"tsx", "a();\n[b].c();", "a()\n;[b].c()", true},
		{"tsx", "for (a;; b) c", "for (a; b;) c", false},
		{"tsx", "{ return <p>Yes, do it</p> }", "{ return <p>Yes do it</p> }", false},
		{"tsx", "type T = { a: A, b?: B }", "type T = {\n a: A;\n b?: B;\n};", true},
		{"go", "return\nf()", "return f()", false},
		{"go", "f(a, b)", "f(\n\ta,\n\tb,\n)", true},
		{"rs", "{ f() }", "{ f(); }", false},
		{"rs", "let x = (a,);", "let x = (a);", false},
		{"rs", "f!(g(a))", "f!(\n g(\n a,\n ),\n)", true},
		{"c", "return\n x;", "return x;", true},
		{"c", "#define A (b + c)", "#define A b + c", false},
		{"java", `f('a');`, `f("a");`, false},
		{"go", "for a(); ; {}", "for ; ; a() {}", false},
		{"go", "x = s[a:]", "x = s[:a]", false},
		{"java", "for (a();;) {}", "for (;;a()) {}", false},
	})
}

func TestSignsCountUnlessListed(t *testing.T) {
	checkEdits(t, []edit{
		{"py", "(a,) = x", "(a) = x", false},
		{"py", "a, = x", "(a,) = x", true},
		{"py", "a, b, = x", "(a, b) = x", true},
		{"py", "for a, in x: f()", "for a in x: f()", false},
		{"py", "for (a) in x: f()", "for a in x: f()", true},
		{"py", "x: a[b] | c.d | None", "x: (\n a[b]\n | c.d\n | None\n)", true},
		{"py", "x = (a | b) & c", "x = a | b & c", false},
		{"py", "x = a | (b | c)", "x = (a | b) | c", false},
		{"py", "x = a | b | c", "x = (a | b) | c", true},
		{"py", "f(),", "f()", false},
		{"py", "match x:\n  case (a,): f()", "match x:\n  case (a): f()", false},
		{"py", "match x:\n  case a,: f()", "match x:\n  case a: f()", false},
		{"py", `f"{a+b=}"`, `f"{a + b=}"`, false},
		{"py", "with a as b, c as d: f()", "with (\n a as b,\n c as d,\n): f()", true},
		{"js", "x = [, a]", "x = [a]", false},
		{"js", "x = [a, /* b */ ,]", "x = [a,]", false},
		{"js", "x = (a?.b).c", "x = a?.b.c", false},
		{"js", "x = (a?.b)?.c", "x = a?.b?.c", true},
		{"js", "x = new A", "x = new A()", true},
		{"js", "x = `${ a } b`", "x = `${a} b`", true},
		{"js", "x = `${a} b`", "x = `${a}b`", false},
		{"js", "if (a); b()", "if (a) b()", false},
		{"rs", "let x: (A,) = y;", "let x: (A) = y;", false},
		{"rs", "let (a,) = y;", "let (a) = y;", false},
		{"rs", "x = [a; 2];", "x = [a, 2];", false},
		{"rs", "(a.f)();", "a.f();", false},
		{"rs", "assert_eq!(x, (a,));", "assert_eq!(x, (a));", false},
		{"rs", "if a { return b }", "if a {\n return b;\n}", true},
		{"rs", "match a { B => { c } D => e }", "match a { B => { c }, D => e, }", true},
		{"php", "list($a, , $b) = $x;", "list($a, $b) = $x;", false},
		{"php", "f(['a', $b]);", "f([\n \"a\",\n $b,\n]);", true},
		{"php", "($a->f)();", "$a->f();", false},
		{"php", `f('a\n');`, `f("a\n");`, false},
		{"php", "$a = <<<T\n b\nT;", "$a = <<<T\nb\nT;", false},
		{"php", "echo $a ?> <?php echo $b;", "echo $a ?><?php echo $b;", false},
		{"rb", `%q(A "b")`, `%q(a "b")`, false},
		{"rb", "a, = x", "a = x", false},
		{"rb", "x.each { |a,| a }", "x.each { |a| a }", false},
		{"rb", `f('a\n')`, `f("a\n")`, false},
		{"rb", "f 'a'; g [b,]", "f(\"a\")\ng([b])", true},
		{"rb", "def f = super()", "def f = super", false},
		{"rb", "f(<<T)\n a\nT", "f(<<T)\na\nT", false},
		{"rb", "__END__\na", "__END__\nb", false},
		{"kt", "f(a, b)\ng()", "f(\n a,\n b,\n)\ng()", true},
		{"kt", "g(); return a;", "g()\nreturn a", true},
		{"kt", "val b = a; -1", "val b = a -1", false},
		{"kt", "if (a); b()", "if (a) b()", false},
		{"kt", "return; a", "return a", false},
		{"kt", "while (a); b()", "while (a) b()", false},
		{"cs", "var t = typeof(A<,>);", "var t = typeof(A<>);", false},
		{"cs", "var x = (a?.B).C;", "var x = a?.B.C;", false},
		{"cs", "var x = new A { B = 1 };", "var x = new A {\n B = 1,\n};", true},
		{"c", "for (a();;) {}", "for (;;a()) {}", false},
		{"c", "(max)(a, b);", "max(a, b);", false},
		{"c", "TWICE((a + 1));", "TWICE(a + 1);", false},
		{"c", "twice((a + 1));", "twice(a + 1);", true},
		{"kt", "val b = a + 1", "val b = a\n+ 1", false},
		{"kt", "val b = a[0]", "val b = a\n[0]", false},
		{"kt", "val b = a + 1", "val b = (a\n+ 1)", true},
		{"kt", "val b = a + 1", "val b = a +\n1", true},
		{"rs", "match a { B => c, }", "match a { B => {\n c // d\n} }", true},
		{"rs", "match a { B => c(), }", "match a { B => { c(); } }", false},
		{"rs", "f(|a| a + 1);", "f(|a| {\n a + 1\n});", true},
		{"js", "x = a && (b && c) || (d || e)", "x = (a && b && c) || d || e", true},
		{"js", "x = a && (b || c)", "x = a && b || c", false},
		{"js", "x = (a || b) && c", "x = a || (b && c)", false},
		{"js", "x = [.5, 1.50E+10, /a/ig]", "x = [0.5, 1.5e10, /a/gi]", true},
		{"js", "x = 1.5e10", "x = 1.5e1", false},
		{"js", "x = `${a}'`", "x = `${a}\"`", false},
		{"py", `f'{x} it\'s'`, `f"{x} it's"`, true},
		{"py", `f"{x}'{y}"`, `f'{x}"{y}'`, false},
		{"py", "x = 1.", "x = 1", false},
	})
}

func TestSpacesCountWhereTheyAreShown(t *testing.T) {
	checkEdits(t, []edit{
		{"js", "<p>{a} {b}</p>", "<p>{a}{b}</p>", false},
		{"js", "<p>{a} {b}</p>", "<p>{a}\n{b}</p>", false},
		{"js", "<p>{a} {b}</p>", "<p>\n {a}{\" \"}\n {b}\n</p>", true},
		{"js", "<p>a b, c</p>", "<p>\n a\n b,  c\n</p>", true},
		{"js", "<p>a, b</p>", "<p>a ,b</p>", false},
		{"js", "<p>a <b>c</b></p>", "<p>a\n<b>c</b></p>", false},
		{"js", "<> a</>", "<>a</>", false},
		{"js", "<p>a &amp; b</p>", "<p>a &amp;b</p>", false},
		{"js", "<p>\n<b/>\n</p>", "<p>\n{/* b */}\n<b/>\n</p>", true},
		{"js", "<pre>a  b</pre>", "<pre>a b</pre>", false},
		{"js", "<pre>a b</pre>", "<pre>\n  a b\n</pre>", true},
		{"svelte", "<style>a{top:calc(1px + 2px)}</style>", "<style>a{top:calc(1px+2px)}</style>", false},
		{"svelte", "<style>a + b{top:0}</style>", "<style>a+b{top:0}</style>", true},
		{"tsx", "<p>{a} days</p>", "<p>{a}days</p>", false},
		{"vue", "<div><p>a b</p></div>", "<div>\n <p>\n a\n b\n </p>\n</div>", true},
		{"vue", "<b>a</b><i>b</i>", "<b>a</b>\n<i>b</i>", true},
		{"vue", "<b>a</b> <i>b</i>", "<b>a</b>\n<i>b</i>", false},
		{"vue", "<p>{{ a }} {{b}}</p>", "<p>{{a}}\n{{ b }}</p>", true},
		{"vue", "<p>{{ a }} {{ b }}</p>", "<p>{{ a }}{{ b }}</p>", false},
		{"vue", "<pre>a  b</pre>", "<pre>a b</pre>", false},
		{"vue", `<p title='a' class=" b  c"/>`, "<p\n title=\"a\"\n class=\"b c\"\n/>", true},
		{"vue", `<p title="a  b"/>`, `<p title="a b"/>`, false},
		{"vue", `<p v-for="(a, b) in c">{{ a }}</p>`, `<p v-for="(a, b) in c">{{ b }}</p>`, false},
		{"vue", "<A #b='{c}'/>", "<A #b='{\n c,\n}'/>", true},
		{"svelte", "<p>{$a}</p>", "<p>{a}</p>", false},
		{"svelte", `<p class="a {b}"/>`, `<p class="a{b}"/>`, false},
		{"svelte", "{#if a}<b>c</b>{:else}d{/if}", "{#if a}\n <b>c</b>\n{:else}\n d\n{/if}", true},
		{"svelte", "<style>a :hover{}</style>", "<style>a:hover{}</style>", false},
		{"svelte", "<style>a>b{top:.50em}</style>", "<style>\na > b {\n top: 0.5em; /* c */\n}\n</style>", true},
		{"svelte", "<style>a{content:'b  c'}</style>", "<style>a{content:'b c'}</style>", false},
	})
}

func TestCommentsCountIfTheyAreObeyed(t *testing.T) {
	checkEdits(t, []edit{
		{"py", "x = []  # type: List[int]", "x = []  # type: List[str]", false},
		{"py", "x = []  #type: List[int]", "x = []  # type: List[int]", true},
		{"py", "x = 1  # TODO: more", "x = 1  # noqa: E501", true},
		{"py", "#!/usr/bin/python2", "#!/usr/bin/python3", false},
		{"py", "# -*- coding: gbk -*-", "# A note.", false},
		{"py", "\"\"\"One.\n\n>>> f()\n1\n\"\"\"", "\"\"\"Two.\n\n  >>> f()\n  1\"\"\"", true},
		{"py", "\"\"\"\n>>> f()\n1\n\"\"\"", "\"\"\"\n>>> f()\n2\n\"\"\"", false},
		{"py", "\"\"\"Usage: a\"\"\"\nf(__doc__)", "\"\"\"Usage: b\"\"\"\nf(__doc__)", false},
		{"py", "@app.command()\ndef f():\n  'One'", "@app.command()\ndef f():\n  'Two'", false},
		{"py", "@cache\ndef f():\n  'One'", "@cache\ndef f():\n  'Two'", true},
		{"py", "# /// script\n# a = 1\n# ///", "# /// script\n# a = 2\n# ///", false},
		{"py", "# /// script\n# ///\n# One.", "# /// script\n# ///\n# Two.", true},
		{"js", "import(/* webpackIgnore: true */ a)", "import(a)", false},
		{"js", "import(/* @vite-ignore */ a)", "import(a)", false},
		{"js", "x = /*#__PURE__*/ f()", "x = f()", false},
		{"js", "// @ts-ignore\nf(); g()", "f()\n// @ts-ignore\ng()", false},
		{"js", "// @ts-ignore: old\nf()", "// @ts-ignore: new\nf()", true},
		{"js", "/** @param {string} a */", "/** @param {number} a */", false},
		{"js", "/** @param {A} a one */", "/**\n * Two.\n * @param {A} a two\n * @see b\n */", true},
		{"js", "// Ask me@example.com.", "// eslint-disable-next-line", true},
		{"js", `/// <reference types="a" />`, `/// <reference types="b" />`, false},
		{"php", `/** @Route("/a") */`, `/** @Route("/b") */`, false},
		{"php", "/**\n * @A(\n *  b=1)\n */", "/**\n * @A(\n *  b=2)\n */", false},
		{"php", "/** @dataProvider a */", "/** @dataProvider b */", false},
		{"php", "/** @return int one */", "/**\n * @return int two\n * @since 2\n */", true},
		{"rb", "# frozen_string_literal: true", "# frozen_string_literal: false", false},
		{"rb", "# rubocop:disable all", "# Note: a", true},
		{"rs", "/// ```\n/// f(1);\n/// ```\nfn g() {}", "/// ```\n/// f(2);\n/// ```\nfn g() {}", false},
		{"rs", "/// One.\nfn g() {}", "/// Two.\nfn g() {}", true},
		{"go", "//go:generate a", "//go:generate b", false},
		{"go", "f() //nolint:errcheck", "f() // See https://example.com.", true},
	})
}

func TestSpacesCountWhereTheyChangeAnArgument(t *testing.T) {
	const quote, pass = "#define str(x) #x\n", "#define ADD(x) (x + a##x)\n"
	checkEdits(t, []edit{
		{"c", quote + "str(a+b);", quote + "str(a + b);", false},
		{"c", quote + "str(a + b);", quote + "str( a  +\n b );", true},
		{"c", quote + "#define say(x) f(str(x))\nsay(a+b);", quote + "#define say(x) f(str(x))\nsay(a +b);", false},
		{"c", quote + "#define A str(a+b)", quote + "#define A str(a + b)", false},
		{"c", "#define all(...) #__VA_ARGS__\nall(a,b);", "#define all(...) #__VA_ARGS__\nall(a, b);", false},
		{"c", pass + "ADD(a+b);", pass + "ADD(a + b);", true},
		{"c", "CHECK(a+b);", "CHECK(a + b);", false},
		{"c", "CHECK(a,b);", "CHECK(a, b);", true},
		{"c", "check(a+b);", "check(a + b);", true},
		{"rb", "def f = foo -1", "def f = foo - 1", false},
		{"rb", "def f = a.foo *b", "def f = a.foo * b", false},
		{"rb", "def f = foo [1]", "def f = foo[1]", false},
		{"rb", "def f = foo ::A", "def f = foo::A", false},
		{"rb", "def f = foo (1) + 2", "def f = foo(1) + 2", false},
		{"rb", "def f = foo-1", "def f = foo - 1", true},
		{"rb", "def f(a) = a -1", "def f(a) = a - 1", true},
	})
}

func TestStringsCountByWhatTheyHold(t *testing.T) {
	const block = `s = """` + "\n"
	checkEdits(t, []edit{
		{"js", `<p a="it\'s"/>`, `<p a="it's"/>`, false},
		{"js", `<p a='\d'/>`, `<p a="\d"/>`, true},
		{"js", `<p a={'it\'s'}/>`, `<p a={"it's"}/>`, true},
		{"py", `x = '\xAB\U0001F60A\N{bullet}'`, `x = "\xab\U0001f60a\N{BULLET}"`, true},
		{"py", `x = r'\xAB'`, `x = r'\xab'`, false},
		{"py", `x = '\\xAB'`, `x = '\\xab'`, false},
		{"py", `x = '\xABC'`, `x = '\xabc'`, false},
		{"py", `x = b'\uABCD'`, `x = b'\uabcd'`, false},
		{"java", block + " a\n\n  b\n \"\"\";", block + "   a \n\n    b\n   \"\"\";", true},
		{"java", block + " a\n \"\"\";", block + " a\n\"\"\";", false},
		{"java", block + " a\n b\"\"\";", block + " a\n  b\"\"\";", false},
	})
}
