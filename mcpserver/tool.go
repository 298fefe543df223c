package mcpserver

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ripple/engine"
)

// A tool is a question that the engine answers in text. With an output schema, that
// text is JSON.
type tool struct {
	*mcp.Tool
	ask func(ctx context.Context, request engine.Request, arguments json.RawMessage) (engine.Answer, error)
}

// newTool returns a read-only tool whose arguments are the fields of A; see
// [schemaOf]. The request that ask receives lacks only its Repo.
func newTool[A any](
	name, description string, ask func(context.Context, engine.Request, A) (engine.Answer, error),
) tool {
	schema := schemaOf[A]()
	return tool{
		Tool: &mcp.Tool{
			Name:        name,
			Description: description,
			InputSchema: schema,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
		},
		ask: func(ctx context.Context, request engine.Request, raw json.RawMessage) (engine.Answer, error) {
			var arguments A
			if err := decodeArguments(raw, schema, &arguments); err != nil {
				return engine.Answer{}, err
			}
			return ask(ctx, request, arguments)
		},
	}
}

// ceiling keeps a reply under the 20,000 tokens past which some hosts refuse it.
const ceiling = 19_500

// handler returns errors as tool results, which the model sees and can act on.
func (t tool) handler(wait time.Duration) mcp.ToolHandler {
	return func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		request := engine.Request{Wait: wait, Ceiling: ceiling, Progress: notifier(ctx, call)}
		answer, err := t.ask(ctx, request, call.Params.Arguments)
		if err != nil {
			return textResult(err.Error(), true), nil
		}
		result := textResult(answer.Text, false)
		if t.OutputSchema != nil {
			result.StructuredContent = json.RawMessage(answer.Text)
		}
		return result, nil
	}
}

func textResult(text string, isError bool) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: isError}
}

// notifier returns a function that tells the client of progress, or nil if the
// call did not ask for that.
func notifier(ctx context.Context, call *mcp.CallToolRequest) func(engine.Progress) {
	token := call.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	var (
		mu   sync.Mutex
		sent float64
	)
	return func(p engine.Progress) {
		mu.Lock()
		defer mu.Unlock()
		// The protocol wants each figure above the last, even when no file is done.
		sent = max(float64(p.Done), sent+1.0/64)
		params := &mcp.ProgressNotificationParams{ProgressToken: token, Message: p.Message, Progress: sent}
		if total := float64(p.Total); total >= sent {
			params.Total = total
		}
		_ = call.Session.NotifyProgress(ctx, params) // A broken connection ends the call by itself.
	}
}
