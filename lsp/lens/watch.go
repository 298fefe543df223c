package lens

// Lenses and diagnostics go stale when any file of the project changes, or HEAD does. Editors report
// only some of that, so the server looks for itself. While nothing changes, the engine
// answers from memory.

import (
	"encoding/json"
	"time"

	"ripple/engine"
)

// The pause between two looks grows with their cost, so that a large project with no
// file watcher does not keep a core busy.
const (
	minPause    = time.Second
	maxPause    = 10 * time.Second
	pauseFactor = 20
)

func (s *server) startWatching(json.RawMessage) error {
	if s.editor.Workspace.CodeLens.RefreshSupport || s.editor.TextDocument.PublishDiagnostics != nil {
		s.watcher.Do(func() { s.work.Go(s.watch) })
	}
	return nil
}

func (s *server) filesChanged(json.RawMessage) error {
	s.lookNow()
	return nil
}

func (s *server) lookNow() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *server) watch() {
	for pause := minPause; ; {
		select {
		case <-s.life.Done():
			return
		case <-s.wake:
		case <-time.After(pause):
		}
		began := time.Now()
		hasChanged := s.editor.Workspace.CodeLens.RefreshSupport && s.look()
		if s.editor.TextDocument.PublishDiagnostics != nil {
			s.diagnose()
		}
		if hasChanged { // that took the time of an update, which says nothing of the next
			pause = minPause
		} else {
			pause = min(max(pauseFactor*time.Since(began), minPause), maxPause)
		}
	}
}

// look brings the index up to date, and has the editor ask again if that changes any
// lens. It reports whether it did.
func (s *server) look() (changed bool) {
	progressReporter := &progressReporter{server: s, ctx: s.life}
	defer progressReporter.end()
	// A long update is looked at on the way, for the open files are done first.
	for wait, isIndexing := 2*brief, true; isIndexing; wait *= 2 {
		stale := false
		isIndexing = false
		for _, path := range s.documents.withLenses() {
			file, err := s.folders.lenses(s.life, engine.LensOptions{
				Request: engine.Request{Wait: wait, Progress: progressReporter.report},
				File:    path,
				Buffers: s.documents.buffers(),
			})
			if err != nil {
				return false // the server is shutting down
			}
			stale = s.documents.show(path, file.List) || stale
			isIndexing = isIndexing || file.Indexing
		}
		changed = changed || stale
		if stale {
			// A refusal leaves nothing to do.
			s.work.Go(func() { _, _ = s.call(s.life, "workspace/codeLens/refresh", nil) })
		}
	}
	return changed
}
