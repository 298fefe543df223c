package join

// This file puts together the routers of all files, and mounts them in one another.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

// A router is a set of routes, with the places where it is mounted.
type router struct {
	prefixes             []string // nil if it has none of its own
	name, module, method string
	tokens               []token
	role                 wiring.Role
	matching             wiring.Matching
	class                symbol // that it is, or is made of
	mounts               []mount
	guards               []*guard
	atStart              bool     // see wiring.Router
	spared               []string // likewise
}

// A token is a word in a path, with what it stands for.
type token struct {
	word   string
	values []string
}

type mount struct {
	place
	parent    *router
	prefixes  []string
	replaces  bool
	isDefault bool
	isByPlace bool // its parent stands for a folder, and its prefix is the file's place in that
}

// A place is where something is added to a router.
type place struct {
	site
	turn int // see wiring.Route
}

// A registry holds the routers of all files.
type registry struct {
	*speller
	routers       map[wiring.Node]*router // those that a call makes, and those that are only added to
	made          map[wiring.Node]bool
	clients       map[wiring.Node]wiring.Client
	hasApp        map[string]bool // the languages in which an application is made, outside tests
	hasController map[string]bool // likewise
	guards        []*guard
	endpoints     []*endpoint
	declared      []declaredRequest
	accepted      map[site]bool // the calls that have turned out to register routes
}

func newRegistry(j *joiner) *registry {
	r := &registry{
		speller: newSpeller(j), routers: map[wiring.Node]*router{}, made: map[wiring.Node]bool{},
		clients: map[wiring.Node]wiring.Client{}, hasApp: map[string]bool{}, accepted: map[site]bool{},
		hasController: map[string]bool{},
	}
	for _, f := range j.files {
		for _, declared := range f.wiring.Routers {
			r.describe(declared)
			if !(symbol{f, 0}).isTest() {
				r.hasApp[f.Language] = r.hasApp[f.Language] || declared.Role == wiring.Application
				r.hasController[f.Language] = r.hasController[f.Language] || declared.Role == wiring.Controller
			}
		}
		for _, client := range f.wiring.Clients {
			r.clients[client.Node] = client
		}
	}
	for _, f := range j.files {
		r.connect(f)
		r.addGuards(f)
	}
	for _, f := range j.files {
		for _, node := range f.wiring.Unscoped {
			r.unscope(node)
		}
	}
	for _, f := range j.files {
		for _, route := range f.wiring.Routes {
			for _, each := range r.byCall(route) {
				r.add(site{f, route.Site}, each)
			}
		}
	}
	r.addServingGuards()
	return r
}

func (r *registry) routerOf(node wiring.Node) *router {
	if r.routers[node] == nil {
		r.routers[node] = new(router)
		if class := r.symbols[node]; class.isClass() {
			r.routers[node].class = class
		}
	}
	return r.routers[node]
}

// describe adds what one record says of a router.
func (r *registry) describe(declared wiring.Router) {
	own := r.routerOf(declared.Node)
	r.made[declared.Node] = true
	if class := r.symbols[declared.Class]; class.isClass() {
		own.class = class
		declared.Prefix = r.prefixMade(class, declared)
	}
	if own.prefixes == nil && len(declared.Prefix) > 0 {
		own.prefixes = r.spellAll(declared.Prefix)
	}
	own.name = cmp.Or(own.name, strings.Trim(r.spell(declared.Name), hole))
	own.module = cmp.Or(own.module, declared.Module)
	own.method = cmp.Or(own.method, declared.Method)
	own.role = cmp.Or(own.role, declared.Role)
	own.matching |= declared.Matching
	own.tokens = append(own.tokens, r.tokensOf(declared.Tokens)...)
	own.atStart = own.atStart || declared.AtStart
	own.spared = append(own.spared, declared.Spared...)
}

// prefixMade returns the prefix of a router whose class may work one out in its constructor.
func (r *registry) prefixMade(class symbol, declared wiring.Router) wiring.Text {
	for _, c := range r.ancestry(class) {
		if node := c.node().Prefix(); len(r.constantsOf(node, true)) > 0 {
			return wiring.Text{{Form: wiring.Result, Node: node, Args: declared.Args}}
		}
	}
	return declared.Prefix
}

func (r *registry) tokensOf(list []wiring.Argument) (tokens []token) {
	for _, t := range list {
		tokens = append(tokens, token{t.Name, r.spellAll(t.Text)})
	}
	return tokens
}

