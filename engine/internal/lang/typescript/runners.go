package typescript

// This file chooses which of a project's invocations runs a file.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// A claim says how sure it is that an invocation runs a file.
type claim int

const (
	passesOver claim = iota
	mayRun
	runs
)

func testRunner(p *lang.Project, file string) *lang.Runner {
	s := search{Project: p, file: file}
	text := p.Text(file)
	for i := range tools {
		if lang.HoldsAny(text, tools[i].signs...) {
			s.marked = append(s.marked, &tools[i])
		}
	}
	for folder := range lang.Upward(path.Dir(file)) {
		manifest := path.Join(folder, "package.json")
		if !p.Has(manifest) {
			continue
		}
		if isMalformed(manifest, p.Config(manifest)) {
			return &lang.Runner{Folder: folder, Problem: manifest + " is not valid JSON"}
		}
		if s.endsIn(folder) {
			break
		}
	}
	if s.isContested {
		return withTestScript(p, s.runner())
	}
	return s.runner()
}

// runner returns that of what the search has found, or nil.
func (s *search) runner() *lang.Runner {
	p, file := s.Project, s.file
	switch best := s.best; {
	case s.script != nil && (best == nil || s.sure < runs):
		return s.script
	case best == nil && len(s.marked) > 0:
		folder, _ := p.AboveAny(file, "package.json", "deno.json", "deno.jsonc")
		return s.marked[0].plain(folder).runner(p, "")
	case best == nil:
		return nil
	case best.isOpaque(p) && s.sure > passesOver:
		return scriptRunner(p, best.folder, best.scriptsFor(p, file)...)
	case best.prepared && !best.takesFiles(p):
		return scriptRunner(p, best.folder, best.script)
	case best.tool.filters && best.config != "" && (s.sure == passesOver || s.sure == mayRun && best.hasRival(p, file)):
		// Beside files that it takes, one that it passes over would go unnoticed. Alone, it is an error.
		top, _, _ := strings.Cut(lang.Relative(best.folder, path.Dir(file)), "/")
		return best.runner(p, top+"/"+kindOf(file))
	default:
		return best.runner(p, "")
	}
}

// A search looks for what runs a file, from the nearest package up.
type search struct {
	*lang.Project
	file   string
	marked []*tool // those whose signs the file has

	best   *invocation
	sure   claim        // that of the best
	script *lang.Runner // of a package whose tests are run in some unknown way

	isContested bool // the "test" script may also run the file, with another tool than the best
}

// fits reports whether the file is written for a tool.
func (s *search) fits(t *tool) bool {
	return slices.Contains(s.marked, t) || len(s.marked) == 0 && t.verb != "--test" && t.name != "playwright"
}

// endsIn tries a package, and reports whether there is no need to look above it.
func (s *search) endsIn(folder string) bool {
	calls := invocationsIn(s.Project, folder)
	for _, call := range calls {
		c := call.claim(s.Project, s.file)
		takesAny := len(s.marked) == 0 || call.tool.name == "bun" // it stands in for Jest and Vitest
		isSuited := s.fits(call.tool) || takesAny && c == runs && call.selects(s.Project, s.file)
		if isSuited && (s.best == nil || c > s.sure) {
			s.best, s.sure = call, c
		}
	}
	if s.sure == runs {
		s.weighTestScript(calls)
	}
	test := scriptsOf(s.Project, folder)["test"]
	isKnown := slices.ContainsFunc(calls, func(call *invocation) bool { return call.script == "test" })
	if test != "" && !isKnown && !strings.Contains(test, "no test specified") && !delegates().MatchString(test) {
		s.script = scriptRunner(s.Project, folder, "test")
		return true
	}
	if s.best == nil {
		s.best = declaredIn(s.Project, folder, s.fits)
		s.sure = mayRun
	}
	return s.best != nil && (s.sure > passesOver || s.best.folder == folder && !s.best.tool.filters)
}

