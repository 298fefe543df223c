package resolve

import (
	"cmp"
	"context"
	"slices"

	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// ancestry returns a type and its bases in the project, in the order in which
// members are looked up. The facts at the offset come to depend on them.
func (r *resolver) ancestry(ctx context.Context, class outline.Symbol, offset int) ([]outline.Symbol, error) {
	var failure error
	order := index.Ancestry(class, func(class outline.Symbol) (own []outline.Symbol) {
		r.depend(offset, outline.RefKey(class.Ref()))
		bases, err := r.basesOf(ctx, class.Unit)
		failure = cmp.Or(failure, err)
		for _, ref := range bases[class.Facts().Name] {
			if base, ok := r.Units.Lookup(ref); ok {
				own = append(own, base)
			}
		}
		return own
	})
	return order, failure
}

// bases holds those of a file's types, by the type's name.
type bases map[string][]index.Ref

// A basesKey keeps what the scope rules say of a file's bases apart from what a checker does.
type basesKey struct{ path, source string }

// basesOf returns the bases of a file's types. They come from its facts if those are current,
// and else from the oracle.
func (r *resolver) basesOf(ctx context.Context, unit *outline.Unit) (bases, error) {
	key := basesKey{unit.File.Path, r.oracle.source()}
	r.mu.Lock()
	known, ok := r.bases[key]
	r.mu.Unlock()
	if ok {
		return known, nil
	}
	if !r.Stale[key.path] {
		return r.keepBases(key, basesIn(unit.File)), nil
	}
	whole, err := r.Read(ctx, key.path)
	if err != nil {
		return nil, err
	}
	d := new(*whole)
	d.Mentions = nil
	for _, m := range whole.Mentions {
		if m.Kind == index.Extend {
			m.Receiver.IsName = false // its receiver is gone
			d.Mentions = append(d.Mentions, m)
		}
	}
	other := r.newResolver(d, r.oracle.beside)
	if err := other.oracle.answerBases(ctx); err != nil {
		return nil, err
	}
	return r.keepBases(key, other.answeredBases()), nil
}

func (p *Project) keepBases(key basesKey, found bases) bases {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bases == nil {
		p.bases = map[basesKey]bases{}
	}
	p.bases[key] = found
	return found
}

// noteOwnBases spares other files, and this one, from asking about its bases again.
func (r *resolver) noteOwnBases() {
	r.keepBases(basesKey{r.doc.Path, r.oracle.source()}, r.answeredBases())
}

// answeredBases returns the bases that the answers so far give this file's types.
func (r *resolver) answeredBases() bases {
	found := bases{}
	for i, m := range r.doc.Mentions {
		if m.Kind != index.Extend {
			continue
		}
		class := r.doc.File.Symbols[m.From].Name
		first := len(found[class])
		for _, t := range r.answers[i].targets {
			if isType(t) {
				found[class] = append(found[class], t.Ref())
			}
		}
		slices.SortFunc(found[class][first:], index.Ref.Compare)
	}
	return found
}

func basesIn(file *index.File) bases {
	found := bases{}
	for _, use := range file.Uses {
		if class := file.Symbols[use.From].Name; use.Kind == index.Extend {
			found[class] = append(found[class], use.To)
		}
	}
	return found
}

// answerOwn answers the mentions that the file's own outline decides: a declared
// name, and a member of super() for which the server has found nothing.
func (r *resolver) answerOwn(ctx context.Context) error {
	for i, m := range r.doc.Mentions {
		if m.Place == syntax.Declared {
			declared, _, _ := r.unit.At(m.Offset)
			r.answers[i].targets = []target{{Symbol: declared}}
		}
		if m.Kind != index.ExactCall || m.Place != syntax.Member || r.answers[i].found {
			continue
		}
		if class, ok := r.unit.SymbolAt(m.From).Parent(); ok {
			ancestry, err := r.ancestry(ctx, class, m.Offset)
			if err != nil {
				return err
			}
			if member, ok := firstMember(ancestry[1:], m.Name); ok {
				r.answers[i].targets = []target{{Symbol: member}}
			}
		}
	}
	return nil
}

// addShapes lists the members of each class, and those that each interface
// requires, inherited ones included.
func (r *resolver) addShapes(ctx context.Context) error {
	if !r.Language.Info().Types.Structural {
		return nil
	}
	for i, facts := range r.doc.File.Symbols {
		if !facts.Kind.IsType() {
			continue
		}
		class := r.unit.SymbolAt(i)
		ancestry, err := r.ancestry(ctx, class, nowhere)
		if err != nil {
			return err
		}
		shape := index.Shape{Type: class.Ref(), Interface: facts.Kind == index.KindInterface}
		seen := map[string]bool{}
		hasMethod := false
		for _, ancestor := range ancestry {
			r.depend(nowhere, outline.MembersKey(ancestor.Ref()))
			for _, member := range ancestor.Members() {
				isOptional := shape.Interface && member.Is(syntax.Optional)
				skip := isOptional || member.Kind() == index.KindConstructor || member.Kind().IsType()
				if !skip && !seen[member.Name()] {
					seen[member.Name()] = true
					// Too many classes have an operator for that to tell anything.
					hasMethod = hasMethod || member.Kind().Callable() && !member.Is(syntax.Operator)
					form, err := r.formOf(ctx, member, shape.Interface)
					if err != nil {
						return err
					}
					shape.Methods = append(shape.Methods, index.Method{
						Name: member.Name(),
						Decl: member.Ref(),
						Form: form,
					})
				}
			}
		}
		if hasMethod {
			r.shapes = append(r.shapes, shape)
		}
	}
	return nil
}

// firstMember returns the member of that name which an ancestry gives.
func firstMember(ancestry []outline.Symbol, name string) (outline.Symbol, bool) {
	for _, class := range ancestry {
		if member, ok := class.Member(name); ok {
			return member, true
		}
	}
	return outline.Symbol{}, false
}
