package serverfacts

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ripple/engine/internal/lang"
	"ripple/index"
)

// ways names, for each language that has both, the checker that takes batches and the one over LSP.
var ways = map[string]struct{ batched, overLSP string }{
	"typescript": {"tsc", "tsc-lsp"},
	"java":       {"javac", "jdtls"},
}

// TestBothWaysGiveTheSameEdges holds a compiler's own interface against LSP, in the repository
// that -repo names, or else in the projects of testdata.
func TestBothWaysGiveTheSameEdges(t *testing.T) {
	if *repoFlag != "" {
		expectSameEdges(t, languages.Named(*languageFlag), loadTree(t, *repoFlag), *shareFlag)
		return
	}
	cases, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range append(cases, "testdata/alone/typescript.txtar", "testdata/alone/keys.txtar") {
		_, files, l := readCase(t, path)
		if _, ok := ways[l.Info().Name]; ok {
			t.Run(path, func(t *testing.T) { expectSameEdges(t, l, newTree(t, files), 1) })
		}
	}
}

// TestSyntaxFirstChangesNoEdge holds the answers that a checker is spared against those that it gives,
// in the repository that -repo names, or else in the projects of testdata.
func TestSyntaxFirstChangesNoEdge(t *testing.T) {
	compare := func(t *testing.T, l lang.Language, server string, tree *testTree, share float64) {
		spared, asked := newHarness(t, l, server, tree), newHarness(t, l, server, tree)
		asked.analyzer.(*analyzer).syntaxFirst = nil
		spared.update(t)
		asked.update(t)
		expectEdgesOf(t, asked, spared, share)
	}
	if *repoFlag != "" {
		compare(t, languages.Named(*languageFlag), *serverFlag, loadTree(t, *repoFlag), *shareFlag)
		return
	}
	cases, _ := filepath.Glob("testdata/*.txtar")
	cases = append(cases, "testdata/alone/python.txtar", "testdata/alone/c.txtar", "testdata/alone/rust.txtar")
	for _, path := range cases {
		_, files, l := readCase(t, path)
		if l.Servers().Answers.SyntaxFirst == nil {
			continue
		}
		t.Run(path, func(t *testing.T) {
			forEachServer(t, l, func(t *testing.T, server string) { compare(t, l, server, newTree(t, files), 1) })
		})
	}
}

func expectSameEdges(t *testing.T, l lang.Language, tree *testTree, share float64) {
	way := ways[l.Info().Name]
	batched, overLSP := newHarness(t, l, way.batched, tree), newHarness(t, l, way.overLSP, tree)
	batched.update(t)
	overLSP.update(t)
	batched.expectBatches(t, true)
	overLSP.expectBatches(t, false)

	expectEdgesOf(t, overLSP, batched, share)
}

// expectEdgesOf fails unless one harness has some share of another's edges. Any more that it has
// must be where the other has left a doubt, or has not found an import.
func expectEdgesOf(t *testing.T, reference, h *harness, share float64) {
	ours, theirs := h.edges(), reference.edges()
	named, doubted := reference.meanings()
	var differences []string
	gained := 0
	for edge := range theirs {
		if _, ok := ours[edge]; !ok {
			differences = append(differences, "lost: "+edge)
		}
	}
	for edge, at := range ours {
		isNewImport := strings.Contains(edge, "-> import ") && len(named[at]) == 0
		if _, ok := theirs[edge]; !ok && (doubted[at] || isNewImport) {
			gained++
		} else if !ok {
			differences = append(differences, "added: "+edge)
		}
	}
	t.Logf("%d edges, %d differences, and %d more in place of doubts", len(theirs), len(differences), gained)
	if len(theirs) == 0 || float64(len(differences)) > (1-share)*float64(len(theirs)) {
		t.Fail()
	}
	slices.Sort(differences)
	for _, difference := range differences[:min(len(differences), 10**examplesFlag)] {
		t.Log(difference)
	}
}

// edges returns each use of one of the project's symbols by another, with a place where it stands.
func (h *harness) edges() map[string]place {
	edges := map[string]place{}
	for _, path := range slices.Sorted(maps.Keys(h.facts)) {
		file := h.facts[path]
		for _, use := range file.Uses {
			if !use.To.IsOutside() {
				kind := bitNames(use.Kind&^index.Unwritten, useNames)
				edge := fmt.Sprintf("%s:%d %s ->%s %s:%s",
					path, use.Line, file.Symbols[use.From].Name, kind, use.To.Path, use.To.Name)
				edges[edge] = place{path, use.Line, use.Col}
			}
		}
	}
	return edges
}
