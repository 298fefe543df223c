package symbolid

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"ripple/engine/internal/lang/builtin"
	"ripple/index"
)

func file(path string, names ...string) *index.File {
	f := &index.File{Path: path, Symbols: []index.Symbol{{Decls: []index.Decl{{StartLine: 1, EndLine: 9}}}}}
	for i, name := range names {
		f.Symbols = append(f.Symbols, index.Symbol{
			Name:  name,
			Kind:  index.KindMethod,
			Decls: []index.Decl{{StartLine: i + 2, EndLine: i + 2}},
		})
	}
	return f
}

// FuzzResolve holds that any text names a symbol or is refused with a reason, and that
// the IDs which ripple prints for a file of any name lead back to their symbols.
func FuzzResolve(f *testing.F) {
	for _, seed := range [][2]string{
		{"./src/auth.py:Session.close", "a b/é"}, {`src\auth.py:3:9`, "-a%20#"}, {"(*Ring[T]).Put()", "a:b"},
		{"auth.py::Session::close", "c:/d"}, {"example.com/ring.Ring.Put", "[id]/(a)"}, {"../x.go:", `a\b`}, {"clsoe", "\xe9"},
	} {
		f.Add(seed[0], seed[1])
	}
	root, _ := filepath.Abs("/project")
	f.Fuzz(func(t *testing.T, text, name string) {
		files := []*index.File{file("src/auth.py", "Session.close", "close"), file("lib/auth.py", "größe"), file("ring/ring.go", "Ring.Put")}
		if fs.ValidPath(strings.ToValidUTF8(name, "?")) && len(name) < 255 {
			files = append(files, file(name+".ts", "Box.#open", "$"))
		}
		g := index.Link(files)
		for id := range All(g) {
			if found, err := Resolve(g, builtin.Languages(), root, g.Ref(id).String()); err != nil || found != id {
				t.Errorf("%q leads to %q, %v", g.Ref(id), g.Ref(found), err)
			}
		}
		Name(builtin.Languages(), text)
		id, err := Resolve(g, builtin.Languages(), root, text)
		if failure, ok := errors.AsType[*Error](err); err != nil && (!ok || failure.Error() == "") || err == nil && int(id) >= g.Len() {
			t.Errorf("%q leads to %d, %v", text, id, err)
		}
	})
}
