package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A prompt is a task that a host offers as a slash command. It has the model call
// the tools, so that it is ready at once on a cold index too.
type prompt struct {
	mcp.Prompt
	needs []string // the tools that it calls
	text  string
	given string // a last sentence, if its one argument is given
}

var prompts = []prompt{
	{
		Prompt: mcp.Prompt{
			Name: "review_change", Title: "Review my change",
			Description: "Review a change, with the code and the tests that it reaches.",
			Arguments:   []*mcp.PromptArgument{{Name: "git_ref", Description: "Review the changes since this ref, e.g. main...; default: uncommitted changes"}},
		},
		needs: []string{"compile_context", "find_impact"},
		text: `Review my change, using ripple's tools.
1. Call compile_context to read the changed code with its callers and callees.
2. Call find_impact with tests set to true, to see what else the change reaches and which tests cover it.
3. Check each caller against what has changed: signatures, results, errors and side effects.
Report the faults that you find, worst first, each with its file and line. Then name what no test covers, any gap in ripple's coverage line, and the commands that run the tests. Edit nothing.`,
		given: "Pass git_ref %q to both tools.",
	},
	{
		Prompt: mcp.Prompt{
			Name: "fix_failure", Title: "Fix the last failure",
			Description: "Fix the last command that failed in the terminal.",
			Arguments:   []*mcp.PromptArgument{{Name: "hint", Description: "Anything that you know of the cause"}},
		},
		needs: []string{"pack"},
		text: `Fix the last failure in my terminal, using ripple's tools.
1. Call pack with a budget of 8000, to read the failed command, its output and the code behind it. If it has no failure, ask me for the command and its output.
2. Find the cause, and make the smallest change that removes it. Do not weaken a test to make it pass.
3. Run the command again if it is safe to repeat, and tell me the cause and the result.`,
		given: "My hint: %q",
	},
}

func (p prompt) get(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	text := p.text
	if value := strings.TrimSpace(request.Params.Arguments[p.Arguments[0].Name]); value != "" {
		text += "\n" + fmt.Sprintf(p.given, value)
	}
	return &mcp.GetPromptResult{
		Description: p.Description,
		Messages:    []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}},
	}, nil
}
