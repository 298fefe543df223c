package join

// This file leads from generated code back to Protocol Buffers, and from a client's call to the procedure's handlers.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A procedure is one of a service's.
type procedure struct {
	service, name string   // the first with its package, if that is known
	declaration   symbol   // it has no file if only generated code tells of the procedure
	stubs         []symbol // the generated methods that a server overrides
	handlers      []symbol
}

func (p *procedure) key() index.Ref { return index.Routes.Ref("POST /" + p.service + "/" + p.name) }

func (p *procedure) serviceName() string { return index.Ref{Name: p.service}.Member() }

// A generated is what a symbol of generated code stands for.
type generated struct {
	declaration symbol     // it may have no file
	procedure   *procedure // that it calls, if it is a client's
}

// protobuf holds what is known of a project's messages and services.
type protobuf struct {
	*schemas
	declared   map[string][]symbol     // by their names within their files, folded
	procedures map[string][]*procedure // by their own names, folded
	generated  map[index.Ref]generated
	signatures map[index.Ref]uint64 // nil until they are needed
}

func (s *schemas) addProtobuf() {
	p := &protobuf{
		schemas: s, declared: map[string][]symbol{}, procedures: map[string][]*procedure{}, generated: map[index.Ref]generated{},
	}
	for _, t := range s.all {
		if t.Schema == naming.Messages || t.Schema == naming.Services {
			p.declare(t)
		}
	}
	for _, f := range s.files {
		if f.naming.Stubs {
			p.readStubs(f)
		}
	}
	if len(p.procedures)+len(p.generated) == 0 {
		return
	}
	for _, f := range s.files {
		if !f.naming.Stubs {
			p.findHandlers(f)
		}
	}
	for _, f := range s.files {
		if !f.naming.Stubs {
			p.addUsers(f)
		}
	}
	p.passBindingsOn()
}

// passBindingsOn gives the handlers of procedures the routes that a gateway has for those, and the requests for them.
func (p *protobuf) passBindingsOn() {
	handlers := map[index.Ref][]symbol{}
	for _, namesakes := range p.procedures {
		for _, bound := range namesakes {
			if bound.declaration.file != nil && len(bound.declaration.wiring.Routes) > 0 && len(bound.handlers) > 0 {
				handlers[bound.declaration.ref()] = bound.handlers
			}
		}
	}
	if len(handlers) == 0 {
		return
	}
	for _, f := range p.files {
		routed := f.inferred
		f.inferred = nil
		for i := range routed {
			u := use{&routed[i], f}
			at := u.site()
			own := handlers[at.owner().ref()]
			if len(own) > 0 && u.Kind&index.Provide != 0 && u.To.Space == index.Routes {
				for _, handler := range own {
					handler.provide(u.To, index.ByRoute)
				}
				continue
			}
			f.inferred = append(f.inferred, *u.Use)
			for _, handler := range handlers[u.To] {
				if u.Origin == index.ByRoute {
					at.infer(handler.ref(), u.Kind, u.Origin)
				}
			}
		}
	}
}

func (p *protobuf) declare(t *schemaType) {
	add := func(name string, s symbol) {
		if key := words.Folded(name); !slices.Contains(p.declared[key], s) {
			p.declared[key] = append(p.declared[key], s)
		}
	}
	own := t.owner().facts().Name
	outer, short := syntax.Split(own)
	add(own, t.owner())
	for _, field := range t.fields {
		add(own+field.Name, field.owner())
		if field.Target == "" && field.Name == strings.ToUpper(field.Name) { // generators respell the values of enums
			add(own+strings.TrimPrefix(field.Name, strings.ToUpper(words.Snake(short))), field.owner())
			add(outer+field.Name, field.owner())
		}
		if t.Schema == naming.Services {
			key := words.Folded(field.Name)
			p.procedures[key] = append(p.procedures[key], &procedure{
				service: t.Type, name: field.Name, declaration: field.owner(),
			})
		}
	}
}

// The affixes that generators give the names of types and of their members.
var (
	typeSuffixes   = []string{"", "schema", "orbuilder", "builder", "json"}
	memberPrefixes = []string{"", "get", "set", "has", "clear", "addall", "add", "put", "mutable"}
	memberSuffixes = []string{"", "list", "count", "map", "bytes", "value", "case"}
	clientSuffixes = []string{"blockingstub", "futurestub", "stub", "client"}
	serverSuffixes = []string{"server", "handler", "servicer", "implbase", "base"}
)

