package typescript

// This file describes the tools that run tests, and reads their configuration. That may be
// code, of which only literal values are understood.

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"go.yaml.in/yaml/v4"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
)

// A tool is a program that takes the files of tests.
type tool struct {
	name     string   // of the program and its package, and of its key in a package.json
	verb     string   // the argument without which it runs no tests
	signs    []string // a test that holds one of these is for this tool
	defaults []string // the configurations that it finds by itself
	others   []string // patterns for those that it must be told of
	once     string   // the arguments that make it run some files, and end
	filters  bool     // it passes over a file that its configuration does not take
	home     string   // the only folder in which it looks for tests, unless it is told of others
	options  options
	reads    reading
}

// A reading is what a tool takes the name of a file for.
type reading int

const (
	asPath reading = iota
	asGlob
	asRegexp
	asPathOrGlob // by its version
)

func withExtensions(stems ...string) (names []string) {
	for _, stem := range stems {
		for extension := range strings.FieldsSeq(".js .ts .mjs .cjs .mts .cts .json .jsonc .yml .yaml") {
			names = append(names, stem+extension)
		}
	}
	return names
}

// Of the tools that a package declares, the first is taken.
var tools = []tool{
	{
		name: "playwright", verb: "test", signs: []string{"@playwright/test"},
		options: playwrightOptions, reads: asRegexp,
	},
	{
		name: "vitest", signs: []string{`"vitest"`, "'vitest'"}, options: vitestOptions, once: "run", filters: true,
		defaults: withExtensions("vitest.config", "vite.config"),
		others:   []string{"vitest.*.config.*", "vitest.config.*.*"},
	},
	{
		name: "react-scripts", verb: "test", options: jestOptions, once: "--watchAll=false --runTestsByPath",
		home: "src",
	},
	{
		name: "jest", signs: []string{"@jest/globals"}, options: jestOptions, once: "--runTestsByPath", filters: true,
		defaults: withExtensions("jest.config"),
		others:   []string{"jest[.-]*.json", "jest[.-]*.config.*", "jest.config.*.*"},
	},
	{
		name: "ava", signs: []string{`"ava"`, "'ava'"}, options: avaOptions, reads: asGlob,
		defaults: withExtensions("ava.config"),
	},
	{name: "mocha", defaults: withExtensions(".mocharc"), options: mochaOptions, home: "test"},
	{name: "jasmine", options: jasmineOptions, reads: asGlob},
	{name: "tap", signs: []string{`"tap"`, "'tap'"}, options: tapOptions, reads: asGlob},
	{name: "tape", signs: []string{`"tape"`, "'tape'"}, options: tapeOptions, reads: asGlob},
	{name: "node", verb: "--test", signs: []string{"node:test"}, options: nodeOptions, reads: asPathOrGlob},
	{name: "tsx", verb: "--test", signs: []string{"node:test"}, options: nodeOptions, reads: asPathOrGlob},
	{name: "bun", verb: "test", signs: []string{"bun:test"}, options: bunOptions},
	{name: "deno", verb: "test", signs: []string{"Deno.test"}, options: denoOptions},
}

// startsAt returns how many words it takes to start the tool, or 0 if the words do not.
func (t *tool) startsAt(words []word) int {
	isVerb := func(w word) bool { return w.text == t.verb }
	switch program := strings.TrimPrefix(strings.TrimSuffix(path.Base(words[0].text), ".js"), "_"); {
	case program != t.name:
		return 0
	case t.verb == "":
		return 1
	case t.verb == "--test" && slices.ContainsFunc(words, isVerb): // among other options
		return 1
	case len(words) > 1 && words[1].text == t.verb:
		return 2
	}
	return 0
}

// plain returns the invocation of the tool with no options.
func (t *tool) plain(folder string) *invocation {
	words := []word{plainWord(t.name)}
	if t.verb != "" {
		words = append(words, plainWord(t.verb))
	}
	call := parseInvocation(words)
	call.folder = folder
	return call
}

// configsIn returns the tool's configurations in a package, that which it finds by itself first.
func (t *tool) configsIn(p *lang.Project, folder string) (files []string) {
	own := t.plain(folder).findConfig(p)
	isOnlyForBuilds := strings.HasPrefix(path.Base(own), "vite.") && !strings.Contains(p.Config(own), "test:")
	if own != "" && !isOnlyForBuilds {
		files = append(files, own)
	}
	for _, file := range p.Named(t.others...) {
		owner, _ := p.Above(file, "package.json")
		if owner == folder && !slices.Contains(files, file) && !strings.Contains(path.Base(file), "base") {
			files = append(files, file)
		}
	}
	return files
}

func (call *invocation) findConfig(p *lang.Project) string {
	names := []string{"--config"}
	if call.tool.name != "mocha" && call.tool.name != "ava" { // where it is for colours and concurrency
		names = append(names, "-c")
	}
	if named := call.values(names...); len(named) > 0 {
		return path.Join(call.folder, named[0])
	}
	for _, name := range call.tool.defaults {
		if file := path.Join(call.folder, name); p.Has(file) {
			return file
		}
	}
	if manifest := path.Join(call.folder, "package.json"); settingsOf(p, manifest)[call.tool.name] != nil {
		return manifest
	}
	return ""
}

