package engine

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/servers/servertest"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/query/report"
	"ripple/index"
)

// A place is where git grep found a word.
type place struct {
	path      string
	line, col int
}

func (p place) String() string { return fmt.Sprintf("%s:%d:%d", p.path, p.line, p.col) }

// unlisted returns the occurrences of a symbol's name that its sites leave out, and the number of all.
func unlisted(s *sandbox, e *Engine, symbol index.Ref) (rest []place, total int) {
	answer, err := e.Impact(s.Context(), ImpactOptions{Symbols: []string{symbol.String()}, Format: FormatJSON, Sites: true, Limit: 1_000_000})
	s.must(err)
	var r report.Impact
	s.must(json.Unmarshal([]byte(answer.Text), &r))
	listed := map[string]bool{}
	for _, site := range slices.Concat(r.Sites, r.PossibleSites) {
		listed[site.Place] = true
	}
	word := words.Of(symbol.Member())
	grep := exec.Command("git", "grep", "--untracked", "-I", "-w", "-F", "-n", "-z", "-e", word)
	grep.Dir = s.dir
	output, _ := grep.Output() // it fails if it finds nothing
	for match := range strings.Lines(string(output)) {
		fields := strings.SplitN(match, "\x00", 3)
		line, _ := strconv.Atoi(fields[1])
		for offset := range (words.Set{word: true}).In(strings.TrimPrefix(fields[2], "\uFEFF")) {
			at, withSigil := place{fields[0], line, offset + 1}, place{fields[0], line, offset + 1 + len(word) - len(symbol.Member())}
			if total++; !listed[at.String()] && !listed[withSigil.String()] {
				rest = append(rest, at)
			}
		}
	}
	return rest, total
}

// The names that these projects declare are used for nothing else, so every occurrence must be listed.
func TestEveryOccurrenceIsListedHoweverImportsBreak(t *testing.T) {
	servertest.Need(t, "python", "")
	servertest.Need(t, "typescript", "")
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	s := newSandbox(t, map[string]string{
		"py/shop/__init__.py": "", "py/shop/tax.py": "class Levy:\n    percent_due: int\n    def apply_to(self, n): return n\ndef round_up(n): return n\n",
		"src/lib/tax.ts": "export class Duty { percentDue = 1; applyTo(n: number) { return n } }\nexport function roundUp(n: number) { return n }\n",
		"go.mod":         "module m\n\ngo 1.22\n",
		"tax/tax.go":     "package tax\ntype Toll struct{ PercentOwed int }\nfunc (Toll) ApplyOn() {}\nfunc RoundOff() {}\n",
	})
	symbols := map[string][]string{
		"py/shop/tax.py": {"Levy", "Levy.percent_due", "Levy.apply_to", "round_up"},
		"src/lib/tax.ts": {"Duty", "Duty.percentDue", "Duty.applyTo", "roundUp"},
		"tax/tax.go":     {"Toll", "Toll.PercentOwed", "Toll.ApplyOn", "RoundOff"},
	}
	e := s.open()
	for round := range 4 {
		s.write("tsconfig.json", pick(`{}`, `{"compilerOptions":{"paths":{"@/*":["./src/*"]}}}`, `{"extends":"./gone.json"}`, `{"compilerOptions":`))
		s.write("pyproject.toml", pick("", "[tool.pytest.ini_options]\npythonpath = ['py']\n", "[tool"))
		s.write("deploy/app.yml", pick("entry: shop.tax:round_up\n", "env:\n  - percentDue=1\n  - PercentOwed\n"))
		for i := range 6 {
			module := pick("shop.tax", "py.shop.tax", "tax", ".gone")
			s.write(fmt.Sprintf("py/user%d.py", i), pick(
				"from "+module+" import Levy, round_up\ndef f(x: Levy): return round_up(x.apply_to(Levy(percent_due=1)))\n",
				"from "+module+" import round_up as r\nr(1)\ndef g(x): x.percent_due = getattr(x, 'apply_to')\n",
				"from "+module+" import *\nclass Sub(Levy):\n    def go(self): return f'{round_up(self.percent_due)} apply_to'\n",
				"import shop.tax as t\nimport sys\nif sys.platform == 'none':\n    t.round_up(t.Levy().apply_to(1))\n",
				"def broken(:\n    round_up(x.apply_to(\n",
			))
			module = pick("@/lib/tax", "./lib/tax", "lib/tax", "$lib/tax", "./gone")
			s.write(fmt.Sprintf("src/user%d.ts", i), pick(
				"import { Duty, roundUp } from '"+module+"'\nexport const f = (d: Duty) => roundUp(d.applyTo(d.percentDue))\n",
				"import * as t from '"+module+"'\nexport const { percentDue } = new t.Duty()\nt.roundUp(1)\n",
				"export { roundUp as up } from '"+module+"'\nexport function g(x: any) { return send({ percentDue: x['applyTo'] }) }\n",
				"const { roundUp } = require('"+module+"')\nmodule.exports = { roundUp }\nlog(`${roundUp(1)} Duty`)\n",
				"export function auto() { return roundUp(new Duty().applyTo(\n",
			))
			s.write(fmt.Sprintf("user%d/user.go", i), "package user\nimport \""+pick("m/tax", "m/gone/tax")+"\"\n"+pick(
				"var T = tax.Toll{PercentOwed: 1}\nfunc F() { T.ApplyOn(); tax.RoundOff() }\n",
				"func F(t unknown.Type) { t.ApplyOn(); println(\"{{.PercentOwed}}\", tax.RoundOff) }\n",
				"func F( { tax.RoundOff(); x.ApplyOn()\n",
			))
		}
		for _, file := range slices.Sorted(maps.Keys(symbols)) {
			for _, name := range symbols[file] {
				rest, _ := unlisted(s, e, index.Ref{Path: file, Name: name})
				for _, at := range rest {
					t.Errorf("round %d: %s at %s is not listed", round, name, at)
				}
			}
		}
	}
}

