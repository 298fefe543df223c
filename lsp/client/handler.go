package client

import (
	"context"
	"strings"
	"sync"

	"github.com/segmentio/encoding/json"
)

// handle answers what the server sends unasked. Servers stall on a request
// that gets no reply, so those that mean nothing here get an empty one.
func (c *Client) handle(method string, data json.RawMessage) any {
	var params struct {
		Items []struct{ Section string }
		Token json.RawMessage
		Value struct{ Kind string }
	}
	decode := func() bool { return json.Unmarshal(data, &params) == nil }
	switch method {
	case "workspace/configuration":
		decode()
		values := make([]any, len(params.Items))
		for i, item := range params.Items {
			values[i] = section(c.options.Settings, item.Section)
			if values[i] == nil && c.options.VersionSettings != nil {
				values[i] = section(c.options.VersionSettings(c.Version()), item.Section)
			}
		}
		return values
	case "workspace/workspaceFolders":
		return c.folders()
	case "workspace/applyEdit":
		return map[string]bool{"applied": false}
	case "$/progress":
		c.answered.Add(1)
		if c.options.Ready == nil && decode() {
			c.work.report(string(params.Token), params.Value.Kind)
		}
	default:
		c.noteReadiness(method, data)
	}
	return nil
}

// loading is the task of a server that is not ready. No token is spelled so in JSON.
const loading = "loading"

func (c *Client) noteReadiness(method string, data json.RawMessage) {
	if c.options.Ready == nil {
		return
	}
	switch ready, said := c.options.Ready(method, data); {
	case said && ready:
		c.work.report(loading, "end")
	case said:
		c.work.report(loading, "begin")
	}
}

// section returns the part of the settings at a dotted path, or nil.
func section(settings map[string]any, path string) any {
	var value any = settings
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		parent, _ := value.(map[string]any)
		value = parent[key]
	}
	return value
}

// work tracks the tasks whose progress the server reports.
type work struct {
	mu      sync.Mutex
	running map[string]bool
	begun   int
	idle    chan struct{} // closed when the last running task ends
}

func (w *work) report(token, kind string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case kind == "begin":
		if len(w.running) == 0 {
			w.running = map[string]bool{}
			w.idle = make(chan struct{})
		}
		w.running[token] = true
		w.begun++
	case kind == "end" && w.running[token]:
		delete(w.running, token)
		if len(w.running) == 0 {
			close(w.idle)
		}
	}
}

// Settle waits until the server reports no work in progress, such as loading a
// project, and returns how many such tasks it has ever begun. Answers given
// between two calls that return different counts may have been partial.
func (c *Client) Settle(ctx context.Context) (int, error) {
	c.waiting.Add(1)
	defer c.waiting.Add(-1)
	for {
		c.work.mu.Lock()
		busy := len(c.work.running) > 0
		begun := c.work.begun
		idle := c.work.idle
		c.work.mu.Unlock()
		if !busy {
			return begun, context.Cause(c.life)
		}
		select {
		case <-idle:
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-c.life.Done():
			return 0, context.Cause(c.life)
		}
	}
}
