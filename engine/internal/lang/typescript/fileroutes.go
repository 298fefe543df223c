package typescript

// This file reads the routes that Next.js, SvelteKit and Nuxt make of a file's path and of its exports.

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A routeFile is a file that may be a route.
type routeFile struct {
	*index.File
	text         string
	folder, stem string // the folder starts and ends with a slash
}

func fileRoutes(file *index.File, text string) []wiring.FileRoute {
	folder, name := path.Split("/" + file.Path)
	f := routeFile{file, text, folder, strings.TrimSuffix(name, path.Ext(name))}
	if file.Symbols[0].Flags&index.TestCode != 0 {
		return nil
	}
	routes := slices.Concat(f.next(), f.svelteKit(), f.nuxt(), f.basePath())
	for i := range routes {
		routes[i].Root = cmp.Or(firstGroup(rootFolder(), folder), folder)
	}
	return routes
}

var (
	rootFolder = lazy.Regexp(`^(.*?/(?:apps|packages)/app/|.*?/)(?:src/)?(?:app|pages|routes)/`)
	basePath   = lazy.Regexp(`(?m)^[^/\n]*\b(?:basePath|paths:\s*\{[^{}]*\bbase):\s*['"](/[^'"]*)['"]`)
)

// basePath returns the prefix that an application's settings give all its routes.
func (f routeFile) basePath() []wiring.FileRoute {
	if f.stem != "next.config" && f.stem != "svelte.config" || !basePath().MatchString(f.text) {
		return nil
	}
	return []wiring.FileRoute{{Does: wiring.NewRouter, Path: firstGroup(basePath(), f.text)}}
}

var (
	exportList = lazy.Regexp(`export\s*(?:(?:const|let|var)\s*)?\{([^}]*)\}`)
	exportItem = lazy.Regexp(`(\w+)(?:(?:\s+as\s+|\s*:\s*)(\w+))?`)
)

// export returns the offset of the name that the file exports as another, and whether it does.
func (f routeFile) export(name string) (int, bool) {
	for _, s := range f.Symbols[1:] {
		isDefault := name == syntax.Default && strings.HasPrefix(s.Signature, "export default")
		if isDefault || s.Name == name && s.Flags&index.Public != 0 {
			return s.Decls[0].Name, true
		}
	}
	for _, list := range exportList().FindAllStringSubmatchIndex(f.text, -1) {
		items := f.text[list[2]:list[3]]
		for _, at := range exportItem().FindAllStringSubmatchIndex(items, -1) {
			if items[max(at[2], at[4]):max(at[3], at[5])] == name {
				return list[2] + at[2], true
			}
		}
	}
	return 0, name == syntax.Default && strings.Contains(f.text, "export default")
}

// byVerb returns a route for each method that the file exports.
func (f routeFile) byVerb(path string) (routes []wiring.FileRoute) {
	for _, verb := range wiring.Verbs {
		if at, ok := f.export(verb); ok {
			routes = append(routes, wiring.FileRoute{Does: wiring.Handle, Method: verb, Path: path, At: at})
		}
	}
	return routes
}

// guards returns the exports of some names as middleware.
func (f routeFile) guards(guard wiring.Guard, names ...string) (routes []wiring.FileRoute) {
	guard.Folder = strings.TrimPrefix(guard.Folder, "/")
	for _, name := range names {
		if at, ok := f.export(name); ok {
			routes = append(routes, wiring.FileRoute{Does: wiring.Use, At: at, Guard: guard})
		}
	}
	return routes
}

var escapedByte = lazy.Regexp(`\[x\+(\w\w)\]`)

// urlOf returns the path of some folders, less those that only group others.
func urlOf(folders string) string {
	parts := slices.DeleteFunc(strings.Split(folders, "/"), func(name string) bool {
		return name == "" || name[0] == '@' || name[0] == '(' && strings.HasSuffix(name, ")")
	})
	whole := escapedByte().ReplaceAllString("/"+strings.Join(parts, "/"), "%$1")
	if unescaped, err := url.PathUnescape(whole); err == nil {
		return unescaped
	}
	return whole
}

// appFolder matches a path up to the root of Next.js's routes. A package of a workspace may be named "app" too.
var appFolder = lazy.Regexp(`^.*?/(?:apps|packages)/app(/(?:src/)?app/)|^.*?(/src/app/)|^.*?(/app/)`)

func (f routeFile) next() []wiring.FileRoute {
	switch _, page, inPages := strings.Cut(f.folder, "/pages/api/"); {
	case f.stem == "route" && appFolder().MatchString(f.folder):
		folders := f.folder[len(appFolder().FindString(f.folder)):]
		if strings.Contains("/"+folders, "/_") { // it is private
			return nil
		}
		return f.byVerb(urlOf(folders))
	case inPages:
		at, ok := f.export(syntax.Default)
		if own, isNamed := f.export("handler"); at == 0 && isNamed {
			at, ok = own, true
		}
		if ok {
			return []wiring.FileRoute{
				{Does: wiring.Handle, Path: strings.TrimSuffix("/api/"+page+f.stem, "/index"), At: at},
			}
		}
	case (f.stem == "middleware" || f.stem == "proxy") && nextImport().MatchString(f.text):
		guard := matcherIn(f.text)
		guard.Folder = f.folder
		return f.guards(guard, f.stem, syntax.Default)
	}
	return nil
}

