package engine

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/lang/servers/servertest"
)

func TestRequestPastALimitIsRefusedBeforeAnyWork(t *testing.T) {
	s := newSandbox(t, map[string]string{"go.mod": "module m\n", "a.go": "package p\n\nfunc A() {}\n"})
	e, ctx := s.open(), t.Context()
	many, long := func(n int) []string { return slices.Repeat([]string{"A"}, n) }, func(n int) string { return strings.Repeat("a", n) }
	requests := []struct {
		limit int
		ask   func(n int) (Answer, error)
	}{
		{limit.Symbols, func(n int) (Answer, error) { return e.Impact(ctx, ImpactOptions{Symbols: many(n)}) }},
		{limit.Symbols, func(n int) (Answer, error) { return e.Scan(ctx, ScanOptions{Targets: many(n)}) }},
		{limit.Name, func(n int) (Answer, error) { return e.Context(ctx, ContextOptions{Symbols: []string{long(n)}}) }},
		{limit.Name, func(n int) (Answer, error) { return e.Pack(ctx, PackOptions{Targets: []string{long(n)}}) }},
		{limit.Name, func(n int) (Answer, error) { return e.SearchCode(ctx, SearchOptions{Pattern: long(n)}) }},
		{limit.Task, func(n int) (Answer, error) { return e.Context(ctx, ContextOptions{Task: long(n)}) }},
		{limit.Task, func(n int) (Answer, error) { return e.Tree(ctx, SurveyOptions{Output: Output{Message: long(n)}}) }},
	}
	for i, r := range requests {
		_, err := r.ask(r.limit + 1)
		if _, ok := errors.AsType[*UsageError](err); !ok || !strings.Contains(err.Error(), fmt.Sprint(r.limit)) {
			t.Errorf("request %d past its limit: %v", i, err)
		}
	}
	if made, _ := os.ReadDir(s.home); len(made) > 0 {
		t.Errorf("refusals made %v", made)
	}
	for i, r := range requests {
		if _, err := r.ask(r.limit); errors.As(err, new(*UsageError)) {
			t.Errorf("request %d at its limit: %v", i, err)
		}
	}
}

func TestFilePastALimitIsAGap(t *testing.T) {
	nested := func(name string, n int) string {
		return "package p\n\nvar " + name + " = " + strings.Repeat("(", n-1) + "A()" + strings.Repeat(")", n-1) + "\n"
	}
	sized := func(name string, n int) string {
		return (nested(name, 1) + strings.Repeat("// (((\n", n/7))[:n-1] + "\n"
	}
	s := newSandbox(t, map[string]string{
		"go.mod": "module m\n", "a.go": "package p\n\nfunc A() int { return 1 }\n",
		"deep.go": nested("Deep", limit.Nesting), "deeper.go": nested("Deeper", limit.Nesting+1),
		"large.go": sized("Large", limit.FileSize), "larger.go": sized("Larger", limit.FileSize+1),
	})
	r := s.impact(s.open(), "A")
	want := []string{"1 Go file (larger.go): skipped: it is larger than 8 MiB", "1 Go file (deeper.go): skipped: its brackets are nested more than 200 deep"}
	if r.Total != 2 || !slices.Equal(r.Coverage.Gaps, want) {
		t.Errorf("%d impacted, with the gaps %q", r.Total, r.Coverage.Gaps)
	}
}

// A server that loaded the bundles would know the type of what they make.
func TestSkippedFilesAreKeptFromTheServer(t *testing.T) {
	servertest.Need(t, "typescript", "")
	const factory = "import { Box } from '/box'; export const make = () => new Box();"
	bundle := func(to string) string {
		return strings.Replace(factory, "/", to, 1) + strings.Repeat("make();", 30<<10)
	}
	s := newSandbox(t, map[string]string{
		"box.ts": "export class Box { open() {} }\n", "bundle.js": bundle("./"), "public/bundle.js": bundle("../"),
		"plain.js": strings.Replace(factory, "/", "./", 1),
		"use.ts": "import * as a from './bundle'\nimport * as b from './public/bundle'\nimport * as c from './plain'\n" +
			"export function A() { a.make().open() }\nexport function B() { b.make().open() }\nexport function C() { c.make().open() }\n",
	})
	if r := s.impact(s.open(), "Box.open"); r.Total != 1 || len(r.Coverage.Skipped) != 2 {
		t.Errorf("%+v are impacted, and %q skipped", r.Impacted, r.Coverage.Skipped)
	}
}

func TestTheManualStatesTheLimits(t *testing.T) {
	manual, err := os.ReadFile("../docs/limits.md")
	for row, value := range map[string]int{
		"Size of a file": limit.FileSize >> 20, "Nesting": limit.Nesting, "Files": limit.Files,
		"Symbols": limit.Symbols, "A symbol's ID": limit.Name, "A task": limit.Task,
	} {
		if ok, _ := regexp.MatchString(fmt.Sprintf(`\| %s[^|]*\| %d `, row, value), strings.ReplaceAll(string(manual), ",", "")); !ok {
			t.Errorf("no row says %q is %d (%v)", row, value, err)
		}
	}
}
