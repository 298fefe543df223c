package typescript

// This file reads how a package's scripts start their test runners.

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
)

// An invocation is one way in which a package starts a tool that runs tests.
type invocation struct {
	folder string
	tool   *tool

	start     []string // as a shell spells it: variables, wrappers, and the tool
	arguments []word   // those that follow

	script   string // the one that it is from, if any
	prepared bool   // that script builds something first, so it is sure to work only through that
	isLast   bool   // it ends that script, and so gets the script's arguments
	isBound  bool   // it rests on more of that script than can be told, so it takes no other files
	config   string // the file that configures it, if any
}

func scriptsOf(p *lang.Project, folder string) map[string]string {
	var manifest struct{ Scripts map[string]string }
	text := p.Config(path.Join(folder, "package.json"))
	_ = json.Unmarshal([]byte(text), &manifest) // coverage says that it is malformed
	return manifest.Scripts
}

// A purpose is what a script's name says that it is for.
type purpose int

const (
	forAllTests purpose = iota
	forSomeTests
	forAnything
	forPeople // it may never end, or may rewrite what the tests expect
)

func purposeOf(script string) purpose {
	switch {
	case script == "test":
		return forAllTests
	case lang.HoldsAny(script, "watch", "debug", "update", "bench", ":ui"):
		return forPeople
	case strings.Contains(script, "test") && !strings.Contains(script, "cov"):
		return forSomeTests
	}
	return forAnything
}

// invocationsIn returns those of a package: of "test" first, then of its other scripts, and
// last of the configurations that no script uses.
func invocationsIn(p *lang.Project, folder string) []*invocation {
	return lang.Once(p, folder, func() (calls []*invocation) {
		scripts := scriptsOf(p, folder)
		inOrder := func(a, b string) int {
			return cmp.Or(cmp.Compare(purposeOf(a), purposeOf(b)), strings.Compare(a, b))
		}
		for _, name := range slices.SortedFunc(maps.Keys(scripts), inOrder) {
			r := scriptReader{folder: folder, scripts: scripts, name: name, seen: map[string]bool{}}
			r.read(name, nil)
			calls = append(calls, r.calls...)
		}
		calls = slices.DeleteFunc(calls, func(call *invocation) bool {
			return purposeOf(call.script) == forPeople && call.isOpaque(p)
		})
		for _, call := range calls {
			call.config = call.findConfig(p)
		}
		for i := range tools {
			t := &tools[i]
			for _, config := range t.configsIn(p, folder) {
				call := t.plain(folder)
				call.config = call.findConfig(p)
				if call.config != config {
					name := lang.PathFrom(folder, config)
					call.config = config
					call.arguments = []word{plainWord("--config"), plainWord(name)}
				}
				if !slices.ContainsFunc(calls, func(c *invocation) bool { return c.tool == t && c.config == config }) {
					calls = append(calls, call)
				}
			}
		}
		return calls
	})
}

// A scriptReader follows one script, and those that it runs.
type scriptReader struct {
	folder, name string
	scripts      map[string]string
	seen         map[string]bool
	prepared     bool
	isBound      bool
	calls        []*invocation
}

// harmless matches the commands that a run of tests does not depend on.
var harmless = lazy.Regexp(`^(?:npx )?(?:eslint|xo|standard|semistandard|prettier|biome|oxlint|tslint|jshint|tsd|` +
	`echo|attw|publint)\b|\btsc\b.*--noEmit`)

func (r *scriptReader) read(name string, extra []word) {
	if r.seen[name] || r.scripts[name] == "" {
		return
	}
	r.seen[name] = true
	r.read("pre"+name, nil)
	commands, isFlat := splitScript(r.scripts[name])
	r.isBound = r.isBound || !isFlat
	for i, words := range commands {
		if i == len(commands)-1 {
			words = append(words, extra...)
		}
		if other, arguments, ok := r.scriptRunBy(words); ok {
			prepared := r.prepared
			calls := len(r.calls)
			r.read(other, arguments)
			if len(r.calls) > calls { // what it built was for its own tests
				r.prepared = prepared
			}
		} else if call := parseInvocation(words); call != nil {
			call.folder = r.folder
			call.script = r.name
			call.prepared = r.prepared
			call.isLast = name == r.name && i == len(commands)-1
			call.isBound = call.isBound || r.isBound
			r.calls = append(r.calls, call)
		} else if !harmless().MatchString(strings.Join(raw(words), " ")) {
			r.prepared = true
			r.isBound = r.isBound || words[0].text == "cd"
		}
	}
}

