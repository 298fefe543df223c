package hosts

// This file reads what hosts send to a hook, and writes what they take back. Some hosts run the
// hooks of others too, so the form of the reply goes by the event and not by the entry.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
)

// An Event is the start or the end of an agent's turn.
type Event struct {
	Name      string `json:"hook_event_name"`
	Session   string `json:"session_id"`
	SessionID string `json:"sessionId"`
	Folder    string `json:"cwd"`
	Timestamp any    `json:"timestamp"`

	// Those of Cursor.
	ConversationID string   `json:"conversation_id"`
	Roots          []string `json:"workspace_roots"`
	Status         string   `json:"status"`
}

// Proceed is the reply to the start of a turn.
const Proceed = `{"continue":true}` + "\n"

// ReadEvent reads one.
func ReadEvent(r io.Reader) (e Event, err error) {
	if err := json.NewDecoder(r).Decode(&e); err != nil {
		return e, fmt.Errorf("standard input is not a host's event in JSON (%w): `ripple check` gives the verdict by hand", err)
	}
	return e, nil
}

// Conversation returns the host's ID for it.
func (e Event) Conversation() string { return cmp.Or(e.ConversationID, e.Session, e.SessionID) }

// Folders returns those in which the agent works. There are none if the user has stopped it.
func (e Event) Folders() []string {
	switch {
	case e.Status != "" && e.Status != "completed":
		return nil
	case len(e.Roots) > 0:
		return e.Roots
	}
	return []string{cmp.Or(e.Folder, ".")}
}

// Reply returns the answer to the end of a turn. A reason has the agent go on.
func (e Event) Reply(reason string) string {
	reply := map[string]any{"decision": "block", "reason": reason}
	switch {
	case reason == "":
		clear(reply)
	case e.ConversationID != "":
		reply = map[string]any{"followup_message": reason}
	case e.Timestamp != nil && e.Name != "AfterAgent": // Copilot CLI reads the outer keys, and VS Code these
		reply["hookSpecificOutput"] = map[string]string{"hookEventName": "Stop", "decision": "block", "reason": reason}
	}
	text, _ := json.Marshal(reply) // Strings cannot fail.
	return string(text) + "\n"
}
