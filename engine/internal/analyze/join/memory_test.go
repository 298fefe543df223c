package join

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

const fileCount = 8

func randomFile(random *rand.Rand, n int) *index.File {
	ref := func() index.Ref { return index.Ref{Path: fmt.Sprint(random.IntN(fileCount)), Name: "f"} }
	node := func() wiring.Node { return wiring.Node(1 + random.IntN(4)) }
	code := func() wiring.Node { return []wiring.Node{node(), wiring.SymbolNode(ref())}[random.IntN(2)] }
	literal := func() wiring.Text { return wiring.Text{{Literal: []string{"/a", "/b"}[random.IntN(2)]}} }
	text := func() wiring.Text {
		parameter := wiring.Part{Form: wiring.Parameter, Node: node(), Index: 1}
		return []wiring.Text{literal(), {{Node: node()}}, {parameter}}[random.IntN(3)]
	}
	line := 1 + random.IntN(3)
	at := wiring.Site{From: 1, Line: line, Col: 1, EndLine: line, EndCol: 9}
	kinds := []wiring.Facts{
		{},
		{Flows: []wiring.Flow{{To: node(), From: code(), By: 1}}},
		{Closures: []wiring.Closure{{Site: at, Node: node()}}},
		{Constants: []wiring.Constant{{Node: node(), Text: literal()}}},
		{Clients: []wiring.Client{{Node: node(), Base: literal()}}},
		{Supplies: []wiring.Supply{{Site: at, Callee: node(), Args: []wiring.Argument{{Text: literal()}}}}},
		{Routers: []wiring.Router{{Node: node(), Prefix: text()}}},
		{Mounts: []wiring.Mount{{Site: at, Parent: node(), Child: node(), Prefix: text()}}},
		{Guards: []wiring.Guard{{Site: at, Router: node(), Nodes: []wiring.Node{code()}}}},
		{Routes: []wiring.Route{{Site: at, Router: node(), Path: text(), Handlers: []wiring.Node{code()}, Sure: true}}},
		{Requests: []wiring.Request{{Site: at, Client: []wiring.Node{node()}, URL: text(), Sure: true}}},
	}
	kind := random.IntN(len(kinds))
	if n < 2 { // so that there is always a route and a request
		kind = len(kinds) - 1 - n
	}
	declared := []index.Decl{{NameLine: line}}
	return &index.File{
		Path: fmt.Sprint(n), Wiring: kinds[kind].Encode(),
		Symbols: []index.Symbol{{Kind: index.KindFile, Decls: declared}, {Name: "f", Kind: index.KindFunction, Decls: declared}},
		Uses:    []index.Use{{From: 1, To: ref(), Kind: index.Call, Line: line, Col: 2}},
	}
}

func TestKeptRoutesEqualFreshOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	files := make([]*index.File, fileCount)
	for n := range files {
		files[n] = randomFile(random, n)
	}
	var running Joiner
	kept := 0
	for step := range 5000 {
		n, before := random.IntN(fileCount), running.routing
		files[n] = randomFile(random, n)
		fresh := new(Joiner).Files(files)
		if files = running.Files(files); !reflect.DeepEqual(files, fresh) {
			t.Fatalf("step %d: after an edit to file %d, the uses differ from fresh ones", step, n)
		}
		if running.routing == before && slices.ContainsFunc(files[0].Uses, isJoined) {
			kept++
		}
	}
	if kept == 0 {
		t.Error("no request that reached a route was ever kept")
	}
}
