package tscapi

// This file finds the members that the keys of literals and of patterns stand for.

import (
	"context"
	"slices"
)

// A holder is a literal or a pattern, with the names in it that are asked about.
type holder struct {
	node
	keys  []*name
	typ   *typeInfo
	types []*typeInfo // that one, or those of which it is a union
}

func holdersOf(names []*name, holderOf func(node) node) (holders []*holder) {
	byNode := map[node]*holder{}
	for _, n := range names {
		around := holderOf(n.node)
		if !around.exists() {
			continue
		}
		if byNode[around] == nil {
			byNode[around] = &holder{node: around}
			holders = append(holders, byNode[around])
		}
		byNode[around].keys = append(byNode[around].keys, n)
	}
	return holders
}

// findPatternKeys gives "const {a} = b" the declarations of b's member.
func (p *program) findPatternKeys(ctx context.Context, names []*name) error {
	holders := holdersOf(names, node.pattern)
	if err := p.findTypes(ctx, "getTypeAtLocation", holders); err != nil {
		return err
	}
	members, err := p.findMembers(ctx, holders)
	for _, h := range holders {
		for _, key := range h.keys {
			key.declarations = declarationsOf(members[key])
		}
	}
	return err
}

// findKeys gives the keys of literals the declarations of the members that they are expected to fill.
func (p *program) findKeys(ctx context.Context, names []*name) error {
	holders := holdersOf(names, node.literal)
	if err := p.findTypes(ctx, "getContextualType", holders); err != nil {
		return err
	}
	if err := p.fillKeys(ctx, holders); err != nil {
		return err
	}
	var inferred []*holder
	w := &walk{ctx: ctx, program: p}
	for _, h := range holders {
		keys := slices.DeleteFunc(slices.Clone(h.keys), func(key *name) bool { return !key.fillsItself })
		if len(keys) > 0 {
			inferred = append(inferred, &holder{node: h.node, keys: keys, types: w.expected(h.node).types})
		}
	}
	if w.err != nil {
		return w.err
	}
	return p.fillKeys(ctx, inferred)
}

// fillKeys gives keys the declarations that their holders' types have for them, if any.
func (p *program) fillKeys(ctx context.Context, holders []*holder) error {
	members, err := p.findMembers(ctx, holders)
	if err != nil {
		return err
	}
	for _, h := range holders {
		if err := p.discriminate(ctx, h, members); err != nil {
			return err
		}
		for _, key := range h.keys {
			if declarations := declarationsOf(members[key]); len(declarations) > 0 {
				key.declarations = declarations
				key.fillsItself = slices.ContainsFunc(declarations, key.parent().isNamedBy)
			}
		}
	}
	return nil
}

// findTypes fills in the types of holders, by a method that takes a node.
func (p *program) findTypes(ctx context.Context, method string, holders []*holder) error {
	err := askAbout(ctx, p, method, holders,
		func(h *holder) *params { return &params{Location: h.address()} },
		func(h *holder, t *typeInfo) { h.typ = t })
	if err != nil {
		return err
	}
	return p.splitUnions(ctx, holders)
}

func (p *program) splitUnions(ctx context.Context, holders []*holder) error {
	unions := map[int][]*typeInfo{}
	err := askAbout(ctx, p, "getTypesOfType", holders, func(h *holder) *params {
		if h.typ == nil || h.typ.Flags&unionFlag == 0 {
			return nil
		}
		if _, isAsked := unions[h.typ.ID]; isAsked {
			return nil
		}
		unions[h.typ.ID] = nil
		return &params{Object: h.typ.ID}
	}, func(h *holder, types []*typeInfo) { unions[h.typ.ID] = types })
	for _, h := range holders {
		switch {
		case h.typ == nil || h.typ.Flags&anyFlags != 0:
			h.types = nil
		case h.typ.Flags&unionFlag != 0:
			h.types = unions[h.typ.ID]
		default:
			h.types = []*typeInfo{h.typ}
		}
	}
	return err
}

// A member is what one type has under a key.
type member struct {
	of           *typeInfo
	declarations []handle
}

