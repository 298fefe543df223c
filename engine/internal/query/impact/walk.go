package impact

import (
	"cmp"
	"math"
	"slices"

	"ripple/engine/internal/query/change"
	"ripple/index"
)

// The scores of direct hits, before the bonus for a much-used or much-using one.
const (
	callerScore         = 80
	writerScore         = 74
	referenceScore      = 68
	implementationScore = 62
	wrapperScore        = 30
	calleeScore         = 24
	importScore         = 16
	foreignScore        = 2
)

// The factors by which scores fade.
const (
	byDispatch     = 0.85 // the call may land in another override
	byDistance     = 0.5  // for each step away
	sameSignature  = 0.75 // its users still compile
	alreadyChanged = 0.4  // the author has seen it
)

// weight raises a score by up to a quarter, for a symbol that uses the change in
// many places or has many users of its own.
func (r *Result) weight(g *index.Graph, edge index.Edge) float32 {
	places := float32(edge.Count)
	users := float32(len(g.Users(edge.Other)))
	if r.steps > 0 {
		users = 0
	}
	return 1 + 0.08*places/(places+3) + 0.17*users/(users+6)
}

func (r *Result) addDirect() {
	var forward func(index.ID) (index.ID, bool)
	for i, seed := range r.Change.Symbols {
		if id, exists := seed.ID.Get(); exists && seed.Kind != change.Hidden {
			d := direct{r, r.Graph, seed, id, int32(i), nil}
			d.addUsers()
			d.addRelatives()
			d.addIncomplete()
			d.addCallees()
			d.addBuilders()
		}
		if before, existed := seed.Before.Get(); existed && seed.Breaking() {
			if forward == nil {
				forward = change.Translator(r.Change.Before, r.Graph)
			}
			d := direct{r, r.Change.Before, seed, before, int32(i), forward}
			d.addUsers()
			d.addRelatives()
		}
	}
}

// A direct finds the symbols one step from a changed one, in the present graph or
// in the one from before the change.
type direct struct {
	*Result
	g       *index.Graph
	seed    change.Symbol
	id      index.ID // the seed in g
	number  int32
	forward func(index.ID) (index.ID, bool) // nil in the present graph
}

func (d direct) add(edge index.Edge, role Role, score float32, spreads bool) {
	d.addLink(edge, Link{Role: role, Score: score}, spreads)
}

// addLink completes a link from the other end of an edge to the seed, and offers it.
func (d direct) addLink(edge index.Edge, link Link, spreads bool) {
	link.Via = d.seed.ID
	link.Seed = d.number
	link.Depth = 1
	link.Kinds = edge.Kinds
	link.Score *= d.weight(d.g, edge)
	if d.seed.Kind != change.Named && !d.seed.Breaking() {
		link.Score *= sameSignature
	}
	if link.Role == Transitive {
		link.Depth = 2
	}
	base, isDispatched := link.Base.Get()
	if isDispatched && isForeign(d.g, base) {
		link.Foreign = true
		link.Score = foreignScore * d.weight(d.g, edge)
		spreads = false
	}
	hit := Hit{ID: edge.Other, Link: link, spreads: spreads}
	if d.forward != nil && !d.bringForward(&hit) {
		return
	}
	if index.Some(hit.ID) == d.seed.ID || !d.reaches(hit.Depth) || d.Graph.Kind(hit.ID) == index.KindOutside {
		return
	}
	hit.Broken = !isDispatched && d.breaks(&hit, edge.Other) && !d.onlyRequests(edge)
	if hit.Broken || d.seed.Kind != change.Hidden {
		d.offer(hit)
	}
}

