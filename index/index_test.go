package index

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ripple/internal/codec"
)

// file makes facts from symbols such as "A" (a type) and "A.f" (a method).
func file(path string, names ...string) *File {
	f := &File{Path: path, Hash: uint64(len(path)), Symbols: []Symbol{{Decls: []Decl{{}}}}}
	for _, name := range names {
		kind := KindType
		if strings.Contains(name, ".") {
			kind = KindMethod
		}
		f.Symbols = append(f.Symbols, Symbol{Name: name, Kind: kind, Decls: []Decl{{}}, Terms: Terms(name)})
	}
	return f
}

func (f *File) extend(typ string, bases ...string) {
	from := slices.IndexFunc(f.Symbols, func(s Symbol) bool { return s.Name == typ })
	for _, base := range bases {
		f.Uses = append(f.Uses, Use{From: from, To: Ref{Path: f.Path, Name: base}, Kind: Extend})
	}
}

func overrides(g *Graph) (pairs []string) {
	for id := range ID(g.Len()) {
		for _, edge := range g.Uses(id) {
			if edge.Kinds&Override != 0 {
				pairs = append(pairs, g.Ref(id).Name+">"+g.Ref(edge.Other).Name)
			}
		}
	}
	return pairs
}

func TestInheritance(t *testing.T) {
	f := file("a", "Base", "Base.f", "Mixin", "Mixin.f", "Both", "Middle", "Leaf", "Leaf.f", "Loop", "Loop.f")
	f.extend("Both", "Mixin", "Base")
	f.extend("Middle", "Base")
	f.extend("Leaf", "Middle")
	f.extend("Loop", "Loop")
	if got, want := overrides(Link([]*File{f})), []string{"Mixin.f>Base.f", "Leaf.f>Base.f"}; !slices.Equal(got, want) {
		t.Errorf("overrides are %v, want %v", got, want)
	}
}

func TestShapes(t *testing.T) {
	f := file("a", "I", "I.f", "I.g", "Fits", "Fits.f", "Fits.g", "Half", "Half.f", "Unlike", "Unlike.f", "Unlike.g")
	for typ, signatures := range map[string][]uint64{"I": {1, 2}, "Fits": {1, 0}, "Half": {1}, "Unlike": {1, 3}} {
		shape := Shape{Type: Ref{Path: "a", Name: typ}, Interface: typ == "I"}
		for i, signature := range signatures {
			name := string(rune('f' + i))
			shape.Methods = append(shape.Methods, Method{Name: name, Signature: signature, Decl: Ref{Path: "a", Name: typ + "." + name}})
		}
		f.Shapes = append(f.Shapes, shape)
	}
	if got, want := overrides(Link([]*File{f})), []string{"Fits>I", "Fits.f>I.f", "Fits.g>I.g"}; !slices.Equal(got, want) {
		t.Errorf("overrides are %v, want %v", got, want)
	}
}

func TestWords(t *testing.T) {
	var got []string
	splitWords("parseHTTPHeaders max_retries x 解析", func(word []byte, _ bool) { got = append(got, string(word)) })
	if want := strings.Fields("pars http header parsehttpheaders max retr maxretries 解 析 解析"); !slices.Equal(got, want) {
		t.Errorf("words are %q, want %q", got, want)
	}
}

func randomFiles(random *rand.Rand) (files []*File) {
	for i := range 1 + random.IntN(6) {
		f := file(fmt.Sprint("f", i), "A", "A.f", "B")
		f.Memo, f.Gaps, f.Pending = []byte{byte(i)}, []Gap{{Cause: "gap", Reach: OnlyNames, Names: []string{"x"}}}, i == 3
		for line := range 1 + random.IntN(20) {
			to := []Ref{{Path: "f0"}, {Path: "f1"}, {Path: "gone"}, {Space: Untyped}}[random.IntN(4)]
			to.Name = []string{"", "A", "A.f"}[random.IntN(3)]
			f.Uses = append(f.Uses, Use{random.IntN(4), to, 1 << random.IntN(9), Origin(i % 3), line, random.IntN(300), line%2 == 0})
		}
		files = append(files, f)
	}
	return files
}

func TestStoredGraphEqualsTheLinkedOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for round := range 50 {
		files := randomFiles(random)
		linked := Link(files)
		random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
		var stored bytes.Buffer
		path := filepath.Join(t.TempDir(), "graph")
		if err := Link(files).Save(&stored, []byte("note")); err != nil || os.WriteFile(path, stored.Bytes(), 0o600) != nil {
			t.Fatal(err)
		}
		loaded, note, err := Load(path)
		if err != nil || string(note) != "note" {
			t.Fatalf("round %d: note %q, %v", round, note, err)
		}
		for id := range ID(linked.Len()) {
			found, _ := loaded.Lookup(linked.Ref(id))
			if found != id || !slices.Equal(loaded.Uses(id), linked.Uses(id)) || !slices.Equal(loaded.Users(id), linked.Users(id)) ||
				linked.Kind(id) != KindOutside && !reflect.DeepEqual(loaded.Facts(id), linked.Facts(id)) {
				t.Fatalf("round %d: %v differs", round, linked.Ref(id))
			}
		}
		_ = loaded.store.file.Close() // so that Windows can remove it
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(codec.Encode(randomFiles(rand.New(rand.NewPCG(1, 0)))[0], codeFile))
	f.Fuzz(func(t *testing.T, data []byte) {
		if facts := codec.Decode(data, codeFile); facts != nil {
			if again := codec.Decode(codec.Encode(facts, codeFile), codeFile); !reflect.DeepEqual(again, facts) {
				t.Errorf("%+v comes back as %+v", facts, again)
			}
		}
	})
}

func TestSearchSeesFilesThatChangedSinceItWasBuilt(t *testing.T) {
	kept, old := file("kept", "RetryPolicy", "Unrelated"), file("edited", "RetryLoop")
	dir := filepath.Join(t.TempDir(), "text")
	if err := BuildSearch(t.Context(), dir, Link([]*File{kept, old}), func(FileInfo) (string, bool) { return "", true }); err != nil {
		t.Fatal(err)
	}
	search, err := OpenSearch(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer search.Close()

	edited := file("edited", "Backoff", "Retries")
	edited.Hash++
	g := Link([]*File{kept, edited})
	var got []string
	for _, match := range search.Best(g, "retry", 10) {
		got = append(got, g.Ref(match.ID).Name)
	}
	if want := []string{"Retries", "RetryPolicy"}; !slices.Equal(got, want) || len(search.Overlay(g)) != 1 {
		t.Errorf("found %v with %d files in the overlay, want %v with 1", got, len(search.Overlay(g)), want)
	}
}