// A setting is the strings in the value of a key.
type setting struct {
	values   []string
	computed bool // it has more in it than those
}

// settingsOf reads a configuration. A key is found under its name, and under "parent.name".
func settingsOf(p *lang.Project, file string) map[string]*setting {
	return lang.Once(p, file, func() map[string]*setting {
		text := p.Text(file)
		settings := map[string]*setting{}
		if strings.HasSuffix(file, "ml") {
			text = asJSON(text)
		}
		s := &aliasScanner{text: text}
		all := slices.DeleteFunc(phrase(lexer.Tokens(text, spelling)), func(t lexer.Token) bool {
			return t.Kind == lexer.Comment
		})
		type open struct {
			key string
			end int
		}
		around := []open{{"", len(all)}}
		for i := range all {
			for around[len(around)-1].end <= i {
				around = around[:len(around)-1]
			}
			if i+1 == len(all) || !all[i+1].Is(text, ':') {
				continue
			}
			key := s.word(all, i)
			value := s.first(all[i+2:])
			for _, name := range []string{key, around[len(around)-1].key + "." + key} {
				if settings[name] == nil {
					settings[name] = new(setting)
				}
				settings[name].add(text, value)
			}
			around = append(around, open{key, i + 2 + len(value)})
		}
		return settings
	})
}

func (s *setting) add(text string, value phrase) {
	for _, t := range value {
		switch literal := t.Text(text); {
		case t.Kind == lexer.String && len(literal) > 1 && literal[0] == '/':
			s.values = append(s.values, literal[1:max(1, strings.LastIndexByte(literal, '/'))])
		case t.Kind == lexer.String:
			s.values = append(s.values, strings.ReplaceAll(strings.Trim(literal, "\"'`"), `\\`, `\`))
		case t.Kind == lexer.Name:
			s.computed = true
		}
	}
}

// asJSON returns a file of YAML as an object's text, which is empty if the file has a syntax error.
func asJSON(text string) string {
	var value any
	if yaml.Unmarshal([]byte(text), &value) != nil {
		return ""
	}
	return lang.Canonical(value)
}

// setting returns one of the tool's own, which is empty if it is not set.
func (call *invocation) setting(p *lang.Project, key string) setting {
	if path.Base(call.config) == "package.json" {
		key = call.tool.name + "." + key
	} else if call.tool.name == "vitest" {
		key = "test." + key
	}
	if s := settingsOf(p, call.config)[key]; s != nil {
		return *s
	}
	return setting{}
}

// root returns the folder that the configuration's paths start from.
func (call *invocation) root(p *lang.Project) string {
	if given := call.values("--rootDir", "--root", "--dir"); len(given) > 0 {
		return path.Join(call.folder, given[0])
	}
	root := call.folder
	if call.tool.name == "jest" && call.config != "" {
		root = path.Dir(call.config)
	}
	for _, key := range []string{"rootDir", "root", "dir"} {
		if values := call.setting(p, key).values; len(values) > 0 {
			return path.Join(root, values[len(values)-1])
		}
	}
	return root
}

// The options and the settings that name files which a tool loads for every test.
var (
	preloadOptions = strings.Fields(`--require -r --import --file --loader --preload --setupFiles
		--setupFilesAfterEnv --globalSetup`)
	preloadSettings = strings.Fields(`setupFiles setupFilesAfterEnv globalSetup globalTeardown testEnvironment
		moduleNameMapper snapshotSerializers require import file`)
)

// preloads returns the project's files that the tool loads for every test.
func (call *invocation) preloads(p *lang.Project) []string {
	names := call.values(preloadOptions...)
	for _, key := range preloadSettings {
		names = append(names, call.setting(p, key).values...)
	}
	if call.tool.name == "react-scripts" {
		names = append(names, "src/setupTests")
	}
	files := modulesAt(p, call.config)
	for _, name := range names {
		name = strings.TrimPrefix(name, "<rootDir>")
		fromRoot := modulesAt(p, path.Join(call.root(p), name))
		fromConfig := modulesAt(p, path.Join(path.Dir(call.config), name))
		files = slices.Concat(files, fromRoot, fromConfig)
	}
	return files
}

var extendedGlob = lazy.Regexp(`([?@+*]?)\(([^()]*)\)`)

// matchesGlob reports whether a file fits a pattern, which may have the groups of bash.
func matchesGlob(pattern, file string) bool {
	pattern = extendedGlob().ReplaceAllStringFunc(pattern, func(group string) string {
		m := extendedGlob().FindStringSubmatch(group)
		if m[1] == "?" || m[1] == "*" {
			m[2] += "|"
		}
		return "{" + strings.ReplaceAll(m[2], "|", ",") + "}"
	})
	matches, _ := doublestar.Match(pattern, file) // a bad pattern matches nothing
	return matches
}
