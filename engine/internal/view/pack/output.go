package pack

// This file reads a failure's output: which lines matter, and which code they name.

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/query/mention"
	"ripple/engine/internal/query/symbolid"
	"ripple/engine/internal/view/survey"
	"ripple/index"
)

// offerOutput shows the failure. If it is too long, it keeps its first alarms and its end.
func (p *packer) offerOutput() {
	limit := max(p.Budget*3/10, 300)
	text := source.New(p.Output.Text)
	var focus []int
	for line := 1; line <= text.LineCount() && len(focus) < max(limit/200, 2); line++ {
		if p.Snapshot.Languages.IsAlarm(text.Line(line)) && (len(focus) == 0 || line > focus[len(focus)-1]+2) {
			focus = append(focus, line)
		}
	}
	whole := excerpt.Of(text)
	taken, ok := p.addCut(whole, append(focus, text.LineCount()), limit, func(e excerpt.Excerpt) document.Block {
		block := *p.Output
		block.Text = e.String()
		if !slices.Equal(e.Spans, whole.Spans) || e.Shortened() {
			block.Status = "cut"
		}
		return block
	})
	if !ok {
		p.doc.LeftOut = append(p.doc.LeftOut, "the failure's output")
	} else if !slices.Equal(taken.Spans, whole.Spans) {
		p.doc.LeftOut = append(p.doc.LeftOut, "the rest of the failure's output")
	}
}

// A failureSite is a line of the project that a failure names.
type failureSite struct {
	piece
	id     index.ID // of its symbol or file, if it is indexed
	known  bool
	isTest bool
}

const maxPlaces = 60

// places returns the code that the output names, each function once: the tests that
// it names as failed, and then the rest in its order.
func (p *packer) places() (places []failureSite) {
	tests := p.namedTests()
	files := map[string]string{}
	for _, l := range p.Snapshot.Languages.Locations(p.Output.Text) {
		if _, ok := files[l.Path]; !ok {
			files[l.Path] = p.find(l.Path, tests)
		}
		if files[l.Path] == "" {
			continue
		}
		i := slices.IndexFunc(places, func(o failureSite) bool {
			holdsLine := func(s excerpt.Span) bool { return s.First <= l.Line && l.Line <= s.Last }
			return o.Path == files[l.Path] && slices.ContainsFunc(o.Spans, holdsLine)
		})
		if i >= 0 {
			places[i].focus = append(places[i].focus, l.Line)
		} else if len(places) < maxPlaces {
			places = append(places, p.placeAt(files[l.Path], l.Line))
		}
	}
	var named []failureSite
	for _, id := range tests {
		c := failureSite{p.symbol(id, reasonTest), id, true, true}
		if i := slices.IndexFunc(places, func(o failureSite) bool { return o.known && o.id == id }); i >= 0 {
			c = places[i]
			places = slices.Delete(places, i, i+1)
		}
		named = append(named, c)
	}
	return append(named, places...)
}

const (
	reasonTest    = "a failing test"
	reasonPlace   = "named in the failure"
	reasonSuspect = "reached by the failing test"
)

func (p *packer) placeAt(file string, line int) failureSite {
	id, known := p.file(file)
	if !known {
		return failureSite{piece: p.around(file, line, reasonPlace)}
	}
	id = symbolid.At(p.g, id, line)
	c := failureSite{p.symbol(id, reasonPlace, line), id, true, p.g.Is(id, index.TestCase)}
	if p.g.Kind(id) == index.KindFile {
		c.piece = p.around(file, line, reasonPlace)
	}
	if c.isTest {
		c.reason = reasonTest
	}
	return c
}

// around returns the unnamed test that holds a line, or else the lines near it.
func (p *packer) around(file string, line int, reason string) piece {
	const near = 12
	code, err := p.Read(file)
	if err == nil { // The output may be older than the file, or name any number.
		line = max(min(line, code.LineCount()), 1)
	}
	span := excerpt.Span{First: max(line-near, 1), Last: line + near}
	c := piece{survey.Target{Path: file, Spans: []excerpt.Span{span}}, reason, []int{line}}
	if err != nil { // which is said when it is offered
		return c
	}
	indent := func(n int) int {
		if text := strings.TrimLeft(code.Line(n), " \t"); text != "" {
			return len(code.Line(n)) - len(text)
		}
		return 1 << 20
	}
	var startsTest func(string) bool
	if l := p.Snapshot.Languages.Of(file); l != nil {
		startsTest = l.Tests().StartsTest
	}
	for first, least := line, indent(line)+1; startsTest != nil && first > 0 && least > 0; first-- {
		if indent(first) < least && startsTest(code.Line(first)) {
			last := line
			closes := func(n int) bool {
				return indent(n) <= indent(first) && strings.HasSuffix(strings.TrimRight(code.Line(n), "; "), ")")
			}
			for last < code.LineCount() && !closes(last) {
				last++
			}
			c.Spans = []excerpt.Span{{First: first, Last: last}}
			c.focus = []int{line, first}
			break
		}
		if text := strings.TrimSpace(code.Line(first)); !strings.HasPrefix(text, "]") { // the end of a table of cases
			least = min(least, indent(first))
		}
	}
	return c
}

