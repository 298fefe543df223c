package resolve

// This file resolves what a framework passes to tests by name, as pytest does
// its fixtures. No server follows that.

import (
	"context"
	"slices"
	"sync"

	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// An offered symbol is an offer with the file that makes it.
type offered struct {
	outline.Symbol
	offer syntax.Offer
}

// answerRequests finds the offer that each request gets, and records the uses of
// those that tests get without asking.
func (r *resolver) answerRequests(ctx context.Context) error {
	if r.Language.Resolving().Providers == nil {
		return nil
	}
	requests := map[int][]int{} // mentions, by symbol
	for i, m := range r.doc.Mentions {
		if m.Place == syntax.Requested {
			requests[m.From] = append(requests[m.From], i)
		}
	}
	shared := sync.OnceValue(r.sharedOffers)
	for i, facts := range r.doc.File.Symbols {
		user := r.unit.SymbolAt(i)
		isTest := facts.Flags&index.TestCase != 0
		if !isTest && requests[i] == nil {
			continue
		}
		offers, err := r.classOffers(ctx, user)
		if err != nil {
			return err
		}
		nearest := map[string]outline.Symbol{}
		for _, o := range append(offers, shared()...) {
			if _, hidden := nearest[o.offer.Name]; hidden || o.Symbol == user {
				continue
			}
			nearest[o.offer.Name] = o.Symbol
			if o.offer.Auto && isTest {
				r.use(&syntax.Mention{Offset: facts.Decls[0].Name, From: i}, o.Ref(), index.Call|index.Unwritten)
			}
		}
		for _, n := range requests[i] {
			if offer, ok := nearest[r.doc.Mentions[n].Name]; ok {
				r.answers[n].targets = []target{{Symbol: offer}}
			}
		}
	}
	return nil
}

// answerTraced finds the members of the values that come from offers.
func (r *resolver) answerTraced(ctx context.Context) error {
	for i, m := range r.doc.Mentions {
		producer, isTraced := m.Links.Producer.Get()
		if !isTraced {
			continue
		}
		types, err := r.resultsOf(ctx, r.answers[producer].targets, m.Offset)
		if err != nil {
			return err
		}
		for _, class := range types {
			ancestry, err := r.ancestry(ctx, class.Symbol, m.Offset)
			if err != nil {
				return err
			}
			if member, ok := firstMember(ancestry, m.Name); ok {
				r.answers[i].targets = append(r.answers[i].targets, target{Symbol: member})
			}
		}
	}
	return nil
}

// offersOf returns the offers among the members of a class, or of a file.
func (r *resolver) offersOf(holder outline.Symbol) []offered {
	r.depend(nowhere, outline.MembersKey(index.Ref{Path: holder.File.Path}))
	var offers []offered
	for _, offer := range holder.Memo.Offers {
		s := holder.SymbolAt(offer.Symbol)
		if parent, _ := syntax.Split(s.Facts().Name); parent == holder.Facts().Name {
			offers = append(offers, offered{s, offer})
		}
	}
	return offers
}

func (r *resolver) classOffers(ctx context.Context, user outline.Symbol) ([]offered, error) {
	var offers []offered
	for class, ok := user.Parent(); ok; class, ok = class.Parent() {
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
	providers := append([]string{path}, r.Language.Resolving().Providers(path)...)
	for _, provider := range providers {
		r.depend(nowhere, outline.MembersKey(index.Ref{Path: provider}))
		unit := r.Units[provider]
		if unit == nil {
			continue
		}
		offers = append(offers, r.offersOf(unit.SymbolAt(0))...)
		for _, word := range unit.Memo.Imported {
			for _, module := range r.modulesThatOffer(word) {
				for _, o := range r.offersOf(module.SymbolAt(0)) {
					o.offer.Auto = false // it may not be among the names that were imported
					offers = append(offers, o)
				}
			}
		}
	}
	return offers
}

// modulesThatOffer returns the files of a module's name that make offers, and are no providers.
func (p *Project) modulesThatOffer(name string) []*outline.Unit {
	p.findOffering.Do(func() {
		p.offering = map[string][]*outline.Unit{}
		for _, path := range p.Texts.Paths {
			unit := p.Units[path]
			if len(unit.Memo.Offers) > 0 && !slices.Contains(p.Language.Resolving().Providers(path), path) {
				module := lang.ModuleName(p.Language, path)
				p.offering[module] = append(p.offering[module], unit)
			}
		}
	})
	return p.offering[name]
}