// hasRival reports whether another configuration of the invocation's tool may be the one for a file.
func (call *invocation) hasRival(p *lang.Project, file string) bool {
	return slices.ContainsFunc(invocationsIn(p, call.folder), func(other *invocation) bool {
		return other.tool == call.tool && other.config != call.config && other.claim(p, file) > passesOver
	})
}

// scriptsFor returns the invocation's script, and the others for tests that may run a file in its stead.
func (call *invocation) scriptsFor(p *lang.Project, file string) []string {
	scripts := []string{call.script}
	calls := invocationsIn(p, call.folder)
	for _, other := range calls {
		isRival := other.tool == call.tool && purposeOf(other.script) <= forSomeTests
		isRunAlready := slices.ContainsFunc(calls, func(c *invocation) bool {
			return slices.Contains(scripts, c.script) && slices.Equal(c.start, other.start) &&
				slices.Equal(c.arguments, other.arguments)
		})
		if isRival && !isRunAlready && other.claim(p, file) > passesOver {
			scripts = append(scripts, other.script)
		}
	}
	return scripts
}

// delegates matches a script that only runs those of a workspace's packages.
var delegates = lazy.Regexp(`\b(?:turbo|lerna)\b|--workspaces|--recursive|pnpm -r|yarn workspaces`)

// kindOf returns a file's name from its first dot: ".e2e.spec.ts".
func kindOf(file string) string {
	_, kind, _ := strings.Cut(path.Base(file), ".")
	return kind
}

// declaredIn returns the plain invocation of a tool that a package depends on, or nil.
func declaredIn(p *lang.Project, folder string, fits func(*tool) bool) *invocation {
	manifest := p.Config(path.Join(folder, "package.json"))
	for i := range tools {
		if t := &tools[i]; t.verb == "" && fits(t) && strings.Contains(manifest, `"`+t.name+`"`) {
			return t.plain(folder)
		}
	}
	return nil
}

// scriptRunner runs all of some scripts.
func scriptRunner(p *lang.Project, folder string, scripts ...string) *lang.Runner {
	var lines []string
	for _, script := range scripts {
		lines = append(lines, prose.Command(managerOf(p, folder), "run", script))
	}
	commands := func([]lang.Test, bool) []string { return slices.Clone(lines) }
	return &lang.Runner{Folder: folder, Name: strings.Join(lines, "\n"), Commands: commands}
}

func managerOf(p *lang.Project, folder string) string {
	if _, ok := p.Above(path.Join(folder, "package.json"), ".yarnrc.yml"); ok {
		return "yarn"
	} else if _, ok := p.Above(path.Join(folder, "package.json"), "pnpm-lock.yaml"); ok {
		return "pnpm"
	}
	return "npm"
}

// isOpaque reports whether the invocation has something in it that is not understood.
func (call *invocation) isOpaque(p *lang.Project) bool {
	return call.isBound || len(call.words(p, unknown)) > 0
}

// takesFiles reports whether the invocation's script can be given the files to run, as it is.
func (call *invocation) takesFiles(p *lang.Project) bool {
	isInTheWay := func(w word) bool { return !isRun(w) }
	return call.isLast && call.tool.filters && !slices.ContainsFunc(call.words(p, place, dropped), isInTheWay)
}

// isRun reports whether a word tells Vitest to run once.
func isRun(w word) bool { return w.text == "run" || w.text == "--run" }

// isPlace reports whether a word that is no option chooses files of tests.
func (call *invocation) isPlace(p *lang.Project, text string) bool {
	place := path.Join(call.folder, text)
	if id, ok := p.Graph.Lookup(index.Ref{Path: place}); ok {
		return p.Graph.Is(id, index.TestCase)
	}
	for range p.Below(place) {
		return true
	}
	return strings.ContainsAny(text, "*/")
}

