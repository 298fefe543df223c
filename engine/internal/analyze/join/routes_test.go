package join

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// function returns a file that declares one function, with some wiring.
func function(name string, facts wiring.Facts) *index.File {
	declared := []index.Decl{{NameLine: 1}}
	return &index.File{
		Path: name, Wiring: facts.Encode(),
		Symbols: []index.Symbol{{Decls: declared}, {Name: name, Kind: index.KindFunction, Decls: declared}},
	}
}

func TestARequestRequiresTheEndpointThatFitsBest(t *testing.T) {
	const app, router, unknown wiring.Node = 1, 2, 3
	at := wiring.Site{From: 1, Line: 2, Col: 1, EndLine: 2, EndCol: 9}
	route := func(name, method, path string) *index.File {
		return function(name, wiring.Facts{Routes: []wiring.Route{{
			Site: at, Router: router, Methods: []wiring.Text{{{Literal: method}}}, Path: wiring.Text{{Literal: path}},
			Handlers: []wiring.Node{wiring.SymbolNode(index.Ref{Path: name, Name: name})},
		}}})
	}
	server := []*index.File{
		function("app", wiring.Facts{
			Routers: []wiring.Router{{Node: app}, {Node: router}},
			Mounts:  []wiring.Mount{{Site: at, Parent: app, Child: router, Prefix: wiring.Text{{Literal: "/api"}}}},
		}),
		route("show", "GET", "/items/{id}"), route("newest", "GET", "/items/new"), route("create", "POST", "/items"),
		route("remove", "DELETE", "/items/{id}"),
	}
	roles := map[index.UseKind]string{index.Require: "requires", index.MayRequire: "may require", index.Call: "calls"}
	for _, test := range []struct {
		method string
		url    wiring.Text
		want   string
	}{
		{"GET", wiring.Text{{Literal: "/api/items/3"}}, "calls show, requires GET /api/items/{id}"},
		{"GET", wiring.Text{{Literal: "/api/items/new"}}, "calls newest, requires GET /api/items/new"},
		{"POST", wiring.Text{{Literal: "/api/items"}}, "calls create, requires POST /api/items"},
		{"DELETE", wiring.Text{{Literal: "/api/items"}}, "may require routes"}, // any of them
		{"GET", wiring.Text{{Literal: "https://example.com/api/items/3"}}, ""},
		{"", wiring.Text{{Literal: "/api/items/"}, {Node: unknown}}, "may require DELETE /api/items/{id}, may require GET /api/items/{id}"},
	} {
		request := wiring.Request{Site: at, Method: wiring.Text{{Literal: test.method}}, URL: test.url, Sure: true}
		client := function("zclient", wiring.Facts{Requests: []wiring.Request{request}})
		joined := new(Joiner).Files(append(slices.Clone(server), client))
		var uses []string
		for _, use := range joined[len(joined)-1].Uses {
			uses = append(uses, fmt.Sprint(roles[use.Kind&^index.Unwritten], " ", use.To.Name))
		}
		slices.Sort(uses)
		if got := strings.Join(uses, ", "); got != test.want {
			t.Errorf("%s %v: got %q, want %q", test.method, test.url, got, test.want)
		}
	}
}
