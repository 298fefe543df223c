package python

import (
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks: []wiring.Framework{decorated, fastAPI, starlette, flask, django, restFramework, formats, clients},
	Lookup:     lazy.Regexp(`getattr\(|globals\(\)|locals\(\)|vars\(|__dict__|methodcaller|getfixturevalue`),
	OwnLookup: lazy.Regexp(`getattr\((?:self|cls), *[a-z_]\w*[^\w"']|\b(?:eval|exec)\(\w+\)|` +
		`globals\(\)(?:\[[a-z_]|\.(?:get\([a-z_]|items|values))|modules\[__name__\], *[a-z_]`),
	OtherLookup: lazy.Regexp(`getattr\([\w.]+(?:\(\))?, *[a-z_]\w*[^\w"']|getmembers\(`),
	Walk: lazy.Regexp(`(?:iter_modules|walk_packages)\((?:[\w.]*?(\w+)\.__path__)?|` +
		`import_module\(f?["'](?:\{__(?:name|package)__\})?\.[{%"']`),
	Receivers:  []string{"self", "cls"},
	FolderFile: "__init__",
	Views:      views,
	PlainBases: strings.Fields(`ABC ABCMeta BaseException Enum Exception Flag Generic IntEnum IntFlag NamedTuple Protocol StrEnum
		TypedDict AssertionError OSError KeyError LookupError RuntimeError TypeError ValueError Warning dict float int list object set str tuple
		dataclass define final frozen runtime_checkable total_ordering unique`),
	PlainCalls: append(strings.Fields(`TypeVar all any asdict bool callable copy deepcopy dict getattr hasattr id isinstance issubclass
		len max min next print replace repr set signature sort str sub sum super tuple type update_wrapper wraps zip`), dialect.Plain...),
}

const verbs = "get post put patch delete head options"

// decorated holds what FastAPI, Starlette and Flask share.
var decorated = wiring.Framework{Matching: wiring.Braced, Rules: []wiring.Rule{
	{
		Names: verbs + " websocket", Does: wiring.Handle, Decorates: true, Path: "0|path|rule", Name: "name|endpoint",
		Guards: "dependencies",
	},
	{
		Names: "route api_route", Does: wiring.Handle, Decorates: true, Path: "0|path|rule", Methods: "methods",
		Method: "GET", Name: "name|endpoint", Guards: "dependencies",
	},
	{
		Names: "add_route add_websocket_route add_api_websocket_route", Does: wiring.Handle, Path: "0|path",
		Handler: "1|endpoint|route", Methods: "methods", Name: "name",
	},
	{
		Names: "add_api_route", Does: wiring.Handle, Path: "0|path", Handler: "1|endpoint", Methods: "methods",
		Method: "GET", Name: "name", Guards: "dependencies",
	},
	{
		Names: "middleware before_request after_request teardown_request url_value_preprocessor errorhandler exception_handler",
		Does:  wiring.Use, Decorates: true,
	},
	{
		Names: "before_app_request after_app_request teardown_app_request app_errorhandler", Does: wiring.Use,
		Decorates: true, Under: "Flask",
	},
	{Names: "add_middleware before_request after_request teardown_request", Does: wiring.Use, Guards: "0 dispatch"},
	{Names: "add_exception_handler register_error_handler", Does: wiring.Use, Guards: "1|handler|f"},
	{Names: "url_for url_path_for", Does: wiring.Reverse, Name: "0"},
}}

var fastAPI = wiring.Framework{Name: "FastAPI", Matching: wiring.InOrder, Rules: []wiring.Rule{
	{
		Names: "FastAPI", Does: wiring.NewRouter, Role: wiring.Application, Guards: "dependencies middleware",
		Children: "routes",
	},
	{
		Names: "APIRouter", Does: wiring.NewRouter, Role: wiring.Section, Path: "prefix",
		Guards: "dependencies route_class", Children: "routes",
	},
	{Names: "include_router", Does: wiring.Attach, Children: "0|router", Path: "prefix", Guards: "dependencies"},
	{Names: "mount", Does: wiring.Attach, Path: "0|path", Children: "1|app"},
}}

var starlette = wiring.Framework{
	Name: "Starlette", Needs: []string{"starlette", "fastapi"}, Matching: wiring.InOrder,
	Rules: []wiring.Rule{
		{
			Names: "Starlette", Does: wiring.NewRouter, Role: wiring.Application, Children: "routes",
			Guards: "middleware",
		},
		{Names: "Router", Does: wiring.NewRouter, Children: "routes|0", Guards: "middleware"},
		{
			Names: "Mount", Does: wiring.NewRouter, Path: "0|path", Children: "routes|app|1", Name: "name",
			Guards: "middleware",
		},
		{
			Names: "Route WebSocketRoute APIRoute", Does: wiring.Handle, Fresh: true, Path: "0|path",
			Handler: "1|endpoint",
			Methods: "methods", Name: "name", Guards: "middleware",
		},
	},
}

