package routes

// This file finds the routes that a user names.

import (
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/base/urlpath"
	"ripple/index"
)

// split parts "GET /items" into its method and its path. The method may be missing, and the path may be a whole URL.
func split(name string) (method, path string) {
	method, path, ok := strings.Cut(name, " ")
	if !ok || strings.Contains(method, "/") {
		method, path = "", name
	}
	if scheme, rest, ok := strings.Cut(strings.TrimSpace(path), "://"); ok && (scheme == "http" || scheme == "https") {
		_, rest, _ = strings.Cut(rest, "/")
		path = "/" + rest
	}
	return strings.ToUpper(method), strings.TrimSpace(path)
}

// IsName reports whether a text is spelled as a route is.
func IsName(text string) bool {
	_, path := split(strings.TrimSpace(text))
	return strings.HasPrefix(path, "/")
}

// Named returns the endpoints that a text means: those with its path, or else those that
// a request for it fits best, or else those whose paths end in it.
func Named(g *index.Graph, text string) []index.ID {
	method, path := split(strings.TrimSpace(text))
	wanted := urlpath.Parse(path)
	url := urlpath.ParseURL(path)
	var same, fitting, ending []index.ID
	var best urlpath.Fit
	for id := range g.Space(index.Routes) {
		ownMethod, ownPath := split(g.Ref(id).Name)
		if method != "" && ownMethod != method && ownMethod != urlpath.AnyMethod {
			continue
		}
		own := urlpath.Parse(ownPath)
		switch fit, fits := own.Match(url); {
		case own.Same(wanted):
			same = append(same, id)
		case slices.ContainsFunc(own.Tails(), wanted.Same):
			ending = append(ending, id)
		case !fits || fit.Guessed || fit.IsCatchAll():
		case len(fitting) == 0 || fit.Compare(best) < 0:
			fitting = []index.ID{id}
			best = fit
		case fit.Compare(best) == 0:
			fitting = append(fitting, id)
		}
	}
	for _, found := range [][]index.ID{same, fitting} {
		if len(found) > 0 {
			return found
		}
	}
	return ending
}

// IsRequested returns a test for the requests that an endpoint fits best. A request's method may be empty.
func IsRequested(g *index.Graph, endpoint index.ID) func(method, path string) bool {
	_, own := split(g.Ref(endpoint).Name)
	pattern := urlpath.Parse(own)
	return func(method, path string) bool {
		_, fits := pattern.Match(urlpath.ParseURL(path)) // which is far quicker than to try every endpoint
		return fits && strings.HasPrefix(path, "/") && slices.Contains(Named(g, method+" "+path), endpoint)
	}
}

// Unknown returns the error for a text that means no endpoint.
func Unknown(g *index.Graph, text string) error {
	_, path := split(strings.TrimSpace(text))
	var others []string
	for _, id := range Named(g, path) {
		others = append(others, g.Ref(id).Name)
	}
	if len(others) > 0 {
		return fmt.Errorf("no route is %q: that path has %s", text, prose.Some(others, 5))
	}
	return fmt.Errorf("no route is %q: `ripple routes` lists those that were found", text)
}

// OnlyHandler returns the one symbol that handles the endpoints that a text means.
func OnlyHandler(g *index.Graph, text string, endpoints []index.ID) (index.ID, error) {
	found := Providing(g, endpoints)
	isAnother := func(r Route) bool { return r.Inline || r.Handler != found[0].Handler }
	if len(found) > 0 && !slices.ContainsFunc(found, isAnother) {
		return found[0].Handler, nil
	}
	var handlers []string
	for _, r := range found {
		handlers = append(handlers, Describe(g, r).String())
	}
	return 0, fmt.Errorf("%q is not handled by one symbol, so name the one that you mean: %s",
		text, prose.Some(handlers, 5))
}
