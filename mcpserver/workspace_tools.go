package mcpserver

import (
	"context"

	"ripple/engine"
)

// maxBytes bounds the answers that have no budget.
const maxBytes = 80 << 10

// A folderQuestion is a method of the engine that asks about one folder.
type folderQuestion func(*engine.Engine, context.Context, engine.SurveyOptions) (engine.Answer, error)

// workspaceTools returns the tools that show the terminal, the files and their changes,
// in the order in which they are listed.
func workspaceTools(e *engine.Engine) []tool {
	folder := func(name, description string, ask folderQuestion) tool {
		answer := func(ctx context.Context, r engine.Request, a folderArguments) (engine.Answer, error) {
			return ask(e, ctx, a.options(r))
		}
		return newTool(name, description, answer)
	}
	return []tool{
		newTool("terminal_history", "Use to see the user's recent commands, with output and exit code.",
			func(ctx context.Context, r engine.Request, a historyArguments) (engine.Answer, error) {
				r.Repo = a.Repo
				return e.Captures(ctx, engine.CapturesOptions{
					Request:  r,
					Count:    a.Count,
					Failed:   a.Failed,
					Anywhere: a.Here != nil && !*a.Here,
					MaxBytes: maxBytes,
				})
			}),
		newTool("pack", "Use to fix a failure: returns the last failed command, the code it names, the changes and their imports.\n"+
			"Set budget to 8000 if your host cuts long replies.",
			func(ctx context.Context, r engine.Request, a packArguments) (engine.Answer, error) {
				r.Repo = a.Repo
				return e.Pack(ctx, engine.PackOptions{
					Request:   r,
					Output:    engine.Output{Message: a.Message},
					Targets:   a.Targets,
					With:      a.With,
					MaxTokens: a.Budget,
				})
			}),
		newTool("scan", "Use to read many files: returns their tree and text, up to 20,000 tokens, and lists the rest.",
			func(ctx context.Context, r engine.Request, a scanArguments) (engine.Answer, error) {
				return e.Scan(ctx, engine.ScanOptions{
					SurveyOptions: folderArguments{a.Path, a.Message, a.Repo}.options(r),
					Targets:       a.Targets,
					Resolve:       a.Resolve,
				})
			}),
		folder("diff", "Use to see the text changes since the user's baseline, or else HEAD.", (*engine.Engine).Diff),
		folder("semdiff", "Use to see which symbols were added, removed, renamed, moved or changed since the baseline, with caller counts.", (*engine.Engine).Semdiff),
		folder("digest", "Use to learn a folder's API: signatures and doc comments only.", (*engine.Engine).Digest),
		newTool("tree", "Use to see the directory tree or, with map, how a new project is built.",
			func(ctx context.Context, r engine.Request, a treeArguments) (engine.Answer, error) {
				if a.Map {
					r.Repo = a.Repo
					return e.Map(ctx, engine.MapOptions{Request: r, Folder: a.Path})
				}
				return e.Tree(ctx, folderArguments{Path: a.Path, Repo: a.Repo}.options(r))
			}),
	}
}

type historyArguments struct {
	Count  int    `json:"count,omitempty" default:"1"`
	Failed bool   `json:"failed,omitempty" default:"false"`
	Here   *bool  `json:"here,omitempty" default:"true" jsonschema:"Only those run in the project"`
	Repo   string `json:"repo_path,omitempty"`
}

type packArguments struct {
	Targets []string `json:"targets,omitempty" jsonschema:"Files, folders, file:40-80 or symbols"`
	With    []string `json:"with,omitempty" jsonschema:"Any of failure, changes, tests, imports; default all, or none with targets"`
	Budget  int      `json:"budget,omitempty" default:"30000" jsonschema:"Tokens, at least 1000"`
	Message string   `json:"message,omitempty" jsonschema:"Put at the top"`
	Repo    string   `json:"repo_path,omitempty"`
}

type scanArguments struct {
	Path    string   `json:"path,omitempty" jsonschema:"A folder"`
	Targets []string `json:"targets,omitempty" jsonschema:"As for pack"`
	Resolve bool     `json:"resolve,omitempty" jsonschema:"Follow their imports"`
	Message string   `json:"message,omitempty"`
	Repo    string   `json:"repo_path,omitempty"`
}

type folderArguments struct {
	Path    string `json:"path,omitempty"`
	Message string `json:"message,omitempty"`
	Repo    string `json:"repo_path,omitempty"`
}

func (a folderArguments) options(r engine.Request) engine.SurveyOptions {
	r.Repo = a.Repo
	return engine.SurveyOptions{Request: r, Output: engine.Output{Message: a.Message}, Path: a.Path, MaxBytes: maxBytes}
}

type treeArguments struct {
	Map  bool   `json:"map,omitempty"`
	Path string `json:"path,omitempty"`
	Repo string `json:"repo_path,omitempty"`
}
