package index

// The stored layout of one file's facts. To store a new field, add a line for it here.

import "ripple/internal/codec"

func codeFile(c *codec.Codec, f *File) {
	codec.String(c, &f.Path)
	codec.String(c, &f.Language)
	codec.Number(c, &f.Hash)
	codec.List(c, &f.Symbols, codeSymbol)
	codec.List(c, &f.Uses, codeUse)
	codec.List(c, &f.Shapes, codeShape)
	codec.List(c, &f.Comments, codeSpan)
	codec.List(c, &f.Strings, codeSpan)
	codeSpan(c, &f.Doc)
	codec.String(c, &f.Loose)
	codeGaps(c, &f.Gaps)
	codec.Bool(c, &f.Pending)
	codec.Bytes(c, &f.Wiring)
	codec.Bytes(c, &f.Naming)
	codec.Bytes(c, &f.Memo)
}

func codeSpan(c *codec.Codec, s *Span) {
	codec.Number(c, &s.Start)
	codec.Number(c, &s.End)
}

func codeSymbol(c *codec.Codec, s *Symbol) {
	codec.String(c, &s.Name)
	codec.Number(c, &s.Kind)
	codec.Number(c, &s.Flags)
	codec.List(c, &s.Decls, codeDecl)
	codec.List(c, &s.Slots, codec.String)
	codec.String(c, &s.Signature)
	codec.Number(c, &s.SignatureHash)
	codec.Number(c, &s.CodeHash)
	codec.Number(c, &s.Size)
	codec.List(c, &s.Terms, codec.Number)
}

func codeDecl(c *codec.Codec, d *Decl) {
	for _, field := range [...]*int{&d.Start, &d.Name, &d.Body, &d.End, &d.StartLine, &d.NameLine, &d.EndLine} {
		codec.Number(c, field)
	}
}

func codeUse(c *codec.Codec, u *Use) {
	codec.Number(c, &u.From)
	codeRef(c, &u.To)
	codec.Number(c, &u.Kind)
	codec.Number(c, &u.Origin)
	codec.Number(c, &u.Line)
	codec.Number(c, &u.Col)
	codec.Bool(c, &u.Passive)
}

func codeShape(c *codec.Codec, s *Shape) {
	codeRef(c, &s.Type)
	codec.Bool(c, &s.Interface)
	codec.List(c, &s.Methods, codeMethod)
}

func codeMethod(c *codec.Codec, m *Method) {
	codec.String(c, &m.Name)
	codec.Number(c, &m.Signature)
	codeRef(c, &m.Decl)
	hasForm := m.Form != nil
	codec.Bool(c, &hasForm)
	if hasForm && m.Form == nil {
		m.Form = new(Form)
	}
	if hasForm {
		codec.Number(c, &m.Form.Least)
		codec.Number(c, &m.Form.Most)
		codec.List(c, &m.Form.Types, func(c *codec.Codec, members *[]uint32) { codec.List(c, members, codec.Number) })
	}
}

func codeRef(c *codec.Codec, r *Ref) {
	codec.String(c, &r.Path)
	codec.String(c, &r.Name)
	codec.Number(c, &r.Space)
}
