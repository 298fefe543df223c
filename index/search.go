package index

// Text search has two steps. bleve narrows a project to the symbols that score well
// by its BM25, and [Graph.BM25] puts those in their final order.
//
// A bleve index is written once and then only read, since a writer locks out every
// other process. Files that have changed since are an overlay: all their symbols
// go straight to the second step. With no bleve index at all, every file is.

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/mapping"
	"github.com/blevesearch/bleve/v2/registry"
	"github.com/blevesearch/bleve/v2/search/query"
)

// A Search is the text of a graph's symbols, indexed by word.
type Search struct {
	bleve bleve.Index
	files map[string]uint64 // the hash of each file that it holds
}

// A manifest says what a stored Search holds. bleve trusts its own files, so their
// checksum is kept here.
type manifest struct {
	Files    map[string]uint64
	Checksum uint32
}

const (
	field        = "text"
	analyzerName = "identifiers"
)

// identifiers is the bleve analyzer that splits text as [Terms] does.
type identifiers struct{}

func (identifiers) Analyze(text []byte) analysis.TokenStream {
	var tokens []analysis.Token
	words := make([]byte, 0, len(text))
	splitWords(string(text), func(word []byte, _ bool) {
		words = append(words, word...)
		tokens = append(tokens, analysis.Token{Term: words[len(words)-len(word):], Position: len(tokens) + 1})
	})
	stream := make(analysis.TokenStream, len(tokens))
	for i := range tokens {
		stream[i] = &tokens[i]
	}
	return stream
}

func init() {
	err := registry.RegisterAnalyzer(analyzerName, func(map[string]any, *registry.Cache) (analysis.Analyzer, error) {
		return identifiers{}, nil
	})
	if err != nil {
		panic(err)
	}
}

func newMapping() mapping.IndexMapping {
	document := mapping.NewDocumentStaticMapping()
	document.AddFieldMappingsAt(field, &mapping.FieldMapping{Type: "text", Analyzer: analyzerName, Index: true})
	document.AddSubDocumentMapping("_all", mapping.NewDocumentDisabledMapping())
	m := mapping.NewIndexMapping()
	m.DefaultMapping, m.ScoringModel = document, "bm25"
	m.StoreDynamic = false
	m.IndexDynamic = false
	m.DocValuesDynamic = false
	return m
}

// BuildSearch writes a graph's text to a new folder. The read function returns a
// file's text, or false if it no longer has the hash that the graph knows.
func BuildSearch(ctx context.Context, dir string, g *Graph, read func(FileInfo) (string, bool)) error {
	config := map[string]any{"buildPathPrefix": filepath.Dir(dir), "batchSize": 10000}
	builder, err := bleve.NewBuilder(filepath.Join(dir, "bleve"), newMapping(), config)
	if err != nil {
		return err
	}
	// The builder cannot close with no documents, and this one matches no query.
	err = builder.Index("\x00", map[string]any{field: ""})
	m := manifest{Files: map[string]uint64{}}
	for info := range g.Files() {
		text, ok := read(info)
		if !ok || info.Pending {
			continue
		}
		m.Files[info.Path] = info.Hash
		symbols := g.Facts(info.ID).Symbols
		for i := 1; i < len(symbols) && err == nil; i++ {
			document := map[string]any{field: searchText(text, symbols[i:])}
			err = cmp.Or(ctx.Err(), builder.Index(info.Path+"\x00"+symbols[i].Name, document))
		}
		if err != nil {
			return err
		}
	}
	if err := cmp.Or(builder.Close(), g.Err()); err != nil {
		return err
	}
	if m.Checksum, err = folderChecksum(filepath.Join(dir, "bleve")); err != nil {
		return err
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(m); err != nil {
		return err
	}
	data.Write(bytesOf([]uint32{checksum(data.Bytes())}))
	return os.WriteFile(filepath.Join(dir, "manifest"), data.Bytes(), 0o600)
}

// searchText returns the name and text of the first of some symbols. That of a
// type ends where its first member starts.
func searchText(text string, symbols []Symbol) string {
	parts := []string{symbols[0].Name}
	for _, decl := range symbols[0].Decls {
		if len(symbols) > 1 && symbols[0].Kind.IsType() && symbols[1].Decls[0].Start > decl.Start {
			decl.End = min(decl.End, symbols[1].Decls[0].Start)
		}
		parts = append(parts, text[decl.Start:decl.End])
	}
	return strings.Join(parts, "\n")
}

func folderChecksum(dir string) (uint32, error) {
	sum := crc32.NewIEEE()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(sum, file)
		return errors.Join(err, file.Close())
	})
	return sum.Sum32(), err
}

