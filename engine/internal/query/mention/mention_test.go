package mention

import (
	"fmt"
	"strings"
	"testing"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/lang/builtin"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
)

// file returns facts with a function on each line.
func file(path string, names ...string) *index.File {
	f := &index.File{Path: path, Symbols: []index.Symbol{{Decls: []index.Decl{{StartLine: 1, EndLine: len(names)}}}}}
	for i, name := range names {
		f.Symbols = append(f.Symbols, index.Symbol{
			Name:  name,
			Kind:  index.KindFunction,
			Decls: []index.Decl{{StartLine: i + 1, EndLine: i + 1}},
		})
	}
	return f
}

func TestSymbols(t *testing.T) {
	g := index.Link([]*index.File{
		file("src/shop/core.py", "a", "b", "c", "d", "e", "f", "g", "h", "get_help"),
		file("context.go", "Context.Copy", "Context.Value"),
		file("tree.go", "node.addRoute", "node.insertChild", "other.addRoute"),
	})
	var traceback strings.Builder
	traceback.WriteString("Traceback (most recent call last):\n")
	for line := range 8 {
		fmt.Fprintf(&traceback, "  File \"/ci/src/shop/core.py\", line %d, in %c\n", line+1, 'a'+line)
	}
	for name, c := range map[string]struct{ text, want string }{
		"Python's innermost frames": {traceback.String(), "h g f e d c"},
		"lines that have moved":     {"  File \"src/shop/core.py\", line 2, in d\n  File \"src/shop/core.py\", line 90, in a\n", "a d"},
		"a nested function":         {"  File \"src/shop/core.py\", line 2, in inner\n", "b"},
		"Go's innermost frames":     {"\t/ci/tree.go:2 +0x1\n\t/ci/tree.go:1 +0x1\n", "node.insertChild node.addRoute"},
		"Go's standard library": {
			"m.(*node).insertChild()\n\t/ci/tree.go:2 +0x1\ncontext.(*valueCtx).Value(0x1)\n\t/usr/local/go/src/context/context.go:1 +0x5\n", "node.insertChild",
		},
		"a Python dependency": {
			"  File \"/ci/src/shop/core.py\", line 1, in a\n  File \"/v/site-packages/click/core.py\", line 2, in get_help\n    return ctx.get_help()\nKeyError: in `c`\n", "a c",
		},
		"an installed copy in Python": {"  File \"/v/site-packages/shop/core.py\", line 2, in b\n", "b"},
		"an installed copy in Go":     {"x.org/m.(*node).addRoute(0x1)\n\t/h/go/pkg/mod/x.org/m@v1.0.0/tree.go:2 +0x1\n", "node.addRoute"},
	} {
		var names []string
		for _, id := range Symbols(&indexed.View{Graph: g, Snapshot: &workspace.Snapshot{Languages: builtin.Languages()}}, c.text) {
			names = append(names, g.Ref(id).Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
