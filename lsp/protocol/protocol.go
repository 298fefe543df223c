// Package protocol holds what both sides of the Language Server Protocol share
// and go-lsp lacks: a few newer types, file URIs and UTF-16 columns.
package protocol

import (
	"bytes"
	"encoding/json"

	"github.com/sourcegraph/go-lsp"
)

// A DocumentSymbol is one entry of a file's outline.
type DocumentSymbol struct {
	Name           string           `json:"name"`
	Kind           lsp.SymbolKind   `json:"kind"`
	Range          lsp.Range        `json:"range"`          // the whole declaration
	SelectionRange lsp.Range        `json:"selectionRange"` // its name
	Children       []DocumentSymbol `json:"children,omitempty"`

	// Location stands for both ranges in the flat outline of an older server.
	Location *lsp.Location `json:"location,omitempty"`
}

// Locations is the answer to a request such as textDocument/definition. It
// decodes from null, a location, a list of them, or a list of location links.
type Locations []lsp.Location

// UnmarshalJSON implements [json.Unmarshaler].
func (l *Locations) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		data = append(append([]byte("["), data...), ']')
	}
	var entries []struct {
		lsp.Location
		TargetURI   lsp.DocumentURI `json:"targetUri"`
		TargetRange lsp.Range       `json:"targetSelectionRange"`
	}
	if err := json.Unmarshal(data, &entries); err != nil {
		return err
	}
	*l = make(Locations, len(entries))
	for i, entry := range entries {
		if entry.TargetURI != "" {
			entry.Location = lsp.Location{URI: entry.TargetURI, Range: entry.TargetRange}
		}
		(*l)[i] = entry.Location
	}
	return nil
}

// Markup is the text of a hover. It decodes from a string, an object with a
// value, or a list of those.
type Markup string

// UnmarshalJSON implements [json.Unmarshaler].
func (m *Markup) UnmarshalJSON(data []byte) (err error) {
	var parts []Markup
	var object struct{ Value string }
	switch {
	case bytes.HasPrefix(data, []byte("[")):
		err = json.Unmarshal(data, &parts)
	case bytes.HasPrefix(data, []byte("{")):
		err = json.Unmarshal(data, &object)
	default:
		err = json.Unmarshal(data, &object.Value)
	}
	*m = Markup(object.Value)
	for _, part := range parts {
		*m += part + "\n"
	}
	return err
}
