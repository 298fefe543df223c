// Package openend tells the code that something unseen may run: a framework, a library, a template.
//
// The users of such an open end are not all known. Every answer that would claim so asks here first.
package openend

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/keys"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// A Cause says why a symbol is an open end.
type Cause uint8

// The causes, the surest first.
const (
	Serves     Cause = iota // it serves requests that could not all be joined
	InSchema                // code may use it without naming it
	Registered              // a decorator or an annotation gives it to a framework
	Overrides               // a library's method
	Implicit                // the language calls it where no code names it
	Stubbed                 // it implements a generated interface, as a remote procedure does
	Handed                  // to a library, itself or with its object
	Attached                // to an object that the project does not declare
	InSettings
	InTemplate
	InString
	Computed // its name may be put together
	Enlisted // code finds the heirs of its base
	Globbed  // a pattern may load its file
	Inherits // its class extends a library's
	Unimported
	PassedOn   // by a file that nothing imports
	OnlyTested // only tests import its file, in an application
	Unmade     // no code makes its class
	Accessor   // it has the name of one, and no code calls it
)

var sentences = [...]string{
	Serves:     "serves requests, and %s",
	InSchema:   "is part of a schema, which code may use without naming it%s",
	Registered: "is registered with a framework%s",
	Overrides:  "overrides a library's method%s",
	Implicit:   "is called where no code names it%s",
	Stubbed:    "implements the generated %s, through which a library may call it",
	Handed:     "is handed to %s, which may call it",
	Attached:   "is set on %s, where code may find it without an import",
	InSettings: "is named in the settings of %s",
	InTemplate: "is named in the template %s",
	InString:   "is named in a string of %s",
	Computed:   "may be looked up by a name that %s computes",
	Enlisted:   "may be found among the heirs of %s",
	Globbed:    "may be loaded by a pattern in %s",
	Inherits:   "may be run by the library that %s comes from",
	Unimported: "is in a file that nothing imports, and that may be loaded by its path%s",
	PassedOn:   "is passed on by %s, which nothing imports and a framework may load",
	Unmade:     "is in a class that no code instantiates, so a framework may call it%s",
	OnlyTested: "is in a file that only tests import, and that a framework may load%s",
	Accessor:   "may be called by a serializer or a mapper, for the property %s",
}

// An End is one way in which a symbol may be run unseen.
type End struct {
	Cause        Cause
	detail       string
	isOfClass    bool // the cause is that of the symbol's class
	needsMention bool // whatever its cause, it is run only after some code has named its class

	// These are where the way goes on, as far as that is known.
	Users []index.ID
	Files []string // that are not source
}

func (e End) String() string {
	sentence := fmt.Sprintf(sentences[e.Cause], e.detail)
	if e.isOfClass {
		return "is in a class that " + sentence
	}
	return sentence
}

// IsHook reports whether the symbol, if it is a method, may be called on any value of its class.
func (e End) IsHook() bool {
	return e.isOfClass || slices.Contains([]Cause{Implicit, Stubbed, Handed, Inherits, Unmade, Accessor}, e.Cause)
}

// NeedsNoMention reports whether the symbol may be run though no code on the way names it or its class.
// Any program that loads its file may then run it.
func (e End) NeedsNoMention() bool {
	causes := []Cause{InSchema, Registered, Attached, InSettings, Enlisted, Inherits, Unimported, PassedOn, OnlyTested, Unmade}
	return slices.Contains(causes, e.Cause) && !e.needsMention
}

// Ends finds the open ends of a view. It is safe for concurrent use.
type Ends struct {
	*lang.Project
	Keys *keys.Table

	g         *index.Graph
	languages *lang.Set
	names     func() symbolid.Names
	known     sync.Map // from an ID to its []End
	classes   sync.Map // from an ID to its class
}

// In returns the open ends of a view.
func In(v *indexed.View) *Ends {
	return indexed.Derive(v, func(v *indexed.View) *Ends {
		return &Ends{
			Project: v.Project(), Keys: keys.Of(v), g: v.Graph, languages: v.Snapshot.Languages,
			names: func() symbolid.Names { return symbolid.NamesOf(v) },
		}
	})
}

// Of returns the ways in which a symbol may be run unseen, the surest first. Most symbols have none.
func (e *Ends) Of(id index.ID) []End {
	if known, ok := e.known.Load(id); ok {
		return known.([]End)
	}
	f := finder{Ends: e, id: id}
	f.find()
	slices.SortStableFunc(f.found, func(a, b End) int { return int(a.Cause) - int(b.Cause) })
	e.known.Store(id, f.found)
	return f.found
}

// Describe says in a sentence why a symbol is an open end, if it is one.
func (e *Ends) Describe(id index.ID) (string, bool) {
	ends := e.Of(id)
	if len(ends) == 0 {
		return "", false
	}
	ref := e.g.Ref(id)
	name := ref.Name
	if name == "" {
		name = ref.String()
	}
	return name + " " + ends[0].String(), true
}

// IsMain reports whether a symbol is where a program starts.
func IsMain(g *index.Graph, id index.ID) bool {
	return g.Is(id, index.Implicit) && strings.EqualFold(g.Ref(id).Member(), "main")
}
