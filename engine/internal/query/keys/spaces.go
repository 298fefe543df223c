package keys

// This file holds all that differs between the spaces: how their keys are spelled, and how they are matched.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/filepattern"
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/routes"
	"ripple/index"
)

// A space describes one kind of key.
type space struct {
	// shape gives equal keys one spelling. Only the spaces whose keys a change can lose have it.
	shape func(name string) string

	// These say how files that are not source require the keys.
	isIn func(file string) bool
	read func(file, text string, add func(offset int, name, detail string))
	word func(name string) string // that any such file holds, or ""
	fits func(g *index.Graph, key index.Ref) func(need) bool
}

var spaces = map[index.Space]space{
	index.Routes: {
		shape: routes.Shape,
		isIn:  template.Is, read: readLinks, word: func(string) string { return "" }, fits: fitsRoute,
	},
	index.Files: {
		isIn: func(file string) bool { return template.Is(file) || isSettings(file) },
		read: readPaths, word: lastWordOfStem, fits: fitsFile,
	},
	index.Columns: {shape: strings.Clone},
	index.Fields:  {shape: strings.Clone},
	index.Components: {
		isIn: template.Is, read: readComponents, word: func(string) string { return "" }, fits: fitsComponent,
	},
	index.Computed: {
		isIn: func(file string) bool { return template.Is(file) || isSettings(file) },
		read: readNames, word: lastName, fits: fitsName,
	},
}

// named lists the spaces whose keys people ask about.
var named = []index.Space{index.Routes, index.Columns, index.Fields, index.Variables, index.Events, index.Components}

// IsNamed reports whether a symbol is a key that people ask about, such as an endpoint.
func IsNamed(g *index.Graph, id index.ID) bool { return slices.Contains(named, g.SpaceOf(id)) }

func readLinks(_, text string, add func(int, string, string)) {
	for _, link := range template.Links(text) {
		if strings.HasPrefix(link.Path, urlpath.Hole) { // it is computed, as url_for("index") is
			add(link.Offset, "", link.Code)
		} else {
			add(link.Offset, link.Path, link.Method)
		}
	}
}

// fitsRoute takes the links that fit an endpoint's path, or that name its handler.
func fitsRoute(g *index.Graph, key index.Ref) func(need) bool {
	endpoint, _ := g.Lookup(key)
	handlers := words.Set{}
	for _, route := range routes.Providing(g, []index.ID{endpoint}) {
		if !route.Inline {
			handlers[g.Ref(route.Handler).Member()] = true
		}
	}
	isFor := routes.IsRequested(g, endpoint)
	return func(n need) bool {
		if n.name != "" {
			return isFor(n.detail, n.name)
		}
		for range handlers.In(n.detail) {
			return true
		}
		return false
	}
}

func readComponents(_, text string, add func(int, string, string)) {
	for _, names := range []template.Words{template.Tags(text), template.Directives(text)} {
		for offset, name := range names {
			add(offset, words.Kebab(name), "")
		}
	}
}

func fitsComponent(_ *index.Graph, key index.Ref) func(need) bool {
	return func(n need) bool { return n.name == key.Name }
}

var settingsExtensions = []string{".cfg", ".conf", ".ini", ".json", ".properties", ".toml", ".xml", ".yaml", ".yml"}

// isSettings reports whether a file may configure the program or its tests.
func isSettings(file string) bool {
	isService := strings.Contains(file, "META-INF/")
	return (slices.Contains(settingsExtensions, path.Ext(file)) || isService) && !lang.IsForTools(file)
}

// asView is the detail of a template's short name, which means no folder.
const asView = "view"

func readPaths(file, text string, add func(int, string, string)) {
	for offset, pattern := range filepattern.In(file, text) {
		if !filepattern.IsGlob(pattern) { // in settings, a glob says what a tool is to look at
			add(offset, pattern, "")
		}
	}
	if template.Is(file) {
		for offset, view := range template.Included(file, text) {
			add(offset, view, asView)
		}
	}
}

func lastWordOfStem(file string) (last string) {
	if template.IsPartial(file) { // it may be named by a plural
		return ""
	}
	if template.Is(file) { // it may be named with none of its extensions
		file = template.Stem(file)
	}
	for _, word := range words.All(lang.Stem(file)) {
		last = word
	}
	return last
}

func fitsFile(_ *index.Graph, key index.Ref) func(need) bool {
	names := namesOfFile(key.Name)
	return func(n need) bool {
		if n.detail == asView {
			return n.Path != key.Name && namesFile(n.name, key.Name)
		}
		return n.Path != key.Name &&
			slices.ContainsFunc(names, func(name string) bool { return filepattern.Fits(n.name, name) })
	}
}

// namesOfFile returns the paths by which code may know a file.
func namesOfFile(file string) []string {
	if short := template.Stem(file) + path.Ext(file); template.Is(file) && short != file {
		return []string{file, short}
	}
	return []string{file}
}

// value matches a setting that is one name, with what qualifies it: "shop.cli:main" or "App\Jobs\Notice".
var value = lazy.Regexp(`(?m)(?:[:=>,\[-]|^)[ \t]*["']?([A-Za-z_][\w.:\\#@$]*\w)["']?[ \t]*(?:$|[,<\]}/\r]|\s[\w:-]+=)`)

// readNames gives each word of a template's code, and each of a setting's value with the word before it.
func readNames(file, text string, add func(int, string, string)) {
	if template.Is(file) {
		for offset, word := range template.Names(file, text) {
			add(offset, word, inCode)
		}
		return
	}
	for _, at := range value().FindAllStringSubmatchIndex(text, -1) {
		before := ""
		for offset, word := range words.All(text[at[2]:at[3]]) {
			add(at[2]+offset, word, before)
			before = word
		}
	}
}

// inCode is the detail of a name in a template, which no qualifier can be mistaken for.
const inCode = "{}"

func lastName(name string) string { return words.Of(index.Ref{Name: name}.Member()) }

// fitsName is for a key that is a symbol's name after that of its holder. In settings, a name
// that could as well be a word of English must have that qualifier.
func fitsName(_ *index.Graph, key index.Ref) func(need) bool {
	holder, _, _ := strings.Cut(key.Name, ".")
	name := lastName(key.Name)
	return func(n need) bool {
		return n.name == name && (n.detail == inCode || n.detail == holder || !words.IsPlain(name))
	}
}
