package lens

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"ripple/engine"
)

// createWait bounds the wait for an editor to accept a progress token.
const createWait = 2 * time.Second

// A progressReporter shows one wait for the index as work-done progress. It shows nothing until
// the engine reports some, which a quick answer never does.
type progressReporter struct {
	*server
	ctx   context.Context
	token json.RawMessage // the request's own, or nil to ask the editor for one

	begun, refused bool
	percentage     int
}

func (m *progressReporter) report(p engine.Progress) {
	if m.token == nil && !m.create() {
		return
	}
	value := object{"kind": "report", "message": p.Message}
	if !m.begun {
		m.begun = true
		value["kind"] = "begin"
		value["title"] = "ripple"
	}
	if p.Total > 0 { // the total may grow, but the percentage may not fall
		m.percentage = max(m.percentage, min(100*p.Done/p.Total, 100))
	}
	value["percentage"] = m.percentage
	m.notify("$/progress", object{"token": m.token, "value": value})
}

func (m *progressReporter) create() bool {
	if m.refused || !m.editor.Window.WorkDoneProgress {
		return false
	}
	ctx, cancel := context.WithTimeout(m.ctx, createWait)
	defer cancel()
	token := json.RawMessage(fmt.Sprintf(`"ripple-%d"`, m.lastID.Add(1)))
	if _, err := m.call(ctx, "window/workDoneProgress/create", object{"token": token}); err != nil {
		m.refused = true
		return false
	}
	m.token = token
	return true
}

func (m *progressReporter) end() {
	if m.begun {
		m.notify("$/progress", object{"token": m.token, "value": object{"kind": "end"}})
	}
}
