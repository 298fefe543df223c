package join

// This file gathers the types that schemas declare, and follows the paths by which code names their fields.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A schemaType is one declaration of a type. GraphQL's may have several.
type schemaType struct {
	*naming.Member
	site
	fields  map[string]*schemaField
	inOrder []*schemaField
	inbound []*schemaField // the relations that lead to it
}

// A schemaField is one of a type's fields, or a service's procedures.
type schemaField struct {
	*naming.Member
	site
	holder, target *schemaType
	others         []site // that declare or resolve it too
}

// A typeName is that of a type in one schema.
type typeName struct {
	schema naming.Schema
	name   string
}

// nameOf returns how a type is looked up. Clients spell their models in more than one case.
func nameOf(schema naming.Schema, name string) typeName {
	if schema == naming.Generated || schema == naming.Models {
		name = strings.ToLower(name)
	}
	return typeName{schema, name}
}

// schemas holds all that a project's schemas declare.
type schemas struct {
	*joiner
	all      []*schemaType
	byName   map[typeName][]*schemaType
	bySymbol map[wiring.Node]*schemaType // of a type, the type; of a relation or a parameter, that of its values
	aliases  map[typeName]string
	database database
}

func (j *joiner) addSchemas() {
	s := &schemas{
		joiner: j, byName: map[typeName][]*schemaType{}, bySymbol: map[wiring.Node]*schemaType{},
		aliases: map[typeName]string{},
	}
	for _, f := range j.files {
		for i := range f.naming.Members {
			s.declare(f, &f.naming.Members[i])
		}
	}
	s.linkFields()
	s.linkParameters()
	s.database = j.replay()
	for _, t := range s.all {
		if t.Stored != "" {
			s.database.addModel(t, s.allFields(t))
		}
	}
	s.database.provide()
	s.addResolvers()
	for _, f := range j.files {
		for _, query := range f.naming.Queries {
			s.database.addQuery(f, query)
		}
		s.addPaths(f)
	}
	s.addProtobuf()
}

func (s *schemas) declare(f *file, m *naming.Member) {
	name, at := nameOf(m.Schema, m.Type), f.at(m.Place)
	if m.Name == "" && m.Target != "" {
		s.aliases[name] = m.Target
		return
	}
	var t *schemaType
	if known := s.byName[name]; len(known) > 0 && (m.Schema == naming.Graph || m.Name != "") {
		t = known[len(known)-1]
	} else {
		t = &schemaType{Member: m, site: at, fields: map[string]*schemaField{}}
		s.all = append(s.all, t)
		s.byName[name] = append(known, t)
	}
	if m.Schema == naming.Graph {
		at.infer(graphKey(m.Type, m.Name), index.Provide, index.BySchema)
	}
	if m.Name == "" {
		s.bySymbol[wiring.SymbolNode(at.owner().ref())] = t
		return
	}
	field := &schemaField{Member: m, site: at, holder: t}
	t.inOrder = append(t.inOrder, field)
	if first := t.fields[m.Name]; first != nil {
		first.others = append(first.others, at)
	} else {
		t.fields[m.Name] = field
	}
}

// allFields returns a model's fields, with those that it inherits.
func (s *schemas) allFields(model *schemaType) []*schemaField {
	fields := slices.Clone(model.inOrder)
	if model.Schema != naming.Models {
		return fields
	}
	for _, class := range s.ancestry(model.owner()) {
		if base := s.bySymbol[wiring.SymbolNode(class.ref())]; base != nil && base != model {
			fields = append(fields, base.inOrder...)
		}
	}
	return fields
}

func graphKey(typ, field string) index.Ref {
	return index.Fields.Ref(strings.TrimSuffix(typ+"."+field, "."))
}

// named returns the type of a name that is nearest to a file, or nil.
func (s *schemas) named(from *file, schema naming.Schema, name string) *schemaType {
	types := s.byName[nameOf(schema, name)]
	if alias, ok := s.aliases[nameOf(schema, name)]; ok && len(types) == 0 {
		types = s.byName[nameOf(schema, alias)]
	}
	if len(types) <= 1 {
		return cmp.Or(types...)
	}
	var symbols []symbol
	for _, t := range types {
		symbols = append(symbols, t.owner())
	}
	if found := closest(from, symbols); len(found) == 1 {
		return types[slices.Index(symbols, found[0])]
	}
	return nil
}