var (
	auditRepo   = flag.String("audit", "", "a repository in which TestAudit accounts for the names of sampled symbols")
	auditSuffix = flag.String("audit-suffix", "", "the end of the names of the files whose inferred uses are sampled")
)

// TestAudit sorts each occurrence of 200 symbols' names by what accounts for it. It prints
// those that only the type checker's word sets aside, if their names are no plain words.
func TestAudit(t *testing.T) {
	if *auditRepo == "" {
		t.Skip("give -audit DIR")
	}
	s := &sandbox{TB: t, dir: *auditRepo}
	e, counts := s.open(), map[string]int{}
	_, err := e.ask(t.Context(), Request{}, nil, func(q *query) (Answer, error) {
		g, documents := q.view.Graph, map[string]*syntax.Document{}
		for _, n := range rand.New(rand.NewPCG(1, 1)).Perm(g.Len()) {
			symbol := g.Ref(index.ID(n))
			if g.Kind(index.ID(n)) == index.KindOutside || words.Of(symbol.Member()) == "" || counts["symbols"] == 200 {
				continue
			}
			rest, total := unlisted(s, e, symbol)
			counts["symbols"]++
			counts["listed"] += total - len(rest)
			for _, at := range rest {
				reason := excuse(q, documents, at)
				counts[reason]++
				if name := symbol.Member(); reason == "UNACCOUNTED" || reason == "outside" && strings.ContainsAny(name[1:], "_ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
					text, _ := q.view.Snapshot.Read(at.path)
					t.Logf("%s: %s at %s: %.120s", reason, symbol, at, strings.TrimSpace(text.Line(at.line)))
				}
			}
		}
		return Answer{}, nil
	})
	s.must(err)
	if t.Log(counts); counts["UNACCOUNTED"] > 0 {
		t.Fail()
	}
}

// excuse returns why an occurrence need not be listed.
func excuse(q *query, documents map[string]*syntax.Document, at place) string {
	entry, _ := q.view.Snapshot.Entry(at.path)
	text, err := q.view.Snapshot.Read(at.path)
	file, isSource := q.view.Graph.Lookup(index.Ref{Path: at.path})
	switch {
	case !isSource && (!lang.MayNameSymbols(at.path) || entry.Words == "" || err != nil):
		return "prose, lock or skipped file"
	case !isSource && strings.ContainsAny(strings.TrimSpace(text.Line(at.line))[:1], "#/"):
		return "comment"
	case !isSource:
		return "UNACCOUNTED"
	}
	if documents[at.path] == nil {
		documents[at.path] = q.view.Snapshot.Languages.Read(at.path, text)
	}
	offset, facts := text.LineStart(at.line)+at.col-1, q.view.Graph.Facts(file)
	if _, ok := syntax.SpanAt(facts.Comments, offset); ok {
		return "comment"
	}
	isLoose := false
	for range syntax.Loose(facts, text, maps.All(map[int]string{offset: ""})) {
		isLoose = true
	}
	i := slices.IndexFunc(documents[at.path].Mentions, func(m syntax.Mention) bool {
		return m.Offset <= offset && offset < m.Offset+len(m.Name) && m.Place != syntax.Quoted
	})
	switch _, inString := syntax.SpanAt(facts.Strings, offset); {
	case !isLoose:
		return "another symbol"
	case i < 0 && inString:
		return "UNACCOUNTED"
	case i < 0:
		return "keyword, label or markup"
	case documents[at.path].Mentions[i].Local:
		return "local"
	case documents[at.path].Mentions[i].Place == syntax.Module:
		return "module"
	}
	return "outside"
}

// TestSampleOfInferredUses prints 100 of the uses that syntax gives in files of some kind, for a
// reader to judge, and fails if one is at no place of its file.
func TestSampleOfInferredUses(t *testing.T) {
	if *auditRepo == "" {
		t.Skip("give -audit DIR")
	}
	s := &sandbox{TB: t, dir: *auditRepo}
	_, err := s.open().ask(t.Context(), Request{}, nil, func(q *query) (Answer, error) {
		var lines []string
		doubts := 0
		for file := range q.view.Graph.Files() {
			text, err := q.view.Snapshot.Read(file.Path)
			s.must(err)
			for _, use := range q.view.Graph.Facts(file.ID).Uses {
				switch line := text.Line(use.Line); {
				case !strings.HasSuffix(file.Path, *auditSuffix):
				case use.To.Space == index.Untyped || use.To.Space == index.Unresolved:
					doubts++
				case use.Origin != index.BySyntax:
				case use.Col > len(line):
					t.Errorf("%s:%d has no column %d", file.Path, use.Line, use.Col)
				default:
					marked := strings.TrimSpace(line[max(use.Col-70, 0):use.Col-1] + "»" + line[use.Col-1:min(use.Col+40, len(line))])
					lines = append(lines, fmt.Sprintf("%s:%d: %s => %s", file.Path, use.Line, marked, use.To))
				}
			}
		}
		t.Logf("%d inferred uses, and %d possible ones", len(lines), doubts)
		for _, n := range rand.New(rand.NewPCG(1, 1)).Perm(len(lines))[:min(len(lines), 100)] {
			t.Log(lines[n])
		}
		return Answer{}, nil
	})
	s.must(err)
}