// inherited returns the routers of a class and of its bases, the nearest first.
func (r *registry) inherited(class symbol) (routers []*router) {
	if class.file == nil {
		return nil
	}
	for _, c := range r.ancestry(class) {
		if own := r.routers[c.node()]; own != nil {
			routers = append(routers, own)
		}
	}
	return routers
}

// prefixesOf returns those that a router has or inherits, or nil.
func (r *registry) prefixesOf(own *router) []string {
	for _, from := range append([]*router{own}, r.inherited(own.class)...) {
		if from.prefixes != nil {
			return from.prefixes
		}
	}
	return nil
}

// moduleOf returns the first part of the names of a router's classes.
func (r *registry) moduleOf(own *router) (module string) {
	for range maxChains {
		if own.module != "" {
			module = strings.TrimSuffix(own.module+"."+module, ".")
		}
		if len(own.mounts) == 0 {
			break
		}
		own = own.mounts[0].parent
	}
	return module
}

// routersAt returns the routers that a node holds, and whether a call is known to have made
// them. If none is, the nodes that its value starts from are taken for routers.
func (r *registry) routersAt(node wiring.Node) (found []*router, areMade bool) {
	var ends []wiring.Node
	for _, s := range r.trace(node) {
		if r.made[s.node] && !slices.Contains(found, r.routers[s.node]) {
			found = append(found, r.routers[s.node])
		} else if len(r.inflows[s.node]) == 0 {
			ends = append(ends, s.node)
		}
	}
	if len(found) > 0 {
		return found, true
	}
	for _, end := range ends[:min(len(ends), maxChains)] {
		found = append(found, r.routerOf(end))
	}
	return found, false
}

func (r *registry) holdsRouter(node wiring.Node) bool {
	_, areMade := r.routersAt(node)
	return areMade
}

// isMounted reports whether what is given as a handler is a router.
func (r *registry) isMounted(node wiring.Node) bool {
	return r.symbols[node].file == nil && r.holdsRouter(node)
}

// connect adds a file's mounts to their routers.
func (r *registry) connect(f *file) {
	for _, m := range f.wiring.Mounts {
		parents, _ := r.routersAt(m.Parent)
		made := mount{place: place{site{f, m.Site}, m.Turn}, replaces: m.Replaces, isDefault: m.IsDefault}
		if m.Folder != "" {
			made.isByPlace = true
			r.mountFolder(made, parents, m.Folder)
			continue
		}
		made.prefixes = r.spellAll(m.Prefix)
		children, _ := r.routersAt(m.Child)
		for _, child := range children {
			child.mountIn(parents, made)
		}
	}
}

// mountFolder mounts the router that each file's function is given, under the file's own folder.
func (r *registry) mountFolder(m mount, parents []*router, folder string) {
	first, _ := slices.BinarySearchFunc(r.files, folder+"/", func(f *file, start string) int {
		return strings.Compare(f.Path, start)
	})
	for _, f := range r.files[first:] {
		name, isBelow := strings.CutPrefix(f.Path, folder+"/")
		if !isBelow {
			break
		}
		m.prefixes = []string{strings.ReplaceAll(path.Dir("/"+name), "/_", "/:")}
		plugins := []wiring.Node{symbol{f, 0}.node()}
		for i, s := range f.Symbols {
			if s.Name == syntax.Default || strings.HasPrefix(s.Signature, "export default") {
				plugins = append(plugins, symbol{f, i}.node())
			}
		}
		for _, plugin := range plugins {
			r.routerOf(plugin.FirstParameter()).mountIn(parents, m)
		}
	}
}

// unscope takes the prefixes from the groups that a node holds, and gives their middleware to their parents.
func (r *registry) unscope(node wiring.Node) {
	groups, _ := r.routersAt(node)
	for _, group := range groups {
		group.prefixes = nil
		for i := range group.mounts {
			m := &group.mounts[i]
			if m.isByPlace && len(m.parent.mounts) > 0 {
				*m = m.parent.mounts[0]
			}
			m.parent.guards = append(m.parent.guards, group.guards...)
		}
	}
}

// mountIn adds a mount for each of some parents. A default one gives way to any other.
func (own *router) mountIn(parents []*router, m mount) {
	if m.isDefault && len(own.mounts) > 0 || len(parents) == 0 {
		return
	}
	own.mounts = slices.DeleteFunc(own.mounts, func(old mount) bool { return old.isDefault })
	for _, m.parent = range parents {
		isKnown := slices.ContainsFunc(own.mounts, func(old mount) bool {
			return old.parent == m.parent && slices.Equal(old.prefixes, m.prefixes)
		})
		if m.parent != own && !isKnown {
			own.mounts = append(own.mounts, m)
		}
	}
}
