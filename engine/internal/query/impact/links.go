package impact

// This file is the one rule for how a test may come to run a symbol. It is more generous than
// that for hits, since a test that is run for nothing costs seconds, and one that is left out
// costs a broken build.

import (
	"math"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/openend"
	"ripple/engine/internal/query/suite"
	"ripple/index"
)

// A node is a symbol's ID or, past those, a test of the suite or, past those, a relay.
type node = index.ID

// A link leads from a node to one that may run it.
type link struct {
	to     node
	guess  guess
	chance float32 // that it does, if it is run itself
	needs  need
}

// A need is what must be true of a test for it to follow a link.
type need struct {
	makes     index.Optional // it makes a value of this type
	noRequest bool           // it requests no endpoint that is known
}

// The needs that name no type.
var (
	nothing   = need{}
	noRequest = need{noRequest: true}
)

// A linker finds the links of a suite's graph.
type linker struct {
	*suite.Suite
	g           *index.Graph
	ends        *openend.Ends
	known       map[node][]link
	made        map[index.ID]*makers
	passers     map[index.ID][]index.ID
	baseCallers map[index.ID][]index.ID         // by the name that they call
	passive     map[index.ID]map[index.Ref]bool // by user: the targets of its passive uses
	loaders     map[index.ID][]int              // by file: the tests that may load it

	relays     []relay
	relayNodes map[relay]node
}

func newLinker(v *indexed.View) *linker {
	return &linker{
		Suite: suite.Of(v), g: v.Graph, ends: openend.In(v), known: map[node][]link{}, relayNodes: map[relay]node{},
		made: map[index.ID]*makers{}, passers: map[index.ID][]index.ID{}, passive: map[index.ID]map[index.Ref]bool{},
		baseCallers: map[index.ID][]index.ID{}, loaders: map[index.ID][]int{},
	}
}

func (l *linker) nodes() int { return l.g.Len() + len(l.Tests) + len(l.relays) }

// testOf returns the index of the test that a node is, if it is one.
func (l *linker) testOf(n node) (int, bool) {
	i := int(n) - l.g.Len()
	return i, 0 <= i && i < len(l.Tests)
}

func (l *linker) linksOf(n node) []link {
	links, ok := l.known[n]
	if _, isTest := l.testOf(n); ok || isTest {
		return links
	}
	if r, isRelay := l.relayOf(n); isRelay {
		links = r.links(l)
	} else {
		f := linkFinder{linker: l, id: n}
		f.find()
		links = f.links
	}
	l.known[n] = links
	return links
}

// A linkFinder gathers the links from one symbol.
type linkFinder struct {
	*linker
	id    index.ID
	links []link
}

func (f *linkFinder) add(to node, why guess) {
	f.links = append(f.links, link{to, why, guesses[why].chance, nothing})
}

func (f *linkFinder) addTests(tests []int, why guess) {
	for _, n := range tests {
		f.add(node(f.g.Len()+n), why)
	}
}

// chanceOf returns how likely a user is to run what it uses. A test runs nearly all of its
// code, and other code the less of it, the more it has.
func (l *linker) chanceOf(edge index.Edge) float32 {
	chance := float32(0.98)
	if !l.g.Is(edge.Other, index.TestCode) {
		chance = 0.9 / float32(1+math.Log2(1+float64(len(l.g.Uses(edge.Other))))/8)
	}
	if edge.Kinds&(calls|index.Indirect|index.Require) == 0 {
		chance *= 0.7
	}
	return chance
}

