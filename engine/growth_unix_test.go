//go:build unix

package engine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"ripple/engine/internal/lang/servers/servertest"
)

// A dialect writes the five-line functions of a generated project.
type dialect struct {
	name, extension string
	head            string // of a file
	imports         string // of the function %[1]s, from the file %[2]s
	function        string // named %s, which returns %s
}

var dialects = []dialect{
	{"go", ".go", "package p\n\n", "%.0s%.0s", "func %s(n int) int {\n\tn++\n\treturn %s\n}\n\n"},
	{"python", ".py", "", "from %[2]s import %[1]s\n", "def %s(n):\n    n += 1\n    return %s\n\n\n"},
	{"typescript", ".ts", "", "import { %[1]s } from './%[2]s'\n", "export function %s(n: number): number {\n  n++\n  return %s\n}\n\n"},
}

// project returns n functions, so many to a file, of which each but F0 calls an earlier one.
func (d dialect) project(n, perFile int, callee func(i int) int) map[string]string {
	files := map[string]string{"go.mod": "module m\n\ngo 1.22\n"}
	for first := 0; first < n; first += perFile {
		var b strings.Builder
		if b.WriteString(d.head); first > 0 {
			fmt.Fprintf(&b, d.imports, fmt.Sprint("F", callee(first)), fmt.Sprint("f", callee(first)/perFile))
		}
		for i := first; i < first+perFile; i++ {
			result := "n"
			if i > 0 {
				result = fmt.Sprintf("F%d(n)", callee(i))
			}
			fmt.Fprintf(&b, d.function, fmt.Sprint("F", i), result)
		}
		files[fmt.Sprint("f", first/perFile, d.extension)] = b.String()
	}
	return files
}

// BenchmarkGrowth gives the figures in docs/measurements.md. Each job is timed at a tenth of its
// size and then whole, from an empty cache.
func BenchmarkGrowth(b *testing.B) {
	shapes := []struct {
		name    string
		project func(d dialect, n int) map[string]string
	}{
		{"file", func(d dialect, n int) map[string]string { return d.project(n, n, func(i int) int { return i / 2 }) }},
		{"chain", func(d dialect, n int) map[string]string { return d.project(n, 100, func(i int) int { return i - 1 }) }},
		{"callers", func(d dialect, n int) map[string]string { return d.project(n, 100, func(int) int { return 0 }) }},
	}
	for _, d := range dialects {
		for _, shape := range shapes {
			for _, n := range []int{1000, 10_000} {
				b.Run(fmt.Sprintf("%s/%s/%d", d.name, shape.name, n), func(b *testing.B) {
					if d.name != "go" {
						servertest.Need(b, d.name, "")
					}
					files := shape.project(d, n)
					s := newSandbox(b, files)
					s.commit()
					own, children := cpuTime(syscall.RUSAGE_SELF), cpuTime(syscall.RUSAGE_CHILDREN)
					for b.Loop() {
						s.work("f0"+d.extension, files)
					}
					b.ReportMetric((cpuTime(syscall.RUSAGE_SELF)-own).Seconds()/float64(b.N), "cpu-s/op")
					b.ReportMetric((cpuTime(syscall.RUSAGE_CHILDREN)-children).Seconds()/float64(b.N), "child-cpu-s/op")
				})
			}
		}
	}
}

// work indexes a project, asks about F0, edits every function of a file, and asks about that
// with each tool.
func (s *sandbox) work(file string, files map[string]string) {
	s.Setenv("RIPPLE_HOME", s.TempDir())
	s.write(file, files[file])
	e := s.open()
	if r := s.impact(e, "F0"); !r.Coverage.Complete || r.Total == 0 {
		s.Fatalf("%d impacted, with the gaps %q", r.Total, r.Coverage.Gaps)
	}
	s.context(e, ContextOptions{Symbols: []string{"F0"}})
	s.write(file, strings.ReplaceAll(files[file], "(n)\n", "(n + 1)\n"))
	_, err := e.Impact(s.Context(), ImpactOptions{Tests: true})
	s.must(err)
	s.context(e, ContextOptions{})
	_, err = e.Pack(s.Context(), PackOptions{})
	s.must(err)
	_, err = e.SearchCode(s.Context(), SearchOptions{GitOptions: GitOptions{Limit: 100_000}, Pattern: "return"})
	s.must(err)
	s.must(e.Close())
}

