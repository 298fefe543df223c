package index

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func spell(g *Graph) (all []string) {
	for id := range ID(g.Len()) {
		all = append(all, fmt.Sprint(g.Ref(id), g.Uses(id), g.Users(id), g.Info(id)))
	}
	for file := range g.Files() {
		all = append(all, fmt.Sprint(g.Facts(file.ID).Uses))
	}
	return append(all, fmt.Sprint(g.totals, g.wordCounts))
}

func TestRelinkEqualsLink(t *testing.T) {
	random, names := rand.New(rand.NewPCG(1, 0)), []string{"A", "A.f", "B", "B.f", "B.g"}
	paths := []string{"a", "b", "c", "d"}
	randomFile := func(path string) *File {
		f := file(path, names...)
		f.Hash, f.Loose, f.Symbols[1].Terms = random.Uint64(), fmt.Sprint(random.Int()), Terms(fmt.Sprint("word", random.IntN(3)))
		if f.extend("B", "A"); path >= "c" && random.IntN(8) == 0 {
			f.Uses = append(f.Uses, Use{From: 5, To: Linkage.Ref("g"), Kind: []UseKind{Require, Provide}[path[0]%2]})
		}
		for range random.IntN(12) {
			to := Ref{Path: append(paths, "gone")[random.IntN(5)], Name: names[random.IntN(len(names))]}
			if random.IntN(6) == 0 {
				to = Untyped.Ref(names[random.IntN(2)])
			}
			f.Uses = append(f.Uses, Use{From: random.IntN(6), To: to, Kind: []UseKind{Call, Read, Indirect}[random.IntN(3)]})
		}
		return f
	}
	files := make([]*File, len(paths))
	for i, path := range paths {
		files[i] = randomFile(path)
	}
	g, patched := Link(files), 0
	for step := range 400 {
		i := random.IntN(len(paths))
		files[i] = randomFile(paths[i])
		if g = g.Relink(files); g.rewritten != nil {
			patched++
		}
		if step%5 == 0 { // it goes on from what it stored
			path := filepath.Join(t.TempDir(), "graph")
			out, _ := os.Create(path)
			err := errors.Join(g.Save(out, nil), out.Close())
			loaded, _, errLoad := Load(path)
			if g = loaded; err != nil || errLoad != nil {
				t.Fatal(err, errLoad)
			}
			for i := range files {
				files[i] = g.Facts(g.files[i].first)
			}
		}
		if got, want := spell(g), spell(Link(files)); !slices.Equal(got, want) {
			t.Fatalf("step %d:\n%q\nwant\n%q", step, got[:len(got)-1], want[:len(want)-1])
		}
	}
	if patched < 100 {
		t.Errorf("only %d graphs were patched", patched)
	}
}
