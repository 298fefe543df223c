package schema

// This file reads the paths at which a gateway serves procedures over plain HTTP.

import (
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/urlpath"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A binding is one of those paths.
type binding struct {
	method, path string
	at           int // the offset of its procedure's name
}

const httpOption = "google.api.http"

func (p *protoReader) readBindings(procedure *ast.RPCNode) {
	for _, decl := range procedure.Decls {
		option, ok := decl.(*ast.OptionNode)
		if !ok || strings.TrimPrefix(string(option.Name.Parts[0].Name.AsIdentifier()), ".") != httpOption {
			continue
		}
		p.readRule(p.span(procedure.Name).Start, option.Name.Parts[len(option.Name.Parts)-1], option.Val)
	}
}

// readRule reads one field of a rule. It may hold further rules.
func (p *protoReader) readRule(at int, field *ast.FieldReferenceNode, value ast.ValueNode) {
	switch v := value.(type) {
	case *ast.MessageLiteralNode:
		for _, inner := range v.Elements {
			p.readRule(at, inner.Name, inner.Val)
		}
	case *ast.ArrayLiteralNode:
		for _, item := range v.Elements {
			p.readRule(at, field, item)
		}
	case ast.StringValueNode:
		if method := strings.ToUpper(field.Value()); slices.Contains(wiring.Verbs, method) {
			p.bindings = append(p.bindings, binding{method, plainPath(v.AsString()), at})
		}
	}
}

var variable = lazy.Regexp(`\{([\w.]+)(?:=([^{}]*))?\}`)

// plainPath spells out the variables that take several segments, as {name=shelves/*} does.
func plainPath(template string) string {
	plain := variable().ReplaceAllStringFunc(template, func(text string) string {
		match := variable().FindStringSubmatch(text)
		name := index.Ref{Name: match[1]}.Member()
		if match[2] == "" {
			return "{" + name + "}"
		}
		return strings.NewReplacer("**", "{"+name+"...}", "*", "{"+name+"}").Replace(match[2])
	})
	return urlpath.KeepColons(plain)
}

// addRoutes gives the file a route for each binding, whose handler is the procedure's declaration.
func (p *protoReader) addRoutes(r *naming.Reader) {
	var facts wiring.Facts
	for _, b := range p.bindings {
		place := r.PlaceAt(b.at)
		procedure := index.Ref{Path: p.Path, Name: p.File.Symbols[place.From].Name}
		facts.Routes = append(facts.Routes, wiring.Route{
			Site:   wiring.Site{From: place.From, Line: place.Line, Col: place.Col},
			Router: wiring.SharedNode(p.Path), Sure: true, Handlers: []wiring.Node{wiring.SymbolNode(procedure)},
			Methods: []wiring.Text{{{Literal: b.method}}}, Path: wiring.Text{{Literal: b.path}},
		})
	}
	p.File.Wiring = facts.Encode()
}
