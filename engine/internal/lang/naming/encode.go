package naming

import "ripple/internal/codec"

func codeFacts(c *codec.Codec, f *Facts) {
	codec.List(c, &f.Alterations, func(c *codec.Codec, a *Alteration) {
		codePlace(c, &a.Place)
		codec.Number(c, &a.Op)
		codeStrings(c, &a.Table, &a.Column, &a.To, &a.Schema)
	})
	codec.List(c, &f.Queries, func(c *codec.Codec, q *Query) {
		codec.List(c, &q.Fragments, func(c *codec.Codec, f *Fragment) {
			codec.List(c, &f.Tables, codeQualified)
			codec.List(c, &f.Columns, codeQualified)
		})
	})
	codec.List(c, &f.Members, func(c *codec.Codec, m *Member) {
		codePlace(c, &m.Place)
		codec.Number(c, &m.Schema)
		codeStrings(c, &m.Type, &m.Name, &m.Target, &m.Stored, &m.Reverse)
	})
	codec.List(c, &f.Steps, func(c *codec.Codec, s *Step) {
		codeName(c, &s.Name)
		codec.Number(c, &s.Schema)
		codec.Number(c, &s.After)
		codec.Number(c, &s.Symbol)
	})
	codec.List(c, &f.Calls, func(c *codec.Codec, call *RemoteCall) {
		codeName(c, &call.Name)
		codec.String(c, &call.Client)
		codec.Number(c, &call.Holder)
		codec.Bool(c, &call.IsServed)
	})
	codec.List(c, &f.Events, codeEvent)
	codec.List(c, &f.Keys, func(c *codec.Codec, k *Key) {
		codePlace(c, &k.Place)
		codec.Number(c, &k.Ref.Space)
		codec.String(c, &k.Ref.Name)
		codec.Number(c, &k.Kind)
		codec.Number(c, &k.Provider)
	})
	codec.List(c, &f.Lookups, codePlace)
	codec.List(c, &f.Constants, codeName)
	codec.String(c, &f.Revision)
	codec.List(c, &f.Follows, codec.String)
	codec.Bool(c, &f.Stubs)
	codec.String(c, &f.Origin)
}

func codeEvent(c *codec.Codec, e *Event) {
	codeName(c, &e.Name)
	codec.Number(c, &e.Symbol)
	codec.Number(c, &e.Emitter)
	codec.Number(c, &e.Stage)
	codec.Bool(c, &e.IsHeard)
	codec.Number(c, &e.Handler)
	codeNumbers(c, &e.Closure.From, &e.Closure.Line, &e.Closure.Col, &e.Closure.EndLine, &e.Closure.EndCol)
}

func codeQualified(c *codec.Codec, q *Qualified) {
	codeName(c, &q.Name)
	codec.String(c, &q.Qualifier)
}

func codeName(c *codec.Codec, n *Name) {
	codePlace(c, &n.Place)
	codec.String(c, &n.Text)
}

func codePlace(c *codec.Codec, p *Place) { codeNumbers(c, &p.From, &p.Line, &p.Col) }

func codeNumbers(c *codec.Codec, numbers ...*int) {
	for _, n := range numbers {
		codec.Number(c, n)
	}
}

func codeStrings(c *codec.Codec, texts ...*string) {
	for _, text := range texts {
		codec.String(c, text)
	}
}
