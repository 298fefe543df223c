package protocol

import (
	"encoding/json"
	"path/filepath"
	"testing"
	"unicode/utf16"

	"github.com/sourcegraph/go-lsp"
	"pgregory.net/rapid"
)

func TestColumnsRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := rapid.String().Draw(t, "before")
		after := rapid.String().Draw(t, "after")
		want := len(utf16.Encode([]rune(before)))
		if got := Character(before+after, len(before)); got != want {
			t.Fatalf("Character = %d, want %d", got, want)
		}
		if got := Offset(before+after, want); got != len(before) {
			t.Fatalf("Offset = %d, want %d", got, len(before))
		}
	})
}

func TestURIsRoundTrip(t *testing.T) {
	for _, name := range []string{"a.py", "a b#c.py", "100%.ts", "é/[id]@x+y.tsx"} {
		path := filepath.Join(t.TempDir(), name)
		if got, ok := Path(URI(path)); !ok || got != path {
			t.Errorf("Path(%s) = %q, %v", URI(path), got, ok)
		}
	}
	for _, uri := range []lsp.DocumentURI{"", "untitled:1", "jdt://contents/a", "file://", "file:///%zz"} {
		if got, ok := Path(uri); ok {
			t.Errorf("Path(%q) = %q", uri, got)
		}
	}
}

func TestLocationsDecodeFromEveryForm(t *testing.T) {
	const place = `{"start":{"line":3,"character":1},"end":{"line":3,"character":2}}`
	for _, form := range []string{
		`{"uri":"file:///a","range":` + place + `}`,
		`[{"uri":"file:///a","range":` + place + `}]`,
		`[{"targetUri":"file:///a","targetSelectionRange":` + place + `}]`,
	} {
		var got Locations
		err := json.Unmarshal([]byte(form), &got)
		if err != nil || len(got) != 1 || got[0].URI != "file:///a" || got[0].Range.Start.Line != 3 {
			t.Errorf("%s gives %v, %v", form, got, err)
		}
	}
}
