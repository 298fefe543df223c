package pack

import (
	"context"
	"path"
	"slices"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/query/symbolid"
	"ripple/engine/internal/view/survey"
	"ripple/index"
)

// An edit is a symbol, and its lines that have changed.
type edit struct {
	id    index.ID
	lines []int
}

// gather offers all but the targets: single symbols first, and whole files last.
func (p *packer) gather(ctx context.Context, targets []survey.Target, changes []survey.Change) {
	edits := p.edits(changes)
	var later []piece
	if p.Output != nil {
		later = p.gatherFailure(ctx, changes, edits)
	}
	var subjects []index.ID // whose tests and imports are wanted
	var files []string
	for _, t := range targets {
		subjects = append(subjects, p.symbolsOf(t)...)
		files = append(files, t.Path)
	}
	if p.Changes || len(targets) == 0 {
		for _, e := range edits {
			subjects = append(subjects, e.id)
		}
		for _, c := range changes {
			if c.Status != "deleted" {
				files = append(files, c.Path)
			}
		}
	}
	if p.Changes {
		p.gatherChanges(changes, edits)
	}
	p.offerAll(later)
	if p.Tests {
		p.gatherTests(subjects)
	}
	if p.Imports {
		p.gatherUsed(subjects)
	}
	for _, c := range changes {
		if p.Changes && c.Status != "deleted" {
			p.offer(piece{Target: survey.Target{Path: c.Path}, reason: "a changed file"}, p.room)
		}
	}
	for _, c := range later {
		if c.reason != reasonSuspect {
			p.offer(piece{Target: survey.Target{Path: c.Path}, reason: "a file of the failure"}, p.room)
		}
	}
	if p.Imports {
		p.gatherImports(files)
	}
}

func (p *packer) offerAll(pieces []piece) {
	for _, c := range pieces {
		p.offer(c, p.share())
	}
}

// symbol returns the piece for a symbol. If it must be cut, it keeps some lines and its name.
func (p *packer) symbol(id index.ID, reason string, focus ...int) piece {
	ref := p.g.Ref(id)
	focus = append(slices.Clip(focus), p.g.Symbol(id).Decls[0].NameLine)
	return piece{survey.Target{Path: ref.Path, Symbol: ref.Name, Spans: excerpt.Spans(p.g.Symbol(id))}, reason, focus}
}

// file returns the symbol of a file whose facts are of its present text.
func (p *packer) file(path string) (index.ID, bool) {
	id, ok := p.g.Lookup(index.Ref{Path: path})
	hash, _ := p.Snapshot.Hash(path)
	return id, ok && p.g.Info(id).Hash == hash
}

// edits returns the symbols that hold the changed lines.
func (p *packer) edits(changes []survey.Change) (edits []edit) {
	for _, c := range changes {
		file, ok := p.file(c.Path)
		if !ok {
			continue
		}
		places := map[index.ID]int{}
		owner := symbolid.Owners(p.g, file)
		for _, line := range c.Lines {
			id := owner(line)
			if _, seen := places[id]; !seen {
				places[id] = len(edits)
				edits = append(edits, edit{id: id})
			}
			edits[places[id]].lines = append(edits[places[id]].lines, line)
		}
	}
	return slices.DeleteFunc(edits, func(e edit) bool { return p.g.Kind(e.id) == index.KindFile })
}