// readStubs finds what each symbol of a generated file stands for.
func (p *protobuf) readStubs(f *file) {
	for i := 1; i < len(f.Symbols); i++ {
		s := symbol{f, i}
		holder, name := syntax.Split(s.facts().Name)
		typeName := words.Folded(index.Ref{Name: holder}.Member())
		if service, ok := cutAny(typeName, clientSuffixes); ok && isFieldOrCode(s) {
			if called := p.procedureOf(s, service, holder, name); called != nil {
				p.generated[s.ref()] = generated{called.declaration, called}
			}
		} else if service, ok := cutAny(typeName, serverSuffixes); ok && s.facts().Kind == index.KindMethod {
			if served := p.procedureOf(s, strings.TrimPrefix(service, "unimplemented"), holder, name); served != nil {
				served.stubs = append(served.stubs, s)
			}
		}
		if _, isKnown := p.generated[s.ref()]; !isKnown {
			if declaration, ok := p.declarationOf(s); ok {
				p.generated[s.ref()] = generated{declaration: declaration}
			}
		}
	}
}

func cutAny(name string, suffixes []string) (string, bool) {
	for _, suffix := range suffixes {
		if rest, ok := strings.CutSuffix(name, suffix); ok && rest != "" {
			return rest, true
		}
	}
	return "", false
}

// procedureOf returns the procedure of a generated method. If the project lacks its schema, the method tells of one.
func (p *protobuf) procedureOf(method symbol, service, holder, name string) *procedure {
	key := words.Folded(name)
	for _, key := range []string{key, strings.TrimSuffix(key, "async")} {
		for _, known := range p.procedures[key] {
			isOwn := known.declaration.file == nil || isSourceOf(known.declaration.file, method.file)
			if words.Folded(known.serviceName()) == service && (isOwn || len(p.procedures[key]) == 1) {
				return known
			}
		}
	}
	typeName := index.Ref{Name: holder}.Member()
	if len(p.declared[service]) > 0 || !syntax.IsCapitalized(name) ||
		!strings.EqualFold(typeName[:len(service)], service) {
		return nil
	}
	found := &procedure{service: words.Pascal(typeName[:len(service)]), name: name}
	p.procedures[key] = append(p.procedures[key], found)
	return found
}

// isSourceOf reports whether a generated file comes from a schema, as far as it says.
func isSourceOf(schema, stubs *file) bool {
	return stubs.naming.Origin == "" || strings.HasSuffix("/"+schema.Path, "/"+path.Clean(stubs.naming.Origin))
}

// declarationOf returns the message, the enum or the field that a generated symbol is named for.
func (p *protobuf) declarationOf(s symbol) (symbol, bool) {
	isMember := isFieldOrCode(s)
	for name, more := s.facts().Name, true; more; _, name, more = strings.Cut(name, ".") { // a class may hold them all
		for _, candidate := range respellings(name) {
			found := slices.DeleteFunc(slices.Clone(p.declared[candidate]), func(d symbol) bool {
				return isMember && d.facts().Kind.IsType()
			})
			if i := slices.IndexFunc(found, func(d symbol) bool { return isSourceOf(d.file, s.file) }); i >= 0 {
				return found[i], true
			} else if len(found) == 1 && !p.hasSource(s.file) {
				return found[0], true
			}
		}
	}
	return symbol{}, false
}

func (p *protobuf) hasSource(stubs *file) bool {
	return slices.ContainsFunc(p.all, func(t *schemaType) bool { return isSourceOf(t.file, stubs) })
}

// respellings returns the folded names of what a generated name may have been made from, the nearest first.
func respellings(name string) (names []string) {
	holder, member := syntax.Split(name)
	holder, member = words.Folded(holder), words.Folded(member)
	for _, typeSuffix := range typeSuffixes {
		if holder == "" {
			names = append(names, strings.TrimSuffix(member, typeSuffix))
			continue
		}
		typeName, ok := strings.CutSuffix(holder, typeSuffix)
		if !ok {
			continue
		}
		for _, prefix := range memberPrefixes {
			for _, suffix := range memberSuffixes {
				rest, hasPrefix := strings.CutPrefix(member, prefix)
				if rest, hasSuffix := strings.CutSuffix(rest, suffix); hasPrefix && hasSuffix && rest != "" {
					names = append(names, typeName+rest)
				}
			}
		}
	}
	return append(names, holder+member, holder) // the field of a wrapper that is itself named for one
}