var flask = wiring.Framework{Name: "Flask", Rules: []wiring.Rule{
	{Names: "Flask Quart", Does: wiring.NewRouter, Role: wiring.Application},
	{Names: "Blueprint", Does: wiring.NewRouter, Role: wiring.Section, Name: "0|name", Path: "url_prefix"},
	{Names: "register_blueprint", Does: wiring.Attach, Children: "0|blueprint", Path: "url_prefix", Replaces: true},
	{
		Names: "add_url_rule", Does: wiring.Handle, Path: "0|rule", Name: "1|endpoint", Handler: "2|view_func",
		Methods: "methods",
	},
	{Names: "add_resource", Does: wiring.Handle, Path: "1..", Handler: "0", Name: "endpoint"},
	{Names: "as_view", Does: wiring.Pass},
	{Names: "test_client", Does: wiring.NewClient, App: "receiver"},
}}

var django = wiring.Framework{
	Name: "Django", Needs: []string{"django", "rest_framework"},
	Matching: wiring.InOrder | wiring.Braced | wiring.Glued,
	Rules: []wiring.Rule{
		{
			Names: "path", Does: wiring.Handle, Fresh: true, Path: "0|route", Handler: "1|view", Name: "name|3",
			Amend: toView(translated),
		},
		{Names: "path", Does: wiring.Attach, Fresh: true, Path: "0|route", Children: "1|view", Amend: translated},
		{
			Names: "re_path url", Does: wiring.Handle, Fresh: true, Path: "0|route", Handler: "1|view", Name: "name|3",
			Amend: toView(asRegexp),
		},
		{Names: "re_path url", Does: wiring.Attach, Fresh: true, Path: "0|route", Children: "1|view", Amend: asRegexp},
		{Names: "include", Does: wiring.NewRouter, Children: "0", Name: "namespace", Amend: withAppName},
		{Names: "i18n_patterns", Does: wiring.NewRouter, Children: "0..", Path: "<language>", Amend: withLanguage},
		{Names: "urlpatterns", Does: wiring.Define, Role: wiring.Section},
		{Names: "ROOT_URLCONF", Does: wiring.Define, Role: wiring.Application, Children: "value"},
		{Names: "app_name", Does: wiring.Define, Name: "value"},
		{Names: "MIDDLEWARE", Does: wiring.Define, Guards: "value"},
		{Names: "reverse reverse_lazy", Does: wiring.Reverse, Name: "0|viewname"},
	},
}

// views holds the generic views of Django and of its REST framework.
var views = map[string]string{
	"TemplateView": "GET", "ListView": "GET", "DetailView": "GET", "FormView": "GET POST", "CreateView": "GET POST",
	"UpdateView": "GET POST", "DeleteView": "GET POST DELETE", "LoginView": "GET POST", "LogoutView": "POST",
	"PasswordChangeView": "GET POST", "PasswordResetView": "GET POST", "PasswordResetConfirmView": "GET POST",
	"ListAPIView": "GET", "CreateAPIView": "POST", "RetrieveAPIView": "GET", "UpdateAPIView": "PUT PATCH",
	"DestroyAPIView": "DELETE", "ListCreateAPIView": "GET POST", "RetrieveUpdateAPIView": "GET PUT PATCH",
	"RetrieveDestroyAPIView": "GET DELETE", "RetrieveUpdateDestroyAPIView": "GET PUT PATCH DELETE",
}

// toView leaves out the paths that lead to other patterns, as admin.site.urls does. It spells out the members to which
// a view set is bound.
func toView(amend func(call, _ *syntax.Expr) *syntax.Expr) func(call, _ *syntax.Expr) *syntax.Expr {
	return func(call, _ *syntax.Expr) *syntax.Expr {
		if call.Arg(1).Callee() == "urls" {
			return nil
		}
		if view := call.Arg(1); view.Callee() == "as_view" && view.Arg(0).Is(syntax.List) {
			call = wiring.With(call, append(slices.Clip(call.Args), wiring.Keyed("<members>", view.Arg(0)))...)
		}
		return amend(call, nil)
	}
}

