package semdiff

import (
	"slices"
	"testing"

	"ripple/engine/internal/lexer"
)

func TestAnArrowsObjectIsNotABlock(t *testing.T) {
	const object = "const f = (a) => ({ a });"
	for code, want := range map[string]bool{
		"const f = a => ({\n  a,\n})": true,
		"const f = (a) => { a };":     false,
	} {
		if same := slices.Equal(normalize(object, lexer.TypeScript), normalize(code, lexer.TypeScript)); same != want {
			t.Errorf("%q is the same as %q: got %v", code, object, same)
		}
	}
}