func (p *packer) symbolsOf(t survey.Target) (ids []index.ID) {
	file, ok := p.file(t.Path)
	if !ok {
		return nil
	}
	for id := range p.g.Siblings(file) {
		decl := p.g.Symbol(id).Decls[0]
		touches := func(s excerpt.Span) bool { return s.First <= decl.EndLine && decl.NameLine <= s.Last && id != file }
		if t.Spans == nil || slices.ContainsFunc(t.Spans, touches) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (p *packer) gatherChanges(changes []survey.Change, edits []edit) {
	for _, c := range changes {
		p.offerDiff(c)
	}
	for _, e := range edits {
		addsItsFile := func(c survey.Change) bool { return c.Path == p.g.Ref(e.id).Path && c.Status == "added" }
		if !slices.ContainsFunc(changes, addsItsFile) {
			p.offer(p.symbol(e.id, "changed", e.lines...), p.share())
		}
	}
}

// offerDiff shows a file's diff, once. That of a new file stands for the file.
func (p *packer) offerDiff(c survey.Change) {
	name := "the diff of " + c.Path
	if p.skipped[name] {
		return
	}
	p.skipped[name] = true
	text := source.New(c.Text)
	whole := excerpt.Of(text)
	taken, ok := p.addCut(whole, []int{1}, p.share(), func(e excerpt.Excerpt) document.Block {
		block := c.Block
		block.Text = e.String()
		block.Reason = "changed"
		if block.Text != c.Text {
			block.Status += ", cut"
		}
		return block
	})
	switch {
	case !ok:
		p.doc.LeftOut = append(p.doc.LeftOut, name)
	case !slices.Equal(taken.Spans, whole.Spans):
		p.doc.LeftOut = append(p.doc.LeftOut, "the rest of "+name)
	case c.Status == "added":
		p.shown[c.Path] = append(p.shown[c.Path], excerpt.Span{First: 1, Last: text.LineCount()})
	}
}

func (p *packer) impactOf(ids []index.ID) *impact.Result {
	set := new(change.Set)
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		set.Symbols = append(set.Symbols, change.NamedSymbol(p.g, id))
	}
	return impact.Of(p.g, p.Snapshot.Languages, set)
}

func (p *packer) gatherTests(subjects []index.ID) {
	const maxTests, maxCases = 10, 3
	tests := p.impactOf(subjects).Tests(p.View, coverage.Reach{})
	nearest := slices.DeleteFunc(slices.Clone(tests.List), func(t impact.Test) bool { return !t.Certain })
	slices.SortStableFunc(nearest, func(a, b impact.Test) int { return a.Depth - b.Depth })
	for _, test := range nearest[:min(len(nearest), maxTests)] {
		if test.Depth > max(nearest[0].Depth, 1)+1 { // it is about something else
			break
		}
		way := tests.Path(test)
		reason := "a test that reaches " + label(way[len(way)-1].Ref)
		if p.g.Kind(test.Decl) != index.KindFile {
			p.offer(p.symbol(test.Decl, reason), p.share())
			continue
		}
		// Its tests have no names, so those are taken that use the next step.
		cases := 0
		for use := range p.g.Places(test.Decl) {
			if len(way) > 1 && use.To == way[1].Ref && use.Kind&index.Import == 0 && cases < maxCases {
				p.offer(p.around(p.g.Ref(test.Decl).Path, use.Line, reason), p.share())
				cases++
			}
		}
	}
}

// gatherUsed offers what some symbols use from other files.
func (p *packer) gatherUsed(subjects []index.ID) {
	for _, id := range subjects {
		for _, edge := range p.g.Uses(id) {
			kind := p.g.Kind(edge.Other)
			hasCode := kind != index.KindOutside && kind != index.KindFile && kind != index.KindField
			if hasCode && edge.Count > 0 && p.g.FileOf(edge.Other) != p.g.FileOf(id) {
				p.offer(p.symbol(edge.Other, "used by "+label(p.g.Ref(id))), p.share())
			}
		}
	}
}

func (p *packer) gatherImports(files []string) {
	seen := map[string]bool{}
	for _, file := range files {
		for _, imported := range survey.Imports(p.g, p.Snapshot.Languages, file) {
			if !seen[imported] {
				seen[imported] = true
				p.offer(piece{Target: survey.Target{Path: imported}, reason: "imported by " + file}, p.room)
			}
		}
	}
}

func label(ref index.Ref) string {
	if ref.Name == "" {
		return path.Base(ref.Path)
	}
	return ref.Name
}
