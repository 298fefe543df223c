package page

import (
	"cmp"

	"ripple/index"
)

// A Grade is how sure a link is.
type Grade string

// The grades of evidence.
const (
	Resolved Grade = "resolved"
	Inferred Grade = "inferred"
	Possible Grade = "possible"
)

// Evidence is the grade of a link and, if it is inferred, the reason.
type Evidence struct {
	Grade  Grade  `json:"grade"`
	Reason string `json:"reason,omitempty"`
}

// reasons explains each rule by which a use is inferred.
var reasons = map[string]string{
	index.BySyntax.String():     "by syntax: scopes, imports and declared types leave no doubt",
	index.ByConvention.String(): "by convention: a generated member stands for it",
	index.ByRoute.String():      "by route: a request reaches its handler, or a route runs its middleware",
	index.ByStorage.String():    "by storage: the function is stored in a place that is called",
	index.ByLibrary.String():    "by a library, which calls the methods of what it is given",
	index.ByPattern.String():    "by pattern: a string fits the file or the name",
	index.BySchema.String():     "by schema: a query or generated code names what the schema declares",
	index.ByEvent.String():      "by event: a sender reaches its listener",
	index.ByKey.String():        "by key: both spell the same variable or component",
}

// Weigh returns the evidence for a use with an origin, which is empty if a checker resolved it.
func Weigh(origin string, isPossible bool) Evidence {
	switch {
	case isPossible:
		return Evidence{Grade: Possible}
	case origin == "":
		return Evidence{Grade: Resolved}
	}
	return Evidence{Grade: Inferred, Reason: cmp.Or(reasons[origin], origin)}
}
