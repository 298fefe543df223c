package resolve

// This file spares the checker the questions whose answers are known.
//
// A name that a file declares or imports once means the same at all its plain
// mentions, unless a local hides it. A local's declaration is never plain, so the
// answers for the other mentions show whether there is one. If the name means a
// module or a type, each of its members is the same throughout as well.

import (
	"context"
	"slices"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A form is what the mentions that share an answer have in common.
type form struct {
	receiver, name string
	kind           index.UseKind
}

// askSparingly answers each mention that is worth asking about, and asks about as few as it can.
func (c *checked) askSparingly(ctx context.Context) error {
	declarations := c.countDeclarations()
	mentions := c.doc.Mentions
	declaredOnce := func(i int) bool { return mentions[i].Scope.InFile && declarations[mentions[i].Name] == 1 }
	plain := map[form][]int{}
	doubtful := map[string][]int{}
	unbound := map[string][]int{}
	var now, members []int
	for i := range mentions {
		switch m := &mentions[i]; {
		case m.Links.Callee.Exists() || !c.Vocabulary.WorthAsking(m, c.doc):
		case m.Place == syntax.Module && c.Servers.Quirks.IsIncluded != nil: // see answerIncludes
		case m.Receiver.IsName && declaredOnce(i-1):
			members = append(members, i)
		case m.Scope.TopLevel && !m.Scope.InFile && !c.doc.Star && !c.doc.Global && m.Kind != index.Extend:
			// It is built in, or declared nowhere.
			unbound[m.Name] = append(unbound[m.Name], i)
			if len(unbound[m.Name]) == 1 {
				now = append(now, i)
			}
		case !declaredOnce(i):
			now = append(now, i)
		case !m.Scope.TopLevel:
			now = append(now, i)
			doubtful[m.Name] = append(doubtful[m.Name], i)
		default:
			f := form{name: m.Name, kind: m.Kind}
			plain[f] = append(plain[f], i)
			if len(plain[f]) == 1 {
				now = append(now, i)
			}
		}
	}
	if err := c.answerSome(ctx, now); err != nil {
		return err
	}

	for _, group := range unbound {
		c.share(group)
	}

	now = nil
	fixed := map[int]bool{} // the mentions whose members cannot vary
	for f, group := range plain {
		if !c.answerServesAll(group[0], doubtful[f.name]) {
			now = append(now, group[1:]...)
			continue
		}
		c.share(group)
		for _, i := range group {
			fixed[i] = !slices.ContainsFunc(c.answers[i].targets, func(t target) bool {
				return !t.IsFile() && !isType(t)
			})
		}
	}
	return c.askMembers(ctx, members, fixed, now)
}

// askMembers asks about members of names, along with other mentions. Those of a fixed name share an answer.
func (c *checked) askMembers(ctx context.Context, members []int, fixed map[int]bool, now []int) error {
	mentions := c.doc.Mentions
	groups := map[form][]int{}
	for _, i := range members {
		f := form{mentions[i-1].Name, mentions[i].Name, mentions[i].Kind}
		if fixed[i-1] {
			groups[f] = append(groups[f], i)
		}
		if !fixed[i-1] || len(groups[f]) == 1 {
			now = append(now, i)
		}
	}
	slices.Sort(now)
	if err := c.answerSome(ctx, now); err != nil {
		return err
	}

	now = nil
	for _, group := range groups {
		if c.answers[group[0]].found {
			c.share(group)
		} else { // it may be in code that the server takes for dead
			now = append(now, group[1:]...)
		}
	}
	return c.answerSome(ctx, now)
}

// share gives all the mentions the answer of the first.
func (r *resolver) share(group []int) {
	for _, i := range group[1:] {
		r.answers[i] = r.answers[group[0]]
	}
}

func (r *resolver) countDeclarations() map[string]int {
	counts := map[string]int{}
	for _, binding := range r.doc.Bindings {
		counts[binding.Name]++
	}
	for _, symbol := range r.doc.File.Symbols {
		if parent, name := syntax.Split(symbol.Name); parent == "" {
			counts[name] += len(symbol.Decls)
		} else {
			counts[name] += 2 // a member can be in scope too
		}
	}
	return counts
}

// answerServesAll reports whether a mention means no local, and all the others agree.
func (r *resolver) answerServesAll(leader int, others []int) bool {
	a := r.answers[leader]
	if !a.found || len(a.targets) == 0 && slices.ContainsFunc(a.places, r.isLocal) {
		return false
	}
	return !slices.ContainsFunc(others, func(i int) bool {
		return !slices.ContainsFunc(r.answers[i].places, func(place checker.Place) bool {
			return slices.Contains(a.places, place)
		})
	})
}

// isLocal reports whether a place is in this file, and not in one of its imports.
func (r *resolver) isLocal(place checker.Place) bool {
	return place.Path == r.doc.Path && !r.imports()[place.Start]
}

// importOffsets returns those of the mentions that are imports.
func importOffsets(d *syntax.Document) map[int]bool {
	offsets := map[int]bool{}
	for i := range d.Mentions {
		if d.Mentions[i].Kind == index.Import {
			offsets[d.Mentions[i].Offset] = true
		}
	}
	return offsets
}
