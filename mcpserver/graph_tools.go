package mcpserver

import (
	"context"
	"strings"

	"ripple/engine"
)

// graphTools returns the tools that find a place in the code and walk on from it.
func graphTools(e *engine.Engine) []tool {
	return []tool{
		newTool("find_symbol",
			"Use instead of grep to find where something is declared, the HTTP routes, or what is unused.\n"+
				"Lists declarations by name, part of a name or words, with place and signature.",
			func(ctx context.Context, r engine.Request, a findArguments) (engine.Answer, error) {
				r.Repo = a.Repo
				if a.Routes {
					return e.Routes(ctx, engine.RoutesOptions{
						Request: r,
						Query:   a.Query,
						Limit:   a.Limit,
						Format:  a.Format,
					})
				} else if a.Unused {
					return e.Unused(ctx, engine.UnusedOptions{Request: r, Limit: a.Limit, Format: a.Format})
				}
				return e.Find(ctx, engine.FindOptions{Request: r, Query: a.Query, Limit: a.Limit, Format: a.Format})
			}),
		newTool("trace_calls",
			"Use instead of opening file after file to see what a symbol calls, or how it reaches another.\n"+
				"Returns a call tree or, with `to`, the shortest chains of calls with their lines.",
			func(ctx context.Context, r engine.Request, a traceArguments) (engine.Answer, error) {
				r.Repo = a.Repo
				if strings.TrimSpace(a.To) == "" {
					return e.Calls(ctx, engine.CallsOptions{
						Request: r,
						Symbol:  a.Symbol,
						Limit:   a.Limit,
						Depth:   a.Depth,
						Format:  a.Format,
					})
				}
				return e.Path(ctx, engine.PathOptions{
					Request: r,
					Start:   a.Symbol,
					End:     a.To,
					Limit:   a.Limit,
					Depth:   a.Depth,
					Format:  a.Format,
				})
			}),
	}
}

type findArguments struct {
	Query  string        `json:"query,omitempty"`
	Routes bool          `json:"routes,omitempty" jsonschema:"List routes with their handlers instead"`
	Unused bool          `json:"unused,omitempty" jsonschema:"Instead of a query, list the code that no entry point reaches"`
	Limit  int           `json:"limit,omitempty"`
	Format engine.Format `json:"format,omitempty" enum:"text,json"`
	Repo   string        `json:"repo_path,omitempty"`
}

type traceArguments struct {
	Symbol string        `json:"symbol"`
	To     string        `json:"to,omitempty" jsonschema:"The symbol to reach"`
	Depth  int           `json:"depth,omitempty" jsonschema:"Most steps; default: 2 for a tree, any for chains"`
	Limit  int           `json:"limit,omitempty"`
	Format engine.Format `json:"format,omitempty" enum:"text,json"`
	Repo   string        `json:"repo_path,omitempty"`
}
