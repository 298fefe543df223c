package serverfacts

import (
	"context"
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// ancestry returns a type and its bases in the project, in the order in which
// members are looked up. The facts at the offset come to depend on them.
func (r *resolver) ancestry(ctx context.Context, class symbol, offset int) ([]symbol, error) {
	var order []symbol
	seen := map[symbol]bool{}
	var visit func(symbol) error
	visit = func(class symbol) error {
		if seen[class] {
			return nil
		}
		seen[class] = true
		r.depend(offset, refKey(class.ref()))
		bases, err := r.basesOf(ctx, class.unit)
		if err != nil {
			return err
		}
		for _, ref := range slices.Backward(bases[class.facts().Name]) {
			if unit := r.units[ref.Path]; unit != nil {
				if base, ok := unit.lookup(ref.Name); ok {
					if err := visit(base); err != nil {
						return err
					}
				}
			}
		}
		order = append(order, class)
		return nil
	}
	err := visit(class)
	slices.Reverse(order)
	return order, err
}

// basesOf returns the bases of a file's types, by name. They come from its facts
// if those are current, and else from the server.
func (r *resolver) basesOf(ctx context.Context, unit *unit) (map[string][]index.Ref, error) {
	path := unit.file.Path
	r.mu.Lock()
	bases, ok := r.bases[r.basesKey(path)]
	r.mu.Unlock()
	if ok {
		return bases, nil
	}
	if !r.stale[path] {
		return r.keepBases(path, basesIn(unit.file)), nil
	}
	whole, err := r.read(ctx, r.session, path)
	if err != nil {
		return nil, err
	}
	d := new(*whole)
	d.Mentions = slices.DeleteFunc(slices.Clone(d.Mentions), func(m syntax.Mention) bool { return m.Kind != index.Extend })
	for i := range d.Mentions {
		d.Mentions[i].OnName = false // its receiver is gone
	}
	other := newResolver(r.update, r.session, d)
	if other.session == nil {
		other.inferAll()
	} else if err := other.askBases(ctx); err != nil {
		return nil, err
	}
	other.inferAcross()
	return other.noteOwnBases(), nil
}

// askBases asks about a file that may be in a later batch, and so not yet open.
func (r *resolver) askBases(ctx context.Context) error {
	if err := r.session.open(r.doc.Path); err != nil {
		return err
	}
	return r.session.askChecked(ctx, func() error { return r.askDefinitions(ctx) })
}

// A basesKey keeps what syntax says of a file's bases apart from what the server does.
type basesKey struct {
	path     string
	isServed bool
}

func (r *resolver) basesKey(path string) basesKey {
	return basesKey{path, r.session != nil && !r.isGuest(path)}
}

func (r *resolver) keepBases(path string, bases map[string][]index.Ref) map[string][]index.Ref {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bases[r.basesKey(path)] = bases
	return bases
}

// noteOwnBases keeps the bases that the answers so far give this file's types.
func (r *resolver) noteOwnBases() map[string][]index.Ref {
	bases := map[string][]index.Ref{}
	for i, m := range r.doc.Mentions {
		if m.Kind != index.Extend {
			continue
		}
		class, first := r.doc.File.Symbols[m.From].Name, len(bases[r.doc.File.Symbols[m.From].Name])
		for _, t := range r.answers[i].targets {
			if isType(t) {
				bases[class] = append(bases[class], t.ref())
			}
		}
		slices.SortFunc(bases[class][first:], func(a, b index.Ref) int { return strings.Compare(a.Path, b.Path) })
	}
	return r.keepBases(r.doc.File.Path, bases)
}

func basesIn(file *index.File) map[string][]index.Ref {
	bases := map[string][]index.Ref{}
	for _, use := range file.Uses {
		if class := file.Symbols[use.From].Name; use.Kind == index.Extend {
			bases[class] = append(bases[class], use.To)
		}
	}
	return bases
}

// answerOwn answers the mentions that the file's own outline decides: a declared
// name, and a member of super() for which the server has found nothing.
func (r *resolver) answerOwn(ctx context.Context) error {
	for i, m := range r.doc.Mentions {
		if m.Place == syntax.Declared {
			declared, _, _ := r.unit.at(m.Offset)
			r.answers[i].targets = []target{{symbol: declared}}
		}
		if m.Kind != index.ExactCall || m.Place != syntax.Member || len(r.answers[i].places) > 0 {
			continue
		}
		if class, ok := (symbol{r.unit, m.From}).parent(); ok {
			ancestry, err := r.ancestry(ctx, class, m.Offset)
			if err != nil {
				return err
			}
			if member, ok := firstMember(ancestry[1:], m.Name); ok {
				r.answers[i].targets = []target{{symbol: member}}
			}
		}
	}
	return nil
}

// addShapes lists the members of each class, and those that each interface
// requires, inherited ones included.
func (r *resolver) addShapes(ctx context.Context) error {
	for i, facts := range r.doc.File.Symbols {
		if !r.language.Info().Types.Structural || r.focus != nil && !r.focus.forms || !facts.Kind.IsType() {
			continue
		}
		class := symbol{r.unit, i}
		ancestry, err := r.ancestry(ctx, class, nowhere)
		if err != nil {
			return err
		}
		shape := index.Shape{Type: class.ref(), Interface: facts.Kind == index.KindInterface}
		seen, hasMethod := map[string]bool{}, false
		for _, ancestor := range ancestry {
			r.depend(nowhere, membersKey(ancestor.ref()))
			for _, member := range ancestor.members() {
				skip := member.kind() == index.KindConstructor || member.kind().IsType() || shape.Interface && member.is(syntax.Optional)
				if !skip && !seen[member.name()] {
					seen[member.name()] = true
					// Too many classes have an operator for that to tell anything.
					hasMethod = hasMethod || member.kind().Callable() && !member.is(syntax.Operator)
					form, err := r.formOf(ctx, member, shape.Interface)
					if err != nil {
						return err
					}
					shape.Methods = append(shape.Methods, index.Method{Name: member.name(), Decl: member.ref(), Form: form})
				}
			}
		}
		if hasMethod {
			r.shapes = append(r.shapes, shape)
		}
	}
	return nil
}

// addImplementations asks which interfaces' methods each method implements.
func (r *resolver) addImplementations(ctx context.Context) error {
	if !r.servers.Answers.Implementations || r.session == nil {
		return nil
	}
	inInterface := func(s symbol) bool {
		parent, ok := s.parent()
		return ok && parent.kind() == index.KindInterface
	}
	return each(ctx, len(r.doc.File.Symbols), questionsInFlight, func(ctx context.Context, i int) error {
		method := symbol{r.unit, i}
		if method.kind() != index.KindMethod || inInterface(method) {
			return nil
		}
		m := &syntax.Mention{Offset: method.facts().Decls[0].Name, From: i}
		a, err := r.resolveAt(ctx, implementation, r.doc.File.Path, m.Offset, m, maxHops)
		for _, t := range a.targets {
			if inInterface(t.symbol) {
				r.use(m, t.ref(), index.Override|index.Unwritten)
			}
		}
		return err
	})
}

// firstMember returns the member of that name which an ancestry gives.
func firstMember(ancestry []symbol, name string) (symbol, bool) {
	for _, class := range ancestry {
		if member, ok := class.member(name); ok {
			return member, true
		}
	}
	return symbol{}, false
}
