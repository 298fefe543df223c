package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/term"

	"ripple/engine"
)

// isTerminal reports whether a person is reading f, on a screen that can redraw.
func isTerminal(f *os.File) bool {
	return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// takesColor reports whether the terminal f may be written to in colour.
func takesColor(f *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && enableEscapes(f)
}

// A progressBar is one line of a terminal, redrawn in place.
type progressBar struct {
	terminal *os.File

	mu    sync.Mutex
	next  time.Time // before which it is not drawn
	width int       // of what is on the screen
}

// redraw is the least time between two drawings, and before the first, so that a
// quick answer comes without a flicker.
const redraw = 100 * time.Millisecond

func newProgressBar(terminal *os.File) *progressBar {
	return &progressBar{terminal: terminal, next: time.Now().Add(redraw)}
}

func (b *progressBar) show(p engine.Progress) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Now().Before(b.next) {
		return
	}
	columns, _, err := term.GetSize(int(b.terminal.Fd()))
	if err != nil || columns == 0 {
		columns = 80
	}
	line := progressLine(p, columns-1) // Some terminals wrap at the last column.
	fmt.Fprintf(b.terminal, "\r%-*s", min(b.width, columns-1), line)
	b.next = time.Now().Add(redraw)
	b.width = len(line)
}

func (b *progressBar) erase() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.width > 0 {
		fmt.Fprintf(b.terminal, "\r%*s\r", b.width, "")
	}
}

// progressLine draws p in at most the given number of columns. It keeps to
// printable ASCII, so that a byte is a column and no file name can move the cursor.
func progressLine(p engine.Progress, columns int) string {
	line := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, p.Message)
	if p.Total > 0 {
		const cells = 24
		full := cells * min(max(p.Done, 0), p.Total) / p.Total
		line = fmt.Sprintf("[%-*s] %d/%d %s", cells, strings.Repeat("=", full), p.Done, p.Total, line)
	}
	return line[:min(len(line), columns)]
}
