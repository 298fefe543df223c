package pack

// A failed assertion names the test, and seldom the code at fault. This file looks for
// that: among the changes, then in the last commits, and then in all that the tests reach.

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/view/survey"
	"ripple/index"
)

// gatherFailure offers the output and the code that is likeliest to explain it. It returns
// all the code that bears on it, to be offered after the changes.
func (p *packer) gatherFailure(ctx context.Context, changes []survey.Change, edits []edit) (later []piece) {
	const firstFrames, firstCulprits, firstSuspects = 3, 3, 3
	p.offerOutput()
	var tests, frames []failureSite
	for _, c := range p.places() {
		later = append(later, c.piece)
		if c.isTest {
			tests = append(tests, c)
		} else {
			frames = append(frames, c)
		}
	}
	if len(tests) > 0 {
		p.offer(tests[0].piece, p.share()*5/4)
	}
	if p.Snapshot.Languages.InnermostLast(p.Output.Text) {
		slices.Reverse(frames)
	}
	if len(frames) > 0 {
		p.offer(frames[0].piece, p.share())
	}

	suspects := p.suspects(tests)
	culprits, ways := p.culprits(tests, edits, suspects, "changed")
	if len(culprits) == 0 {
		culprits, ways = p.committedCulprits(ctx, tests, suspects)
	}
	first := min(len(culprits), firstCulprits)
	for _, c := range culprits[:first] {
		p.offer(c, p.share()*3/2)
		if i := slices.IndexFunc(changes, func(d survey.Change) bool { return d.Path == c.Path }); i >= 0 && p.Changes {
			p.offerDiff(changes[i])
		}
	}
	p.offerAll(ways)
	for _, c := range frames[:min(len(frames), firstFrames)] {
		p.offer(c.piece, p.share())
	}
	var likely []piece
	for _, id := range suspects[:min(len(suspects), 4*firstSuspects)] {
		likely = append(likely, p.symbol(id, reasonSuspect))
	}
	if len(culprits) == 0 || len(edits) == 0 {
		p.offerAll(likely[:min(len(likely), firstSuspects)])
	}
	second := min(len(later), 2*firstFrames)
	return slices.Concat(culprits[first:], later[:second], likely, later[second:])
}

// culprits returns the edits that a failing test reaches, the likeliest first, and the
// code on the way to the first, from its test.
func (p *packer) culprits(
	tests []failureSite, edits []edit, suspects []index.ID, when string,
) (culprits, ways []piece) {
	const maxTried = 20
	rank := func(e edit) uint { return uint(slices.Index(suspects, e.id)) } // -1 becomes the last
	edits = slices.DeleteFunc(slices.Clone(edits), func(e edit) bool {
		return p.g.Is(e.id, index.TestCode) || len(tests) == 0
	})
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(rank(a), rank(b)) })
	for _, e := range edits[:min(len(edits), maxTried)] {
		reached := p.impactOf([]index.ID{e.id}).Tests(p.View, coverage.Reach{})
		listed := -1
		i := slices.IndexFunc(tests, func(c failureSite) bool {
			listed = slices.IndexFunc(reached.List, func(t impact.Test) bool { return c.id == t.Decl })
			return listed >= 0
		})
		if i < 0 {
			if slices.Contains(suspects, e.id) {
				culprits = append(culprits, p.symbol(e.id, when+", and "+reasonSuspect, e.lines...))
			}
			continue
		}
		way := reached.Path(reached.List[listed])
		names := make([]string, len(way))
		for i, step := range way {
			names[i] = label(step.Ref)
		}
		if len(culprits) == 0 {
			ways = slices.Insert(p.steps(way), 0, tests[i].piece)
		}
		culprits = append(culprits, p.symbol(e.id, when+"; "+strings.Join(names, " → "), e.lines...))
	}
	return culprits, ways
}

// steps returns the code between a test and a change, around each one's use of the next.
func (p *packer) steps(way []impact.Step) (pieces []piece) {
	for i := 1; i < len(way)-1; i++ {
		id, ok := p.g.Lookup(way[i].Ref)
		if !ok || p.g.Kind(id) == index.KindOutside || p.g.Kind(id) == index.KindFile {
			continue
		}
		var focus []int
		for use := range p.g.Places(id) {
			if use.To.Member() == way[i+1].Ref.Member() {
				focus = append(focus, use.Line)
			}
		}
		reason := "on the way from the failing test to " + label(way[len(way)-1].Ref)
		pieces = append(pieces, p.symbol(id, reason, focus...))
	}
	return pieces
}