// namedTests returns the tests that the output says have failed.
func (p *packer) namedTests() (tests []index.ID) {
	failed := p.Snapshot.Languages.FailedTests(p.Output.Text, 20*maxPlaces)
	if len(failed) == 0 {
		return nil
	}
	byName := map[string][]index.ID{}
	for id := range index.ID(p.g.Len()) {
		if p.g.Is(id, index.TestCase) {
			byName[p.g.Ref(id).Member()] = append(byName[p.g.Ref(id).Member()], id)
		}
	}
	for _, test := range failed {
		name := "." + test.Name
		ids := slices.DeleteFunc(slices.Clone(byName[index.Ref{Name: name}.Member()]), func(id index.ID) bool {
			ref := p.g.Ref(id)
			if test.Path != "" {
				return !strings.HasSuffix("."+ref.Name, name) || path.Base(ref.Path) != path.Base(test.Path)
			}
			return !strings.HasSuffix("."+ref.Name, name) && !strings.HasSuffix(name, "."+ref.Name)
		})
		id, ok := best(ids, func(id index.ID) int { return p.evidence(p.g.Ref(id).Path) })
		if ok && !slices.Contains(tests, id) && len(tests) < maxPlaces {
			tests = append(tests, id)
		}
	}
	return tests
}

// find returns the file that a printed path means, or "". It may be relative to the
// command's folder or to any other, or absolute on this machine or another.
func (p *packer) find(printed string, tests []index.ID) string {
	root := p.Workspace.Root()
	exact := filepath.FromSlash(printed)
	if !filepath.IsAbs(exact) {
		exact = filepath.Join(p.Output.Dir, exact)
	}
	_, exists := p.Snapshot.Entry(symbolid.Path(root, exact))
	if exists && (strings.Contains(printed, "/") || len(tests) == 0) {
		return symbolid.Path(root, exact)
	}
	if p.Snapshot.Languages.InLibrary(printed) {
		return ""
	}
	for strings.HasPrefix(printed, "../") {
		printed = printed[len("../"):]
	}
	printed = "/" + mention.Parted(strings.TrimPrefix(printed, "/"))
	candidates := slices.DeleteFunc(slices.Clone(p.Snapshot.Paths()), func(file string) bool {
		file = mention.Parted(file)
		endsAlike := strings.HasSuffix(printed, "/"+file) || strings.HasSuffix("/"+file, printed)
		return path.Base(file) != path.Base(printed) || !endsAlike
	})
	file, _ := best(candidates, func(file string) int {
		score := 1000*min(len(file)+1, len(printed)) + p.evidence(file)
		if slices.ContainsFunc(tests, func(id index.ID) bool { return path.Dir(p.g.Ref(id).Path) == path.Dir(file) }) {
			score += 500
		}
		return score
	})
	return file
}

// evidence says how much of a file's folder the output spells. Some languages print only a
// file's name, but its package nearby.
func (p *packer) evidence(file string) int {
	if path.Dir(file) == symbolid.Path(p.Workspace.Root(), p.Output.Dir) {
		return 1
	}
	parts := strings.Split(path.Dir(file), "/")
	for i := range parts {
		folder := regexp.QuoteMeta(strings.ToValidUTF8(strings.Join(parts[i:], "/"), "\uFFFD"))
		for _, l := range p.Snapshot.Languages.All() {
			pattern := l.Output().PackagePattern
			if pattern != nil && regexp.MustCompile(pattern(folder)).MatchString(p.Output.Text) {
				return 2 * (len(parts) - i)
			}
		}
	}
	return 0
}

// best returns the candidate with the highest score, unless it has an equal.
func best[T any](candidates []T, score func(T) int) (winner T, ok bool) {
	if len(candidates) == 1 {
		return candidates[0], true
	}
	highest := -1
	for _, c := range candidates {
		if s := score(c); s > highest {
			winner, highest, ok = c, s, true
		} else if s == highest {
			winner = *new(T)
			ok = false
		}
	}
	return winner, ok
}
