package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"ripple/engine/internal/answer/tokens"
	"ripple/engine/internal/query/report"
	"ripple/index"
)

// dispatching returns n types whose method Run calls base, and n functions that call Run
// through one of some like interfaces.
func dispatching(n, interfaces int) map[string]string {
	files := map[string]string{"go.mod": "module m\n\ngo 1.22\n", "base.go": "package p\n\nfunc base() {}\n"}
	for i := range n {
		name := fmt.Sprint("f", i/100, ".go")
		if i%100 == 0 {
			files[name] = "package p\n"
		}
		if i < interfaces {
			files[name] += fmt.Sprintf("\ntype I%d interface{ Run() }\n", i)
		}
		files[name] += fmt.Sprintf("\ntype T%d struct{}\n\nfunc (T%[1]d) Run() { base() }\n\nfunc Use%[1]d(r I%d) { r.Run() }\n", i, i%interfaces)
	}
	return files
}

func TestLikeInterfacesLoseNoCallerAndAddFewEdges(t *testing.T) {
	const n = 400
	s := newSandbox(t, dispatching(n, n))
	e := s.open()
	if r := s.impact(e, "base"); r.Roles["caller"] != n || r.Roles["transitive"] != n {
		t.Errorf("base has the users %v, want %d of each", r.Roles, n)
	}
	if r := s.impact(e, "T7.Run"); r.Roles["caller"] != n {
		t.Errorf("T7.Run has %d callers, want %d", r.Roles["caller"], n)
	}
	if r := s.impact(e, "I399.Run"); r.Roles["implementation"] < n {
		t.Errorf("I399.Run has %d implementations, want at least %d", r.Roles["implementation"], n)
	}
	_, err := e.ask(t.Context(), Request{}, nil, func(q *query) (Answer, error) {
		edges := 0
		for id := range index.ID(q.view.Graph.Len()) {
			edges += len(q.view.Graph.Uses(id))
		}
		if edges > 50*n {
			t.Errorf("%d types and interfaces have %d edges", n, edges)
		}
		return Answer{}, nil
	})
	s.must(err)
}

// crowdedTable returns n functions in one table, and n others that call it.
func crowdedTable(n int, call string) map[string]string {
	var table, code strings.Builder
	for i := range n {
		fmt.Fprintf(&table, "\t%d: f%[1]d,\n", i)
		fmt.Fprintf(&code, "func f%d() {}\nfunc Call%[1]d(k int) { %s }\n", i, call)
	}
	return map[string]string{
		"go.mod":   "module m\n",
		"table.go": "package m\n\nvar table = map[int]func(){\n" + table.String() + "}\n",
		"code.go":  "package m\n\n" + code.String(),
	}
}

func TestACrowdedTableLosesNoCallerAndAddsFewEdges(t *testing.T) {
	const n = 200
	for _, call := range []string{"table[k]()", "h := table[k]; h()"} {
		s := newSandbox(t, crowdedTable(n, call))
		e := s.open()
		if r := s.impact(e, "f7"); r.Roles["transitive"] != n || r.PossibleTotal != n {
			t.Errorf("with %s, f7 has the users %v and %d possible ones, want %d", call, r.Roles, r.PossibleTotal, n)
		}
		if edges := strings.Count(s.edges(e), "\n"); edges > 10*n {
			t.Errorf("with %s, %d functions have %d edges", call, n, edges)
		}
	}
}

func TestAPanicIsAnErrorOfOneLine(t *testing.T) {
	s := newSandbox(t, callers(1))
	_, err := s.open().ask(t.Context(), Request{}, nil, func(q *query) (Answer, error) {
		return Answer{Text: q.view.Graph.Ref(index.ID(q.view.Graph.Len())).Name}, nil
	})
	want := regexp.MustCompile(`^a bug in ripple: .*out of range.*, at index/graph.go:\d+ in engine/stop_test.go:.*$`)
	if err == nil || !want.MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
}

func TestCancellingEndsTheWaitForAnyWork(t *testing.T) {
	s := newSandbox(t, callers(1))
	ctx, cancel := context.WithCancel(t.Context())
	_, err := s.open().ask(ctx, Request{}, nil, func(*query) (Answer, error) {
		cancel()
		<-t.Context().Done()
		return Answer{}, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestALogThatNeverEndsGivesAPartialPack(t *testing.T) {
	s := newSandbox(t, callers(1))
	silent, writer := io.Pipe()
	defer writer.Close()
	log := io.MultiReader(strings.NewReader("c0.go:3:13: undefined: A\n"), silent)
	a, err := s.open().Pack(t.Context(), PackOptions{Request: Request{Wait: time.Second}, Log: log})
	if err != nil || a.Complete || !strings.Contains(a.Text, "the time ran out") || !strings.Contains(a.Text, "undefined: A") {
		t.Errorf("complete: %v, error: %v\n%s", a.Complete, err, a.Text)
	}
}

func TestPackFindsAFailureAnywhereInALog(t *testing.T) {
	s := newSandbox(t, callers(2))
	e := s.open()
	noise, failure := strings.Repeat("2026-01-01T00:00:00.000Z ok  some/package 0.1s\n", 60_000), "c1.go:3:13: undefined: A\n"
	for name, log := range map[string]string{
		"middle":           noise + failure + noise,
		"carriage returns": strings.ReplaceAll("start\n"+failure+"end\n", "\n", "\r"),
		"long, with those": strings.ReplaceAll(noise+failure+noise, "\n", "\r"),
	} {
		a, err := e.Pack(t.Context(), PackOptions{Log: strings.NewReader(log), With: []string{"failure"}})
		if err != nil || !strings.Contains(a.Text, "func C1()") || !strings.Contains(a.Text, "undefined: A") {
			t.Errorf("%s: %v\n%.2000s", name, err, a.Text)
		}
	}
}

func TestAnswersKeepUnderACeilingAndSayHowToGoOn(t *testing.T) {
	const n, ceiling = 300, 2000
	s := newSandbox(t, callers(n))
	e, request := s.open(), Request{Ceiling: ceiling}
	check := func(a Answer, err error) string {
		t.Helper()
		if s.must(err); tokens.Count(a.Text) > ceiling {
			t.Errorf("%d tokens:\n%.300s", tokens.Count(a.Text), a.Text)
		}
		return a.Text
	}
	sites := map[string]bool{}
	for offset, more := 0, true; more; {
		var r report.Impact
		options := ImpactOptions{Request: request, Symbols: []string{"A"}, Sites: true, Offset: offset, Format: FormatJSON}
		s.must(json.Unmarshal([]byte(check(e.Impact(t.Context(), options))), &r))
		for _, site := range r.Sites {
			sites[site.Place] = true
		}
		offset, more = r.NextOffset, r.NextOffset > 0
	}
	if len(sites) != n+1 {
		t.Errorf("the parts have %d sites, want %d", len(sites), n+1)
	}
	for advice, text := range map[string]string{
		"ask again with offset":  check(e.Impact(t.Context(), ImpactOptions{Request: request, Symbols: []string{"A"}, Sites: true})),
		"Ask for less at a time": check(e.Scan(t.Context(), ScanOptions{SurveyOptions: SurveyOptions{Request: request}})),
		"`ripple changes` lists": check(e.ChangedFiles(t.Context(), GitOptions{Request: request, Format: FormatJSON})),
		"c1":                     check(e.Pack(t.Context(), PackOptions{Request: request, Targets: []string{"."}})),
	} {
		if !strings.Contains(text, advice) {
			t.Errorf("no %q in\n%s", advice, text)
		}
	}
}
