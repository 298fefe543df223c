// Package capture keeps the commands that were run and what they printed, masked, in
// the user's state folder.
package capture

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/terminal/screen"
)

const (
	maxOutput  = 64 << 10
	maxCommand = 8 << 10
)

// A Record is one finished command. Its fields are a stored format.
type Record struct {
	Version  int       `json:"version"`
	Command  string    `json:"command"`
	Dir      string    `json:"dir"`
	Start    time.Time `json:"start"`
	Millis   int64     `json:"duration_ms"`
	Exit     int       `json:"exit"`
	Output   string    `json:"output"`
	Withheld bool      `json:"withheld,omitempty"` // the command prints secrets, so it has no output
}

// Duration returns how long the command ran.
func (r Record) Duration() time.Duration { return time.Duration(r.Millis) * time.Millisecond }

// A Recording is a command that is running. Its output is written to it, from any goroutine.
type Recording struct {
	command, dir string
	start        time.Time

	mu     sync.Mutex
	screen *screen.Screen
}

// Start begins the recording of a command line that runs in a folder.
func Start(command, dir string) *Recording {
	// More is held than will be kept, so that a secret is still whole when it is masked.
	return &Recording{command: command, dir: dir, start: time.Now(), screen: screen.New(maxOutput)}
}

func (r *Recording) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.screen.Write(p)
}

// Finish masks and stores the record.
func (r *Recording) Finish(exit int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	command, _ := redact.MaskOutput(r.command)
	resolved, _ := filepath.EvalSymlinks(r.dir) // the command may have removed it
	dir, _ := redact.Mask(cmp.Or(resolved, r.dir))
	record := Record{
		Version: version, Command: prose.Clip(command, maxCommand), Dir: dir, Exit: exit,
		Start: r.start, Millis: time.Since(r.start).Milliseconds(), Withheld: redact.Reveals(r.command),
	}
	if !record.Withheld {
		record.Output = shorten(r.screen.Ends())
	}
	return save(record)
}

// shorten masks an output, and then cuts it to maxOutput, at line ends if it can.
func shorten(head, tail string, dropped int) string {
	const half = maxOutput/2 - 32 // leaves room for the line between them
	if dropped == 0 {
		text, _ := redact.MaskOutput(head + tail)
		if len(text) <= maxOutput {
			return text
		}
		head, tail = text[:len(text)/2], text[len(text)/2:]
	} else {
		head, _ = redact.MaskOutput(head)
		tail, _ = redact.MaskOutput(tail)
	}
	end := min(len(head), half)
	start := max(len(tail)-half, 0)
	if i := strings.LastIndexByte(head[:end], '\n'); i > half/2 {
		end = i + 1
	}
	if i := strings.IndexByte(tail[start:], '\n'); 0 <= i && i < half/2 {
		start += i + 1
	}
	dropped += len(head) - end + start
	return screen.Join(strings.ToValidUTF8(head[:end], ""), strings.ToValidUTF8(tail[start:], ""), dropped)
}