// places returns the patterns by which the invocation's arguments choose files.
func (call *invocation) places(p *lang.Project) (patterns []string) {
	for _, w := range call.words(p, place) {
		if !strings.HasPrefix(w.text, "-") {
			patterns = append(patterns, path.Join(call.folder, w.text))
		}
	}
	return patterns
}

// selects reports whether an argument of the invocation chooses a file.
func (call *invocation) selects(p *lang.Project, file string) bool {
	return slices.ContainsFunc(call.places(p), func(place string) bool {
		return lang.Within(place, file) || matchesGlob(place, file)
	})
}

func (call *invocation) claim(p *lang.Project, file string) claim {
	if len(call.places(p)) > 0 && !call.selects(p, file) {
		return passesOver
	}
	switch call.tool.name {
	case "jest":
		return call.jestClaim(p, file)
	case "vitest":
		return call.vitestClaim(p, file)
	}
	if len(call.places(p)) == 0 {
		return mayRun
	}
	return runs
}

// A verdict gathers what each part of a configuration says of a file.
type verdict struct{ claim }

// need lowers the claim unless one of a setting's values fits, or with wanted false none does.
func (v *verdict) need(s setting, wanted bool, fits func(string) bool) {
	switch {
	case len(s.values) == 0 && !s.computed:
	case slices.ContainsFunc(s.values, fits) != wanted && (!s.computed || !wanted):
		v.claim = passesOver
	case s.computed && wanted && !slices.ContainsFunc(s.values, fits):
		v.claim = min(v.claim, mayRun)
	}
}

func (call *invocation) jestClaim(p *lang.Project, file string) claim {
	if s := call.setting(p, "projects"); len(s.values) > 0 || s.computed {
		return mayRun
	}
	root := call.root(p)
	v := verdict{runs}
	rooted := func(pattern string) string { return strings.Replace(pattern, "<rootDir>", path.Join("/", root), 1) }
	matchesRegexp := func(pattern string) bool {
		expression := strings.ReplaceAll(rooted(pattern), "//", "/")
		matches, _ := regexp.MatchString(expression, "/"+file) // what Go cannot read matches nothing
		return matches
	}
	roots := call.setting(p, "roots")
	patterns := call.setting(p, "testMatch")
	expressions := call.setting(p, "testRegex")
	if len(roots.values) == 0 {
		roots.values = []string{"."}
	}
	expressions.values = append(slices.Clip(expressions.values), call.values("--testRegex")...)
	if len(patterns.values)+len(expressions.values) == 0 {
		patterns.values = []string{"**/__tests__/**", "**/?(*.)+(spec|test).*"}
		inherits := lang.HoldsAny(p.Config(call.config), "...", "preset")
		patterns.computed = patterns.computed || expressions.computed || inherits
	}
	v.need(roots, true, func(dir string) bool {
		return lang.Within(path.Join(root, strings.TrimPrefix(dir, "<rootDir>")), file)
	})
	v.need(patterns, true, func(pattern string) bool {
		return matchesGlob(strings.TrimLeft(path.Clean(rooted(pattern)), "/"), file)
	})
	v.need(expressions, true, matchesRegexp)
	v.need(call.setting(p, "testPathIgnorePatterns"), false, matchesRegexp)
	return v.claim
}

func (call *invocation) vitestClaim(p *lang.Project, file string) claim {
	root := call.root(p)
	v := verdict{runs}
	if s := call.setting(p, "projects"); len(s.values) > 0 || s.computed {
		return mayRun
	} else if !lang.Within(root, file) {
		return passesOver
	}
	matches := func(pattern string) bool { return matchesGlob(path.Join(root, pattern), file) }
	include := call.setting(p, "include")
	if len(include.values) == 0 {
		include.values = []string{"**/*.{test,spec}.*"}
	}
	v.need(include, true, matches)
	v.need(call.setting(p, "exclude"), false, matches)
	return v.claim
}
