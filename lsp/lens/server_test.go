package lens

import (
	"io"
	"strings"
	"testing"
)

func TestErrorsAndLifeCycle(t *testing.T) {
	e := connect(t)
	const head = `{"jsonrpc":"2.0","id":7,"method":`
	for _, step := range []struct {
		body, id string
		code     int64
	}{
		{head + `"textDocument/codeLens","params":{}}`, "7", -32002},
		{head + `"shutdown"}`, "7", -32002},
		{head + `"initialize","params":[]}`, "7", -32602},
		{head + `"initialize","params":{"rootUri":null,"capabilities":{}}}`, "7", 0},
		{head + `"initialize","params":{}}`, "7", -32600},
		{`{"jsonrpc":`, "null", -32700},
		{``, "null", -32700},
		{`[]`, "null", -32600},
		{`{"id":"a","method":"shutdown"}`, `"a"`, -32600},
		{`{"jsonrpc":"2.0","id":7}`, "7", -32600},
		{`{"jsonrpc":"2.0","id":{},"method":"shutdown"}`, "null", -32600},
		{head + `"textDocument/rename","params":{}}`, "7", -32601},
		{head + `"$/unknown"}`, "7", -32601},
		{head + `"textDocument/codeLens"}`, "7", -32602},
		{head + `"textDocument/codeLens","params":{}}`, "7", -32602},
		{head + `"textDocument/codeLens","params":{"textDocument":3}}`, "7", -32602},
		{head + `"textDocument/hover","params":{"textDocument":{"uri":"file:///a.go"}}}`, "7", -32602},
		{head + `"workspace/executeCommand","params":{"command":"other"}}`, "7", -32602},
		{head + `"workspace/executeCommand","params":{"command":"ripple.showReport"}}`, "7", -32602},
		{head + `"ripple/places","params":{"uri":"file:///a.go"}}`, "7", -32803},
		{head + `"textDocument/codeLens","params":{"textDocument":{"uri":"file:///a.go"}}}`, "7", 0},
		{head + `"shutdown"}`, "7", 0},
		{head + `"textDocument/codeLens","params":{}}`, "7", -32600},
	} {
		e.tell("textDocument/didChange", nil) // a bad notification gets no reply
		e.raw(step.body)
		reply := e.until("")
		if string(reply.ID) != step.id || (reply.Error == nil) != (step.code == 0) || reply.Error != nil && reply.Error.Code != step.code {
			t.Errorf("%s: got id %s and %v, want %s and code %d", step.body, reply.ID, reply.Error, step.id, step.code)
		}
	}
	e.tell("exit", nil)
	check(t, <-e.result)
}

func TestUncleanEndsAreErrors(t *testing.T) {
	for input, want := range map[string]string{
		"Content-Length: 33\r\n\r\n" + `{"jsonrpc":"2.0","method":"exit"}`: "exit before shutdown",
		"Content-Length: 33\r\n\r\n{":                                      "the input ended",
		"":                                                                 "the input ended",
		"Content-Length: -1\r\n\r\n":                                       "not LSP",
		"hello\r\n\r\n":                                                    "not LSP",
	} {
		in, w := io.Pipe()
		go func() {
			_, _ = io.WriteString(w, input)
			if !strings.Contains(input, "exit") {
				w.Close()
			}
		}()
		if err := Serve(t.Context(), in, io.Discard, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", input, err, want)
		}
		w.Close()
	}
}
