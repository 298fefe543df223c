package semdiff

import (
	"slices"
	"testing"

	"ripple/engine/internal/lexer"
)

func TestOnlyLayoutIsSetAside(t *testing.T) {
	for _, c := range []struct {
		syntax *lexer.Syntax
		a, b   string
		same   bool
	}{
		{lexer.Python, "if(a): x = 0XF; y = u'it\\'s'", "if a:\n  x = 0xf\n  y = \"it's\"", true},
		{lexer.Python, "for (a, b) in c:\n\treturn (\n a + b\n)", "for a, b in c:\n  return a + b", true},
		{lexer.Python, "x = (a + b) * c", "x = a + b * c", false},
		{lexer.Python, "x = a == (b or c)", "x = a == b or c", false},
		{lexer.Python, "x = (a,)", "x = (a)", false},
		{lexer.Python, "x = f(a)", "x = f(a,)", true},
		{lexer.Python, "x = a[1,]", "x = a[1]", false},
		{lexer.Python, "f((a, b))", "f(a, b)", false},
		{lexer.Python, "x = 1", "x = 1.0", false},
		{lexer.Python, "if a:\n  b\n  c", "if a:\n  b\nc", false},
		{lexer.TypeScript, "f(n => a && b || c, {'k': 1.50})", "f((n) => (a && b) || c, { k: 1.5, },);", true},
		{lexer.TypeScript, "x = (a || b) && c", "x = a || b && c", false},
		{lexer.TypeScript, "x = (a + b)\n * c", "x = a + b\n * c", false},
		{lexer.TypeScript, "x = (a ? b : c) ? d : e", "x = a ? b : c ? d : e", false},
		{lexer.TypeScript, "f = (a) => ({ a });", "f = a => ({\n  a,\n})", true},
		{lexer.TypeScript, "f = (a) => ({ a });", "f = (a) => { a };", false},
		{lexer.Go, "if (a) { return (b) }", "if a {\n\treturn b\n}", true},
		{lexer.Go, `x = 'a'`, `x = "a"`, false},
	} {
		if a, b := normalize(c.a, c.syntax), normalize(c.b, c.syntax); slices.Equal(a, b) != c.same {
			t.Errorf("%q and %q: same should be %v", a, b, c.same)
		}
	}
}