func (f *linkFinder) find() {
	g, id := f.g, f.id
	ref := g.Ref(id)
	kind := g.Kind(id)
	parent := g.Parent(id)
	if ref.Space.IsKey() {
		f.addRequirers(id)
		return
	}
	f.addOwnUsers()
	if kind == index.KindOutside {
		return
	}
	f.addTests(f.Declared(id), resolved)
	f.addTests(f.Exemplifying(ref.Member()), byExample)
	for _, edge := range g.Uses(id) {
		if edge.Kinds&index.Provide != 0 {
			f.addRequirers(edge.Other)
		}
	}
	f.addOpenEnds()
	receiver := nothing
	if g.Kind(parent) == index.KindType {
		receiver = need{makes: index.Some(parent)}
	}
	isImplicit := f.addDispatch(receiver) || g.Is(id, index.Implicit) || f.mayBeForLibrary() || f.isHook()
	f.addNamesakes(receiver)
	f.addLookups(receiver)
	f.addMocked()

	isMember := g.Kind(parent).IsType()
	isTest := len(f.Declared(id)) > 0 && g.Is(id, index.TestCode)
	switch {
	case kind == index.KindFile:
		f.links = append(f.links, link{f.nodeOf(loadersOf{file: id}), byLoading, 1, nothing})
		if f.loadingOf(id) == lang.ByImport && !g.Is(id, index.TestCode) && f.ends.IsForFramework(id) {
			f.links = append(f.links, f.toLoaders(id))
		}
	case openend.IsMain(g, id) && !g.Is(id, index.TestCode):
		f.links = append(f.links, f.guessed(launchersOf{f.householdOf(id)}, byLaunch))
	case g.Is(id, index.SetUp) && isMember, kind == index.KindConstructor && g.Is(id, index.TestCode):
		f.addClass(parent, resolved)
		f.addImplicit(parent)
	case g.Is(id, index.SetUp):
		f.addTests(f.preloading(id, true), resolved)
	case isImplicit && kind == index.KindFunction && len(g.Users(id)) == 0 && !g.Is(id, index.TestCode):
		f.add(parent, byLoading)
	case isMember && !isTest && (kind.Callable() && isImplicit || g.Is(id, index.TestCode)):
		f.addImplicit(parent)
	case kind.IsType() && g.Is(id, index.TestCode):
		f.addClass(id, byImplicitCall)
	case kind == index.KindValue && g.Is(id, index.TestCode) && len(g.Users(id)) == 0: // such as a list of marks
		f.add(parent, byLoading)
	case kind == index.KindFunction && !isTest && g.Is(id, index.TestCode) && g.Is(id, index.Registered):
		if !g.Is(id, index.Implicit) || len(g.Users(id)) == 0 { // a step of a scenario, or a fixture that none names
			f.links = append(f.links, f.toLoaders(id))
		}
	}
}

// addRequirers adds the code that may require a key which the symbol is, or provides.
func (f *linkFinder) addRequirers(key index.ID) {
	switch f.g.SpaceOf(key) {
	case index.Hubs:
		f.addHub(key)
	case index.Routes:
		f.addUsers(key, index.MayRequire, byURL, 1, nothing)
		f.links = append(f.links, f.guessed(unjoined{}, byUnjoinedRequest))
	case index.Columns, index.Fields, index.Variables, index.Events, index.Components, index.Files:
		if f.id == key || f.g.SpaceOf(key) == index.Events { // a provider's sure users are its own
			f.addUsers(key, index.Require|index.MayRequire, byKey, 1, nothing)
		}
	default: // the others mark open ends
	}
}

// addImplicit leads from a member that is run without being named to the code that makes its type.
func (f *linkFinder) addImplicit(typ index.ID) {
	isReflected := f.g.Is(f.id, index.Implicit) && f.g.Kind(f.id) != index.KindConstructor
	if passers := f.passersToLibrary(typ); len(passers) > 0 && !isReflected {
		for _, id := range passers {
			f.add(id, byImplicitCall)
		}
		return
	}
	seen := map[index.ID]bool{typ: true}
	for queue := []index.ID{typ}; len(queue) > 0; queue = queue[1:] {
		m := f.makersOf(queue[0])
		for _, id := range m.code {
			f.add(id, byImplicitCall)
		}
		if queue[0] == typ && m.isFound {
			f.links = append(f.links, f.guessed(loadersOf{f.g.FileOf(typ), true}, byOpenEnd))
		}
		for _, holder := range m.holders {
			if isReflected && !seen[holder] && f.g.Kind(holder).IsType() {
				seen[holder] = true
				queue = append(queue, holder)
			}
		}
	}
}

// mayBeForLibrary reports whether the symbol is a method that seems to be there for a library to call.
func (f *linkFinder) mayBeForLibrary() bool {
	users := f.g.Users(f.id)
	g := f.g
	switch {
	case g.Kind(f.id) != index.KindMethod, g.Is(f.id, index.TestCode):
		return false
	case slices.ContainsFunc(users, passesToLibrary), len(users) == 0 && len(f.passersToLibrary(g.Parent(f.id))) > 0:
		return true
	case slices.ContainsFunc(users, func(edge index.Edge) bool { return !g.Is(edge.Other, index.TestCode) }):
		return false
	case !g.Is(f.id, index.Public) && len(overridden(g, f.id)) == 0:
		return true
	case len(overridden(g, f.id)) > 0: // its base is known
		return false
	}
	namesake, ok := g.Lookup(index.Untyped.Ref(g.Ref(f.id).Member())) // in a base that is not known
	return ok && slices.ContainsFunc(g.Uses(f.id), func(edge index.Edge) bool { return edge.Other == namesake })
}

// addDispatch adds the users of what the symbol overrides, and reports whether any of that is foreign.
func (f *linkFinder) addDispatch(receiver need) (hasForeign bool) {
	for _, base := range overridden(f.g, f.id) {
		if isForeign(f.g, base) {
			hasForeign = true
			f.addUsers(base, dispatched, byForeignInterface, 1, receiver)
		} else {
			f.addUsers(base, dispatched, resolved, 0.7, receiver)
		}
	}
	return hasForeign
}

