package wiring

import "ripple/internal/codec"

func codeFacts(c *codec.Codec, f *Facts) {
	codec.List(c, &f.Flows, func(c *codec.Codec, f *Flow) {
		codeNodes(c, &f.To, &f.From)
		codec.Number(c, &f.By)
	})
	codec.List(c, &f.Calls, func(c *codec.Codec, i *Invocation) {
		codeSite(c, &i.Site)
		codeNodes(c, &i.Callee)
	})
	codec.List(c, &f.Closures, func(c *codec.Codec, closure *Closure) {
		codeSite(c, &closure.Site)
		codeNodes(c, &closure.Node)
	})
	codec.List(c, &f.Constants, func(c *codec.Codec, constant *Constant) {
		codeNodes(c, &constant.Node, &constant.Function)
		codeText(c, &constant.Text)
	})
	codec.List(c, &f.Routers, codeRouter)
	codec.List(c, &f.Mounts, codeMount)
	codec.List(c, &f.Routes, codeRoute)
	codec.List(c, &f.Guards, codeGuard)
	codec.List(c, &f.Clients, func(c *codec.Codec, client *Client) {
		codeNodes(c, &client.Node)
		codec.List(c, &client.App, codec.Number)
		codeText(c, &client.Base)
	})
	codec.List(c, &f.Requests, codeRequest)
	codec.List(c, &f.Supplies, func(c *codec.Codec, s *Supply) {
		codeSite(c, &s.Site)
		codeNodes(c, &s.Callee)
		codec.List(c, &s.Args, codeArgument)
		codec.List(c, &s.Handlers, codec.Number)
	})
	codec.List(c, &f.Patterns, func(c *codec.Codec, p *Pattern) {
		codeSite(c, &p.Site)
		codec.Number(c, &p.Key.Space)
		codec.String(c, &p.Key.Name)
	})
	codec.List(c, &f.Heirs, func(c *codec.Codec, h *Heir) {
		codec.Number(c, &h.Class)
		codec.String(c, &h.Base)
		codec.String(c, &h.Verbs)
	})
	codec.List(c, &f.Handovers, func(c *codec.Codec, h *Handover) {
		codeNodes(c, &h.Node)
		codec.String(c, &h.Taker)
		codec.Bool(c, &h.IsImported)
	})
	codec.List(c, &f.Unscoped, codec.Number)
	codec.List(c, &f.Overrides, codec.Number)
}

func codeNodes(c *codec.Codec, nodes ...*Node) {
	for _, n := range nodes {
		codec.Number(c, n)
	}
}

func codeSite(c *codec.Codec, s *Site) {
	for _, field := range [...]*int{&s.From, &s.Line, &s.Col, &s.EndLine, &s.EndCol} {
		codec.Number(c, field)
	}
}

func codeText(c *codec.Codec, t *Text) {
	codec.List(c, t, func(c *codec.Codec, p *Part) {
		codec.String(c, &p.Literal)
		codeNodes(c, &p.Node)
		if codec.Number(c, &p.Form); p.Form != 0 {
			codec.String(c, &p.Name)
			codec.Number(c, &p.Index)
			codec.List(c, &p.Args, codeArgument)
		}
	})
}

func codeArgument(c *codec.Codec, a *Argument) {
	codec.String(c, &a.Name)
	codeText(c, &a.Text)
}

func codeRouter(c *codec.Codec, r *Router) {
	codeNodes(c, &r.Node, &r.Class)
	codec.String(c, &r.Module)
	codec.Number(c, &r.Role)
	codec.Number(c, &r.Matching)
	codec.List(c, &r.Tokens, codeArgument)
	codec.List(c, &r.Args, codeArgument)
	codeText(c, &r.Prefix)
	codeText(c, &r.Name)
	codec.String(c, &r.Method)
	codec.Bool(c, &r.AtStart)
	codec.List(c, &r.Spared, codec.String)
}

func codeMount(c *codec.Codec, m *Mount) {
	codeSite(c, &m.Site)
	codec.Number(c, &m.Turn)
	codeNodes(c, &m.Parent, &m.Child)
	codeText(c, &m.Prefix)
	codec.Bool(c, &m.Replaces)
	codec.Bool(c, &m.IsDefault)
	codec.String(c, &m.Folder)
}

func codeRoute(c *codec.Codec, r *Route) {
	codeSite(c, &r.Site)
	codeNodes(c, &r.Router, &r.Kept, &r.Unless)
	codec.Number(c, &r.Turn)
	codec.List(c, &r.Methods, codeText)
	codeText(c, &r.Path)
	codeText(c, &r.Name)
	codec.List(c, &r.Handlers, codec.Number)
	codec.Bool(c, &r.Subtree)
	codec.Bool(c, &r.Sure)
	codec.String(c, &r.Member)
	codec.List(c, &r.Actions, codec.String)
	codec.List(c, &r.Tokens, codeArgument)
	codec.String(c, &r.Query)
	codec.Number(c, &r.Matching)
	codec.List(c, &r.Hooks, codec.String)
	codec.String(c, &r.Class)
	codec.List(c, &r.Lacking, codec.String)
}

func codeGuard(c *codec.Codec, g *Guard) {
	codeSite(c, &g.Site)
	codeNodes(c, &g.Router)
	codec.List(c, &g.Nodes, codec.Number)
	codeText(c, &g.Path)
	codec.Bool(c, &g.Ordered)
	codeSite(c, &g.Only)
	codec.String(c, &g.Member)
	codec.String(c, &g.Folder)
	codec.List(c, &g.For, codec.String)
	codec.List(c, &g.Except, codec.String)
}

func codeRequest(c *codec.Codec, r *Request) {
	codeSite(c, &r.Site)
	codec.List(c, &r.Client, codec.Number)
	codec.List(c, &r.App, codec.Number)
	codeText(c, &r.Method)
	codeText(c, &r.URL)
	codec.List(c, &r.Table, codeText)
	codec.String(c, &r.Usual)
	codec.Bool(c, &r.Follows)
	codec.Bool(c, &r.Sure)
}
