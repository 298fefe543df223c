// Package screen turns what a program wrote to a terminal into the text that stayed
// there: no colours, no progress redraws, and nothing from a full-screen program.
//
// It is no whole emulator. It has no width, and knows only relative moves.
package screen

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	reach     = 100     // how many lines up the cursor can go
	maxLine   = 1 << 16 // the length at which a line can no longer be redrawn
	maxEscape = 1 << 12 // the length at which an escape sequence is given up
	escape    = 0x1b
)

// A Screen is written to like a terminal. It keeps the head and tail of a long text.
type Screen struct {
	limit      int // of the head, and of the tail
	head, tail []byte
	dropped    int

	lines    [][]rune // those within reach
	row, col int
	returned bool   // a carriage return came last, so that text now redraws the line
	hidden   bool   // a full-screen program is running
	pending  []byte // an unfinished escape sequence or character
}

// New returns a screen that keeps about limit bytes at either end of its text.
func New(limit int) *Screen { return &Screen{limit: limit, lines: [][]rune{nil}} }

// Text returns the text of some output that is already in memory.
func Text(output []byte) string {
	s := New(4*len(output) + 1)
	_, _ = s.Write(output)
	return s.String()
}

// Write never fails.
func (s *Screen) Write(p []byte) (int, error) {
	for _, c := range p {
		switch {
		case len(s.pending) > 0 && s.pending[0] == escape:
			s.continueEscape(c)
		case c < utf8.RuneSelf && len(s.pending) == 0:
			s.take(rune(c))
		default:
			for s.pending = append(s.pending, c); utf8.FullRune(s.pending); {
				r, size := utf8.DecodeRune(s.pending) // after a damaged character, the next has begun
				s.pending = slices.Delete(s.pending, 0, size)
				s.take(r)
				if r == escape {
					break
				}
			}
		}
	}
	return len(p), nil
}

func (s *Screen) take(r rune) {
	switch {
	case r == escape:
		s.pending = append(s.pending, escape)
	case r >= ' ' && r != 0x7f || r == '\t':
		s.put(r)
	case !s.hidden:
		s.control(byte(r))
	}
}

func (s *Screen) put(r rune) {
	if s.hidden {
		return
	}
	line := s.lines[s.row]
	if s.returned {
		line, s.returned = line[:0], false
	}
	for len(line) <= s.col {
		line = append(line, ' ')
	}
	line[s.col] = r
	s.lines[s.row] = line
	s.col++
	if s.col > maxLine {
		for s.row > 0 {
			s.scroll()
		}
		s.keep(string(line))
		s.lines[0] = line[:0]
		s.col = 0
	}
}

func (s *Screen) control(c byte) {
	switch c {
	case '\n':
		s.row, s.col, s.returned = s.row+1, 0, false
		if s.row == len(s.lines) {
			s.lines = append(s.lines, nil)
		}
		if s.row > reach {
			s.scroll()
		}
	case '\r':
		s.col, s.returned = 0, true
	case '\b':
		s.col = max(s.col-1, 0)
	}
}

func (s *Screen) scroll() {
	s.keep(string(s.lines[0]) + "\n")
	s.lines, s.row = s.lines[1:], s.row-1
}

func (s *Screen) keep(text string) {
	if len(s.head) < s.limit {
		s.head = append(s.head, text...)
		return
	}
	s.tail = append(s.tail, text...)
	if len(s.tail) > 2*s.limit {
		n := len(s.tail) - s.limit
		s.tail = slices.Delete(s.tail, 0, n)
		s.dropped += n
	}
}

func (s *Screen) continueEscape(c byte) {
	s.pending = append(s.pending, c)
	var done bool
	sequence := s.pending
	switch n := len(sequence); sequence[1] {
	case '[':
		done = n > 2 && c >= '@'
		if done {
			s.command(string(sequence[2:n-1]), c)
		}
	case ']', 'P', '_', '^', 'X': // a title, a link or other data
		done = c == '\a' || bytes.HasSuffix(sequence, []byte{escape, '\\'})
	default:
		done = c >= '0'
	}
	if done || c == '\n' || len(sequence) > maxEscape {
		s.pending = s.pending[:0]
	}
	if c == '\n' && !s.hidden {
		s.control(c)
	}
}

// command carries out a control sequence.
func (s *Screen) command(parameters string, final byte) {
	if parameters == "?1049" || parameters == "?1047" || parameters == "?47" {
		s.hidden = final == 'h'
	}
	if s.hidden {
		return
	}
	mode, _ := strconv.Atoi(parameters) // absent means zero
	n := min(max(mode, 1), 1000)
	line := s.lines[s.row]
	at := min(s.col, len(line))
	switch final {
	case 'A', 'F':
		s.row = max(s.row-n, 0)
	case 'B', 'E':
		s.row = min(s.row+n, len(s.lines)-1)
	case 'C':
		s.col = min(s.col+n, maxLine)
		s.returned = false
	case 'D':
		s.col = max(s.col-n, 0)
	case 'G':
		s.col, s.returned = n-1, n == 1
	case 'P':
		s.lines[s.row] = slices.Delete(line, at, min(at+n, len(line)))
	case '@':
		s.lines[s.row] = slices.Insert(line, at, slices.Repeat([]rune{' '}, min(n, max(maxLine-len(line), 0)))...)
	case 'K':
		if mode != 0 {
			at = 0
		}
		s.lines[s.row] = line[:at]
	case 'J':
		if mode == 0 {
			s.lines = append(s.lines[:s.row], line[:at])
		}
	}
	if final == 'E' || final == 'F' {
		s.control('\r')
	}
}

// Ends returns the start and the end of the text, and how many bytes lay between them.
func (s *Screen) Ends() (head, tail string, dropped int) {
	lines := make([]string, len(s.lines))
	for i, line := range s.lines {
		lines[i] = string(line)
	}
	return string(s.head), string(s.tail) + strings.Join(lines, "\n"), s.dropped
}

// String returns the text, with a line in place of what was dropped.
func (s *Screen) String() string {
	head, tail, dropped := s.Ends()
	return Join(head, strings.ToValidUTF8(tail, ""), dropped)
}

// Join puts the ends of a text together, and says what is missing between them.
func Join(head, tail string, dropped int) string {
	if dropped == 0 {
		return head + tail
	}
	return fmt.Sprintf("%s\n… %d bytes left out\n%s", strings.TrimSuffix(head, "\n"), dropped, tail)
}
