package join

// This file leads from the code that makes an object to the methods that a library calls on it.

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A use is one that a file's own facts hold.
type use struct {
	*index.Use
	file *file
}

func (u use) site() site { return site{u.file, wiring.Site{From: u.From, Line: u.Line, Col: u.Col}} }

func (u use) isIn(ref index.Ref) bool { return u.site().owner().ref() == ref }

// notableUses yields those of all files.
func (memory *Joiner) notableUses() iter.Seq[use] {
	return func(yield func(use) bool) {
		for _, f := range memory.files {
			for i := range f.notable {
				if !yield(use{&f.notable[i], f}) {
					return
				}
			}
		}
	}
}

// A class is one whose methods a library may call.
type class struct {
	symbol
	heirs    []*class
	isHeir   bool     // it extends a library's, at some remove
	hooks    []symbol // the methods that the library calls
	makers   []site
	namers   []site // the code that only passes the class on
	relative *class // one that stands for its family, or nil
}

func (c *class) family() *class {
	for c.relative != nil {
		c = c.relative
	}
	return c
}

func (j *joiner) addLibraryCalls() {
	classes := j.classes
	for u := range j.notableUses() {
		c := classes[u.To]
		switch {
		case c != nil && u.Kind&index.Construct != 0:
			c.makers = append(c.makers, u.site())
		case c != nil && u.Kind == index.Read && !strings.HasPrefix(u.site().owner().facts().Name, u.To.Name+"."):
			c.namers = append(c.namers, u.site())
		}
	}
	for _, c := range classes {
		c.findHooks()
		for _, maker := range c.allMakers() {
			for _, hook := range c.hooks {
				maker.infer(hook.ref(), index.Indirect, index.ByLibrary)
			}
		}
	}
}

// libraryClasses returns the classes that extend or implement something of a library's, and their heirs.
func (memory *Joiner) libraryClasses() map[index.Ref]*class {
	classes := map[index.Ref]*class{}
	classOf := func(s symbol) *class {
		if classes[s.ref()] == nil {
			classes[s.ref()] = &class{symbol: s}
		}
		return classes[s.ref()]
	}
	heirs := map[index.Ref][]symbol{}
	for u := range memory.notableUses() {
		switch user := u.site().owner(); {
		case u.Kind&index.Extend != 0:
			heirs[u.To] = append(heirs[u.To], user)
		case u.Kind&index.Override != 0 && u.To.Space == index.Foreign:
			parent, _ := syntax.Split(user.facts().Name)
			holder, ok := memory.symbols[wiring.SymbolNode(index.Ref{Path: user.Path, Name: parent})]
			if ok && parent != "" {
				classOf(holder).hooks = append(classOf(holder).hooks, user)
			}
		}
	}
	for _, f := range memory.files {
		for _, heir := range f.wiring.Heirs {
			classOf(symbol{f, heir.Class}).isHeir = true
		}
	}
	var descend func(c *class)
	descend = func(c *class) {
		below := heirs[c.ref()]
		delete(heirs, c.ref())
		for _, s := range below {
			heir := classOf(s)
			c.heirs = append(c.heirs, heir)
			heir.isHeir = heir.isHeir || c.isHeir
			if heir.family() != c.family() {
				heir.family().relative = c.family()
			}
			descend(heir)
		}
	}
	tops := slices.SortedFunc(maps.Values(classes), func(a, b *class) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.i-b.i)
	})
	for _, isHeir := range []bool{true, false} {
		for _, c := range tops {
			if c.isHeir == isHeir && c.facts().Kind.IsType() {
				descend(c)
			}
		}
	}
	return classes
}

// findHooks adds the methods that are shown to override the library's, though no type checker has said so.
func (c *class) findHooks() {
	if !c.isHeir {
		return
	}
	for _, method := range c.members() {
		name := method.ref().Member()
		isOverride := slices.Contains(c.wiring.Overrides, method.i) && !c.inherits(name)
		if facts := method.facts(); isOverride && facts.Kind == index.KindMethod && facts.Flags&index.SetUp == 0 {
			c.hooks = append(c.hooks, method)
			method.declaration().infer(index.Foreign.Ref(name), index.Override, index.ByLibrary)
		}
	}
}

// inherits reports whether the class at the top of a family declares a method, and this is another.
func (c *class) inherits(name string) bool {
	top := c.family()
	return top != c && slices.ContainsFunc(top.members(), func(s symbol) bool { return s.ref().Member() == name })
}

// allMakers returns the code that makes a class or its heirs, or else passes it to what does.
func (c *class) allMakers() (sites []site) {
	if len(c.hooks) == 0 {
		return nil
	}
	seen := map[*class]bool{c: true}
	for queue := []*class{c}; len(queue) > 0; queue = queue[1:] {
		sites = append(sites, queue[0].makers...)
		if len(queue[0].makers) == 0 {
			sites = append(sites, queue[0].namers...)
		}
		for _, heir := range queue[0].heirs {
			if !seen[heir] {
				seen[heir] = true
				queue = append(queue, heir)
			}
		}
	}
	return sites
}