// breaks reports whether the change breaks a symbol that uses the seed by name. It
// does not if the seed is gone and the name now means another, as after a move.
func (d direct) breaks(hit *Hit, user index.ID) bool {
	switch {
	case hit.Kinds&index.Convert != 0 && hit.Past:
		return d.seed.Kind != change.Added && !d.stillUses(hit.ID, index.Convert) ||
			d.seed.Kind == change.Signature && d.implementsFewer()
	case hit.Role >= Callee || hit.Wraps || !d.seed.Breaking(), d.seed.Widened && hit.Role != Implementation:
		return false
	case hit.Role == Implementation && slices.Contains(overridden(d.g, d.id), user): // a base needs no heir
		return false
	}
	if d.seed.Kind == change.Signature || d.seed.Kind == change.Rerouted || !d.stillUses(hit.ID, ^index.UseKind(0)) {
		return true
	}
	name := d.seed.Ref.Member()
	return hit.Role != Implementation && countResolved(d.Graph, hit.ID, name) < countResolved(d.g, user, name)
}

// countResolved returns the number of places at which a user spells a name that means one of the project's symbols.
func countResolved(g *index.Graph, user index.ID, name string) int {
	places := map[[2]int]bool{}
	for use := range g.Places(user) {
		if use.Kind&index.Unwritten == 0 && use.To.Member() == name && !use.To.IsOutside() {
			places[[2]int{use.Line, use.Col}] = true
		}
	}
	return len(places)
}

// implementsFewer reports whether the seed implements fewer methods than it did.
func (d direct) implementsFewer() bool {
	id, exists := d.seed.ID.Get()
	return exists && len(overrides(d.Graph.Uses(id))) < len(overrides(d.g.Uses(d.id)))
}

// stillUses reports whether a symbol now uses anything that has the seed's name.
func (d direct) stillUses(id index.ID, kinds index.UseKind) bool {
	edges := slices.Concat(d.Graph.Uses(id), overrides(d.Graph.Users(id)))
	return slices.ContainsFunc(edges, func(edge index.Edge) bool {
		used := d.Graph.Ref(edge.Other)
		return edge.Kinds&kinds != 0 && !used.IsOutside() && used.Member() == d.seed.Ref.Member()
	})
}

func overrides(edges []index.Edge) []index.Edge {
	return slices.DeleteFunc(slices.Clone(edges), func(edge index.Edge) bool { return edge.Kinds&index.Override == 0 })
}

// bringForward restates a hit from before the change, and reports whether it still
// matters: the symbol exists, and has not been edited to do without the name.
func (d direct) bringForward(hit *Hit) bool {
	id, ok := d.forward(hit.ID)
	if !ok || d.Graph.Kind(id) == index.KindOutside {
		return false
	}
	spelledName := hit.Role != Implementation && hit.Kinds&index.Unwritten == 0
	if d.seeds[id] && spelledName && !mentions(d.Graph.Symbol(id), d.seed.Ref.Member()) {
		return false
	}
	hit.ID, hit.Past = id, true
	if before, isDispatched := hit.Base.Get(); isDispatched {
		hit.Base = index.Optional{}
		if base, ok := d.forward(before); ok {
			hit.Base = index.Some(base)
		}
	}
	return true
}

func mentions(symbol *index.Symbol, name string) bool {
	return !slices.ContainsFunc(index.Terms(name), func(want index.Term) bool {
		return !slices.ContainsFunc(symbol.Terms, func(have index.Term) bool { return have.Word() == want.Word() })
	})
}

func roleOf(kinds index.UseKind) (Role, float32) {
	switch {
	case kinds&calls != 0:
		return Caller, callerScore
	case kinds == index.Indirect:
		return Transitive, callerScore * byDistance
	case kinds&index.Write != 0:
		return Reference, writerScore
	case kinds&(index.Extend|index.Override) != 0:
		return Implementation, implementationScore
	}
	return Reference, referenceScore
}