func declarationsOf(members []member) (all []handle) {
	for _, m := range members {
		all = append(all, m.declarations...)
	}
	return all
}

// findMembers looks each key up in each of its holder's types.
func (p *program) findMembers(ctx context.Context, holders []*holder) (map[*name][]member, error) {
	type lookup struct {
		of   *typeInfo
		keys []*name
	}
	type lookupKey struct {
		typeID int
		word   string
	}
	var lookups []*lookup
	known := map[lookupKey]*lookup{}
	for _, h := range holders {
		for _, t := range h.types {
			for _, key := range h.keys {
				k := lookupKey{t.ID, key.word()}
				if known[k] == nil {
					known[k] = &lookup{of: t}
					lookups = append(lookups, known[k])
				}
				known[k].keys = append(known[k].keys, key)
			}
		}
	}
	members := map[*name][]member{}
	err := askAbout(ctx, p, "getPropertyOfType", lookups, func(l *lookup) *params {
		if l.of.Flags&unitFlags != 0 || l.keys[0].word() == "" {
			return nil
		}
		return &params{Type: l.of.ID, Name: l.keys[0].word()}
	}, func(l *lookup, property *symbol) {
		for _, key := range l.keys {
			if property != nil {
				members[key] = append(members[key], member{l.of, property.Declarations})
			}
		}
	})
	return members, err
}

// discriminate leaves out the members of those types of a union that a literal cannot have, as
// {kind: "a"} cannot have {kind: "b"}. If it can have none, all stay.
func (p *program) discriminate(ctx context.Context, h *holder, members map[*name][]member) error {
	if len(h.types) < 2 {
		return nil
	}
	isRuledOut := map[int]bool{}
	for _, key := range h.keys {
		for _, m := range members[key] {
			if _, isKnown := isRuledOut[m.of.ID]; isKnown {
				continue
			}
			var err error
			if isRuledOut[m.of.ID], err = p.contradicts(ctx, h.node, m.of); err != nil {
				return err
			}
		}
	}
	isLeft := func(m member) bool { return !isRuledOut[m.of.ID] }
	if !slices.ContainsFunc(h.keys, func(key *name) bool { return slices.ContainsFunc(members[key], isLeft) }) {
		return nil
	}
	for _, key := range h.keys {
		members[key] = slices.DeleteFunc(members[key], func(m member) bool { return !isLeft(m) })
	}
	return nil
}

// contradicts reports whether a literal gives some member of a type another constant than it must have.
func (p *program) contradicts(ctx context.Context, literal node, t *typeInfo) (bool, error) {
	var elements []node
	for element := literal.firstChild().firstChild(); element.exists(); element = element.next() {
		if element.is(propertyAssignment, shorthandAssignment, jsxAttribute) && element.ownName().word() != "" {
			elements = append(elements, element)
		}
	}
	expected := map[node]*typeInfo{}
	err := askAbout(ctx, p, "getTypeOfPropertyOfType", elements,
		func(element node) *params { return &params{Type: t.ID, Name: element.ownName().word()} },
		func(element node, own *typeInfo) { expected[element] = own })
	if err != nil {
		return false, err
	}
	for _, element := range elements {
		isConstant, err := p.isConstant(ctx, expected[element])
		if err != nil {
			return false, err
		} else if !isConstant {
			continue
		}
		given, err := ask[typeInfo](ctx, p, "getTypeAtLocation", params{Location: element.address()})
		if err != nil {
			return false, err
		}
		fits, err := ask[bool](ctx, p, "isTypeAssignableTo", params{Source: given.ID, Target: expected[element].ID})
		if err != nil || !fits {
			return err == nil, err
		}
	}
	return false, nil
}

// isConstant reports whether a type is that of one constant, or a union of such.
func (p *program) isConstant(ctx context.Context, t *typeInfo) (bool, error) {
	if t == nil || t.Flags&unionFlag == 0 {
		return t != nil && t.Flags&unitFlags != 0, nil
	}
	parts, err := askOnce[[]*typeInfo](ctx, p, "getTypesOfType", params{Object: t.ID})
	return !slices.ContainsFunc(parts, func(part *typeInfo) bool { return part.Flags&unitFlags == 0 }), err
}
