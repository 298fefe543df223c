package python

import (
	"cmp"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks:  []wiring.Framework{decorated, fastAPI, starlette, flask, django, restFramework, clients},
	Lookup:      lang.Pattern(`getattr\(|globals\(\)|locals\(\)|vars\(|__dict__|methodcaller`),
	OwnLookup:   lang.Pattern(`getattr\((?:self|cls), *[a-z_][\w.\[\]]*(?:\(\))? *[,)]|globals\(\)\[[\w.]+\]`),
	OtherLookup: lang.Pattern(`getattr\([\w.]+(?:\(\))?, *[a-z_][\w.\[\]]*(?:\(\))? *[,)]|getmembers\(`),
	Walk: lang.Pattern(`(?:iter_modules|walk_packages)\((?:[\w.]*?(\w+)\.__path__)?|` +
		`import_module\(f?["'](?:\{__(?:name|package)__\})?\.[{%"']`),
	Receivers: []string{"self", "cls"},
	PlainBases: strings.Fields(`ABC ABCMeta BaseException Enum Exception Flag Generic IntEnum IntFlag NamedTuple Protocol StrEnum
		TypedDict AssertionError OSError KeyError LookupError RuntimeError TypeError ValueError Warning dict float int list object set str tuple
		dataclass define final frozen runtime_checkable total_ordering unique`),
	PlainCalls: append(strings.Fields(`TypeVar all any asdict bool callable copy deepcopy dict getattr hasattr id isinstance issubclass
		len max min next print replace repr set signature sort str sub sum super tuple type update_wrapper wraps zip`), dialect.Plain...),
}

const verbs = "get post put patch delete head options"

// decorated holds what FastAPI, Starlette and Flask share.
var decorated = wiring.Framework{Rules: []wiring.Rule{
	{Names: verbs + " websocket", Does: wiring.Handle, Decorates: true, Path: "0|path|rule", Name: "name|endpoint"},
	{Names: "route api_route", Does: wiring.Handle, Decorates: true, Path: "0|path|rule", Methods: "methods", Method: "GET", Name: "name|endpoint"},
	{Names: "add_api_route add_route", Does: wiring.Handle, Path: "0|path", Handler: "1|endpoint|route", Methods: "methods", Name: "name"},
	{Names: "middleware before_request after_request teardown_request url_value_preprocessor", Does: wiring.Use, Decorates: true},
	{Names: "add_middleware before_request after_request", Does: wiring.Use, Guards: "0|dispatch"},
	{Names: "url_for url_path_for", Does: wiring.Reverse, Name: "0"},
}}

var fastAPI = wiring.Framework{Name: "FastAPI", Rules: []wiring.Rule{
	{Names: "FastAPI APIRouter", Does: wiring.NewRouter, Path: "prefix", Guards: "dependencies", Children: "routes"},
	{Names: "include_router", Does: wiring.Attach, Children: "0|router", Path: "prefix", Guards: "dependencies"},
	{Names: "mount", Does: wiring.Attach, Path: "0|path", Children: "1|app"},
}}

var starlette = wiring.Framework{Name: "Starlette", Needs: []string{"starlette", "fastapi"}, Rules: []wiring.Rule{
	{Names: "Starlette Router", Does: wiring.NewRouter, Children: "routes|0", Guards: "middleware"},
	{Names: "Mount", Does: wiring.NewRouter, Path: "0|path", Children: "routes|app|1", Name: "name", Guards: "middleware"},
	{Names: "Route WebSocketRoute APIRoute", Does: wiring.Handle, Fresh: true, Path: "0|path", Handler: "1|endpoint", Methods: "methods", Name: "name"},
}}

var flask = wiring.Framework{Name: "Flask", Rules: []wiring.Rule{
	{Names: "Flask Quart", Does: wiring.NewRouter},
	{Names: "Blueprint", Does: wiring.NewRouter, Name: "0|name", Path: "url_prefix"},
	{Names: "register_blueprint", Does: wiring.Attach, Children: "0|blueprint", Path: "url_prefix", Replaces: true},
	{Names: "add_url_rule", Does: wiring.Handle, Path: "0|rule", Name: "1|endpoint", Handler: "2|view_func", Methods: "methods"},
	{Names: "add_resource", Does: wiring.Handle, Path: "1", Handler: "0", Name: "endpoint"},
	{Names: "as_view", Does: wiring.Pass},
	{Names: "test_client", Does: wiring.NewClient, App: "receiver"},
}}

