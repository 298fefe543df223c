// Package outline holds what can be known of a project's files before any name in them is
// resolved: their symbols, and a memo of what each offers to the others.
package outline

import (
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A Unit is a file's symbols with its memo.
type Unit struct {
	File *index.File
	Memo *Memo

	// names returns the index of each symbol, by name.
	names func() map[string]int
}

// Units are those of a project, by path.
type Units map[string]*Unit

// NewUnit returns the unit of a file.
func NewUnit(file *index.File, memo *Memo) *Unit {
	return &Unit{file, memo, sync.OnceValue(func() map[string]int {
		names := make(map[string]int, len(file.Symbols))
		for i, symbol := range file.Symbols {
			names[symbol.Name] = i
		}
		return names
	})}
}

// Lookup finds a symbol of any unit.
func (units Units) Lookup(ref index.Ref) (Symbol, bool) {
	if unit := units[ref.Path]; unit != nil {
		return unit.Lookup(ref.Name)
	}
	return Symbol{}, false
}

// Lookup finds a symbol by its whole name.
func (u *Unit) Lookup(name string) (Symbol, bool) {
	i, ok := u.names()[name]
	return u.SymbolAt(i), ok
}

// SymbolAt returns a symbol by its index. The first stands for the file.
func (u *Unit) SymbolAt(i int) Symbol { return Symbol{u, i} }

// At returns the symbol whose name is at an offset, or else the innermost one
// around it, with the declaration in question. A function owns all of its text.
func (u *Unit) At(offset int) (found Symbol, decl index.Decl, named bool) {
	found = u.SymbolAt(0)
	decl = u.File.Symbols[0].Decls[0]
	for i := 1; i < len(u.File.Symbols); i++ {
		for _, d := range u.File.Symbols[i].Decls {
			switch {
			case d.Name == offset:
				return u.SymbolAt(i), d, true
			case offset < d.Start || offset >= d.End:
			case found.IsFile(), !found.Kind().Callable() && d.End-d.Start < decl.End-decl.Start:
				found = u.SymbolAt(i)
				decl = d
			}
		}
	}
	return found, decl, false
}

// IsPrelude reports whether the file brings names into every other.
func (u *Unit) IsPrelude() bool {
	return slices.ContainsFunc(u.Memo.Bindings, func(b syntax.Binding) bool { return b.Name == syntax.Everywhere })
}

// A Symbol is one symbol of a unit.
type Symbol struct {
	*Unit
	Index int
}

// Facts returns what the file's facts say of the symbol.
func (s Symbol) Facts() *index.Symbol { return &s.File.Symbols[s.Index] }

// Kind returns what the symbol is.
func (s Symbol) Kind() index.Kind { return s.Facts().Kind }

// Ref returns its path and name.
func (s Symbol) Ref() index.Ref { return index.Ref{Path: s.File.Path, Name: s.Facts().Name} }

// IsFile reports whether the symbol stands for its file.
func (s Symbol) IsFile() bool { return s.Index == 0 }

// Is reports whether the symbol has any of some traits.
func (s Symbol) Is(traits syntax.Traits) bool { return s.Memo.Symbols[s.Index].Traits&traits != 0 }

// Name returns the last part of the symbol's name.
func (s Symbol) Name() string {
	_, name := syntax.Split(s.Facts().Name)
	return name
}

// Member finds one of the symbol's direct members.
func (s Symbol) Member(name string) (Symbol, bool) { return s.Lookup(s.Facts().Name + "." + name) }

// Parent returns the symbol that this one is a member of, in the same file.
func (s Symbol) Parent() (Symbol, bool) {
	name, _ := syntax.Split(s.Facts().Name)
	parent, ok := s.Lookup(name)
	return parent, ok && name != ""
}

// IsInInterface reports whether the symbol is a member of an interface.
func (s Symbol) IsInInterface() bool {
	parent, ok := s.Parent()
	return ok && parent.Kind() == index.KindInterface
}

// Members returns a symbol's direct members.
func (s Symbol) Members() []Symbol {
	var members []Symbol
	name := s.Facts().Name
	for i := 1; i < len(s.File.Symbols); i++ {
		if parent, _ := syntax.Split(s.File.Symbols[i].Name); parent == name {
			members = append(members, s.SymbolAt(i))
		}
	}
	return members
}

// Twins returns the other names that one statement gives a function, as "a.x = a.y = function" does.
func (s Symbol) Twins() (twins []Symbol) {
	if !s.Kind().Callable() {
		return nil
	}
	own := s.Facts().Decls[0]
	for _, step := range []int{-1, 1} {
		for i := s.Index + step; i > 0 && i < len(s.File.Symbols); i += step {
			d := s.File.Symbols[i].Decls[0]
			if d.Start != own.Start || d.End != own.End || d.Body != own.Body || d.Body == d.End {
				break
			}
			twins = append(twins, s.SymbolAt(i))
		}
	}
	return twins
}

// Backward returns the names under which other models lead back to the file's own.
func (u *Unit) Backward() (names []string) {
	for _, binding := range u.Memo.Bindings {
		if name, ok := strings.CutPrefix(binding.Name, syntax.Backward); ok {
			names = append(names, name)
		}
	}
	return names
}