// OpenSearch opens a folder that [BuildSearch] wrote.
func OpenSearch(dir string) (*Search, error) {
	data, err := os.ReadFile(filepath.Join(dir, "manifest"))
	if err != nil {
		return nil, err
	}
	var m manifest
	end := max(len(data)-crc32.Size, 0)
	isWhole := bytes.Equal(data[end:], bytesOf([]uint32{checksum(data[:end])}))
	if !isWhole || gob.NewDecoder(bytes.NewReader(data)).Decode(&m) != nil {
		return nil, errDamaged
	}
	if sum, err := folderChecksum(filepath.Join(dir, "bleve")); err != nil || sum != m.Checksum {
		return nil, errDamaged
	}
	opened, err := bleve.OpenUsing(filepath.Join(dir, "bleve"), map[string]any{"read_only": true, "bolt_timeout": "1s"})
	if err != nil {
		return nil, err
	}
	return &Search{opened, m.Files}, nil
}

// Close releases the index. A later query treats every file as changed.
func (s *Search) Close() error { return s.bleve.Close() }

// Overlay returns the files of a graph that the index lacks, or has outdated.
func (s *Search) Overlay(g *Graph) []ID {
	var files []ID
	for info := range g.Files() {
		if s == nil || s.files[info.Path] != info.Hash {
			files = append(files, info.ID)
		}
	}
	return files
}

// A Match is a symbol with its [Graph.BM25] score.
type Match struct {
	ID    ID
	Score float64
}

// Compare puts the better match first, and of equals the one with the lower ID.
func (m Match) Compare(other Match) int {
	switch {
	case m.Score > other.Score:
		return -1
	case m.Score < other.Score:
		return 1
	}
	return cmp.Compare(m.ID, other.ID)
}

// Best returns up to n symbols that match a text, the best first. The Search may
// be nil, which is slower.
func (s *Search) Best(g *Graph, text string, n int) []Match {
	candidates, ok := s.candidates(g, text)
	if !ok {
		s = nil
	}
	for _, file := range s.Overlay(g) {
		candidates = slices.AppendSeq(candidates, g.Siblings(file))
	}
	terms := Terms(text)
	var matches []Match
	for _, id := range candidates {
		if score := g.BM25(terms, id); score > 0 {
			matches = append(matches, Match{id, score})
		}
	}
	slices.SortFunc(matches, Match.Compare)
	return matches[:min(n, len(matches))]
}

// candidates asks bleve for far more than any caller wants, so that its own order
// does not decide what the best are.
func (s *Search) candidates(g *Graph, text string) ([]ID, bool) {
	const maxWords, maxCandidates = 48, 2000
	if s == nil {
		return nil, false
	}
	rarity := map[string]float64{}
	splitWords(text, func(word []byte, whole bool) {
		if term := termOf(word, whole); *g.wordCount(term) > 0 {
			rarity[string(word)] = g.Rarity(term)
		}
	})
	words := slices.SortedFunc(maps.Keys(rarity), func(a, b string) int {
		return cmp.Or(cmp.Compare(rarity[b], rarity[a]), strings.Compare(a, b))
	})
	var clauses []query.Query
	for _, word := range words[:min(len(words), maxWords)] {
		clauses = append(clauses, &query.TermQuery{Term: word, FieldVal: field})
	}
	request := bleve.NewSearchRequestOptions(query.NewDisjunctionQuery(clauses), maxCandidates, 0, false)
	result, err := s.bleve.Search(request)
	if err != nil {
		return nil, false
	}
	var ids []ID
	for _, hit := range result.Hits {
		path, name, _ := strings.Cut(hit.ID, "\x00")
		if id, ok := g.Lookup(Ref{Path: path, Name: name}); ok && g.Info(id).Hash == s.files[path] {
			ids = append(ids, id)
		}
	}
	return ids, true
}
