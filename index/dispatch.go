package index

// This file derives the Override edges that no source line spells out: from a
// member to the one that it hides in a base type, and from a method to that of
// an interface which its type satisfies. They are derived anew at every link, so
// that a new type needs no new facts for the interfaces or their callers.

import (
	"fmt"
	"slices"
	"strings"
)

func (l *linker) override(from, to ID) {
	if from != to {
		l.arcs = append(l.arcs, arc{from, to, Override, 0})
	}
}

// addInheritance links members of the same name along each type's ancestry. With
// several bases, a mixin's method overrides that of a base written after it.
func (l *linker) addInheritance() {
	if len(l.bases) == 0 {
		return
	}
	members := map[ID][]ID{}
	for id := range ID(len(l.symbols)) {
		if kind := l.Kind(id); (kind == KindMethod || kind == KindField) && l.declarations[id] == nil {
			members[l.Parent(id)] = append(members[l.Parent(id)], id)
		}
	}
	bases := func(typ ID) []ID { return l.bases[typ] }
	for typ := range l.bases {
		heirs := map[string][]ID{} // the nearest first
		for _, ancestor := range Ancestry(typ, bases) {
			for _, member := range members[ancestor] {
				name := l.Ref(member).Member()
				overrides := func(heir ID) bool { return l.canOverride(heir, member) }
				if n := slices.IndexFunc(heirs[name], overrides); n >= 0 {
					l.override(heirs[name][n], member)
				} else {
					heirs[name] = append(heirs[name], member)
				}
			}
		}
	}
}

func (l *linker) canOverride(heir, member ID) bool {
	ours, theirs := l.slots(heir), l.slots(member)
	return len(ours) == 0 || len(theirs) == 0 || slices.ContainsFunc(ours, func(a string) bool {
		return a != NoSlot && slices.ContainsFunc(theirs, func(b string) bool { return b != NoSlot && fits(a, b) })
	})
}

func (l *linker) slots(id ID) []string {
	file := l.symbols[id].file
	return l.input[file].Symbols[id-l.files[file].first].Slots
}

func fits(a, b string) bool {
	if (a == "") != (b == "") {
		return false
	}
	return slices.EqualFunc(strings.Split(a, ","), strings.Split(b, ","), func(a, b string) bool {
		return a == b || a == AnyType || b == AnyType
	})
}

// addShapes links each type to the interfaces whose methods it has.
func (l *linker) addShapes() {
	type key struct{ language, method string }
	providers := map[key][]*Shape{}
	for _, file := range l.input {
		for i := range file.Shapes {
			if shape := &file.Shapes[i]; !shape.Interface {
				for _, m := range shape.Methods {
					k := key{file.Language, m.Name}
					providers[k] = append(providers[k], shape)
				}
			}
		}
	}

	seen := map[Ref]bool{} // many files describe the same foreign interface
	likes := map[key][]*Shape{}
	for _, file := range l.input {
		for i := range file.Shapes {
			shape := &file.Shapes[i]
			if !shape.Interface || len(shape.Methods) == 0 || seen[shape.Type] {
				continue
			}
			seen[shape.Type] = true
			rarest := slices.MinFunc(shape.Methods, func(a, b Method) int {
				return len(providers[key{file.Language, a.Name}]) - len(providers[key{file.Language, b.Name}])
			})
			candidates := providers[key{file.Language, rarest.Name}]
			if len(candidates) > manyAlike && !shape.Type.IsOutside() {
				k := key{file.Language, shape.requirements()}
				likes[k] = append(likes[k], shape)
				if len(likes[k]) > manyAlike {
					candidates = likes[k][:1]
				}
			}
			for _, provider := range candidates {
				l.implement(provider, shape)
			}
		}
	}
}

// manyAlike is the number of types, and of equal interfaces, up to which each is linked with each.
// Further interfaces are reached by way of the first, which keeps the edges linear in number.
const manyAlike = 16

// requirements returns a text that is the same for interfaces which the same types satisfy.
func (s *Shape) requirements() string {
	var methods []string
	for _, m := range s.Methods {
		methods = append(methods, fmt.Sprint(m.Name, m.Signature, m.Form))
	}
	slices.Sort(methods)
	return strings.Join(methods, "\n")
}

func (m Method) matches(other Method) bool {
	sameSignature := m.Signature == other.Signature || m.Signature == 0 || other.Signature == 0
	return m.Name == other.Name && sameSignature && m.Form.fits(other.Form)
}

// fits reports whether some call could suit both forms.
func (f *Form) fits(other *Form) bool {
	if f == nil || other == nil {
		return true
	}
	for i := range min(len(f.Types), len(other.Types)) {
		if !holdsAll(f.Types[i], other.Types[i]) && !holdsAll(other.Types[i], f.Types[i]) {
			return false
		}
	}
	return f.Least <= other.Most && other.Least <= f.Most
}

func holdsAll(sorted, others []uint32) bool {
	return !slices.ContainsFunc(others, func(n uint32) bool {
		_, found := slices.BinarySearch(sorted, n)
		return !found
	})
}

func (l *linker) implement(provider, contract *Shape) {
	for _, want := range contract.Methods {
		if !slices.ContainsFunc(provider.Methods, want.matches) {
			return
		}
	}
	link := func(from, to Ref) {
		a, okA := l.find(from)
		b, okB := l.find(to)
		if okA && okB {
			l.override(a, b)
		}
	}
	if !contract.Type.IsOutside() {
		link(provider.Type, contract.Type)
	}
	for _, want := range contract.Methods {
		for _, have := range provider.Methods {
			if want.matches(have) {
				link(have.Decl, want.Decl)
			}
		}
	}
}
