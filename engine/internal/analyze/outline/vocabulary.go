package outline

import (
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A Role is a way in which a project declares a word.
type Role uint8

// The roles.
const (
	AsSymbol Role = 1 << iota // the last part of a symbol's name
	AsMember
	AsTopLevel
	AsGlobal // a name that needs no import
	AsOther  // a module, or a second name for something
	AsGenerated
)

// A Vocabulary holds the words that a project declares. No other word can be a
// use of its symbols, so the checker is not asked about one.
type Vocabulary map[string]Role

// NewVocabulary returns that of some units. Where guests use them, a getter also goes by its property's name.
func NewVocabulary(l lang.Language, units Units, hasGuests bool) Vocabulary {
	v := Vocabulary{}
	names := l.Names()
	for path, unit := range units {
		v[lang.ModuleName(l, path)] |= AsOther
		for _, binding := range unit.Memo.Bindings {
			if binding.Access != 0 {
				v[binding.Name] |= AsGenerated
			} else if binding.Name != binding.Original {
				v[binding.Name] |= AsOther
			}
		}
		for _, symbol := range unit.File.Symbols[1:] {
			switch parent, name := syntax.Split(symbol.Name); {
			case parent != "":
				v[name] |= AsSymbol | AsMember
				if hasGuests && names.PropertyOf(name) != "" {
					v[names.PropertyOf(name)] |= AsSymbol | AsMember
				}
			case symbol.Flags&index.Public == 0 && l.Info().Embeds(path): // no other file can name it
				v[name] |= AsSymbol
			case unit.Memo.Global:
				v[name] |= AsSymbol | AsTopLevel | AsGlobal
			default:
				v[name] |= AsSymbol | AsTopLevel
			}
		}
	}
	return v
}

// WorthAsking reports whether a mention could mean something in the project.
func (v Vocabulary) WorthAsking(m *syntax.Mention, d *syntax.Document) bool {
	if m.Scope.Local || m.Links.Producer.Exists() || m.Links.Same.Exists() {
		return false
	}
	isName := m.Place == syntax.Bare || m.Place == syntax.Module && m.Name != "."
	if d.KeepsNames && isName && v[m.Name] == 0 {
		return false
	}
	switch m.Place {
	case syntax.Bare:
		return m.Scope.InFile || v[m.Name]&(AsTopLevel|AsGenerated) != 0 || d.Star && v[m.Name] != 0
	case syntax.Member:
		return v[m.Name] != 0
	case syntax.Key:
		return m.Scope.InFile || v[m.Name]&(AsMember|AsGlobal) != 0 || m.TakesMember() && v[m.Name] != 0
	}
	return m.Place == syntax.Module
}
