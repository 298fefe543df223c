package serverfacts

// This file spares the server an edit that only moves the mentions: one to comments or layout.
// The uses are as they were, at the new places of their tokens. Any literal can choose a type.

import (
	"context"
	"maps"
	"slices"
	"sort"
	"strings"

	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/analyze/resolve"
	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// significantTokens returns a document's tokens that matter, and a hash of all in it that can decide what a name means.
func significantTokens(d *syntax.Document) (tokens []lexer.Token, hash uint64) {
	hash = d.Hash(0, syntax.Span{End: len(d.Text.Content)})
	mentioned := make([]int, len(d.Mentions))
	for i, m := range d.Mentions {
		mentioned[i] = m.Offset
		hash = checksum.Mix(checksum.String(hash, m.Name), uint64(m.Kind)<<8|uint64(m.Place))
	}
	slices.Sort(mentioned)
	for _, t := range d.Tokens {
		word := t.Text(d.Text.Content)
		next := sort.SearchInts(mentioned, t.Start)
		hasMention := next < len(mentioned) && mentioned[next] < t.End
		if t.Kind != lexer.Comment || hasMention || mayDeclareType(word) {
			tokens = append(tokens, t)
			hash = checksum.String(hash, word)
		}
	}
	for _, w := range d.Words {
		hash = checksum.Mix(hash, uint64(w.Depth))
	}
	return tokens, hash
}

// mayDeclareType reports whether a comment is one that some checker reads.
func mayDeclareType(comment string) bool {
	return strings.ContainsAny(comment, "@<") || strings.Contains(comment, "type:")
}

// anchor notes in a unit's memo where its uses are among its tokens.
func anchor(d *syntax.Document, unit *outline.Unit) {
	tokens, hash := significantTokens(d)
	var anchors []outline.Anchor
	for _, use := range unit.File.Uses {
		offset := d.Text.LineStart(use.Line) + use.Col - 1
		i := sort.Search(len(tokens), func(i int) bool { return tokens[i].End > offset })
		if i == len(tokens) || tokens[i].Start > offset {
			return
		}
		anchors = append(anchors, outline.Anchor{Token: i, Offset: offset - tokens[i].Start})
	}
	unit.Memo.TokenHash, unit.Memo.Anchors = hash, anchors
}

// moveFacts emits the changed files' facts if all of them have only moved, and reports whether they have.
func (u *update) moveFacts(ctx context.Context, changed []string) (bool, error) {
	isPreprocessed := u.servers.Quirks.IsIncluded != nil
	hasServer := u.server != nil
	if !hasServer || !u.hasParser() || isPreprocessed || len(changed) > batchSize {
		return false, nil
	}
	moved := outline.Units{}
	documents := map[string]*syntax.Document{}
	for _, path := range changed {
		old := u.before[path]
		if old == nil || old.File.Pending {
			return false, nil
		}
		d, err := u.read(ctx, path)
		if err != nil {
			return false, err
		}
		unit, ok := u.move(old, d)
		if !ok {
			return false, nil
		}
		moved[path] = unit
		documents[path] = d
	}
	maps.Copy(u.units, moved)
	project := &resolve.Project{Household: u.Household, Units: u.units}
	for _, path := range changed {
		u.job.Emit(project.Finish(documents[path], moved[path]))
		u.documents.drop(path)
	}
	return true, nil
}

// move returns a unit that has a file's old uses at their new places, unless more has changed.
func (u *update) move(old *outline.Unit, d *syntax.Document) (*outline.Unit, bool) {
	tokens, hash := significantTokens(d)
	m := outline.NewMemo(d, u.basis)
	sameSurface := func(a, b outline.SymbolMemo) bool {
		return a.Traits == b.Traits && a.Surface.Hash == b.Surface.Hash
	}
	if hash != old.Memo.TokenHash || len(d.File.Gaps) > 0 {
		return nil, false
	}
	if !slices.EqualFunc(m.Symbols, old.Memo.Symbols, sameSurface) {
		return nil, false
	}
	for i, then := range old.Memo.Symbols {
		m.Symbols[i].Surface.Needs = then.Surface.Needs
		m.Symbols[i].Body.Needs = then.Body.Needs
	}
	m.Mentions, m.Modules = old.Memo.Mentions, old.Memo.Modules
	m.Others = old.Memo.Others
	m.TokenHash, m.Anchors = hash, old.Memo.Anchors

	syntax.Describe(d.File, d.Text, d.Code)
	file := *d.File
	file.Shapes, file.Gaps = old.File.Shapes, old.File.Gaps
	isJoined := func(use index.Use) bool { return use.Origin >= index.ByRoute }
	file.Uses = slices.DeleteFunc(slices.Clone(old.File.Uses), isJoined)
	for i, at := range m.Anchors {
		file.Uses[i].Line, file.Uses[i].Col = d.Text.Position(tokens[at.Token].Start + at.Offset)
	}
	return outline.NewUnit(&file, m), true
}