func raw(words []word) (spelled []string) {
	for _, w := range words {
		spelled = append(spelled, w.raw)
	}
	return spelled
}

// scriptRunBy returns the package's script that a command runs, and the arguments that it passes on.
func (r *scriptReader) scriptRunBy(words []word) (name string, arguments []word, ok bool) {
	manager, rest := words[0].text, words[1:]
	if !slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, manager) || len(rest) == 0 {
		return "", nil, false
	}
	if manager == "bun" && rest[0].text == "test" { // its own runner
		return "", nil, false
	}
	skip := func(texts ...string) {
		for len(rest) > 0 && slices.Contains(texts, rest[0].text) {
			rest = rest[1:]
		}
	}
	skip("run", "run-script", "-s", "--silent")
	if len(rest) == 0 || r.scripts[rest[0].text] == "" {
		return "", nil, false
	}
	name, rest = rest[0].text, rest[1:]
	skip("-s", "--silent")
	if manager == "npm" && len(rest) > 0 && rest[0].text != "--" && rest[0].raw[0] == '-' {
		return "", nil, false // the option is npm's own, and may name a workspace
	}
	skip("--")
	return name, rest, true
}

var setsVariable = lazy.Regexp(`^\w+=`)

// onlyStarts matches a wrapper that changes nothing for the tests that it runs.
var onlyStarts = lazy.Regexp(`^(?:(?:npx|bunx|pnpm|yarn)(?: (?:exec|run|-y|--yes|--no-install|-s|--silent|--))*|` +
	`(?:nyc|c8)(?: (?:--|--all|--100|--check-coverage|--(?:reporter|lines|branches|functions|statements)[ =]\S+))*)$`)

// setsEnvironment reports whether a word before a program gives it variables.
func setsEnvironment(w word) bool {
	return setsVariable().MatchString(w.text) || w.text == "cross-env" || w.text == "env"
}

// needsNPX reports whether a program is a package's, which only a script finds by its name.
func needsNPX(program string) bool {
	return !slices.Contains([]string{"node", "bun", "deno", "xvfb-run"}, program) && !strings.Contains(program, "/")
}

// parseInvocation returns nil unless a command starts a tool that is known.
func parseInvocation(words []word) *invocation {
	call := new(invocation)
	for len(words) > 0 && setsEnvironment(words[0]) {
		if strings.Contains(words[0].text, "=") {
			call.start = append(call.start, words[0].raw)
			call.isBound = call.isBound || strings.Contains(words[0].raw, "npm_") // only a script has those
		}
		words = words[1:]
	}
	for i := range words {
		for n := range tools {
			t := &tools[n]
			length := t.startsAt(words[i:])
			if length == 0 {
				continue
			}
			call.tool = t
			call.arguments = slices.Clone(words[i+length:])
			before := words[:i]
			if i > 0 && slices.Contains([]string{"nyc", "c8", "npx", "pnpm", "yarn", "bunx"}, words[0].text) {
				call.isBound = call.isBound || !onlyStarts().MatchString(strings.Join(raw(before), " "))
				before = nil // a part of the tests would miss the bar for coverage
			} else if i > 0 && !slices.Contains([]string{"node", "dotenv", "env-cmd", "xvfb-run"}, words[0].text) {
				return nil
			}
			program := slices.Concat(before, words[i:i+length])
			if needsNPX(program[0].text) {
				call.start = append(call.start, "npx")
			}
			call.start = append(call.start, raw(program)...)
			return call
		}
	}
	return nil
}

// values returns those that the invocation gives any of some options.
func (call *invocation) values(options ...string) (values []string) {
	for i, w := range call.arguments {
		if name, value, ok := strings.Cut(w.text, "="); ok && slices.Contains(options, name) {
			values = append(values, value)
		} else if i > 0 && slices.Contains(options, call.arguments[i-1].text) {
			values = append(values, w.text)
		}
	}
	return values
}