var django = wiring.Framework{Name: "Django", Needs: []string{"django", "rest_framework"}, Rules: []wiring.Rule{
	{Names: "path re_path url", Does: wiring.Handle, Fresh: true, Path: "0|route", Handler: "1|view", Name: "name"},
	{Names: "path re_path url", Does: wiring.Attach, Fresh: true, Path: "0|route", Children: "1|view"},
	{Names: "include", Does: wiring.NewRouter, Children: "0", Name: "namespace"},
	{Names: "format_suffix_patterns i18n_patterns", Does: wiring.Pass, Children: "0.."},
	{Names: "urlpatterns", Does: wiring.Define},
	{Names: "app_name", Does: wiring.Define, Name: "value"},
	{Names: "MIDDLEWARE", Does: wiring.Define, Guards: "value"},
	{Names: "reverse reverse_lazy", Does: wiring.Reverse, Name: "0|viewname"},
}}

var restFramework = wiring.Framework{Name: "Django REST framework", Needs: []string{"rest_framework", "router.urls"}, Rules: []wiring.Rule{
	{Names: "DefaultRouter SimpleRouter", Does: wiring.NewRouter},
	{Names: "urls", Does: wiring.Pass},
	{Names: "register", Does: wiring.Resource, Path: "0|prefix", Handler: "1|viewset", Name: "2|basename", Routes: []wiring.ResourceRoute{
		{Method: "GET", Path: "/", Member: "list", Name: "-list"},
		{Method: "POST", Path: "/", Member: "create", Name: "-list"},
		{Method: "GET", Path: "/{pk}/", Member: "retrieve", Name: "-detail"},
		{Method: "PUT", Path: "/{pk}/", Member: "update", Name: "-detail"},
		{Method: "PATCH", Path: "/{pk}/", Member: "partial_update", Name: "-detail"},
		{Method: "DELETE", Path: "/{pk}/", Member: "destroy", Name: "-detail"},
	}},
	{Names: "action", Does: wiring.Handle, Decorates: true, Sure: true, Path: "0", Methods: "methods", Method: "GET", Amend: actionPath},
}}

// actionPath gives @action the path that it has in its view set.
func actionPath(call, method *syntax.Expr) *syntax.Expr {
	prefix, path := "", ""
	for _, arg := range call.Args {
		if arg.Text == "detail" && arg.Arg(0) != nil && arg.Arg(0).End-arg.Arg(0).Start == len("True") {
			prefix = "{pk}/"
		} else if arg.Text == "url_path" && arg.Arg(0).Is(syntax.Literal) {
			path = arg.Arg(0).Text
		}
	}
	amended := *call
	route := &syntax.Expr{Form: syntax.Literal, Text: prefix + cmp.Or(path, method.Text) + "/"}
	amended.Args = append([]*syntax.Expr{route}, call.Args...)
	return &amended
}

// clients holds requests, httpx and the frameworks' test clients.
var clients = wiring.Framework{Rules: []wiring.Rule{
	{Names: "TestClient", Does: wiring.NewClient, App: "0|app"},
	{Names: "Client AsyncClient", Does: wiring.NewClient, App: "app|transport", Path: "base_url"},
	{Names: "Session ClientSession APIClient", Does: wiring.NewClient},
	{Names: "ASGITransport WSGITransport", Does: wiring.Pass, Children: "app|0"},
	{Names: verbs + " websocket_connect", Does: wiring.Send, Path: "0|url|path"},
	{Names: "request stream", Does: wiring.Send, Methods: "0|method", Path: "1|url"},
	{Names: "open", Does: wiring.Send, Path: "0|path", Methods: "method", Method: "GET", Amend: onlyOnValue},
}}

// onlyOnValue tells client.open from the built-in function.
func onlyOnValue(call, _ *syntax.Expr) *syntax.Expr {
	if call.Of.Is(syntax.Select) {
		return call
	}
	return nil
}
