// Package find lists the declarations that fit a name, a part of one, or some words.
package find

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/base/top"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

// A fit says how a declaration matches. The better ones come first.
type fit uint8

const (
	exact   fit = iota // it has the name
	anyCase            // but for case, and for what parts its words
	part               // its name holds the text
	words              // its name holds all the words, in any order
	text               // its code or comments have some of them
	noFit
)

func (f fit) String() string { return [...]string{"name", "name", "part", "words", "text"}[f] }

// Result is the answer, in the form of its JSON.
type Result struct {
	Query    string            `json:"query"`
	Total    int               `json:"total"` // of the declarations that match by name
	Found    []Declaration     `json:"found"`
	Coverage coverage.Coverage `json:"coverage"`
	Root     string            `json:"root"`
}

// A Declaration is one symbol that was found.
type Declaration struct {
	ID        string `json:"id"`
	Kind      string `json:"kind"`
	Line      int    `json:"line"`
	EndLine   int    `json:"end_line"`
	Signature string `json:"signature"`
	Match     string `json:"match"`
	Test      bool   `json:"test,omitempty"`
}

type match struct {
	id  index.ID
	fit fit
}

// New finds up to limit declarations. byText gives those whose text fits, the best first. It
// is asked only if no name matches, or if the query has several words.
func New(v *indexed.View, query string, limit int, byText func() []index.ID) (*Result, error) {
	g := v.Graph
	r := &Result{Query: query, Found: []Declaration{}, Coverage: coverage.OfDeclarations(v), Root: v.Snapshot.Root()}
	p := newPattern(v.Snapshot.Languages.PlainName(query), query)
	best := top.New(min(limit, g.Len()), func(a, b match) int { return compare(g, a, b) })
	for id := range index.ID(g.Len()) {
		if kind := g.Kind(id); kind == index.KindFile || kind == index.KindOutside && g.SpaceOf(id).Prefix() == "" {
			continue
		}
		if fit := p.fit(g.Ref(id)); fit != noFit {
			best.Add(match{id, fit})
			r.Total++
		}
	}
	matches := best.Sorted()
	if r.Total == 0 || r.Total < limit && strings.Contains(query, " ") {
		for _, id := range byText() {
			if len(matches) < limit && p.fit(g.Ref(id)) == noFit && g.Kind(id) != index.KindFile {
				matches = append(matches, match{id, text})
			}
		}
	}
	reader := indexed.Reader{View: v}
	for _, m := range matches {
		r.Found = append(r.Found, declaration(&reader, m))
	}
	return r, reader.Err
}

// compare puts tests and generated code after all that is as good a match, and then the most used first.
func compare(g *index.Graph, a, b match) int {
	tier := func(m match) int {
		if g.Is(m.id, index.TestCode|index.Generated) && m.fit > anyCase {
			return int(m.fit + noFit)
		}
		return int(m.fit)
	}
	use := func(m match) int {
		if g.Is(m.id, index.TestCode|index.Generated) {
			return -1
		}
		return len(g.Users(m.id))
	}
	return cmp.Or(tier(a)-tier(b), use(b)-use(a), cmp.Compare(a.id, b.id))
}

func declaration(reader *indexed.Reader, m match) Declaration {
	const maxSignature = 160
	g := reader.View.Graph
	if g.Kind(m.id) == index.KindOutside {
		return key(g, m)
	}
	symbol := g.Symbol(m.id)
	decl := symbol.Decls[0]
	d := Declaration{
		ID: g.Ref(m.id).String(), Kind: symbol.Kind.String(), Line: decl.NameLine, EndLine: decl.EndLine,
		Match: m.fit.String(), Test: g.Is(m.id, index.TestCode),
	}
	code, ok := reader.Code(g.Ref(m.id).Path)
	if !ok {
		return d
	}
	d.Signature = symbol.Signature // which the index holds unmasked
	if slices.ContainsFunc(code.Masked, func(line int) bool { return decl.StartLine <= line && line <= decl.EndLine }) {
		d.Signature = strings.TrimSpace(code.Line(decl.NameLine))
	}
	d.Signature = prose.Clip(d.Signature, maxSignature)
	return d
}

// key describes one by the first place that declares it, or else that names it.
func key(g *index.Graph, m match) Declaration {
	ref := g.Ref(m.id)
	d := Declaration{ID: ref.String(), Kind: "key", Match: m.fit.String()}
	user := append(keys.Providers(g, m.id), g.Users(m.id)[0].Other)[0]
	for use := range g.Places(user) {
		if use.To == ref {
			d.Line, d.EndLine = use.Line, use.Line
			break
		}
	}
	d.Signature = "in " + g.Ref(user).String()
	return d
}

// Text writes a declaration a line.
func (r *Result) Text() string {
	var b strings.Builder
	title := fmt.Sprintf("%s with a name like %q", prose.Count(r.Total, "declaration"), prose.Clip(r.Query, 80))
	if r.Total > len(r.Found) {
		title += fmt.Sprintf(", showing top %d,", len(r.Found))
	}
	b.WriteString(title + " in " + prose.Printable(r.Root) + "\n" + r.Coverage.String())
	for i, d := range r.Found {
		switch i {
		case r.Total:
			b.WriteString("\nBy the words in their code and comments:\n")
		case 0:
			b.WriteString("\n")
		}
		line := fmt.Sprintf("%s %d-%d: %s", d.ID, d.Line, d.EndLine, cmp.Or(d.Signature, d.Kind))
		b.WriteString(prose.Printable(line) + "\n")
	}
	return b.String()
}
