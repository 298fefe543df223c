package indexer

import (
	"context"
	"time"
)

// A Wait says how a query waits for an update.
type Wait struct {
	Deadline time.Time // zero means never
	Names    []string  // what it asks about, which is analysed first
	Progress func(message string, done, total int)
}

// Until waits for done to close, and reports false if the deadline came first.
// Meanwhile it passes on what progress says.
func (w Wait) Until(
	ctx context.Context, done <-chan struct{}, progress func() (message string, done, total int),
) (finished bool, err error) {
	var expired <-chan time.Time
	if !w.Deadline.IsZero() {
		expired = time.After(time.Until(w.Deadline))
	}
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-done:
			return true, nil
		case <-expired:
			return false, nil
		case <-ctx.Done():
			return false, ctx.Err()
		case <-tick:
			if w.Progress != nil {
				w.Progress(progress())
			}
		}
	}
}
