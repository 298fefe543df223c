package unused

// This file marks what can be reached, from one kind of start after another.

import (
	"slices"

	"ripple/engine/internal/lang"
	"ripple/index"
)

// A reach says what the surest start is from which a symbol can be reached.
type reach uint8

const (
	unreached reach = iota
	byEntry
	byOpenEnd
	byPublic
	byTests
)

// A marker holds the reach of each symbol.
type marker struct {
	g       *index.Graph
	reach   []reach
	members map[index.ID][]index.ID // of each type
	held    map[index.ID]bool       // members that are needed whenever their type is
	doubts  map[index.ID]string     // why each symbol that is an open end, or has a possible use, may be in use
}

func newMarker(g *index.Graph) *marker {
	m := &marker{
		g: g, reach: make([]reach, g.Len()),
		members: map[index.ID][]index.ID{}, held: map[index.ID]bool{}, doubts: map[index.ID]string{},
	}
	for id := range declared(g) {
		parent := g.Parent(id)
		if !g.Kind(parent).IsType() {
			continue
		}
		m.members[parent] = append(m.members[parent], id)
		kind := g.Kind(id)
		m.held[id] = !kind.Callable() || kind == index.KindConstructor || g.Is(id, index.Implicit) ||
			g.Kind(parent) == index.KindInterface || slices.ContainsFunc(g.Uses(id), isOverride)
	}
	return m
}

// holdUnseen holds the methods that a library may require, where a gap hides whether it does.
func (m *marker) holdUnseen(languages *lang.Set) {
	g := m.g
	hasGap := func(id index.ID) bool { return len(g.Info(g.FileOf(id)).Gaps) > 0 }
	for parent, members := range m.members {
		mayServe := languages.OfSource(g.Ref(parent).Path).Info().Types.MayServe
		userHasGap := func(e index.Edge) bool { return hasGap(e.Other) }
		if mayServe == nil || !hasGap(parent) && !slices.ContainsFunc(g.Users(parent), userHasGap) {
			continue
		}
		for _, id := range members {
			m.held[id] = m.held[id] || mayServe(g.Ref(id).Member())
		}
	}
}

func isOverride(edge index.Edge) bool { return edge.Kinds&index.Override != 0 }

// needs returns the symbols without which one would not build, or would act otherwise.
func (m *marker) needs(id index.ID) (ids []index.ID) {
	g := m.g
	for _, edge := range g.Uses(id) {
		// A type has no need of an interface that it happens to fit.
		fitsOnly := edge.Kinds == index.Override && g.Kind(id).IsType()
		isSymbol := g.Kind(edge.Other) != index.KindOutside && g.Kind(edge.Other) != index.KindFile
		if edge.Kinds != index.Import && !fitsOnly && isSymbol {
			ids = append(ids, edge.Other)
		}
	}
	if parent := g.Parent(id); g.Kind(parent).IsType() {
		ids = append(ids, parent)
	}
	for _, member := range m.members[id] {
		if m.held[member] {
			ids = append(ids, member)
		}
	}
	return append(ids, g.Definitions(id)...)
}

// mark gives a reach to some symbols and to all that they need, unless they have one.
func (m *marker) mark(how reach, ids ...index.ID) {
	for stack := slices.Clone(ids); len(stack) > 0; {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if m.reach[id] == unreached {
			stack = append(stack, m.needs(id)...)
			m.reach[id] = how
		}
	}
}

// left returns the symbols that have no reach yet, and pass a test.
func (m *marker) left(test func(index.ID) bool) (ids []index.ID) {
	for id := range declared(m.g) {
		if m.reach[id] == unreached && test(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// clusters returns the groups of the symbols with a reach that need one another, in any direction.
func (m *marker) clusters(how reach) (clusters [][]index.ID) {
	neighbours := map[index.ID][]index.ID{}
	inside := func(id index.ID) bool { return m.reach[id] == how && !m.g.Is(id, index.TestCode) }
	for id := range declared(m.g) {
		if !inside(id) {
			continue
		}
		for _, other := range m.needs(id) {
			if inside(other) {
				neighbours[id] = append(neighbours[id], other)
				neighbours[other] = append(neighbours[other], id)
			}
		}
	}
	seen := map[index.ID]bool{}
	for id := range declared(m.g) {
		if !inside(id) || seen[id] {
			continue
		}
		cluster := []index.ID{id}
		seen[id] = true
		for i := 0; i < len(cluster); i++ {
			for _, other := range neighbours[cluster[i]] {
				if !seen[other] {
					seen[other] = true
					cluster = append(cluster, other)
				}
			}
		}
		slices.Sort(cluster)
		clusters = append(clusters, cluster)
	}
	return clusters
}

// markPublic marks from the public symbols that no entry point reaches. It returns a cluster for each
// that no other of them uses: the symbol, and then what only it needs.
func (m *marker) markPublic(public []index.ID) (clusters [][]index.ID) {
	owners := map[index.ID]int{} // the number of a cluster
	var heads []index.ID
	// Types come before their members, and a cycle, in which all have users, comes last.
	for _, comesNow := range []func(index.ID) bool{
		func(id index.ID) bool { return m.g.Kind(id).IsType() && !m.hasUser(id, false) },
		func(id index.ID) bool { return !m.held[id] && !m.hasUser(id, false) },
		func(index.ID) bool { return true },
	} {
		for _, id := range public {
			if m.reach[id] == unreached && comesNow(id) {
				m.claim(id, len(heads), public, owners)
				heads = append(heads, id)
			}
		}
	}
	for _, head := range heads {
		clusters = append(clusters, []index.ID{head})
	}
	for id := range declared(m.g) {
		if owner, ok := owners[id]; ok && owner != shared && id != heads[owner] {
			clusters[owner] = append(clusters[owner], id)
		}
	}
	return clusters
}

// hasUser reports whether anything but a symbol and its members uses it, in tests or outside them.
func (m *marker) hasUser(id index.ID, inTests bool) bool {
	return slices.ContainsFunc(m.g.Users(id), func(e index.Edge) bool {
		return e.Kinds&^(index.Import|index.Override) != 0 && e.Other != id && m.g.Parent(e.Other) != id &&
			m.g.Is(e.Other, index.TestCode) == inTests
	})
}

// shared is the owner of what several clusters reach.
const shared = -1

// claim marks what a public symbol and its public members reach as that of one cluster, unless another reaches it too.
func (m *marker) claim(head index.ID, cluster int, public []index.ID, owners map[index.ID]int) {
	type step struct {
		id    index.ID
		owner int
	}
	stack := []step{{head, cluster}}
	for _, member := range m.members[head] {
		if _, isPublic := slices.BinarySearch(public, member); isPublic {
			stack = append(stack, step{member, cluster})
		}
	}
	for len(stack) > 0 {
		s := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		owner, claimed := owners[s.id]
		if claimed && (owner == s.owner || owner == shared) || m.reach[s.id] == byEntry || m.reach[s.id] == byOpenEnd {
			continue
		}
		if claimed {
			s.owner = shared
		}
		owners[s.id] = s.owner
		m.reach[s.id] = byPublic
		for _, other := range m.needs(s.id) {
			stack = append(stack, step{other, s.owner})
		}
	}
}
