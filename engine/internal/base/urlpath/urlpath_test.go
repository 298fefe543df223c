package urlpath

import (
	"slices"
	"testing"
)

func TestEverySpellingOfAParameterReadsAlike(t *testing.T) {
	for want, spellings := range map[string][]string{
		"/items/{id}": {
			"/items/{id}", "/items/:id", "/items/<id>", "/items/<int:id>", "/items/<any(a, b):id>", "/items/<string(length=2):id>", "/items/[id]", "/items/{id:[0-9]+}", `/items/:id(\d+)`,
			`^items/(?P<id>\d+)$`,
		},
		"/files/{path...}": {"/files/{path...}", "/files/*path", "/files/<path:path>", "/files/{path:path}", "/files/[...path]", "/files/{*path}"},
	} {
		for _, spelling := range spellings {
			if got := Parse(Expand(spelling, false)[0]).String(); got != want {
				t.Errorf("%s reads as %s, want %s", spelling, got, want)
			}
		}
	}
}

func TestTheMostSpecificRouteWins(t *testing.T) {
	routes := []string{"/{rest...}", "/users/{name}", "/users/<int:id>", "/users/me", "/users/{name}.json", "/users/", "/users"}
	for url, want := range map[string]string{
		"/users/me?full=1": "/users/me",
		"/users/me" + Hole: "/users/me",
		"/users/7":         "/users/<int:id>",
		"/users/ann":       "/users/{name}",
		"/users/ann.json":  "/users/{name}.json",
		"/users/":          "/users/",
		"/users":           "/users",
		"/users/ann/posts": "/{rest...}",
	} {
		fits := map[string]Fit{}
		matching := slices.DeleteFunc(slices.Clone(routes), func(route string) bool {
			fit, ok := Parse(route).Match(ParseURL(url))
			fits[route] = fit
			return !ok
		})
		if got := slices.MinFunc(matching, func(a, b string) int { return fits[a].Compare(fits[b]) }); got != want {
			t.Errorf("%q goes to %s, want %s", url, got, want)
		}
	}
}

func TestAHoleInPlaceOfFixedTextIsAGuess(t *testing.T) {
	url := ParseURL("/users/" + Hole)
	for route, want := range map[string]bool{"/users/me": true, "/users/{id}": false} {
		if fit, ok := Parse(route).Match(url); !ok || fit.Guessed != want {
			t.Errorf("%s: matches %v, guessed %v, want %v", route, ok, fit.Guessed, want)
		}
	}
}