// findHandlers adds the methods of a file that serve procedures.
func (p *protobuf) findHandlers(f *file) {
	for i := range f.Symbols {
		method := symbol{f, i}
		if method.facts().Kind != index.KindMethod || method.isTest() {
			continue
		}
		for _, served := range p.procedures[words.Folded(method.ref().Member())] {
			if p.serves(method, served) {
				served.addHandler(method)
			}
		}
	}
	for _, call := range f.naming.Calls {
		handler := cmp.Or(p.symbols[call.Holder], f.at(call.Place).owner())
		for _, served := range p.procedures[words.Folded(call.Text)] {
			if call.IsServed && !handler.isTest() && strings.Contains(call.Client, words.Folded(served.serviceName())) {
				served.addHandler(handler)
			}
		}
	}
}

func (p *procedure) addHandler(handler symbol) {
	p.handlers = append(p.handlers, handler)
	handler.provide(p.key(), index.ByRoute)
	if p.declaration.file != nil {
		handler.declaration().infer(p.declaration.ref(), index.Read, index.BySchema)
	}
}

// serves reports whether a method of a procedure's name has the form of a generated one, or is in a class that extends
// the service's.
func (p *protobuf) serves(method symbol, served *procedure) bool {
	holder, _ := syntax.Split(method.facts().Name)
	isStub := func(ref index.Ref) bool {
		return slices.ContainsFunc(served.stubs, func(stub symbol) bool {
			class, _ := syntax.Split(stub.facts().Name)
			return ref == index.Ref{Path: stub.Path, Name: class}
		})
	}
	for _, use := range method.notable {
		if use.Kind&index.Extend != 0 && method.Symbols[use.From].Name == holder && isStub(use.To) {
			return true
		}
	}
	for _, heir := range method.wiring.Heirs {
		service, _ := cutAny(words.Folded(heir.Base), serverSuffixes)
		if method.Symbols[heir.Class].Name == holder && service == words.Folded(served.serviceName()) {
			return true
		}
	}
	return slices.ContainsFunc(served.stubs, func(stub symbol) bool {
		own := p.signatureOf(method)
		return stub.Language == method.Language && own != 0 && own == p.signatureOf(stub)
	})
}

// signatureOf returns the hash of a method's signature, in a language whose types fit by their methods alone.
// Otherwise it is zero.
func (p *protobuf) signatureOf(method symbol) uint64 {
	if p.signatures == nil {
		p.signatures = map[index.Ref]uint64{}
		for _, f := range p.files {
			for _, shape := range f.Shapes {
				for _, m := range shape.Methods {
					p.signatures[m.Decl] = m.Signature
				}
			}
		}
	}
	return p.signatures[method.ref()]
}

// addUsers makes each use of generated code one of what that was generated from, and joins the calls of procedures.
func (p *protobuf) addUsers(f *file) {
	for i := range f.Uses {
		u := use{&f.Uses[i], f}
		g, ok := p.generated[u.To]
		switch {
		case !ok || isJoined(*u.Use) || u.Kind&(index.Import|index.Unwritten|index.Override) != 0:
		case g.procedure != nil:
			g.procedure.addCall(u.site())
		default:
			u.site().spell(g.declaration.ref(), cmp.Or(u.Kind&index.Write, index.Read), index.BySchema)
			if called := p.declaredAs(g.declaration); called != nil && u.Kind&index.Call != 0 {
				called.addCall(u.site())
			}
		}
	}
	for _, call := range f.naming.Calls {
		if call.IsServed {
			continue
		}
		for _, called := range p.procedures[strings.TrimSuffix(words.Folded(call.Text), "async")] {
			client := call.Client
			if holder, ok := p.symbols[call.Holder]; ok {
				client += words.Folded(holder.facts().Signature)
			}
			service := words.Folded(called.serviceName())
			if strings.Contains(client, service) &&
				(strings.Contains(client, "client") || strings.Contains(client, "stub")) {
				called.addCall(f.at(call.Place))
			} else if len(called.handlers) > 0 {
				f.at(call.Place).require(match{space: index.Routes, origin: index.ByRoute, keys: []index.Ref{called.key()}})
			}
		}
	}
}

// declaredAs returns the procedure that a symbol declares, or nil.
func (p *protobuf) declaredAs(s symbol) *procedure {
	for _, known := range p.procedures[words.Folded(s.ref().Member())] {
		if known.declaration == s {
			return known
		}
	}
	return nil
}

func (p *procedure) addCall(at site) {
	if p.declaration.file != nil {
		at.spell(p.declaration.ref(), index.Call, index.BySchema)
	}
	if len(p.handlers) > 0 {
		at.require(match{space: index.Routes, origin: index.ByRoute, keys: []index.Ref{p.key()}, isSure: true})
	}
	for _, handler := range p.handlers {
		at.infer(handler.ref(), index.Call, index.ByRoute)
	}
}
