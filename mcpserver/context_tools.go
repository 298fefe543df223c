package mcpserver

import (
	"context"
	"strings"

	"ripple/engine"
)

// Hosts send every description with every prompt, so each word must earn its place.

// contextTools returns the tools that answer from the index, in the order in
// which they are listed.
func contextTools(e *engine.Engine) []tool {
	return []tool{
		newTool("check_change",
			"Use before you finish, to learn whether your edits have broken anything.\n"+
				"Lists each broken place, in code, templates and settings, and the quickest tests.",
			func(ctx context.Context, r engine.Request, a checkArguments) (engine.Answer, error) {
				r.Repo = a.Repo
				return e.Check(ctx, engine.CheckOptions{Request: r, Ref: a.Ref, Limit: a.Limit, Format: a.Format})
			}),
		newTool("find_impact",
			"Use instead of grep to see who uses a symbol or route, and which tests to run.\n"+
				"Ranks callers (through interfaces too), callees and transitive impact, with call sites.",
			func(ctx context.Context, r engine.Request, a impactArguments) (engine.Answer, error) {
				return e.Impact(ctx, a.options(r))
			}),
		newTool("compile_context",
			"Use first on a new task, and before editing or reviewing, instead of reading whole files.\n"+
				"From words or symbols, returns the code to change with its callers and callees, within a token budget.",
			func(ctx context.Context, r engine.Request, a contextArguments) (engine.Answer, error) {
				return e.Context(ctx, a.options(r))
			}),
		newTool("explain_selection",
			"Use to learn why compile_context included or dropped a symbol.\n"+
				"Returns the selection for the same arguments as JSON, with scores and no code.",
			func(ctx context.Context, r engine.Request, a explainArguments) (engine.Answer, error) {
				return e.Explain(ctx, a.options(r))
			}),
		newTool("verify_retrieval",
			"Use to check whether compile_context works on this repository.\n"+
				"Grades it on past commits against baselines. If still running, call again.",
			func(ctx context.Context, r engine.Request, a verifyArguments) (engine.Answer, error) {
				r.Repo = a.Repo
				return e.Verify(ctx, engine.VerifyOptions{Request: r, Cases: a.Cases})
			}),
	}
}

type checkArguments struct {
	Ref    string        `json:"git_ref,omitempty" jsonschema:"Default: uncommitted changes"`
	Limit  int           `json:"limit,omitempty"`
	Format engine.Format `json:"format,omitempty" enum:"text,json"`
	Repo   string        `json:"repo_path,omitempty"`
}

type impactArguments struct {
	Symbol string        `json:"symbol,omitempty" jsonschema:"./file:Class.method, a name or file:line; default: uncommitted changes"`
	Ref    string        `json:"git_ref,omitempty" jsonschema:"Take the changes since this ref, e.g. main..."`
	Limit  int           `json:"limit,omitempty" default:"10"`
	Depth  int           `json:"depth,omitempty" jsonschema:"Look only this many steps; 1 is quickest"`
	Sites  bool          `json:"sites,omitempty" jsonschema:"List every direct use with its line, to change a signature"`
	Offset int           `json:"offset,omitempty" jsonschema:"Skip this many sites"`
	Tests  bool          `json:"tests,omitempty" jsonschema:"List the tests to run, with commands"`
	Format engine.Format `json:"format,omitempty" enum:"text,json,markdown,mermaid,commands"`
	Repo   string        `json:"repo_path,omitempty" jsonschema:"Default: this project"`
}

func (a impactArguments) options(r engine.Request) engine.ImpactOptions {
	r.Repo = a.Repo
	return engine.ImpactOptions{
		Request: r, Symbols: withSymbol(a.Symbol, nil), Ref: a.Ref,
		Limit: a.Limit, Depth: a.Depth, Format: a.Format, Sites: a.Sites, Offset: a.Offset, Tests: a.Tests,
	}
}

type contextArguments struct {
	Symbols   []string    `json:"changed_symbols,omitempty" jsonschema:"./file:Class.method, a name or file:line; default: uncommitted changes"`
	Ref       string      `json:"git_ref,omitempty" jsonschema:"Take the changes since this ref, e.g. main..."`
	Task      string      `json:"task_description,omitempty" jsonschema:"The goal or error text; steers the ranking, and works alone"`
	MaxTokens int         `json:"max_tokens,omitempty" default:"8000"`
	Meta      engine.Meta `json:"meta,omitempty" enum:"full,compact,off" jsonschema:"Header detail"`
	Repo      string      `json:"repo_path,omitempty" jsonschema:"Default: this project"`
}

func (a contextArguments) options(r engine.Request) engine.ContextOptions {
	r.Repo = a.Repo
	return engine.ContextOptions{
		Request:   r,
		Symbols:   a.Symbols,
		Ref:       a.Ref,
		Task:      a.Task,
		MaxTokens: a.MaxTokens,
		Meta:      a.Meta,
	}
}

// explainArguments are one symbol and the [contextArguments], whose descriptions
// are not paid for twice.
type explainArguments struct {
	Symbol    string      `json:"symbol,omitempty"`
	Symbols   []string    `json:"changed_symbols,omitempty"`
	Ref       string      `json:"git_ref,omitempty"`
	Task      string      `json:"task_description,omitempty"`
	MaxTokens int         `json:"max_tokens,omitempty" default:"8000"`
	Meta      engine.Meta `json:"meta,omitempty" enum:"full,compact,off"`
	Repo      string      `json:"repo_path,omitempty"`
}

func (a explainArguments) options(r engine.Request) engine.ContextOptions {
	return contextArguments{withSymbol(a.Symbol, a.Symbols), a.Ref, a.Task, a.MaxTokens, a.Meta, a.Repo}.options(r)
}

type verifyArguments struct {
	Cases int    `json:"n,omitempty" default:"20" jsonschema:"Commits to grade on"`
	Repo  string `json:"repo_path,omitempty"`
}

// withSymbol puts symbol before the others, unless it is blank: models often
// fill an unused argument with an empty string.
func withSymbol(symbol string, others []string) []string {
	if strings.TrimSpace(symbol) == "" {
		return others
	}
	return append([]string{symbol}, others...)
}
