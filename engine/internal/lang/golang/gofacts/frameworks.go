package gofacts

import (
	"go/types"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks: []wiring.Framework{netHTTP, ginAndEcho, gin, echo, chi, fiber, clients},
	Lookup:     lang.Pattern(`MethodByName`),
	PlainCalls: strings.Fields(`BinarySearchFunc CompactFunc ContainsFunc DeleteFunc Do EqualFunc FieldsFunc IndexFunc Map
		MaxFunc MinFunc ReplaceAllStringFunc Slice SliceStable SortFunc SortStableFunc SortedFunc TrimFunc TrimLeftFunc
		TrimRightFunc Walk WalkDir len`),
}

// isWeb reports whether a type is named as routers and handlers are.
func isWeb(named *types.Named) bool {
	for _, ending := range []string{"App", "Mux", "Router", "Routes", "Engine", "Echo", "Group", "Handler"} {
		if strings.HasSuffix(named.Obj().Name(), ending) {
			return true
		}
	}
	return false
}

var netHTTP = wiring.Framework{Name: "net/http", Rules: []wiring.Rule{
	{Names: "NewServeMux", Does: wiring.NewRouter},
	{Names: "http.HandleFunc http.Handle", Does: wiring.Handle, Sure: true, Subtree: true, Path: "0", Handler: "1"},
	{Names: "HandleFunc Handle", Does: wiring.Handle, Subtree: true, Path: "0", Handler: "1", Unless: "2"},
	{Names: "Handle", Does: wiring.Attach, Children: "1", Unless: "2"},
	{Names: "StripPrefix", Does: wiring.NewRouter, Path: "0", Children: "1"},
	{Names: "HandlerFunc", Does: wiring.Pass, Children: "0"},
}}

var ginAndEcho = wiring.Framework{Name: "gin and echo", Rules: []wiring.Rule{
	{Names: "gin.New gin.Default echo.New", Does: wiring.NewRouter},
	{Names: "Group", Does: wiring.Group, Path: "0", Guards: "1..", Handler: "0"},
	{Names: "Use", Does: wiring.Use, Guards: "0..", Ordered: true},
}}

const verbs = "GET POST PUT PATCH DELETE HEAD OPTIONS Any"

var gin = wiring.Framework{Name: "gin", Rival: "labstack/echo", Rules: []wiring.Rule{
	{Names: verbs, Does: wiring.Handle, Path: "0", Handler: "last", Guards: "1..-1"},
	{Names: "Handle", Does: wiring.Handle, Methods: "0", Path: "1", Handler: "2.."},
}}

var echo = wiring.Framework{Name: "echo", Needs: []string{"labstack/echo"}, Rules: []wiring.Rule{
	{Names: verbs, Does: wiring.Handle, Path: "0", Handler: "1", Guards: "2.."},
	{Names: "Add Match", Does: wiring.Handle, Methods: "0", Path: "1", Handler: "2", Guards: "3.."},
}}

var chi = wiring.Framework{Name: "chi", Needs: []string{"chi"}, Rules: []wiring.Rule{
	{Names: "NewRouter NewMux", Does: wiring.NewRouter},
	{Names: "Get Post Put Patch Delete Head Options", Does: wiring.Handle, Path: "0", Handler: "1"},
	{Names: "Method MethodFunc", Does: wiring.Handle, Methods: "0", Path: "1", Handler: "2"},
	{Names: "Route", Does: wiring.Group, Path: "0", Handler: "1"},
	{Names: "With", Does: wiring.Group, Guards: "0.."},
	{Names: "Mount", Does: wiring.Attach, Path: "0", Children: "1"},
}}

var fiber = wiring.Framework{Name: "Fiber", Needs: []string{"gofiber"}, Rules: []wiring.Rule{
	{Names: "fiber.New", Does: wiring.NewRouter},
	{Names: "Get Post Put Patch Delete Head Options All", Does: wiring.Handle, Path: "0", Handler: "last", Guards: "1..-1"},
	{Names: "Mount", Does: wiring.Attach, Path: "0", Children: "1"},
}}

var clients = wiring.Framework{Rules: []wiring.Rule{
	{Names: "Get Head Post PostForm", Does: wiring.Send, Path: "0"},
	{Names: "NewRequest", Does: wiring.Send, Sure: true, Methods: "0", Path: "1"},
	{Names: "NewRequestWithContext", Does: wiring.Send, Sure: true, Methods: "1", Path: "2"},
}}