func (d direct) addUsers() {
	if d.g.SpaceOf(d.id).IsKey() {
		d.addKeyUsers()
		return
	}
	// An import breaks only if the name goes, or if importing runs what has changed.
	importsMatter := d.seed.Kind == change.Named || d.seed.Kind == change.Removed || d.seed.Kind == change.Hidden ||
		d.seed.Kind == change.Dependency || d.g.Kind(d.id) == index.KindFile
	for _, edge := range d.g.Users(d.id) {
		switch {
		case edge.Kinds&reaching != 0:
			role, score := roleOf(edge.Kinds & reaching)
			d.add(edge, role, score, carries(edge))
		case edge.Kinds&handed == handed && !d.isWrappedBy(edge.Other):
			d.add(edge, Caller, callerScore*byDispatch, false)
		case edge.Kinds&handed == index.Enclosed:
			d.add(edge, Transitive, callerScore*byDistance, true)
		case edge.Kinds&index.Import != 0 && importsMatter:
			d.add(edge, Reference, importScore, false)
		case edge.Kinds&index.Convert != 0 && d.forward != nil:
			d.add(edge, Reference, writerScore, false)
		}
	}
	for _, base := range overridden(d.g, d.id) {
		for _, edge := range d.g.Users(base) {
			if role, score := roleOf(edge.Kinds & dispatched); edge.Kinds&dispatched != 0 {
				spreads := carries(edge)
				edge.Kinds &= dispatched
				d.addLink(edge, Link{Role: role, Score: score * byDispatch, Base: index.Some(base)}, spreads)
			}
		}
	}
}

func (d direct) isWrappedBy(decorator index.ID) bool {
	return d.g.Is(decorator, index.Wraps) &&
		slices.ContainsFunc(d.g.Uses(d.id), func(edge index.Edge) bool {
			return edge.Other == decorator && edge.Kinds&index.Decorate != 0
		})
}

// addRelatives adds what the seed implements, and what implements it. The second
// must follow a change of contract, and so their users are impacted too.
func (d direct) addRelatives() {
	for _, base := range closure(nil, d.id, d.g.Uses) {
		d.add(index.Edge{Other: base, Kinds: index.Override}, Implementation, implementationScore*byDispatch, false)
	}
	for _, twin := range counterparts(d.g, d.id) {
		d.add(index.Edge{Other: twin, Kinds: index.Define}, Implementation, implementationScore, false)
	}
	contract := d.seed.Breaking() || d.g.Kind(d.g.Parent(d.id)) == index.KindInterface
	for _, heir := range closure(nil, d.id, d.g.Users) {
		d.add(index.Edge{Other: heir, Kinds: index.Override}, Implementation, implementationScore, contract)
	}
}

// addIncomplete adds the types that had all of an interface's methods before it gained the seed, and the
// code that passes values as it.
func (d direct) addIncomplete() {
	parent := d.g.Parent(d.id)
	if d.seed.Kind != change.Added || d.g.Kind(parent) != index.KindInterface {
		return
	}
	before, existed := d.Change.Before.Lookup(d.g.Ref(parent))
	if !existed {
		return
	}
	past := direct{d.Result, d.Change.Before, d.seed, before, d.number, change.Translator(d.Change.Before, d.g)}
	for _, edge := range past.g.Users(before) {
		if edge.Kinds&(index.Override|index.Extend) != 0 {
			past.add(edge, Implementation, implementationScore, false)
		} else if edge.Kinds&index.Convert != 0 {
			past.add(edge, Reference, writerScore, false)
		}
	}
}

// addCallees adds what the seed calls. A decorator that wraps it is its caller
// instead, but the other functions that the decorator wraps are not impacted.
func (d direct) addCallees() {
	named := map[index.Ref]bool{} // to know those that are inferred takes the whole project
	if d.steps > 0 && d.g.Kind(d.id) != index.KindOutside {
		for use := range d.g.Places(d.id) {
			named[use.To] = named[use.To] || use.Origin < index.ByRoute && use.Kind&(index.Call|index.ExactCall) != 0
		}
	}
	isNamed := func(callee index.ID) bool {
		return slices.ContainsFunc(append(d.g.Declarations(callee), callee), func(id index.ID) bool {
			return named[d.g.Ref(id)]
		})
	}
	for _, edge := range d.g.Uses(d.id) {
		if edge.Kinds&index.Decorate != 0 && d.g.Is(edge.Other, index.Wraps) {
			d.addLink(edge, Link{Role: Caller, Score: wrapperScore, Wraps: true}, false)
		} else if edge.Kinds&(index.Call|index.ExactCall) != 0 && (d.steps == 0 || isNamed(edge.Other)) {
			d.add(edge, Callee, calleeScore, false)
		}
	}
}