func (f *linkFinder) addNamesakes(receiver need) {
	ref := f.g.Ref(f.id)
	if f.g.Kind(f.id) == index.KindConstructor && f.g.Is(f.id, index.Implicit) {
		// All have one name, and its type says more.
		return
	}
	byName := func(space index.Space, name string, why guess, needs need) {
		if outside, ok := f.g.Lookup(space.Ref(name)); ok {
			f.addUsers(outside, reaching&^index.ExactCall, why, 1, needs)
			f.addHeirs(outside, why)
		}
	}
	if ref.Name != ref.Member() {
		byName(index.Untyped, ref.Member(), byUntypedName, receiver)
	} else if l := f.Languages.OfSource(ref.Path); l != nil && l.Info().Types.HasExtensions {
		byName(index.Untyped, ref.Name, byUntypedName, nothing)
	} else {
		byName(index.Unimported, ref.Name, byUnresolvedName, nothing)
		byName(index.Namespaces, ref.Path, byNamespace, nothing)
		if l != nil && l.Info().Types.ModulesAreValues && !f.g.Is(f.id, index.TestCode) && f.isLoadedByPath() {
			byName(index.Untyped, ref.Name, byUntypedName, nothing)
		}
	}
	byName(index.Unresolved, ref.Member(), byUnresolvedName, nothing)
	byName(index.Folded, strings.ToLower(ref.Member()), byUnresolvedName, receiver)
	quoted, isQuoted := f.g.Lookup(index.Quoted.Ref(ref.Member()))
	switch {
	case !isQuoted, !f.g.Kind(f.id).Callable():
	case len(f.ends.Served(f.id)) > 0: // a handler is found by its route
	case f.ends.IsOutOfReach(f.id):
		hasModule := f.ends.HasModuleAtHand(f.id)
		for _, edge := range f.g.Users(quoted) {
			if hasModule(edge.Other) {
				f.add(edge.Other, byQuotedName)
			}
		}
	default:
		byName(index.Quoted, ref.Member(), byQuotedName, receiver)
	}
}

// isLoadedByPath reports whether code names the symbol's file, and none imports it.
func (f *linkFinder) isLoadedByPath() bool {
	return !f.ends.IsImported(f.g.FileOf(f.id), true) && len(f.ends.Keys.Loading(f.g.Ref(f.id).Path)) > 0
}

// addLookups adds the code that takes a method of any object by a name in a variable, for the tests that make the
// object.
func (f *linkFinder) addLookups(receiver need) {
	if f.g.Kind(f.id) == index.KindMethod && f.g.Is(f.id, index.Public) && receiver != nothing {
		to := f.nodeOf(dispatchersOf{f.householdOf(f.id)})
		f.links = append(f.links, link{to, byComputedName, guesses[byOpenEnd].chance, receiver})
	}
}

// addHeirs adds the methods that call a bare name on their base, where that may be the symbol's class.
func (f *linkFinder) addHeirs(name index.ID, why guess) {
	for _, user := range f.baseCallersOf(name) {
		if openend.MayInherit(f.g, user, f.g.Parent(f.id)) {
			f.add(user, why)
		}
	}
}

func (l *linker) baseCallersOf(name index.ID) []index.ID {
	callers, ok := l.baseCallers[name]
	if ok {
		return callers
	}
	for _, edge := range l.g.Users(name) {
		if edge.Kinds&index.ExactCall != 0 {
			callers = append(callers, edge.Other)
		}
	}
	l.baseCallers[name] = callers
	return callers
}

// addMocked leads from a mock to what it replaces.
func (f *linkFinder) addMocked() {
	ref := f.g.Ref(f.id)
	mockedBy := f.Languages.OfSource(ref.Path).Tests().Mocked
	if mockedBy == nil || !f.g.Is(f.id, index.TestCode) {
		return
	}
	mocked, isMock := mockedBy(f.Project, ref.Path)
	for _, file := range mocked {
		if id, ok := f.g.Lookup(index.Ref{Path: file, Name: ref.Name}); ok {
			f.add(id, byMock)
		} else if id, ok := f.g.Lookup(index.Ref{Path: file}); ok {
			f.add(id, byMock)
		}
	}
	if isMock && len(mocked) == 0 && ref.Name != "" { // of a library
		f.add(f.g.FileOf(f.id), byMock)
	}
}

// addClass adds the tests of a class, of those inside it and of its heirs.
func (f *linkFinder) addClass(class index.ID, why guess) {
	seen := map[index.ID]bool{}
	for queue := []index.ID{class}; len(queue) > 0; queue = queue[1:] {
		class = queue[0]
		if seen[class] {
			continue
		}
		seen[class] = true
		f.addTests(f.Held(class), why)
		for _, inner := range f.Inside(class) {
			if f.g.Kind(inner).IsType() {
				queue = append(queue, inner)
			}
		}
		for _, edge := range f.g.Users(class) {
			if edge.Kinds&index.Extend != 0 {
				queue = append(queue, edge.Other)
			}
		}
	}
}