// linkFields finds the type of each field. In a schema's own file, no checker has made that a use.
func (s *schemas) linkFields() {
	for _, t := range s.all {
		for _, field := range t.inOrder {
			field.target = s.targetOf(field)
			if field.target == nil {
				continue
			}
			first := t.fields[field.Name]
			first.target = cmp.Or(first.target, field.target)
			if t.Schema == naming.Models {
				field.target.inbound = append(field.target.inbound, field)
				s.bySymbol[wiring.SymbolNode(field.owner().ref())] = field.target
			} else if field.isOwnSymbol() && field.target.owner().facts().Kind.IsType() {
				field.infer(field.target.owner().ref(), index.Read, index.BySchema)
			}
		}
	}
}

// linkParameters finds the parameters that take a model's fields.
func (s *schemas) linkParameters() {
	for _, f := range s.files {
		for _, step := range f.naming.Steps {
			if step.Symbol != 0 && step.Text != "" {
				s.bySymbol[step.Symbol] = s.named(f, step.Schema, step.Text)
			}
		}
	}
}

// isOwnSymbol reports whether a symbol stands for just this field, and not for a whole text of definitions.
func (f *schemaField) isOwnSymbol() bool { return isFieldOrCode(f.owner()) }

func isFieldOrCode(s symbol) bool {
	return s.facts().Kind == index.KindField || s.facts().Kind.Callable()
}

func (s *schemas) targetOf(field *schemaField) *schemaType {
	switch {
	case field.Schema == naming.Graph && field.Target == "" && field.isOwnSymbol(): // its code may say
		var last *schemaType
		for _, word := range words.All(field.owner().facts().Signature) {
			last = cmp.Or(s.named(field.file, naming.Graph, word), last)
		}
		return last
	case field.Target == "":
		return nil
	case field.Schema != naming.Messages && field.Schema != naming.Services:
		return s.named(field.file, field.Schema, field.Target)
	}
	if full, isRooted := strings.CutPrefix(field.Target, "."); isRooted {
		return s.named(field.file, naming.Messages, full)
	}
	for scope := field.Type; ; scope, _ = syntax.Split(scope) {
		if t := s.named(field.file, naming.Messages, syntax.Join(scope, field.Target)); t != nil || scope == "" {
			return t
		}
	}
}

// addResolvers finds the functions that resolve a GraphQL field by their names, as "queryResolver.Loans" and
// "resolvers.Query.loans" do Query.loans.
func (s *schemas) addResolvers() {
	types := map[string]*schemaType{}
	for _, t := range s.all {
		if t.Schema == naming.Graph {
			types[words.Folded(t.Type)] = t
		}
	}
	if len(types) == 0 {
		return
	}
	for _, f := range s.files {
		for i := range f.Symbols {
			candidate := symbol{f, i}
			if candidate.facts().Flags&(index.TestCode|index.Generated) != 0 || !isFieldOrCode(candidate) {
				continue
			}
			holder, name := syntax.Split(candidate.facts().Name)
			_, typeName := syntax.Split(holder)
			t := types[strings.TrimSuffix(strings.TrimSuffix(words.Folded(typeName), "resolvers"), "resolver")]
			if t == nil || !strings.Contains(strings.ToLower(f.Path+holder), "resolver") {
				continue
			}
			for _, field := range t.fields {
				if words.Folded(field.Name) == words.Folded(name) && field.owner() != candidate {
					field.others = append(field.others, candidate.declaration())
					candidate.provide(graphKey(t.Type, field.Name), index.BySchema)
				}
			}
		}
	}
}

// A cursor is where a path has led to. The zero value is nowhere.
type cursor struct {
	typ       *schemaType
	class     symbol // of an ORM
	table     string
	isUnknown bool // any model's fields may follow
}

