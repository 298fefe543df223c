package lang

import (
	"maps"
	"path"
	"slices"

	"ripple/engine/internal/base/checksum"
)

// A Set is the languages that an engine knows. It is safe for concurrent use.
type Set struct {
	all         []Language
	byExtension map[string]Language
	key         uint64
	output      output
}

// A Defined language comes, or may get its server, from the user's settings.
type Defined interface {
	// Key returns a hash of its definition. It is zero for a built-in language that has none.
	Key() uint64
}

// NewSet returns a set of languages, given in the order in which answers name them. Of two
// that claim an extension, the later has it.
func NewSet(languages ...Language) *Set {
	s := &Set{all: languages, byExtension: map[string]Language{}}
	for _, l := range languages {
		for _, extension := range slices.AppendSeq(slices.Clone(l.Info().Extensions), maps.Keys(l.Info().Embedded)) {
			s.byExtension[extension] = l
		}
		if own, ok := l.(Defined); ok && own.Key() != 0 {
			s.key = checksum.Mix(s.key, own.Key())
		}
	}
	s.output = newOutput(s)
	return s
}

// All returns the languages in order. The caller must not change them.
func (s *Set) All() []Language { return s.all }

// Programming returns the languages that programs are written in, as against schemas.
func (s *Set) Programming() []Language {
	return slices.DeleteFunc(slices.Clone(s.all), func(l Language) bool { return l.Info().IsSchema() })
}

// BuiltIn returns those of them that need no settings.
func (s *Set) BuiltIn() []Language { return slices.DeleteFunc(s.Programming(), isUsers) }

// IsSchema reports whether a file is a schema.
func (s *Set) IsSchema(file string) bool {
	l := s.Of(file)
	return l != nil && l.Info().IsSchema()
}

// isUsers reports whether all that is known of a language is the user's definition.
func isUsers(l Language) bool {
	_, isDefined := l.(Defined)
	return isDefined && l.Resolving().Rules == nil
}

// Key returns a hash of the user's own languages, which is zero if there are none.
func (s *Set) Key() uint64 { return s.key }

// Named returns the language of that name, or nil. Failing any, it takes the name for an alias.
func (s *Set) Named(name string) Language {
	if l := s.find(func(i *Info) bool { return i.Name == name }); l != nil {
		return l
	}
	return s.find(func(i *Info) bool { return slices.Contains(i.Aliases, name) })
}

// Of returns the language of a source file, or nil for any other file.
func (s *Set) Of(file string) Language { return s.byExtension[path.Ext(file)] }

// HostOf returns the language whose analyzer reads another's files, which is most often that one.
func (s *Set) HostOf(l Language) Language {
	_, parses := l.(Parser)
	if !parses || l.Info().Host == "" {
		return l
	}
	if own, ok := l.(Defined); ok && own.Key() != 0 {
		return l
	}
	return s.Named(l.Info().Host)
}

// GuestsOf returns the other languages whose files one's analyzer reads.
func (s *Set) GuestsOf(host Language) []Language {
	return slices.DeleteFunc(slices.Clone(s.all), func(l Language) bool { return l == host || s.HostOf(l) != host })
}

// OfSource is like [Set.Of] for a file that is known to be source. One with no extension
// is then a script.
func (s *Set) OfSource(file string) Language {
	if path.Ext(file) != "" {
		return s.Of(file)
	}
	return s.ofScripts()
}

// ConfiguredBy returns the language that a file configures, or nil.
func (s *Set) ConfiguredBy(file string) Language {
	return s.find(func(i *Info) bool { return i.IsConfig(file) })
}

func (s *Set) find(wanted func(*Info) bool) Language {
	for _, l := range s.all {
		if wanted(l.Info()) {
			return l
		}
	}
	return nil
}
