package impact

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ripple/engine/internal/lang/builtin"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// graphOf links one file, given as lines such as "f calls g". A name with a dot is a method.
func graphOf(lines ...string) *index.Graph {
	kinds := map[string]index.UseKind{"calls": index.Call, "reads": index.Read, "overrides": index.Override}
	file := &index.File{Path: "a.py", Language: "python", Symbols: []index.Symbol{{Decls: []index.Decl{{}}}}}
	declare := func(name string) int {
		if i := slices.IndexFunc(file.Symbols, func(s index.Symbol) bool { return s.Name == name }); i >= 0 {
			return i
		}
		kind := index.KindFunction
		if strings.Contains(name, ".") {
			kind = index.KindMethod
		}
		file.Symbols = append(file.Symbols, index.Symbol{Name: name, Kind: kind, Decls: []index.Decl{{EndLine: len(lines)}}})
		return len(file.Symbols) - 1
	}
	for i, line := range lines {
		words := strings.Fields(line)
		from := declare(words[0])
		declare(words[2])
		to := index.Ref{Path: file.Path, Name: words[2]}
		file.Uses = append(file.Uses, index.Use{From: from, To: to, Kind: kinds[words[1]], Line: i + 1, Col: 1})
	}
	return index.Link([]*index.File{file})
}

func TestWalk(t *testing.T) {
	g := graphOf(
		"caller calls seed", "reader reads seed", "far calls caller", "caller calls far", "seed calls callee",
		"stranger calls callee", "Sub.run overrides Base.run", "Other.run overrides Base.run", "Sub.run calls inner",
		"dispatcher calls Base.run", "both calls seed", "both reads inner",
	)
	for seeds, want := range map[string][]string{
		"seed": {
			"both: caller of seed at 11", "callee: callee of seed at 5", "caller: caller of seed at 1",
			"far: transitive of caller at 3", "reader: reference of seed at 2",
		},
		"Sub.run": {
			"Base.run: implementation of Sub.run at 0", "dispatcher: caller of Sub.run at 10", "inner: callee of Sub.run at 9",
		},
		"inner seed": {
			"Sub.run: caller of inner at 9", "both: caller of seed at 11", "both: reference of inner at 12",
			"callee: callee of seed at 5", "caller: caller of seed at 1", "dispatcher: transitive of Sub.run at 10",
			"far: transitive of caller at 3", "reader: reference of seed at 2",
		},
	} {
		set := new(change.Set)
		for name := range strings.FieldsSeq(seeds) {
			id, _ := g.Lookup(index.Ref{Path: "a.py", Name: name})
			set.Name(g, id)
		}
		r := Of(g, builtin.Languages(), set)
		var got []string
		for i := range r.Hits {
			for _, tie := range r.Ties(&r.Hits[i], func(string) (string, bool) { return "", false }) {
				user, via := g.Ref(r.Hits[i].ID).Name, r.ViaRef(tie.Link).Name
				got = append(got, fmt.Sprintf("%s: %s of %s at %d", user, tie.Role, via, tie.Sites[0].Line))
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s impacts\n%s\nwant\n%s", seeds, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}
