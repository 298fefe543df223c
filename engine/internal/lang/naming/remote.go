package naming

// This file reads the two ends of calls between programs: the clients of services, and GraphQL's resolvers.

import (
	"cmp"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var (
	generator  = lazy.Regexp(`protoc|protobuf|(?i:protocol (?:buffer )?compiler)|gRPC`)
	sourceFile = lazy.Regexp(`[\w./-]+\.proto\b`)
)

// readOrigin notes whether a generated file comes from Protocol Buffers, as its first comments say.
func (r *Reader) readOrigin() {
	const maxHeader = 4000
	header := r.Text.Content[:min(len(r.Text.Content), maxHeader)]
	r.Stubs = generator().MatchString(header)
	if r.Stubs {
		r.Origin = sourceFile().FindString(header)
	}
}

// readRemoteCall records a call on what is called a client or a stub, or was made by something that is.
func (r *Reader) readRemoteCall(call *syntax.Expr) {
	const maxLength = 120
	if !call.Of.Is(syntax.Select) || call.Of.Of == nil || len(r.Meanings(call.Of.At)) > 0 {
		return
	}
	receiver := call.Of.Of
	client := r.Spelling(receiver)
	if value := r.ValueOf(receiver); value != nil {
		client += " " + r.Spelling(value)
	} else if parameter := r.parameterOf(receiver); parameter != nil {
		client += " " + r.Spelling(parameter)
	}
	client = strings.ToLower(client[:min(len(client), maxLength)])
	if strings.Contains(client, "client") || strings.Contains(client, "stub") || strings.Contains(client, "service") {
		r.Calls = append(r.Calls, RemoteCall{
			Name: r.NameOf(call.Of), Client: words.Folded(client), Holder: r.NodeOf(receiver),
		})
	}
}

// AddHandler records that a function, or else the code at an offset, serves a service's procedure.
func (r *Reader) AddHandler(offset int, function wiring.Node, service, procedure string) {
	r.Calls = append(r.Calls, RemoteCall{Name{r.PlaceAt(offset), procedure}, words.Folded(service), function, true})
}

// Resolvers says how code declares a GraphQL schema.
type Resolvers struct {
	Needs string // words of which a file must hold one

	Types    string // the decorators and the bases of a class that is a type
	Prefix   string // that a method has before the name of the field that it resolves
	Suffix   string // that such a class may have after the type's name
	Declarer string // a call in such a class that declares the field which it is given

	// Fields gives, for each decorator of a method that resolves a field, the type of that. With none, it
	// is the type in the decorator Holder of the method's class, or else that of its first parameter.
	Fields map[string]string
	Holder string
}

// readResolverClass records a class that is a type, with its members as fields.
func (r *Reader) readResolverClass(class *syntax.Expr) {
	rules := &r.Resolvers
	isType := func(e *syntax.Expr) bool { return isAmong(e.Callee(), rules.Types) }
	if !anyOf(class.Decorators, isType) && !anyOf(class.Params, isType) || !r.Holds(rules.Needs) {
		return
	}
	name := cmp.Or(strings.TrimSuffix(class.Text, rules.Suffix), class.Text)
	r.Members = append(r.Members, Member{Place: r.PlaceAt(class.At), Schema: Graph, Type: name})
	add := func(at int, field string) {
		r.Members = append(r.Members, Member{Place: r.PlaceAt(at), Schema: Graph, Type: name, Name: words.Camel(field)})
	}
	for _, symbol := range r.File.Symbols[r.OwnerAt(class.At)+1:] {
		parent, member := syntax.Split(symbol.Name)
		if parent == r.File.Symbols[r.OwnerAt(class.At)].Name && !strings.HasPrefix(member, "_") {
			add(symbol.Decls[0].Name, strings.TrimPrefix(member, rules.Prefix))
		}
	}
	for _, e := range class.Args {
		if e.Is(syntax.Call) && e.Callee() == rules.Declarer && e.Arg(0).Is(syntax.Literal) {
			add(r.offsetOf(e.Arg(0)), e.Arg(0).Text)
		}
	}
}

// readResolver records a function that a decorator makes the resolver of a field.
func (r *Reader) readResolver(function *syntax.Expr) {
	for _, decorator := range function.Decorators {
		typ, isResolver := r.Resolvers.Fields[decorator.Callee()]
		if !isResolver || !r.Holds(r.Resolvers.Needs) {
			continue
		}
		typ = cmp.Or(TextOf(Keyword(decorator, "typeName")), typ, r.holderType())
		if typ == "" && len(function.Params) > 0 {
			typ = r.typeIn(function.Params[0])
		}
		name := cmp.Or(TextOf(decorator.Arg(0)), TextOf(Keyword(decorator, "name field value")), function.Text)
		if typ != "" {
			r.Members = append(r.Members, Member{
				Place: r.PlaceAt(function.At), Schema: Graph, Type: typ, Name: name,
				Target: r.typeIn(decorator.Arg(0)),
			})
		}
	}
}

// holderType returns the type for which the class at hand resolves fields, or "".
func (r *Reader) holderType() string {
	if r.class == nil {
		return ""
	}
	for _, decorator := range r.class.Decorators {
		if isAmong(decorator.Callee(), r.Resolvers.Holder) {
			return cmp.Or(TextOf(decorator.Arg(0)), r.typeIn(decorator.Arg(0)))
		}
	}
	return ""
}

// typeIn returns the name of the first of the project's types that an expression names, or "".
func (r *Reader) typeIn(e *syntax.Expr) string {
	if e == nil {
		return ""
	}
	for offset, word := range words.All(r.Spelling(e)) {
		if m, ok := r.symbolAt(e.Start + offset); ok && m.Kind.IsType() {
			return word
		}
	}
	return ""
}

// anyOf reports whether any of some expressions passes a test, or any part of one that only groups others.
func anyOf(list []*syntax.Expr, test func(*syntax.Expr) bool) bool {
	for _, e := range list {
		if test(e) || e.Is(syntax.Other) && anyOf(e.Args, test) {
			return true
		}
	}
	return false
}
