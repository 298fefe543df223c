package main

import (
	"maps"
	"slices"
	"testing"
	"time"
)

func TestPick(t *testing.T) {
	for _, test := range []struct {
		texts                 map[string]string
		symbol, user, changed string
	}{
		{
			map[string]string{
				"a.go":      "package a\nfunc one() {}\nfunc two() {\n\tone()\n}\nfunc six(\n) {\n}\nfunc ten() {\n\ttwo(); two()\n}\n",
				"a_test.go": "package a\nfunc help() { help(); help(); help(); help() }\n",
			},
			"./a.go:two", "./a.go:ten",
			"package a\nfunc one() {}\nfunc two() {\n\tone()\n}\nfunc six(\n) {\n}\nfunc ten() {\n\t_ = one\n\ttwo(); two()\n}\n",
		},
		{
			map[string]string{"a.py": "def one():\n  pass\ndef two():\n\n  pass\n", "b.py": "one()\n", "c.go": "func c() {\n"},
			"./a.py:one", "./a.py:two", "def one():\n  pass\ndef two():\n  _ = one\n\n  pass\n",
		},
		{
			map[string]string{"a.ts": "export function one() {}\nconst two = (x: T): U => {\n  two()\n}\n"},
			"./a.ts:two", "./a.ts:two", "export function one() {}\nconst two = (x: T): U => {\n  void one;\n  two()\n}\n",
		},
	} {
		dialect, files := commonest(slices.Sorted(maps.Keys(test.texts)))
		s := subject{dialect: dialect}
		s.pick(files, test.texts, 1)
		if len(s.symbols) != 1 || s.symbols[0].id() != test.symbol {
			t.Errorf("symbols = %v, want %s", s.symbols, test.symbol)
		}
		if len(s.edits) != 1 || s.edits[0].user.id() != test.user || s.edits[0].text != test.changed {
			t.Errorf("edits = %+v, want %s changed to %q", s.edits, test.user, test.changed)
		}
	}
}

func TestFigures(t *testing.T) {
	const ms = time.Millisecond
	ours := samples{30 * ms, 2 * ms, 10 * ms, 400 * ms}
	theirs := samples{2500 * ms}
	for got, want := range map[string]string{
		ours.String():       "20.0 ms (2.00–400)",
		theirs.String():     "2.50 s",
		ratio(ours, theirs): "0.008×",
		ratio(ours, nil):    absent,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