func cpuTime(who int) time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(who, &usage) // it fails only for an unknown "who"
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkDispatch times a warm impact that passes through n types, and one interface or n like ones.
func BenchmarkDispatch(b *testing.B) {
	for _, size := range [][2]int{{500, 1}, {5000, 1}, {20_000, 1}, {300, 300}, {3000, 3000}} {
		b.Run(fmt.Sprintf("%d/%d", size[0], size[1]), func(b *testing.B) {
			s := newSandbox(b, dispatching(size[0], size[1]))
			e := s.open()
			s.impact(e, "base")
			b.ReportAllocs()
			for b.Loop() {
				s.impact(e, "base")
			}
		})
	}
}

// crowds are projects in which thousands of symbols or places meet at one name, each with its questions.
var crowds = []struct {
	name    string
	project func(n int) map[string]string
	ask     func(s *sandbox, e *Engine)
}{
	{"namesakes", namesakes, func(s *sandbox, e *Engine) {
		_, errUnused := e.Unused(s.Context(), UnusedOptions{})
		_, errPath := e.Path(s.Context(), PathOptions{Start: "_use1", End: "_use0"})
		_, errTests := e.Impact(s.Context(), ImpactOptions{Symbols: []string{"m0.py"}, Tests: true})
		s.must(errors.Join(errUnused, errPath, errTests))
	}},
	{"table", func(n int) map[string]string { return crowdedTable(n, "table[k]()") }, func(s *sandbox, e *Engine) {
		s.impact(e, "f1")
	}},
	{"notebook", longNotebook, func(s *sandbox, e *Engine) {
		_, err := e.Impact(s.Context(), ImpactOptions{Symbols: []string{"f"}, Sites: true})
		s.must(err)
	}},
	{"keys", manyKeys, func(s *sandbox, e *Engine) {
		_, err := e.Impact(s.Context(), ImpactOptions{Symbols: []string{"wide.c1", "NAME_1", "GET /r1"}, Tests: true})
		s.must(err)
	}},
}

// manyKeys returns n each of columns, tables, variables, events and routes, with a user of each.
func manyKeys(n int) map[string]string {
	const code = `export function f%d(db, bus, app) {
  bus.on('event.%[1]d', f%[1]d)
  bus.emit('event.%[1]d', fetch('/r%[1]d'), process.env.NAME_%[1]d)
  return db.query('SELECT c%[1]d, own FROM wide JOIN t%[1]d')
}
app.get('/r%[1]d', f%[1]d)
`
	files := map[string]string{"app.js": "import express from 'express'\nexport const app = express()\n"}
	for i := range n {
		name := fmt.Sprintf("m%d.js", i/100)
		files[name] = cmp.Or(files[name], "import { app } from './app.js'\n") + fmt.Sprintf(code, i)
		files[fmt.Sprintf("migrations/%d.sql", i/10)] += fmt.Sprintf("CREATE TABLE t%d (own INT);\nALTER TABLE wide ADD c%[1]d INT;\n", i)
	}
	return files
}

// namesakes returns n methods of one name, and twice as many calls of it on values of no known type.
func namesakes(n int) map[string]string {
	const code = "class _C%d:\n    def run(self, x):\n        return x.run(self)\n\ndef _use%[1]d(x):\n    return x.run(1)\n\n"
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("m%d.py", i/100)] += fmt.Sprintf(code, i)
	}
	return files
}

// longNotebook returns n cells, each of which calls one function.
func longNotebook(n int) map[string]string {
	const cell = `{"cell_type": "code", "metadata": {}, "outputs": [], "source": ["from lib import f\n", "f(1)"]}`
	cells := strings.Repeat(cell+",\n", n-1) + cell
	return map[string]string{"lib.py": "def f(x): ...\n", "a.ipynb": `{"nbformat": 4, "cells": [` + "\n" + cells + "]}\n"}
}

// BenchmarkCrowds times the index and the questions of each crowd, from an empty cache.
func BenchmarkCrowds(b *testing.B) {
	servertest.Need(b, "python", "ty")
	for _, crowd := range crowds {
		for _, n := range []int{300, 3000} {
			b.Run(fmt.Sprintf("%s/%d", crowd.name, n), func(b *testing.B) {
				s := newSandbox(b, crowd.project(n))
				b.ReportAllocs()
				before := cpuTime(syscall.RUSAGE_SELF) + cpuTime(syscall.RUSAGE_CHILDREN)
				for b.Loop() {
					s.Setenv("RIPPLE_HOME", s.TempDir())
					s.configure("servers.python = 'ty'")
					e := s.open()
					crowd.ask(s, e)
					s.must(e.Close())
				}
				spent := cpuTime(syscall.RUSAGE_SELF) + cpuTime(syscall.RUSAGE_CHILDREN) - before
				b.ReportMetric(spent.Seconds()/float64(b.N), "cpu-s/op")
			})
		}
	}
}
