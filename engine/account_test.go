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
	"ripple/engine/internal/lang/servers/servertest"
	"ripple/engine/internal/query/report"
	"ripple/index"
)

// A place is where git grep found a word.
type place struct {
	path      string
	line, col int
}

func (p place) String() string { return fmt.Sprintf("%s:%d:%d", p.path, p.line, p.col) }

// occurrences returns the places at which git grep finds a symbol's name.
func occurrences(s *sandbox, symbol index.Ref) (all []place) {
	word := words.Of(symbol.Member())
	grep := exec.Command("git", "grep", "--untracked", "-I", "-w", "-F", "-n", "-z", "-e", word)
	grep.Dir = s.dir
	output, _ := grep.Output() // it fails if it finds nothing
	for match := range strings.Lines(string(output)) {
		fields := strings.SplitN(match, "\x00", 3)
		line, _ := strconv.Atoi(fields[1])
		for offset := range (words.Set{word: true}).In(strings.TrimPrefix(fields[2], "\uFEFF")) {
			all = append(all, place{fields[0], line, offset + 1})
		}
	}
	return all
}

func sites(s *sandbox, e *Engine, symbol index.Ref) (r report.Impact) {
	options := ImpactOptions{Symbols: []string{symbol.String()}, Format: FormatJSON, Sites: true, Limit: 1_000_000}
	answer, err := e.Impact(s.Context(), options)
	s.must(err)
	s.must(json.Unmarshal([]byte(answer.Text), &r))
	return r
}

// unlisted returns the occurrences of a symbol's name that its sites leave out, and the number of all.
func unlisted(s *sandbox, e *Engine, symbol index.Ref) (rest []place, total int) {
	r := sites(s, e, symbol)
	listed := map[string]bool{}
	for _, site := range slices.Concat(r.Sites, r.PossibleSites) {
		listed[site.Place] = true
	}
	sigil := len(symbol.Member()) - len(words.Of(symbol.Member()))
	all := occurrences(s, symbol)
	for _, at := range all {
		if withSigil := (place{at.path, at.line, at.col - sigil}); !listed[at.String()] && !listed[withSigil.String()] {
			rest = append(rest, at)
		}
	}
	return rest, len(all)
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

func TestKeysAndTagsMayUseOnlyWhatTheyCanMean(t *testing.T) {
	s := newSandbox(t, map[string]string{"page.tsx": `interface Tags { label: {} }
declare namespace JSX { interface IntrinsicElements extends Tags {} }
interface Field { label: string }
const NAME = { label: 'Name' }
const page = <label />
`})
	s.configure("[servers]\ntypescript = 'none'\n")
	e := s.open()
	for name, want := range map[string][]string{
		"Tags.label": {"page.tsx:4:16", "page.tsx:5:15"}, "Field.label": {"page.tsx:4:16"}, "NAME.label": nil,
	} {
		var got []string
		for _, site := range sites(s, e, index.Ref{Path: "page.tsx", Name: name}).PossibleSites {
			got = append(got, site.Place)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s may be used at %v, want %v", name, got, want)
		}
	}
}

var auditSuffix = flag.String("audit-suffix", "", "the end of the names of the files whose uses are sampled")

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
					before, after := line[max(use.Col-70, 0):use.Col-1], line[use.Col-1:min(use.Col+40, len(line))]
					marked := strings.TrimSpace(before + "»" + after)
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
