// Package possible finds the places that may use a symbol, though only its name says so.
//
// Each whole-word occurrence of a name outside comments and prose is a resolved use, is known
// to be something else, or is found here. Those in code were recorded by the analyzers; those
// in strings and in other files are searched for, in the files whose filters may hold them.
package possible

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// A Reason says why a place could not be resolved.
type Reason uint8

// The reasons. Those before InCode are mentions that were not resolved.
const (
	Unimported Reason = iota
	Unresolved
	Untyped
	Key
	Namespace
	OtherCase
	InCode
	Library
	Request
	Hub
	Path
	Computed
	Maker
	Keyed
	Derived
	Unanalysed
	OtherLanguage
	WholeString
	Configuration
	Template
	InString
)

var reasons = [...]struct {
	text   string
	chance float32
}{
	Unimported:    {"import that did not resolve", 0.9},
	Unresolved:    {"code that was not resolved", 0.7},
	Untyped:       {"receiver of unknown type", 0.6},
	Key:           {"key or argument of unknown type", 0.4},
	Namespace:     {"its module is used as a value", 0.45},
	OtherCase:     {"name in another case of letters", 0.5},
	Library:       {"method of a library, which it may override", 0.2},
	Request:       {"URL that is ambiguous or not fully known", 0.5},
	Hub:           {"call of a place that holds many functions", 0.15},
	Path:          {"path or pattern that may name its file", 0.4},
	Computed:      {"name that is put together", 0.3},
	Maker:         {"makes or names its class, which may run it unseen", 0.04},
	Keyed:         {"name that more than one thing has", 0.4},
	Derived:       {"name in code", 0.35},
	Unanalysed:    {"code that was not analysed", 0.5},
	OtherLanguage: {"same name in another language", 0.2},
	WholeString:   {"string", 0.3},
	Configuration: {"configuration", 0.25},
	Template:      {"template", 0.3},
	InString:      {"word in a string", 0.05},
}

func (r Reason) String() string { return reasons[r].text }

// A Site is one possible use.
type Site struct {
	Path      string
	Line, Col int
	Why       Reason
	Owner     index.Optional // the symbol around it, unless its file is not indexed
	Chance    float32        // a rough figure, for ranking
}

func (s Site) compare(other Site) int {
	return cmp.Or(strings.Compare(s.Path, other.Path), s.Line-other.Line, s.Col-other.Col)
}

// A User is a symbol or a file with possible uses.
type User struct {
	Ref   index.Ref
	Sites []Site // the likeliest first
}

// IsLikely reports whether any of a user's sites has a fair chance to be a use.
func (u User) IsLikely() bool { return u.Sites[0].Chance >= fair }

// Of returns the possible users of a change's symbols, the likeliest first.
func Of(v *indexed.View, c *change.Set) ([]User, error) {
	f := newFinder(v, c)
	f.addRecorded()
	f.addOpenEnds(c)
	f.addIncluders(c)
	err := cmp.Or(f.addSearched(), f.addLostContext(c))
	f.weigh()
	return f.users(), err
}

// Recorded is like [Of], but reads no file, and so returns only what analyzers could not resolve.
func Recorded(v *indexed.View, c *change.Set) []User {
	f := newFinder(v, c)
	f.addRecorded()
	return f.users()
}

// CountEach returns the number of possible uses of each symbol.
func CountEach(v *indexed.View, ids []index.ID) (map[index.ID]int, error) {
	c := new(change.Set)
	for _, id := range ids {
		c.Symbols = append(c.Symbols, change.NamedSymbol(v.Graph, id))
	}
	f := newFinder(v, c)
	f.addRecorded()
	err := f.addSearched()
	counts := map[index.ID]int{}
	known := map[string]int{}
	for _, t := range f.targets {
		var numbers []int
		for _, p := range t.pools {
			if len(p.sites) > 0 {
				numbers = append(numbers, p.number)
			}
		}
		key := fmt.Sprint(slices.Sorted(slices.Values(numbers)))
		if _, ok := known[key]; !ok {
			known[key] = len(sitesOf(t.pools))
		}
		counts[t.id] += known[key]
		if _, ok := t.ownKey(); ok && known[key] > 0 {
			counts[t.id]--
		}
	}
	return counts, err
}

// sitesOf returns the sites of some pools in order, and of those at one place the likeliest.
func sitesOf(pools []*pool) (sites []Site) {
	for _, p := range pools {
		sites = append(sites, p.sites...)
	}
	slices.SortFunc(sites, func(a, b Site) int {
		return cmp.Or(a.compare(b), cmp.Compare(b.Chance, a.Chance), cmp.Compare(a.Why, b.Why))
	})
	return slices.CompactFunc(sites, func(a, b Site) bool { return a.compare(b) == 0 })
}

func (f *finder) users() []User {
	var users []User
	places := map[index.Ref]int{}
	known := map[Site]bool{}
	for _, t := range f.targets {
		if site, ok := t.ownKey(); ok {
			known[site] = true
		}
		for _, site := range t.pastUses() {
			known[site] = true
		}
	}
	for _, site := range sitesOf(f.pools) {
		if known[Site{Path: site.Path, Line: site.Line, Col: site.Col}] {
			continue
		}
		ref := index.Ref{Path: site.Path}
		if owner, ok := site.Owner.Get(); ok {
			ref = f.g.Ref(owner)
		}
		if _, ok := places[ref]; !ok {
			places[ref] = len(users)
			users = append(users, User{Ref: ref})
		}
		users[places[ref]].Sites = append(users[places[ref]].Sites, site)
	}
	likeliest := func(a, b Site) int { return cmp.Compare(b.Chance, a.Chance) }
	for _, user := range users {
		slices.SortStableFunc(user.Sites, likeliest)
	}
	slices.SortStableFunc(users, func(a, b User) int { return likeliest(a.Sites[0], b.Sites[0]) })
	return users
}

// InOrder returns all the users' sites, by place.
func InOrder(users []User) (sites []Site) {
	for _, user := range users {
		sites = append(sites, user.Sites...)
	}
	slices.SortFunc(sites, Site.compare)
	return sites
}