// addPaths follows a file's paths through the fields of types.
func (s *schemas) addPaths(f *file) {
	cursors := make([]cursor, len(f.naming.Steps))
	for i, step := range f.naming.Steps {
		switch {
		case step.After == 0:
			cursors[i] = s.start(f, step)
		case step.Schema == naming.Models:
			cursors[i] = s.lookUp(f.at(step.Place), cursors[step.After-1], step.Text)
		default:
			cursors[i] = s.follow(f.at(step.Place), cursors[step.After-1], step.Text)
		}
	}
}

func (s *schemas) start(f *file, step naming.Step) cursor {
	t := cmp.Or(s.bySymbol[step.Symbol], s.named(f, step.Schema, step.Text))
	class, isSymbol := s.symbols[step.Symbol]
	switch {
	case t != nil && step.Schema != naming.Models:
		if step.Line > 0 && t.owner().facts().Kind.IsType() {
			f.at(step.Place).spell(t.owner().ref(), index.Read, index.BySchema)
		}
		return cursor{typ: t}
	case t != nil:
		return t.cursor()
	case isSymbol && class.facts().Kind.IsType():
		return cursor{class: class, table: s.database.tableFor(class.ref().Member())}
	}
	return cursor{isUnknown: step.Schema == naming.Models}
}

func (t *schemaType) cursor() cursor {
	if t == nil {
		return cursor{}
	}
	return cursor{typ: t, class: t.owner(), table: t.Stored}
}

// follow takes a step in an operation of GraphQL, or among a client's arguments. There, any other key is an operator.
func (s *schemas) follow(at site, from cursor, name string) cursor {
	if from.typ == nil {
		return cursor{}
	}
	field := from.typ.fields[name]
	switch {
	case field == nil && from.typ.Schema == naming.Graph:
		return cursor{}
	case field == nil:
		s.followCompound(at, from, name)
		return from
	case from.typ.Schema == naming.Graph:
		at.spell(graphKey(field.Type, name), index.Require, index.BySchema)
	}
	for _, declaration := range append([]site{field.site}, field.others...) {
		if owner := declaration.owner(); owner.facts().Kind.Callable() {
			at.infer(owner.ref(), index.Call, index.BySchema)
		} else if isFieldOrCode(owner) {
			at.spell(owner.ref(), index.Read, index.BySchema)
		}
	}
	return cursor{typ: field.target}
}

// followCompound takes a step to each field of a key that is named after several, as "ownerId_slug" is.
func (s *schemas) followCompound(at site, from cursor, name string) {
	parts := strings.Split(name, "_")
	if len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return from.typ.fields[part] == nil }) {
		for _, part := range parts {
			s.follow(at, from, part)
		}
	}
}

// lookUp takes a step in an ORM's query: to a field, to the rows that refer to the model, to a column or to a table.
func (s *schemas) lookUp(at site, from cursor, name string) cursor {
	if from.class.file != nil {
		if next, ok := s.lookUpField(at, from.class, name); ok {
			return next
		}
	}
	table := s.database[from.table]
	switch {
	case table != nil && table.columns[name] != nil:
		table.columns[name].addUse(at, from.table+"."+name)
	case table != nil && s.database[name] != nil:
		return cursor{table: name}
	case table != nil && table.isDerived:
		at.infer(index.Columns.Ref(from.table+"."+name), index.MayRequire, index.BySchema)
	case from.isUnknown || from.class.file != nil && (table == nil || from.typ != nil):
		at.infer(index.Keywords.Ref(name), index.Read, index.BySchema)
		return cursor{isUnknown: true}
	}
	return cursor{}
}

func (s *schemas) lookUpField(at site, model symbol, name string) (next cursor, ok bool) {
	for _, class := range s.ancestry(model) {
		t := s.bySymbol[wiring.SymbolNode(class.ref())]
		if t == nil {
			continue
		}
		if field := cmp.Or(t.fields[name], t.fields[strings.TrimSuffix(name, "_id")]); field != nil {
			at.spell(field.owner().ref(), index.Read, index.BySchema)
			next = field.target.cursor()
			next.isUnknown = field.target == nil && field.Target != ""
			return next, true
		}
		for _, relation := range t.inbound {
			if relation.Reverse == name {
				at.infer(relation.owner().ref(), index.Read, index.BySchema)
				return relation.holder.cursor(), true
			}
		}
	}
	return cursor{}, false
}