// committedCulprits looks further and further back for a change that a failing test reaches.
func (p *packer) committedCulprits(
	ctx context.Context, tests []failureSite, suspects []index.ID,
) (culprits, ways []piece) {
	const maxCommits, maxFiles = 8, 200
	repo, err := p.Workspace.Git(p.Trusted)
	for n := 1; n <= maxCommits && err == nil && len(culprits) == 0 && len(tests) > 0; n *= 2 {
		commit, err := repo.Commit(ctx, fmt.Sprintf("HEAD~%d", n))
		if err != nil { // the history ends
			break
		}
		differences, err := repo.Differences(ctx, commit, limit.FileSize)
		if err != nil || len(differences) > maxFiles {
			break
		}
		when := "changed in the last commit"
		if n > 1 {
			when = "changed in the last " + prose.Count(n, "commit")
		}
		culprits, ways = p.culprits(tests, p.edits(p.Diffs(new(document.Document), differences)), suspects, when)
	}
	return culprits, ways
}

// suspects ranks the code that the failing tests reach. A symbol is the likelier the more of
// them reach it and the nearer, the fewer other tests do, and the more its name is in theirs.
func (p *packer) suspects(tests []failureSite) []index.ID {
	const maxCounted = 150
	scores := map[index.ID]float64{}
	failing := map[index.ID]float64{}
	var words []string
	for _, test := range tests {
		for id, nearness := range p.reach(test) {
			scores[id] += nearness
			failing[id]++
		}
		if code, err := p.Read(test.Path); err == nil {
			words = append(words, wordsOf(cmp.Or(test.Symbol, code.Line(test.Spans[0].First)))...)
		}
	}
	byScore := func(a, b index.ID) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) }
	ids := slices.DeleteFunc(slices.SortedFunc(maps.Keys(scores), byScore), func(id index.ID) bool {
		return p.g.Is(id, index.TestCode) || !p.g.Kind(id).Callable() && p.g.Kind(id) != index.KindValue
	})
	top := ids[:min(len(ids), maxCounted)]
	for i, counts := range impact.CountEach(p.g, p.Snapshot.Languages, top) {
		id := top[i]
		name := wordsOf(p.g.Ref(id).Member())
		isAbsent := func(word string) bool { return !slices.Contains(words, word) }
		shared := len(slices.DeleteFunc(slices.Clone(name), isAbsent))
		likeness := 1 + 2*float64(shared)/float64(max(len(name), 1))
		scores[id] *= likeness / math.Sqrt(max(float64(counts.TestCases), failing[id]))
	}
	slices.SortFunc(top, byScore)
	return ids
}

func wordsOf(name string) []string {
	var b strings.Builder
	for i, r := range name {
		if 'A' <= r && r <= 'Z' && i > 0 && name[i-1] >= 'a' {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
	}
	return strings.FieldsFunc(strings.ToLower(b.String()), func(r rune) bool { return r < 'a' })
}

// reach returns the symbols that a test may run, each with a weight that falls with every step.
func (p *packer) reach(test failureSite) map[index.ID]float64 {
	const decay, maxReached = 0.7, 2000
	weights := map[index.ID]float64{}
	var queue []index.ID
	visit := func(id index.ID, weight float64) {
		if kind := p.g.Kind(id); weights[id] == 0 && kind != index.KindOutside && kind != index.KindFile {
			weights[id] = weight
			queue = append(queue, id)
		}
	}
	for use := range p.g.Places(test.id) {
		isInTest := test.Spans[0].First <= use.Line && use.Line <= test.Spans[len(test.Spans)-1].Last
		if id, ok := p.g.Lookup(use.To); ok && isInTest {
			visit(id, 1)
			for _, definition := range p.g.Definitions(id) {
				visit(definition, 1)
			}
		}
	}
	if len(queue) == 0 { // it works on what the code around it has set up
		for _, edge := range p.g.Uses(test.id) {
			visit(edge.Other, decay)
		}
	}
	for i := 0; i < len(queue) && i < maxReached; i++ {
		id := queue[i]
		for _, edge := range p.g.Uses(id) {
			if edge.Kinds&^(index.Import|index.Override) != 0 {
				visit(edge.Other, weights[id]*decay)
			}
		}
		for _, edge := range p.g.Users(id) {
			if edge.Kinds&index.Override != 0 {
				visit(edge.Other, weights[id]*decay)
			}
		}
	}
	return weights
}
