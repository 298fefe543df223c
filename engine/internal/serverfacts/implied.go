package serverfacts

// This file finds the calls that do not name what they run: of a class held in a
// variable, of an object, of an operator's method, and of what a test is given.

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"ripple/engine/internal/profile"
	"ripple/index"
)

func (r *resolver) addImplied(ctx context.Context) error {
	if r.profile.CallMethod == "" {
		return nil
	}
	type local struct {
		owner int
		name  string
	}
	locals := map[local]bool{} // a local's declaration is never plain
	for _, m := range r.doc.Mentions {
		if !m.Plain && (m.Place == profile.Bare || m.Place == profile.Key) {
			locals[local{m.From, m.Name}] = true
		}
	}
	var steps []func(context.Context) error
	for i := range r.doc.Mentions {
		m, a := &r.doc.Mentions[i], r.answers[i]
		isVariable := slices.ContainsFunc(a.targets, func(t target) bool {
			return t.is(profile.Accessor) || t.kind() == index.KindField || t.kind() == index.KindValue
		})
		isLocal := m.Place == profile.Bare && len(a.targets) == 0 && locals[local{m.From, m.Name}]
		if m.Kind == index.Call && (isVariable || isLocal) {
			steps = append(steps, func(ctx context.Context) error { return r.callValue(ctx, m) })
		}
		if slices.ContainsFunc(m.Operators, func(name string) bool { return r.vocabulary[name] != 0 }) {
			steps = append(steps, func(ctx context.Context) error { return r.callOperators(ctx, m, a) })
		}
	}
	return each(ctx, len(steps), questionsInFlight, func(ctx context.Context, i int) error { return steps[i](ctx) })
}

// typesOf returns the symbols that declare the type of a mention's value.
func (r *resolver) typesOf(ctx context.Context, m *profile.Mention) ([]target, error) {
	a, err := r.resolveAt(ctx, typeDefinition, r.doc.File.Path, m.Offset, &profile.Mention{Offset: m.Offset}, maxHops)
	return a.targets, err
}

// callValue records what calling a variable runs.
func (r *resolver) callValue(ctx context.Context, m *profile.Mention) error {
	types, err := r.typesOf(ctx, m)
	if err != nil {
		return err
	}
	var hover struct{ Contents json.RawMessage }
	if slices.ContainsFunc(types, isType) {
		if err := r.ask(ctx, "textDocument/hover", r.doc.File.Path, m.Offset, &hover); err != nil {
			return err
		}
	}
	for _, t := range types {
		switch {
		case t.kind().Callable() && !t.is(profile.Accessor):
			r.use(m, t.ref(), index.Call|index.Unwritten)
		case !isType(t):
		case r.profile.ClassObject(string(hover.Contents)):
			r.use(m, t.ref(), index.Construct|index.Unwritten)
			err = r.construct(ctx, m, t.symbol, index.Call)
		default:
			err = r.callMembers(ctx, m, t.symbol, []string{r.profile.CallMethod}, index.Call)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// callOperators records the methods that the language calls on an operand.
func (r *resolver) callOperators(ctx context.Context, m *profile.Mention, a answer) error {
	types, err := r.operandTypes(ctx, m, a)
	for _, t := range types {
		if isType(t) && err == nil {
			err = r.callMembers(ctx, m, t.symbol, m.Operators, index.Call)
		}
	}
	return err
}

func (r *resolver) operandTypes(ctx context.Context, m *profile.Mention, a answer) ([]target, error) {
	if !m.OnResult {
		return r.typesOf(ctx, m)
	}
	types := slices.Clone(a.targets) // calling a class gives one of its values
	for _, t := range a.targets {
		if offset := t.memo.symbols[t.i].result; offset > 0 && !t.within && !t.is(profile.Operator) {
			result, err := r.resolveAt(ctx, definition, t.file.Path, offset, &profile.Mention{}, maxHops)
			if err != nil {
				return nil, err
			}
			types = append(types, result.targets...)
		}
	}
	return types, nil
}

// An offered symbol is an offer with the file that makes it.
type offered struct {
	symbol
	profile.Offer
}

// addOffers records what each test and fixture is given by its framework.
func (r *resolver) addOffers(ctx context.Context) error {
	if r.profile.Providers == nil {
		return nil
	}
	requests := map[int][]*profile.Mention{}
	for i := range r.doc.Mentions {
		if m := &r.doc.Mentions[i]; m.Place == profile.Requested {
			requests[m.From] = append(requests[m.From], m)
		}
	}
	shared := sync.OnceValue(r.sharedOffers)
	for i, facts := range r.doc.File.Symbols {
		user, isTest := symbol{r.unit, i}, facts.Flags&index.TestCase != 0
		if !isTest && requests[i] == nil {
			continue
		}
		offers, err := r.classOffers(ctx, user)
		if err != nil {
			return err
		}
		offers = slices.DeleteFunc(append(offers, shared()...), func(o offered) bool { return o.symbol == user })
		nearest := map[string]offered{}
		for _, o := range offers {
			if _, hidden := nearest[o.Name]; hidden {
				continue
			}
			if nearest[o.Name] = o; o.Auto && isTest {
				r.use(&profile.Mention{Offset: facts.Decls[0].Name, From: i}, o.ref(), index.Call|index.Unwritten)
			}
		}
		for _, m := range requests[i] {
			if o, ok := nearest[m.Name]; ok {
				r.use(m, o.ref(), index.Call)
			}
		}
	}
	return nil
}

// offersOf returns the offers among the members of a class, or of a file.
func (r *resolver) offersOf(holder symbol) []offered {
	r.depend(nowhere, membersKey(index.Ref{Path: holder.file.Path}))
	var offers []offered
	for _, offer := range holder.memo.offers {
		s := symbol{holder.unit, offer.Symbol}
		if parent, _ := profile.Split(s.facts().Name); parent == holder.facts().Name {
			offers = append(offers, offered{s, offer})
		}
	}
	return offers
}

func (r *resolver) classOffers(ctx context.Context, user symbol) ([]offered, error) {
	var offers []offered
	for class, ok := user.parent(); ok; class, ok = class.parent() {
		ancestry, err := r.ancestry(ctx, class, nowhere)
		if err != nil {
			return nil, err
		}
		for _, ancestor := range ancestry {
			offers = append(offers, r.offersOf(ancestor)...)
		}
	}
	return offers, nil
}

// sharedOffers returns what all of the file sees, nearest first: its own offers,
// its providers', and those of the modules that any of them imports.
func (r *resolver) sharedOffers() []offered {
	var offers []offered
	path := r.doc.File.Path
	providers := append([]string{path}, r.profile.Providers(path)...)
	for _, provider := range providers {
		r.depend(nowhere, membersKey(index.Ref{Path: provider}))
		unit := r.units[provider]
		if unit == nil {
			continue
		}
		offers = append(offers, r.offersOf(symbol{unit, 0})...)
		for _, word := range unit.memo.imported {
			for _, module := range r.offering()[word] {
				for _, o := range r.offersOf(symbol{module, 0}) {
					o.Auto = false // it may not be among the names that were imported
					offers = append(offers, o)
				}
			}
		}
	}
	return offers
}

// findOffering returns the files that make offers and are no providers, by module name.
func (u *update) findOffering() map[string][]*unit {
	modules := map[string][]*unit{}
	for _, path := range u.job.Paths {
		if unit := u.units[path]; len(unit.memo.offers) > 0 && !slices.Contains(u.profile.Providers(path), path) {
			name := u.profile.ModuleName(path)
			modules[name] = append(modules[name], unit)
		}
	}
	return modules
}
