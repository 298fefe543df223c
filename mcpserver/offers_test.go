package mcpserver

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	"ripple/engine"
)

func TestAllDefinitionsFitTheirBudget(t *testing.T) {
	tools, _ := pickTools(nil, nil)
	list := pipe(t, tools, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)[0].Result.Tools
	tokens, err := codec.NewO200kBase().Count(string(list))
	t.Logf("%d tools take %d tokens", len(tools), tokens)
	if err != nil || len(tools) != 17 || tokens >= 2600 {
		t.Errorf("want 17 tools in under 2600 tokens (%v)", err)
	}
	var listed []struct{ OutputSchema json.RawMessage }
	if err := json.Unmarshal(list, &listed); err != nil {
		t.Fatal(err)
	}
	for i, got := range listed {
		if want := offers(gitTools(nil), tools[i].Name); want != (got.OutputSchema != nil) {
			t.Errorf("%s has the output schema %s", tools[i].Name, got.OutputSchema)
		}
	}
}

func TestPickedToolsKeepTheirOrder(t *testing.T) {
	tools, err := pickTools(nil, []string{"git", "pack", "search_code"})
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	if want := []string{"pack", "recent_commits", "changed_files", "search_code"}; err != nil || !slices.Equal(names, want) {
		t.Errorf("got %v (%v), want %v", names, err, want)
	}
	if text := instructionsFor(tools); strings.Contains(text, "find_impact") || !strings.Contains(text, "call pack") {
		t.Errorf("the instructions do not fit the tools:\n%s", text)
	}
	wantReplies(t, pipe(t, tools,
		`{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"name":"fix_failure"}}`,
		`{"jsonrpc":"2.0","id":2,"method":"prompts/get","params":{"name":"review_change"}}`,
		call(3, "find_impact", "{}"),
	), "1: ok", "2: -32602", "3: -32602")

	_, err = pickTools(nil, []string{"git", "nope"})
	if _, ok := errors.AsType[*engine.UsageError](err); !ok {
		t.Errorf("an unknown name gave %v", err)
	}
}