// translated reads a path that is marked for translation as it is written.
func translated(call, _ *syntax.Expr) *syntax.Expr {
	if path := call.Arg(0); path.Is(syntax.Call) &&
		(path.Callee() == "_" || strings.HasPrefix(path.Callee(), "gettext")) {
		return wiring.With(call, slices.Concat(path.Args, call.Args[1:])...)
	}
	return call
}

// asRegexp marks a path as a regular expression.
func asRegexp(call, _ *syntax.Expr) *syntax.Expr {
	call = translated(call, nil)
	path := call.Arg(0)
	if !path.Is(syntax.Literal, syntax.Concat) || strings.HasPrefix(path.Spelling(), "^") {
		return call
	}
	marked := &syntax.Expr{Form: syntax.Concat, Span: path.Span, Args: []*syntax.Expr{wiring.String("^"), path}}
	return wiring.With(call, append([]*syntax.Expr{marked}, call.Args[1:]...)...)
}

// withAppName makes the second of a pair of patterns and a name their namespace.
func withAppName(call, _ *syntax.Expr) *syntax.Expr {
	if pair := call.Arg(0); len(pair.Parts()) == 2 && pair.Arg(1).Is(syntax.Literal) && len(call.Args) == 1 {
		return wiring.With(call, pair, wiring.Keyed("namespace", pair.Arg(1)))
	}
	return call
}

// withLanguage gives patterns the prefix of a language, which the default one may do without.
func withLanguage(call, _ *syntax.Expr) *syntax.Expr {
	prefixes := wiring.Strings(`{language:[a-z]{2,3}(?:-\w+)*}/`)
	if wiring.IsFalse(wiring.Option(call, "prefix_default_language")) {
		prefixes.Args = append(prefixes.Args, wiring.String(""))
	}
	return wiring.With(call, append(slices.Clip(call.Args), wiring.Keyed("<language>", prefixes))...)
}

const (
	readers  = "ModelViewSet ReadOnlyModelViewSet "
	updaters = "ModelViewSet UpdateModelMixin"
	viewSets = readers + "ViewSet GenericViewSet ListModelMixin CreateModelMixin " +
		"RetrieveModelMixin UpdateModelMixin DestroyModelMixin"
)

var restFramework = wiring.Framework{
	Name: "Django REST framework", Needs: []string{"rest_framework", "router.urls"}, Matching: wiring.Glued,
	Rules: []wiring.Rule{
		{Names: "SimpleRouter", Does: wiring.NewRouter, Amend: withSlash},
		{Names: "urls", Does: wiring.Pass},
		{Names: "queryset", Does: wiring.Keep, Path: "0", Under: "<basename>", Amend: modelName},
		{
			Names: "register", Does: wiring.Resource, Path: "0|prefix", Handler: "1|viewset", Name: "2|basename",
			Under: "<basename>", Lacking: viewSets, Tokens: []wiring.Token{{Word: "{pk}", Text: lookup}},
			Routes: []wiring.ResourceRoute{
				{Method: "GET", Path: "/", Member: "list", Name: "-list", From: readers + "ListModelMixin"},
				{Method: "POST", Path: "/", Member: "create", Name: "-list", From: "ModelViewSet CreateModelMixin"},
				{Method: "GET", Path: "/{pk}/", Member: "retrieve", Name: "-detail", From: readers + "RetrieveModelMixin"},
				{Method: "PUT", Path: "/{pk}/", Member: "update", Name: "-detail", From: updaters},
				{Method: "PATCH", Path: "/{pk}/", Member: "partial_update", Name: "-detail", From: updaters},
				{Method: "DELETE", Path: "/{pk}/", Member: "destroy", Name: "-detail", From: "ModelViewSet DestroyModelMixin"},
			},
		},
		{
			Names: "action", Does: wiring.Handle, Decorates: true, Sure: true, Path: "0", Methods: "methods", Method: "GET",
			Name: "url_name", Guards: "permission_classes throttle_classes authentication_classes", Amend: actionPath,
		},
	},
}

// formats holds the routers of the REST framework that let a URL end in one.
var formats = wiring.Framework{Needs: restFramework.Needs, Matching: wiring.Suffixed, Rules: []wiring.Rule{
	{Names: "DefaultRouter", Does: wiring.NewRouter, Amend: withSlash},
	{Names: "format_suffix_patterns", Does: wiring.NewRouter, Children: "0"},
}}

// withSlash notes that a router is told to end no path in a slash.
func withSlash(call, _ *syntax.Expr) *syntax.Expr {
	if !wiring.IsFalse(wiring.Option(call, "trailing_slash")) {
		return call
	}
	return wiring.Marked(call, "<unslashed>")
}

