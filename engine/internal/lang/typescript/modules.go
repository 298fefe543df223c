package typescript

// This file finds the files behind imports as a bundler would, where there is no server.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/sketch"
)

func scopeRules(tree analysis.Tree, project program.Project) *sketch.Rules {
	m := &modules{workspace: readWorkspace(tree, project), paths: tree.Paths(), stems: map[string]bool{}}
	for _, file := range m.paths {
		m.stems[lang.ModuleName(Language{}, file)] = true
	}
	return &sketch.Rules{
		Module:      m.find,
		Collections: []string{"Array", "ReadonlyArray", "Set", "Iterable", "Promise"},
		Wrappers:    []string{"Readonly"},
	}
}

type modules struct {
	*workspace
	paths   []string
	stems   map[string]bool // the last words of imports that could mean a file
	aliases sync.Map        // by the folder of a program
}

func (m *modules) find(from, name string) (string, bool) {
	if strings.HasPrefix(name, ".") {
		return m.at(path.Join(path.Dir(from), name)), false
	}
	var files []string
	for _, place := range m.aliasesFor(from).expand(name) {
		if file := m.at(inProject(place)); file != "" && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	if len(files) > 1 && m.programs.disagreeAround(path.Dir(from)) {
		return "", false
	}
	if len(files) > 0 {
		return files[0], false
	}
	dependency := dependencyOf(name)
	_, isOwn := m.packages[dependency]
	isDeclared := slices.ContainsFunc(slices.Collect(maps.Values(m.manifests)), func(text string) bool {
		return strings.Contains(text, `"`+dependency+`":`)
	})
	if dependency == "" || isOwn {
		return "", false
	}
	return "", isDeclared || isBuiltIn(dependency) || !m.stems[moduleWords(name)[0]]
}

func (m *modules) aliasesFor(file string) aliases {
	dir := m.programs.around(path.Dir(file))
	known, ok := m.aliases.Load(dir)
	if !ok {
		all := m.programs.aliasesIn(dir).merge(linksAsAliases(m.links, m.manifests))
		for outer := range lang.Upward(dir) { // a package may import itself by its name
			all.merge(entryPoints(m.manifests[path.Join(outer, "package.json")], outer))
		}
		known, _ = m.aliases.LoadOrStore(dir, all)
	}
	return known.(aliases)
}

// disagreeAround reports whether two configurations of a folder's program give an alias different meanings.
func (l *layout) disagreeAround(dir string) bool {
	f := l.folders[l.around(dir)]
	if f == nil {
		return false
	}
	seen := aliases{}
	for _, file := range f.configs {
		own := l.configs[file].aliases()
		if seen.conflicts(own) {
			return true
		}
		seen.merge(own)
	}
	return false
}

// expand returns the places that a name may stand for, by the longest pattern first.
func (a aliases) expand(name string) []string {
	places := slices.Clone(a[name])
	for _, pattern := range slices.SortedFunc(maps.Keys(a), func(a, b string) int {
		return cmp.Or(strings.Index(b, "*")-strings.Index(a, "*"), strings.Compare(a, b))
	}) {
		prefix, suffix, isWild := strings.Cut(pattern, "*")
		if rest, ok := strings.CutPrefix(name, prefix); isWild && ok && strings.HasSuffix(rest, suffix) {
			for _, target := range a[pattern] {
				places = append(places, strings.Replace(target, "*", strings.TrimSuffix(rest, suffix), 1))
			}
		}
	}
	return places
}

// at returns the source file that a path stands for, or "".
func (m *modules) at(place string) string {
	var entry struct{ Types, Module, Main string }
	decode(m.manifests[path.Join(place, "package.json")], &entry)
	main := cmp.Or(entry.Types, entry.Module, entry.Main, "index")
	for _, place := range []string{place, path.Join(place, main), path.Join(place, "index")} {
		stem := place
		if info.Owns(place) || info.Embeds(place) {
			if m.has(place) {
				return place
			}
			if info.Owns(place) { // but a.svelte may be a.svelte.ts
				stem = strings.TrimSuffix(place, path.Ext(place))
			}
		}
		for _, platform := range append([]string{""}, platforms...) {
			for _, extension := range append(slices.Clip(info.Extensions), ".d.ts") {
				if m.has(stem + platform + extension) {
					return stem + platform + extension
				}
			}
		}
		if m.has(place + ".vue") { // which bundlers try last
			return place + ".vue"
		}
	}
	return ""
}

func (m *modules) has(file string) bool {
	_, ok := slices.BinarySearch(m.paths, file)
	return ok
}

var nodeModules = strings.Fields(`assert async_hooks buffer child_process cluster console constants crypto dgram
	diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process punycode
	querystring readline repl stream string_decoder timers tls trace_events tty url util v8 vm wasi worker_threads zlib`)

func isBuiltIn(module string) bool {
	return slices.Contains(nodeModules, module) || strings.HasPrefix(module, "node:") ||
		strings.HasPrefix(module, "bun:")
}
