package wiring

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/syntax"
)

// Spring is Spring's web framework and its clients, which several languages share.
var Spring = Framework{Name: "Spring", Matching: Braced, Rules: []Rule{
	{
		Names: "RequestMapping GetMapping PostMapping PutMapping PatchMapping DeleteMapping",
		Does:  Handle, Decorates: true, Sure: true, Path: "0|value|path", Methods: "method", Amend: withProperties,
	},
	{
		Names: "HttpExchange GetExchange PostExchange PutExchange PatchExchange DeleteExchange",
		Does:  Handle, Decorates: true, Sure: true, Path: "0|value|url", Methods: "method", Amend: withProperties,
	},
	{Names: "Controller RestController", Does: NewRouter, Decorates: true, Role: Controller},
	{Names: "FeignClient", Does: NewClient, Decorates: true, Path: "path", Amend: withProperties},
	{Names: "ModelAttribute InitBinder ExceptionHandler", Does: Use, Decorates: true, Sure: true},
	{Names: "ControllerAdvice RestControllerAdvice WebFilter", Does: Use, Decorates: true, Sure: true},
	{Names: "addInterceptor addFilter addFilterBefore addFilterAfter", Does: Use, Guards: "0", Under: "Spring"},
	{Names: "get post put patch delete head options", Does: Send, Path: "0"},
	{
		Names: "getForObject getForEntity postForObject postForEntity postForLocation patchForObject",
		Does:  Send, Sure: true, Path: "0",
	},
	{Names: "multipart", Does: Send, Path: "0", Method: "POST"},
	{Names: "exchange", Does: Send, Sure: true, Path: "0", Methods: "1"},
	{Names: "request", Does: Send, Path: "1", Methods: "0"},
	{Names: "uri", Does: Send, Sure: true, Path: "0", Methods: "chain", Method: "GET", Amend: builtPath},
	{Names: "given when", Does: NewClient, Unless: "0"}, // of REST Assured
}}

// builtPath takes a request's path from the function that builds its URL. If that gives none or several, it is unknown.
func builtPath(call, _ *syntax.Expr) *syntax.Expr {
	if !call.Arg(0).Is(syntax.Function) {
		return call
	}
	var paths []*syntax.Expr
	for e := call.Arg(0).Arg(0).Arg(0); e.Is(syntax.Call); e = e.Of.Of {
		if strings.HasPrefix(e.Callee(), "path") {
			paths = append(paths, e.Args...)
		}
	}
	if len(paths) != 1 {
		return Anywhere(call, nil)
	}
	return With(call, paths...)
}

var property = lazy.Regexp(`\\?\$\{[^{}:]*(:[^{}]*)?\}`)

// withProperties puts a property's default in the place of ${name:default}. One with no default is unknown.
func withProperties(e, _ *syntax.Expr) *syntax.Expr {
	if e.Is(syntax.Call, syntax.Pair, syntax.List, syntax.Concat) {
		amended := With(e, slices.Clone(e.Args)...)
		for i, arg := range e.Args {
			amended.Args[i] = withProperties(arg, nil)
		}
		return amended
	}
	if !e.Is(syntax.Literal) {
		return e
	}
	at := property().FindStringSubmatchIndex(e.Text)
	if at == nil {
		return e
	}
	value := new(syntax.Expr)
	if at[2] >= 0 {
		value = String(e.Text[at[2]+1 : at[3]])
	}
	rest := withProperties(String(e.Text[at[1]:]), nil)
	return &syntax.Expr{Form: syntax.Concat, Args: []*syntax.Expr{String(e.Text[:at[0]]), value, rest}}
}