var (
	nextImport = lazy.Regexp(`NextRequest|next/server|next-auth|next-intl|/nextjs`)
	matcher    = lazy.Regexp(`(?s)matcher:\s*(\[.*?['"\s,]\]|'[^']*'|"[^"]*")`)
	quotedPath = lazy.Regexp(`['"](/[^'"]*)['"]`)
	excluding  = lazy.Regexp(`^/\(\(\?!(.*)\)\.\*\)$`)
	plainPath  = lazy.Regexp(`^[\w/-]+$`)
)

// matcherIn returns the paths that middleware is limited to. Where that is not understood, it runs for more.
func matcherIn(text string) (guard wiring.Guard) {
	paths := quotedPath().FindAllStringSubmatch(firstGroup(matcher(), text), -1)
	for _, quoted := range paths {
		start := quoted[1][:strings.IndexAny(quoted[1]+":", ":(")]
		guard.For = append(guard.For, start[:strings.LastIndexByte(start, '/')+1])
		if len(start) == len(quoted[1]) {
			guard.For[len(guard.For)-1] = start
		}
	}
	if len(paths) == 1 {
		for word := range strings.SplitSeq(firstGroup(excluding(), paths[0][1]), "|") {
			if plainPath().MatchString(word) {
				guard.Except = append(guard.Except, "/"+word)
			}
		}
	}
	return guard
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if m := pattern.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

func (f routeFile) svelteKit() []wiring.FileRoute {
	if f.stem == "hooks.server" {
		return f.guards(wiring.Guard{Folder: f.folder}, "handle", "handleError", "handleFetch")
	}
	_, folders, inRoutes := strings.Cut(f.folder, "/routes/")
	if !inRoutes || !strings.HasPrefix(f.stem, "+") {
		return nil
	}
	own := urlOf(folders)
	data := f.folder // with a page's or a layout's stem, the name of its loaders
	switch stem, _, _ := strings.Cut(f.stem, "@"); {
	case stem == "+server":
		routes := f.byVerb(own)
		if at, ok := f.export("fallback"); ok {
			routes = append(routes, wiring.FileRoute{Does: wiring.Handle, Path: own, At: at})
		}
		return routes
	case path.Ext(f.Path) == ".svelte":
		routes := []wiring.FileRoute{{Does: wiring.Pass, Path: data + stem}}
		for above := path.Clean(data); strings.Contains(above+"/", "/routes/"); above = path.Dir(above) {
			routes = append(routes, wiring.FileRoute{Does: wiring.Pass, Path: above + "/+layout"})
		}
		return routes
	default:
		return f.loaders(own, data+strings.TrimSuffix(stem, ".server"))
	}
}

// loaders returns what a page's or a layout's module does: it gives its component data, runs for
// requests, and takes those of forms.
func (f routeFile) loaders(own, data string) (routes []wiring.FileRoute) {
	at, loads := f.export("load")
	if loads {
		routes = append(routes, wiring.FileRoute{Does: wiring.Keep, Path: data, At: at})
	}
	switch {
	case loads && strings.HasSuffix(f.stem, ".server"):
		routes = append(routes, wiring.FileRoute{Does: wiring.Keep, Path: data + ".server", At: at})
	case loads: // it is given what the server's has loaded
		routes = append(routes, wiring.FileRoute{Does: wiring.Pass, Path: data + ".server", At: at})
	}
	if loads && f.stem == "+page.server" {
		routes = append(routes, wiring.FileRoute{Does: wiring.Handle, Method: "GET", Path: own, At: at})
	}
	for _, s := range f.Symbols {
		name, isAction := strings.CutPrefix(s.Name, "actions.")
		if !isAction || strings.Contains(name, ".") {
			continue
		}
		route := wiring.FileRoute{Does: wiring.Handle, Method: "POST", Path: own, At: s.Decls[0].Name}
		if name != "default" {
			route.Query = "?/" + name
		}
		routes = append(routes, route, wiring.FileRoute{Does: wiring.Keep, Path: data, At: route.At})
	}
	return routes
}

var (
	nitroFolder  = lazy.Regexp(`^(.*?/server/)(api|routes|middleware)/(.*)`)
	nitroHandler = lazy.Regexp(`ventHandler|export default define\w*Handler`)
)

func (f routeFile) nuxt() []wiring.FileRoute {
	m := nitroFolder().FindStringSubmatch(f.folder)
	if m == nil || !nitroHandler().MatchString(f.text) {
		return nil
	}
	if m[2] == "middleware" {
		return f.guards(wiring.Guard{Folder: m[1]}, syntax.Default)
	}
	at, ok := f.export(syntax.Default)
	if !ok {
		return nil
	}
	route := wiring.FileRoute{Does: wiring.Handle, At: at}
	name := strings.TrimSuffix(strings.TrimSuffix(f.stem, ".prod"), ".dev")
	if verb := strings.ToUpper(strings.TrimPrefix(path.Ext(name), ".")); slices.Contains(wiring.Verbs, verb) {
		route.Method, name = verb, strings.TrimSuffix(name, path.Ext(name))
	}
	if name == "index" {
		name = ""
	}
	route.Path = urlOf(strings.TrimPrefix(m[2], "routes") + "/" + m[3] + name)
	return []wiring.FileRoute{route}
}
