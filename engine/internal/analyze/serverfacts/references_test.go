package serverfacts

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/analyze/checker/langserver"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
	"ripple/lsp/protocol"
)

var (
	repoFlag     = flag.String("repo", "", "the repository in which TestReferences compares uses with a server's")
	languageFlag = flag.String("language", "python", "its language")
	serverFlag   = flag.String("server", "", "the server, if not the best one present; for Go, none means the built-in analyzer")
	sampleFlag   = flag.Int("sample", 200, "how many symbols to compare")
	shareFlag    = flag.Float64("share", 0.99, "the least share of the references that passes")
	symbolFlag   = flag.String("symbol", "", "compare only the symbol of this name")
	examplesFlag = flag.Int("examples", 4, "how many places to show for each kind of difference")
	dumpFlag     = flag.String("dump", "", "write all the facts to this file")
)

// TestReferences measures, in any repository, how many of a server's references
// to a seeded sample of symbols are among ripple's uses.
func TestReferences(t *testing.T) {
	if *repoFlag == "" {
		t.Skip("give -repo DIR -language NAME to measure a repository")
	}
	root, err := filepath.Abs(*repoFlag)
	l := languages.Named(*languageFlag)
	if err != nil || l == nil {
		t.Fatalf("bad -repo or -language: %v", err)
	}
	h := newHarness(t, l, *serverFlag, loadTree(t, root))
	start := time.Now()
	h.update(t)
	t.Logf("indexed %d files through %s in %v", len(h.facts), h.analyzer.(*analyzer).setting.server, time.Since(start))
	if *dumpFlag != "" {
		if err := os.WriteFile(*dumpFlag, []byte(h.describe()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	facts := h.facts
	if l == languages.Named("go") && *serverFlag == "" {
		facts = builtInFacts(t, h.tree).facts
	}
	if *sampleFlag > 0 {
		compareWithReferences(t, h, facts, *sampleFlag).check(t, *shareFlag)
	}
}

// A site is a place in a file.
type site struct {
	path      string
	line, col int
}

// A comparison sorts the sites that a server or ripple gives by who gives them.
type comparison struct {
	symbols, theirs, shared int
	differences             map[string][]string // examples, by kind
}

// The kinds of reference that are no use of the symbol, which ripple is not held to.
const (
	onlyDeclaration = "only the server, not counted: declares the symbol, or a member of the same name"
	onlyComment     = "only the server, not counted: in a comment"
)

// compareWithReferences holds facts against the server of a harness.
func compareWithReferences(t *testing.T, h *harness, facts map[string]*index.File, sample int) *comparison {
	s := h.languageServer(t)
	if err := s.Open(slices.Sorted(maps.Keys(h.facts))...); err != nil { // servers search only the projects of open files
		t.Fatal(err)
	}
	uses, declared, sites, candidates := tabulate(h, facts)
	graph := index.Link(slices.Collect(maps.Values(facts)))
	c := &comparison{differences: map[string][]string{}}
	for _, ref := range candidates[:min(sample, len(candidates))] {
		theirs := references(t, h, s, facts[ref.Path], ref.Name)
		c.symbols++
		note := func(kind string, at site) {
			c.differences[kind] = append(c.differences[kind], fmt.Sprintf("%s at %s:%d:%d: %.110s",
				ref.Name, at.path, at.line, at.col, strings.TrimSpace(h.tree.files[at.path].Line(at.line))))
		}
		for _, at := range theirs {
			kind := classifyTheirs(h, ref, at, uses[at], declared[at])
			if strings.HasPrefix(kind, "only the server:") && h.language == languages.Named("c") {
				kind = classifyUnspelled(graph, ref, at, uses[at], kind)
			}
			if kind != onlyDeclaration && kind != onlyComment {
				c.theirs++
			}
			if kind == "" || strings.HasPrefix(kind, "both") {
				c.shared++
			}
			if kind != "" {
				note(kind, at)
			}
		}
		for _, at := range sites[ref] {
			if !slices.Contains(theirs, at) {
				note(classifyOurs(h, ref, at, uses[at]), at)
			}
		}
	}
	return c
}

func references(t *testing.T, h *harness, s *langserver.Session, file *index.File, name string) []site {
	i := slices.IndexFunc(file.Symbols, func(symbol index.Symbol) bool { return symbol.Name == name })
	at, _ := s.Position(file.Path, file.Symbols[i].Decls[0].Name)
	var locations protocol.Locations
	if err := s.Call(t.Context(), "textDocument/references", lsp.ReferenceParams{TextDocumentPositionParams: at}, &locations); err != nil {
		t.Logf("%s: %v", name, err)
	}
	places, _ := s.Places(locations)
	var sites []site
	for _, place := range places {
		if path := place.Path; path != "" {
			text, offset := h.tree.files[path], place.Start
			if strings.ContainsAny(text.Content[offset:min(offset+1, len(text.Content))], `"'`) {
				offset++
			}
			if offset == len(text.Content) { // among what the profile has added
				continue
			}
			// The range may take in a qualifier, or "new", before the name.
			whole := text.Content[offset:max(offset, place.End)]
			whole, _, _ = strings.Cut(whole, "(")
			whole, _, _ = strings.Cut(whole, "<")
			if n := strings.LastIndex(whole, index.Ref{Name: name}.Member()); n > 0 && s.Language.Info().Types.NamesConstructors {
				offset += n
			}
			if line, col := text.Position(offset); !slices.Contains(sites, site{path, line, col}) {
				sites = append(sites, site{path, line, col})
			}
		}
	}
	return sites
}

func classifyTheirs(h *harness, ref index.Ref, at site, uses []index.Use, declares bool) string {
	has := func(wanted func(index.Ref) bool) bool {
		return slices.ContainsFunc(uses, func(use index.Use) bool { return wanted(use.To) })
	}
	_, name := syntax.Split(ref.Name)
	text := h.tree.files[at.path]
	offset := text.LineStart(at.line) + at.col - 1
	switch {
	case has(func(to index.Ref) bool { return to == ref }):
		return ""
	case has(func(to index.Ref) bool { return !to.IsOutside() && strings.HasSuffix(to.Name, "."+name) }):
		return "both, but ripple names another member of that name, which the server merges with it"
	case declares || strings.HasSuffix(text.Content[:offset], "def "):
		return onlyDeclaration
	case slices.ContainsFunc(lexer.Tokens(text.Content, h.language.Info().Syntax), func(t lexer.Token) bool {
		return t.Kind == lexer.Comment && t.Start <= offset && offset < t.End
	}):
		return onlyComment
	case has(func(to index.Ref) bool { return to.Space == index.Untyped }):
		return "only the server: ripple has the name as untyped"
	case has(func(to index.Ref) bool { return to.Space == index.Quoted }):
		return "only the server: ripple has the name as quoted"
	case len(uses) > 0:
		return "only the server: ripple names another symbol there"
	}
	return "only the server: ripple has nothing there"
}

// classifyUnspelled looks for a reference that the graph has, though not as a use of that
// name at that place: it names the symbol's declaration or definition or a macro, or constructs a variable.
func classifyUnspelled(g *index.Graph, ref index.Ref, at site, uses []index.Use, otherwise string) string {
	id, _ := g.Lookup(ref)
	isSame := func(other index.ID) bool {
		return slices.ContainsFunc(append(g.Definitions(id), id), func(definition index.ID) bool {
			return other == definition || slices.Contains(g.Declarations(definition), other)
		})
	}
	var expandsTo func(index.ID, int) bool
	expandsTo = func(macro index.ID, depth int) bool {
		return depth < 8 && strings.HasPrefix(strings.ReplaceAll(g.Symbol(macro).Signature, " ", ""), "#define") &&
			slices.ContainsFunc(g.Uses(macro), func(e index.Edge) bool {
				return isSame(e.Other) || g.Kind(e.Other) != index.KindOutside && expandsTo(e.Other, depth+1)
			})
	}
	for _, use := range uses {
		if used, ok := g.Lookup(use.To); ok && isSame(used) {
			return ""
		} else if ok && g.Kind(used) != index.KindOutside && expandsTo(used, 0) {
			return "both, but ripple has it through the macro that is named there"
		}
	}
	file, _ := g.Lookup(index.Ref{Path: at.path})
	if g.Kind(id) == index.KindConstructor && slices.ContainsFunc(g.Facts(file).Uses, func(use index.Use) bool {
		return use.Line == at.line && use.To.Name == ref.Name
	}) {
		return "both, but ripple has the constructor at the type's name, not the variable's"
	}
	return otherwise
}

func classifyOurs(h *harness, ref index.Ref, at site, uses []index.Use) string {
	use := uses[slices.IndexFunc(uses, func(use index.Use) bool { return use.To == ref })]
	_, name := syntax.Split(ref.Name)
	switch {
	case use.Kind&index.Unwritten != 0:
		return "only ripple: the place does not name the symbol"
	case use.Kind&index.Import != 0:
		return "only ripple: an import"
	case lexer.WordAt(h.tree.files[at.path].Line(at.line), at.col-1) != name:
		return "only ripple: under another name"
	case use.Kind&index.Write != 0:
		return "only ripple: a write"
	}
	return "only ripple: other"
}

// check reports the comparison, and fails if ripple has less than a share of the references.
func (c *comparison) check(t *testing.T, share float64) {
	for _, kind := range slices.Sorted(maps.Keys(c.differences)) {
		examples := c.differences[kind]
		var shown []string
		for i, n := 0, min(*examplesFlag, len(examples)); i < n; i++ {
			shown = append(shown, examples[i*len(examples)/n])
		}
		t.Logf("%d %s\n%s", len(examples), kind, strings.Join(shown, "\n"))
	}
	t.Logf("%d symbols: ripple has %d of the server's %d references (%.2f%%)", c.symbols, c.shared, c.theirs, 100*float64(c.shared)/float64(c.theirs))
	if c.theirs == 0 || float64(c.shared) < share*float64(c.theirs) {
		t.Errorf("that is less than %.1f%%", 100*share)
	}
}

// tabulate indexes facts by site, and shuffles the symbols that may be sampled.
func tabulate(h *harness, facts map[string]*index.File) (map[site][]index.Use, map[site]bool, map[index.Ref][]site, []index.Ref) {
	uses, declared := map[site][]index.Use{}, map[site]bool{}
	sites := map[index.Ref][]site{}
	var candidates []index.Ref
	for _, path := range slices.Sorted(maps.Keys(facts)) {
		for _, use := range facts[path].Uses {
			if use.To.Space == index.Linkage {
				continue
			}
			at := site{path, use.Line, use.Col}
			uses[at], sites[use.To] = append(uses[at], use), append(sites[use.To], at)
		}
		for _, symbol := range facts[path].Symbols[1:] {
			for _, decl := range symbol.Decls {
				line, col := h.tree.files[path].Position(decl.Name)
				declared[site{path, line, col}] = true
			}
			if symbol.Flags&index.TestCode == 0 && (*symbolFlag == "" || *symbolFlag == symbol.Name) {
				candidates = append(candidates, index.Ref{Path: path, Name: symbol.Name})
			}
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	return uses, declared, sites, candidates
}
