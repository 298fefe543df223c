// Package semdiff tells a change by its symbols: which are new, gone, renamed or moved,
// and which have another signature or body. Layout and prose are no change.
package semdiff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/view/survey"
	"ripple/index"
)

// An Item is one changed symbol.
type Item struct {
	ID           string `json:"id"`
	Kind         string `json:"kind"`
	Change       string `json:"change"`
	From         string `json:"from,omitempty"` // its ID before it was renamed or moved
	OldSignature string `json:"old_signature,omitempty"`
	NewSignature string `json:"new_signature,omitempty"`
	BodyChanged  bool   `json:"body_changed,omitempty"` // as well as its place
	Callers      int    `json:"callers"`
	Tests        int    `json:"tests"` // that reach it
}

// Blocks lists, by file, the symbols of a change that are in a folder, or were.
func Blocks(g *index.Graph, languages *lang.Set, set *change.Set, folder string) (blocks []document.Block) {
	origins := pair(g, languages, set)
	gone := map[index.ID]bool{}
	for _, before := range origins {
		gone[before] = true
	}
	var symbols []change.Symbol
	var present, past []index.ID
	for _, s := range set.Symbols {
		inFolder := survey.Under(folder, s.Ref.Path)
		_, id := set.Latest(g, s)
		if before, ok := origins[id]; ok && s.Kind == change.Added {
			s.Before = index.Some(before)
			inFolder = inFolder || survey.Under(folder, set.Before.Ref(before).Path)
		}
		switch {
		case !inFolder, s.Ref.IsOutside(), s.Kind == change.Removed && (gone[id] || s.Ref.Name == ""):
			continue
		case s.ID.IsNone():
			past = append(past, id)
		default:
			present = append(present, id)
		}
		symbols = append(symbols, s)
	}

	now := impact.CountEach(g, languages, present)
	then := impact.CountEach(set.Before, languages, past)
	byFile := map[string][]Item{}
	for _, s := range symbols {
		counts := &now
		if s.ID.IsNone() {
			counts = &then
		}
		item := describe(g, set.Before, s)
		item.Callers = (*counts)[0].Callers
		item.Tests = (*counts)[0].TestCases
		*counts = (*counts)[1:]
		byFile[s.Ref.Path] = append(byFile[s.Ref.Path], item)
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		var b strings.Builder
		for _, item := range byFile[file] {
			b.WriteString(item.String())
		}
		blocks = append(blocks, document.Block{Kind: "semdiff", Path: file, Text: b.String(), Items: byFile[file]})
	}
	return blocks
}

func describe(g, before *index.Graph, s change.Symbol) Item {
	signature := func(g *index.Graph, id index.ID) string {
		text, _ := redact.MaskURLs(g.Symbol(id).Signature)
		return text
	}
	item := Item{ID: s.Ref.String(), Change: string(s.Kind)}
	id, exists := s.ID.Get()
	old, existed := s.Before.Get()
	if !exists {
		item.Kind = before.Kind(old).String()
		item.OldSignature = signature(before, old)
		return item
	}
	item.Kind = g.Kind(id).String()
	switch {
	case s.Kind == change.Signature:
		item.OldSignature = signature(before, old)
		item.NewSignature = signature(g, id)
	case s.Kind == change.Added && !existed:
		item.NewSignature = signature(g, id)
	case s.Kind == change.Added:
		origin := before.Ref(old)
		then := before.Symbol(old)
		now := g.Symbol(id)
		item.From = origin.String()
		item.Change = "renamed"
		if origin.Name != s.Ref.Name {
			break
		}
		item.Change = "moved"
		if then.SignatureHash != now.SignatureHash {
			item.OldSignature = signature(before, old)
			item.NewSignature = signature(g, id)
		} else {
			item.BodyChanged = then.CodeHash != now.CodeHash
		}
	}
	return item
}

func (item Item) String() string {
	verbs := map[string]string{
		"signature": "signature changed", "body": "body changed", "embedded": "embeds a changed file",
		"rebound": "may mean something else, by a changed import or directive",
	}
	line := cmp.Or(verbs[item.Change], item.Change)
	if item.From != "" {
		line += " from " + item.From
	}
	if item.BodyChanged {
		line += ", body changed"
	}
	reach := prose.Count(item.Callers, "caller")
	if item.Tests > 0 {
		reach += ", " + prose.Count(item.Tests, "test")
	}
	lines := []string{
		fmt.Sprintf("%s (%s): %s; %s", item.ID, item.Kind, line, reach),
		"  old: " + item.OldSignature,
		"  new: " + item.NewSignature,
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "  old: " || line == "  new: " })
	for i := range lines {
		lines[i] = prose.Printable(lines[i]) + "\n"
	}
	return strings.Join(lines, "")
}
