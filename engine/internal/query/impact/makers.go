package impact

// This file finds the code that may make a value of a type, without which no method of it runs.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/index"
)

// makers is what is known of how a type's values come to be.
type makers struct {
	code    []index.ID // the symbols that may make one, or hold one that is made
	holders []index.ID // the types with a field of it, through which reflection may find one
	isAll   bool       // nothing makes one without naming the type, as a framework does that finds it by itself
	isFound bool       // an annotation tells a framework of it
}

// makersOf returns those of a type and its heirs.
func (l *linker) makersOf(typ index.ID) *makers {
	if m := l.made[typ]; m != nil {
		return m
	}
	g := l.g
	m := &makers{isAll: true}
	seen := map[index.ID]bool{typ: true}
	for queue := []index.ID{typ}; len(queue) > 0; queue = queue[1:] {
		class := queue[0]
		isNamed := g.Is(queue[0], index.TestCode)
		if isNamed { // a runner makes it
			m.code = append(m.code, class)
		}
		for _, edge := range g.Users(class) {
			user := edge.Other
			if g.Parent(user) == class && edge.Kinds&(calls|index.Copy) == 0 || l.isPassive(class, edge) {
				continue
			}
			isNamed = isNamed || !g.Is(user, index.TestCode) && g.Parent(user) != class
			if edge.Kinds&reaching == 0 || seen[user] {
				continue
			}
			seen[user] = true
			if g.Kind(user).IsType() {
				queue = append(queue, user)
				continue
			}
			m.code = append(m.code, user)
			if g.Kind(user) == index.KindField && edge.Kinds&calls == 0 {
				m.holders = append(m.holders, g.Parent(user))
			}
		}
		isAnnotated := g.Is(class, index.Registered) || strings.HasPrefix(g.Symbol(class).Signature, "@")
		m.isFound = m.isFound || isAnnotated && l.loadingOf(class) != lang.ByLinking && !g.Is(class, index.TestCode)
		m.isAll = m.isAll && isNamed && !isAnnotated && !l.isInSettings(class)
		m.code = append(m.code, l.standIns(class)...)
	}
	l.made[typ] = m
	return m
}

// standIns returns what code may name in the place of a type: its constants, such as the variants
// of an enumeration, and its name where that is not resolved.
func (l *linker) standIns(class index.ID) (ids []index.ID) {
	for _, member := range l.Inside(class) {
		if l.g.Kind(member) == index.KindValue {
			ids = append(ids, member)
		}
	}
	for _, space := range []index.Space{index.Quoted, index.Untyped, index.Unresolved, index.Unimported} {
		if name, ok := l.g.Lookup(space.Ref(l.g.Ref(class).Member())); ok {
			for _, edge := range l.g.Users(name) {
				if l.householdOf(edge.Other) == l.householdOf(class) {
					ids = append(ids, edge.Other)
				}
			}
		}
	}
	return ids
}

// isInSettings reports whether a type is named by a string outside any function, as settings do.
func (l *linker) isInSettings(class index.ID) bool {
	name, ok := l.g.Lookup(index.Quoted.Ref(l.g.Ref(class).Member()))
	return ok && slices.ContainsFunc(l.g.Users(name), func(edge index.Edge) bool {
		return !l.g.Is(edge.Other, index.TestCode) && !l.g.Kind(edge.Other).Callable()
	})
}

// isPassive reports whether all of a user's uses of a target run nothing and make nothing.
func (l *linker) isPassive(target index.ID, edge index.Edge) bool {
	if edge.Kinds&(index.Call|index.ExactCall|index.Extend|index.Indirect|index.Import) != 0 {
		return false
	}
	passive, ok := l.passive[edge.Other]
	if !ok {
		passive = map[index.Ref]bool{}
		for use := range l.g.Places(edge.Other) {
			if use.Passive {
				passive[use.To] = true
			}
		}
		for use := range l.g.Places(edge.Other) {
			if !use.Passive {
				delete(passive, use.To)
			}
		}
		l.passive[edge.Other] = passive
	}
	return passive[l.g.Ref(target)]
}

// passersToLibrary returns the code that hands a type's values to a library as an interface, in a
// language where that can be seen.
func (l *linker) passersToLibrary(typ index.ID) []index.ID {
	code, ok := l.passers[typ]
	if ok {
		return code
	}
	for _, member := range l.Inside(typ) {
		for _, edge := range l.g.Users(member) {
			if passesToLibrary(edge) && !l.isPassive(member, edge) {
				code = append(code, edge.Other)
			}
		}
	}
	slices.Sort(code)
	l.passers[typ] = slices.Compact(code)
	return l.passers[typ]
}

func passesToLibrary(edge index.Edge) bool {
	const handing = index.Convert | index.Read
	return edge.Kinds&handing == handing
}