// addBuilders adds the code that constructs or copies a type that has gained a
// field, as it may have to set that field.
func (d direct) addBuilders() {
	typ := d.g.Parent(d.id)
	if d.seed.Kind != change.Added || d.g.Kind(d.id) != index.KindField || !d.g.Kind(typ).IsType() {
		return
	}
	for _, edge := range d.g.Users(typ) {
		edge.Kinds &= index.Construct | index.Copy
		if edge.Kinds != 0 {
			d.add(edge, Reference, referenceScore, true)
		}
	}
}

// spread adds the users of the hits, one step at a time. A score fades with each
// step, and more through a symbol that many use, as each has less reason to care.
func (r *Result) spread() {
	var level, next []index.ID
	for i := range r.Hits {
		if r.Hits[i].spreads {
			level = append(level, r.Hits[i].ID)
		}
	}
	climbed := newSlots(r.Graph)
	for depth := int32(2); len(level) > 0 && r.reaches(depth); depth++ {
		var methods []Hit
		for _, id := range level {
			from := *r.Hit(id)
			if from.Changed || !passesOn(r.Graph, id) {
				continue
			}
			step := Link{
				Via: index.Some(id), Seed: from.Seed, Depth: depth,
				Score: from.Score * byDistance, Kinds: reaching, Role: Transitive,
			}
			next = r.addUsers(next, id, step)
			if canOverride(r.Graph, id) {
				methods = append(methods, Hit{ID: id, Link: step})
			}
		}
		next = r.addDispatched(next, methods, climbed)
		level, next = next, level[:0]
	}
}

// addDispatched is like addUsers, for all that some methods override. Thousands may share
// a base, so each is climbed to once, from the nearest and best.
func (r *Result) addDispatched(next []index.ID, methods []Hit, climbed slots) []index.ID {
	slices.SortStableFunc(methods, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	for _, method := range methods {
		step := method.Link
		step.Score, step.Kinds = step.Score*byDispatch, dispatched
		for queue := []index.ID{method.ID}; len(queue) > 0; queue = queue[1:] {
			for _, edge := range r.Graph.Uses(queue[0]) {
				if edge.Kinds&index.Override == 0 || climbed.get(edge.Other) != 0 || isForeign(r.Graph, edge.Other) {
					continue
				}
				climbed.set(edge.Other, 1)
				step.Base = index.Some(edge.Other)
				queue = append(queue, edge.Other)
				next = r.addUsers(next, edge.Other, step)
			}
		}
	}
	return next
}

// addUsers offers a hit like the step for each user of a target, in one of the step's
// kinds, and appends those that are yet to be spread from.
func (r *Result) addUsers(next []index.ID, target index.ID, step Link) []index.ID {
	users := r.Graph.Users(target)
	step.Score /= 1 + float32(math.Log2(float64(max(len(users), 1))))/4
	for _, edge := range users {
		old := r.Hit(edge.Other)
		isNearer := old != nil && old.spreads && old.Depth < step.Depth
		if edge.Kinds&step.Kinds == 0 || isNearer || old == nil && r.seeds[edge.Other] {
			continue
		}
		hit := Hit{Link: step}
		hit.spreads = carries(edge)
		if hit.spreads && (old == nil || !old.spreads && !old.Changed) {
			next = append(next, edge.Other)
		}
		hit.ID = edge.Other
		hit.Score = step.Score * r.weight(r.Graph, edge)
		hit.Kinds = edge.Kinds & step.Kinds
		r.offer(hit)
	}
	return next
}