// modelName gives the name that a view set has from the model of its queryset.
func modelName(assign, _ *syntax.Expr) *syntax.Expr {
	for e := assign.Arg(0); e != nil; e = e.Of {
		if e.Is(syntax.Name, syntax.Select) && syntax.IsCapitalized(e.Text) {
			return wiring.With(assign, wiring.String(strings.ToLower(e.Text)))
		}
	}
	return wiring.With(assign)
}

// lookup returns the parameter by which a view set finds one of its objects.
func lookup(class wiring.Node) wiring.Text {
	field := wiring.SettingOf(class, "lookup_field", wiring.Text{{Literal: "pk"}})
	return slices.Concat(
		wiring.Text{{Literal: "{"}}, wiring.SettingOf(class, "lookup_url_kwarg", field),
		wiring.Text{{Literal: ":"}}, wiring.SettingOf(class, "lookup_value_regex", nil), wiring.Text{{Literal: "}"}},
	)
}

// actionPath gives @action the path that it has in its view set, and its other arguments their keywords.
func actionPath(call, method *syntax.Expr) *syntax.Expr {
	call = wiring.With(call, slices.Clone(call.Args)...)
	for i, keyword := range []string{"methods", "detail", "url_path", "url_name"} {
		if arg := call.Arg(i); arg != nil && !arg.Is(syntax.Pair) {
			call.Args[i] = wiring.Keyed(keyword, arg)
		}
	}
	own := wiring.Option(call, "url_path")
	if own == nil || own.Is(syntax.Other) { // such as None
		own = wiring.String(method.Text)
	}
	start, end := "/", "/"
	if detail := wiring.Option(call, "detail"); detail != nil && !wiring.IsFalse(detail) {
		start = "/{pk}/"
	}
	if strings.Contains(own.Spelling(), "(?P<") {
		start, end = regexp.QuoteMeta(start), "/$"
	}
	path := &syntax.Expr{Form: syntax.Concat, Args: []*syntax.Expr{wiring.String(start), own, wiring.String(end)}}
	return wiring.With(call, append([]*syntax.Expr{path}, call.Args...)...)
}

// clients holds requests, httpx and the frameworks' test clients.
var clients = wiring.Framework{Rules: []wiring.Rule{
	{Names: "TestClient", Does: wiring.NewClient, App: "0|app"},
	{Names: "Client AsyncClient", Does: wiring.NewClient, App: "app|transport", Path: "base_url"},
	{Names: "Session ClientSession APIClient", Does: wiring.NewClient},
	{Names: "ASGITransport WSGITransport", Does: wiring.Pass, Children: "app|0"},
	{
		Names: verbs + " websocket_connect", Does: wiring.Send, Path: "0|url|path", Follows: "follow|follow_redirects",
		Amend: notMocking,
	},
	{
		Names: "assertRedirects", Does: wiring.Send, Sure: true, Path: "1|expected_url", Method: "GET",
		Unless: "fetch_redirect_response",
	},
	{Names: "request stream generic", Does: wiring.Send, Methods: "0|method", Path: "1|url"},
	{Names: "open", Does: wiring.Send, Path: "0|path", Methods: "method", Method: "GET", Amend: onlyOnValue},
}}

// onlyOnValue tells client.open from the built-in function.
func onlyOnValue(call, _ *syntax.Expr) *syntax.Expr {
	if call.Of.Is(syntax.Select) {
		return call
	}
	return nil
}

// notMocking tells a request from unittest.mock's patch, which is given a dotted name.
func notMocking(call, _ *syntax.Expr) *syntax.Expr {
	if call.Callee() == "patch" && call.Of.Is(syntax.Name) && !strings.Contains(call.Arg(0).Spelling(), "/") {
		return nil
	}
	return call
}

// bases holds the models and forms of Django and pydantic. Keras has a Model too.
var bases = map[string]lang.Base{
	"Model": {Hooks: lazy.Regexp(`^(?:__.*|a?save.*|a?delete|.*clean.*|validate_.*|a?refresh_from_db|from_db|natural_key|` +
		`check|get_absolute_url|get_\w+_display|get_deferred_fields|get_constraints|serializable_value|` +
		`call|build|compile|\w+_step|\w+_config)$`)},
	"BaseModel": {Hooks: lazy.Regexp(`^(?:__.*|model_.*|dict|json|copy|validate)$`), IsNamed: true},
	"Form":      form,
	"ModelForm": form,
}

var form = lang.Base{
	Hooks: lazy.Regexp(`^(?:__.*|.*clean.*|validate.*|filter_.*|is_valid|save|add_.*|as_.*|has_.*|render|order_fields|` +
		`get_context|get_initial_for_field)$`),
	IsNamed: true,
}
