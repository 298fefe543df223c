package c

// A grammar cannot know what a macro stands for. This file finds, by their capitals and
// their neighbours, those that stand for an attribute or for whole declarations.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
)

var (
	// openers start a declaration or its type.
	openers = strings.Fields(`auto bool char class constexpr double enum explicit extern float friend inline int long namespace
		private protected public short signed static struct template typedef union unsigned using virtual void`)

	otherKeywords = strings.Fields(`alignas alignof break case catch co_await co_return co_yield const const_cast consteval
		continue decltype default defined delete do dynamic_cast else false for goto if mutable new noexcept nullptr operator
		register reinterpret_cast return sizeof static_assert static_cast switch this throw true try typename volatile while`)
)

func isKeyword(word string) bool {
	return slices.Contains(openers, word) || slices.Contains(otherKeywords, word)
}

// isTestMacro reports whether a word starts a case of GoogleTest.
func isTestMacro(word string) bool {
	return slices.Contains([]string{"TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P"}, word)
}

func looksLikeMacro(word string) bool {
	return len(word) > 2 && lexer.IsName(word) && word == strings.ToUpper(word)
}

// withoutMacros returns the tokens of some code, less such macros outside functions.
func (r run) withoutMacros() []lexer.Token {
	kept := run{text: r.text}
	start, depth := 0, 0 // of the declaration among the tokens kept; of brackets that hold no declarations
	for i := 0; i < len(r.tokens); i++ {
		end := r.after(i + 1)
		if depth == 0 && looksLikeMacro(r.word(i)) && r.isDecoration(i, end, run{r.text, kept.tokens[start:]}) {
			i = end - 1
			continue
		}
		holdsDeclarations := depth == 0 && r.is(i, "{") && run{r.text, kept.tokens[start:]}.opensScope()
		kept.tokens = append(kept.tokens, r.tokens[i])
		if !holdsDeclarations {
			depth = max(depth+r.tokens[i].Nesting(r.text), 0)
		}
		if depth == 0 && (r.is(i, ";", "{", "}") || r.is(i, ":") && r.is(i-1, "public", "private", "protected")) {
			start = len(kept.tokens)
		}
	}
	return kept.tokens
}

// opensScope reports whether a heading is that of a class, a namespace or a block of linkage.
func (r run) opensScope() (opens bool) {
	for i := range r.tokens {
		if r.is(i, "class", "struct", "union", "namespace", `"C"`) {
			opens = true
		} else if r.is(i, "(", "=", "enum") {
			opens = false
		}
	}
	return opens && !r.is(len(r.tokens)-2, "enum")
}

// isDecoration reports whether the macro from token i to an end is neither the type, the name
// nor the value of a declaration, given what has come of that so far.
func (r run) isDecoration(i, end int, before run) bool {
	last := len(before.tokens) - 1
	switch {
	case !before.is(0, "template") &&
		slices.ContainsFunc(before.tokens, func(t lexer.Token) bool { return t.Is(r.text, '=') }):
		return false
	case before.is(last, "class", "struct", "union"): // class API Name {
		return r.isName(end) && !r.is(end, "final") && r.is(end+1, "{", ":", "final")
	case before.is(last, ")") || before.is(last, "const", "noexcept", "override") && before.is(last-1, ")", "const"):
		// As in f() NORETURN;
		return true
	case r.is(end, openers...), last < 0 && r.is(end, "}", "~", ""): // API int f(); Q_OBJECT public:
		return true
	case !r.isName(end):
		return false
	case last < 0 && end > i+1 && strings.Contains(r.text[r.tokens[end-1].End:r.tokens[end].Start], "\n"):
		// As in DECLARE(x), alone
		return !r.is(r.after(end+1), "{") || looksLikeMacro(r.word(end))
	case before.is(last, "*", "&", "void", "int", "char", "bool", "long", "double"): // int CALLBACK f()
		return !r.is(end, "const")
	}
	return r.isName(end+1) && !r.is(end, "operator", "const") ||
		r.is(end, "const") && r.isName(end+1) && !r.is(end+2, ";", "=") ||
		r.is(end+1, "*", "&", "<") && !r.is(end, "const", "operator") // API Type *f()
}
