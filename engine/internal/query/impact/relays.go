package impact

// This file links a symbol to the users of something that stands for it: a base's method, a bare
// name, a hub. Thousands of symbols may share thousands of those, so they meet at a relay.

import (
	"slices"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

// A relay is a node that stands for no symbol, and is no step of a path. Its values must be comparable.
type relay interface {
	links(l *linker) []link
}

// A usersOf is the relay to some of a target's users.
type usersOf struct {
	target    index.ID
	kinds     index.UseKind
	why       guess
	language  lang.Language // of the users, if only one can spell the target
	onlyTests bool
	routers   bool // it has the users that only register the target, and not the others
}

// relayOf returns the relay that a node is, if it is one.
func (l *linker) relayOf(n node) (relay, bool) {
	if i := int(n) - l.g.Len() - len(l.Tests); i >= 0 {
		return l.relays[i], true
	}
	return nil, false
}

func (l *linker) nodeOf(r relay) node {
	n, ok := l.relayNodes[r]
	if !ok {
		n = node(l.nodes())
		l.relayNodes[r] = n
		l.relays = append(l.relays, r)
	}
	return n
}

func (r usersOf) links(l *linker) (links []link) {
	for _, edge := range l.g.Users(r.target) {
		switch {
		case edge.Kinds&r.kinds == 0, carries(edge) == r.routers:
		case l.g.Kind(edge.Other) == index.KindFile && l.isPassive(r.target, edge):
		case r.language != nil && l.householdOf(edge.Other) != r.language:
		case r.onlyTests && !l.g.Is(edge.Other, index.TestCode):
		case r.why == byQuotedName && l.ends.QuotesOther(edge.Other, r.target):
		case r.routers:
			links = append(links, link{edge.Other, byRouter, guesses[byRouter].chance, noRequest})
			links = append(links, l.guessed(unjoined{}, byUnjoinedRequest))
		default:
			links = append(links, link{edge.Other, r.why, guesses[r.why].chance * l.chanceOf(edge), nothing})
			if l.runsOnLoading(asCall(l.g, edge, r.target)) {
				links = append(links, l.guessed(loadersOf{file: l.g.FileOf(edge.Other)}, byLoading))
			}
			for _, holder := range l.initializedBy(edge, r.why) {
				links = append(links, link{holder, byLoading, guesses[byLoading].chance, nothing})
			}
		}
	}
	return links
}

// guessed returns the link to a relay that may hold for some reason.
func (l *linker) guessed(r relay, why guess) link {
	return link{l.nodeOf(r), why, guesses[why].chance, nothing}
}

// unjoined is the relay to the requests that may be for any endpoint.
type unjoined struct{}

func (unjoined) links(l *linker) (links []link) {
	for _, user := range keys.Unmatched(l.g, index.Routes) {
		links = append(links, link{user, byUnjoinedRequest, 1, nothing})
	}
	return links
}

// A dispatchersOf is the relay to the code of a language that may call any method of whatever it is given.
type dispatchersOf struct{ language lang.Language }

func (r dispatchersOf) links(l *linker) (links []link) {
	for _, user := range l.ends.Keys.Dispatchers() {
		if l.householdOf(user) == r.language {
			links = append(links, link{user, byComputedName, 1, nothing})
		}
	}
	return links
}

// addOwnUsers adds those of the symbol itself.
func (f *linkFinder) addOwnUsers() {
	for _, routers := range []bool{false, true} {
		f.links = append(f.links, usersOf{target: f.id, kinds: reaching, routers: routers}.links(f.linker)...)
	}
}

// addUsers adds those of a target, which stands for the symbol with some chance.
func (f *linkFinder) addUsers(target index.ID, kinds index.UseKind, why guess, chance float32, needs need) {
	r := usersOf{target: target, kinds: kinds, why: why}
	switch why {
	case byQuotedName:
		r.onlyTests = f.g.Is(f.id, index.TestCode)
	case byUntypedName: // only its own tests can give a class of tests to the product, and they are linked anyway
		r.onlyTests = f.g.Kind(f.g.Parent(f.id)).IsType() && len(f.Held(f.g.Parent(f.id))) > 0
	default:
	}
	if f.g.SpaceOf(target).IsDoubt() {
		r.language = f.householdOf(f.id)
	}
	f.links = append(f.links, link{f.nodeOf(r), why, chance, needs})
	r.routers = true
	f.links = append(f.links, link{f.nodeOf(r), byRouter, 1, nothing})
}

// addHub adds the callers of a hub that holds the symbol. Its own wrapper is none of them, as that
// runs it only for those that call it by name.
func (f *linkFinder) addHub(hub index.ID) {
	isHandler := len(f.ends.Served(f.id)) > 0 // its route runs it, so its decorators only wrap it
	isWrapper := func(edge index.Edge) bool {
		return edge.Kinds&index.Decorate != 0 && f.g.Is(edge.Other, index.Wraps) || isHandler &&
			edge.Kinds&(calls|index.Decorate) != 0
	}
	wrappers := slices.DeleteFunc(slices.Clone(f.g.Uses(f.id)), func(edge index.Edge) bool { return !isWrapper(edge) })
	if len(wrappers) == 0 {
		f.addUsers(hub, index.MayRequire, byHub, 1, nothing)
		return
	}
	for _, routers := range []bool{false, true} {
		callers := f.nodeOf(usersOf{target: hub, kinds: index.MayRequire, why: byHub, routers: routers})
		for _, l := range f.linksOf(callers) {
			if !slices.ContainsFunc(wrappers, func(edge index.Edge) bool { return edge.Other == l.to }) {
				f.links = append(f.links, l)
			}
		}
	}
}
