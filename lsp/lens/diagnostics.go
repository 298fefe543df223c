package lens

// This file publishes the places that the uncommitted changes have broken.

import (
	"maps"
	"slices"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine"
	"ripple/lsp/protocol"
)

// diagnose publishes the broken places of each file in which they have changed. Only the watcher calls it.
func (s *server) diagnose() {
	found := map[string][]lsp.Diagnostic{}
	for _, root := range s.folders.roots() {
		list, err := root.engine.Diagnostics(s.life, engine.DiagnosticsOptions{
			Request: engine.Request{Repo: root.dir},
			Buffers: s.documents.buffers(),
		})
		if err != nil {
			continue // the lenses say why a project cannot be read
		}
		for _, d := range list {
			diagnostic := lsp.Diagnostic{Range: rangeOf(d.Span), Severity: lsp.Error, Source: "ripple", Message: d.Message}
			if !slices.Contains(found[d.File], diagnostic) { // two folders may be of one project
				found[d.File] = append(found[d.File], diagnostic)
			}
		}
	}
	if s.life.Err() != nil {
		return
	}
	files := slices.AppendSeq(slices.Collect(maps.Keys(found)), maps.Keys(s.published))
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		if !slices.Equal(found[file], s.published[file]) {
			s.notify("textDocument/publishDiagnostics", object{
				"uri":         protocol.URI(file),
				"diagnostics": append([]lsp.Diagnostic{}, found[file]...),
			})
		}
	}
	s.published = found
}
