// Package template holds what ripple knows of HTML templates, in whichever engine's dialect.
//
// They are searched and not parsed, since an engine's tags may stand inside those of HTML, quotes and all.
package template

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/base/words"
)

var extensions = []string{
	".cshtml", ".ejs", ".erb", ".ftl", ".gohtml", ".gotmpl", ".haml", ".handlebars", ".hbs", ".htm", ".html", ".j2",
	".jinja", ".jinja2", ".jsp", ".liquid", ".mako", ".mdx", ".mustache", ".njk", ".phtml", ".pug", ".razor", ".slim",
	".tmpl", ".tpl", ".twig", ".xhtml",
}

// outputs holds the extensions that say what a template gives, and so mark one only in a folder of them.
var outputs = []string{".csv", ".eml", ".ics", ".json", ".md", ".svg", ".txt", ".xml"}

// Is reports whether a file is a template.
func Is(file string) bool {
	return slices.Contains(extensions, path.Ext(file)) || strings.Contains(path.Base(file), ".blade.") ||
		slices.Contains(outputs, path.Ext(file)) && strings.Contains("/"+file, "/templates/")
}

// methods gives the method of the request that each attribute makes. A form states its own elsewhere.
var methods = map[string]string{
	"href": "GET", "src": "GET", "action": "", "formaction": "",

	// htmx
	"hx-get": "GET", "hx-post": "POST", "hx-put": "PUT", "hx-patch": "PATCH", "hx-delete": "DELETE",
}

var (
	attribute = lazy.Regexp(
		`(?i)\b(` + strings.Join(slices.Sorted(maps.Keys(methods)), "|") + `)\s*=\s*(?:"([^"]*)"|'([^']*)')`)
	wrapper    = lazy.Regexp(`^@\{|^~|\([^/]*\)\}$`) // as in @{/items/{id}(id=1)} and ~/items
	expression = lazy.Regexp(`\{\{.*?\}\}|\{%.*?%\}|<[%?].*?[%?]>|(?:__)?\$\{.*?\}(?:__)?`)
)

// A Link is the value of an attribute that holds a URL.
type Link struct {
	Offset int
	Method string // "" if it may be any
	Path   string // with a hole for each expression
	Code   string // those expressions
}

// Links returns those of a template, in order.
func Links(text string) (links []Link) {
	for _, at := range attribute().FindAllStringSubmatchIndex(text, -1) {
		start, end := max(at[4], at[6]), max(at[5], at[7])
		value := text[start:end]
		link := Link{
			Offset: start,
			Method: methods[strings.ToLower(text[at[2]:at[3]])],
			Path:   wrapper().ReplaceAllString(expression().ReplaceAllString(value, urlpath.Hole), ""),
			Code:   strings.Join(expression().FindAllString(value, -1), " "),
		}
		if strings.Count(link.Path, "}") > strings.Count(link.Path, "{") {
			link.Path = strings.TrimSuffix(link.Path, "}")
		}
		links = append(links, link)
	}
	return links
}

// Stem returns a template's path without its extensions, or the mark of a partial.
func Stem(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return path.Join(path.Dir(file), strings.TrimPrefix(stem, "_"))
}

// IsPartial reports whether a template is marked as a part of others. A framework may then render it for
// an object's class, where nothing names it.
func IsPartial(file string) bool { return strings.HasPrefix(path.Base(file), "_") && Is(file) }

var inclusion = lazy.Regexp(`(?:\brender|@include\w*|@extends|@component|@each|\binclude|\bextends|\{\{>)` +
	`[ (]*(?:(?:partial|template|layout): *)?["']([\w./-]+)["']`)

var (
	fragment  = lazy.Regexp(`(?:th:(?:replace|insert|include)|layout:decorate)="(?:~\{)?\s*(\w[\w/-]*)`)
	anonymous = lazy.Regexp(`<x-([\w.-]+)`)
	rendered  = lazy.Regexp(`\brender[ (]+(?:[@\w]+\.)?@?([a-z]\w*)\s*[-,)%\n]`)
	partial   = lazy.Regexp(`(?:<partial\s+name=|Partial(?:Async)?\(|\bLayout\s*=\s*)"_?(\w+)"`)
)

// conventions holds the ways to name a template by some part of its path.
var conventions = []struct {
	pattern func() *regexp.Regexp
	sign    string
	paths   func(name string) []string
}{
	{fragment, ":", func(name string) []string { return []string{"templates/" + name} }},
	{partial, `"_`, func(name string) []string { return []string{name + ".cshtml"} }},
	{anonymous, "<x-", func(name string) []string {
		name = "views/components/" + strings.ReplaceAll(name, ".", "/")
		return []string{name, name + "/index"}
	}},
	{rendered, "render", func(name string) []string {
		return []string{"views/" + words.Plural(name) + "/" + words.Singular(name)}
	}},
}

// Included yields the templates that one asks for by their short names, as patterns of paths.
func Included(file, text string) Words {
	return func(yield func(int, string) bool) {
		for _, c := range conventions {
			for offset, name := range groups(c.pattern, c.sign, text) {
				if slices.ContainsFunc(c.paths(name), func(path string) bool { return !yield(offset, path) }) {
					return
				}
			}
		}
		for offset, name := range groups(inclusion, "", text) {
			if Is(name) {
				continue
			}
			name = strings.ReplaceAll(name, ".", "/")
			if !yield(offset, "views/"+name) || !yield(offset, "/"+path.Join(path.Dir(file), name)) {
				return
			}
		}
	}
}
