package lang

import (
	"strings"

	"ripple/index"
)

// Names is the part of a language that knows other ways to write a symbol's name.
type Names struct {
	// Respell puts a dot between the type and the member, if a name is written in a way of the language's own.
	Respell func(name string) string

	// Property returns the name by which templates and configuration read or write through a method, or "".
	Property func(method string) string

	// Derived returns the names under which a framework lets any code use a method.
	Derived func(method, signature string) []string

	// Generated returns the further names that generators make of a schema's field.
	Generated func(field index.Ref) []string

	// OfColumn returns the methods that an ORM makes for a column.
	OfColumn func(column string) []string
}

// PropertyOf is like Property, and allows for a language that has none.
func (n Names) PropertyOf(method string) string {
	if n.Property == nil {
		return ""
	}
	return n.Property(method)
}

// MethodsOfColumn returns those that the ORM of any language makes for a column.
func (s *Set) MethodsOfColumn(column string) (methods []string) {
	for _, l := range s.all {
		if ofColumn := l.Names().OfColumn; ofColumn != nil {
			methods = append(methods, ofColumn(column)...)
		}
	}
	return methods
}

// PlainName returns a name as the index spells it. It reads "(*Ring[T]).Put()" and
// "Disc::area" as "Ring.Put" and "Disc.area".
func (s *Set) PlainName(name string) string {
	open := strings.LastIndexByte(name, '(')
	if open > 0 && strings.HasSuffix(name, ")") && name[open-1] != '.' {
		name = name[:open]
	}
	for _, l := range s.all {
		if respell := l.Names().Respell; respell != nil {
			name = respell(name)
		}
	}
	var b strings.Builder
	depth := 0
	for _, r := range strings.ReplaceAll(name, "::", ".") {
		switch {
		case r == '[' || r == '<':
			depth++
		case r == ']' || r == '>':
			depth--
		case depth == 0 && !strings.ContainsRune("(*)", r):
			b.WriteRune(r)
		}
	}
	return b.String()
}
