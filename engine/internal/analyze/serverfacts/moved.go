package serverfacts

// This file spares the server an edit that only moves the mentions: one to comments or layout.
// The uses are as they were, at the new places of their tokens. Any literal can choose a type.

import (
	"context"
	"slices"
	"sort"
	"strings"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// An anchor is the place of a use: so many bytes into one of the tokens that matter.
type anchor struct{ token, offset int }

// gist returns a document's tokens that matter, and a hash of all in it that can decide what a name means.
func gist(d *syntax.Document) (tokens []lexer.Token, hash uint64) {
	hash = d.Hash(0, syntax.Span{End: len(d.Text.Content)})
	mentioned := make([]int, len(d.Mentions))
	for i, m := range d.Mentions {
		mentioned[i], hash = m.Offset, checksum.Mix(checksum.String(hash, m.Name), uint64(m.Kind)<<8|uint64(m.Place))
	}
	slices.Sort(mentioned)
	for _, t := range d.Tokens {
		word, next := t.Text(d.Text.Content), sort.SearchInts(mentioned, t.Start)
		hasMention := next < len(mentioned) && mentioned[next] < t.End
		if t.Kind != lexer.Comment || hasMention || mayDeclareType(word) {
			tokens, hash = append(tokens, t), checksum.String(hash, word)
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

// anchor notes where a file's uses are among its tokens.
func (m *memo) anchor(d *syntax.Document, uses []index.Use) {
	tokens, hash := gist(d)
	for _, use := range uses {
		offset := d.Text.LineStart(use.Line) + use.Col - 1
		i := sort.Search(len(tokens), func(i int) bool { return tokens[i].End > offset })
		if i == len(tokens) || tokens[i].Start > offset {
			m.anchors = nil
			return
		}
		m.anchors = append(m.anchors, anchor{i, offset - tokens[i].Start})
	}
	m.gist = hash
}

// moveFacts emits the changed files' facts if all of them have only moved, and reports whether they have.
func (u *update) moveFacts(ctx context.Context, changed []string) (bool, error) {
	_, parses := u.language.(lang.Parser)
	_, isPreprocessed := u.language.(lang.Includer)
	if !parses || isPreprocessed || u.isAlone() || len(changed) > batchSize {
		return false, nil
	}
	var moved []*resolver
	for _, path := range changed {
		old := u.before[path]
		if old == nil || old.file.Pending {
			return false, nil
		}
		d, err := u.read(ctx, nil, path)
		if err != nil {
			return false, err
		}
		r := u.move(old, d)
		if r == nil {
			return false, nil
		}
		moved = append(moved, r)
	}
	for _, r := range moved {
		u.units[r.doc.Path] = r.unit
	}
	for _, r := range moved {
		r.finish(r.unit.file, r.unit.memo)
		u.documents.drop(r.doc.Path)
	}
	for _, r := range moved {
		u.job.Emit(r.unit.file)
	}
	return true, nil
}

// move returns a resolver whose unit has a file's old uses at their new places, or nil if more has changed.
func (u *update) move(old *unit, d *syntax.Document) *resolver {
	tokens, hash := gist(d)
	m := outlineMemo(d, u.setting.basis)
	if hash != old.memo.gist || len(d.File.Gaps) > 0 || !slices.EqualFunc(m.symbols, old.memo.symbols, func(a, b symbolMemo) bool {
		return a.traits == b.traits && a.surface.hash == b.surface.hash
	}) {
		return nil
	}
	for i := range m.symbols {
		m.symbols[i].surface.needs, m.symbols[i].body.needs = old.memo.symbols[i].surface.needs, old.memo.symbols[i].body.needs
	}
	m.mentions, m.modules, m.gist, m.anchors = old.memo.mentions, old.memo.modules, hash, old.memo.anchors

	syntax.Describe(d.File, d.Text, d.Code)
	file := *d.File
	file.Shapes, file.Gaps = old.file.Shapes, old.file.Gaps
	file.Uses = slices.DeleteFunc(slices.Clone(old.file.Uses), func(use index.Use) bool { return use.Origin >= index.ByRoute })
	for i, at := range m.anchors {
		file.Uses[i].Line, file.Uses[i].Col = d.Text.Position(tokens[at.token].Start + at.offset)
	}
	return &resolver{update: u, doc: d, unit: newUnit(&file, m)}
}
