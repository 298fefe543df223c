package mcpserver

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"

	"ripple/engine"
)

// gitTools returns the tools that answer from git, in the order in which they are
// listed. They answer in JSON.
func gitTools(e *engine.Engine) []tool {
	return []tool{
		newTool("recent_commits", "Use to see the last commits of the current branch.",
			func(ctx context.Context, r engine.Request, a commitsArguments) (engine.Answer, error) {
				return e.RecentCommits(ctx, gitOptions(r, a.Repo, a.Limit))
			}).returning(schemaOf[commitsResult]()),
		newTool("changed_files", "Use to list uncommitted changes, untracked files included.",
			func(ctx context.Context, r engine.Request, a changesArguments) (engine.Answer, error) {
				return e.ChangedFiles(ctx, gitOptions(r, a.Repo, 0))
			}).returning(schemaOf[changesResult]()),
		newTool("search_code", "Use for text that is no symbol, such as a message: git grep, with each match's enclosing symbol.",
			func(ctx context.Context, r engine.Request, a searchArguments) (engine.Answer, error) {
				return e.SearchCode(ctx, engine.SearchOptions{
					GitOptions: gitOptions(r, a.Repo, a.Limit),
					Pattern:    a.Pattern,
					Regexp:     a.Regexp,
					IgnoreCase: a.IgnoreCase,
					Path:       a.Path,
				})
			}).returning(schemaOf[searchResult]()),
	}
}

func gitOptions(r engine.Request, repo string, limit int) engine.GitOptions {
	r.Repo = repo
	return engine.GitOptions{Request: r, Limit: limit, Format: engine.FormatJSON}
}

type commitsArguments struct {
	Repo  string `json:"repo,omitempty" jsonschema:"A path; default: this project"`
	Limit int    `json:"limit,omitempty" default:"5"`
}

type changesArguments struct {
	Repo string `json:"repo,omitempty"`
}

type searchArguments struct {
	Repo       string `json:"repo,omitempty"`
	Pattern    string `json:"pattern"`
	Regexp     bool   `json:"regex,omitempty" jsonschema:"POSIX extended; default: literal"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
	Path       string `json:"path,omitempty" jsonschema:"File, folder or glob"`
	Limit      int    `json:"limit,omitempty" default:"50"`
}

// The shapes of the engine's JSON, which only serve to make the output schemas.
type (
	commitsResult struct {
		Repo    string `json:"repo"`
		Commits []struct {
			SHA     string `json:"sha"`
			Author  string `json:"author"`
			Subject string `json:"subject"`
			Date    string `json:"date"`
		} `json:"commits"`
	}
	changesResult struct {
		Repo  string `json:"repo"`
		Files []struct {
			Path     string `json:"path"`
			Status   string `json:"status"`
			OldPath  string `json:"old_path,omitempty"`
			Staged   bool   `json:"staged"`
			Unstaged bool   `json:"unstaged"`
		} `json:"files"`
		Notes []string `json:"notes,omitempty"`
	}
	searchResult struct {
		Repo    string `json:"repo"`
		Total   int    `json:"total"`
		Matches []struct {
			Path   string `json:"path"`
			Line   int    `json:"line"`
			Text   string `json:"text"`
			Symbol string `json:"symbol"`
		} `json:"matches"`
		Notes []string `json:"notes,omitempty"`
	}
)

// returning gives a tool the schema of its answer, which it then also sends as
// structured content. The schema leaves room for fields to be added.
func (t tool) returning(schema *jsonschema.Schema) tool {
	schema.AdditionalProperties = nil
	for _, property := range schema.Properties {
		if property.Items != nil {
			property.Items.AdditionalProperties = nil
		}
	}
	t.OutputSchema = schema
	return t
}
