package rust

import (
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks: []wiring.Framework{axum, actix, clients},
	Receivers:  []string{"self"},
	PlainBases: []string{"allow", "cfg", "cfg_attr", "derive", "doc", "must_use", "non_exhaustive", "repr"},
	PlainCalls: []string{"Err", "Ok", "and_then", "filter_map", "flat_map", "map_err", "map_or", "unwrap_or_else"},
}

const verbs = "get post put patch delete head options"

var axum = wiring.Framework{Name: "axum", Needs: []string{"axum"}, Rules: []wiring.Rule{
	{Names: "Router.new", Does: wiring.NewRouter},
	{Names: verbs + " any", Does: wiring.Handle, Fresh: true, Handler: "0", Amend: withFunction},
	{Names: "route nest nest_service", Does: wiring.Attach, Path: "0", Children: "1"},
	{Names: "merge", Does: wiring.Attach, Children: "0"},
	{Names: "layer route_layer", Does: wiring.Use, Guards: "0"},
	{Names: "with_state fallback into_make_service", Does: wiring.Pass},
}}

var actix = wiring.Framework{Name: "actix-web", Needs: []string{"actix"}, Rules: []wiring.Rule{
	{Names: "App.new web.get web.post web.put web.patch web.delete web.head web.route", Does: wiring.NewRouter},
	{Names: "web.scope web.resource", Does: wiring.NewRouter, Path: "0"},
	{Names: "to", Does: wiring.Handle, Handler: "0"},
	{Names: "route service", Does: wiring.Attach, Path: "0", Children: "last"},
	{Names: "configure", Does: wiring.Group, Handler: "0", GivesReceiver: true},
	{Names: "wrap", Does: wiring.Use, Guards: "0"},
	{Names: "app_data name guard default_service", Does: wiring.Pass},
	{Names: verbs, Does: wiring.Handle, Decorates: true, Sure: true, Path: "0"},
	{Names: "route", Does: wiring.Handle, Decorates: true, Sure: true, Path: "0", Methods: "method"},
}}

// clients holds reqwest, and the requests that tests build.
var clients = wiring.Framework{Rules: []wiring.Rule{
	{Names: verbs, Does: wiring.Send, Path: "0"},
	{Names: "uri with_uri", Does: wiring.Send, Sure: true, Path: "0", Methods: "chain", Method: "GET"},
}}

// withFunction tells get(handler) from the methods of collections and clients.
func withFunction(call, _ *syntax.Expr) *syntax.Expr {
	if call.Of.Is(syntax.Select) && !call.Of.Of.Is(syntax.Call) && call.Of.Of.Callee() != "routing" {
		return nil
	}
	return call
}
