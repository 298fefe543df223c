package schema

import (
	"path"
	"strings"

	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A protoReader declares the messages, enums and services of one file.
type protoReader struct {
	*syntax.Document
	file     *ast.FileNode
	pkg      string
	members  []naming.Member
	offsets  []int // of their names
	bindings []binding
}

func readProto(d *syntax.Document) func(*naming.Reader) {
	onError := func(err reporter.ErrorWithPos) error {
		noteFault(d, err.GetPosition().Offset)
		return nil // so that the parser goes on
	}
	handler := reporter.NewHandler(reporter.NewReporter(onError, nil))
	file, _ := parser.Parse(d.Path, strings.NewReader(d.Text.Content), handler) // its errors have been noted
	p := &protoReader{Document: d, file: file}
	for _, decl := range file.Decls {
		if pkg, ok := decl.(*ast.PackageNode); ok {
			p.pkg = string(pkg.Name.AsIdentifier())
		}
	}
	for _, decl := range file.Decls {
		p.read(decl, "")
	}
	return func(r *naming.Reader) {
		for i, m := range p.members {
			m.Place = r.PlaceAt(p.offsets[i])
			r.Members = append(r.Members, m)
		}
		p.addRoutes(r)
	}
}

func (p *protoReader) read(node ast.Node, holder string) {
	switch n := node.(type) {
	case *ast.MessageNode:
		readAll(p, n.Decls, p.addType(naming.Messages, holder, n.Name, n))
	case *ast.EnumNode:
		readAll(p, n.Decls, p.addType(naming.Messages, holder, n.Name, n))
	case *ast.ServiceNode:
		readAll(p, n.Decls, p.addType(naming.Services, holder, n.Name, n))
	case *ast.OneofNode:
		heading := syntax.Span{Start: p.span(n).Start, End: p.span(n.Name).End}
		p.addField(naming.Messages, holder, n.Name, heading, nil)
		readAll(p, n.Decls, holder)
	case *ast.FieldNode:
		p.addField(naming.Messages, holder, n.Name, p.span(n), n.FldType)
	case *ast.MapFieldNode:
		p.addField(naming.Messages, holder, n.Name, p.span(n), n.MapType.ValueType)
	case *ast.EnumValueNode:
		p.addField(naming.Messages, holder, n.Name, p.span(n), nil)
	case *ast.RPCNode:
		p.addField(naming.Services, holder, n.Name, p.span(n), n.Input.MessageType)
		p.addMember(naming.Services, holder, n.Name, n.Output.MessageType)
		p.readBindings(n)
	}
}

func readAll[N ast.Node](p *protoReader, nodes []N, holder string) {
	for _, n := range nodes {
		p.read(n, holder)
	}
}

func (p *protoReader) span(n ast.Node) syntax.Span {
	info := p.file.NodeInfo(n)
	return syntax.Span{Start: info.Start().Offset, End: info.Start().Offset + len(info.RawText())}
}

// addType declares a type, and returns its name within the file.
func (p *protoReader) addType(schema naming.Schema, holder string, name *ast.IdentNode, whole ast.Node) string {
	declareType(p.Document, holder, name.Val, p.span(name).Start, p.span(whole))
	own := syntax.Join(holder, name.Val)
	p.members = append(p.members, naming.Member{Schema: schema, Type: syntax.Join(p.pkg, own)})
	p.offsets = append(p.offsets, p.span(name).Start)
	return own
}

func (p *protoReader) addField(
	schema naming.Schema, holder string, name *ast.IdentNode, span syntax.Span, target ast.IdentValueNode,
) {
	if name != nil {
		declareField(p.Document, holder, name.Val, p.span(name).Start, span)
		p.addMember(schema, holder, name, target)
	}
}

func (p *protoReader) addMember(schema naming.Schema, holder string, name *ast.IdentNode, target ast.IdentValueNode) {
	m := naming.Member{Schema: schema, Type: syntax.Join(p.pkg, holder), Name: name.Val}
	if target != nil {
		m.Target = string(target.AsIdentifier())
	}
	p.members = append(p.members, m)
	p.offsets = append(p.offsets, p.span(name).Start)
}

// generatedNames is [lang.Names.Generated]. The value of an enum loses the prefix that repeats the enum's name.
func generatedNames(field index.Ref) []string {
	holder, name := syntax.Split(field.Name)
	if path.Ext(field.Path) != ".proto" {
		return nil
	}
	if name == strings.ToUpper(name) {
		_, enum := syntax.Split(holder)
		short := strings.TrimPrefix(name, strings.ToUpper(words.Snake(enum))+"_")
		return []string{short, words.Pascal(strings.ToLower(short))}
	}
	const forms = "has* Has* clear* get*List set*List get*Count get*Map addAll*"
	return strings.Fields(strings.ReplaceAll(forms, "*", words.Pascal(name)))
}
